"""Forecasts of past games, each as it stood on its morning."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.core.snapshot import Snapshot
from priorline.errors import warn
from priorline.progress import with_progress
from priorline.scores.columns import with_score_columns
from priorline.scores.table import WINNERS_ONLY
from priorline.strength.filter_inputs import StateSpace, first_season_read
from priorline.strength.fitting import starting_parameters
from priorline.strength.forecasts import Predictive, centre_columns, predictive
from priorline.strength.history import History
from priorline.strength.parameter_source import ParameterSource
from priorline.strength.parameters import FittedParameters
from priorline.strength.priors import TARGETS, Target
from priorline.strength.tracker import PriorVariant, Tracker


class Stretch(NamedTuple):
    """Games that one pass of the filter forecasts."""

    first_season_read: int
    by_target: Mapping[Target, FittedParameters]
    games: pl.Expr


def walk_forward(
    snapshot: Snapshot, source: ParameterSource, variant: PriorVariant, first: int, last: int, *, scored: bool
) -> pl.DataFrame:
    frames = []
    for oldest, group in groupby(_stretches(snapshot, source, first, last), lambda it: it.first_season_read):
        stretches = list(group)
        end = snapshot.results.filter(stretches[-1].games)["date"].max()
        games = snapshot.games.filter(pl.col("season") >= oldest)
        # A win total is read against its whole season's schedule.
        newest = games.filter(pl.col("date") <= end)["season"].max()
        history = History.of(games.filter(pl.col("season") <= newest), snapshot)
        spaces = StateSpace.both(history)
        for by_target, alike in groupby(stretches, lambda it: it.by_target):
            wanted = history.results.select(pl.any_horizontal(it.games for it in alike)).to_series()
            frames.append(_forecast(spaces, by_target, variant, wanted, scored=scored))
    return pl.concat(frames)


def _stretches(snapshot: Snapshot, source: ParameterSource, first: int, last: int) -> Iterator[Stretch]:
    results = snapshot.results
    scoring = results.filter(pl.col("season").is_between(first, last))
    if source.given and source.given.last_game >= scoring["date"][0]:
        warn(
            f"These parameters were fitted on games to {source.given.last_game}, so they have seen games "
            f"that are scored here. For a fair test, fit them with --as-of {scoring['date'][0]}."
        )
    for season in with_progress(scoring["season"].unique().sort().to_list(), "Forecasting seasons"):
        this_season = pl.col("season") == season
        by_target = {
            target: parameters for target in TARGETS if (parameters := source.before(season, target))
        }
        if by_target:
            yield Stretch(first_season_read(season), by_target, this_season)
            continue
        # With no earlier season there is nothing to fit. The priors take their scale from the days so far.
        days = results.filter(this_season)["date"].unique().sort()
        for step in range(len(days).bit_length()):
            span = days[2**step - 1 : 2 ** (step + 1) - 1]
            known = results.filter(pl.col("date") < span[0])
            by_target = {target: starting_parameters(known, snapshot.league, target) for target in TARGETS}
            yield Stretch(
                first_season_read(season), by_target, this_season & pl.col("date").is_between(*span[[0, -1]])
            )


def _forecast(
    spaces: Mapping[Target, StateSpace],
    by_target: Mapping[Target, FittedParameters],
    variant: PriorVariant,
    wanted: pl.Series,
    *,
    scored: bool,
) -> pl.DataFrame:
    games, days = np.flatnonzero(wanted.to_numpy()), spaces["margin"].past.fixtures.day
    stop = int(np.searchsorted(days, days[games[-1]], side="right"))

    def forecast(target: Target) -> Predictive:
        tracker = Tracker(spaces[target], by_target[target], variant)
        inputs = spaces[target].played(by_target[target])
        return predictive(tracker, inputs, tracker.play(inputs, 0, stop).take(games), games)

    table = by_target["total"].table if scored else WINNERS_ONLY
    centres = centre_columns(forecast("margin"), forecast("total"), table)
    return with_score_columns(spaces["margin"].history.results.filter(wanted).hstack(centres), table)
