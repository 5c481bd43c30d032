"""The reports on some fixtures, and the user's what-ifs, as arrays."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from priorline.arrays import Flags, Floats, Integers
from priorline.core.player_names import player_named
from priorline.core.players import sides_of
from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError
from priorline.strength.history import NOBODY, History, day_number, spans
from priorline.strength.players.availability import STATUS

RECENT_DAYS = 600  # a player who can be named has played within these, which allows for a lost season


class News(NamedTuple):
    """A side is twice its fixture's number, plus 1 if away. A player has one row for a side, in order."""

    side: Integers
    player: Integers
    status: Integers
    age: Floats  # days from the game that the report speaks of to the team's next
    stale_since: Floats  # the day of a report that is no longer current, or NaN
    return_day: Floats  # NaN if none is stated
    # For each side:
    covered: Flags  # whether it has a current injury list
    posted: Flags  # whether it has a line-up
    days_ahead: Floats  # after the game that the reports are about
    learned: Mapping[str, float]  # the fitted effects, and the coefficients of the chance of playing
    reports: pl.DataFrame  # as worded, with each player's `number`: NOBODY if he has no box score
    full_strength: bool = False

    def holds(self, row: Integers, last_played: Integers) -> Flags:
        """Whether each of these rows, or NOBODY, is in force. An old report is void once he has played."""
        void: Flags = np.append(self.stale_since, -np.inf)[row] <= last_played
        return ~void

    def take(self, fixtures: Integers) -> "News":
        """The news of these fixtures, which may repeat."""
        sides = (2 * fixtures[:, None] + [0, 1]).ravel()
        first = np.searchsorted(self.side, sides)
        side, step = spans(np.searchsorted(self.side, sides, side="right") - first)
        rows = first[side] + step
        by_row = {
            name: getattr(self, name)[rows]
            for name in ("player", "status", "age", "stale_since", "return_day")
        }
        by_side = {name: getattr(self, name)[sides] for name in ("covered", "posted", "days_ahead")}
        return self._replace(side=side, **by_row, **by_side)

    def supposing(self, side: Integers, player: Integers, status: Integers) -> "News":
        """With these players' statuses in place of any that they had."""
        added = {
            "side": side,
            "player": player,
            "status": status,
            "age": 0.0 * side,
            "stale_since": np.nan * side,
            "return_day": np.nan * side,
        }
        both: dict[str, Any] = {
            name: np.concatenate([values, getattr(self, name)]) for name, values in added.items()
        }
        rows = np.unique(both["side"] << 32 | both["player"], return_index=True)[1]
        first: dict[str, Any] = {name: values[rows] for name, values in both.items()}
        return self._replace(**first)


def news_before(
    snapshot: Snapshot, history: History, games: pl.DataFrame, learned: Mapping[str, float]
) -> News:
    """Played games, each with what was known before it."""
    return _news(
        snapshot,
        history,
        sides_of(games).with_columns(played_on="date", posts=True),
        2 * games.height,
        learned,
    )


def next_sides(snapshot: Snapshot) -> pl.DataFrame:
    """Each team's side of its next game."""
    return sides_of(snapshot.games.filter(pl.col("date") >= snapshot.day)).unique("team", keep="first")


def news_ahead(
    snapshot: Snapshot, history: History, sides: pl.DataFrame, learned: Mapping[str, float]
) -> News:
    """Coming games, with the reports on each team's next game. Only that one, if real, has a line-up."""
    following = next_sides(snapshot).select("team", next="date", next_start="start_time")
    sides = sides.join(following, "team", "left", maintain_order="left").with_columns(
        played_on=pl.col("date").clip(snapshot.day),
        posts=pl.col("scheduled") & (pl.col("date") == pl.col("next")),
        date=pl.col("next").fill_null(snapshot.day),
        start_time=pl.coalesce(pl.when(pl.col("date") == pl.col("next")).then("start_time"), "next_start"),
    )
    count = int(sides["side"].to_numpy().max(initial=-1)) // 2 * 2 + 2
    return _news(snapshot, history, sides, count, learned)


def _news(
    snapshot: Snapshot, history: History, sides: pl.DataFrame, count: int, learned: Mapping[str, float]
) -> News:
    """`date` is that of the game which the reports are about, and `played_on` that of the side's own."""
    assert history.squads
    days_ahead, covered, posted = np.zeros(count), np.zeros(count, bool), np.zeros(count, bool)
    days_ahead[sides["side"].to_numpy()] = (
        (sides["played_on"] - sides["date"]).dt.total_days().clip(0).to_numpy()
    )
    reports = snapshot.reports_on(sides.select("side", "team", "date", "game_number", "start_time"))
    reports = reports.filter(
        (pl.col("kind") == "injuries") | pl.col("side").is_in(sides.filter("posts")["side"].implode())
    )
    covered[reports.filter(pl.col("stale_since").is_null(), kind="injuries")["side"].to_numpy()] = True
    posted[reports.filter(kind="lineup")["side"].to_numpy()] = True
    reports = reports.drop_nulls("status").with_columns(
        pl.col("status").replace("expected_to_start", "starting")
    )
    reports = reports.with_columns(number=history.squads.find(reports))
    rows = pl.concat([_what_ifs(snapshot, history, sides), reports], how="diagonal_relaxed")
    rows = rows.filter(pl.col("number") != NOBODY).with_columns(
        pl.col("status").replace_strict(STATUS, return_dtype=pl.Int64)
    )
    # The user's word goes first, then a line-up, then the freshest list and the worst status.
    sure = pl.when(pl.col("status") >= STATUS["starting"]).then(-pl.col("status")).otherwise(0)
    rows = rows.sort("side", "number", pl.col("kind").is_not_null(), sure, "age", "status")
    rows = rows.unique(["side", "number"], keep="first", maintain_order=True)
    side, player, status = (rows[name].to_numpy(writable=True) for name in ("side", "number", "status"))
    age, stale_since, return_day = (
        rows[name].to_physical().cast(pl.Float64).to_numpy() for name in ("age", "stale_since", "return_date")
    )
    return News(
        side, player, status, age, stale_since, return_day, covered, posted, days_ahead, learned, reports
    )


def _what_ifs(snapshot: Snapshot, history: History, sides: pl.DataFrame) -> pl.DataFrame:
    """The user's word on who sits and plays, as reports of no kind."""
    absences = snapshot.views.absences
    recent = _recent_players(history, day_number(snapshot.day), everyone=bool(absences.height))
    rows: list[tuple[object, ...]] = []
    if snapshot.sitting or snapshot.playing or absences.height:
        known = dict(recent)
        sitting, playing = (
            {player_named(name, known) for name in it} for it in (snapshot.sitting, snapshot.playing)
        )
        for player in sitting & playing:
            raise PriorlineError(f"{known[player][0]} cannot both sit and play. Choose one.")
        rows += [
            (it, known[it][1], "sits" if it in sitting else "plays", snapshot.day, None)
            for it in sitting | playing
        ]
        for name, team, start, end in absences.select("player", "team", "start", "end").rows():
            player = player_named(f"{name} ({team})" if team else name, known)
            rows.append((player, team or known[player][1], "sits", start, end))
    schema = {"number": pl.Int64, "team": pl.String, "status": pl.String, "start": pl.Date, "end": pl.Date}
    day, end = pl.col("played_on"), pl.col("end")
    current = sides.join(pl.DataFrame(rows, schema, orient="row"), "team").filter(
        day >= pl.col("start"), (pl.col("date") <= end).fill_null(True)
    )
    # When an absence ends, today's reports on him have ended too.
    status = pl.when(day > end).then(pl.lit("available")).otherwise("status")
    return current.select("side", "number", status=status, age=0)


def _recent_players(history: History, today: int, *, everyone: bool) -> Iterator[tuple[int, tuple[str, str]]]:
    """Each one's number, name and last team."""
    assert history.squads
    names = history.squads.directory.names
    players = np.arange(len(names))
    for careers in history.squads.careers:
        latest = careers.latest(players, np.full_like(players, today))
        for player in players[careers.day[latest] > (0 if everyone else today - RECENT_DAYS)].tolist():
            yield player, (names[player], history.teams[careers.team[latest[player]]])
