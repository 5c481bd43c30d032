"""A league's alignment and playoff rules in a given season, as written in formats/."""

import tomllib
from functools import cache, reduce
from importlib.resources import files
from typing import Any

from priorline.leagues.league import League


@cache
def format_document(league: League) -> dict[str, Any]:
    return tomllib.loads((files("priorline.leagues") / "formats" / f"{league.code}.toml").read_text("utf-8"))


def era_rules(league: League, season: int) -> dict[str, Any]:
    """The rules in force that season. Before the first era on record, those of the first."""
    (_, oldest), *later = format_document(league)["eras"].items()
    return reduce(_merged, (era for first, era in later if int(first) <= season), dict(oldest))


def _merged(rules: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return rules | {
        key: _merged(rules.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in changes.items()
    }
