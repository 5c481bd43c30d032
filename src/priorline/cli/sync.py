"""The `sync` command."""

from typing import Annotated

from cyclopts import Parameter

import priorline
from priorline.cli.options import Format
from priorline.cli.output import Column, show

COLUMNS = (
    Column("league", "League", str.upper),
    Column("first_season", "From"),
    Column("last_season", "To"),
    Column("results", "Results", ","),
    Column("unplayed", "Unplayed", ","),
    Column("with_lines", "With lines", ","),
    Column("latest_result", "Latest result"),
    Column("latest_box_score", "Latest box score"),
    Column("problems", "Problems"),
)
LEAGUE_HELP = (
    f"Any of {', '.join(priorline.LEAGUE_CODES)}. With none, the first four and those in your settings."
)


def sync(
    *leagues: Annotated[str, Parameter(name="LEAGUE", help=LEAGUE_HELP)],
    line_days: Annotated[
        int | None,
        Parameter(help="Fetch closing lines for this many past days of play, at one request a game."),
    ] = None,
    format: Format = "table",
) -> None:
    """Download games, prices and players now. With a key in ODDS_API_KEY, also fetch many books' prices."""
    holdings = priorline.sync(*leagues, line_days=line_days)
    show(holdings, format, COLUMNS, notes=[f"Stored in {priorline.store_folder()}"])
