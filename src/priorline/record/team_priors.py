"""Each team's prior for a season: the user's own, else from a win total, else from last season."""

from collections.abc import Mapping

import polars as pl

from priorline.core.schema import REGULAR
from priorline.core.snapshot import Snapshot
from priorline.core.win_totals import expected_share
from priorline.record.beta import MIN_WORTH, Beta, worth_of
from priorline.record.league_prior import carried_over
from priorline.record.parameters import RecordParameters
from priorline.record.results import TEAM_SEASON, by_team


def team_priors(
    teams: pl.DataFrame, snapshot: Snapshot, records: pl.DataFrame, parameters: Mapping[int, RecordParameters]
) -> pl.DataFrame:
    """For rows of season and team: `prior_mean`, `prior_games`, and the league's worth as `league_games`."""
    fitted = pl.DataFrame(
        [(season, each.prior_games, each.carry_over) for season, each in parameters.items()],
        schema={"season": pl.Int64, "league_games": pl.Float64, "carry_over": pl.Float64},
        orient="row",
    )
    teams = (
        teams.join(fitted, on="season")
        .join(records.with_columns(pl.col("season") + 1), on=TEAM_SEASON, how="left")
        .fill_null(0)
    )
    prior = carried_over(*teams.select("wins", "games", "league_games", "carry_over").to_numpy().T)
    priors = teams.select(*TEAM_SEASON, "league_games", prior_mean=prior.mean, prior_games=prior.worth)
    for (season,), totals in snapshot.views.win_totals.group_by("season"):
        if season in parameters:
            priors = priors.update(_from_win_totals(totals, snapshot, parameters[season]), on=TEAM_SEASON)
    own = snapshot.views.priors.select(*TEAM_SEASON, prior_mean="mean", prior_games="games")
    return priors.update(own, on=TEAM_SEASON)


def varied(priors: pl.DataFrame, weight: float = 1.0, league_average: bool = False) -> pl.DataFrame:
    """The priors worth `weight` times as much, and perhaps replaced by the league's."""
    if league_average:
        priors = priors.with_columns(prior_mean=0.5, prior_games="league_games")
    return priors.with_columns(pl.col("prior_games") * weight)


def _from_win_totals(totals: pl.DataFrame, snapshot: Snapshot, parameters: RecordParameters) -> pl.DataFrame:
    """The priors of one season's win totals."""
    season = totals["season"][0]
    scheduled = by_team(snapshot.games.filter(REGULAR, season=season))["team"].unique_counts()
    length = snapshot.league.season_length(season) or max(scheduled, default=0)
    talent_sd = float(Beta.of(0.5, parameters.prior_games).variance) ** 0.5
    line, over_price, under_price = totals.select("line", "over_price", "under_price").to_numpy().T
    shares, share_sd = expected_share(line, over_price, under_price, length, talent_sd)
    if totals.height == len(scheduled):
        # Books shade their totals upwards, but a whole league goes .500.
        odds_against = (1 / shares - 1) / (1 / shares.mean() - 1)
        shares = 1 / (1 + odds_against)
    return totals.select(
        *TEAM_SEASON, prior_mean=shares, prior_games=max(float(worth_of(share_sd**2)), MIN_WORTH)
    )
