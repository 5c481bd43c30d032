"""A bet, its price and the reason for its verdict, in words."""

from typing import Any

import polars as pl

from priorline.core.bets import Selection, matchup_text, ticket_name
from priorline.core.league import OWN_LEAGUE, League, get_league
from priorline.market.book_offers import SELECTION
from priorline.odds.price_text import PriceFormat, price_text

NO_STAKE = {
    "thin": "That is not enough value.",
    "fragile": "The value disappears with a small change of assumptions.",
    "covered": "Better bets, or those in your ledger, use up the cap.",
    "held": "Your ledger already has a bet on this result.",
    "doubtful": "The model and the books differ, and it is not known whether a star will play.",
    "stale": "Recent results are missing.",
    "one-sided": "No book prices every outcome of the main market, so there is no fair price.",
}
SUSPECT_REASONS = {
    "sign": "A minus sign seems to be lost.",
    "missing outcome": "The book's prices add up to too little: one is mistyped, or an outcome is missing.",
    "odd margin": "No book has a usual margin here, so there is no fair price.",
    "both sides": "Both sides at this book have value, so one of its prices is wrong.",
    "too good": "That is too good to believe: check the price.",
    "dispersion": "The books are far apart, so some may not have the news.",
    "head start": "This price is newer than the others, which may not have the news.",
    "disagreement": "The model and the books are far apart: a wrong price, or missing news?",
}


def with_matchups(bets: pl.DataFrame) -> pl.DataFrame:
    """Add each row's game in words. A parlay or a future has none."""
    games = bets.select("league", "home", "away", "game_number")
    words = {
        game: game[1] and matchup_text(get_league(game[0]) if game[0] else OWN_LEAGUE, *game[1:])
        for game in games.unique().iter_rows()
    }
    matchups = pl.Series([words[game] for game in games.iter_rows()], dtype=pl.String)
    return bets.with_columns(matchup=pl.when(pl.col("market").ne_missing("parlay")).then(matchups))


def with_words(sides: pl.DataFrame, league: League, form: PriceFormat) -> pl.DataFrame:
    """Add the `bet`, as in "Chiefs -3.5", the `reason` for its verdict and the books' `other_prices`."""
    names = {team: ticket_name(team, league) for team in {*sides["home"], *sides["away"]}}
    rows = [
        (
            Selection._make(side[name] for name in SELECTION).in_words(
                names[side["home"]], names[side["away"]], three_way=league.draw_is_priced
            ),
            _reason(side, form),
            ", ".join(f"{each['book']} {price_text(each['price'], form)}" for each in side["others"]) or None,
        )
        for side in sides.select(pl.exclude("^outcome_.*$")).iter_rows(named=True)
    ]
    return sides.hstack(
        pl.DataFrame(rows, dict.fromkeys(("bet", "reason", "other_prices"), pl.String), orient="row")
    )


def with_plain_reasons(tickets: pl.DataFrame, form: PriceFormat) -> pl.DataFrame:
    """Add the `reason` of parlays and futures, which have only a price and a fair one."""
    reasons = [_reason(ticket, form) for ticket in tickets.iter_rows(named=True)]
    return tickets.with_columns(reason=pl.Series(reasons, dtype=pl.String)) if tickets.width else tickets


def _reason(side: dict[str, Any], form: PriceFormat) -> str:
    """The price against the fair one. The verdict may still change with the day's stakes, so it is apart."""
    book = side["book"] or "The book"
    quoted, net, market, fair = (
        side.get(name) and price_text(side[name], form)
        for name in ("listed_price", "price", "market_price", "fair_price")
    )
    words = f"{book} pays {quoted}" + (f", or {net} after fees" if net != quoted else "")
    if side.get("direct") and side["line"] is not None:
        usual = side["line_main"] * (-1 if side["side"] == "away" else 1) + 0.0
        if usual != side["line"]:
            style = "g" if side["market"] == "total" else "+g"
            words += f" at {side['line']:{style}}, where the usual line is {usual:{style}}"
    if market:
        words += (
            f"; the books together make it {market}"
            if side.get("books", 0) > 1
            else f"; the market makes it {market}"
        )
    if fair and fair != market:
        words += f", and with the model it is {fair}" if market else f"; the fair price is {fair}"
    return f"{words}."


def with_verdicts_explained(sides: pl.DataFrame) -> pl.DataFrame:
    """Add to each `reason` why the side has no stake."""
    why = pl.coalesce(
        pl.col("verdict").replace_strict(NO_STAKE, default=None, return_dtype=pl.String),
        pl.col("suspicion").replace_strict(SUSPECT_REASONS, default=None, return_dtype=pl.String),
    )
    place = pl.when(pl.col("verdict") == "suspect").then(pl.format("See {}.", "place"))
    return sides.with_columns(reason=pl.concat_str("reason", why, place, separator=" ", ignore_nulls=True))
