"""The most that priorline reads. Each limit is well above real use, and keeps memory bounded."""

MAX_BYTES = 400_000_000  # of one file, unpacked
MAX_WORKBOOK_CELLS = 20_000_000
MAX_ROWS = 3_000_000
MAX_TEAMS = 2_000
MAX_SCORE = 100_000
