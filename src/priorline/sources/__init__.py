"""One module for each outside service, and the sync that keeps the store current."""
