"""The Python API. Each function takes a league, paths or a frame, and returns Polars frames."""
