"""Dated news, which shifts or widens a team's estimate.

News revises the belief that stood on its first day, and later games update the revised belief. So results
take over from the news, and it is not counted twice. When it ends, the games played under it are credited
with its shift: a team is not marked down for losing without its quarterback.
"""

import datetime

import numpy as np
import polars as pl

from priorline.record.beta import EXTREME_RATE, Beta
from priorline.record.results import TEAM_SEASON


def with_ends(adjustments: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """The news in order of its start. What has no end lasts to the last game of its season."""
    season_ends = games.group_by("season").agg(season_end=pl.col("date").max()).sort("season_end")
    return (
        adjustments.sort("start", "shift", "points", "widen")
        .join_asof(season_ends.head(-1), left_on="start", right_on="season_end", strategy="forward")
        .with_columns(end=pl.coalesce("end", "season_end", datetime.date.max))
        .drop("season", "season_end")
    )


def after_news(prior: Beta, rows: pl.DataFrame, running: pl.DataFrame, news: pl.DataFrame) -> Beta:
    """The posterior for each row of season, team, date, games, wins and `share_per_point`."""
    a, b = prior.after(rows["wins"].to_numpy(), rows["games"].to_numpy())
    affected = rows.with_row_index().filter(pl.col("team").is_in(news["team"].implode()))
    for (season, team), own in affected.group_by(TEAM_SEASON):
        index = own["index"].to_numpy()
        a[index], b[index] = _one_team(
            Beta(a[index], b[index]), own, running.filter(season=season, team=team), news.filter(team=team)
        )
    return Beta(a, b)


def _one_team(belief: Beta, rows: pl.DataFrame, running: pl.DataFrame, news: pl.DataFrame) -> Beta:
    games, wins = rows["games"].to_numpy(), rows["wins"].to_numpy()
    wins_after = np.append(0.0, running["wins"].to_numpy())
    for item in news.iter_rows(named=True):
        shift = item["shift"] + item["points"] * rows["share_per_point"][0]
        games_before = np.minimum((running["date"] < item["start"]).sum(), games)
        games_since, wins_since = games - games_before, wins - wins_after[games_before]
        games_under = np.minimum((running["date"] <= item["end"]).sum(), games) - games_before
        revised = belief.after(-wins_since, -games_since).revised(shift, item["widen"])
        credited = np.clip(belief.mean - shift * games_under / belief.worth, EXTREME_RATE, 1 - EXTREME_RATE)
        in_force = rows["date"].is_between(item["start"], item["end"]).to_numpy()
        ended = (rows["date"] > item["end"]).to_numpy() & (games_under > 0)
        choices = [revised.after(wins_since, games_since), Beta.of(credited, belief.worth)]
        belief = Beta(*np.select([in_force, ended], choices, np.array(belief)))
    return belief
