"""From every source's listings and quotes to one row for each game.

The result depends only on what is stored, never on the order in which it arrived.
"""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

import polars as pl

from priorline.core.clock import local_day
from priorline.core.schema import GAME_KEY, GAMES, MARKETS, OPENING_MARKETS, QUOTES
from priorline.store.records import Listing, Origin
from priorline.store.starters import Starters

# The league's own word stands, unless another source's is newer by more than this.
HEAD_START = datetime.timedelta(hours=1)
# In a doubleheader, a listing further than this from a known start is the game whose start is not known.
UNKNOWN_GAP = datetime.timedelta(hours=2)

# Of the prices seen within this time of the last, the games table takes those of the first book here.
SAME_TIME = datetime.timedelta(minutes=30)
BOOKS = ("nflverse", "draftkings", "espnbet", "fanduel", "caesars", "betmgm")

LINKS = pl.Schema(
    {
        "origin": pl.String(),
        "id": pl.String(),
        **{name: GAMES[name] for name in GAME_KEY},
        "in_play_from": GAMES["start_time"],
    }
)

Game = list[Listing]  # at most one from each source, the league's own first


class Tables(NamedTuple):
    games: pl.DataFrame
    quotes: pl.DataFrame


def merge(league: str, listings: Sequence[Listing], quotes: pl.DataFrame) -> Tables:
    """The games table and its quotes. `quotes` has origin, id, date, book, seen_at and the lines."""
    starters = Starters(listings)
    rows, links = [], []
    for number, game in numbered_games(listings):
        row = _row(game, starters) | {"league": league, "game_number": number}
        rows.append(row)
        for listing in game:
            # The other sources say themselves whether a game has begun, so their prices outlast a delay.
            timed = listing.origin == "odds-api" or game[0].resumed
            links.append(
                (listing.origin, listing.id, *map(row.get, GAME_KEY), row["start_time"] if timed else None)
            )
    quotes = (
        quotes.join(pl.DataFrame(links, LINKS, orient="row"), on=["origin", "id", "date"])
        .filter((pl.col("seen_at") <= pl.col("in_play_from")).fill_null(True))
        .sort("seen_at", *GAME_KEY, "book", "origin")
        .select(QUOTES.names())
    )
    games = pl.DataFrame(rows, GAMES)
    for market in (*MARKETS, *OPENING_MARKETS):
        games = games.update(_last_prices(quotes, market), on=GAME_KEY)
    return Tables(games.sort(GAME_KEY), quotes)


def numbered_games(listings: Sequence[Listing]) -> Iterator[tuple[int, Game]]:
    """Each game that is still on, with its number among the same teams' games of that day."""
    meetings: defaultdict[object, list[Listing]] = defaultdict(list)
    league_seen: dict[object, datetime.datetime] = {}
    for listing in listings:
        meetings[listing.date, frozenset((listing.home, listing.away))].append(listing)
        if listing.origin == "league":
            series = _series(listing)
            league_seen[series] = max(_trust(listing), league_seen.get(series, listing.seen_at))

    def is_on(game: Game) -> bool:
        first = game[0]
        if first.origin == "odds-api" or _account(game).state == "off":
            return False
        if first.origin == "league" or (seen_at := league_seen.get(_series(first))) is None:
            return True
        # If the league's list is as new, or from after the day, it has this game on another day.
        return first.seen_at >= seen_at and local_day(seen_at) <= first.date + datetime.timedelta(days=1)

    for meeting in meetings.values():
        number = 0
        for game in sorted(filter(is_on, _matched(meeting)), key=_running_order):
            number = max(number + 1, _stated_number(game))
            yield number, game


def _series(listing: Listing) -> object:
    return listing.season, listing.stage, frozenset((listing.home, listing.away))


def _matched(meeting: list[Listing]) -> list[Game]:
    """Two teams' listings of one day, grouped into games. The closest pairs are matched first."""
    if len(meeting) == 1:
        return [meeting]
    games: list[Game] = []
    for origin in get_args(Origin):
        # A source that swaps the sides, as at a neutral site, would give each the other's score and price.
        hosts = {game[0].home for game in games if game[0].state != "off"}
        unmatched = [new for new in meeting if new.origin == origin and (new.home in hosts or not hosts)]
        pairs = [(game, new) for game in games for new in unmatched if game[0].home == new.home]
        for game, new in sorted(pairs, key=lambda pair: _distance(pair[0][0], pair[1])):
            if new in unmatched and game[-1].origin != origin:
                game.append(new)
                unmatched.remove(new)
        games += [[new] for new in unmatched]
    return games


def _distance(one: Listing, other: Listing) -> tuple[int, bool, datetime.timedelta]:
    numbers_differ = len({one.game_number, other.game_number} - {None}) > 1
    gap = abs(one.start_time - other.start_time) if one.start_time and other.start_time else UNKNOWN_GAP
    return (one.state == "off") + (other.state == "off"), numbers_differ, gap


def _trust(listing: Listing) -> datetime.datetime:
    return listing.seen_at + HEAD_START if listing.origin == "league" else listing.seen_at


def _account(game: Game) -> Listing:
    """The listing to believe: a result before none, and then the most trusted."""
    reports = [listing for listing in game if listing.origin != "odds-api"]
    return max(reports, key=lambda listing: (listing.state == "final", _trust(listing)))


def _stated_number(game: Game) -> int:
    return next((listing.game_number for listing in game if listing.game_number), 1)


def _running_order(game: Game) -> tuple[bool, int, str, str]:
    return game[0].resumed, _stated_number(game), str(game[0].start_time), game[0].id


def _row(game: Game, starters: Starters) -> dict[str, object]:
    first, account = game[0], _account(game)
    home = next((listing for listing in (account, *game) if listing.home_starter), account)
    away = next((listing for listing in (account, *game) if listing.away_starter), account)
    return {
        "season": first.season,
        "date": first.date,
        "stage": first.stage,
        "home": first.home,
        "away": first.away,
        "home_score": account.home_score,
        "away_score": account.away_score,
        "neutral": any(listing.neutral for listing in game),
        "overtime": account.overtime,
        "home_starter": starters.name(first.home, home.home_starter, home.home_starter_id),
        "away_starter": starters.name(first.away, away.away_starter, away.away_starter_id),
        "start_time": first.start_time
        if first.resumed
        else next((listing.start_time for listing in (account, *game) if listing.start_time), None),
    }


def _last_prices(quotes: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """For each game, one book's last prices in one market. A line with prices goes before one without."""
    seen_at = pl.col("seen_at")
    preference = pl.col("book").replace_strict(BOOKS, range(len(BOOKS), 0, -1), default=0)
    return (
        quotes.filter(pl.col(columns[0]).is_not_null())
        .filter(seen_at >= seen_at.max().over(GAME_KEY) - SAME_TIME)
        .sort(pl.col(columns[1]).is_not_null(), preference, maintain_order=True)
        .unique(GAME_KEY, keep="last")
        .select(*GAME_KEY, *columns)
    )
