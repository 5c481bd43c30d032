"""Which of the books' prices can still be taken."""

import datetime

import polars as pl

from priorline.core.league import League
from priorline.core.schema import GAME_KEY, TIME
from priorline.core.snapshot import Snapshot
from priorline.core.teams import Aliases
from priorline.errors import PriorlineError, some_of, warn
from priorline.market.book_offers import HAS_PRICE, OFFERS, PRICES, QUOTED_MARKETS, TERMS, offers_in
from priorline.market.freshness import has_started
from priorline.readers.read import Source, read_quotes

SEEN_AT = pl.col("seen_at")
GAME_MARKET = (*GAME_KEY, "market", "regulation")

CLOCK_ERROR = datetime.timedelta(minutes=5)  # times this close are one moment
ONE_LOOK = datetime.timedelta(minutes=30)  # how long it may take to go round the books
USUAL_START = datetime.timedelta(hours=19)  # after local midnight, for a game with no start time
LATEST_ZONE = "Etc/GMT+12"  # where a day ends last, for a league with no zone of its own
PLACES_NAMED = 3
MAX_AGE = 2.0  # hours
LONGEST_AGE = 1e6


def offers_now(
    offers: pl.DataFrame, snapshot: Snapshot, now: datetime.datetime, max_age: datetime.timedelta
) -> pl.DataFrame:
    """The offers that stand at this moment, with their `age` and the `hours` to the start."""
    if (future := offers.filter(now + CLOCK_ERROR < SEEN_AT)).height:
        warn(f"Prices with a time in the future are left out{places_of(future)}. Check its time zone.")
    offers = _with_games(offers.remove(now + CLOCK_ERROR < SEEN_AT), snapshot.games)
    offers = _not_started(offers.with_columns(SEEN_AT.fill_null(now)), has_started(snapshot.day, now))
    return _standing(offers, pl.lit(now), max_age, snapshot.league)


def offers_as_of(offers: pl.DataFrame, snapshot: Snapshot, max_age: datetime.timedelta) -> pl.DataFrame:
    """The offers that stood on an earlier day, at the time when most books were last seen."""
    day, league = pl.lit(snapshot.day), snapshot.league
    known = offers.remove(_midnight(day + pl.duration(days=1), league.time_zone or LATEST_ZONE) <= SEEN_AT)
    if later := _games_lost(offers, known):
        warn(f"No bets on {later} whose prices were seen after {snapshot.day}.")
    dawn = datetime.datetime.combine(snapshot.day, datetime.time(), datetime.UTC)
    coming = _not_started(_with_games(known, snapshot.games), has_started(snapshot.day, dawn))
    return _standing(coming, _usual_time().clip(lower_bound=dawn).fill_null(dawn), max_age, league)


def offers_replayed(
    offers: pl.DataFrame, snapshot: Snapshot, max_age: datetime.timedelta, *, first_look: bool
) -> pl.DataFrame:
    """The offers that stood on each game's own day: at the first look at the books, or else the last."""
    zone = snapshot.league.time_zone
    offers = _with_games(offers, snapshot.games)
    ended = _midnight(pl.col("date") + pl.duration(days=1), zone or LATEST_ZONE) <= SEEN_AT
    offers = offers.remove(ended | (pl.col("start_time") < SEEN_AT))
    on_the_day = _midnight(pl.col("date"), zone or "UTC") <= SEEN_AT
    if first_look:
        offers = offers.remove(SEEN_AT.filter(on_the_day).min().over(GAME_KEY) + ONE_LOOK < SEEN_AT)
    standing = _standing(offers, _usual_time(), max_age, snapshot.league)
    # The forecast is that morning's, so against an earlier price it has hindsight and earns no early weight.
    return standing.with_columns(hours=pl.when(on_the_day).then("hours").otherwise(0.0))


def places_of(offers: pl.DataFrame) -> str:
    """As in " (odds.csv, line 4; odds.csv, line 9 and 2 more)", or nothing for prices from no file."""
    places = offers["place"].drop_nulls().unique(maintain_order=True)
    return f" ({some_of(places, PLACES_NAMED, '; ')})" if len(places) else ""


def _standing(
    offers: pl.DataFrame, now: pl.Expr, max_age: datetime.timedelta, league: League
) -> pl.DataFrame:
    offers = offers.with_columns(first_seen_at=SEEN_AT.min().over(*GAME_MARKET, "book"))
    latest = offers.remove(SEEN_AT.max().over(*GAME_MARKET, "book") > SEEN_AT)
    latest = _one_for_each_line(_without_dropped(latest).filter(pl.col("withdrawn_at").is_null()))
    start = pl.coalesce("start_time", _midnight(pl.col("date"), league.time_zone or "UTC") + USUAL_START)
    latest = latest.with_columns(
        age=(now - SEEN_AT).clip(lower_bound=datetime.timedelta()),
        hours=((start - SEEN_AT).dt.total_seconds() / 3600).clip(lower_bound=0).fill_null(0),
    )
    fresh = latest.remove(pl.col("age") > max_age)
    remedy = f"over {max_age.total_seconds() / 3600:g} hours old. Get current ones, or raise --max-age."
    if old := _games_lost(latest, fresh):
        warn(f"No bets on {old} with stale prices, {remedy}")
    if places := places_of(latest.filter(pl.col("age") > max_age).join(fresh, on=GAME_KEY, how="semi")):
        warn(f"Some books' prices are left out{places}, as they are {remedy}")
    return fresh


def _without_dropped(latest: pl.DataFrame) -> pl.DataFrame:
    """In a file, a book that is absent when most of the others are quoted again has withdrawn its price."""
    books = latest.filter(pl.col("place").is_not_null()).unique([*GAME_MARKET, "book"])
    books = books.select(*GAME_MARKET, "book", "first_seen_at", "seen_at")
    books = books.filter((pl.col("first_seen_at") < SEEN_AT).any().over(GAME_MARKET))
    moment = SEEN_AT + CLOCK_ERROR
    again = (pl.col("first_seen_at_other") <= moment) & (pl.col("seen_at_other") > moment)
    dropped = (
        books.join(books, on=GAME_MARKET, suffix="_other")
        .group_by(*GAME_MARKET, "book")
        .agg(again=again.sum(), others=pl.len() - 1)
        .filter(pl.col("again") >= 2, 2 * pl.col("again") > pl.col("others"))
    )
    if (gone := latest.join(dropped, on=[*GAME_MARKET, "book"], how="semi")).height:
        warn(f"Prices of books that are missing from the latest update count as withdrawn{places_of(gone)}.")
    return latest.join(dropped, on=[*GAME_MARKET, "book"], how="anti", maintain_order="left")


def _one_for_each_line(offers: pl.DataFrame) -> pl.DataFrame:
    """Join a book's sides that came on rows of their own. Of two prices for one side, the last counts."""
    line, prices = (*GAME_KEY, "book", *TERMS), pl.col(PRICES)
    offers = offers.select(*OFFERS)
    if not offers.select(line).is_duplicated().any():
        return offers
    conflicting = offers.filter(pl.any_horizontal(prices != prices.drop_nulls().last().over(line)))
    if conflicting.height:
        warn(
            f"A book has several prices for one bet, and only the last is used{places_of(conflicting)}. "
            "Tell the rows apart with the columns book and seen_at."
        )
    offers = offers.with_columns(prices.drop_nulls().last().over(line))
    return offers.unique(line, keep="last", maintain_order=True)


def _with_games(offers: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Where the schedule and the quote differ on the start, the earlier time is the safe one."""
    listed = games.select(*GAME_KEY, "home_score", scheduled="start_time")
    quoted = pl.col("start_time").sort_by("seen_at").drop_nulls().last().over(GAME_KEY)
    joined = offers.join(listed, on=GAME_KEY, maintain_order="left")
    return joined.with_columns(start_time=pl.min_horizontal("scheduled", quoted))


def _not_started(offers: pl.DataFrame, started: pl.Expr) -> pl.DataFrame:
    coming = offers.remove(started | (pl.col("start_time") < SEEN_AT))
    if late := _games_lost(offers.filter(pl.col("withdrawn_at").is_null()), coming):
        warn(f"No bets on {late} that had already started.")
    return coming


def _usual_time() -> pl.Expr:
    """The median of a game's books' latest times, which one mistyped time cannot move."""
    return SEEN_AT.quantile(0.5, "higher").over(GAME_KEY)


def _midnight(day: pl.Expr, zone: str) -> pl.Expr:
    local = day.cast(pl.Datetime("us")).dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
    return local.cast(TIME)


def _games_lost(before: pl.DataFrame, after: pl.DataFrame) -> str:
    count = before.join(after, on=GAME_KEY, how="anti").n_unique(GAME_KEY)
    return f"{count} game{'s' * (count > 1)}" if count else ""


def age_limit(hours: float) -> datetime.timedelta:
    if not 0 < hours < LONGEST_AGE:
        raise PriorlineError("Give max_age as a number of hours above 0.")
    return datetime.timedelta(hours=hours)


def file_offers(games: pl.DataFrame, odds: Source, aliases: Aliases) -> pl.DataFrame:
    quotes = read_quotes(games, odds, aliases)
    for name, (line, high, low) in QUOTED_MARKETS.items():
        unpriced = pl.col(high).is_null() & pl.col(low).is_null()
        if line and (partial := quotes.filter(pl.col(line).is_null() != unpriced)).height:
            needed = f"its {line} or without any price ({high}, {low})"
            warn(f"A {name} without {needed} is left out{places_of(partial)}.")
    offers = offers_in(quotes).filter(HAS_PRICE)
    uneven = pl.col("line") % 0.25 != 0
    if (odd := offers.filter(uneven)).height:
        warn(f"Lines that are not whole, half or quarter numbers are left out{places_of(odd)}.")
    return offers.remove(uneven)
