"""What each player is worth, and who is missing."""

from typing import Any

import polars as pl

from priorline.api import fixtures
from priorline.api.base import ModelBase
from priorline.api.results import Result, public
from priorline.core.reports import SURELY_OUT
from priorline.core.schema import GAME_KEY

COLUMNS = (
    "player",
    "team",
    "position",
    "rating",
    "sd",
    "worth",
    "p_plays",
    "status",
    "return_date",
    "playing_time",
)
ABSENCES = pl.Schema(
    {
        "fixture": pl.Int64(),
        **dict.fromkeys(("player", "team", "position", "status"), pl.String()),
        **dict.fromkeys(("p_plays", "worth"), pl.Float64()),
        "return_date": pl.Date(),
    }
)


class PlayerQuestions(ModelBase):
    @public
    def players(self, *, team: str | None = None) -> Result:
        """Each player before his team's next game, best first. It needs box scores.

        `rating` is what he adds to a game's margin in his usual playing time, beside an average player of his
        role. `worth` is what his team loses if he sits and others take his place. `p_plays` is his chance of
        playing, or of starting for a quarterback, goalie or pitcher. A player on an injury list who matches
        no box score has no rating.

        >>> priorline.fit("nfl", as_of="2025-10-09").players(team="Chiefs")  # doctest: +SKIP
        """
        table = self._strength("Rating players").players().select(COLUMNS)
        if team is not None:
            table = table.filter(team=self.snapshot.team(team))
        return self._result(table.sort("rating", "player", descending=[True, False], nulls_last=True))

    @public
    def absences(self, *, days: int | None = None) -> Result:
        """The absences that matter in the games that `forecast` covers, with columns as in `players`.

        It is empty if the model has no players.

        >>> priorline.fit("nfl", as_of="2025-10-09").absences()
        """
        games = fixtures.coming(self.snapshot, self.snapshot.day, days)
        absent = self._absences(games)
        return self._result(games.select(GAME_KEY)[absent["fixture"]].hstack(absent.drop("fixture")))

    def _absences(self, games: pl.DataFrame) -> pl.DataFrame:
        """`fixture` is each one's row of the games."""
        if not self._has_players() or games.is_empty():
            return pl.DataFrame(schema=ABSENCES)
        return self._strength("Absences").absences(games).select(ABSENCES.names())

    def _with_absences(self, forecasts: pl.DataFrame) -> pl.DataFrame:
        """With `home_absences` and `away_absences` in words, if the model has players."""
        if not self._has_players():
            return forecasts.drop("lineup_sd", "player_news", strict=False)
        told: dict[tuple[int, str], list[str]] = {}
        for row in self._absences(forecasts).iter_rows(named=True):
            told.setdefault((row["fixture"], row["team"]), []).append(_in_words(row))
        return forecasts.with_columns(
            pl.Series(
                f"{side}_absences",
                ["; ".join(told.get(it, ())) or None for it in enumerate(forecasts[side])],
                pl.String,
            )
            for side in ("home", "away")
        )

    def _has_players(self) -> bool:
        return self.snapshot.box_score_lag is not None and not self._strength("Players").why_without_players


def _in_words(absence: dict[str, Any]) -> str:
    chance = absence["p_plays"]
    state = "out" if chance < SURELY_OUT else f"{chance:.0%} to play"
    return f"{absence['player']} ({state}, worth {absence['worth']:.2g})"
