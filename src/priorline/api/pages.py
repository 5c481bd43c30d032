"""What the web pages share: where they may be written, and what they repeat to their readers."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from priorline.api.inputs import stored_league
from priorline.core.writing import write_whole
from priorline.errors import PriorlineError
from priorline.readers.paths import paths_of
from priorline.readers.read import Source
from priorline.report.contents import Contents
from priorline.report.replacing import check_replaceable
from priorline.store.settings import read_settings

ADVICE = re.compile(r"(?:^|(?<=\. ))[^.]*--\w.*")  # from the first sentence that names an option


def page_path(output: str | Path) -> Path:
    """A slip such as `--output games.csv` must not overwrite the games."""
    path = Path(output).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise PriorlineError(
            f"The report is a web page, so it cannot be {path.name!r}. End its name in .html."
        )
    check_replaceable(path)
    return path


def write_page(contents: Contents, path: Path) -> Path:
    from priorline.report.page import render  # it loads the charting libraries

    write_whole(path, render(contents))
    return path


def write_board(
    board: pl.DataFrame, path: Path, notices: Iterable[str], leagues: Sequence[Source], odds: Source | None
) -> None:
    """The table of `today` as a page. `leagues` and `odds` are what it was read from."""
    from priorline.report.board import render

    told, files = for_readers(notices, [*leagues, odds]), not all(map(stored_league, leagues))
    write_whole(path, render(board, told, read_settings().prices, files=files))


def for_readers(notices: Iterable[str], sources: Iterable[Source | None]) -> tuple[str, ...]:
    """Each notice once, without the author's folders or the advice on options."""
    told = list(notices)
    for path in (path for source in sources if source is not None for path in paths_of(source)):
        told = [notice.replace(str(path), path.name) for notice in told]
    return tuple(dict.fromkeys(filter(None, (ADVICE.sub("", notice).strip() for notice in told))))
