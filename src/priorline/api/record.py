"""Records beside their estimates, game by game."""

from collections.abc import Mapping

from priorline.api.inputs import Day, snapshot_of
from priorline.api.results import Result, public
from priorline.readers.read import Source
from priorline.record.tracking import track_of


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
