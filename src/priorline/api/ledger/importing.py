"""Adding a history of bets to the ledger, once."""

import datetime
import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from priorline.api.inputs import stored_league
from priorline.api.ledger.games import LedgerGames
from priorline.core.bets import GameBet, Ticket
from priorline.core.league import MAJOR_LEAGUES, get_league
from priorline.core.names import book_key, fold
from priorline.core.teams import Aliases
from priorline.errors import PriorlineError, warn
from priorline.market.ledger import LISTED, leg_in_words, settlement_of
from priorline.market.ledger_export import entry_from
from priorline.market.settling import GRADES
from priorline.readers.bets.history import SheetBet, is_export, read_history, rows_of, sheet_bets
from priorline.readers.bets.parser import BetParser
from priorline.readers.sheets import Source
from priorline.readers.tables import Table
from priorline.store.ledger import Entry, Leg, insert_entries, read_entries, update_entry
from priorline.store.settings import Settings, read_settings

DAYS_AHEAD = 6  # a game may be this long after the day on which its bet, or a parlay, is dated
SAME_PAYOUT = 0.01  # as a share of the stake: books and sheets round prices
MAX_NAMED = 20  # rows in a warning about bets that were kept

# The kinds of bet that scores can settle, as sheets name them, with the markets that each may be.
_MONEYLINES = ("moneyline", "moneyline_3way")
TYPES: dict[str, tuple[str, ...] | None] = {
    **dict.fromkeys(
        ("", "single", "straight", "live", "freebet", "bonusbet", "future", "futures", "outright")
    ),
    **dict.fromkeys(("parlay", "sgp", "samegameparlay", "accumulator", "acca", "double", "treble", "teaser")),
    **dict.fromkeys(("correctscore", "winningmargin", "btts", "bothteamstoscore")),
    **dict.fromkeys(("moneyline", "ml", "h2h", "1x2", "matchresult"), _MONEYLINES),
    **dict.fromkeys(
        ("spread", "pointspread", "ats", "runline", "puckline", "handicap", "asianhandicap"), ("spread",)
    ),
    **dict.fromkeys(("total", "totals", "overunder", "ou"), ("total",)),
    "teamtotal": ("home_total", "away_total"),
}
_PARLAYS = ("parlay", "sgp", "samegameparlay", "accumulator", "acca", "double", "treble", "teaser")


class ReadBet(NamedTuple):
    place: str
    entry: Entry
    games: LedgerGames | None  # to settle it from
    result: str | None  # as the file has it
    payout: float | None = None


@dataclass
class HistoryReader:
    """Turns rows into bets. Each league's games are loaded when a row first needs them."""

    given: LedgerGames | None
    league: str | None
    aliases: Aliases
    offline: bool
    settings: Settings = field(default_factory=read_settings)
    now: datetime.datetime = field(default_factory=lambda: datetime.datetime.now(datetime.UTC))
    refused: list[str] = field(default_factory=list)
    unmatched: dict[str, str] = field(default_factory=dict)  # by uid, why scores cannot settle the bet
    _stored: dict[str, LedgerGames | PriorlineError] = field(default_factory=dict)
    _repeats: Counter[str] = field(default_factory=Counter)

    def exported(self, table: Table) -> Iterator[ReadBet]:
        for place, row in rows_of(table, LISTED.names()):
            try:
                entry = entry_from(row)
            except PriorlineError as error:
                self.refused.append(f"{place}: {error}")
                continue
            games = self.given if self.given and all(map(self.given.holds, entry.legs)) else None
            first = entry.legs[0]
            if not games and "source" not in table and first.league:
                found = self._games_of(first.league)
                games = found if isinstance(found, LedgerGames) else None
            if games:
                entry = entry._replace(
                    legs=tuple(leg._replace(source=games.source_json) for leg in entry.legs)
                )
            yield ReadBet(place, entry, games, row["result"] if row["result"] in (*GRADES, "void") else None)

    def typed(self, table: Table) -> Iterator[ReadBet]:
        for place, row in sheet_bets(table):
            try:
                if isinstance(row, PriorlineError):
                    raise row
                yield self._typed(place, row)
            except PriorlineError as error:
                self.refused.append(f"{place}: {error}")

    def _typed(self, place: str, row: SheetBet) -> ReadBet:
        price = self.settings.net_price(row.price, row.book, row.fee, row.commission)
        identity = repr(
            (row.date, row.words.casefold(), row.game, round(row.price, 2), row.stake, fold(row.book or ""))
        )
        self._repeats[identity] += 1  # two like rows are two bets
        uid = hashlib.sha256(f"{identity}{self._repeats[identity]}".encode()).hexdigest()[:32]
        code = stored_league(fold(row.league or self.league or "")) or (
            None if row.league else _league_of(row)
        )
        games = (
            self.given
            if self.given and (not code or self.given.code in (None, code))
            else self._games_of(code)
        )
        try:
            if isinstance(games, PriorlineError):
                raise games
            ticket = _ticket(row, games.parser)
            legs, teaser = _legs(row, ticket, games), ticket.teaser
        except PriorlineError as error:
            is_prop = "prop" in row.type or row.type not in TYPES
            if isinstance(games, LedgerGames) and not (is_prop or row.result):
                raise PriorlineError(f"{error} If it is a prop, write prop in a column `type`.") from None
            if not is_prop:
                self.unmatched[uid] = f"{place}: {error}"
            words = f"{row.game}: {row.words}" if row.game else row.words
            legs, teaser = [Leg("prop", row.date, code, prop=words)], None
        listed = None if price == row.price else row.price
        entry = Entry(
            tuple(legs), uid, self.now, price, row.stake, None, listed, teaser, row.free, row.book, row.note
        )
        return ReadBet(
            place,
            entry,
            games if isinstance(games, LedgerGames) and legs[0].prop is None else None,
            row.result,
            row.payout,
        )

    def _games_of(self, code: str | None) -> LedgerGames | PriorlineError:
        if code is None:
            return PriorlineError(
                "Its league is not known. Give a column `league`, or name a file of its games."
            )
        if code not in self._stored:
            try:
                self._stored[code] = replace(
                    LedgerGames.load(code, offline=self.offline), aliases=self.aliases
                )
            except PriorlineError as error:
                self._stored[code] = error
        return self._stored[code]


def import_bets(
    file: Source,
    given: LedgerGames | None,
    *,
    league: str | None,
    columns: Mapping[str, str] | None,
    aliases: Aliases,
    offline: bool,
) -> list[Entry]:
    """The bets that were added. A bad row is named, and can be mended and imported with the same file."""
    reader, bets, typed = HistoryReader(given, league, aliases, offline), list[ReadBet](), set[str]()
    for table in read_history(file, LISTED.names(), columns):
        read = list(reader.exported(table) if is_export(table) else reader.typed(table))
        typed |= set() if is_export(table) else {bet.entry.uid for bet in read}
        bets += read
    disputes: dict[str, str] = {}
    entries = {bet.entry.uid: _as_stated(bet, disputes) for bet in _settled(bets)}
    # A bet that is in the ledger under another uid, as when it was also typed in, stands for one like row.
    kept = {entry.uid: entry for entry in read_entries()}
    spare = Counter(_likeness(entry) for uid, entry in kept.items() if uid not in entries)
    new = []
    for uid, entry in entries.items():
        if uid in kept:
            _fill_in(kept[uid], entry)
        elif uid in typed and spare[_likeness(entry)]:
            spare[_likeness(entry)] -= 1
        else:
            new.append(entry)
    added = insert_entries(new)
    for heading, reasons in (
        ("Kept as props, which scores do not settle", reader.unmatched),
        ("The file's result is kept, though the score differs", disputes),
    ):
        if named := [f"{reasons[entry.uid]} (bet {entry.id})" for entry in added if entry.uid in reasons]:
            more = [f"({len(named) - MAX_NAMED:,} more like it.)"] * (len(named) > MAX_NAMED)
            warn("\n  ".join([f"{heading}:", *named[:MAX_NAMED], *more]))
    if reader.refused:
        warn("\n  ".join(["Not imported. Fix these rows and import the file again:", *reader.refused]))
    return added


def _ticket(row: SheetBet, parser: BetParser) -> Ticket:
    if row.type not in TYPES:
        raise PriorlineError(f"Scores do not settle a bet of the type {row.type!r:.30}.")
    words, markets = row.words, TYPES[row.type]
    if row.type in _PARLAYS and not re.search(r";| \+ ", words):
        words = re.sub(r", | / | & ", "; ", words)
    elif row.type == "teamtotal" and " team " not in words.lower():
        words = re.sub(r"(?i) (?=(over|under|o|u) ?\d)", " team ", words, count=1)
    try:
        ticket = parser.ticket(words)
    except PriorlineError:
        if not row.game:
            raise
        ticket = parser.ticket(f"{row.game}: {words}")
    first = leg.selection if isinstance(leg := ticket.legs[0], GameBet) else leg
    if (
        (markets and first.market not in markets)
        or (row.type in _PARLAYS and len(ticket.legs) == 1)
        or (row.type == "teaser" and not ticket.teaser)
    ):
        raise PriorlineError(f"{row.words!r:.60} does not read as a bet of the type {row.type!r}.")
    return ticket


def _legs(row: SheetBet, ticket: Ticket, games: LedgerGames) -> list[Leg]:
    legs = games.legs_of(ticket, row.date)
    days = min(games.league.slate_days - 1, DAYS_AHEAD) if row.on_game_day and len(legs) == 1 else DAYS_AHEAD
    for leg, written in zip(legs, ticket.legs, strict=True):
        if (leg.date - row.date).days > days and not getattr(written, "date", None):
            raise PriorlineError(f"{leg_in_words(leg)} has no game on {row.date}. The next is on {leg.date}.")
    return legs


def _league_of(row: SheetBet) -> str | None:
    """The one league in which the row's words name a team."""
    fitting = []
    for code in MAJOR_LEAGUES:
        try:
            _ticket(row, _parser(code))
            fitting.append(code)
        except PriorlineError:
            continue
    return fitting[0] if len(fitting) == 1 else None


@cache
def _parser(code: str) -> BetParser:
    return BetParser(get_league(code).teams, get_league(code))


def _settled(bets: list[ReadBet]) -> Iterator[ReadBet]:
    sources = {id(bet.games): bet.games for bet in bets if bet.games}
    legs = {
        key: iter(games.settle([leg for bet in bets if bet.games is games for leg in bet.entry.legs]))
        for key, games in sources.items()
    }
    for bet in bets:
        own = tuple(next(legs[id(bet.games)]) for _ in bet.entry.legs) if bet.games else bet.entry.legs
        yield bet._replace(entry=bet.entry._replace(legs=own))


def _as_stated(bet: ReadBet, disputes: dict[str, str]) -> Entry:
    """The bet with the file's result and payout, where those are not what the games give."""
    entry, by_score = bet.entry, settlement_of(bet.entry).result
    if bet.result not in (None, by_score):
        entry = entry._replace(ruling=bet.result, payout=bet.payout if bet.result == "cashed_out" else None)
        if {bet.result, by_score} <= GRADES.keys():
            disputes[entry.uid] = f"{bet.place}: {bet.result}, but {by_score} by the score."
    if bet.result == "won" and bet.payout is not None and bet.payout > entry.stake * (not entry.free):
        paid = settlement_of(entry).paid or 0.0
        # A column of returns may hold the winnings alone.
        if min(abs(bet.payout / entry.stake - each) for each in (paid, paid - 1)) > SAME_PAYOUT:
            entry = entry._replace(payout=bet.payout)
    return entry


def _likeness(entry: Entry) -> object:
    legs = frozenset((leg.date, leg.game_number, leg_in_words(leg).casefold()) for leg in entry.legs)
    return legs, round(entry.listed_price or entry.price), entry.stake, book_key(entry.book or "")


def _fill_in(kept: Entry, read: Entry) -> None:
    """A bet that was imported before gains the result, or the game, that it lacked then."""
    is_open = settlement_of(kept).result == "open"
    changes = (
        {"ruling": read.ruling, "payout": read.payout} if is_open and (read.ruling or read.payout) else {}
    )
    found = read.legs if kept.legs[0].prop and not read.legs[0].prop else None
    if kept.id and (changes or found):
        update_entry(kept.id, changes | ({"teaser": read.teaser} if found else {}), found)
