"""Read users' box scores, line-ups and injury reports."""

import datetime
import os
import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from priorline.core.clock import EASTERN
from priorline.core.league import League, league_of
from priorline.core.names import fold
from priorline.core.players import (
    LINEUP_STATUSES,
    REPORTS,
    SIDE,
    PlayerData,
    appearance_schema,
    player_rules,
    sides_of,
)
from priorline.core.roles import role_numbers, roles_of
from priorline.core.schema import conform
from priorline.core.teams import Aliases, unknown_team
from priorline.core.weeks import with_weeks
from priorline.errors import PriorlineError, warn
from priorline.readers import values
from priorline.readers.dates import dates
from priorline.readers.faults import refuse
from priorline.readers.layouts import Layout
from priorline.readers.names import teams_among
from priorline.readers.sheets import Single, Source
from priorline.readers.tables import Table, read_tables
from priorline.readers.times import moments

# Ids under one heading are taken to come from one issuer.
IDS = {"player_id": "playerid personid athleteid", "gsis": "gsisid", "pfr": "pfrplayerid pfrid"}
HEADINGS = {
    "team": "team teamabbreviation teamabbrev recentteam tm teamname",
    "player": "player playerdisplayname fullname athletedisplayname playername name",
    **IDS,
    "plays_at": "position pos",
    "date": "date gamedate",
    "date_dmy": "datedmy",
    "date_mdy": "datemdy",
    "season": "season",
    "week": "week",
    "game_number": "gamenumber",
    "starter": "starter started gs",
    "slot": "slot battingorder",
    "status": "status reportstatus currentstatus gamestatus",
    "known_at": "knownat reportedat reportedet reported datemodified",
    "start_time": "starttime tipet",
    "return_date": "returndate",
}
STATUS_SPELLINGS = {
    "out_for_season": "outforseason outfortheseason ofs",
    "injured_list": "injuredlist injuredreserve ir il pup 10dayil 15dayil 60dayil",
    "out": "out o inactive suspended suspension",
    "doubtful": "doubtful d",
    "questionable": "questionable q gametimedecision gtd",
    "day_to_day": "daytoday dtd",
    "probable": "probable p",
    "available": "available active note",
    "starting": "starting confirmed",
    "expected_to_start": "expectedtostart expected",
    "unsent": "notyetsubmitted",
}
MAX_TIME = 200  # in any league's unit of playing time
MAX_MEASURE = 10_000


def read_players(
    source: Source, games: pl.DataFrame, now: datetime.datetime, aliases: Aliases = None
) -> PlayerData:
    """The players of these games, from files, folders or frames. A list with no dates is that of `now`."""
    league = league_of(games)
    appearances, reports = [appearance_schema(league).to_frame()], [REPORTS.to_frame()]
    for table in read_tables(list(_files(source)), [_layout(league)]):
        if "player" not in table:
            warn(f"{table.sheet.name} is not used: it has no column of players' names.")
        elif "status" in table:
            reports.append(conform(_reports(table, games, now, aliases), REPORTS))
        else:
            appearances.append(conform(_appearances(table, games, aliases), appearances[0].schema))
    players = PlayerData(pl.concat(appearances), pl.concat(reports))
    if players.appearances.is_empty() and players.reports.is_empty():
        raise PriorlineError(
            "The player files have no row for any of these games. Each row needs a team, a player and a date."
        )
    return players


def _files(source: Source) -> Iterator[Single]:
    if isinstance(source, list | tuple):
        for each in source:
            yield from _files(each)
    elif isinstance(source, str | os.PathLike) and (folder := Path(source).expanduser()).is_dir():
        files = sorted(path for path in folder.iterdir() if path.is_file() and path.name[0] not in ".~")
        if not files:
            raise PriorlineError(f"The folder {folder} has no files. Name the folder of one league.")
        yield from files
    else:
        yield source  # type: ignore[misc]


def _layout(league: League) -> Layout:
    rules = player_rules(league)
    measures = {name: f"{fold(name)} {others}" for name, others in rules["measures"].items()}
    times = {name: fold(name) for name in ("playing_time", *rules["time_headings"])}
    advice = "Give each row a team, a player and a date"
    return Layout("team", HEADINGS | times | measures, advice=advice, zone=EASTERN.key)


def _appearances(table: Table, games: pl.DataFrame, aliases: Aliases) -> pl.DataFrame:
    """A row with no playing time and nothing done is of a player who did not play."""
    league = league_of(games)
    rules, roles = player_rules(league), roles_of(league)
    if not _is_dated(table):
        raise PriorlineError(
            f"{table.sheet.name} has no column for the date. Add one to a box score, or a status to a list."
        )
    measures = [
        values.bounded(table, name, -MAX_MEASURE, MAX_MEASURE, "one game's figure")
        for name in rules["measures"]
        if name in table
    ]
    rows = _who_and_when(table, games, aliases).with_columns(
        *measures, values.counts(table, "slot", 99), values.flags(table, "starter").alias("starter")
    )
    if (time := _playing_time(table, league)) is not None:
        timed = time.fill_null(0) > 0 if measures else time.is_not_null()
        rows = rows.with_columns(playing_time=time).filter(
            pl.any_horizontal(timed, *(it.fill_null(0) != 0 for it in measures))
        )
    marked = next((role for role in roles if role.marker and role.marker in table), None)
    if marked and "plays_at" not in table:
        rows = rows.with_columns(position=pl.lit(marked.positions[0]))
    rows = _of_games(table, rows.drop_nulls("player"), games)
    if "starter" not in table:
        role = role_numbers(rows["position"], roles)
        rows = rows.with_columns(starter=pl.col("slot").is_not_null() | (pl.len().over(*SIDE, role) == 1))
    return rows


def _playing_time(table: Table, league: League) -> pl.Series | None:
    """The sum of the file's columns of playing time, each in the league's unit."""
    rules = player_rules(league)
    headings = {"playing_time": 1} if "playing_time" in table else rules["time_headings"]
    parts = {
        name: values.numbers(table, name, _time) * unit for name, unit in headings.items() if name in table
    }
    for name, part in parts.items():
        table.complain(~part.is_between(0, MAX_TIME), [name], f"Write one game's {rules['playing_time']}.")
    if not parts:
        return None
    given = pl.any_horizontal(pl.all().is_not_null())
    return pl.DataFrame(parts).select(pl.when(given).then(pl.sum_horizontal(pl.all()))).to_series()


def _time(text: str) -> float | None:
    """A number, minutes and seconds as in 34:12, or words that say that he did not play."""
    if clock := re.fullmatch(r"(\d+):([0-5]\d)(?::00)?", text):
        return int(clock[1]) + int(clock[2]) / 60
    return None if re.match(r"(?i)dn[pd]|did not|not with|inactive", text) else values.number(text)


def _reports(table: Table, games: pl.DataFrame, now: datetime.datetime, aliases: Aliases) -> pl.DataFrame:
    advice = "Write out, doubtful, questionable, probable, available, injured list or starting."
    status = values.words(table, "status", STATUS_SPELLINGS, advice).fill_null("available")
    rows = _who_and_when(table, games, aliases).with_columns(
        values.counts(table, "slot", 99),
        moments(table, "known_at"),
        moments(table, "start_time"),
        dates(table, "return_date"),
        status=status,
        kind=pl.when(status.is_in(LINEUP_STATUSES)).then(pl.lit("lineup")).otherwise(pl.lit("injuries")),
    )
    if not _is_dated(table):
        table.complain(rows["kind"] == "lineup", ["status"], "A line-up needs a column for its game's date.")
        return rows.drop_nulls("player").with_columns(pl.col("known_at").fill_null(now))
    rows = rows.filter(pl.col("player").is_not_null(), pl.col("status") != "unsent").sort("known_at")
    # An hourly injury report mostly repeats the one before it.
    news = pl.struct("status", "return_date")
    changed = news.ne_missing(news.shift()).over(*SIDE, "player")
    return _of_games(table, rows.filter(changed | (pl.col("kind") == "lineup")), games)


def _is_dated(table: Table) -> bool:
    return any(name in table for name in ("date", "date_dmy", "date_mdy", "week"))


def _who_and_when(table: Table, games: pl.DataFrame, aliases: Aliases) -> pl.DataFrame:
    league = league_of(games)
    team = teams_among(table.text("team"), league.teams, league, aliases)
    refuse(table.cells, team.is_null(), lambda row: unknown_team(row["team"] or "", league.teams, league))
    issuer = next((name for name in IDS if name in table), "player_id")
    rows = pl.DataFrame(
        {
            "team": team,
            "player": table.parse("player", values.tidy, pl.String),
            "player_id": table.parse(issuer, lambda text: f"{issuer}:{text.removesuffix('.0')}", pl.String),
            "position": table.parse("plays_at", values.tidy, pl.String),
            "game_number": values.counts(table, "game_number", 9).fill_null(1).clip(1),
            "date": dates(table, "date"),
        }
    )
    if "week" not in table or rows["date"].count():
        table.complain(rows["date"].is_null() & _is_dated(table), ["date"], "Write the date of the game.")
        return rows
    if "season" not in table:
        raise PriorlineError(
            f"{table.sheet.name} has weeks but no seasons. Add a column of seasons or dates."
        )
    weeks = with_weeks(games).unpivot(["home", "away"], index=["season", "week", "date"], value_name="team")
    rows = rows.drop("date").with_columns(
        season=values.seasons(table, league), week=values.counts(table, "week", 99)
    )
    key = ["season", "week", "team"]
    return rows.join(weeks.unique(key, keep="first"), key, "left", maintain_order="left")


def _of_games(table: Table, rows: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """The rows that belong to a game. Others are expected only outside the games' dates."""
    sides = sides_of(games)
    within = pl.col("date").is_between(games["date"][0], games["date"][-1])
    if (
        strays := rows.select(SIDE).unique().filter(within).join(sides, SIDE, "anti").sort("date", "team")
    ).height:
        warn(
            f"{table.sheet.name}: rows for {strays.height:,} games that are not in the schedule are left "
            f"out, the first of {strays['team'][0]} on {strays['date'][0]}."
        )
    return rows.join(sides, SIDE, "semi", maintain_order="left")
