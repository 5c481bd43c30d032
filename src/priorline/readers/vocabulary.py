"""What a heading can mean, by the words and patterns of vocabulary.toml."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple

MAX_WORDS = 5  # in a heading

Words = tuple[str, ...]  # sorted


class Meaning(NamedTuple):
    rank: tuple[int, int]  # of two headings for a field, the lower is the likelier
    field: str
    guess: Mapping[str, Any] | None = None  # what the cells must look like, if the heading leaves doubt


def load(name: str) -> dict[str, Any]:
    return tomllib.loads((files("priorline.readers") / name).read_text("utf-8"))


VOCABULARY = load("vocabulary.toml")


def by_spelling(meanings: Mapping[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in meanings.items() for spelling in spellings.split()}


def _patterns() -> Iterator[tuple[str, list[str], Mapping[str, Any] | None]]:
    for field, patterns in VOCABULARY["fields"].items():
        yield field, patterns, None
    for field, patterns in VOCABULARY["lines"].items():
        yield field, [f"{pattern} {when}" for when in ("close", "") for pattern in patterns], None
        yield f"{field}_open", [f"{pattern} open" for pattern in patterns], None
    for field, guess in VOCABULARY["guesses"].items():
        yield field, guess["headings"], guess


@cache
def _index() -> tuple[dict[Words, list[Meaning]], dict[str, set[str]]]:
    """The meanings of each set of words, and the words that each spelling can be."""
    meanings, spellings = defaultdict(list), defaultdict(set)
    for field, patterns, guess in _patterns():
        for rank, pattern in enumerate(patterns, 100 * bool(guess)):
            choices = (choice.replace("?", "|").split("|") for choice in pattern.split())
            for chosen in product(*choices):
                words = tuple(sorted(filter(None, chosen)))
                meanings[words].append(Meaning((rank, len(words)), field, guess))
    for word in {word for words in meanings for word in words} | VOCABULARY["words"].keys():
        for spelling in VOCABULARY["words"].get(word, word).split():
            spellings[spelling].add(word)
    return dict(meanings), dict(spellings)


@cache
def cut(heading: str, most: int = MAX_WORDS) -> set[Words]:
    """Every way to cut a folded heading into known words."""
    if not heading or not most:
        return set() if heading else {()}
    spellings = _index()[1]
    return {
        tuple(sorted((word, *rest)))
        for end in range(1, len(heading) + 1)
        for word in spellings.get(heading[:end], ())
        for rest in cut(heading[end:], most - 1)
    }


@cache
def meanings(heading: str, sides: tuple[str, str]) -> list[Meaning]:
    """The fields that a folded heading may hold, where `sides` are the words for the two teams."""
    index, found = _index()[0], []
    for words in cut(heading):
        found += index.get(words, [])
        for side, word in zip(("home", "away"), sides, strict=True):
            others = [other for other in words if other != word]
            # A bare letter or digit, or a bare "id", names no team.
            if len(others) == len(words) - bool(word) and len(heading) > 1 and words != ("id",):
                sided = index.get(tuple(sorted(("SIDE", *others))), [])
                found += [each._replace(field=each.field.replace("SIDE", side)) for each in sided]
    return found
