"""A bracket's odds as tables, and the picks that score most in a pool."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.errors import PriorlineError
from priorline.season.bracket_odds import BracketOdds
from priorline.season.series import series_of

PLAY_IN_POINTS = 1e-9  # pools give none, and this picks the favourite


class PoolPick(NamedTuple):
    """A team taken to win a match, or to enter one if it has no `sides`."""

    team: int
    round: int = -1
    points: float = 0  # expected from this pick and all those that lead to it
    sides: tuple["PoolPick", ...] = ()


@dataclass(frozen=True)
class Tournament:
    """A knockout tournament as it stands, with exact odds."""

    model: BracketOdds
    regions: Sequence[str | None]  # of each team
    notices: tuple[str, ...] = ()

    @property
    def headings(self) -> dict[str, str]:
        """The columns of `odds` that are chances, with the names of their rounds."""
        return self.model.knockout.bracket.stages("round_1")

    def odds(self) -> pl.DataFrame:
        """team, seed, region, and the chances of reaching each round and of the title."""
        knockout = self.model.knockout
        teams = pl.DataFrame({"team": knockout.teams, "seed": knockout.seeds})
        chances = dict(zip(self.headings, self.model.reaching[1:], strict=True))
        frame = teams.with_columns(region=pl.Series(self.regions, dtype=pl.String), **chances)
        return frame[knockout.slots[knockout.bracket.slots]].sort(list(chances)[::-1], descending=True)

    def series(self) -> pl.DataFrame:
        """As `Model.series`."""
        return series_odds(self.model)

    def picks(self, pool_points: Sequence[float] | None = None) -> pl.DataFrame:
        """The bracket with the highest expected score. By default a right pick earns 1, 2, 4 and so on."""
        knockout, rows = self.model.knockout, []
        points, waiting = self._points(pool_points), [self._best(pool_points)]
        while waiting:
            if (pick := waiting.pop()).sides:
                waiting += pick.sides
                names = [
                    knockout.teams[team]
                    for team in (pick.team, sum(it.team for it in pick.sides) - pick.team)
                ]
                chance = self.model.reaching[pick.round + 1, pick.team]
                name = knockout.bracket.rounds[pick.round].name
                rows.append((pick.round, name, *names, chance, round(points[pick.round] * chance, 6)))
        columns = ["number", "round", "team", "opponent", "p", "expected_points"]
        return (
            pl.DataFrame(rows[::-1], columns, orient="row").sort("number", maintain_order=True).drop("number")
        )

    def drawing(self, names: dict[str, str], pool_points: Sequence[float] | None = None) -> str:
        """The picks as a bracket in text, each with its chance of getting that far. `names` are by team."""
        knockout = self.model.knockout
        lines: list[tuple[int, str]] = []  # the column of each line's label, and the label
        joins: list[tuple[int, int, int]] = []  # a column, and the two lines that meet in it
        first = min(match.round for match in knockout.bracket.matches)

        def lay_out(pick: PoolPick, column: int) -> int:
            name = names.get(knockout.teams[pick.team], knockout.teams[pick.team])
            if not pick.sides:
                lines.append((column, f"{knockout.seeds[pick.team]} {name}"))
                return len(lines) - 1
            column = min(column, pick.round - first + 1)
            top, chance = lay_out(pick.sides[0], column - 1), self.model.reaching[pick.round + 1, pick.team]
            lines.append((column, name if chance == 1 else f"{name} {min(max(chance, 0.01), 0.99):.0%}"))
            line = len(lines) - 1
            joins.append((column, top, lay_out(pick.sides[1], column - 1)))
            return line

        def depth(pick: PoolPick) -> int:
            return max((depth(side) + 1 for side in pick.sides), default=0)

        champion = self._best(pool_points)
        first = champion.round + 1 - depth(champion)
        lay_out(champion, depth(champion))
        widths = [
            max((len(label) + 4 for at, label in lines if at == column), default=0)
            for column in range(depth(champion) + 1)
        ]
        starts = np.cumsum([0, *widths])
        grid = [list((" " * starts[column] + f" {label} ").ljust(starts[-1])) for column, label in lines]
        for column, top, bottom in joins:
            for line in range(top, bottom + 1):
                grid[line][starts[column] - 1] = "+" if line in (top, bottom) else "|"
            for line in (top, bottom):
                end = starts[lines[line][0]] + len(lines[line][1]) + 2
                grid[line][end : starts[column] - 1] = "-" * (starts[column] - 1 - end)
        return "\n".join("".join(line).rstrip() for line in grid)

    def _points(self, pool_points: Sequence[float] | None) -> list[float]:
        rounds = len(self.model.knockout.bracket.rounds) - 1
        points = [2.0**round for round in range(rounds)] if pool_points is None else list(pool_points)
        if len(points) != rounds or not all(0 < each < np.inf for each in points):
            raise PriorlineError(
                f"Give the points for a right pick in each of the {rounds} rounds, all above 0."
            )
        return [PLAY_IN_POINTS, *points]

    def _best(self, pool_points: Sequence[float] | None) -> PoolPick:
        """Dynamic programming: each slot keeps, for each team, the best picks that bring that team there."""
        knockout, points = self.model.knockout, self._points(pool_points)
        bracket = knockout.bracket
        branches = [{slot: [PoolPick(int(knockout.slots[slot]))] for slot in bracket.slots}]
        for index, match in enumerate(bracket.matches):
            played, series = [], self.model.series.get(index)
            worth = points[match.round] * self.model.reaching[match.round + 1]
            for slots in branches:
                pool = sorted(
                    (slots[slot] for slot in match.reseeded), key=lambda it: knockout.seeds[it[0].team]
                )
                slots = slots | dict(zip(match.reseeded, pool, strict=True))
                high, low = slots[match.high], slots[match.low]
                best_high, best_low = (max(picks, key=lambda pick: pick.points) for picks in (high, low))
                cases = [(pick, (pick, best_low)) for pick in high] + [
                    (pick, (best_high, pick)) for pick in low
                ]
                winners = [
                    PoolPick(
                        pick.team, match.round, worth[pick.team] + sides[0].points + sides[1].points, sides
                    )
                    for pick, sides in cases
                    if not series or series.winner in (None, pick.team)
                ]
                if not bracket.changes_pairings(index):
                    played.append(slots | {match.high: winners})
                    continue
                for winner in winners:
                    loser = PoolPick(sum(side.team for side in winner.sides) - winner.team)
                    played.append(slots | {match.high: [winner], match.low: [loser]})
            branches = played
        return max(
            (pick for slots in branches for pick in slots[bracket.matches[-1].high]), key=lambda it: it.points
        )


def series_odds(odds: BracketOdds) -> pl.DataFrame:
    """The known series from each side, with the chance of winning each, and of doing so in each game."""
    lengths = [side for match in odds.series for side in odds.series_lengths(match)]
    games = sorted({game for side in lengths for game in range(len(side) // 2, len(side))})
    return series_of(odds.knockout).with_columns(
        p_series=pl.Series([side.sum() for side in lengths], dtype=pl.Float64),
        **{
            f"in_{game + 1}": pl.Series(
                [side[game] if len(side) // 2 <= game < len(side) else None for side in lengths],
                dtype=pl.Float64,
            )
            for game in games
        },
    )
