"""The stretch of seasons that the filter reads for each season's forecasts. Laying one out is costly."""

import polars as pl

from priorline.core.schema import Views
from priorline.core.snapshot import Snapshot
from priorline.strength.filter_inputs import StateSpace
from priorline.strength.history import History
from priorline.strength.players.squads import Squads
from priorline.strength.priors import Target

SEASONS_READ = 8  # at least, before the one that is forecast. Older ones no longer matter
SHARED_SEASONS = 4  # so many seasons have one window, so that one pass serves them all
WINDOWS_KEPT = 2  # of each kind: enough for a page's five seasons


def first_season_read(season: int) -> int:
    return season - season % SHARED_SEASONS - SEASONS_READ


class Windows:
    """Over one snapshot's games. They serve its earlier mornings too, as the filter stops at any day."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._kept: dict[bool, dict[tuple[int, int], dict[Target, StateSpace]]] = {False: {}, True: {}}

    def spaces(
        self, season: int, views: Views, *, with_players: bool, keep: bool = True
    ) -> dict[Target, StateSpace]:
        """Without `keep`, a window that has to be laid out takes memory only while the caller holds it."""
        kept, key = self._kept[with_players], (first_season_read(season), views.adjustments.height)
        spaces = kept.get(key) or self._laid_out(key[0], views, with_players)
        if keep:
            kept[key] = spaces
            if len(kept) > WINDOWS_KEPT:
                del kept[next(iter(kept))]
        return spaces

    def _laid_out(self, first: int, views: Views, with_players: bool) -> dict[Target, StateSpace]:
        snapshot, everything = self.snapshot, self.snapshot.inputs == "all"
        games = snapshot.games.filter(pl.col("season") >= first)
        if first < first_season_read(snapshot.season):
            games = games.filter(pl.col("season") < first + SEASONS_READ + SHARED_SEASONS)
        squads = Squads(snapshot.players.appearances, games, snapshot.league) if with_players else None
        return StateSpace.both(
            History(games, snapshot.league, views, starters=everything, lines=everything, squads=squads)
        )
