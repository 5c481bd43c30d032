"""Checks of the games that were read against each other, since a misread file seldom looks right."""

import datetime
import re

import polars as pl

from priorline.core.clock import today
from priorline.core.league import OWN_LEAGUE, League
from priorline.core.schema import MARGIN, PLAYED
from priorline.errors import warn
from priorline.readers.faults import refuse, report, skip
from priorline.readers.tables import Table
from priorline.readers.vocabulary import VOCABULARY

SCORES = ("home_score", "away_score")
LINES_CHECKED = 500  # the earliest, so that later results decide nothing
CLEAR_EVIDENCE = 3.5  # standard errors
CLEAR_AGREEMENT = 0.8  # the excess of agreeing signs when nine spreads in ten fit their moneylines
IN_ORDER = 0.9  # of the rows of a file that is sorted by date
SLIP_SHARE = 0.01  # of the games; a fault in more than this is no slip
HIGH_SCORE = 10  # a sport whose median score is above this all but never ends 0-0
LAST_YEAR_OF_TIES = 2004  # in a league that now has none: the NHL
MONTH, LONGEST_OFF_SEASON = 30, 300  # days
MIN_GAMES = 5  # among which one can stand out
_DATE = pl.col("date")


def warn_of_unread_columns(table: Table) -> None:
    for field, (heading, related) in VOCABULARY["unread"].items():
        unread = [name for name in table.unused if re.search(heading, name[:60].replace("_", " "))]
        numeric = field == "stage" or any(table.sheet.share(table.unused[name], r"\d") for name in unread)
        if (
            unread
            and numeric
            and not any(re.search(related, name) for name in (*table.columns, *table.left_out))
        ):
            warn(
                f"{table.sheet.name}: not read: {', '.join(unread[:6])}. To use one, say what it holds, "
                f'as in --columns "{field}={unread[0]}".'
            )


def without_stray_dates(games: pl.DataFrame) -> pl.DataFrame:
    """One mistyped year would make its game the whole of a season. The games are in the files' order."""
    if games.height < MIN_GAMES:
        return games
    day = games["date"].cast(pl.Int32)
    step = day.diff()
    stray = (step.abs() > LONGEST_OFF_SEASON) & ((step + step.shift(-1)).abs() < 2 * MONTH)
    forwards = (step >= 0).sum(), (step <= 0).sum()
    stray = stray.fill_null(False) & (max(forwards) >= IN_ORDER * (games.height - 2))
    days, far = day.unique().sort(), stray
    gaps = days.diff().drop_nulls()
    for end, gap in ((days[0], gaps.first()), (days[-1], gaps.last())):
        if isinstance(gap, int) and gap > LONGEST_OFF_SEASON and (gaps > gap / 2).sum() == 1:
            alone = (day == end) & ((day == end).sum() == 1)
            in_play = (
                (days - end + MONTH) % 365.25 < 2 * MONTH
            ).sum() > 1  # in another year, it would fit in
            far, stray = far | alone, stray | (alone & in_play)
    if not 0 < far.sum() <= max(1, SLIP_SHARE * games.height):
        return games
    own_season = games["season"].is_not_null() & (games["season"] != games["season"].shift().backward_fill())
    own_season &= games["season"].ne_missing(games["season"].shift(-1))
    advice = "Fix its year or, if that is right, add a season column."
    message = f"{{home}} against {{away}} is dated {{date}}, far from the games around it. {advice}"
    report(games, pl.lit(far & ~stray & ~own_season) & PLAYED, message, "Check the date")
    return skip(games, pl.lit(stray & ~own_season) & PLAYED, message)


def unplayed_zeros(games: pl.DataFrame, league: League) -> pl.DataFrame:
    """Schedules often show 0-0 for games to come. Where draws have no price it is all but never a result."""
    zeros = (pl.col("home_score") == 0) & (pl.col("away_score") == 0)
    if not games.select(zeros.any()).item():
        return games
    to_come = today(league) < _DATE
    if (league.ties is not None and not league.draw_is_priced) or games.select(
        pl.median("home_score") > HIGH_SCORE
    ).item():
        to_come |= _DATE.filter(~zeros).max() <= _DATE
    report(games, zeros & to_come, "{home} against {away} on {date} is listed as 0-0.", "Taken as unplayed")
    return games.with_columns(pl.when(~(zeros & to_come)).then(pl.col(SCORES)))


def checked_results(games: pl.DataFrame, league: League) -> pl.DataFrame:
    ahead = PLAYED & (today(OWN_LEAGUE) + datetime.timedelta(days=1) < _DATE)
    report(games, ahead, "{home} against {away} has a result, but is dated {date}.", "Check the date")
    if league.ties is False:
        level = (MARGIN == 0) & pl.col("overtime").is_not_null() & (_DATE.dt.year() > LAST_YEAR_OF_TIES)
        refuse(games, level, "a game marked {overtime} has a winner. Add the deciding goal to its score.")
    return _without_wild_scores(games)


def _without_wild_scores(games: pl.DataFrame) -> pl.DataFrame:
    """A rare score ten times the usual range above the others is a slip, and would upend the ratings."""
    sample = games.select(SCORES).gather_every(games.height // 10_000 + 1)
    scores = pl.concat(sample.get_columns()).drop_nulls()
    if scores.len() < 2 * MIN_GAMES:
        return games
    low, high = (scores.quantile(share, "lower") or 0 for share in (0.1, 0.9))
    wild = pl.max_horizontal(SCORES) > high + 10 * (high - low + 1)
    if not 0 < games.select(wild.sum()).item() <= max(1, SLIP_SHARE * games.height):
        return games
    return skip(games, wild, "the score {home_score}-{away_score} is far outside the others.")


def _agreement(games: pl.DataFrame, product: pl.Expr) -> tuple[float, float]:
    """How many more of the first products are positive than negative, and how many are either."""
    signs = product.sign().drop_nulls().head(LINES_CHECKED)
    return games.select(excess=signs.sum(), size=signs.abs().sum()).row(0)


def with_signed_spreads(games: pl.DataFrame, table: Table) -> pl.DataFrame:
    """A column that is just called spread is used if moneylines or results show whose spread it is."""
    for bare in ("spread", "spread_open"):
        if bare not in games or not games[bare].count():
            continue
        sign, spread = 0.0, pl.col(bare)
        if "home_moneyline" in games and "away_moneyline" in games:
            excess, size = _agreement(games, spread * (pl.col("home_moneyline") - pl.col("away_moneyline")))
            sign = excess if abs(excess) > CLEAR_AGREEMENT * size else 0
        # A spread that never changes sign is the favourite's, whoever that is.
        if not sign and "home_score" in games and (games[bare] < 0).any() and (games[bare] > 0).any():
            excess, size = _agreement(games, -spread * MARGIN)
            sign = excess if abs(excess) > CLEAR_EVIDENCE * size**0.5 else 0
        if sign:
            games = games.with_columns((spread if sign > 0 else 0 - spread).alias(f"home_{bare}"))
        else:
            warn(
                f"{table.sheet.name}: {table.heading(bare)} is left out, as its sign is unclear. If minus "
                f"means that the home side is favoured, call it home_{bare}, and otherwise away_{bare}."
            )
    return games.drop("spread", "spread_open", strict=False)


def without_reversed_lines(games: pl.DataFrame) -> pl.DataFrame:
    """Lines the wrong way round would teach the model that every underdog is the favourite."""
    for when in ("", "_open"):
        spread, home, away = (f"{name}{when}" for name in ("home_spread", "home_moneyline", "away_moneyline"))
        for columns, underdog, remedy in (
            ([spread], pl.col(spread), "A negative spread must mean that the home side is favoured"),
            ([home, away], pl.col(home) - pl.col(away), "Check that the two columns are not swapped"),
        ):
            if not all(name in games and games[name].count() for name in columns):
                continue
            excess, size = _agreement(games, underdog * MARGIN)
            if excess > CLEAR_EVIDENCE * size**0.5:
                warn(
                    f"Left out {' and '.join(columns)}, whose values look reversed: the favourite lost "
                    f"{(size + excess) / 2:,.0f} of {size:,.0f} games. {remedy}."
                )
                games = games.with_columns(pl.col(columns) * None)
    return games
