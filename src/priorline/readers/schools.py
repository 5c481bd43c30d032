"""One school under the names that different publishers give it."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from priorline.core.names import name_key


def same_schools(names: Iterable[str], teams: Iterable[str]) -> dict[str, str]:
    """The team that each name means, where it is another spelling of exactly one of them."""
    spelled: dict[str, list[str]] = defaultdict(list)
    for team in teams:
        spelled[_school_key(team)].append(team)
    return {name: found[0] for name in names if len(found := spelled[_school_key(name)]) == 1}


def _school_key(name: str) -> str:
    """Digits are kept, so that "Team 1" is no spelling of "Team 2"."""
    return _usual_keys().get(name_key(name), name_key(name)) + "".join(filter(str.isdigit, name))


@cache
def _usual_keys() -> dict[str, str]:
    rows = tomllib.loads((files("priorline.leagues") / "schools.toml").read_text("utf-8"))["spellings"]
    return {name_key(name): name_key(row[0]) for row in rows for name in row}
