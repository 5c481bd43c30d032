"""A league's players from the store, refreshed first if they are stale."""

import datetime
import tomllib
from contextlib import suppress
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


def refresh_players(league: League, games: pl.DataFrame, *, thorough: bool) -> bool:
    """Update the store if that is due, and say whether all went well. A `thorough` update is always due."""
    if not feed_settings(league):
        return True
    try:
        with open_players(league) as store:
            last = store.attempts().get(UPDATE)
            wait = RETRY_AFTER if last and last.problem else FRESH_FOR
            if thorough or not (last and clock.now() - wait < last.at <= clock.now()):
                from priorline.sources.players.update import update_players

                if update_players(store, games, thorough=thorough):
                    warn(
                        f"Some past {league.name} box scores are still to come, so figures may shift. "
                        f"Each run fetches more, and `priorline sync {league.code}` fetches them all."
                    )
                last = store.attempts().get(UPDATE)
    except StoreError as error:
        warn(f"The {league.name} players could not be updated. {error}")
        return False
    if last and last.problem:
        warn(f"Some {league.name} player data could not be updated: {last.problem}.")
    return not (last and last.problem)


def latest_box_score(league: League) -> datetime.date | None:
    """None also if the store cannot be read, of which a refresh warns."""
    if not feed_settings(league):
        return None
    with suppress(StoreError), open_players(league) as store:
        return store.latest_box_score()
    return None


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
