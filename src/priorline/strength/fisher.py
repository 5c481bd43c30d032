"""The mode of a posterior, by Fisher scoring on finite differences."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from priorline.arrays import Floats

MAX_STEPS = 30
NUDGE = 1e-5
LONGEST_STEP = 1.5


class Loss(NamedTuple):
    """`coordinates` are variance-stabilised forecasts: their Jacobian J gives the Fisher information J'J."""

    value: float
    coordinates: Floats


class NormalPrior(NamedTuple):
    centre: Floats
    sd: Floats

    def penalty(self, point: Floats) -> float:
        return float(np.sum(((point - self.centre) / self.sd) ** 2)) / 2


class Mode(NamedTuple):
    point: Floats
    converged: bool


def minimise(loss: Callable[[Floats], Loss], prior: NormalPrior, point: Floats, tolerance: float) -> Mode:
    """Step until one gains less than `tolerance` in log-likelihood."""
    here = loss(point)
    live = np.arange(len(point))  # parameters that turn out to change nothing are not tried again
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        for _ in range(MAX_STEPS):
            nudged = list(pool.map(loss, point + NUDGE * np.eye(len(point))[live]))
            jacobian = np.stack([there.coordinates - here.coordinates for there in nudged]) / NUDGE
            gradient, information = (point - prior.centre) / prior.sd**2, np.diag(prior.sd**-2.0)
            gradient[live] += [(there.value - here.value) / NUDGE for there in nudged]
            information[np.ix_(live, live)] += np.einsum("ag,bg->ab", jacobian, jacobian)
            live = live[jacobian.any(axis=1)]
            step = -np.linalg.solve(information, gradient)
            step /= max(1, np.abs(step).max() / LONGEST_STEP)
            for candidate in point + np.outer(0.4 ** np.arange(5), step):
                there = loss(candidate)
                gain = here.value + prior.penalty(point) - there.value - prior.penalty(candidate)
                if gain > 0:
                    point, here = candidate, there
                    break
            if not gain > tolerance or not len(live):
                return Mode(point, converged=bool(np.isfinite(step).all()))
    return Mode(point, converged=False)
