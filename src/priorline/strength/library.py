"""Which parameters serve a season: the user's, the shipped defaults, or a fit to the earlier games."""

from pathlib import Path

import polars as pl

from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError
from priorline.progress import with_progress
from priorline.strength.course import SHARED_SEASONS
from priorline.strength.fitting import fit_family, starting_family
from priorline.strength.observations import winner_only
from priorline.strength.parameters import Family, Target
from priorline.strength.saved import TARGETS, Fit, read_fit, shipped_fit, to_table

ENOUGH_GAMES = 200  # with fewer in earlier seasons, a live model learns from the present season too
PLENTY_OF_GAMES = 1000


class Library:
    def __init__(self, snapshot: Snapshot, params: str | Path | pl.DataFrame | None, *, refit: bool) -> None:
        self._knowledge, self._refit = snapshot, refit
        self._fitted: dict[tuple[int, Target], Family] = {}
        self.given = None if params is None else read_fit(params)
        if self.given:
            _check_scale(self.given.families["margin"], snapshot)

    def before(self, season: int, target: Target) -> Family | None:
        """The user's parameters, or ones that have seen nothing of this season. None with no history."""
        if ready := self._ready(season):
            return ready.families[target]
        if not self._refit:
            season = self._last_refit(season)
        if (season, target) not in self._fitted:
            earlier = self._knowledge.results.filter(pl.col("season") < season)
            if earlier.is_empty():
                return None
            start = self._fitted.get((season - 1, target)) if self._refit else None
            league, inputs = self._knowledge.league, self._knowledge.inputs
            self._fitted[season, target] = fit_family(earlier, league, target, inputs, start)
        return self._fitted[season, target]

    def live(self, snapshot: Snapshot, target: Target) -> Family:
        """Parameters for forecasts made with this snapshot."""
        results, season = snapshot.results, snapshot.season
        earlier = int((results["season"] < season).sum())
        if results.height > earlier < ENOUGH_GAMES and not self._ready(season):
            return fit_family(results, snapshot.league, target, snapshot.inputs)
        return self.before(season, target) or starting_family(results, snapshot.league, target)

    def _last_refit(self, season: int) -> int:
        """Once there are plenty of games, one more season changes little, and a fit serves several."""
        rounded = season - season % SHARED_SEASONS
        return rounded if (self._knowledge.results["season"] < rounded).sum() >= PLENTY_OF_GAMES else season

    def _ready(self, season: int) -> Fit | None:
        league = self._knowledge.league
        return self.given or (None if self._refit else shipped_fit(league, season))


def fit_all(snapshot: Snapshot) -> pl.DataFrame:
    """Parameters fitted to every known result."""
    results = _some_results(snapshot)
    families = {target: fit_family(results, snapshot.league, target, snapshot.inputs) for target in TARGETS}
    return to_table(Fit(families, results["date"][-1]))


def fit_by_season(snapshot: Snapshot) -> pl.DataFrame:
    """A column for each season after the first, fitted on those before it, as the defaults ship."""
    results, library, tables = _some_results(snapshot), Library(snapshot, None, refit=True), []
    for (last,), games in with_progress(
        results.partition_by("season", as_dict=True).items(), "Fitting seasons"
    ):
        families = {target: family for target in TARGETS if (family := library.before(last + 1, target))}
        table = to_table(Fit(families, games["date"][-1]))
        rounded = pl.when(parameter="last_game").then("value").otherwise(pl.col("value").round_sig_figs(3))
        tables.append(table.select("parameter", rounded.alias(str(last + 1))))
    return pl.concat(tables, how="align_full")


def _some_results(snapshot: Snapshot) -> pl.DataFrame:
    if snapshot.results.is_empty():
        raise PriorlineError(f"There is no result before {snapshot.day} to fit to. Give games with scores.")
    return snapshot.results


def _check_scale(family: Family, snapshot: Snapshot) -> None:
    results = snapshot.results
    if results.height >= 30 and not winner_only(results).all():
        unit = starting_family(results, snapshot.league, "margin").unit
        if not 0.5 < unit / family.unit < 2:
            raise PriorlineError(
                f"These parameters are for margins of about {family.unit:.1f}, but these games' are "
                f"about {unit:.1f}. Fit parameters to this league with `priorline fit`."
            )
