"""From a field of seeded teams to the pairs of slots that meet in each round."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from priorline.errors import PriorlineError
from priorline.readers.tournament_field import Entrant
from priorline.season.bracket import seeded_pairs

Pairs = list[tuple[int, int]]  # of entrants, counted from 1


class Draw(NamedTuple):
    play_in: Pairs
    rounds: list[Pairs]


def draw_by_seeds(entrants: Sequence[Entrant]) -> Draw:
    """In a region the best seed meets the worst, and two teams with one seed meet first.

    The first region's winner meets the second's, and the third's the fourth's.
    """
    regions: dict[str | None, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for slot, entrant in enumerate(entrants, 1):
        regions[entrant.region][entrant.seed].append(slot)
    if len(regions).bit_count() != 1:
        raise PriorlineError(f"The field has {len(regions)} regions. A bracket needs 1, 2, 4 or 8.")
    play_in: Pairs = []
    from_the_end: dict[int, Pairs] = defaultdict(list)
    for region, seeds in regions.items():
        if sorted(seeds) != list(range(1, len(seeds) + 1)) or max(map(len, seeds.values())) > 2:
            raise PriorlineError(
                f"The seeds{f' of {region}' if region else ''} must run from 1 with no gap, each with one "
                "team or two that play in. Where seeds repeat by region, add a column `region`."
            )
        play_in += [(slots[0], slots[1]) for slots in seeds.values() if len(slots) == 2]
        for back, pairs in enumerate(seeded_pairs(len(seeds))[::-1]):
            from_the_end[back] += [(seeds[high][0], seeds[low][0]) for high, low in pairs]
    rounds, winners = list(from_the_end.values())[::-1], [seeds[1][0] for seeds in regions.values()]
    while len(winners) > 1:
        rounds.append(list(zip(winners[::2], winners[1::2], strict=True)))
        winners = winners[::2]
    return Draw(play_in, rounds) if rounds else Draw([], [play_in])


def draw_by_slots(entrants: Sequence[Entrant], games: Mapping[str, tuple[str, str]]) -> Draw:
    """Kaggle names a game of the third round R3 and so on, and a play-in game by the seed at stake."""
    slots = {entrant.label: slot for slot, entrant in enumerate(entrants, 1)}
    rounds: dict[str, Pairs] = defaultdict(list)
    for name in sorted(games, key=lambda name: (name.startswith("R"), name)):
        if len(slots.keys() & games[name]) < 2:
            raise PriorlineError(
                f"The slot {name!r:.20} names a seed that is not in the field, or is used twice."
            )
        strong, weak = (slots.pop(side) for side in games[name])
        slots[name] = strong
        rounds[name[:2] if name.startswith("R") else ""].append((strong, weak))
    if len(slots) != 1:
        raise PriorlineError("The slots do not bring the whole field down to one winner. Check their season.")
    return Draw(rounds.pop("", []), list(rounds.values()))
