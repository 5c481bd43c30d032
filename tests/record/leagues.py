"""Small made-up leagues for the tests of the record model and its evaluation."""

import datetime

import numpy as np
import polars as pl

from priorline.core.league import OWN_LEAGUE
from priorline.core.schema import GAME_KEY, GAMES, Views
from priorline.core.snapshot import Snapshot

DAY = datetime.timedelta(days=1)


def games_table(rows):
    frame = pl.DataFrame(rows)
    usual = {"game_number": 1, "stage": "regular", "neutral": False}
    missing = {name: pl.lit(usual.get(name)) for name in GAMES if name not in frame}
    return frame.with_columns(**missing).select(GAMES.names()).cast(GAMES).sort(GAME_KEY)


def season_start(season):
    return datetime.date(season, 3, 1)


def made_up_games(seasons=(2020, 2021, 2022), teams=12, rounds=20, noise=10.0, seed=0):
    """Lasting strengths, a home advantage and normal margins. Little noise makes draws common."""
    random = np.random.default_rng(seed)
    strength = random.normal(0, 0.4 * noise, teams)
    rows = []
    for season in seasons:
        strength = 0.7 * strength + random.normal(0, 0.4 * noise * 0.51**0.5, teams)
        for day in range(rounds):
            for home, away in random.permutation(teams).reshape(-1, 2):
                margin = round(random.normal(strength[home] - strength[away] + 0.2 * noise, noise))
                rows.append(
                    {
                        "season": season,
                        "date": season_start(season) + day * DAY,
                        "home": f"Club {home:02}",
                        "away": f"Club {away:02}",
                        "home_score": max(margin, 0),
                        "away_score": max(-margin, 0),
                    }
                )
    return games_table(rows)


def run_of(results, season=2020):
    """The Reds against the Blues on successive days: W, L and T are the Reds' results, and ? is unplayed."""
    scores = {"W": (2, 1), "L": (1, 2), "T": (1, 1), "?": (None, None)}
    return games_table(
        {"season": season, "date": season_start(season) + day * DAY, "home": "Reds", "away": "Blues"}
        | dict(zip(("home_score", "away_score"), scores[result], strict=True))
        for day, result in enumerate(results)
    )


def knowledge_of(games, **views):
    last_played = games.drop_nulls("home_score")["date"].max()
    return Snapshot(games, OWN_LEAGUE, last_played + DAY if last_played else games["date"][0], Views(**views))
