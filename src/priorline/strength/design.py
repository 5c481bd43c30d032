"""Games as sparse rows over the state."""

from collections.abc import Mapping
from itertools import accumulate, pairwise

import numpy as np

from priorline.arrays import Flags, Floats, Integers
from priorline.strength.filter import NO_ANCHOR, Rows
from priorline.strength.history import Fixtures, History
from priorline.strength.players.news import News
from priorline.strength.priors import Target
from priorline.strength.situation import Situation
from priorline.strength.terms import TERMS
from priorline.strength.terms.term import SIDE_SIGNS, Entries, Part, Sharing, Term

SMALL_LEAGUE, LARGE_LEAGUE = 64, 500  # teams


class StateLayout:
    """Where each effect and part lies in one target's state. Those that share a covariance come first."""

    def __init__(self, history: History, target: Target) -> None:
        self.target, self._teams = target, len(history.teams)
        self.terms = [term for term in TERMS if term.applies(history)]
        self.effects = {
            name: effect for term in self.terms for name, effect in term.effects_in(history).items()
        }
        parts = [(name, part) for term in self.terms for name, part in term.parts.items()]
        acting = ((name, part) for name, part in parts if target in part.sharing)
        self.parts: dict[str, Part] = dict(sorted(acting, key=lambda named: named[1].sharing[target]))
        sizes = dict.fromkeys(self.effects, 1) | {name: it.size(history) for name, it in self.parts.items()}
        bounds = pairwise(accumulate(sizes.values(), initial=0))
        self.slices = {name: slice(*bound) for name, bound in zip(sizes, bounds, strict=True)}
        self.size = sum(sizes.values())

    def dense(self, *, fitting: bool) -> int:
        """How many of the first entries share a covariance. A fit's many passes afford fewer."""
        widest = Sharing.ALWAYS
        if self._teams <= SMALL_LEAGUE:
            widest = Sharing.IN_SMALL_LEAGUES
        elif self._teams <= LARGE_LEAGUE and not fitting and self.target == "margin":
            widest = Sharing.UP_TO_LARGE_LEAGUES
        shared = [name for name, part in self.parts.items() if part.sharing[self.target] <= widest]
        return int(self.slices[shared[-1]].stop)

    def fill(self, values: Mapping[str, Floats | float], default: float = 0.0) -> Floats:
        """An array over the state, from the values of each effect or part that it has."""
        result = np.full(self.size, float(default))
        for name in values.keys() & self.slices.keys():
            result[self.slices[name]] = values[name]
        return result


class Design:
    """What the terms put into each of some fixtures."""

    def __init__(
        self, history: History, fixtures: Fixtures, news: News | None = None, *, without: Term | None = None
    ) -> None:
        self.fixtures, self.situation = fixtures, Situation(history, fixtures, news)
        terms = (term for term in TERMS if term.applies(history) and term is not without)
        self._entries = [entries for term in terms for entries in term.entries(self.situation)]
        # By part, how many items' worth of variance comes from not knowing who takes part.
        self.presence_variances: dict[str, Floats] = {}
        self.lineup_variance = np.zeros(len(fixtures.day))  # of the margin, by the players' box scores
        for entries in self._entries:
            if entries.presence_variance is not None:
                by_game = self.presence_variances.setdefault(entries.name, np.zeros(len(fixtures.day)))
                by_game += np.bincount(entries.game, entries.presence_variance, len(fixtures.day))
            if entries.doubt is not None:
                self.lineup_variance += np.bincount(entries.game, entries.doubt, len(fixtures.day))

    @property
    def has_player_news(self) -> Flags:
        """Whether each fixture has a current injury list, or a line-up, for both sides."""
        if (news := self.situation.news) is None:
            return np.zeros(len(self.fixtures.day), bool)
        return np.logical_and.reduce((news.covered | news.posted).reshape(-1, 2), axis=1)  # type: ignore[no-any-return]

    def rows(self, layout: StateLayout) -> Rows:
        blocks = [entries for entries in self._entries if entries.name in layout.slices]
        blocks.sort(key=lambda block: layout.slices[block.name].start)
        game = np.concatenate([block.game for block in blocks])
        column = np.concatenate([block.item + layout.slices[block.name].start for block in blocks])
        weight = np.concatenate([getattr(block, layout.target) for block in blocks])
        usual, anchor = map(np.concatenate, zip(*(_usual(block, layout) for block in blocks), strict=True))
        used = np.flatnonzero((weight != 0) | (usual != 0))
        order = used[np.argsort(game[used].astype(np.min_scalar_type(len(self.fixtures.day))), kind="stable")]
        start = np.concatenate([[0], np.cumsum(np.bincount(game[used], minlength=len(self.fixtures.day)))])
        contrast = (weight - usual)[order]
        return Rows(self.fixtures.day.copy(), start, column[order], weight[order], contrast, anchor[order])


def _usual(block: Entries, layout: StateLayout) -> tuple[Floats, Integers]:
    """Each entry's weight in its team's usual line-up, and that team's column."""
    if block.usual is None:
        return np.zeros(len(block.game)), np.full(len(block.game), NO_ANCHOR)
    team, share, side = block.usual
    return share * (SIDE_SIGNS[side] if layout.target == "margin" else 1), team + layout.slices["slow"].start
