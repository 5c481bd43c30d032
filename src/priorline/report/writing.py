"""Writing a file without risk to the one that it replaces."""

import os
import shutil
from pathlib import Path

from priorline.errors import PriorlineError

OWN_PAGE = ("a page that priorline wrote", b"default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'")
SIGNATURES = {
    ".html": OWN_PAGE,  # by the policy in templates/head.html
    ".htm": OWN_PAGE,
    ".png": ("a PNG picture", b"\x89PNG"),
    ".svg": ("an SVG picture", b"<svg"),
}
SIGNED_WITHIN = 1024  # bytes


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


def check_replaceable(path: Path) -> None:
    """A page or a picture replaces only an earlier one. An input, such as a saved web table, is neither."""
    if not path.is_file():
        return
    kind, signature = SIGNATURES[path.suffix.lower()]
    with path.open("rb") as file:
        start = file.read(SIGNED_WITHIN)
    if start and signature not in start:
        raise PriorlineError(f"{path} exists and is not {kind}. Choose another name, or delete it first.")
