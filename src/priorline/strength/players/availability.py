"""The chance that a player plays, now and later, by logistic regression on his status and recent games."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from priorline.arrays import Flags, Floats, Integers

HORIZONS = (0, 7, 30, 100)  # days after the game that the news is about; chances between are interpolated
# Priors on the log-odds of playing at each horizon. They stand where a league's history has no such status.
LISTED = {
    "out_for_season": (-9, -9, -9, -9),
    "injured_list": (-6, -2, -0.3, 0.5),
    "out": (-5, -0.3, 0.5, 0.8),
    "doubtful": (-3, 0.5, 1, 1),
    "questionable": (0, 1, 1.3, 1.3),
    "day_to_day": (0.3, 1, 1.3, 1.3),
    "probable": (2.5, 1.5, 1.5, 1.3),
    "available": (2.5, 1.5, 1.5, 1.3),
}
STATUS = {status: code for code, status in enumerate((*LISTED, "starting", "took_part", "sits", "plays"))}
UNLISTED = -1
NOTHING = (0, 0, 0, 0)
PRIORS: Mapping[str, tuple[float, ...]] = LISTED | {
    "listed_regular": (2, 1, 1, 1),
    "out_rested": (3, 1, 0, 0),
    **dict.fromkeys(("playoff_regular", "rested"), NOTHING),
    **dict.fromkeys(("listed_missed", "out_regular", "out_missed"), NOTHING),
    "unlisted": (2.5, 2, 1.5, 1.3),
    **dict.fromkeys(("regular", "attendance", "absent", "missed", "absent_regular", "left"), NOTHING),
    **dict.fromkeys(("opener", "opener_missed", "tired_regular", "late_regular", "cut_short"), NOTHING),
    "cleared": (0.5, 0, 0, 0),
    "cleared_regular": (0.5, 0, 0, 0),
    "cleared_absent": (0.5, 0.5, 0, 0),
    "cleared_absent_regular": (1.5, 1, 0, 0),
}
PRIOR_SD = 1.0
USUAL_REGULARITY = 0.7  # of the most playing time, among the players who matter
NEWTON_STEPS = 8


class Standing(NamedTuple):
    """What is known of some players' chances of playing."""

    status: Integers
    covered: Flags  # whether the team has a current injury list
    regularity: Floats  # his playing time, as a share of the most
    attendance: Floats
    missed: Integers
    opener: Flags  # whether his team has not played this season
    left: Flags  # whether it has, and he has not
    tired: Flags  # on the second of two nights
    late: Floats
    playoff: Flags
    after_finale: Flags  # whether his team's last game ended its regular season, when regulars often rest
    cut_short: Floats  # the share of his usual time that he lacked in his last game

    @classmethod
    def of_regulars(cls, status: Integers) -> "Standing":
        """Full-time players of whom nothing is known but their status on a current list."""
        ones, never = np.ones(len(status)), np.zeros(len(status), bool)
        return cls(
            status, ~never, ones, ones, 0 * status, never, never, never, 0 * ones, never, never, 0 * ones
        )

    def take(self, players: Integers | Flags) -> "Standing":
        return Standing._make(values[players] for values in self)

    def fit(self) -> "Standing":
        """The same players with nothing wrong."""
        return self._replace(
            status=np.full_like(self.status, UNLISTED),
            missed=0 * self.missed,
            left=self.left & False,
            cut_short=0 * self.cut_short,
        )


def features(standing: Standing) -> Floats:
    (
        status,
        covered,
        regularity,
        attendance,
        missed,
        opener,
        left,
        tired,
        late,
        playoff,
        after_finale,
        cut_short,
    ) = standing
    listed = status != UNLISTED
    regular, absent, gone = regularity - USUAL_REGULARITY, (missed > 0) & ~opener, np.log1p(missed)
    unlisted = {
        "unlisted": 1.0,
        "regular": regular,
        "attendance": attendance - 1,
        "absent": absent,
        "missed": gone * ~opener,
        "absent_regular": absent * regular,
        "left": left,
        "opener": opener,
        "opener_missed": opener * gone,
        "tired_regular": tired * regularity,
        "late_regular": late * regularity,
        "cut_short": cut_short**2 * regularity**2,
        "playoff_regular": playoff * regularity,
        "rested": after_finale * absent * regularity,
        "cleared": covered,
        "cleared_regular": covered * regular,
        "cleared_absent": covered * absent,
        "cleared_absent_regular": covered * absent * regular,
    }
    columns = {name: status == STATUS[name] for name in LISTED}
    ruled_out = listed & (status <= STATUS["out"])
    columns["out_rested"] = (status == STATUS["out"]) * after_finale * ~covered * regularity
    for name, among in (("out", ruled_out), ("listed", listed & ~ruled_out)):
        columns |= {f"{name}_regular": among * regular, f"{name}_missed": among * gone * ~opener}
    columns |= {name: ~listed * values for name, values in unlisted.items()}
    return np.array([columns[name] for name in PRIORS], float).T


def chances(standing: Standing, days_ahead: Floats, learned: Mapping[str, float]) -> Floats:
    weights = [
        [learned.get(f"plays_{days}_{name}", prior) for days, prior in zip(HORIZONS, priors, strict=True)]
        for name, priors in PRIORS.items()
    ]
    place = np.interp(np.log1p(days_ahead), np.log1p(HORIZONS), np.arange(len(HORIZONS)))
    nearness = np.maximum(1 - np.abs(place[:, None] - np.arange(len(HORIZONS))), 0)
    chance: Floats = (expit(features(standing) @ np.array(weights)) * nearness).sum(axis=1)
    return chance


def learn(standing: Standing, played: Flags, days: int) -> dict[str, float]:
    """One horizon's coefficients at their posterior mode."""
    # A list that says only "day-to-day" means any of the grades of doubt.
    graded = np.flatnonzero(
        np.isin(standing.status, [STATUS[it] for it in ("doubtful", "questionable", "probable")])
    )
    cases = np.append(np.arange(len(played)), graded)
    status = np.append(standing.status, np.full(len(graded), STATUS["day_to_day"]))
    standing, played = standing.take(cases)._replace(status=status), played[cases]
    prior = np.array([priors[HORIZONS.index(days)] for priors in PRIORS.values()], float)
    design, weights = features(standing), np.zeros(len(prior))
    for _ in range(NEWTON_STEPS):
        chance = expit(design @ weights)
        information = design.T * (chance * (1 - chance)) @ design + np.eye(len(prior)) / PRIOR_SD**2
        weights += np.linalg.solve(
            information, design.T @ (played - chance) + (prior - weights) / PRIOR_SD**2
        )
    return {f"plays_{days}_{name}": float(weight) for name, weight in zip(PRIORS, weights, strict=True)}
