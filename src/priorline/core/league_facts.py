"""What each fact in a league.toml may be. Users write such files too."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple


class FactType(NamedTuple):
    description: str
    holds: Callable[[Any], bool]


def _of_type(kind: type, description: str) -> FactType:
    return FactType(description, lambda value: isinstance(value, kind))


def _whole(least: int, most: int) -> FactType:
    description = f"a whole number from {least} to {most:,}"
    return FactType(description, lambda value: type(value) is int and least <= value <= most)


def _one_of(*choices: str) -> FactType:
    return FactType(f"one of {', '.join(choices)}", lambda value: value in choices)


def _pair(kind: FactType) -> FactType:
    return FactType(
        f"a list of two, each {kind.description}",
        lambda value: isinstance(value, list) and len(value) == 2 and all(map(kind.holds, value)),
    )


def _is_by_season(value: object) -> bool:
    return isinstance(value, dict) and all(
        key.isdecimal() and SEASON_LENGTH.holds(value[key]) for key in value
    )


TEXT, FLAG = _of_type(str, "text in quotes"), _of_type(bool, "true or false")
LIST, TABLE = _of_type(list, "a list"), _of_type(dict, "a table")
NUMBER = FactType("a number", lambda value: type(value) in (int, float))
MONTH, SEASON_LENGTH = _whole(1, 12), _whole(1, 1_000)

KINDS = {
    **dict.fromkeys(("name", "unit", "time_zone", "starter", "credit", "sources.seasons"), TEXT),
    **dict.fromkeys(("ties", "tie_is_push", "named_by_end", "double_round_robin"), FLAG),
    **dict.fromkeys(("numbered_weeks", "home_first", "lower_divisions", "postseason_in_record"), FLAG),
    **dict.fromkeys(("teams", "clubs", "defunct", "interrupted", "sources"), TABLE),
    **dict.fromkeys(("tiebreakers", "sources.scoreboards"), LIST),
    "record": _one_of("W-L", "W-L-T", "W-D-L", "W-L-OTL"),
    "slate_days": _whole(1, 31),
    "usual_scores": _pair(NUMBER),
    "new_season_month": MONTH,
    "months": _pair(MONTH),
    "season_lengths": FactType("a table of games by season, as in { 2020 = 38 }", _is_by_season),
    "sources.past_seasons": _whole(0, 100),
    "sources.line_days": _whole(0, 10_000),
}


def check_facts(facts: Mapping[str, Any], prefix: str = "") -> None:
    """Raise a ValueError that names the first fact of the wrong kind."""
    for name, value in facts.items():
        if (kind := KINDS.get(prefix + name)) and not kind.holds(value):
            raise ValueError(f"{prefix}{name} is {value!r}, and should be {kind.description}")
        if isinstance(value, dict) and not prefix:
            check_facts(value, f"{name}.")
