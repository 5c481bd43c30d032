"""A made-up NBA in which each team has one star, and lines that know who plays."""

import datetime
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import ndtr

from priorline.core.league import get_league
from priorline.odds.prices import american_from_chance

TEAMS = sorted(get_league("nba").teams)
SEASONS, ROUNDS = (2023, 2024, 2025), 30
MINUTES = np.array([36, 34, 32, 30, 28, 24, 22, 18, 16])
FIRST_NAMES = ("Star", "Abe", "Ben", "Cal", "Dan", "Eli", "Fox", "Gus", "Hal")
STAR_WORTH = 6.0
DAY = datetime.date(2024, 12, 11)  # of a round in the last season


class MadeUp(NamedTuple):
    games: pl.DataFrame
    box_scores: pl.DataFrame
    reports: pl.DataFrame  # each absence, from noon Eastern on its day

    @property
    def players(self):
        return [self.box_scores, self.reports]


def name(team, place=0):
    return f"{FIRST_NAMES[place]} {team.title()}son"


def made_up_nba(seed=1, teams=TEAMS, opening=(-1, 11), seasons=SEASONS, rounds=ROUNDS):
    """`opening` is the first game's year, less the season, and its month."""
    random = np.random.default_rng(seed)
    games, boxes, reports = [], [], []
    for season in seasons:
        for number in range(rounds):
            date = datetime.date(season + opening[0], opening[1], 1) + datetime.timedelta(days=2 * number)
            start = datetime.datetime.combine(date, datetime.time(23, 30), datetime.UTC)
            for home, away in random.permutation(teams).reshape(-1, 2).tolist():
                sits = {team: random.random() < 0.15 for team in (home, away)}
                edge = 2.5 - STAR_WORTH * (sits[home] - sits[away])
                margin = round(random.normal(edge, 12)) or 1
                games.append((season, date, start, home, away, 110 + margin, 110, -edge, ndtr(edge / 12)))
                for team, out in sits.items():
                    status = "Out" if out else "Available"
                    reports.append((date, team, name(team), status, f"{date} 12:00"))
                    for place, minutes in list(enumerate(MINUTES.tolist()))[out:]:
                        points = random.poisson(minutes * (0.85 if place == 0 else 0.42))
                        boxes.append((date, team, name(team, place), minutes, points, minutes // 3, *[2] * 8))
    columns = ["season", "date", "start_time", "home", "away", "home_score", "away_score", "home_spread", "p"]
    prices = {
        "home_moneyline": american_from_chance(pl.col("p")),
        "away_moneyline": american_from_chance(1 - pl.col("p")),
    }
    measures = ["pts", "fga", "fta", "ast", "tov", "oreb", "dreb", "stl", "blk", "pf"]
    return MadeUp(
        pl.DataFrame(games, columns, orient="row").with_columns(**prices).drop("p"),
        pl.DataFrame(boxes, ["date", "team", "name", "minutes", *measures], orient="row"),
        pl.DataFrame(reports, ["date", "team", "name", "status", "reported_et"], orient="row"),
    )
