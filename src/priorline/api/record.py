"""Records beside their estimates, game by game."""

from collections.abc import Mapping

import polars as pl

from priorline.api.inputs import Day, snapshot_of, warn_if_stale
from priorline.api.results import Result, public
from priorline.core.schema import REGULAR
from priorline.core.snapshot import Snapshot
from priorline.core.teams import resolve_team
from priorline.errors import PriorlineError
from priorline.readers.read import Source
from priorline.record.model import RecordModel
from priorline.record.results import last_completed_season
from priorline.record.tracking import track_season


@public
def track(
    source: Source,
    *,
    season: int | None = None,
    team: str | None = None,
    carry_over: bool = False,
    level: float = 0.9,
    as_of: Day | None = None,
    priors: Source | None = None,
    win_totals: Source | None = None,
    adjust: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Result:
    """Each team's record and estimate before a season and after every game. By default, the latest played.

    Teams start from the league's prior, as in `shrink`, or with `carry_over` from their last season, as in
    the record model's forecasts. `priors` and `win_totals` take the place of either.

    >>> priorline.track("nfl", season=2024, team="Chiefs")
    """
    snapshot = snapshot_of(locals())
    return Result.of(track_of(snapshot, season, team, carry_over, level, as_of is None), snapshot.league)


def track_of(
    snapshot: Snapshot,
    season: int | None,
    team: str | None,
    carry_over: bool,
    level: float,
    hindsight: bool,
) -> pl.DataFrame:
    """With `hindsight` the league's prior is today's, and without it the one known before the season."""
    model = RecordModel(snapshot)
    seasons = snapshot.games.filter(REGULAR)["season"].unique().sort()
    if seasons.is_empty():
        raise PriorlineError("There are no regular-season games to track. Check the file's stage column.")
    if season is None:
        played = snapshot.results.filter(REGULAR)["season"]
        season = played[-1] if len(played) else seasons[0]
    if season not in seasons:
        raise PriorlineError(f"There is no season {season}. Choose among {seasons[0]} to {seasons[-1]}.")
    if season == snapshot.season:
        warn_if_stale(snapshot)
    if not carry_over:
        fitted_for = last_completed_season(snapshot) + 1 if hindsight else season
        model = RecordModel(
            snapshot, parameters={season: model.parameters_for(fitted_for)._replace(carry_over=0.0)}
        )
    tracks = track_season(model, season, level)
    if team is None:
        return tracks
    return tracks.filter(team=resolve_team(team, tracks["team"].unique().sort().to_list(), snapshot.league))
