"""The `sync` command."""

from typing import Annotated

from cyclopts import Parameter

from priorline.api import sync as api
from priorline.cli.options import Format
from priorline.cli.output import Column, show
from priorline.core.league import LEAGUE_CODES
from priorline.store.database import home

COLUMNS = (
    Column("league", "League", str.upper),
    Column("first_season", "From"),
    Column("last_season", "To"),
    Column("results", "Results", ","),
    Column("unplayed", "Unplayed", ","),
    Column("with_lines", "With lines", ","),
    Column("latest_result", "Latest result"),
    Column("problems", "Problems"),
)
LEAGUE_HELP = f"Any of {', '.join(LEAGUE_CODES)}. With none, the first four and those in your settings."


def sync(
    *leagues: Annotated[str, Parameter(name="LEAGUE", help=LEAGUE_HELP)],
    line_days: Annotated[
        int | None,
        Parameter(help="Fetch closing lines for this many past days of play, at one request a game."),
    ] = None,
    format: Format = "table",
) -> None:
    """Update the local store now. With a key in ODDS_API_KEY, also fetch many books' prices."""
    show(api.sync(*leagues, line_days=line_days), format, COLUMNS, notes=[f"Stored in {home()}"])
