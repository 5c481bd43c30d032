"""From every source's listings and quotes to one row for each game.

The result depends only on what is stored, never on the order in which it arrived.
"""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from priorline.core.league import League
from priorline.core.schema import GAME_KEY, GAMES, MARKETS, OPENING_MARKETS, QUOTES, conform
from priorline.store.matching import MatchedGame, matched_games
from priorline.store.members import SIDES, team_names, with_conferences
from priorline.store.records import PRICE_ORIGINS, Listing, Member
from priorline.store.starters import Starters

# Of the prices seen within this time of the last, the games table takes those of the first book here.
SAME_TIME = datetime.timedelta(minutes=30)
BOOKS = ("nflverse", "draftkings", "espnbet", "fanduel", "caesars", "betmgm")

LINKS = pl.Schema(
    {
        "origin": pl.String(),
        "id": pl.String(),
        **{name: GAMES[name] for name in GAME_KEY},
        **dict.fromkeys(("start_time", "in_play_from"), GAMES["start_time"]),
    }
)


class Tables(NamedTuple):
    games: pl.DataFrame
    quotes: pl.DataFrame


def merge(
    league: League, listings: Sequence[Listing], members: Sequence[Member], quotes: pl.DataFrame
) -> Tables:
    """The games table and its quotes. `quotes` is as `store.quotes.read_quotes` gives it."""
    starters = Starters(listings)
    rows, links = [], []
    priced = set(quotes["id"].unique())
    for game in matched_games(league, listings):
        row = _row(game, starters)
        rows.append(row)
        for listing in game.listings:
            if listing.id in priced:
                # The other sources say themselves whether a game has begun, so their prices outlast a delay.
                timed = listing.origin in PRICE_ORIGINS or game.listings[0].resumed
                key = (listing.origin, listing.id, *map(row.get, GAME_KEY), row["start_time"])
                links.append((*key, row["start_time"] if timed else None))
    games = pl.DataFrame(rows, GAMES).with_columns(league=pl.lit(league.code))
    quotes = quotes.join(pl.DataFrame(links, LINKS, orient="row"), on=["origin", "id", "date"]).filter(
        (pl.col("seen_at") <= pl.col("in_play_from")).fill_null(True)
    )
    if members:
        named = pl.col(SIDES).replace(team_names(members))
        games, quotes = with_conferences(games, members).with_columns(named), quotes.with_columns(named)
    quotes = quotes.sort("seen_at", *GAME_KEY, "book", "origin", "alternate")
    for market in (*MARKETS, *OPENING_MARKETS):
        games = games.update(_last_prices(quotes.filter(alternate=0), market), on=GAME_KEY)
    return Tables(games.sort(GAME_KEY), conform(quotes, QUOTES))


def _row(game: MatchedGame, starters: Starters) -> dict[str, object]:
    first, account = game.listings[0], game.account
    accounts = (account, *game.listings)
    home = next((listing for listing in accounts if listing.home_starter), account)
    away = next((listing for listing in accounts if listing.away_starter), account)
    starts = (listing.start_time for listing in accounts if listing.start_time and listing.date == game.date)
    return {
        "season": first.season,
        "date": game.date,
        "game_number": game.number,
        "stage": first.stage,
        "home": first.home,
        "away": first.away,
        "home_score": account.home_score,
        "away_score": account.away_score,
        "neutral": any(listing.neutral for listing in game.listings),
        "overtime": account.overtime,
        "home_starter": starters.name(first.home, home.home_starter, home.home_starter_id),
        "away_starter": starters.name(first.away, away.away_starter, away.away_starter_id),
        "start_time": first.start_time if first.resumed else next(starts, None),
        "conference_game": None if first.conference_game is None else bool(first.conference_game),
    }


def _last_prices(quotes: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """For each game, one book's last prices in one market. A line with prices goes before one without.

    An exchange's prices, which leave out its fee, serve only where no sportsbook has any.
    """
    seen_at, is_sportsbook = pl.col("seen_at"), pl.col("fee").is_null()
    preference = pl.col("book").replace_strict(BOOKS, range(len(BOOKS), 0, -1), default=0)
    return (
        quotes.filter(pl.col(columns[0]).is_not_null())
        .filter(is_sportsbook | ~is_sportsbook.any().over(GAME_KEY))
        .filter(seen_at >= seen_at.max().over(GAME_KEY) - SAME_TIME)
        .sort(pl.col(columns[1]).is_not_null(), preference, maintain_order=True)
        .unique(GAME_KEY, keep="last")
        .select(*GAME_KEY, *columns)
    )
