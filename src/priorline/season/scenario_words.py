"""A path of results in the words that leagues publish: "a win and a Chargers loss or tie"."""

from collections.abc import Callable, Sequence

from priorline.core.races import FIRST_SEED
from priorline.scores.table import Ending
from priorline.season.open_games import places_of
from priorline.season.proofs import Prover

ENDINGS = {
    Ending.REGULATION: "in regulation",
    Ending.OVERTIME: "in overtime",
    Ending.SHOOTOUT: "in a shootout",
}


def result_words(prover: Prover, team: int, path: Sequence[int], name_of: Callable[[str], str]) -> str:
    """Each game is told from the side of the team, or else of its nearer rival."""
    rivals, middle = (
        prover.format.race.rivals(team, FIRST_SEED),
        (prover.low + prover.high) / prover.available,
    )
    phrases = []
    for game, results in enumerate(path):
        if results == prover.any_result:
            continue
        sides = prover.sides[game].tolist()
        subject = min(
            sides, key=lambda side: (side != team, not rivals[side], abs(middle[side] - middle[team]))
        )
        name = "" if subject == team else f"{name_of(prover.format.teams[subject])} "
        others = prover.any_result & ~results
        but_one = prover.format.points.overtime_loss and others.bit_count() == 1
        words = name + _results(prover, others if but_one else results, sides.index(subject))
        if sum(subject in other for other in prover.sides[: len(path)].tolist()) > 1:
            day, number = prover.fixtures.select("date", "game_number").row(game)
            words += f" on {day}" if number == 1 else f" in game {number} on {day}"
        words = f"{'an' if words[0] in 'AEIO' else 'a'} {words}"
        phrases.append((subject != team, f"anything but {words}" if but_one else words))
    *first, last = [words for _, words in sorted(phrases, key=lambda phrase: phrase[0])] or ["any result"]
    return f"{', '.join(first)} and {last}" if first else last


def _results(prover: Prover, results: int, side: int) -> str:
    allowed, words = prover.results[places_of(results)].tolist(), []
    tie = "draw" if prover.format.by_points else "tie"
    for word, lead in (("win", 1), ("loss", -1), (tie, 0)):
        endings = sorted(row[2] for row in allowed if row[side] - row[1 - side] == lead)
        if endings and prover.format.points.overtime_loss and lead and len(endings) < len(Ending):
            words.append(f"{word} {' or '.join(ENDINGS[ending] for ending in endings)}")
        elif endings:
            words.append(word)
    return " or ".join(words)
