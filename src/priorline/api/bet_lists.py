"""A file's bets in words, as offers on the schedule's games."""

from dataclasses import dataclass
from typing import Any, Self

import polars as pl

from priorline.api.base import ModelBase
from priorline.api.fixtures import rest_of_season
from priorline.api.picks import parser_of
from priorline.core.bets import Future, GameBet, Selection, Ticket, ticket_name
from priorline.core.schema import GAME_KEY, conform
from priorline.errors import PriorlineError
from priorline.market.book_offers import OFFERS, offers_of_sides
from priorline.market.game_finder import Game, GameFinder, is_three_way
from priorline.market.parlay_verdicts import ListedParlay
from priorline.market.parlays import MAX_LEGS
from priorline.market.pricing import check_priceable
from priorline.readers.bets.lists import read_bet_list
from priorline.readers.faults import skip
from priorline.readers.read import Source

PRICED_SIDES = pl.Schema({**OFFERS, "side": pl.String(), "price": pl.Float64()})


@dataclass(frozen=True)
class ListedBets:
    """A parlay is an offer on its first game, with its ticket as the `market`, so it ages as others do."""

    source: Source
    offers: pl.DataFrame
    parlays: dict[str, ListedParlay]  # by ticket
    futures: list[Future]
    future_prices: pl.DataFrame  # a row for each

    @classmethod
    def of(cls, model: ModelBase, source: Source) -> Self:
        """A bet that fits no coming game is named and left out."""
        offered, placer = read_bet_list(source, parser_of(model)), _Placer(model)
        sides, futures, faults = [], {}, {}
        for index, row in enumerate(offered.rows.iter_rows(named=True)):
            ticket = offered.tickets[index]
            if len(ticket.legs) == 1 and isinstance(ticket.legs[0], Future):
                futures[index] = ticket.legs[0]
                continue
            try:
                sides.append(row | placer.side_of(ticket))
            except PriorlineError as error:
                faults[index] = str(error)
        places = (
            offered.rows["place"].gather(list(faults)).str.extract_groups(r"(?<origin>.*) (?<position>.*)")
        )
        wrong = places.struct.unnest().with_columns(fault=pl.Series(list(faults.values()), dtype=pl.String))
        skip(wrong, pl.col("fault").is_not_null(), "{fault}")
        offers = conform(offers_of_sides(pl.DataFrame(sides, PRICED_SIDES)), OFFERS)
        return cls(source, offers, placer.parlays, list(futures.values()), offered.rows[list(futures)])


class _Placer:
    def __init__(self, model: ModelBase) -> None:
        self._snapshot = snapshot = model.snapshot
        coming = rest_of_season(snapshot)
        self._fixtures = GameFinder(coming, snapshot.league)
        self._scored = model.forecaster.score_table(snapshot.season).scored
        self._three_way = is_three_way(snapshot.games, snapshot.league)
        self.parlays: dict[str, ListedParlay] = {}

    def side_of(self, ticket: Ticket) -> dict[str, Any]:
        """The ticket's game and selection. A parlay is also added to `parlays`."""
        bets = [leg for leg in ticket.legs if isinstance(leg, GameBet)]
        if len(bets) < len(ticket.legs) or len(bets) > MAX_LEGS:
            raise PriorlineError(f"A parlay is priced if it has at most {MAX_LEGS} legs, all on games.")
        games = self._fixtures.of_legs(bets, self._snapshot.day)
        legs = [(game, bet.on_game(game.home)) for bet, game in zip(bets, games, strict=True)]
        for _, selection in legs:
            check_priceable(selection, self._scored, sudden_death=self._snapshot.league.unit == "goals")
        first = min(games, key=lambda game: (game.date, game.start_time is not None, game.start_time or 0))
        key = {name: getattr(first, name) for name in GAME_KEY}
        if len(legs) == 1:
            return key | legs[0][1]._asdict()
        bet, dated = (self._in_words(legs, ticket.teaser, dated=dated) for dated in (False, True))
        keyed = [(tuple(getattr(game, name) for name in GAME_KEY), selection) for game, selection in legs]
        self.parlays[dated] = ListedParlay(bet, keyed, bool(ticket.teaser))
        return key | {"market": dated, "side": "yes", "regulation": False}

    def _in_words(self, legs: list[tuple[Game, Selection]], teaser: float | None, *, dated: bool) -> str:
        league = self._snapshot.league
        words = (
            (selection.teased(-teaser) if teaser else selection).in_words(
                ticket_name(game.home, league), ticket_name(game.away, league), three_way=self._three_way
            )
            + f" on {game.date} game {game.game_number}" * dated
            for game, selection in legs
        )
        return (f"{teaser:g}-point teaser: " if teaser else "") + " + ".join(words)
