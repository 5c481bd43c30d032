"""A user's own forecasts of games, to bet by."""

import polars as pl

from priorline.core.schema import GAME_KEY
from priorline.core.teams import Aliases
from priorline.errors import PriorlineError
from priorline.readers.faults import PLACE
from priorline.readers.joins import chance_columns, matched, one_for_each_game
from priorline.readers.layouts import Layout
from priorline.readers.limits import MAX_SCORE
from priorline.readers.names import SIDES
from priorline.readers.sheets import Source
from priorline.readers.tables import Table, read_tables
from priorline.readers.values import bounded

FORECASTS = ("p_home", "margin", "total")
HEADINGS = {
    "own_margin": "margin homemargin predictedmargin projectedmargin predmargin",
    "own_spread": "spread homespread predictedspread projectedspread",
    "own_total": "total predictedtotal projectedtotal predtotal",
    "own_home": "homeprojected projectedhome",
    "own_away": "awayprojected projectedaway",
}


def read_own_forecasts(games: pl.DataFrame, source: Source, aliases: Aliases = None) -> pl.DataFrame:
    """GAME_KEY, the home side's chance `p_home`, its `margin` and the `total`. Any of them may be null."""
    tables = read_tables(source, [Layout(sides=SIDES, headings={"p_home": "phome", **HEADINGS})])
    rows = pl.concat(
        matched(games, table, _columns(table), aliases).select(*PLACE, *GAME_KEY, *FORECASTS)
        for table in tables
    )
    return one_for_each_game(rows)


def _columns(table: Table) -> list[pl.Series]:
    margin, spread, total, home, away = (
        bounded(table, field, -MAX_SCORE * signed, MAX_SCORE, "a number of points")
        for field, signed in zip(HEADINGS, (True, True, False, False, False), strict=True)
    )
    margin = margin if margin.count() else (home - away).fill_null(-spread)
    total = total.fill_null(home + away)
    has_scores = margin.count() or total.count()
    if has_scores and "p_home" not in table:
        table.warn_of_unused()
    chances = [] if has_scores and "p_home" not in table else chance_columns(table.with_unused())
    if len(chances) > 1:
        names = ", ".join(column.name for column in chances)
        raise PriorlineError(f"{table.sheet.name} has several columns of chances: {names}. Name one p_home.")
    p_home = chances[0] if chances else table.nothing("p_home", pl.Float64)
    return [column.alias(name) for column, name in zip((p_home, margin, total), FORECASTS, strict=True)]
