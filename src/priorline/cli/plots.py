"""The option --plot."""

from pathlib import Path

import polars as pl

import priorline
from priorline import League
from priorline.errors import warn


def draw(frame: pl.DataFrame, path: Path | None, title: str, league: League | None = None) -> None:
    """Write the table's chart, if one was asked for. The charting libraries load only then."""
    if path is None:
        return
    if frame.is_empty():
        warn(f"There is nothing to draw, so {path} was not written.")
        return
    priorline.save_chart(
        priorline.chart(frame, league=league.code if league and league.teams else None, title=title), path
    )
