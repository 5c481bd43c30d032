"""Parameters, laid over the entries of the state."""

from typing import NamedTuple

import numpy as np

from priorline.arrays import Floats
from priorline.strength.filter import Dynamics
from priorline.strength.filter_inputs import StateSpace
from priorline.strength.likelihood import Noise
from priorline.strength.parameters import FittedParameters
from priorline.strength.priors import Values

LEARNED_EFFECT_SD = 0.4  # the share of its prior sd that an effect keeps once lines have measured it
# Box scores give many effects that are alike. Results would only add noise to what lines showed of them.
LEARNED_WITH_PLAYERS = 0.1


class Regime(NamedTuple):
    values: Values
    dynamics: Dynamics
    noise: Noise


class Regimes(NamedTuple):
    """The parameters in force while lines are not coming in, and while they are. Index it with that flag."""

    unpriced: Regime
    priced: Regime


def regimes(space: StateSpace, parameters: FittedParameters) -> tuple[Regimes, Floats]:
    """The two regimes, and the state's prior mean."""
    history, layout, unit = space.history, space.layout, parameters.unit
    fixed = {name: value for term in layout.terms for name, value in term.fixed.items()}
    unpriced = {**fixed, **parameters.values("starters" if history.starters else "scores")}
    starts = {name: part.start(history, unpriced) for name, part in layout.parts.items() if part.start}
    learned = parameters.effects if history.lines else {}
    kept = LEARNED_WITH_PLAYERS if history.squads else LEARNED_EFFECT_SD
    effect_sds = {
        name: effect.sd * unit * (kept if name in learned else 1) for name, effect in layout.effects.items()
    }

    def regime(values: Values) -> Regime:
        def of_parts(suffix: str) -> dict[str, float]:
            return {part: values[name] for part in layout.parts if (name := f"{part}_{suffix}") in values}

        sds = effect_sds | of_parts("sd")
        # A part's form is credited as the part is.
        scoring = {name + end: value for name, value in of_parts("scoring").items() for end in ("", "_form")}
        dynamics = Dynamics(
            decay=1 / layout.fill(of_parts("days"), default=np.inf),
            variance=layout.fill(sds) ** 2,
            first_variance=layout.fill(sds | {name: start.sd for name, start in starts.items()}) ** 2,
            carry=layout.fill(of_parts("carry"), default=1),
            hidden=layout.fill(of_parts("hidden")) ** 2,
            scoring=layout.fill(scoring),
            turnover=layout.fill(of_parts("turnover")),
        )
        return Regime(values, dynamics, Noise._make(float(values[name]) for name in Noise._fields))

    usual = {name: it.mean * unit for name, it in layout.effects.items() if space.target == "margin"}
    mean = layout.fill({**usual, **learned, **{name: start.mean for name, start in starts.items()}})
    without = regime(unpriced)
    return Regimes(
        without, regime({**fixed, **parameters.values("lines")}) if history.lines else without
    ), mean
