"""Rows that list the same game, and teams that play twice in a day."""

import datetime
from difflib import SequenceMatcher

import numpy as np
import polars as pl

from priorline.core.league import League
from priorline.core.names import fold
from priorline.core.schema import GAME_KEY, PLAYED
from priorline.errors import warn
from priorline.readers.checks import SCORES
from priorline.readers.faults import PLACE, FileRow, place, refuse, report, skip
from priorline.readers.limits import MAX_TEAMS
from priorline.readers.names import SIDES, YEAR, with_team_numbers
from priorline.readers.shapes import turned

ALIKE = 0.6  # difflib's usual cutoff for a close match
RARE = 0.02  # of the days on which a team plays: with more double days than this, they are the custom
# A listing is one file or, in a file of logs or prices, one team's or one book's rows.
_LISTING = pl.struct("origin", "lister")
_PAIR = (pl.min_horizontal(SIDES), pl.max_horizontal(*reversed(SIDES)))
_GAME = "{home} against {away} on {date}"


def distinct_games(games: pl.DataFrame, league: League) -> pl.DataFrame:
    """The games in order, each once. A fixture and its result are one game."""
    refuse(games, pl.col("home") == pl.col("away"), "{home} plays itself. Fix the home or the away team.")
    if games["origin"][0] != games["origin"][-1]:
        games = _without_shifted_copies(games)
    games = with_team_numbers(games)
    busy = _twice_in_a_day(games)
    distinct = games.with_columns(pl.col("game_number").fill_null(1))
    if busy.any():
        if not league.teams and (spellings := _same_teams(games, games.filter(busy))):
            return distinct_games(games.with_columns(pl.col(SIDES).replace(spellings)), league)
        merged = _merged(_numbered(_same_way_round(games.filter(busy)), league))
        distinct = pl.concat([distinct.filter(~busy), merged], how="diagonal")
        _report_double_days(merged, distinct, league)
    order = distinct.select(
        (_team_day("home") * MAX_TEAMS + pl.col("away_number")) * 10_000 + pl.col("game_number")
    ).to_series()
    if order.is_sorted():
        return distinct
    rows = order.arg_sort()
    return distinct.with_columns(column.gather(rows) for column in distinct if column.count())


def _team_day(side: str) -> pl.Expr:
    return pl.col("date").cast(pl.Int64) * MAX_TEAMS + pl.col(f"{side}_number")


def _twice_in_a_day(games: pl.DataFrame) -> pl.Series:
    """Whether either team of each row has another row on that date."""
    team_days = games.select(_team_day(side).cast(pl.Int32).alias(side) for side in SIDES)
    ordered = np.sort(team_days.to_numpy(), axis=None)
    twice = ordered[1:][np.diff(ordered) == 0].tolist()
    return team_days.select(pl.any_horizontal(pl.all().is_in(twice))).to_series()


def _without_shifted_copies(games: pl.DataFrame) -> pl.DataFrame:
    """A file dated in UTC has evening games a day later than a file of local dates."""
    result = [*SIDES, *SCORES]
    rows = games.select("origin", "date", *result).with_row_index().drop_nulls(SCORES)
    eve = rows.with_columns(pl.col("date") - pl.duration(days=1))
    unmatched = eve.join(rows, on=["origin", "date", *result], how="anti")
    copies = unmatched.join(
        rows.filter(pl.struct("date", *result).is_unique()), on=["date", *result], how="semi"
    )
    if copies.height < 2 or rows.select(pl.max_horizontal(SCORES).max()).item() < 2:
        return games
    copied = pl.int_range(pl.len()).is_in(copies["index"].implode())
    return skip(games, copied, f"{_GAME} is in another file a day earlier.", "A repeated game counts once")


def _same_teams(games: pl.DataFrame, busy: pl.DataFrame) -> dict[str, str]:
    """Spellings that two listings give to the same side of the same games, and that none has both of."""

    def sides(rows: pl.DataFrame) -> pl.DataFrame:
        both = pl.concat([rows, turned(rows, pl.lit(pl.repeat(True, rows.height, eager=True)))])
        return both.select("date", "away", *SCORES, team="home", listing=_LISTING.hash())

    columns = ["origin", "lister", "date", *SIDES, *SCORES]
    if busy.select(_LISTING.n_unique()).item() == 1:
        return {}
    rows, game = sides(busy.select(columns)).drop_nulls(), ["date", "away", *SCORES]
    rows = rows.filter(pl.len().over(game) == 2)
    pairs = rows.join(rows, on=game).filter(pl.col("team") < pl.col("team_right"))
    listings = sides(games.select(columns)).group_by("team").agg(pl.col("listing").unique(), pl.len())
    seen = {team: (set(where), count) for team, where, count in listings.iter_rows()}
    spellings: dict[str, str] = {}
    for *names, shared in (
        pairs.group_by("team", "team_right").len().sort("len", "team", descending=True).rows()
    ):
        short, long = sorted(names, key=len)
        alike = SequenceMatcher(None, fold(short), fold(long)).ratio() > ALIKE
        often = shared >= max(2, min(seen[short][1], seen[long][1]) / 2)
        taken = {short, long} & {*spellings, *spellings.values()}
        if (alike or often) and seen[short][0].isdisjoint(seen[long][0]) and not taken:
            spellings[short] = long
    if spellings:
        joined = ", ".join(f"{short} is {long}" for short, long in sorted(spellings.items()))
        warn(f"Names that have the same games are taken as one team: {joined}.")
    return spellings


def _same_way_round(games: pl.DataFrame) -> pl.DataFrame:
    """At a neutral site either team may be listed first. Later rows are turned to match the first."""
    first = pl.col("home").first().over("neutral", "date", *_PAIR)
    return turned(games, pl.col("neutral") & (pl.col("home") != first))


def _numbered(games: pl.DataFrame, league: League) -> pl.DataFrame:
    """Each game with its number in the day. Times, ids or scores tell two games of a listing apart."""
    day = ("origin", "lister", "date", *SIDES)
    row, marks = pl.col("row"), ["start_time", "game_id"]
    doubleheaders = not league.teams or league.unit == "runs"
    games = games.with_row_index("row").with_columns(
        first_row=pl.when(PLAYED).then(row.min().over(*day, *marks, *SCORES * doubleheaders))
    )
    first_row = pl.col("first_row")
    games = games.with_columns(
        first_row.fill_null(pl.coalesce(first_row.min(), row.min()).over(*day, *marks))
    )
    time = pl.col("start_time").cast(pl.Int64).fill_null(0)
    number = pl.struct(time, first_row).rank("dense").over(day).cast(pl.Int64)
    games = games.with_columns(number=number)
    guessed = pl.all_horizontal(pl.col("game_number", *marks).is_null(), pl.col("number") > 1, "dated")
    report(
        games, guessed, f"{_GAME} has another score than an earlier row.", "Taken as a second game that day"
    )
    return games.with_columns(pl.col("game_number").fill_null(pl.col("number"))).drop(
        "row", "first_row", "number"
    )


def _merged(games: pl.DataFrame) -> pl.DataFrame:
    copies = games.sort(~PLAYED, maintain_order=True)
    if not copies.select(GAME_KEY).is_duplicated().any():
        return games
    compared = copies.with_columns(first=pl.struct(*PLACE, "lister", *SCORES).first().over(GAME_KEY))
    first = pl.col("first").struct
    refuse(compared, pl.any_horizontal(pl.col(name) != first.field(name) for name in SCORES), _conflict)
    report(
        compared,
        ~pl.struct(*GAME_KEY, "lister").is_first_distinct()
        & (first.field("home_score").is_not_null() == PLAYED),
        lambda row: f"{_GAME.format_map(row)} repeats {place(row['first'])}.",
        "A repeated game counts once",
    )
    return copies.group_by(GAME_KEY, maintain_order=True).agg(pl.all().drop_nulls().first())


def _conflict(row: FileRow) -> str:
    first = row["first"]
    return (
        f"{_GAME.format_map(row)} is repeated with another score: {row['home_score']}-{row['away_score']} "
        f"here, {first['home_score']}-{first['away_score']} at {place(first)}. Fix one, or give the second "
        "game of a day a game_number of 2."
    )


def _report_double_days(busy: pl.DataFrame, games: pl.DataFrame, league: League) -> None:
    """Outside tournaments, a team with two opponents in a day shows a wrong date or two spellings."""
    latest = games.select(pl.max("date")).item()
    meetings = busy.filter("dated", pl.col("date") > latest - datetime.timedelta(YEAR))
    meetings = meetings.filter(pl.struct("date", *_PAIR).is_first_distinct())
    twice = _twice_in_a_day(meetings) if meetings.height else meetings["dated"]
    if league.teams or twice.sum() <= 2 * RARE * (games["date"] > latest - datetime.timedelta(YEAR)).sum():
        advice = 'Check the date, or join two spellings of a team, as in --aliases "Man Utd=Man United".'
        report(meetings, twice, f"{_GAME}.", f"A team has two games in one day. {advice} The games")
