"""Which injury reports and line-ups were in force for a game. `Snapshot` says at what time."""

import datetime
from typing import Literal, TypeAlias

import polars as pl

from priorline.core.clock import EASTERN
from priorline.core.league import League
from priorline.core.players import PLAYER, SIDE, PlayerData
from priorline.core.roles import role_numbers, roles_of

Known: TypeAlias = Literal["morning", "start", "lineups"]
SURELY_OUT = 0.03  # a lower chance of playing is written as "out"
KNOWN: tuple[Known, ...] = ("morning", "start", "lineups")

FRESH = datetime.timedelta(hours=36)  # an older standing list does not show that the unlisted are fit
OLDEST = datetime.timedelta(days=15)  # an older list says nothing. An NFL bye leaves 14 days between two
TOOK_PART = "took_part"  # the status of each player in a line-up that is known in full

IN_FORCE = pl.Schema(
    {
        "side": pl.Int64(),
        "team": pl.String(),
        **PLAYER,
        "kind": pl.String(),
        "status": pl.String(),
        "return_date": pl.Date(),
        "age": pl.Int64(),  # the days from the game that it speaks of to this one
        "stale_since": pl.Date(),  # the day of a list that is no longer current
    }
)


def in_force(players: PlayerData, sides: pl.DataFrame, league: League, known: Known | None) -> pl.DataFrame:
    """The reports on some sides, which have the columns side, team, date, game_number and cutoff."""
    if sides.is_empty():
        return IN_FORCE.to_frame()
    reports = players.reports.filter(
        pl.col("date").is_null()
        | pl.col("date").is_between(sides["date"].min() - OLDEST, sides["date"].max())  # type: ignore[operator]
    )
    injuries, lineups = reports.filter(kind="injuries"), reports.filter(kind="lineup")
    parts = [
        _for_games(injuries.filter(pl.col("date").is_not_null()), sides),
        _standing(injuries.filter(pl.col("date").is_null()), sides),
        _posted(lineups if known != "morning" else lineups.drop_nulls("known_at"), sides),
    ]
    if known in ("start", "lineups"):
        parts.append(_from_box_scores(players.appearances, sides, league, in_full=known == "lineups"))
    return pl.concat([IN_FORCE.to_frame(), *parts], how="diagonal_relaxed").select(IN_FORCE.names())


def _was_known() -> pl.Expr:
    """A report without a time is known on its game's day."""
    return (pl.col("known_at") <= pl.col("cutoff")).fill_null(pl.col("date") <= pl.col("today"))


def _for_games(reports: pl.DataFrame, sides: pl.DataFrame) -> pl.DataFrame:
    """Each side's own report so far or, with none yet, that of its last game that had one."""
    own = sides.drop("game_number").join(reports, on=["team", "date"]).filter(_was_known())
    dates = reports.select("team", reported="date").unique().sort("reported")
    waiting = sides.join(own, on="side", how="anti").sort("date")
    earlier = waiting.join_asof(
        dates,
        left_on="date",
        right_on="reported",
        by="team",
        tolerance=OLDEST,
        allow_exact_matches=False,
        check_sortedness=False,
    ).select(
        "side",
        "team",
        "cutoff",
        "today",
        date="reported",
        stale_since="reported",
        age=(pl.col("date") - pl.col("reported")).dt.total_days(),
    )
    old = earlier.join(reports, on=["team", "date"]).filter(_was_known())
    rows = pl.concat([own.with_columns(age=0), old], how="diagonal_relaxed")
    return rows.sort("known_at", maintain_order=True).unique(["side", "player_id", "player"], keep="last")


def _standing(reports: pl.DataFrame, sides: pl.DataFrame) -> pl.DataFrame:
    lists = reports.select("team", "known_at").drop_nulls().unique().sort("known_at")
    latest = sides.sort("cutoff").join_asof(
        lists, left_on="cutoff", right_on="known_at", by="team", tolerance=OLDEST, check_sortedness=False
    )
    seen = pl.col("known_at").dt.convert_time_zone(EASTERN.key).dt.date()
    latest = latest.select(
        "side",
        "team",
        "known_at",
        age=((pl.col("date") - seen).dt.total_days() - 1).clip(0),  # a list speaks of today and tomorrow
        stale_since=pl.when(pl.col("cutoff") - pl.col("known_at") > FRESH).then(seen),
    )
    return latest.join(reports, on=["team", "known_at"])


def _posted(lineups: pl.DataFrame, sides: pl.DataFrame) -> pl.DataFrame:
    rows = sides.join(lineups.with_columns(pl.col("game_number").fill_null(1)), on=SIDE).filter(_was_known())
    return rows.filter(pl.col("known_at").eq_missing(pl.col("known_at").max().over("side"))).with_columns(
        age=0
    )


def _from_box_scores(
    appearances: pl.DataFrame, sides: pl.DataFrame, league: League, *, in_full: bool
) -> pl.DataFrame:
    """History has no posted line-ups, so those who started stand in for them."""
    roles = roles_of(league)
    those_days = pl.col("date").is_between(sides["date"].min(), sides["date"].max())
    rows = appearances.select(*SIDE, *PLAYER, "starter").filter(those_days)
    rows = sides.select("side", *SIDE).join(rows, on=SIDE)
    role = role_numbers(rows["position"], roles)
    started = role.is_in([place for place, it in enumerate(roles) if it.posted]) & rows["starter"]
    shared = role.is_in([place for place, it in enumerate(roles) if not it.starts and not it.posted])
    status = pl.when(started).then(pl.lit("starting")).when(shared & in_full).then(pl.lit(TOOK_PART))
    return rows.with_columns(status=status, kind=pl.lit("lineup"), age=0).drop_nulls("status")
