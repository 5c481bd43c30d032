"""The evidence that estimates beat raw records."""

import datetime
from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import polars as pl

from priorline.api.inputs import Options, gather
from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError, warn
from priorline.evaluation import studies, synthetic
from priorline.readers.read import Source
from priorline.record.results import running_records
from priorline.scores.forecaster import Forecaster


def study_prior(
    source: Source,
    *,
    first: int | None = None,
    last: int | None = None,
    level: float = 0.9,
    seed: int = 0,
    **options: Unpack[Options],
) -> pl.DataFrame:
    """How many games of .500 the league's prior is worth, with a bootstrap interval."""
    return studies.prior_study(_records(gather(source, options), first, last), level, seed)


def study_starts(
    source: Source,
    *,
    after: int,
    first: int | None = None,
    last: int | None = None,
    **options: Unpack[Options],
) -> pl.DataFrame:
    """What became of each start of `after` games."""
    return studies.starts_study(_records(gather(source, options), first, last), after)


def study_misses(
    source: Source,
    *,
    after: int,
    first: int | None = None,
    last: int | None = None,
    **options: Unpack[Options],
) -> pl.DataFrame:
    """Which estimate, made after `after` games, best predicts the rest of a season."""
    snapshot = gather(source, options)

    def strength(days: Sequence[datetime.date]) -> Iterable[Forecaster]:
        from priorline.strength.model import StrengthModel  # it loads the compiler

        model = StrengthModel.build(snapshot, options.get("params"))
        if (given := model.source.given) and given.last_game >= days[0]:
            warn(
                f"These parameters were fitted on games to {given.last_game}, which flatters the strength "
                f"model here. For a fair test, fit them with --as-of {days[0]}."
            )
        return model.across(days)

    return studies.misses_study(snapshot, _records(snapshot, first, last), after, strength)


def study_synthetic(
    *, seasons: int = 1000, stories: bool = False, level: float = 0.9, seed: int = 0, **world: Any
) -> pl.DataFrame:
    """Estimates against raw records, by week, in made-up seasons. Other keywords set the fields of `World`.

    With `stories` and one season, the rows are each team's path through it.
    """
    if not stories:
        return synthetic.weekly_errors(synthetic.World(**world), seasons, level, seed)
    if seasons != 1:
        raise PriorlineError("Stories follow the teams of a single season. Add --seasons 1.")
    return synthetic.team_stories(synthetic.World(**world), level, seed)


def _records(snapshot: Snapshot, first: int | None, last: int | None) -> pl.DataFrame:
    seasons = studies.completed_seasons(snapshot, first, last)
    return running_records(snapshot.games.filter(pl.col("season").is_in(seasons)))
