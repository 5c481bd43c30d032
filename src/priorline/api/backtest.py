"""Walk-forward forecasts, and how good they were."""

from dataclasses import dataclass
from typing import Unpack

import polars as pl

from priorline.api.inputs import Options, gather
from priorline.api.model import build_forecaster
from priorline.core.schema import CLOSING_LINES, GAME_KEY, GAMES
from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError
from priorline.evaluation import backtest as scores
from priorline.evaluation.periods import played_seasons, with_part
from priorline.readers.read import Source, read_forecasts

LEADING = ("season", "part", *GAME_KEY, "home_score", "away_score")


@dataclass(frozen=True)
class Backtest:
    """Each game's forecast as it stood that morning, and other forecasters' chances for the same rows."""

    snapshot: Snapshot
    forecasts: pl.DataFrame
    others: dict[str, pl.Series]

    def games(self) -> pl.DataFrame:
        forecast = pl.exclude(*GAMES, "part")
        others = {f"against_{name}": chances for name, chances in self.others.items()}
        return self.forecasts.select(*LEADING, forecast, *CLOSING_LINES, **others)

    def summary(self) -> pl.DataFrame:
        return scores.summarise(self.forecasts, self.others)

    def calibration(self) -> pl.DataFrame:
        return scores.calibration(self.forecasts)


def backtest(
    source: Source,
    *,
    first: int,
    last: int | None = None,
    games: bool = False,
    calibration: bool = False,
    against: Source | None = None,
    **options: Unpack[Options],
) -> pl.DataFrame:
    """How good the forecasts of seasons `first` to `last` were, beside the closing line and `against`.

    The last row is the total. With `games` the rows are the forecasts, and with `calibration` bins of them.
    """
    return table_of(run_backtest(source, first, last, against, options), games, calibration)


def table_of(result: Backtest, games: bool, calibration: bool) -> pl.DataFrame:
    if games and calibration:
        raise PriorlineError("Games and calibration are separate tables. Ask for one at a time.")
    return result.games() if games else result.calibration() if calibration else result.summary()


def run_backtest(
    source: Source, first: int, last: int | None, against: Source | None, options: Options
) -> Backtest:
    snapshot = gather(source, options)
    seasons = played_seasons(snapshot.games, first, last)
    theirs = snapshot.games.select(GAME_KEY) if against is None else read_forecasts(snapshot.games, against)
    parts = with_part(snapshot.games).select(*GAME_KEY, "part")
    forecasts = build_forecaster(snapshot, options).walk_forward(seasons[0], seasons[-1])
    others = forecasts.select(GAME_KEY).join(theirs, on=GAME_KEY, how="left", maintain_order="left")
    chances = {column.name: column for column in others.drop(GAME_KEY) if column.is_not_null().any()}
    if against is not None and not chances:
        raise PriorlineError(
            f"None of the other forecasts is for a played game of {seasons[0]} to {seasons[-1]}. "
            "Choose seasons that they cover."
        )
    return Backtest(snapshot, forecasts.join(parts, on=GAME_KEY, maintain_order="left"), chances)
