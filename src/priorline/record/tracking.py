"""Records beside their estimates."""

import polars as pl

from priorline.core.schema import REGULAR
from priorline.record.model import RecordModel
from priorline.record.results import SHARE, by_team, won_lost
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
