"""Parameters, spread over the entries of the state."""

from typing import NamedTuple

import numpy as np

from priorline.arrays import Floats
from priorline.strength.course import Setting
from priorline.strength.design import EFFECTS, PARTS
from priorline.strength.evidence import Noise
from priorline.strength.filter import Dynamics
from priorline.strength.parameters import Family, Target, Values

FIXED = {"venue_days": 3000.0, "stretch_carry": 0.0, "playoff_carry": 0.0}
LEARNED_EFFECT_DOUBT = 0.4  # the share of its prior sd that an effect keeps once lines have measured it


class Regime(NamedTuple):
    values: Values
    dynamics: Dynamics
    noise: Noise


class Regimes(NamedTuple):
    """The parameters in force while lines are not coming in, and while they are. Index it with that flag."""

    unpriced: Regime
    priced: Regime


def regimes(setting: Setting, family: Family) -> Regimes:
    unpriced = family.values("starters" if setting.schedule.starters else "scores")
    learned = _learned_effects(setting, family)
    effect_sds = {
        name: effect.sd * family.unit * (LEARNED_EFFECT_DOUBT if name in learned else 1)
        for name, effect in EFFECTS.items()
    }
    layout = setting.past.layout

    def regime(values: Values) -> Regime:
        def of_parts(suffix: str) -> dict[str, float]:
            return {part: values[name] for part in PARTS if (name := f"{part}_{suffix}") in values}

        sds = effect_sds | of_parts("sd")
        # A new team is as little known as ever, however well lines track the others.
        first_sd = layout.spread(sds | {"slow": unpriced["slow_sd"]})
        first_sd[layout.slices["news"]] = setting.news["widen"].to_numpy() * values["win_scale"]
        dynamics = Dynamics(
            decay=1 / layout.spread(of_parts("days"), default=np.inf),
            variance=layout.spread(sds) ** 2,
            first_variance=first_sd**2,
            carry=layout.spread(of_parts("carry"), default=1),
            hidden=layout.spread(of_parts("hidden")) ** 2,
            scoring=layout.spread(dict.fromkeys(("starter", "starter_form"), values["starter_scoring"])),
        )
        return Regime(values, dynamics, Noise._make(float(values[name]) for name in Noise._fields))

    without = regime({**FIXED, **unpriced})
    return Regimes(without, regime({**FIXED, **family.values("lines")}) if setting.lines else without)


def prior_mean(setting: Setting, target: Target, family: Family, win_scale: float) -> Floats:
    """Teams and starters start at the league's average. Effects and news have means of their own."""
    usual = (
        {name: effect.mean * family.unit for name, effect in EFFECTS.items()} if target == "margin" else {}
    )
    layout, news = setting.past.layout, setting.news
    mean = layout.spread({**usual, **_learned_effects(setting, family)})
    mean[layout.slices["news"]] = news["shift"].to_numpy() * win_scale + news["points"].to_numpy()
    return mean


def _learned_effects(setting: Setting, family: Family) -> Values:
    return family.effects if setting.lines else {}
