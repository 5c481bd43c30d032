"""kickscore with margins: slow and fast strength for each team, and a drifting home advantage."""

import numpy as np
from kickscore import DifferenceModel
from kickscore.kernel import Exponential

from peers.games import Games

TOLERANCE = 0.01  # ten times its default, which costs it no accuracy


class Kickscore:
    def __init__(self, games: Games, values: dict[str, float]) -> None:
        def kernel(part: str) -> Exponential:
            return Exponential(values[f"{part}_sd"] ** 2, values[f"{part}_days"])

        self.games, self.values, self.clock = games, values, games.clock(values["offseason_days"])
        self.model = DifferenceModel(var=values["game_sd"] ** 2)
        self.model.add_item("home", kernel("home"))
        for team in range(games.teams):
            self.model.add_item(str(team), kernel("slow") + kernel("form"))

    def learn(self, stop: int) -> None:
        """Add the games before `stop`, and fit, starting from the last fit."""
        for game in range(len(self.model.observations), stop):
            self.model.observe(*self._sides(game, 1), diff=self.games.margin[game], t=self.clock[game])
        if not self.model.fit(tol=TOLERANCE):
            raise RuntimeError("kickscore did not converge")

    def chance(self, game: int) -> float:
        sides = self._sides(game, self.values["home_share"])
        return self.model.probabilities(*sides, var=self.values["win_scale"] ** 2, t=self.clock[game])[0]

    def _sides(self, game: int, home_weight: float) -> tuple[dict[str, float], list[str]]:
        venue = {"home": home_weight} if self.games.hosted[game] else {}
        return {str(self.games.home[game]): 1} | venue, [str(self.games.away[game])]


def fit(games: Games, **values: float) -> None:
    Kickscore(games, values).learn(len(games.day))


def refitted(games: Games, starts: np.ndarray, **values: float) -> np.ndarray:
    """Home chances, with a refit before each of the games in `starts`. NaN before the first."""
    model, chances = Kickscore(games, values), np.full(len(games.day), np.nan)
    for first, stop in zip(starts, [*starts[1:], len(chances)], strict=True):
        model.learn(first)
        chances[first:stop] = [model.chance(game) for game in range(first, stop)]
    return chances
