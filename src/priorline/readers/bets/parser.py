"""Bets in words, such as "Chiefs -6.5" or "Lions at Chiefs over 44.5".

A bet names a team or a game, and then its terms. Teams are matched first, so that a name may hold any word.
"""

import datetime
import re
from collections.abc import Iterable, Iterator

from priorline.core.bets import Future, GameBet, Ticket, ticket_name
from priorline.core.league import League
from priorline.core.teams import Aliases, alias_of, team_key, unknown_team
from priorline.errors import PriorlineError
from priorline.readers.bets.terms import TermsError, read_terms
from priorline.readers.lines import parse_price

LONGEST_TEXT = 2_000
LONGEST_NAME = 8  # words
MAX_TEASER_POINTS = 21  # books go to 13 or 14 on "sweetheart" teasers

_SIGNS = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2014": "-", "½": ".5", "¼": ".25", "¾": ".75"})
# Whether a word between two teams says that the second is the host.
_JOINS = {"at": True, "@": True, "v": False, "v.": False, "vs": False, "vs.": False, "/": False}
_LINE = re.compile(r"[+-][\d.]|\d*\.\d")
_SLASH_BETWEEN_NAMES = re.compile(r"(?<=[^\W\d])/(?=\w)")
_BETWEEN_LEGS = re.compile(r"\s\+\s(?![\d.]+(?:\s|$))|\s*[;\n]\s*")
_TEASER = re.compile(r"(\d{1,2}(?:\.5)?)[ -]?(?:points?|pts?) teaser:?\s", re.IGNORECASE)
_PARLAY = re.compile(r"parlay:\s*", re.IGNORECASE)
_DETAIL = re.compile(
    r" (?:on (?P<date>\d{4}-\d\d-\d\d)|\(?game (?P<game>[1-9])\)?"
    r"|@ ?(?P<at>[+-]?[\d./]+c?|evens?)|\((?P<bracketed>[+-]\d{3,7}|\d+\.\d+)\))$",
    re.IGNORECASE,
)


class BetParser:
    """Reads bets on a league's teams. With `three_way`, a bet on a team alone loses on a draw."""

    def __init__(
        self, teams: Iterable[str], league: League, *, three_way: bool = False, aliases: Aliases = None
    ) -> None:
        self._teams = {team_key(team): team for team in teams}
        self._league, self._three_way, self._aliases = league, three_way, aliases
        self._known: dict[str, str | None] = {}

    def ticket(self, text: str) -> Ticket:
        """One bet, a parlay such as "Chiefs + Bills -3", or "6-point teaser: Chiefs -8 + Bills +2"."""
        texts, points = split_ticket(text)
        return make_ticket([self.bet(leg) for leg in texts], points)

    def bet(self, text: str, *, or_game: bool = False) -> GameBet | Future:
        """One bet. It may end with "on 2025-10-12", "game 2" or its price, as in "@ -110".

        With `or_game`, a game that is named with no side stands for a bet on its first team.
        """
        _check_length(text)
        words = " ".join((text if text.isascii() else text.translate(_SIGNS)).split())
        details: dict[str | None, str] = {}
        try:
            while detail := _DETAIL.search(words):
                kind = "price" if detail.lastgroup in ("at", "bracketed") else detail.lastgroup
                if kind in details:
                    raise TermsError(f"It gives its {kind} twice. Leave one out.")
                words, details[kind] = words[: detail.start()], detail[detail.lastgroup or 0]
            spaced = _SLASH_BETWEEN_NAMES.sub(" / ", words) if "/" in words else words
            bet = self._read(spaced.split(), or_game)
            return _with_details(bet, details) if details else bet
        except TermsError as error:
            raise PriorlineError(f"Cannot read the bet {text!r:.80}. {error}") from None

    def _read(self, words: list[str], or_game: bool) -> GameBet | Future:
        first_error = None
        for team, opponent, host, terms in self._subjects(words):
            try:
                return self._with_terms(team, opponent, host, terms, not opponent or (or_game and not terms))
            except TermsError as error:
                first_error = first_error or error
        raise first_error or self._no_team(words)

    def _subjects(self, words: list[str]) -> Iterator[tuple[str, str | None, str | None, list[str]]]:
        """Each way to read a team or a game from the first words: team, opponent, host and other words."""
        for team, rest in self._leading_teams(words):
            if not rest or rest[0].lower() not in _JOINS:
                yield team, None, None, rest
                continue
            opponents = list(self._leading_teams(rest[1:]))
            if not opponents:
                raise self._no_team(rest[1:])
            for opponent, terms in opponents:
                if opponent == team:
                    raise TermsError("A team cannot play itself.")
                yield team, opponent, opponent if _JOINS[rest[0].lower()] else None, terms

    def _with_terms(
        self, team: str, opponent: str | None, host: str | None, words: list[str], backs_team: bool
    ) -> GameBet | Future:
        if opponent:  # as in "Lions at Chiefs: Chiefs -3"
            for backed, rest in self._leading_teams(words):
                if backed in (team, opponent):
                    team, opponent, words, backs_team = (
                        backed,
                        team if backed == opponent else opponent,
                        rest,
                        True,
                    )
                    break
        try:
            terms = read_terms(" ".join(words).lower(), backs_team, self._three_way)
        except TermsError as error:
            other = ticket_name(opponent, self._league) if opponent else "OPPONENT"
            message = (
                str(error).replace("{team}", ticket_name(team, self._league)).replace("{opponent}", other)
            )
            raise TermsError(message) from None
        if isinstance(terms, Future):
            return terms._replace(team=team)
        return GameBet(terms, team, opponent, None if host is None else "home" if host == team else "away")

    def _leading_teams(self, words: list[str]) -> Iterator[tuple[str, list[str]]]:
        """The teams that the first words name, longest name first, each with the words that follow."""
        for length in range(_longest_name(words), 0, -1):
            name = " ".join(words[:length])
            if name not in self._known:
                self._known[name] = self._team(name)
            if team := self._known[name]:
                yield team, words[length:]

    def _team(self, name: str) -> str | None:
        last = name.rpartition(" ")[2]
        if last != name and not any(map(str.isalnum, last)):
            return None
        name = alias_of(name.rstrip(":,"), self._aliases)
        return self._teams.get(team_key(self._league.team_code(name) or name))

    def _no_team(self, words: list[str]) -> TermsError:
        name = re.split(
            r"(?i)(?:^| )(?:[+-]?[\d.]+(?: |$)|(?:at|vs?|over|under|draw|team|by)\b)", " ".join(words)
        )[0]
        if not name:
            return TermsError(
                'Name the team or game first, as in "Chiefs -6.5" or "Lions at Chiefs over 44.5".'
            )
        return TermsError(unknown_team(name, self._teams.values(), self._league))


def split_ticket(text: str) -> tuple[list[str], float | None]:
    """The words of each leg, and a teaser's points."""
    _check_length(text)
    heading = _TEASER.match(text := text.strip()) or _PARLAY.match(text)
    points = float(heading[1]) if heading and heading.groups() else None
    return _BETWEEN_LEGS.split(text[heading.end() if heading else 0 :]), points


def make_ticket(legs: Iterable[GameBet | Future], teaser: float | None = None) -> Ticket:
    """A teaser's legs are given at the book's usual lines, which this moves."""
    legs = tuple(legs)
    if teaser is None:
        return Ticket(legs)
    if not 0 < teaser <= MAX_TEASER_POINTS or teaser % 0.5:
        raise PriorlineError(
            f"A teaser of {teaser:g} points is not offered. Give whole or half points, such as 6."
        )
    teased = [
        leg._replace(selection=leg.selection.teased(teaser))
        for leg in legs
        if isinstance(leg, GameBet) and leg.selection.market in ("spread", "total")
    ]
    if len(teased) < max(len(legs), 2):
        raise PriorlineError(
            "A teaser has two or more legs, each a spread or a total at its line before the tease, "
            'such as "Chiefs -8" and "Bills +2".'
        )
    return Ticket(tuple(teased), teaser)


def _longest_name(words: list[str]) -> int:
    """A name ends before a line. Names are compared without punctuation, but "Team -1" is not "Team 1"."""
    for index, word in enumerate(words[1:LONGEST_NAME], 1):
        if _LINE.match(word):
            return index
    return min(len(words), LONGEST_NAME)


def _check_length(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise PriorlineError(f"The bet {text!r:.40} is longer than {LONGEST_TEXT:,} characters.")


def _with_details(bet: GameBet | Future, details: dict[str | None, str]) -> GameBet | Future:
    if price := details.get("price"):
        bet = bet._replace(price=parse_price(price))
    if isinstance(bet, Future):
        if details.keys() & {"date", "game"}:
            raise TermsError("A bet on a season or a series has no date or game number.")
        return bet
    try:
        date = datetime.date.fromisoformat(details["date"]) if "date" in details else None
    except ValueError:
        raise TermsError('That date does not exist. Write it as "on 2025-10-12".') from None
    return bet._replace(date=date, game_number=int(details["game"]) if "game" in details else None)
