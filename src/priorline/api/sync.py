"""Updating the local store on request."""

from pathlib import Path

import polars as pl

from priorline.api.results import Result, public
from priorline.core.league import League, get_league
from priorline.core.schema import PLAYED
from priorline.errors import PriorlineError, warn
from priorline.sources.current import incomplete, nothing_stored, seasons_with_holes
from priorline.sources.players.current import latest_box_score, refresh_players
from priorline.sources.update import update
from priorline.store.database import home
from priorline.store.games import open_store
from priorline.store.settings import read_settings

MAX_LINE_DAYS = 10_000


@public
def sync(*leagues: str, line_days: int | None = None) -> Result:
    """Update the store for these leagues, and tell what it holds for each.

    With none named, it covers the NFL, NBA, NHL and MLB, and any others in your settings.
    `line_days` is how many past days of play get their closing lines, at one request a game. A source that
    fails gives a warning. It is an error only if no league could be updated at all.

    >>> priorline.sync("nfl")
    """
    chosen = dict.fromkeys(map(get_league, leagues or read_settings().followed_leagues))
    if line_days is not None and not 0 <= line_days <= MAX_LINE_DAYS:
        raise PriorlineError(f"Cannot fetch lines for {line_days} days. Ask for 0 to {MAX_LINE_DAYS:,}.")
    holdings, failures = [], []
    for league in chosen:
        with open_store(league.code) as store:
            outcome = update(store, thorough=True, regions=read_settings().regions, line_days=line_days)
            games, holes = store.table("games"), seasons_with_holes(store)
        if games.is_empty():
            failures.append(str(nothing_stored(league, outcome.summary())))
        elif not outcome.replies:
            failures.append(f"The {league.name} update failed: {outcome.summary()}. What was stored is kept.")
        elif outcome.problems:
            warn(incomplete(league, outcome.summary()))
        players_failed = games.height > 0 and not refresh_players(league, games, thorough=True)
        if holes:
            warn(holes)
        holdings.append(_holdings(league, games, outcome.problems.total() + bool(holes) + players_failed))
    if len(failures) == len(chosen):
        raise PriorlineError("\n".join(failures))
    for failure in failures:
        warn(failure)
    return Result.of(pl.concat(holdings))


@public
def store_folder() -> Path:
    """The folder that holds the stored games and players, your ledger and your settings.

    >>> priorline.store_folder()
    """
    return home()


def _holdings(league: League, games: pl.DataFrame, problems: int) -> pl.DataFrame:
    return games.select(
        league=pl.lit(league.code),
        first_season=pl.col("season").min(),
        last_season=pl.col("season").max(),
        results=PLAYED.sum(),
        unplayed=PLAYED.not_().sum(),
        with_lines=pl.coalesce("home_moneyline", "home_spread").count(),
        latest_result=pl.col("date").filter(PLAYED).max(),
        latest_box_score=pl.lit(latest_box_score(league), pl.Date),
        problems=problems,
    )
