"""Parameters fitted to a snapshot, as the tables that `priorline fit` prints."""

from collections.abc import Mapping

import polars as pl

from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError
from priorline.progress import with_progress
from priorline.strength.fitting import Fitting
from priorline.strength.parameter_files import Fit, to_table
from priorline.strength.parameter_source import ParameterSource
from priorline.strength.players.parameter_source import PlayerParameterSource
from priorline.strength.priors import TARGETS


def fit_all(snapshot: Snapshot) -> pl.DataFrame:
    """Parameters fitted to every known result."""
    results = _some_results(snapshot)
    fitting = Fitting(results, snapshot.league, snapshot.inputs, thorough=True)
    players = PlayerParameterSource(snapshot, ParameterSource(snapshot, None, refit=True), refit=True)
    with_players = players.fitted_before(results["season"][-1] + 1, fitting["total"].table)
    return to_table(Fit(fitting.by_target, results["date"][-1], with_players))


def fit_by_season(snapshot: Snapshot) -> pl.DataFrame:
    """A column for each season after the first, fitted on those before it, as the defaults ship."""
    results, fits = _some_results(snapshot), {}
    source = ParameterSource(snapshot, None, refit=True, thorough=True)
    players = PlayerParameterSource(snapshot, source, refit=True)
    seasons = results.partition_by("season", as_dict=True)
    for (last,), games in with_progress(seasons.items(), "Fitting seasons"):
        by_target = {target: fitted for target in TARGETS if (fitted := source.before(last + 1, target))}
        fits[last + 1] = Fit(by_target, games["date"][-1], players.before(last + 1))
    return by_season(fits)


def by_season(fits: Mapping[int, Fit]) -> pl.DataFrame:
    rounded = pl.when(parameter="last_game").then("value").otherwise(pl.col("value").round_sig_figs(3))
    tables = (to_table(fit).select("parameter", rounded.alias(str(season))) for season, fit in fits.items())
    return pl.concat(tables, how="align_full")


def _some_results(snapshot: Snapshot) -> pl.DataFrame:
    if snapshot.results.is_empty():
        raise PriorlineError(f"There is no result before {snapshot.day} to fit to. Give games with scores.")
    return snapshot.results
