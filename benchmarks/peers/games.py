"""Results as the arrays that every peer reads, and the score by which all are judged."""

from typing import NamedTuple, Self

import numpy as np
import polars as pl

from priorline.core.schema import GAME_KEY, MARGIN
from priorline.evaluation.scoring import log_loss


class Games(NamedTuple):
    """Played games in order of day, with the teams numbered alphabetically."""

    teams: int
    season: np.ndarray
    day: np.ndarray
    home: np.ndarray
    away: np.ndarray
    hosted: np.ndarray
    margin: np.ndarray

    @classmethod
    def of(cls, results: pl.DataFrame) -> Self:
        teams = pl.concat([results["home"], results["away"]]).unique().sort()
        columns = results.select(
            "season",
            (pl.col("date") - pl.col("date").min()).dt.total_days(),
            pl.col("home", "away").cast(pl.Enum(teams)).to_physical().cast(pl.Int64),
            ~pl.col("neutral"),
            MARGIN.cast(pl.Float64),
        )
        return cls(len(teams), *(column.to_numpy(writable=True) for column in columns))

    def clock(self, offseason_days: float) -> np.ndarray:
        """Each game's time in days, with a break between seasons counted as so many."""
        new_season = np.diff(self.season, prepend=self.season[0]) > 0
        return np.where(new_season, offseason_days, np.diff(self.day, prepend=0)).cumsum()

    def mornings(self) -> np.ndarray:
        """The first game of each day, and then the end."""
        return np.append(np.flatnonzero(np.diff(self.day, prepend=-1)), len(self.day))


def home_chances(results: pl.DataFrame, forecasts: pl.DataFrame) -> np.ndarray:
    """For each result, priorline's chance of a home win given no tie. NaN where it made no forecast."""
    joined = results.select(GAME_KEY).join(forecasts, GAME_KEY, "left", maintain_order="left")
    return (joined["p_home"] / (joined["p_home"] + joined["p_away"])).to_numpy()


def losses(games: Games, chances: np.ndarray, first: int) -> np.ndarray:
    """The log loss of each game that had a winner, from a season on."""
    scored = (games.season >= first) & (games.margin != 0)
    return log_loss(np.column_stack([1 - chances, chances]), (games.margin > 0).astype(int))[scored]
