"""The evidence that estimates beat raw records."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields

import polars as pl

from priorline.api.inputs import Day, Parameters, snapshot_of
from priorline.api.results import Result, public
from priorline.core.snapshot import InputSet, Snapshot
from priorline.errors import PriorlineError, check_seed, warn
from priorline.evaluation import studies, synthetic
from priorline.evaluation.synthetic import SyntheticLeague
from priorline.readers.read import Source
from priorline.record.results import running_records
from priorline.scores.forecaster import Forecaster


@public
def study_prior(
    source: Source,
    *,
    first: int | None = None,
    last: int | None = None,
    level: float = 0.9,
    seed: int = 0,
    as_of: Day | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Result:
    """How many games of .500 the league's prior is worth, with a bootstrap interval.

    >>> priorline.study_prior("nfl", first=2015)
    """
    check_seed(seed)
    return Result.of(studies.prior_study(_records(snapshot_of(locals()), first, last), level, seed))


@public
def study_starts(
    source: Source,
    *,
    after: int,
    first: int | None = None,
    last: int | None = None,
    as_of: Day | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Result:
    """What became of each start of `after` games.

    >>> priorline.study_starts("nfl", after=5)
    """
    snapshot = snapshot_of(locals())
    return Result.of(studies.starts_study(_records(snapshot, first, last), snapshot.league, after))


@public
def study_misses(
    source: Source,
    *,
    after: int,
    first: int | None = None,
    last: int | None = None,
    as_of: Day | None = None,
    inputs: InputSet = "all",
    params: Parameters | None = None,
    priors: Source | None = None,
    win_totals: Source | None = None,
    adjust: Source | None = None,
    players: Source | None = None,
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Result:
    """Which estimate, made after `after` games, best predicts the rest of a season.

    >>> priorline.study_misses("nfl", after=5, first=2023)
    """
    snapshot = snapshot_of(locals())

    def strength(days: Sequence[datetime.date]) -> Iterable[Forecaster]:
        from priorline.strength.model import StrengthModel  # it loads the compiler

        model = StrengthModel.build(snapshot, params)
        if (given := model.source.given) and given.last_game >= days[0]:
            warn(
                f"These parameters were fitted on games to {given.last_game}, which flatters the strength "
                f"model here. For a fair test, fit them with --as-of {days[0]}."
            )
        return model.across(days)

    return Result.of(studies.misses_study(snapshot, _records(snapshot, first, last), after, strength))


@public
def study_synthetic(
    *,
    seasons: int = 1000,
    stories: bool = False,
    level: float = 0.9,
    seed: int = 0,
    teams: int = SyntheticLeague.teams,
    games: int = SyntheticLeague.games,
    talent: float = SyntheticLeague.talent,
    prior_noise: float = SyntheticLeague.prior_noise,
    rate_floor: float = SyntheticLeague.rate_floor,
    prior_games: float = SyntheticLeague.prior_games,
    market_weight: float = SyntheticLeague.market_weight,
    market_noise: float = SyntheticLeague.market_noise,
    market_floor: float = SyntheticLeague.market_floor,
    threshold: float = SyntheticLeague.threshold,
) -> Result:
    """Estimates against raw records, by week, in the made-up seasons of a `SyntheticLeague`.

    With `stories` and one season, the rows are each team's path through it.

    >>> priorline.study_synthetic(seasons=100, teams=30)
    """
    arguments = locals()
    league = SyntheticLeague(**{field.name: arguments[field.name] for field in fields(SyntheticLeague)})
    check_seed(seed)
    if not stories:
        return Result.of(synthetic.weekly_errors(league, seasons, level, seed))
    if seasons != 1:
        raise PriorlineError("Stories follow the teams of a single season. Add --seasons 1.")
    return Result.of(synthetic.team_stories(league, level, seed))


def _records(snapshot: Snapshot, first: int | None, last: int | None) -> pl.DataFrame:
    seasons = studies.completed_seasons(snapshot, first, last)
    return running_records(snapshot.games.filter(pl.col("season").is_in(seasons)))
