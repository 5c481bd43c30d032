"""The files behind a source."""

import os
from pathlib import Path

from priorline.readers.read import Source


def paths_of(source: Source) -> list[Path]:
    """The full paths of a source's files, or none if any part of it is not a file."""
    parts = source if isinstance(source, list | tuple) else [source]
    paths = [Path(part).expanduser().resolve() for part in parts if isinstance(part, str | os.PathLike)]
    return paths if len(paths) == len(parts) else []
