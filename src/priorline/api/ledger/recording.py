"""Recording bets."""

import datetime
import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from priorline.api.inputs import Day, as_day, stored_league
from priorline.api.ledger.base import LedgerBase, check_text, checked_amount, priced
from priorline.api.ledger.games import LedgerGames, read_options_in
from priorline.api.results import Result, public
from priorline.core.bets import Future, GameBet, GameMarket, Selection, Ticket
from priorline.core.clock import today
from priorline.errors import PriorlineError
from priorline.market.bet_parts import bet_from_parts
from priorline.market.ledger import listed
from priorline.readers.bets.parser import make_ticket, split_ticket
from priorline.readers.read import Source
from priorline.store.ledger import (
    Entry,
    Leg,
    insert_entries,
)


class Recording(LedgerBase):
    @public
    def add(
        self,
        source: Source,
        *bets: str,
        price: float | str,
        stake: float,
        teaser: float | None = None,
        props: Sequence[str] = (),
        free: bool = False,
        date: Day | None = None,
        game_number: int | None = None,
        season: int | None = None,
        side: str | None = None,
        line: float | None = None,
        market: GameMarket | None = None,
        home: str | None = None,
        away: str | None = None,
        fee: float | None = None,
        commission: float | None = None,
        book: str | None = None,
        note: str | None = None,
        league: str | None = None,
        columns: Mapping[str, str] | None = None,
        competition: str | None = None,
        aliases: Mapping[str, str] | None = None,
        year: int | None = None,
    ) -> Result:
        """Record a bet. Several `bets` and `props` make a parlay, or with `teaser` points a teaser.

        A bet is in words, as `price` reads it, or is given by `side`, `line`, `market`, `home` and `away`.
        Without a `date` it is on the next game that fits. You settle a prop yourself, with `edit`.

        >>> priorline.Ledger().add("nfl", "Lions +3", price=-115, stake=10, date="2025-10-12")
        """
        check_text(book=book, note=note, prop="".join(props))
        terms = priced(price, book, fee, commission) | {"stake": checked_amount("stake", stake)}
        if side is None and not (bets or props):
            raise PriorlineError('Say what the bet is on, as in "Chiefs -3.5", or with --side or --prop.')
        if side is None and any(part is not None for part in (line, market, home, away)):
            raise PriorlineError("--line, --market, --home and --away go with --side. Put them in the words.")
        games = LedgerGames.load(source, **read_options_in(locals()), offline=self.offline)
        day = None if date is None else as_day(date)
        texts, points = split_ticket("; ".join(bets)) if bets else ([], None)
        read = [self._read(text, games, day, game_number) for text in texts]
        if side is not None:
            game: dict[str, Any] = {"date": day, "home": home, "away": away, "game_number": game_number}
            read.append(
                (games, bet_from_parts(games.team, side, line, market, three_way=games.three_way, **game))
            )
        ticket = make_ticket([bet for _, bet in read], points if teaser is None else teaser)
        legs: list[Leg] = []
        for own in {id(own): own for own, _ in read}.values():
            own_legs = tuple(leg for leg, (its, _) in zip(ticket.legs, read, strict=True) if its is own)
            found = own.legs_of(Ticket(own_legs), day)
            legs += own.settle([leg._replace(season=season) if season and leg.team else leg for leg in found])
        legs += [Leg("prop", day or today(games.league), games.code, prop=prop) for prop in props]
        return _recorded(legs, **terms, teaser=ticket.teaser, free=free, book=book, note=note)

    @public
    def take(
        self,
        source: Source,
        advice: Mapping[str, Any],
        *,
        price: float | str | None = None,
        stake: float | None = None,
        note: str | None = None,
        league: str | None = None,
        columns: Mapping[str, str] | None = None,
        competition: str | None = None,
        aliases: Mapping[str, str] | None = None,
        year: int | None = None,
    ) -> Result:
        """Record a row of `bets` or `today`. Give the `price` or the `stake` if yours was another.

        >>> advice = priorline.bets("nfl", as_of="2025-10-09", bankroll=1000).filter(verdict="bet")
        >>> [priorline.Ledger().take("nfl", row) for row in advice.iter_rows(named=True)]
        """
        check_text(note=note)
        games = LedgerGames.load(source, **read_options_in(locals()), offline=self.offline)
        book = advice["book"]
        if advice.get("ticket"):
            ticket = games.parser.ticket(advice["ticket"])
        else:
            selection = Selection(**{name: advice[name] for name in Selection._fields if name in advice})
            day, number = as_day(advice["date"]), advice["game_number"]
            ticket = Ticket((GameBet(selection, advice["home"], advice["away"], "home", day, number),))
        prices = {"price": advice["price"], "listed_price": advice.get("listed_price")}
        return _recorded(
            games.settle(games.legs_of(ticket)),
            **(prices if price is None else priced(price, book, None, None)),
            stake=checked_amount("stake", advice["stake"] if stake is None else stake),
            teaser=ticket.teaser,
            book=book,
            note=note,
        )

    @public
    def import_file(
        self,
        file: Source,
        source: Source | None = None,
        *,
        league: str | None = None,
        columns: Mapping[str, str] | None = None,
        competition: str | None = None,
        aliases: Mapping[str, str] | None = None,
        year: int | None = None,
    ) -> Result:
        """Add the bets of an export or a spreadsheet that are not yet in the ledger, and give those back.

        `source` has their games, if not the stored leagues. `columns` maps our names to the file's headings.

        >>> priorline.Ledger().add("nfl", "Lions", price=130, stake=10, date="2025-10-12")
        >>> priorline.Ledger().import_file(priorline.Ledger().list())
        """
        from priorline.api.ledger.importing import import_bets

        read_options = read_options_in(locals() | {"columns": None})
        games = None if source is None else LedgerGames.load(source, **read_options, offline=self.offline)
        return Result.of(
            listed(
                import_bets(
                    file, games, league=league, columns=columns, aliases=aliases, offline=self.offline
                )
            )
        )

    def _read(
        self, text: str, games: LedgerGames, day: datetime.date | None, game_number: int | None
    ) -> tuple[LedgerGames, GameBet | Future]:
        """A leg and its games. One in another league starts with that league's code, as in "nba: Celtics"."""
        code, colon, rest = text.partition(":")
        if colon and stored_league(code):
            text = rest
            games = games if code.lower() == games.code else LedgerGames.load(code, offline=self.offline)
        bet = games.parser.bet(text)
        if isinstance(bet, GameBet):
            bet = bet._replace(date=bet.date or day, game_number=bet.game_number or game_number)
        return games, bet


def _recorded(legs: Sequence[Leg], **terms: Any) -> Result:
    entry = Entry(tuple(legs), uuid.uuid4().hex, datetime.datetime.now(datetime.UTC), **terms)
    return Result.of(listed(insert_entries([entry])))
