"""A league's players from the store, refreshed first if they are stale."""

import datetime
import tomllib
from typing import Any

import polars as pl

from priorline.core.league import League
from priorline.core.players import PlayerData
from priorline.core.schema import PLAYED
from priorline.errors import warn
from priorline.sources import clock
from priorline.store.database import StoreError
from priorline.store.players import open_players

UPDATE = "update"  # the attempt that stands for a whole update
FRESH_FOR = datetime.timedelta(minutes=10)
RETRY_AFTER = datetime.timedelta(minutes=2)  # so that commands do not each wait for a dead network
USUAL_DELAY = datetime.timedelta(days=3)  # between a game and its box score


def current_players(league: League, games: pl.DataFrame, *, offline: bool) -> PlayerData:
    """Every stored box score and report. A feed that fails gives a warning, and leaves what was stored."""
    if not feed_settings(league):
        return PlayerData()
    if not offline:
        refresh_players(league, games, thorough=False)
    try:
        with open_players(league) as store:
            players = store.tables()
    except StoreError as error:
        warn(f"The {league.name} model is without its players. {error}")
        return PlayerData()
    _warn_of_late_box_scores(league, games, players.appearances)
    return players


def refresh_players(league: League, games: pl.DataFrame, *, thorough: bool) -> None:
    """Update the store if that is due, and warn of what went wrong. A `thorough` update is always due."""
    if not feed_settings(league):
        return
    try:
        with open_players(league) as store:
            last = store.attempts().get(UPDATE)
            wait = RETRY_AFTER if last and last.problem else FRESH_FOR
            if thorough or not (last and clock.now() - wait < last.at <= clock.now()):
                from priorline.sources.players.update import update_players

                if update_players(store, games, thorough=thorough):
                    warn(
                        f"Older {league.name} box scores are still to be fetched. The next commands "
                        f"will go on with them, or run `priorline sync {league.code}`."
                    )
                last = store.attempts().get(UPDATE)
    except StoreError as error:
        warn(f"The {league.name} players could not be updated. {error}")
    else:
        if last and last.problem:
            warn(f"Some {league.name} player data could not be updated: {last.problem}.")


def feed_settings(league: League) -> dict[str, dict[str, Any]]:
    """The league's feeds by name, each with its settings."""
    file = league.file("feeds.toml")
    return tomllib.loads(file.read_text("utf-8")) if file else {}


def _warn_of_late_box_scores(league: League, games: pl.DataFrame, appearances: pl.DataFrame) -> None:
    if appearances.is_empty():
        return
    last = appearances["date"].max()
    since = games.filter(PLAYED, pl.col("date") > last)
    if (since["date"] < clock.today() - USUAL_DELAY).any():
        warn(
            f"The {league.name} box scores end on {last!s}, so the model does not know who played in the "
            f"{since.height} games since."
        )
