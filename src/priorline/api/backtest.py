"""Walk-forward forecasts, and how good they were."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import polars as pl

from priorline.api.base import ModelBase, ask
from priorline.api.inputs import Day, ModelName, Parameters
from priorline.api.results import Result, public
from priorline.core.reports import Known
from priorline.core.schema import CLOSING_LINES, GAME_KEY, GAMES
from priorline.core.snapshot import InputSet, Snapshot
from priorline.errors import PriorlineError
from priorline.evaluation import backtest as scores
from priorline.evaluation.periods import played_seasons, with_part
from priorline.market.implied_cover import implied_cover
from priorline.readers.read import Source, read_forecasts
from priorline.scores.forecaster import Forecaster

LEADING = ("season", "part", *GAME_KEY, "home_score", "away_score")


@dataclass(frozen=True)
class Backtest:
    """Each game's forecast as it stood that morning, and other forecasters' chances for the same rows."""

    CLOSING_LINE: ClassVar[str] = scores.CLOSING_LINE  # in the column `against` of the summary

    forecaster: Forecaster
    forecasts: pl.DataFrame
    others: dict[str, pl.Series]
    notices: tuple[str, ...] = ()

    @property
    def snapshot(self) -> Snapshot:
        return self.forecaster.snapshot

    @property
    def has_draws(self) -> bool:
        """Whether a draw is common enough to be scored as an outcome of its own."""
        return scores.has_draws(self.forecasts)

    def games(self) -> pl.DataFrame:
        forecast = pl.exclude(*GAMES, "part", "margin_scale")
        others = {f"against_{name}": chances for name, chances in self.others.items()}
        implied = implied_cover(self.forecasts, self.forecaster)
        return self.forecasts.select(*LEADING, forecast, implied, *CLOSING_LINES, **others)

    def summary(self) -> pl.DataFrame:
        return scores.summarise(self.forecasts, self.others)

    def calibration(self) -> pl.DataFrame:
        return scores.calibration(self.forecasts)


class BacktestQuestions(ModelBase):
    @public
    def backtest(
        self,
        *,
        first: int,
        last: int | None = None,
        games: bool = False,
        calibration: bool = False,
        against: Source | None = None,
    ) -> Result:
        """How good the forecasts of seasons `first` to `last` were, beside the closing line and `against`.

        The last row is the total. `games` lists the forecasts instead, and `calibration` bins them.

        >>> priorline.fit("nfl").backtest(first=2023)
        """
        if games and calibration:
            raise PriorlineError("Games and calibration are separate tables. Ask for one at a time.")
        past = self.walk_forward(first=first, last=last, against=against)
        return self._result(past.games() if games else past.calibration() if calibration else past.summary())

    @public
    def walk_forward(self, *, first: int, last: int | None = None, against: Source | None = None) -> Backtest:
        """The forecasts behind `backtest`, from which each of its tables can be had without more work.

        >>> past = priorline.fit("nfl").walk_forward(first=2023)
        >>> past.summary(), past.calibration()
        """
        snapshot = self.snapshot
        seasons = played_seasons(snapshot.games, first, last)
        theirs = (
            snapshot.games.select(GAME_KEY)
            if against is None
            else read_forecasts(snapshot.games, against, self._aliases)
        )
        parts = with_part(snapshot.games).select(*GAME_KEY, "part")
        forecasts = self.forecaster.walk_forward(seasons[0], seasons[-1])
        others = forecasts.select(GAME_KEY).join(theirs, on=GAME_KEY, how="left", maintain_order="left")
        chances = {column.name: column for column in others.drop(GAME_KEY) if column.is_not_null().any()}
        if against is not None and not chances:
            raise PriorlineError(
                f"None of the other forecasts is for a played game of {seasons[0]} to {seasons[-1]}. "
                "Choose seasons that they cover."
            )
        return Backtest(self.forecaster, forecasts.join(parts, on=GAME_KEY, maintain_order="left"), chances)


@public
def walk_forward(
    source: Source,
    *,
    first: int,
    last: int | None = None,
    against: Source | None = None,
    model: ModelName = "strength",
    as_of: Day | None = None,
    inputs: InputSet = "all",
    params: Parameters | None = None,
    refit: bool = False,
    priors: Source | None = None,
    win_totals: Source | None = None,
    adjust: Source | None = None,
    players: Source | None = None,
    known: Known | None = None,
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Backtest:
    """`Model.walk_forward` in one call. The other keywords are those of `fit`.

    >>> priorline.walk_forward("nfl", first=2023).calibration()
    """
    return ask(BacktestQuestions.walk_forward, locals(), of_the_past=True)


@public
def backtest(
    source: Source,
    *,
    first: int,
    last: int | None = None,
    games: bool = False,
    calibration: bool = False,
    against: Source | None = None,
    model: ModelName = "strength",
    as_of: Day | None = None,
    inputs: InputSet = "all",
    params: Parameters | None = None,
    refit: bool = False,
    priors: Source | None = None,
    win_totals: Source | None = None,
    adjust: Source | None = None,
    players: Source | None = None,
    known: Known | None = None,
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Result:
    """`Model.backtest` in one call. The other keywords are those of `fit`.

    >>> priorline.backtest("nfl", first=2023, inputs="scores")
    """
    return ask(BacktestQuestions.backtest, locals(), of_the_past=True)
