"""SQLite files and their migrations."""
