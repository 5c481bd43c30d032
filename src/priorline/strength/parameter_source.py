"""Which parameters serve a season: the user's, the shipped defaults, or a fit to the earlier games."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from priorline.core.league import OTHER
from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError
from priorline.strength.fitting import Fitting, starting_parameters
from priorline.strength.observations import winner_only
from priorline.strength.parameter_files import Fit, read_fit, shipped_fit
from priorline.strength.parameters import FittedParameters
from priorline.strength.priors import Target
from priorline.strength.saved_fits import saved_fit
from priorline.strength.windows import SHARED_SEASONS

ENOUGH_GAMES = 200  # with fewer in earlier seasons, a live model learns from the present season too
PLENTY_OF_GAMES = 1000


class ParameterSource:
    def __init__(
        self,
        snapshot: Snapshot,
        params: str | Path | pl.DataFrame | None,
        *,
        refit: bool,
        thorough: bool = False,
    ) -> None:
        self._snapshot, self._refit, self._thorough = snapshot, refit, thorough
        # By how many results each has seen. One that another starts from lets go of its games.
        self._fittings: dict[int, Fitting | Mapping[Target, FittedParameters]] = {}
        self._saved_fits: dict[int, Fit] = {}
        self.given = None if params is None else read_fit(params, snapshot.league)
        if self.given:
            _check_scale(self.given.by_target["margin"], snapshot)

    def before(self, season: int, target: Target) -> FittedParameters | None:
        """The user's parameters, or ones that have seen nothing of this season. None with no history."""
        if ready := self._ready(season):
            return ready.by_target[target]
        games = self._games_before(season if self._refit else self._last_refit(season))
        if not games:
            return None
        if self._refit or self._snapshot.league.code == OTHER:
            return self._fitting(games, self._games_before(season - 1) * self._refit)[target]
        return self._saved(games).by_target[target]

    def live(self, snapshot: Snapshot, target: Target) -> FittedParameters:
        """Parameters for forecasts made from this snapshot."""
        results, season = snapshot.results, snapshot.season
        if results.height > self._games_before(season) < ENOUGH_GAMES and not self._ready(season):
            return self._fitting(results.height)[target]
        return self.before(season, target) or starting_parameters(results, snapshot.league, target)

    def so_far(self, results: pl.DataFrame, target: Target) -> FittedParameters:
        """For a first season: a fit to these first results, or with few of them the priors on their scale."""
        if results.height >= ENOUGH_GAMES:
            return self._fitting(results.height)[target]
        return starting_parameters(results, self._snapshot.league, target)

    def _fitting(self, games: int, start_from: int = 0) -> Fitting | Mapping[Target, FittedParameters]:
        if games not in self._fittings:
            start = self._fittings.get(start_from)
            if isinstance(start, Fitting):
                start = self._fittings[start_from] = start.by_target
            results, league, inputs = (
                self._snapshot.results[:games],
                self._snapshot.league,
                self._snapshot.inputs,
            )
            self._fittings[games] = Fitting(results, league, inputs, start, thorough=self._thorough)
        return self._fittings[games]

    def _saved(self, games: int) -> Fit:
        if games not in self._saved_fits:
            snapshot = self._snapshot
            self._saved_fits[games] = saved_fit(snapshot.results[:games], snapshot.league, snapshot.inputs)
        return self._saved_fits[games]

    def _games_before(self, season: int) -> int:
        return int((self._snapshot.results["season"] < season).sum())

    def _last_refit(self, season: int) -> int:
        """Once there are plenty of games, one more season changes little, and a fit serves several."""
        rounded = season - season % SHARED_SEASONS
        return rounded if self._games_before(rounded) >= PLENTY_OF_GAMES else season

    def _ready(self, season: int) -> Fit | None:
        return self.given or (None if self._refit else shipped_fit(self._snapshot.league, season))


def _check_scale(parameters: FittedParameters, snapshot: Snapshot) -> None:
    results = snapshot.results
    if results.height >= 30 and not winner_only(results).all():
        unit = starting_parameters(results, snapshot.league, "margin").unit
        if not 0.5 < unit / parameters.unit < 2:
            raise PriorlineError(
                f"These parameters are for margins of about {parameters.unit:.1f}, but these games' are "
                f"about {unit:.1f}. Fit parameters to this league with `priorline fit`."
            )
