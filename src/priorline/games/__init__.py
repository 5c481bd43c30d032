"""The games table, and readers of users' files."""
