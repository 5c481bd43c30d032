"""What a parameter is: its range, and the centre and width of its prior."""

import math
from collections.abc import Mapping
from enum import Enum, auto
from typing import Literal, NamedTuple

Target = Literal["margin", "total"]
TARGETS: tuple[Target, ...] = ("margin", "total")
# What a set of parameters was fitted to read: scores alone, scores and starters, or lines as well.
ParameterSet = Literal["scores", "starters", "lines"]
PARAMETER_SETS: tuple[ParameterSet, ...] = ("scores", "starters", "lines")
Values = Mapping[str, float]


class Domain(Enum):
    SIZE = auto()  # positive, in the league's unit
    SHIFT = auto()  # any sign, in the league's unit
    NUMBER = auto()  # positive
    SIGNED = auto()  # any sign
    SHARE = auto()  # between 0 and 1


class Parameter(NamedTuple):
    """`usual` is the prior's centre, `priced` that where lines are read. Sizes are in typical scores."""

    domain: Domain
    usual: float
    priced: float
    meaning: str
    prior_sd: float = 0.7  # of the logarithm, the log-odds or the signed value
    target: Target | None = None  # if it acts on only one
    needs_lines: bool = False  # results alone say too little of it

    def centre(self, kind: ParameterSet, unit: float) -> float:
        value = self.priced if kind == "lines" else self.usual
        return value * unit if self.domain in (Domain.SIZE, Domain.SHIFT) else value

    def unbounded(self, value: float, unit: float) -> float:
        """The value on the scale on which its prior is normal."""
        if self.domain in (Domain.SHIFT, Domain.SIGNED):
            return value / unit if self.domain is Domain.SHIFT else value
        return math.log(value / (1 - value) if self.domain is Domain.SHARE else value)

    def bounded(self, position: float, unit: float) -> float:
        if self.domain in (Domain.SHIFT, Domain.SIGNED):
            return float(position) * (unit if self.domain is Domain.SHIFT else 1)
        return 1 / (1 + math.exp(-position)) if self.domain is Domain.SHARE else math.exp(position)


SIZE, SHIFT, NUMBER, SIGNED, SHARE = Domain
