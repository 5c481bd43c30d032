"""Records beside their estimates."""

import polars as pl

from priorline.core.schema import REGULAR
from priorline.core.snapshot import Snapshot
from priorline.core.teams import resolve_team
from priorline.errors import PriorlineError, warn
from priorline.record.model import RecordModel
from priorline.record.results import SHARE, by_team, last_completed_season, won_lost
from priorline.record.shrinking import SENSITIVITY, described
from priorline.record.team_priors import varied


def track_season(model: RecordModel, season: int, level: float) -> pl.DataFrame:
    """Each team's estimate before the season and after every game, with the same under other priors."""
    model = model.for_season(season)
    own = model.with_priors(_steps(model, season))
    others = {name: varied(own, weight) for name, weight in SENSITIVITY.items()}
    others["flat"] = varied(own, league_average=True)
    return own.select(
        "season",
        "team",
        "games",
        pl.when(pl.col("games") > 0).then("date").alias("date"),
        "opponent",
        "result",
        won_lost=won_lost(model.snapshot.league),
        record=SHARE.fill_nan(None),
        **described(model.posterior(own), own["games"].to_numpy(), level),
        prior_mean="prior_mean",
        prior_games="prior_games",
        **{name: model.posterior(rows).mean for name, rows in others.items()},
    )


def _steps(model: RecordModel, season: int) -> pl.DataFrame:
    """The running records, led by a row for each team on the morning of its first game."""
    openings = (
        by_team(model.snapshot.games.filter(REGULAR, season=season))
        .group_by("season", "team")
        .agg(pl.col("date").min().clip(upper_bound=model.snapshot.day))
        .with_columns(games=0, wins=0.0, ties=0)
    )
    played = model.running.filter(season=season)
    return pl.concat([played, openings], how="diagonal_relaxed").sort("team", "games")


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
    if season == snapshot.season and snapshot.staleness:
        warn(snapshot.staleness)
    if not carry_over:
        fitted_for = last_completed_season(snapshot) + 1 if hindsight else season
        model = RecordModel(
            snapshot, parameters={season: model.parameters_for(fitted_for)._replace(carry_over=0.0)}
        )
    tracks = track_season(model, season, level)
    if team is None:
        return tracks
    return tracks.filter(team=resolve_team(team, tracks["team"].unique().sort().to_list(), snapshot.league))
