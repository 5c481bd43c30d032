"""The `price` command."""

from dataclasses import asdict, dataclass
from typing import Annotated

import polars as pl
from cyclopts import Parameter

import priorline
from priorline.cli.bet_arguments import Commission, Fee, Price, SourceAndBets, split_source
from priorline.cli.bet_columns import price_column
from priorline.cli.options import DEFAULTS, Shared, for_people
from priorline.cli.output import Column, chance, show

PricesText = Annotated[str | None, Parameter(allow_leading_hyphen=True)]
SIDE_BY_SIDE = ("bet", "p", "fair_price")


@Parameter(name="*", group="The market (by default, the stored prices)")
@dataclass(frozen=True, kw_only=True)
class MarketOptions:
    moneyline: PricesText = None
    """The home side's price, then any draw's, then the away side's, as in -150,+130."""
    spread: float | None = None
    """The home side's spread."""
    spread_prices: PricesText = None
    """Its prices, home side first, if it is not an even bet."""
    total: float | None = None
    """The game's total."""
    total_prices: PricesText = None
    """Its prices, over first, if it is not an even bet."""
    odds: str | None = None
    """Books' prices on games, or a list of futures with a bet and a price. With no BET, all are priced."""
    max_age: float = 2
    """The oldest price to use, in hours."""


@Parameter(name="*", group="Staking (by default, from `priorline settings`)")
@dataclass(frozen=True, kw_only=True)
class Staking:
    bankroll: float | None = None
    """What you have set aside for betting. Without it, stakes are shares."""
    kelly: float | None = None
    """The share of the full Kelly stake to bet; usually 0.25."""
    bet_cap: float | None = None
    """The most on one bet, as a share of the bankroll; usually 0.02."""
    min_ev: float | None = None
    """The least expected profit on each unit staked that is worth a bet; usually 0.01."""
    book: str | None = None
    """Where the bet is offered, for its fee or commission."""
    fee: Fee = None
    commission: Commission = None


STORED_MARKET, SAVED_STAKING = MarketOptions(), Staking()


def price(
    *words: SourceAndBets,
    at: Price | None = None,
    teaser: float | None = None,
    singles: bool = False,
    ladder: bool = False,
    market: MarketOptions = STORED_MARKET,
    staking: Staking = SAVED_STAKING,
    shared: Shared = DEFAULTS,
) -> None:
    """What is this bet worth? With several legs the last row is the parlay.

    Parameters
    ----------
    teaser
        The points of a teaser. Give its legs at their lines before the tease.
    singles
        Price each bet by itself, with no parlay.
    ladder
        Price every alternate spread, total and team total of the bet's game.
    """
    source, bets = split_source(words)
    prices = priorline.price(
        source,
        bets,
        at=at,
        teaser=teaser,
        singles=singles,
        ladder=ladder,
        seed=shared.seed,
        **asdict(market),
        **asdict(staking),
        **shared.options(),
    )
    columns = [
        Column("bet", "Bet"),
        Column("p", "Wins", chance),
        Column("p_push", "Push", lambda p: chance(p) if p else ""),
        Column("p_market", "Market", chance),
        Column("p_model", "Model", chance),
        price_column("fair_price", "Fair price"),
    ]
    frame: pl.DataFrame = prices
    if ladder and for_people(shared.format):
        frame = _side_by_side(prices)
        columns = [column for column in columns if column.name in (*SIDE_BY_SIDE, "p_push")]
        columns += [it._replace(name=f"other_{it.name}") for it in columns if it.name in SIDE_BY_SIDE]
    elif for_people(shared.format):
        frame = prices.with_columns(bet=_short_parlay(teaser))
        in_money = (prices["stake"] != prices["share"]).any()
        columns += [
            Column("book", "Book"),
            price_column("price", "After fees" if _has_fees(prices, staking) else "Price"),
            Column("ev", "EV", "+.1%"),
            price_column("worst_price", "Worst price", round_up=True),
            Column(
                "stake",
                "Stake",
                lambda stake: format(stake, ",.2f" if in_money else ".2%") if stake else "none",
            ),
        ]
    show(frame, shared.format, columns, notes=_centres(prices))


def _has_fees(prices: pl.DataFrame, staking: Staking) -> bool:
    settings = priorline.settings()
    books = filter(None, {staking.book, *prices["book"]})
    usual = any(settings.fee_at(book) or settings.commission_at(book) for book in books)
    return bool(staking.fee or staking.commission or usual)


def _short_parlay(teaser: float | None) -> pl.Expr:
    is_parlay = pl.col("home").is_null() & pl.col("date").is_not_null()
    return pl.when(is_parlay).then(pl.lit("Teaser" if teaser else "Parlay")).otherwise("bet")


def _side_by_side(ladder: pl.DataFrame) -> pl.DataFrame:
    """A ladder lists each line's two sides in turn."""
    others = ladder.gather_every(2, offset=1).select(pl.col(SIDE_BY_SIDE).name.prefix("other_"))
    return ladder.gather_every(2).hstack(others)


def _centres(prices: priorline.Result) -> list[str]:
    games = (
        prices.select("date", "home", "away", "margin", "total")
        .drop_nulls("home")
        .unique(maintain_order=True)
    )
    name, notes = prices.league.team_name, []
    for date, home, away, margin, total in games.rows():
        sides = [(name(away), -1), (name(home), 1)][:: -1 if prices.league.home_first else 1]
        game = (" v " if prices.league.home_first else " at ").join(team for team, _ in sides)
        means = [] if margin is None else [f"{(total + sign * margin) / 2:.1f}" for _, sign in sides]
        notes.append(f"{game} on {date}" + (f": {' to '.join(means)} on average." if means else "."))
    return notes
