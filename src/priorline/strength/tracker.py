"""The filter's state as it moves through seasons, changes of diet and the user's views."""

import copy
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from priorline.strength.arrays import Flags, Floats, Integers
from priorline.strength.course import Course, Setting
from priorline.strength.design import EFFECTS, PARTS
from priorline.strength.evidence import Noise
from priorline.strength.filter import Dynamics, Moments, Rows, copy_state, filter_rows, initial_state, rescale
from priorline.strength.observations import blank
from priorline.strength.parameters import Family, Target, Values

FIXED = {"venue_days": 3000.0, "stretch_carry": 0.0, "playoff_carry": 0.0}
LEARNED_EFFECT_DOUBT = 0.4  # the share of its prior sd that an effect keeps once lines have measured it


class Stance(NamedTuple):
    """A change to the beliefs with which each season starts."""

    weight: float = 1.0
    league_average: bool = False


class Regime(NamedTuple):
    """The parameters in force, which depend on whether lines are coming in."""

    values: Values
    dynamics: Dynamics
    noise: Noise


class Edges(NamedTuple):
    """Forecasts of the games' expected scores, and whether each was made with lines coming in."""

    mean: Floats
    variance: Floats
    priced: Flags

    def take(self, games: Integers) -> "Edges":
        return Edges(self.mean[games], self.variance[games], self.priced[games])


class Tracker:
    def __init__(self, setting: Setting, target: Target, family: Family, stance: Stance) -> None:
        self.setting, self.target, self.family, self.stance = setting, target, family, stance
        self.position = 0  # in the course last played
        self.layout = setting.past.layout
        self.regimes = (self._regime(priced=False), self._regime(priced=True))
        self.priced = False
        self.season: int | None = None
        self._left_to_lines: Floats | float = (
            0.0  # the off-season's variance that lines are expected to remove
        )
        self._applied: set[tuple[int, int]] = set()  # the user's views, by season and team
        self._averages: dict[int, float] = {}  # the average team at the start of each season
        means = {name: effect.mean * family.unit * (target == "margin") for name, effect in EFFECTS.items()}
        mean = self.layout.spread(means | self._learned_effects)
        shift = setting.news["shift"] * self.regime.noise.win_scale + setting.news["points"]
        mean[self.layout.slices["news"]] = shift
        self.state = initial_state(mean, self.layout.dense(target))

    @property
    def regime(self) -> Regime:
        return self.regimes[self.priced]

    def fork(self) -> Self:
        """A copy that can move on without changing this one."""
        other = copy.copy(self)
        other.state, other._applied, other._averages = (
            copy_state(self.state),
            set(self._applied),
            dict(self._averages),
        )
        return other

    def value(self, name: str, priced: Flags) -> Floats:
        """The value that a parameter had for each forecast."""
        return np.where(priced, self.regimes[True].values[name], self.regimes[False].values[name])

    def play(self, course: Course, first: int = 0, stop: int | None = None) -> Edges:
        """Forecast and learn from the games from `first` to `stop`, each of which must begin a day."""
        stop = len(course.rows.day) if stop is None else stop
        season, day = course.design.fixtures.season, course.rows.day
        priced = np.full(len(day) + 1, self.priced) if course.priced is None else course.priced
        events = np.flatnonzero((np.diff(np.maximum.accumulate(season)) != 0) | np.diff(priced[:-1])) + 1
        if course.openers:
            events = np.append(events, course.openers.game)
        events = np.searchsorted(day, day[events])
        edges = Edges(np.empty(stop - first), np.empty(stop - first), priced[first:stop])
        for start, end in pairwise(
            np.unique([first, *events[(first < events) & (events < stop)], stop]).tolist()
        ):
            self._switch(bool(priced[start]))
            self._enter(int(season[start:end].max()))
            self._apply_views(course, start, end)
            _, dynamics, noise = self.regime
            moments = filter_rows(self.state, dynamics, course.rows, course.evidence, noise, start, end)
            edges.mean[start - first : end - first], edges.variance[start - first : end - first] = moments
            if course.evidence.has_line[start:end].any():
                self._left_to_lines = 0.0
        self._switch(bool(priced[stop]))
        self.position = stop
        return edges

    @property
    def _learned_effects(self) -> dict[str, float]:
        return dict(self.family.effects) if self.setting.lines else {}

    def _regime(self, *, priced: bool) -> Regime:
        unpriced = self.family.values("starters" if self.setting.schedule.starters else "scores")
        values = FIXED | dict(self.family.values("lines") if priced else unpriced)

        def by_part(suffix: str, default: float) -> dict[str, float]:
            return {name: values.get(f"{name}_{suffix}", default) for name in self.layout.sizes}

        sd = {part: values.get(f"{part}_sd", 0) for part in PARTS} | {
            name: effect.sd
            * self.family.unit
            * (LEARNED_EFFECT_DOUBT if name in self._learned_effects else 1)
            for name, effect in EFFECTS.items()
        }
        spread = self.layout.spread
        dynamics = Dynamics(
            decay=1 / spread(by_part("days", np.inf)),
            variance=spread(sd) ** 2,
            first_variance=spread(sd | {"slow": unpriced["slow_sd"]}) ** 2,
            carry=spread(by_part("carry", 1)),
            hidden=spread(by_part("hidden", 0)) ** 2,
        )
        dynamics.first_variance[self.layout.slices["news"]] = (
            self.setting.news["widen"] * values["win_scale"]
        ) ** 2
        return Regime(values, dynamics, Noise._make(float(values[name]) for name in Noise._fields))

    def _switch(self, priced: bool) -> None:
        """When lines stop, what the market did not know joins what we do not know."""
        if self.priced and not priced:
            hidden = self.regime.dynamics.hidden * (self.regimes[False].dynamics.variance > 0)
            rescale(self.state, np.ones_like(hidden), hidden + self._left_to_lines)
            self._left_to_lines = 0.0
        self.priced = priced

    def _enter(self, season: int) -> None:
        """Regress to the mean, once for each season that has passed."""
        if self.season is None or season <= self.season:
            self.season = max(season, self.season or season)
            return
        dynamics = self.regime.dynamics
        carry, variance = dynamics.carry ** (season - self.season), dynamics.variance
        teams = self.layout.spread({"slow": 1, "form": 1}) == 1
        if self.stance.league_average:
            carry, variance = np.where(teams, 0, carry), dynamics.first_variance
        doubt = np.where(teams, 1 / self.stance.weight, 1)
        self.state.mean[:] *= carry
        rescale(self.state, carry * np.sqrt(doubt), (1 - carry**2) * variance * doubt)
        self.season = season
        unpriced = self.regimes[False].dynamics
        self._left_to_lines = np.maximum(
            (1 - unpriced.carry**2) * unpriced.variance - (1 - carry**2) * variance, 0
        )

    def _apply_views(self, course: Course, start: int, end: int) -> None:
        if not course.openers or self.stance.league_average:
            return
        game, teams, rows = course.openers
        for opener in range(*np.searchsorted(game, [start, end])):
            season, team = key = int(course.design.fixtures.season[game[opener]]), int(teams[opener])
            if key in self._applied or key not in self.setting.opinions:
                continue
            self._applied.add(key)
            if season not in self._averages:
                alone = self.setting.season_teams(season, int(rows.day[opener]))
                everyone = self.setting.design(alone, news_items=0).rows("margin")
                self._averages[season] = float(self._look(everyone, 0, len(everyone.day)).mean.mean())
            opinion, scale = self.setting.opinions[key], self.regime.noise.win_scale
            edge = self._look(rows, opener, opener + 1).mean[0] - self._averages[season]
            slow, form = (self.layout.slices[part].start + team for part in ("slow", "form"))
            self.state.mean[slow] += opinion.trust * (opinion.edge * scale - edge)
            if opinion.sd is not None:
                factor, added = np.ones_like(self.state.mean), np.zeros_like(self.state.mean)
                factor[[slow, form]], added[slow] = 0, (opinion.sd * scale) ** 2 / self.stance.weight
                rescale(self.state, factor, added)

    def _look(self, rows: Rows, first: int, stop: int) -> Moments:
        """Forecast rows that have no evidence."""
        _, dynamics, noise = self.regime
        return filter_rows(self.state, dynamics, rows, blank(len(rows.day)), noise, first, stop)
