"""The tables of players, in one shape for every league."""

import datetime
import tomllib
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import polars as pl

from priorline.core.league import League

SIDE = ("date", "game_number", "team")  # one team in one game

# An id is written "issuer:id", as in "espn:1966", and may be null. Rows whose ids have different issuers
# are linked by name and team.
PLAYER = {"player_id": pl.String(), "player": pl.String(), "position": pl.String()}

# One row for each player who took part in a game. The league's measures follow as further columns.
# Several sources may each give a row for one player and game, with the columns that they know.
APPEARANCES = pl.Schema(
    {
        "date": pl.Date(),  # local, as in the games table
        "game_number": pl.Int64(),
        "team": pl.String(),
        **PLAYER,
        "starter": pl.Boolean(),
        "slot": pl.Int64(),  # the place in a batting order
        "playing_time": pl.Float64(),  # in the unit that the league's players.toml names
    }
)

INJURY_STATUSES = (
    "out_for_season",
    "injured_list",
    "out",
    "doubtful",
    "questionable",
    "day_to_day",
    "probable",
)
# "available" is listed but fit. The last two are a posted line-up or starter, and one that is only expected.
LINEUP_STATUSES = ("starting", "expected_to_start")
STATUSES = (*INJURY_STATUSES, "available", *LINEUP_STATUSES)

# A line-up or a standing injury list is whole: the rows that share its kind, team, date and known_at replace
# the earlier ones. In an injury report for one game, each player's latest row holds.
# A list with nobody on it is one row with a null player and status.
REPORTS = pl.Schema(
    {
        "kind": pl.String(),  # "injuries" or "lineup"
        "team": pl.String(),
        "date": pl.Date(),  # of the game that the list is for; null for a standing list
        "game_number": pl.Int64(),
        "known_at": pl.Datetime("us", "UTC"),  # null in history without times: known on the game's day
        **PLAYER,
        "status": pl.String(),
        "slot": pl.Int64(),
        "return_date": pl.Date(),  # the first day on which he is expected back
        "start_time": pl.Datetime("us", "UTC"),  # of the game, where the games table may lack it
    }
)


@dataclass(frozen=True)
class PlayerData:
    appearances: pl.DataFrame = field(default_factory=APPEARANCES.to_frame)
    reports: pl.DataFrame = field(default_factory=REPORTS.to_frame)

    def before(self, day: datetime.date) -> "PlayerData":
        """The box scores before a day, and who took part on it. Reports are sifted game by game."""
        box_scores = pl.exclude("date", "game_number", "team", *PLAYER, "starter")
        that_day = self.appearances.filter(date=day).with_columns(pl.when(False).then(box_scores))
        return PlayerData(pl.concat([self.appearances.filter(pl.col("date") < day), that_day]), self.reports)


@cache
def player_rules(league: League) -> dict[str, Any]:
    """The league's players.toml: its roles, and its measures of playing time and production."""
    file = league.file("players.toml")
    return tomllib.loads(file.read_text("utf-8")) if file else {}


def appearance_schema(league: League) -> pl.Schema:
    return pl.Schema(APPEARANCES | dict.fromkeys(player_rules(league).get("measures", {}), pl.Float64()))


def sides_of(games: pl.DataFrame) -> pl.DataFrame:
    """Two rows for each game. `side` is twice the game's number, plus 1 for the away side."""
    return pl.concat(
        games.select(
            "date",
            "game_number",
            "start_time",
            side=2 * pl.int_range(pl.len()) + place,
            team=side,
            starter=f"{side}_starter",
        )
        for place, side in enumerate(("home", "away"))
    ).sort("side")
