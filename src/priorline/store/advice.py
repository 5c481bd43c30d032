"""The bets that were last advised, kept so that one can be recorded by its number."""

import json
from pathlib import Path
from typing import Any

from priorline.core.writing import write_whole
from priorline.errors import PriorlineError
from priorline.store.database import FOLDER_REMEDY, StoreError, home


def read_advice() -> list[dict[str, Any]]:
    try:
        advice: list[dict[str, Any]] = json.loads(_path().read_bytes())
    except (OSError, ValueError):
        raise PriorlineError("No bets have been advised. Run `priorline today` or `bets` first.") from None
    return advice


def write_advice(advice: list[dict[str, Any]]) -> None:
    try:
        _path().parent.mkdir(parents=True, exist_ok=True)
        write_whole(_path(), json.dumps(advice, default=str))
    except OSError as error:
        raise StoreError(f"Cannot write {_path()}: {error.strerror}. {FOLDER_REMEDY}") from None


def _path() -> Path:
    return home() / "advice.json"
