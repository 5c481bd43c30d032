"""The most that priorline reads. Each limit is well above real use, and keeps memory bounded."""

from priorline.errors import PriorlineError

MAX_BYTES = 400_000_000  # of one file, unpacked
MAX_CELLS = 20_000_000  # of a workbook or of JSON
MAX_ROWS = 3_000_000
MAX_TEAMS = 2_000
MAX_SCORE = 100_000


def check_limit(name: object, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise PriorlineError(f"{name} holds more than the limit of {limit:,} {unit}. Use a part of it.")
