"""Forecasts of past games, each as it stood on its morning."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.arrays import Integers
from priorline.core.schema import GAME_KEY
from priorline.core.snapshot import Snapshot
from priorline.errors import warn
from priorline.progress import with_progress
from priorline.scores.columns import with_score_columns
from priorline.scores.table import WINNERS_ONLY
from priorline.strength.design import Design
from priorline.strength.filter import placed
from priorline.strength.filter_inputs import StateSpace
from priorline.strength.forecasts import Predictive, centre_columns, predictive
from priorline.strength.history import History
from priorline.strength.parameter_source import ParameterSource
from priorline.strength.parameters import FittedParameters
from priorline.strength.players.news import news_before
from priorline.strength.players.parameter_source import PlayerParameterSource
from priorline.strength.priors import TARGETS, Target
from priorline.strength.tracker import PriorVariant, Tracker
from priorline.strength.windows import Windows, first_season_read


class Stretch(NamedTuple):
    """Games that one pass of the filter forecasts."""

    season: int
    with_players: bool
    by_target: Mapping[Target, FittedParameters]
    games: pl.Expr


def walk_forward(
    snapshot: Snapshot,
    windows: Windows,
    source: ParameterSource,
    players: PlayerParameterSource,
    variant: PriorVariant,
    first: int,
    last: int,
    *,
    scored: bool,
) -> pl.DataFrame:
    frames = []
    for (_, with_players), group in groupby(
        _stretches(snapshot, source, players, first, last),
        lambda it: (first_season_read(it.season), it.with_players),
    ):
        stretches = list(group)
        spaces = windows.spaces(stretches[0].season, snapshot.views, with_players=with_players, keep=False)
        results = spaces["margin"].history.results
        for by_target, alike in groupby(stretches, lambda it: it.by_target):
            wanted = results.select(pl.any_horizontal(it.games for it in alike)).to_series()
            frames.append(_forecast(snapshot, spaces, by_target, variant, wanted, scored=scored))
        del spaces  # before the next window is laid out
    return pl.concat(frames)


def _stretches(
    snapshot: Snapshot, source: ParameterSource, players: PlayerParameterSource, first: int, last: int
) -> Iterator[Stretch]:
    results = snapshot.results
    scoring = results.filter(pl.col("season").is_between(first, last))
    if source.given and source.given.last_game >= scoring["date"][0]:
        warn(
            f"These parameters were fitted on games to {source.given.last_game}, so they have seen games "
            f"that are scored here. For a fair test, fit them with --as-of {scoring['date'][0]}."
        )
    for season in with_progress(scoring["season"].unique().sort().to_list(), "Forecasting seasons"):
        this_season = pl.col("season") == season
        if season in players.seasons and (with_players := players.before(season)):
            yield Stretch(season, True, with_players, this_season)
            continue
        by_target = {
            target: parameters for target in TARGETS if (parameters := source.before(season, target))
        }
        if by_target:
            yield Stretch(season, False, by_target, this_season)
            continue
        # With no earlier season the parameters come from the days so far, each time that those double.
        days = results.filter(this_season)["date"].unique().sort()
        for step in range(len(days).bit_length()):
            span = days[2**step - 1 : 2 ** (step + 1) - 1]
            known = results.filter(pl.col("date") < span[0])
            by_target = {target: source.so_far(known, target) for target in TARGETS}
            yield Stretch(
                season,
                False,
                by_target,
                this_season & pl.col("date").is_between(*span[[0, -1]]),
            )


def _forecast(
    snapshot: Snapshot,
    spaces: Mapping[Target, StateSpace],
    by_target: Mapping[Target, FittedParameters],
    variant: PriorVariant,
    wanted: pl.Series,
    *,
    scored: bool,
) -> pl.DataFrame:
    games, days = np.flatnonzero(wanted.to_numpy()), spaces["margin"].past.fixtures.day
    stop = int(np.searchsorted(days, days[games[-1]], side="right"))
    design = _as_known(snapshot, spaces["margin"].history, games, by_target["margin"])

    def forecast(target: Target) -> Predictive:
        tracker = Tracker(spaces[target], by_target[target], variant)
        inputs = tracker.played
        if design is None:
            return predictive(tracker, inputs, tracker.play(inputs, 0, stop).take(games), games)
        expected = spaces[target].coming(design)
        edges = tracker.play(inputs, 0, stop, placed(expected.rows, games, days))
        return predictive(tracker, expected, edges.take(games), slice(None))

    table = by_target["total"].table if scored else WINNERS_ONLY
    centres = centre_columns(forecast("margin"), forecast("total"), table, design)
    return with_score_columns(spaces["margin"].history.results.filter(wanted).hstack(centres), table)


def _as_known(
    snapshot: Snapshot, history: History, games: Integers, parameters: FittedParameters
) -> Design | None:
    """These of the played games with the line-ups that were expected, if the model has players."""
    if history.squads is None:
        return None
    places = np.flatnonzero(history.played)[games]
    own = history.games[places].select(GAME_KEY).join(snapshot.games, GAME_KEY, maintain_order="left")
    news = news_before(
        replace(snapshot, known=snapshot.known or "start"), history, own, parameters.of_players
    )
    return Design(history, history.encode(own), news)
