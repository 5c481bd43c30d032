"""Reading the store back, and syncing in a process of its own."""

import os
import warnings

from sources.made_up import NOW

import priorline
from priorline.core.league import League
from priorline.sources import clock, http
from priorline.sources.players import current as players
from priorline.store.games import open_store


def table(league, name="games"):
    with open_store(league) as store:
        return store.table(name)


def results(league):
    return table(league).select("date", "home", "away", "home_score", "away_score").rows()


def sync(league, **options):
    """Sync, and return all that it warned of or failed with."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", priorline.PriorlineWarning)
        try:
            priorline.sync(league, **options)
        except priorline.PriorlineError as error:
            return f"error: {error}"
    return " ".join(
        str(warning.message) for warning in caught if warning.category is priorline.PriorlineWarning
    )


def sync_in_child(league, environment, started):
    os.environ.update(environment)
    clock.now, http.wait, League.season_games = lambda: NOW, lambda _: None, lambda *_: None
    players.feed_settings = lambda _: {}
    started.send(None)
    assert sync(league) == ""
