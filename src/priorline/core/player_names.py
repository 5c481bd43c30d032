"""Who is who. Sources give one player different ids and spellings, and two players may share a name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from priorline.core.names import fold
from priorline.errors import PriorlineError

SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "v"})
REMARK = re.compile(r"\(.*\)")


class Mention(NamedTuple):
    player_id: str | None
    name: str
    team: str
    role: int | None


class Spelling(NamedTuple):
    full: str
    initial: str  # empty if only a surname is given
    surname: str


@lru_cache(maxsize=1 << 15)
def spelling(name: str) -> Spelling:
    """A name without accents, punctuation or "Jr.". "Last, First" is turned around."""
    last, _, first = REMARK.sub("", name).partition(",")
    text = last if fold(first) in SUFFIXES else f"{first} {last}"
    words = [word for word in map(fold, text.replace(".", " ").split()) if word] or [name]
    if len(words) > 1 and words[-1] in SUFFIXES:
        words.pop()
    return Spelling("".join(words), words[0][0] if len(words) > 1 else "", words[-1])


class Directory:
    """Players, numbered in the order of their first mention."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._by_id: dict[str, int] = {}
        self._issuers: list[set[str]] = []
        self._roles: list[set[int | None]] = []
        self._index: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)

    def add(self, *mentions: Mention) -> int:
        """The number of the one player that these mention, who is new if none of them finds anybody."""
        player = next((found for it in mentions if (found := self.find(it)) is not None), len(self.names))
        if player == len(self.names):
            self.names.append(mentions[0].name)
            self._issuers.append(set())
            self._roles.append(set())
        for mention in mentions:
            if mention.player_id:
                self._by_id[mention.player_id] = player
                self._issuers[player].add(mention.player_id.partition(":")[0])
            self.names[player] = fuller_name(mention.name, self.names[player])
            self._roles[player].add(mention.role)
            for key in _keys(mention):
                self._index[key].add(player)
        return player

    def find(self, mention: Mention) -> int | None:
        """The player with this id, or else the only one whom the name, team and role fit."""
        if mention.player_id in self._by_id:
            return self._by_id[mention.player_id]
        issuer = mention.player_id and mention.player_id.partition(":")[0]
        for key in _keys(mention):
            # One issuer's two ids are two players.
            fitting = [it for it in self._index.get(key, ()) if issuer not in self._issuers[it]]
            if mention.role is not None and (len(fitting) > 1 or key[0] in ("initial", "anywhere")):
                fitting = [it for it in fitting if mention.role in self._roles[it]]
            if key[0] == "initial":
                fitting = [it for it in fitting if _may_be_short_for(mention.name, self.names[it])]
            if fitting:
                return fitting[0] if len(fitting) == 1 else None
        return None


def fuller_name(name: str, other: str) -> str:
    """The first name, unless it starts with an initial and the other does not."""
    return other if name[1:2] == "." and other[1:2] not in (".", "") else name


def _keys(mention: Mention) -> Iterable[tuple[str, ...]]:
    """The ways to look a player up, surest first."""
    full, initial, surname = spelling(mention.name)
    if mention.player_id:
        yield "id", mention.player_id.partition(":")[2], surname
    yield "name", mention.team, full
    yield "initial", mention.team, initial, surname
    if len(full) > len(surname) + 1:
        yield "anywhere", full


def _may_be_short_for(one: str, other: str) -> bool:
    """Whether two first names with one initial can be one: "S." and "Sam", or "Mike" and "Michael"."""
    first, second = (name.full.removesuffix(name.surname) for name in map(spelling, (one, other)))
    short, long = sorted((first, second), key=len)
    return long.startswith(short) or (short[:2] == long[:2] and len(long) - len(short) > 1)


def player_named(text: str, players: Mapping[int, tuple[str, str]]) -> int:
    """The one of these players, each a name and a team, whom a user means. "Name (TEAM)" settles a tie."""
    wanted, remark = spelling(text[:100]), REMARK.search(text)
    spellings = {number: spelling(name) for number, (name, _) in players.items()}
    fitting = [number for number, it in spellings.items() if it.full == wanted.full] or [
        number
        for number, it in spellings.items()
        if it.surname == wanted.surname
        and wanted.initial in ("", it.initial)
        and _may_be_short_for(text, players[number][0])
    ]
    if remark and len(fitting) > 1:
        fitting = [it for it in fitting if fold(players[it][1]) == fold(remark.group())] or fitting
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        options = ", ".join("{} ({})".format(*players[number]) for number in fitting[:8])
        raise PriorlineError(f"{text!r:.60} could be several players. Write one of: {options}.")
    names = {spellings[number].full: name for number, (name, _) in players.items()}
    nearest = ", ".join(names[name] for name in get_close_matches(wanted.full, names, cutoff=0))
    raise PriorlineError(f"{text!r:.60} has played in no recent game. The nearest names are: {nearest}.")
