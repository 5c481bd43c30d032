"""A bettor's own bets, settled from later results."""

import datetime
import math
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

import polars as pl

from priorline.api.fees import net_price
from priorline.api.inputs import Day, as_day, stored_league
from priorline.api.ledger_games import LedgerGames, settle_entries
from priorline.api.results import Result, public
from priorline.core.bets import Future, GameBet, GameMarket, Selection, Ticket
from priorline.core.clock import today
from priorline.errors import PriorlineError
from priorline.market.identity import NAMED_BY_BETTOR
from priorline.market.ledger import listed, totals
from priorline.market.ticket import bet_from_parts, check_line
from priorline.readers.bets import make_ticket, split_ticket
from priorline.readers.lines import parse_price
from priorline.readers.read import Source
from priorline.store.ledger import (
    SETTLEMENT,
    Entry,
    Leg,
    delete_entry,
    insert_entries,
    read_entries,
    update_entry,
)
from priorline.store.settings import read_settings

Ruling: TypeAlias = Literal["won", "lost", "push", "void", "half_won", "half_lost", "auto"]
Breakdown: TypeAlias = Literal["league", "market", "book", "month"]


@dataclass(frozen=True)
class Ledger:
    """The bets kept in priorline's home folder. With `offline`, no league is refreshed to settle them.

    >>> priorline.Ledger().summary(by="market")
    """

    offline: bool = False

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
        columns: dict[str, str] | None = None,
    ) -> Result:
        """Record a bet. Several `bets` and `props` make a parlay, or with `teaser` points a teaser.

        A bet is in words, as `price` reads it, or is given by `side`, `line`, `market`, `home` and `away`.
        Without a `date` it is on the next game that fits. You settle a prop yourself, with `edit`.

        >>> priorline.Ledger().add("nfl", "Lions +3", price=-115, stake=10, date="2025-10-12")
        """
        _check_text(book=book, note=note, prop="".join(props))
        terms = _priced(price, book, fee, commission) | {"stake": _amount("stake", stake)}
        if side is None and not (bets or props):
            raise PriorlineError('Say what the bet is on, as in "Chiefs -3.5", or with --side or --prop.')
        if side is None and any(part is not None for part in (line, market, home, away)):
            raise PriorlineError("--line, --market, --home and --away go with --side. Put them in the words.")
        games = LedgerGames.load(source, league=league, columns=columns, offline=self.offline)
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
        columns: dict[str, str] | None = None,
    ) -> Result:
        """Record a row of `bets` or `today`. Give the `price` or the `stake` if yours was another.

        >>> advice = priorline.bets("nfl", as_of="2025-10-09", bankroll=1000).filter(verdict="bet")
        >>> [priorline.Ledger().take("nfl", row) for row in advice.iter_rows(named=True)]
        """
        _check_text(note=note)
        games, book = (
            LedgerGames.load(source, league=league, columns=columns, offline=self.offline),
            advice["book"],
        )
        if advice.get("ticket"):
            ticket = games.parser.ticket(advice["ticket"])
        else:
            selection = Selection(**{name: advice[name] for name in Selection._fields if name in advice})
            day, number = as_day(advice["date"]), advice["game_number"]
            ticket = Ticket((GameBet(selection, advice["home"], advice["away"], "home", day, number),))
        prices = {"price": advice["price"], "listed_price": advice.get("listed_price")}
        return _recorded(
            games.settle(games.legs_of(ticket)),
            **(prices if price is None else _priced(price, book, None, None)),
            stake=_amount("stake", advice["stake"] if stake is None else stake),
            teaser=ticket.teaser,
            book=book,
            note=note,
        )

    @public
    def edit(
        self,
        id: int,
        *,
        price: float | str | None = None,
        stake: float | None = None,
        line: float | None = None,
        result: Ruling | None = None,
        cash_out: float | None = None,
        payout: float | None = None,
        date: Day | None = None,
        game_number: int | None = None,
        leg: int | None = None,
        fee: float | None = None,
        commission: float | None = None,
        book: str | None = None,
        note: str | None = None,
    ) -> Result:
        """Correct or settle a bet. A `result`, `cash_out` or `payout` holds until `result` is "auto".

        `cash_out` and `payout` are all that the book paid. `leg` counts from 1, and makes `line`, `date`,
        `game_number`, `price` and a prop's `result` those of one leg of a parlay.

        >>> bet = priorline.Ledger().add("nfl", "Lions", price=130, stake=10, date="2025-10-12")
        >>> priorline.Ledger().edit(bet["id"].item(), cash_out=14.5)
        """
        entry = _entry(id)
        _check_text(book=book, note=note)
        if result is not None and result not in get_args(Ruling):
            raise PriorlineError(f"There is no result {result!r}. Use one of: {', '.join(get_args(Ruling))}.")
        changes: dict[str, Any] = {
            name: it for name, it in (("book", book), ("note", note)) if it is not None
        }
        of_leg = _leg_changes(line, date, game_number)
        if leg is None:
            changes |= _settlement(result, cash_out, payout)
            if (price, fee, commission) != (None, None, None):
                given = entry.listed_price or entry.price if price is None else price
                changes |= _priced(given, changes.get("book", entry.book), fee, commission)
        elif (cash_out, payout, fee, commission) != (None, None, None, None):
            raise PriorlineError("A cash-out, a payout or a fee is the whole bet's. Leave out --leg.")
        else:
            of_leg |= {} if price is None else {"leg_price": parse_price(str(price))}
            of_leg |= {} if result is None else {"result": None if result == "auto" else result}
        if stake is not None:
            changes["stake"] = _amount("stake", stake)
        if not (changes or of_leg):
            raise PriorlineError("Nothing to change. Give a new price, stake, line, result, book or note.")
        update_entry(id, changes, _with_leg_changed(entry, leg, of_leg) if of_leg else None)
        settle_entries([_entry(id)], offline=self.offline)
        return Result.of(listed([_entry(id)]))

    @public
    def remove(self, id: int) -> Result:
        """Drop a bet that was entered by mistake, and give it back.

        >>> bet = priorline.Ledger().add("nfl", "Lions", price=130, stake=10, date="2025-10-12")
        >>> priorline.Ledger().remove(bet["id"].item())
        """
        entry = _entry(id)
        delete_entry(id)
        return Result.of(listed([entry]))

    @public
    def import_file(
        self,
        file: Source,
        source: Source | None = None,
        *,
        league: str | None = None,
        columns: dict[str, str] | None = None,
    ) -> Result:
        """Add the bets of an export or a spreadsheet that are not yet in the ledger, and give those back.

        `source` has their games, if not the stored leagues. `columns` maps our names to the file's headings.

        >>> priorline.Ledger().add("nfl", "Lions", price=130, stake=10, date="2025-10-12")
        >>> priorline.Ledger().import_file(priorline.Ledger().list())
        """
        from priorline.api.ledger_import import import_bets

        games = None if source is None else LedgerGames.load(source, league=league, offline=self.offline)
        return Result.of(
            listed(import_bets(file, games, league=league, columns=columns, offline=self.offline))
        )

    @public
    def list(
        self,
        source: Source | None = None,
        *,
        since: Day | None = None,
        until: Day | None = None,
        league: str | None = None,
        columns: dict[str, str] | None = None,
        lines: Source | None = None,
    ) -> Result:
        """The bets, settled from the games that each was recorded with, or from those of `source`.

        `since` and `until` are the first and last dates of games to keep. `import_file` reads the table back.

        >>> priorline.Ledger().list(since="2025-10-01")
        """
        first = datetime.date.min if since is None else as_day(since)
        last = datetime.date.max if until is None else as_day(until)
        if first > last:
            raise PriorlineError(f"The first day, {first}, is after the last, {last}. Swap them.")
        if source is None and (league, columns, lines) != (None, None, None):
            raise PriorlineError("league, columns and lines say how to read a source of games. Name one.")
        options = {"league": league, "columns": columns, "lines": lines}
        given = None if source is None else LedgerGames.load(source, **options, offline=self.offline)  # type: ignore[arg-type]
        settle_entries(read_entries(), offline=self.offline, given=given)
        return Result.of(listed(read_entries()).filter(pl.col("date").is_between(first, last)))

    @public
    def summary(
        self,
        source: Source | None = None,
        *,
        by: Breakdown = "league",
        since: Day | None = None,
        until: Day | None = None,
        league: str | None = None,
        columns: dict[str, str] | None = None,
        lines: Source | None = None,
    ) -> Result:
        """Profit and closing-line value by league, market, book or month, with the total last.

        >>> priorline.Ledger().summary(by="month")
        """
        if by not in get_args(Breakdown):
            raise PriorlineError(f"Cannot add up by {by!r}. Use one of: {', '.join(get_args(Breakdown))}.")
        return Result.of(
            totals(
                self.list(source, since=since, until=until, league=league, columns=columns, lines=lines), by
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


def _priced(
    price: float | str, book: str | None, fee: float | None, commission: float | None
) -> dict[str, Any]:
    quoted = parse_price(str(price))
    net = net_price(quoted, book, fee, commission, read_settings())
    return {"price": net, "listed_price": None if net == quoted else quoted}


def _amount(name: str, amount: float, *, may_be_zero: bool = False) -> float:
    if not (0 < amount < math.inf or (may_be_zero and amount == 0)):
        raise PriorlineError(f"The {name} is {amount:g}. Give an amount above zero.")
    return float(amount)


def _check_text(**texts: str | None) -> None:
    for name, text in texts.items():
        try:
            (text or "").encode()
        except UnicodeEncodeError:
            raise PriorlineError(f"The {name} has a byte that is not UTF-8 text. Type it again.") from None


def _settlement(result: Ruling | None, cash_out: float | None, payout: float | None) -> dict[str, Any]:
    if sum(given is not None for given in (result, cash_out, payout)) > 1:
        raise PriorlineError("Give only one of --result, --cash-out and --payout.")
    if cash_out is not None:
        return {"ruling": "cashed_out", "payout": _amount("cash-out", cash_out)}
    if payout is not None:
        return {"ruling": None, "payout": _amount("payout", payout, may_be_zero=True)}
    return {} if result is None else {"ruling": None if result == "auto" else result, "payout": None}


def _leg_changes(line: float | None, date: Day | None, game_number: int | None) -> dict[str, Any]:
    if game_number is not None and not 1 <= game_number <= 9:
        raise PriorlineError(
            f"There is no game {game_number}. Give 1, or 2 for a doubleheader's second game."
        )
    changes = {"line": line, "date": None if date is None else as_day(date), "game_number": game_number}
    return {name: value for name, value in changes.items() if value is not None}


def _with_leg_changed(entry: Entry, number: int | None, changes: dict[str, Any]) -> Sequence[Leg]:
    legs = list(entry.legs)
    index = 0 if number is None and len(legs) == 1 else (number or 0) - 1
    if not 0 <= index < len(legs):
        raise PriorlineError(f"Say which leg of bet {entry.id} it is, with --leg from 1 to {len(legs)}.")
    leg = legs[index]
    if "result" in changes and leg.market != "prop":
        raise PriorlineError("The score settles that leg. If your book differs, give the bet's --payout.")
    if "line" in changes:
        check_line(leg.market, changes["line"])
    if leg.market != "prop" and changes.keys() - {"leg_price"}:
        changes = dict.fromkeys(SETTLEMENT) | changes
    if changes.keys() & {"date", "game_number"}:  # the bettor has named the game, so its number holds
        changes |= {"start_time": None, "meetings": NAMED_BY_BETTOR if "game_number" in changes else None}
    legs[index] = leg._replace(**changes)
    return legs


def _entry(id: int) -> Entry:
    for entry in read_entries():
        if entry.id == id:
            return entry
    raise PriorlineError(f"The ledger has no bet {id}. `priorline ledger list` shows the ids.")
