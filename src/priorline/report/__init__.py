"""Charts, and the web page."""
