"""The shape of a knockout tournament: a league's playoffs, or any field of seeded teams."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from typing import NamedTuple

from priorline.errors import PriorlineError

PLAY_IN = 0  # the number of the round before the first
HOSTS = {1: "H", 3: "HAH", 5: "HHAAH", 7: "HHAAHAH", 9: "HHAAHAHAH"}  # the usual order, by a series' length
LAST_ROUNDS = {1: "Final", 2: "Semifinals", 3: "Quarterfinals"}


class Advantage(IntEnum):
    """Who has home advantage in a series."""

    SEED = auto()
    RECORD = auto()
    LOT = auto()


class Round(NamedTuple):
    """In each conference the teams in a pair of slots meet, and the winner takes the first of the two.

    Slots count from 1 and start as the seeds. With no pairs, the two conferences' first slots meet.
    """

    name: str
    pairs: Sequence[Sequence[int]]
    sites: str  # of each possible game, for the side with the advantage: Home, Away or Neutral
    advantage: Advantage = Advantage.SEED
    reseed: bool = False  # the survivors are first put back in the order of their seeds
    hosting_seeds: int | None = None  # only so many of the top seeds may host; others meet at a neutral site

    @property
    def wins_needed(self) -> int:
        return len(self.sites) // 2 + 1


class Match(NamedTuple):
    """One game or series. Its slots count from 0, through all the conferences."""

    round: int
    high: int  # where the winner goes
    low: int
    reseeded: tuple[int, ...]  # slots whose teams are first sorted by seed
    eliminates: bool  # otherwise the loser has another chance


@dataclass(frozen=True)
class Bracket:
    rounds: tuple[Round, ...]  # the first is the play-in, which may have no pairs
    first_slots: tuple[int, ...] = (0,)  # of each conference

    @cached_property
    def matches(self) -> list[Match]:
        """In the order of play."""
        planned: list[tuple[int, int, int, tuple[int, ...]]] = []
        for number, round in enumerate(self.rounds):
            if number != PLAY_IN and not round.pairs:
                planned.append((number, self.first_slots[0], self.first_slots[1], ()))
            for first in self.first_slots:
                pairs = [(first + high - 1, first + low - 1) for high, low in round.pairs]
                survivors = tuple(sorted(slot for pair in pairs for slot in pair)) if round.reseed else ()
                planned += [(number, *pair, survivors if pair == pairs[0] else ()) for pair in pairs]
        last_match = {slot: index for index, match in enumerate(planned) for slot in match[1:3]}
        return [Match(*match, last_match[match[2]] == index) for index, match in enumerate(planned)]

    @cached_property
    def slots(self) -> list[int]:
        """Those whose teams take part."""
        return sorted({slot for match in self.matches for slot in (match.high, match.low)})

    def changes_pairings(self, index: int) -> bool:
        """Whether a match does more than fill one slot: its loser plays on, or its winner is seeded again."""
        match = self.matches[index]
        return not match.eliminates or any(
            match.high in later.reseeded for later in self.matches[index + 1 :]
        )

    def stages(self, first: str) -> dict[str, str]:
        """The columns of the chances of reaching each round and of the title, with their headings."""
        headings = [round.name for round in self.rounds[1:]]
        names = [first, *(f"round_{number}" for number in range(2, len(headings))), "final"]
        return dict(zip(names[: len(headings)], headings, strict=True)) | {"title": "Title"}


def knockout(
    pairs_by_round: Sequence[Sequence[Sequence[int]]],
    *,
    play_in: Sequence[Sequence[int]] = (),
    best_of: int | Sequence[int] = 1,
    hosted_rounds: int = 0,
    hosting_seeds: int | None = None,
) -> Bracket:
    """A bracket with the usual names of rounds. The last length in `best_of` holds for later rounds too."""
    lengths = [best_of] if isinstance(best_of, int) else list(best_of)
    count = len(pairs_by_round)
    if not 0 < len(lengths) <= count or not set(lengths) <= set(HOSTS):
        raise PriorlineError(
            f"Cannot play series of {', '.join(map(str, lengths))} games in {count} rounds. "
            f"Give one odd number up to {max(HOSTS)}, or one for each round."
        )
    if hosted_rounds < 0 or (hosting_seeds is not None and (hosting_seeds < 1 or not hosted_rounds)):
        raise PriorlineError("Give 1 or more hosted rounds, and then 1 or more hosting seeds.")
    rounds = [Round("Play-in", play_in, "H" if hosted_rounds else "N", hosting_seeds=hosting_seeds)]
    for index, pairs in enumerate(pairs_by_round):
        length, left = lengths[min(index, len(lengths) - 1)], count - index
        sites = HOSTS[length] if index < hosted_rounds else "N" * length
        name = LAST_ROUNDS.get(left, f"Round of {2**left if index else len(pairs) + 2 ** (left - 1)}")
        rounds.append(Round(name, pairs, sites, hosting_seeds=hosting_seeds))
    return Bracket(tuple(rounds))


def seeded_pairs(seeds: int) -> list[list[tuple[int, int]]]:
    """Each round's pairs when the best seed meets the worst. The best seeds have any byes."""
    rounds, order = [], [1]
    while len(order) < seeds:
        pairs = [(seed, 2 * len(order) + 1 - seed) for seed in order]
        rounds.append([pair for pair in pairs if pair[1] <= seeds])
        order = [seed for pair in pairs for seed in pair]
    return rounds[::-1]
