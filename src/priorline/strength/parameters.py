"""The model's parameters: those of the likelihood and of each term, and a set of fitted values."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from priorline.scores.table import WINNERS_ONLY, ScoreTable
from priorline.strength.priors import (
    NUMBER,
    PARAMETER_SETS,
    SHARE,
    SHIFT,
    SIZE,
    Parameter,
    ParameterSet,
    Values,
)
from priorline.strength.terms import TERMS

LIKELIHOOD = {
    "game_sd": Parameter(SIZE, 0.9, 0.9, "noise in one game's score", 0.3),
    "damping": Parameter(SIZE, 3.0, 1.0, "the innovation beyond which a blowout is damped"),
    "win_share": Parameter(SHARE, 0.12, 0.12, "weight of the win itself beside the margin", target="margin"),
    "overtime_share": Parameter(SHARE, 0.5, 0.5, "how much an overtime result counts", target="margin"),
    "win_scale": Parameter(SIZE, 0.84, 0.84, "the edge that wins 84% of the time", 0.25, "margin"),
    "draw_width": Parameter(SIZE, 0.0, 0.0, "half the band of results that are ties", target="margin"),
    "home_offset": Parameter(SHIFT, 0, 0, "home margin that the win chance does not show", 0.03, "margin"),
    "line_sd": Parameter(SIZE, 0.12, 0.05, "the part of a line that holds for one game", needs_lines=True),
    "line_trust": Parameter(NUMBER, 1, 1, "how much of a moneyline's lean is real", 0.05, "margin", True),
    "line_tail": Parameter(NUMBER, 0.0, 0.1, "how much an outlying line is discounted", 1.5),
    "late_line_noise": Parameter(NUMBER, 0.0, 0.5, "added line noise at a season's end"),
    "spread_share": Parameter(SHARE, 0.25, 0.25, "a spread's weight beside a moneyline", 0.7, "margin", True),
    "score_share": Parameter(SHARE, 0.1, 0.06, "share of a score's miss added to its line", needs_lines=True),
}
PARAMETERS = LIKELIHOOD | {name: parameter for term in TERMS for name, parameter in term.parameters.items()}


@dataclass(frozen=True)
class FittedParameters:
    """All that was fitted for one target."""

    unit: float  # a typical distance of the score from `level`
    level: float  # 0 for margins, and the usual total for totals
    sets: Mapping[ParameterSet, Values]
    effects: Values = field(default_factory=dict)  # covariates' coefficients, as learned from lines
    availability: Values = field(default_factory=dict)  # coefficients of a player's chance of playing
    width: float = 1.0  # the latest scatter of scores, as a share of what the sets give
    table: ScoreTable = WINNERS_ONLY  # of final scores; it is fitted with the totals

    @property
    def of_players(self) -> Values:
        """All that line-ups are forecast with."""
        return {**self.effects, **self.availability}

    def values(self, kind: ParameterSet) -> Values:
        """The set of this kind, or else the richest poorer one. Unfitted values stay at the prior's."""
        fitted = next(
            (poorer for poorer in PARAMETER_SETS[PARAMETER_SETS.index(kind) :: -1] if poorer in self.sets),
            PARAMETER_SETS[0],
        )
        return prior_centre(fitted, self.unit) | dict(self.sets.get(fitted, {}))


def prior_centre(kind: ParameterSet, unit: float) -> dict[str, float]:
    return {name: parameter.centre(kind, unit) for name, parameter in PARAMETERS.items()}
