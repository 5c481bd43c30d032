"""The playoff series, each once, from the table that has a row for each side."""

from typing import Any, NamedTuple

import polars as pl


class Series(NamedTuple):
    name: str  # of its round
    teams: tuple[str, str]
    best_of: int
    wins: dict[str, int]
    chances: dict[str, float]  # of winning it
    winner: str | None

    def opponent(self, team: str) -> str:
        return self.teams[self.teams[0] == team]


def each_series(table: pl.DataFrame | None) -> list[Series]:
    pairs: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for side in [] if table is None else table.to_dicts():
        pairs.setdefault((side["round"], *sorted([side["team"], side["opponent"]])), []).append(side)
    return [
        Series(
            name=sides[0]["round"],
            teams=(sides[0]["team"], sides[0]["opponent"]),
            best_of=sides[0]["best_of"],
            wins={side["team"]: side["wins"] for side in sides},
            chances={side["team"]: side["p_series"] for side in sides},
            winner=next((side["team"] for side in sides if side["won"]), None),
        )
        for sides in pairs.values()
    ]
