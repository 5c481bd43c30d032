"""Every answer that the page's two calculators can give. The page only looks them up."""

from typing import Any

import numpy as np
import polars as pl

from priorline.core.snapshot import Snapshot
from priorline.readers.names import appearances
from priorline.record.beta import Beta
from priorline.record.shrinking import described

# Bounds on the longest record in a league of the user's own, whose season may have only begun.
FEWEST_GAMES, MOST_GAMES = 30, 200


def matchups(pairings: pl.DataFrame) -> dict[str, Any]:
    """`answers[neutral][home][away]`, with teams counted in the order of `teams`."""
    teams = pairings["home"].unique().sort().to_list()
    places = (pl.col(side).cast(pl.Enum(teams)).to_physical() for side in ("home", "away"))
    figures = pl.concat_list(
        pl.col("p_home", "p_away", "p_tie").round(4),
        pl.col("margin").round(2),
        pl.col("home_projected", "away_projected").round(1),
    )
    answers = [[[None] * len(teams) for _ in teams] for _ in range(2)]
    for neutral, home, away, answer in pairings.select("neutral", *places, figures).iter_rows():
        answers[neutral][home][away] = answer
    return {"teams": teams, "answers": answers}


def records(snapshot: Snapshot, prior_games: float, level: float, *, ties: bool) -> dict[str, Any]:
    """`answers[games][wins * steps]`: the estimate, its interval and the prior's weight, in thousandths."""
    longest = snapshot.league.season_length(snapshot.season)
    if longest is None:
        recent = snapshot.games.filter(pl.col("season") >= snapshot.season - 1).partition_by("season")
        longest = min(max(FEWEST_GAMES, *(max(appearances(games).values()) for games in recent)), MOST_GAMES)
    steps = 2 if ties else 1  # a tie is half a win
    counts = steps * np.arange(longest + 1) + 1
    games = np.arange(longest + 1).repeat(counts)
    wins = np.concatenate([np.arange(count) for count in counts]) / steps
    figures = described(Beta.of(0.5, prior_games).after(wins, games), games, level)
    table = (1000 * np.column_stack(list(figures.values()))).round().astype(int)
    return {"steps": steps, "answers": [rows.tolist() for rows in np.split(table, counts.cumsum()[:-1])]}
