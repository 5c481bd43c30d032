"""Forecasts of past games, each as it stood on its morning."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.core.snapshot import Snapshot
from priorline.errors import warn
from priorline.progress import with_progress
from priorline.strength.course import Setting, first_season_read
from priorline.strength.fitting import starting_family
from priorline.strength.forecasts import forecasts
from priorline.strength.library import Library
from priorline.strength.parameters import Family, Target
from priorline.strength.saved import TARGETS
from priorline.strength.tables import forecast_columns, with_line_chances, with_real_margin_chances
from priorline.strength.tracker import Stance, Tracker


class Stretch(NamedTuple):
    """Games that one pass of the filter forecasts."""

    first_season_read: int
    families: Mapping[Target, Family]
    games: pl.Expr


def walk_forward(
    snapshot: Snapshot, library: Library, stance: Stance, first: int, last: int, *, scored: bool
) -> pl.DataFrame:
    frames = []
    for oldest, group in groupby(_stretches(snapshot, library, first, last), lambda it: it.first_season_read):
        stretches = list(group)
        end = snapshot.results.filter(stretches[-1].games)["date"].max()
        games = snapshot.games.filter(pl.col("season") >= oldest)
        # A win total is read against its whole season's schedule.
        newest = games.filter(pl.col("date") <= end)["season"].max()
        setting = Setting.of(games.filter(pl.col("season") <= newest), snapshot)
        for families, alike in groupby(stretches, lambda it: it.families):
            wanted = setting.results.select(pl.any_horizontal(it.games for it in alike)).to_series()
            frames.append(_forecast(setting, families, stance, wanted, scored=scored))
    return pl.concat(frames)


def _stretches(snapshot: Snapshot, library: Library, first: int, last: int) -> Iterator[Stretch]:
    results = snapshot.results
    scoring = results.filter(pl.col("season").is_between(first, last))
    if library.given and library.given.last_game >= scoring["date"][0]:
        warn(
            f"These parameters were fitted on games to {library.given.last_game}, so they have seen games "
            f"that are scored here. For a fair test, fit them with --as-of {scoring['date'][0]}."
        )
    for season in with_progress(scoring["season"].unique().sort().to_list(), "Forecasting seasons"):
        this_season = pl.col("season") == season
        families = {target: family for target in TARGETS if (family := library.before(season, target))}
        if families:
            yield Stretch(first_season_read(season), families, this_season)
            continue
        # With no earlier season there is nothing to fit. The priors take their scale from the days so far.
        days = results.filter(this_season)["date"].unique().sort()
        for step in range(len(days).bit_length()):
            span = days[2**step - 1 : 2 ** (step + 1) - 1]
            known = results.filter(pl.col("date") < span[0])
            families = {target: starting_family(known, snapshot.league, target) for target in TARGETS}
            yield Stretch(
                first_season_read(season), families, this_season & pl.col("date").is_between(*span[[0, -1]])
            )


def _forecast(
    setting: Setting, families: Mapping[Target, Family], stance: Stance, wanted: pl.Series, *, scored: bool
) -> pl.DataFrame:
    days = setting.past.fixtures.day
    stop = int(np.searchsorted(days, days[wanted.to_numpy()][-1], side="right"))
    games = np.flatnonzero(wanted.to_numpy())
    parts = {}
    for target in TARGETS:
        tracker, course = (
            Tracker(setting, target, families[target], stance),
            setting.history(target, families[target]),
        )
        edges = tracker.play(course, 0, stop).take(games)
        parts[target] = forecasts(tracker, course, edges, games)
    columns = forecast_columns(parts["margin"], parts["total"], scored=scored)
    keys = {target: family.key_numbers for target, family in families.items()}
    return with_real_margin_chances(
        with_line_chances(setting.results.filter(wanted).hstack(columns), keys), keys
    )
