"""SportsDataverse's box scores, rebuilt once a day: ESPN's for basketball, and the NHL's own."""

from functools import partial

import polars as pl

from priorline.sources.http import Client
from priorline.sources.players import season_files as files
from priorline.sources.players.feed import PlayerRequest, Reply, StoredLeague
from priorline.sources.players.season_files import Season

FILE = "https://github.com/sportsdataverse/sportsdataverse-data/releases/download/{release}/player_box_{year}"

# Each measure, with its column in the file.
BASKETBALL = {
    "playing_time": "minutes",
    "threes_made": "three_point_field_goals_made",
    **{
        name: name
        for name in ("points", "field_goals_attempted", "field_goals_made", "free_throws_attempted")
    },
    **{name: name for name in ("offensive_rebounds", "defensive_rebounds", "assists", "steals", "blocks")},
    **{name: name for name in ("turnovers", "fouls", "plus_minus")},
}
HOCKEY = {
    "shots": "shots_on_goal",
    **{name: name for name in ("goals", "assists", "plus_minus", "blocked_shots")},
    **{name: name for name in ("shots_against", "goals_against")},
}


def basketball_box_scores(stored: StoredLeague, *, release: str) -> list[PlayerRequest]:
    return files.each_season(stored, "box scores", partial(_basketball, release))


def hockey_box_scores(stored: StoredLeague, *, release: str) -> list[PlayerRequest]:
    return files.each_season(stored, "box scores", partial(_hockey, release))


def _basketball(release: str, season: Season, client: Client) -> Reply:
    table = files.read_file(
        client,
        FILE.format(release=release, year=season.year),
        ["game_date", "team_abbreviation", "athlete_id", "athlete_display_name", *BASKETBALL.values()],
        optional=["starter", "athlete_position_abbreviation"],
    )
    rows = table.select(
        date=files.day("game_date"),
        team=files.team_code(season.league, "team_abbreviation"),
        player_id=files.issued_id("espn", "athlete_id"),
        player=files.plain_text("athlete_display_name"),
        position=files.plain_text("athlete_position_abbreviation"),
        starter=files.flag("starter"),
        **files.numbers(BASKETBALL),
    )
    return files.appearances(season, rows.filter(pl.col("playing_time") > 0))


def _hockey(release: str, season: Season, client: Client) -> Reply:
    table = files.read_file(
        client,
        FILE.format(release=release, year=season.year),
        [
            "game_date",
            "team_abbrev",
            "player_id",
            "player_name",
            "position",
            "starter",
            "toi",
            *HOCKEY.values(),
        ],
    )
    minutes, seconds = (pl.col("toi").str.extract(r"^(\d+):(\d\d)$", part) for part in (1, 2))
    is_goalie = pl.col("shots_against").is_not_null() | (pl.col("position") == "G")
    rows = table.select(
        date=files.day("game_date"),
        team=files.team_code(season.league, "team_abbrev"),
        player_id=files.issued_id("nhl", "player_id"),
        player=files.plain_text("player_name"),
        position=pl.when(is_goalie).then(pl.lit("G")).otherwise(files.plain_text("position")),
        starter=pl.when(is_goalie).then(files.flag("starter")),
        playing_time=files.number(minutes) + files.number(seconds) / 60,
        **files.numbers(HOCKEY),
    )
    return files.appearances(season, _on_local_dates(rows.filter(pl.col("playing_time") > 0), season))


def _on_local_dates(rows: pl.DataFrame, season: Season) -> pl.DataFrame:
    """Some files date playoff games in UTC, which puts an evening game on the next day."""
    side, eve = ["team", "date"], pl.col("date") - pl.duration(days=1)
    uncovered = season.sides.filter(stage="playoff").join(rows, on=side, how="anti")
    a_day_late = (
        rows.join(season.sides, on=side, how="anti").with_columns(eve).join(uncovered, on=side, how="semi")
    )
    return pl.concat([rows, a_day_late])
