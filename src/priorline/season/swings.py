"""How much each coming game moves the chances: the difference between a home win and an away win."""

import numpy as np
import polars as pl

from priorline.arrays import Floats
from priorline.core.schema import GAME_KEY
from priorline.errors import PriorlineError
from priorline.season.tally import Tally

SETTLED = 0.01  # a goal whose chance is this near to 0 or 1 is no longer the one that a team plays for
NOISE = 3.5  # standard errors, within which a swing is not added to a game's sum


def team_swings(tally: Tally, goal: str | None) -> pl.DataFrame:
    """The chance of one goal after each result, and the swing of each of the main goals."""
    goals = _main_goals(tally)
    if goal is None:
        runs = max(tally.results[:, :1].sum(), 1)
        chances = {name: tally.goals_by_result[name][:, :1].sum() / runs for name in goals}
        goal = next((name for name in goals if SETTLED < chances[name] < 1 - SETTLED), goals[0])
    chance, swing, error = _swings(tally, goal)
    return (
        tally.swing_games.select(
            *GAME_KEY,
            team=pl.lit(tally.team),
            goal=pl.lit(goal),
            if_home_wins=chance[2, :, 0],
            if_tie=chance[1, :, 0],
            if_away_wins=chance[0, :, 0],
            swing=swing[:, 0],
            swing_se=error[:, 0],
            **{f"{name}_swing": _swings(tally, name)[1][:, 0] for name in goals},
        )
        .fill_nan(None)
        .drop_nulls("swing")
    )


def league_swings(tally: Tally, goal: str | None) -> pl.DataFrame:
    """For each goal, the chance that passes between teams. `swing` is their sum, or that of one goal."""
    columns = {}
    for name in [goal] if goal else _main_goals(tally):
        _, swing, error = _swings(tally, name)
        columns[f"{name}_swing"] = np.where(swing > NOISE * error, swing, 0).sum(axis=1) / 2
    return tally.swing_games.select(*GAME_KEY, swing=np.sum(list(columns.values()), axis=0), **columns)


def _main_goals(tally: Tally) -> list[str]:
    """From the least to the greatest."""
    if not tally.goals_by_result:
        raise PriorlineError("Swings need a coming game with a date, and a team or `swings=True`.")
    zones = [zone.column for zone in tally.format.zones[::-1]]
    first_seed = ["first_seed"] if tally.format.rounds or "title" not in tally.goals else []
    return [name for name in (*zones, "playoffs", "division", *first_seed, "title") if name in tally.goals]


def _swings(tally: Tally, goal: str) -> tuple[Floats, Floats, Floats]:
    """The chances by result, game and team; and the swings with their standard errors, by game and team."""
    if goal not in tally.goals_by_result:
        raise PriorlineError(f"There is no goal {goal!r:.60}. Use one of {', '.join(tally.goals_by_result)}.")
    with np.errstate(invalid="ignore"):
        chances = tally.goals_by_result[goal] / tally.results[:, :, None]
        variances = chances * (1 - chances) / tally.results[:, :, None]
    return chances, np.abs(chances[2] - chances[0]), np.sqrt(variances[2] + variances[0])
