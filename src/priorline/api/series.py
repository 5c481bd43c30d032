"""Playoff series with their odds: alone, and as columns of other tables."""

from collections.abc import Sequence

import polars as pl

from priorline.api.base import ModelBase
from priorline.api.outlook import outlook_of
from priorline.api.results import Result, public
from priorline.api.table_rules import schedule_of
from priorline.core.schema import GAME_KEY, REGULAR
from priorline.errors import PriorlineError
from priorline.season.bracket_odds import BracketOdds
from priorline.season.bracket_tables import series_odds
from priorline.season.schedule import Schedule
from priorline.season.series import MISFIT, coming_games, league_knockout, series_table


class SeriesQuestions(ModelBase):
    @public
    def series(
        self, *, playoff_teams: int | None = None, best_of: int | Sequence[int] | None = None
    ) -> Result:
        """Each playoff series whose teams are known, from each side: its score, next game and odds.

        `p_series` is the chance of winning it, and `in_6` that of doing so in six games.

        >>> priorline.fit("nfl", as_of="2026-01-15").series()
        """
        return self._result(series_odds_of(self, schedule_of(self, locals())))

    def _known_series(self, schedule: Schedule) -> pl.DataFrame:
        """The series whose teams are known. While one is open, they have the odds of the strength model."""
        series = series_table(schedule)
        has_odds = series["won"].has_nulls() and self.options.get("model") != "record"
        if not has_odds or league_knockout(schedule).progress.strays:
            return series
        return series_odds_of(self, schedule)

    def _with_series(self, games: pl.DataFrame) -> pl.DataFrame:
        """Coming games. Those of the playoffs gain their round, and their series' score and odds."""
        if games.filter(~REGULAR).is_empty():
            return games
        try:
            schedule = schedule_of(self)
        except PriorlineError:  # a season whose format is not covered still has forecasts
            return games
        if not (schedule.format.rounds and schedule.is_over):
            return games
        games = games.join(coming_games(league_knockout(schedule)), GAME_KEY, "left", maintain_order="left")
        series = self._known_series(schedule).filter(pl.col("won").is_null())
        for side in ("home", "away"):
            own = series.select(
                pl.col("team").alias(side),
                pl.col("wins").alias(f"{side}_series_wins"),
                pl.col("^p_series$").alias(f"p_{side}_series"),
                pl.col("^in_.*$").name.prefix(f"{side}_"),
            )
            games = games.join(own, side, "left", maintain_order="left")
        return games


def series_odds_of(model: ModelBase, schedule: Schedule) -> pl.DataFrame:
    if not (schedule.format.rounds and schedule.is_over):
        raise PriorlineError(
            f"No playoff series of {schedule.season} is set. `simulate` gives the playoff odds."
        )
    knockout = league_knockout(schedule)
    if knockout.progress.strays:
        raise PriorlineError(MISFIT.format(schedule.season))
    return series_odds(BracketOdds(knockout, model.snapshot, outlook_of(model, schedule.fixtures)))
