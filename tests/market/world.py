"""A simulated league with a sportsbook, and a model whose errors are known."""

import datetime
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import polars as pl
from scipy.special import ndtr

from priorline.core.schema import GAME_KEY
from priorline.core.snapshot import Snapshot
from priorline.odds.prices import american_from_chance
from priorline.readers.read import read_games
from priorline.scores.table import ScoreTable

TEAMS = ["Ants", "Bees", "Crows", "Deer", "Eels", "Foxes", "Gulls", "Hares", "Imps", "Jays", "Kites", "Lynx"]
SD = 12.0
TOTAL = 120


def above(line, mean):
    """The chance that a rounded normal score is above a line."""
    return ndtr((mean - np.floor(line) - 0.5) / SD)


def prices(edge, line, names, margin=0.02):
    high, low = above(line, edge), above(-line, -edge)
    high = high / (high + low)
    return dict(zip(names, (american_from_chance(p + margin) for p in (high, 1 - high)), strict=True))


@cache
def world(close_error=0.0, open_error=3.0):
    """Seasons 2011 to 2016, and each game's true edge and the model's error, in points."""
    random = np.random.default_rng(1)
    days = [
        datetime.date(season, 3, 1) + datetime.timedelta(n)
        for season in range(2011, 2017)
        for n in range(100)
    ]
    home, away = np.array([random.permutation(len(TEAMS)) for _ in days]).reshape(-1, 2).T
    dates = [day for day in days for _ in range(len(TEAMS) // 2)]
    strength = np.linspace(-4, 4, len(TEAMS))
    edge = strength[home] - strength[away] + 2
    margin = np.round(random.normal(edge, SD))
    columns = {"date": dates, "home": np.take(TEAMS, home), "away": np.take(TEAMS, away)}
    truth = pl.DataFrame(columns | {"game_number": 1, "edge": edge, "error": random.normal(0, 2, len(edge))})
    for suffix, error in (("", close_error), ("_open", open_error)):
        view = edge + random.normal(0, error, len(edge))
        spread = np.round(2 * view) / 2
        lines = {
            **prices(view, 0, ["home_moneyline", "away_moneyline"]),
            **prices(view, spread, ["home_spread_price", "away_spread_price"]),
            "home_spread": -spread,
        }
        columns |= {name + suffix: values for name, values in lines.items()}
    scores = {"home_score": 60 + margin.astype(int), "away_score": 60}
    return read_games(pl.DataFrame(columns | scores), league="other"), truth


@dataclass(frozen=True, eq=False)
class Seer:
    """Knows each game's edge, with an error. The average prior hides the share `prior_share` of it."""

    snapshot: Snapshot
    truth: pl.DataFrame
    prior_share: float = 0.0
    scale: float = 1.0

    def centres(self, fixtures):
        known = fixtures.join(self.truth, on=GAME_KEY, how="left", maintain_order="left")
        margin = self.scale * (known["edge"] + known["error"]).to_numpy()
        p_home, p_away = above(0, margin), above(0, -margin)
        return fixtures.with_columns(
            known.select(pl.selectors.by_name("player_news", "lineup_sd", require_all=False))
        ).with_columns(
            margin=margin,
            margin_scale=np.hypot(SD, 12**-0.5),  # rounding adds a little
            total=float(TOTAL),
            p_home=p_home,
            p_away=p_away,
            p_tie=1 - p_home - p_away,
        )

    def score_table(self, season):
        return ScoreTable(mean_total=TOTAL, margin_sd=SD, total_sd=SD)

    def walk_forward(self, first, last):
        return self.centres(self.snapshot.results.filter(pl.col("season").is_between(first, last)))

    def with_prior(self, *, weight=1.0, league_average=False):
        return replace(self, scale=1 - self.prior_share * league_average)
