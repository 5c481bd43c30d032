"""What any bet is worth."""

from collections.abc import Mapping, Sequence

import polars as pl

from priorline.api.base import ask
from priorline.api.board import Bettor
from priorline.api.future_chances import valued_futures
from priorline.api.inputs import Day, ModelName, Parameters
from priorline.api.picks import PricedGames, PricingBase, parser_of
from priorline.api.results import Result, public
from priorline.core.bets import Future, GameBet, Ticket
from priorline.core.schema import GAME_KEY, GAMES, conform
from priorline.core.snapshot import InputSet
from priorline.errors import PriorlineError, check_seed, warn
from priorline.market.current_offers import MAX_AGE
from priorline.market.decide import MAX_EV
from priorline.market.futures import FuturePrice
from priorline.market.ladder import ladder_of
from priorline.market.parlays import MAX_LEGS
from priorline.market.pricing import Pick, with_values
from priorline.market.rules import Rules
from priorline.market.typed_lines import TypedLines, TypedPrices
from priorline.readers.bets.lists import read_futures
from priorline.readers.bets.parser import BetParser, make_ticket, split_ticket
from priorline.readers.lines import parse_price
from priorline.readers.read import Source

PRICES = pl.Schema(
    {
        "bet": pl.String(),
        **dict.fromkeys(("p", "p_push", "p_model", "fair_price", "price", "ev"), pl.Float64()),
        **dict.fromkeys(("worst_price", "share", "stake", "p_market"), pl.Float64()),
        "book": pl.String(),
        **{name: GAMES[name] for name in GAME_KEY},
        **dict.fromkeys(("margin", "total"), pl.Float64()),
    }
)
ALREADY_HELD = "Your ledger already has a bet on such a result, so that one gets no stake."


class PriceQuestions(PricingBase):
    @public
    def price(
        self,
        bets: str | Sequence[str] = (),
        *,
        at: float | str | None = None,
        teaser: float | None = None,
        singles: bool = False,
        ladder: bool = False,
        odds: Source | None = None,
        max_age: float = MAX_AGE,
        moneyline: TypedPrices | None = None,
        spread: float | None = None,
        spread_prices: TypedPrices | None = None,
        total: float | None = None,
        total_prices: TypedPrices | None = None,
        book: str | None = None,
        fee: float | None = None,
        commission: float | None = None,
        bankroll: float | None = None,
        kelly: float | None = None,
        bet_cap: float | None = None,
        min_ev: float | None = None,
        ledger: bool = True,
        seed: int = 0,
    ) -> Result:
        """Each bet's chance and fair price. With several bets on games, the last row is their parlay.

        `p` is the chance of a win by the blend of market and model, and `p_model` the model's own. `margin`
        and `total` are the blend's means. A price adds the value `ev`, the `worst_price` and a `stake`.

        Parameters
        ----------
        bets
            Bets in words, such as "Chiefs -6.5", "Lions at Chiefs over 44.5 @ -110" or "Chiefs title".
        at
            The price that you are offered on the bet or the parlay.
        teaser
            The points of a teaser. Give its legs at their lines before the tease.
        singles
            Price each bet by itself, with no parlay. Their stakes allow for each other.
        ladder
            Price every alternate spread, total and team total of the bets' games instead.
        odds
            Books' prices on the games, in place of the stored ones. With no bet on a game, it is a list of
            futures with a `bet`, a `price` and perhaps a `book`, and with no `bets` all of those are priced.
        max_age
            The oldest price on a game to use, in hours.
        moneyline, spread, spread_prices, total, total_prices
            One game's lines in the market, as in `moneyline=(-150, 130)`. The home side or the over comes
            first, and a draw in the middle. A line without prices is an even bet.
        book, fee, commission
            Where the bet is offered, and what that takes. The rates default to the book's, by the settings.
        bankroll, kelly, bet_cap, min_ev
            Your limits, if not those of the settings.
        ledger
            Count your recorded bets, as `bets` does: against the day's cap, and so that none is staked twice.
        seed
            Of the simulation behind futures.

        >>> model = priorline.fit("nfl", as_of="2025-10-09")
        >>> model.price("Chiefs -6.5", spread=-3.5, total=52.5, at=150)
        >>> model.price(["Chiefs", "Lions at Chiefs over 52.5"])
        """
        check_seed(seed)
        limits = {"bankroll": bankroll, "kelly": kelly, "bet_cap": bet_cap, "min_ev": min_ev}
        bettor = Bettor.of(
            books=None, commissions=None, ledger=ledger and self.options.get("as_of") is None, **limits
        )
        parser, rules, settings = parser_of(self), bettor.rules, bettor.settings
        typed = TypedLines(moneyline, spread, spread_prices, total, total_prices)
        ticket = _read_ticket(parser, bets, teaser, or_games=ladder)
        has_games = any(isinstance(leg, GameBet) for leg in ticket.legs)
        listed = [] if odds is None or has_games else read_futures(odds, parser)
        if not (ticket.legs or listed):
            raise PriorlineError(
                'Name a bet, such as "Chiefs -6.5", "Chiefs game over 44.5" or "Chiefs title".'
            )
        is_parlay = _is_parlay(ticket, singles=singles or ladder)
        if at is not None and (ladder or not (is_parlay or len(ticket.legs) == 1)):
            raise PriorlineError(
                '--at is the price of one bet or parlay. Give singles theirs as "Chiefs @ -150".'
            )

        def net(price: float | None, book: str | None = book) -> float | None:
            return price and settings.net_price(price, book, fee, commission)

        offered = None if at is None else net(parse_price(str(at)))
        legs = [leg._replace(price=net(leg.price)) if leg.price else leg for leg in ticket.legs]
        if offered and not is_parlay:
            legs = [legs[0]._replace(price=offered)]

        parts, on_games = [], [leg for leg in legs if isinstance(leg, GameBet)]
        if on_games:
            games = PricedGames.of(self, on_games, odds, max_age, typed)
            if ladder:
                parts = [_ladders(games, rules)]
            elif is_parlay:
                parts = [_parlay(games, on_games, offered, bettor, teaser=ticket.teaser)]
            else:
                parts = [_singles(games, on_games, bettor)]
            if parts[0]["price"].count() and games.pricer.held(games.picks, bettor.placed).any():
                warn(ALREADY_HELD)
        elif ladder or typed != TypedLines():
            raise PriorlineError(
                "--ladder and typed lines are for bets on games. Give futures' prices in --odds."
            )
        asked = [
            FuturePrice(leg._replace(price=None), leg.price, book) for leg in legs if isinstance(leg, Future)
        ]
        if asked or listed:
            quotes = [
                FuturePrice(future._replace(price=None), net(future.price, its), its)
                for its, future in listed
            ]
            parts.append(valued_futures(self, asked, quotes, rules, bettor.held_futures, seed))
            if parts[-1].drop_nulls("price")["held"].any():
                warn(ALREADY_HELD)
        prices = pl.concat(conform(part, PRICES) for part in parts)
        return self._result(prices.with_columns(stake=pl.col("share") * rules.bankroll))


@public
def price(
    source: Source,
    bets: str | Sequence[str] = (),
    *,
    at: float | str | None = None,
    teaser: float | None = None,
    singles: bool = False,
    ladder: bool = False,
    odds: Source | None = None,
    max_age: float = MAX_AGE,
    moneyline: TypedPrices | None = None,
    spread: float | None = None,
    spread_prices: TypedPrices | None = None,
    total: float | None = None,
    total_prices: TypedPrices | None = None,
    book: str | None = None,
    fee: float | None = None,
    commission: float | None = None,
    bankroll: float | None = None,
    kelly: float | None = None,
    bet_cap: float | None = None,
    min_ev: float | None = None,
    ledger: bool = True,
    seed: int = 0,
    model: ModelName = "strength",
    as_of: Day | None = None,
    inputs: InputSet = "all",
    params: Parameters | None = None,
    refit: bool = False,
    priors: Source | None = None,
    win_totals: Source | None = None,
    adjust: Source | None = None,
    players: Source | None = None,
    out: str | Sequence[str] = (),
    playing: str | Sequence[str] = (),
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Result:
    """`Model.price` in one call. The other keywords are those of `fit`.

    >>> priorline.price("nfl", "Chiefs -6.5", at=150, as_of="2025-10-09")
    """
    return ask(PriceQuestions.price, locals())


def _read_ticket(
    parser: BetParser, bets: str | Sequence[str], teaser: float | None, *, or_games: bool
) -> Ticket:
    texts = [bets] if isinstance(bets, str) else list(bets)
    if len(texts) == 1:
        texts, points = split_ticket(texts[0])
        teaser = points if teaser is None else teaser
    return make_ticket([parser.bet(text, or_game=or_games) for text in texts], teaser)


def _is_parlay(ticket: Ticket, *, singles: bool) -> bool:
    """Futures turn on each other and on every game, so they are priced singly."""
    if singles or len(ticket.legs) < 2 or any(isinstance(leg, Future) for leg in ticket.legs):
        return False
    if len(ticket.legs) > MAX_LEGS:
        warn(f"A parlay has at most {MAX_LEGS} legs, so these bets are priced singly.")
    return len(ticket.legs) <= MAX_LEGS


def _valued(
    games: PricedGames, picks: Sequence[Pick], prices: Sequence[float | None], rules: Rules
) -> pl.DataFrame:
    return with_values(
        games.singles(picks).with_columns(price=pl.Series(prices, dtype=pl.Float64)), rules.min_ev
    )


def _singles(games: PricedGames, bets: Sequence[GameBet], bettor: Bettor) -> pl.DataFrame:
    rows = _valued(games, games.picks, [bet.price for bet in bets], bettor.rules)
    for bet, price in rows.filter("has_market", pl.col("ev") > MAX_EV)["bet", "price"].head(1).rows():
        warn(f"A value as large as that of {bet} at {price:+.0f} is rare. Check its sign and the news.")
    return rows.with_columns(share=games.pricer.shares(games.picks, rows, bettor.rules, bettor.placed))


def _parlay(
    games: PricedGames, legs: Sequence[GameBet], price: float | None, bettor: Bettor, *, teaser: float | None
) -> pl.DataFrame:
    rows = _valued(games, games.picks, [leg.price for leg in legs], bettor.rules)
    last = games.pricer.parlay(games.picks, price, bettor.rules, bettor.placed, teaser=bool(teaser))
    if last["p"] == 0:
        raise PriorlineError("These legs cannot all win. Leave one out, or price each with --singles.")
    last |= {"bet": " + ".join(rows["bet"]), "date": rows["date"].max()}
    return pl.concat([conform(rows, PRICES), pl.DataFrame([last], PRICES)])


def _ladders(games: PricedGames, rules: Rules) -> pl.DataFrame:
    blend = games.pricer.slate.blend
    if not blend.table.scored:
        raise PriorlineError("This model forecasts only winners, so it has no ladder. Use games with scores.")
    picks = [Pick(game, line) for game in range(len(blend)) for line in ladder_of(blend.final_scores(game))]
    return _valued(games, picks, [None] * len(picks), rules)
