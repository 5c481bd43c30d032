"""The model's parameters: what each means, and where its prior is centred."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal, NamedTuple

Target = Literal["margin", "total"]
# What a set of parameters was fitted to read: scores alone, scores and starters, or lines as well.
Diet = Literal["scores", "starters", "lines"]
DIETS: tuple[Diet, ...] = ("scores", "starters", "lines")
Values = Mapping[str, float]


class Kind(Enum):
    SIZE = auto()  # positive, in the league's unit
    SHIFT = auto()  # any sign, in the league's unit
    NUMBER = auto()  # positive
    SIGNED = auto()  # any sign
    SHARE = auto()  # between 0 and 1


class Parameter(NamedTuple):
    """`usual` is the prior's centre, `priced` that where lines are read. Sizes are in typical scores."""

    kind: Kind
    usual: float
    priced: float
    meaning: str
    prior_sd: float = 0.7  # of the logarithm, the log-odds or the signed value

    def centre(self, diet: Diet, unit: float) -> float:
        value = self.priced if diet == "lines" else self.usual
        return value * unit if self.kind in (Kind.SIZE, Kind.SHIFT) else value

    def unbounded(self, value: float, unit: float) -> float:
        """The value on the scale on which its prior is normal."""
        if self.kind in (Kind.SHIFT, Kind.SIGNED):
            return value / unit if self.kind is Kind.SHIFT else value
        return math.log(value / (1 - value) if self.kind is Kind.SHARE else value)

    def bounded(self, position: float, unit: float) -> float:
        if self.kind in (Kind.SHIFT, Kind.SIGNED):
            return float(position) * (unit if self.kind is Kind.SHIFT else 1)
        return 1 / (1 + math.exp(-position)) if self.kind is Kind.SHARE else math.exp(position)


SIZE, SHIFT, NUMBER, SIGNED, SHARE = Kind

# A part of the state takes the parameters named after it: _sd, and any of _days, _carry and _hidden.
PARAMETERS = {
    "game_sd": Parameter(SIZE, 0.9, 0.9, "noise in one game's score", 0.3),
    "damping": Parameter(SIZE, 3.0, 1.0, "the surprise beyond which a blowout is damped"),
    "win_share": Parameter(SHARE, 0.12, 0.12, "weight of the win itself beside the margin"),
    "overtime_share": Parameter(SHARE, 0.5, 0.5, "how much an overtime result counts"),
    "win_scale": Parameter(SIZE, 0.84, 0.84, "the edge that wins 84% of the time", 0.25),
    "draw_width": Parameter(SIZE, 0.0, 0.0, "half the band of results that are ties"),
    "home_offset": Parameter(SHIFT, 0.0, 0.0, "home margin that the win chance does not show", 0.03),
    "slow_sd": Parameter(SIZE, 0.35, 0.15, "spread of talent"),
    "slow_carry": Parameter(SHARE, 0.72, 0.72, "talent kept from one season to the next"),
    "slow_hidden": Parameter(SIZE, 0.0, 0.12, "the market's own doubt about a team"),
    "form_sd": Parameter(SIZE, 0.12, 0.07, "spread of form"),
    "form_days": Parameter(NUMBER, 70, 40, "days in which form fades to 37%"),
    "drift_sd": Parameter(SIZE, 0.02, 0.02, "drift in home advantage, or in the level of scoring"),
    "drift_days": Parameter(NUMBER, 1000, 700, "days in which that drift fades"),
    "venue_sd": Parameter(SIZE, 0.025, 0.025, "spread of home advantage among teams"),
    "stretch_sd": Parameter(SIZE, 0.0, 0.06, "spread of effort in a season's last games"),
    "stretch_days": Parameter(NUMBER, 10, 10, "days in which that effort fades"),
    "playoff_sd": Parameter(SIZE, 0.0, 0.04, "spread of teams' rise in the playoffs"),
    "starter_sd": Parameter(SIZE, 0.1, 0.07, "spread of starters"),
    "starter_days": Parameter(NUMBER, 2000, 2000, "days in which a starter's level fades"),
    "starter_hidden": Parameter(SIZE, 0.0, 0.05, "the market's own doubt about a starter"),
    "starter_scoring": Parameter(SIGNED, 0.0, 0.0, "credit to both starters for a high-scoring game", 0.5),
    "starter_form_sd": Parameter(SIZE, 0.0, 0.02, "spread of starters' form"),
    "starter_form_days": Parameter(NUMBER, 100, 100, "days in which a starter's form fades"),
    "starter_form_hidden": Parameter(SIZE, 0.0, 0.04, "the market's own doubt about that form"),
    "line_sd": Parameter(SIZE, 0.12, 0.05, "the part of a line that holds for one game only"),
    "line_trust": Parameter(NUMBER, 1.0, 1.0, "how much of a moneyline's lean shows in results", 0.05),
    "line_tail": Parameter(NUMBER, 0.0, 0.1, "how much an outlying line is discounted", 1.5),
    "late_line_noise": Parameter(NUMBER, 0.0, 0.5, "added line noise at a season's end"),
    "spread_share": Parameter(SHARE, 0.25, 0.25, "weight of the spread beside the moneyline"),
    "score_share": Parameter(SHARE, 0.1, 0.06, "share of a score's surprise added to its line"),
}


@dataclass(frozen=True)
class Family:
    """All that was fitted for one target."""

    unit: float  # a typical distance of the score from `level`
    level: float  # 0 for margins, and the usual total for totals
    sets: Mapping[Diet, Values]
    effects: Values = field(default_factory=dict)  # covariates' coefficients, as learned from lines
    width: float = 1.0  # the latest scatter of scores, as a share of what the sets give
    key_numbers: Mapping[int, float] = field(default_factory=dict)  # how much likelier than a normal

    def values(self, diet: Diet) -> Values:
        """The set for this diet, or else the richest poorer one. Unfitted values stay at the prior's."""
        fitted = next((poorer for poorer in DIETS[DIETS.index(diet) :: -1] if poorer in self.sets), DIETS[0])
        return prior_centre(fitted, self.unit) | dict(self.sets.get(fitted, {}))


def prior_centre(diet: Diet, unit: float) -> dict[str, float]:
    return {name: parameter.centre(diet, unit) for name, parameter in PARAMETERS.items()}
