"""Writing a file without risk to the one that it replaces."""

import os
import shutil
from pathlib import Path

from priorline.errors import PriorlineError


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, so that neither a full disk nor a reader meets half of it."""
    data = content.encode() if isinstance(content, str) else content
    if path.is_dir() or not path.parent.is_dir():
        raise PriorlineError(f"Cannot write {path}. Name a file in a folder that exists.")
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(data)
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
