"""Made-up seasons, where the truth is known: does a prior beat the raw record?"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.arrays import Floats
from priorline.errors import PriorlineError
from priorline.progress import with_progress
from priorline.record.beta import Beta, ChanceBelow, tail_of

TEAM_SEASONS_AT_ONCE = 20_000
LIMITS = {"teams": 10_000, "games": 1_000, "seasons": 10_000_000}


@dataclass(frozen=True, kw_only=True)
class SyntheticLeague:
    """A made-up league, our view of it, and a made-up market that overreacts to records."""

    teams: int = 32
    """Teams in the league."""
    games: int = 17
    """Games for each team, one a week."""
    talent: float = 5.5
    """True win rates are drawn from Beta(talent, talent)."""
    prior_noise: float = 0.08
    """The standard deviation of the prior mean about the truth."""
    rate_floor: float = 0.1
    """True rates and prior means stay this far from 0 and 1."""
    prior_games: float = 12.0
    """How many games the prior is worth."""
    market_weight: float = 0.6
    """The weight that the market gives to the record. The rest goes to the prior mean."""
    market_noise: float = 0.05
    """The standard deviation of the market's own error."""
    market_floor: float = 0.15
    """The market stays this far from 0 and 1."""
    threshold: float = 0.05
    """A team is flagged when the estimate and the market differ by more than this."""

    def __post_init__(self) -> None:
        ranges: dict[str, tuple[tuple[str, ...], Callable[[float], bool]]] = {
            "above 0": (("talent", "prior_games"), lambda value: 0 < value < np.inf),
            "0 or more": (("prior_noise", "market_noise", "threshold"), lambda value: 0 <= value < np.inf),
            "above 0 and at most 0.5": (("rate_floor", "market_floor"), lambda value: 0 < value <= 0.5),
            "from 0 to 1": (("market_weight",), lambda value: 0 <= value <= 1),
        }
        for wording, (names, holds) in ranges.items():
            for name in names:
                if not holds(value := getattr(self, name)):
                    raise PriorlineError(f"{name.replace('_', '-')} is {value:g}. It must be {wording}.")
        _check_count("teams", self.teams)
        _check_count("games", self.games)


class Week(NamedTuple):
    """Where each team stands after a week, as arrays of seasons by teams."""

    number: int
    truth: Floats
    prior_mean: Floats
    record: Floats
    belief: Beta
    below: np.ndarray  # the belief's chance of a rate below the truth
    market: Floats
    flag: Floats  # +1 for the team, -1 against it, or 0

    @property
    def right(self) -> np.ndarray:
        """Whether a flag points from the market towards the truth."""
        return self.flag * (self.truth - self.market) > 0


def play(world: SyntheticLeague, seasons: int, random: np.random.Generator) -> Iterator[Week]:
    """Play many seasons side by side."""
    shape = (seasons, world.teams)
    truth = _within(random.beta(world.talent, world.talent, shape), world.rate_floor)
    prior_mean = _within(random.normal(truth, world.prior_noise), world.rate_floor)
    belief, wins = Beta.of(prior_mean, world.prior_games), np.zeros(shape)
    below = ChanceBelow(belief, truth)
    for week in range(1, world.games + 1):
        won = random.random(shape) < truth
        below.update(belief, won)
        wins += won
        record, belief = wins / week, belief.after(won, 1)
        opinion = world.market_weight * record + (1 - world.market_weight) * prior_mean
        market = _within(opinion + world.market_noise * random.standard_normal(shape), world.market_floor)
        edge = belief.mean - market
        flag = np.sign(edge) * (abs(edge) > world.threshold)
        yield Week(week, truth, prior_mean, record, belief, below.chance, market, flag)


def weekly_errors(world: SyntheticLeague, seasons: int, level: float, seed: int) -> pl.DataFrame:
    """Errors by week over all seasons. An `_sd` says how much a single season's figure varies."""
    _check_count("seasons", seasons)
    random = np.random.default_rng(abs(seed))
    batch = TEAM_SEASONS_AT_ONCE // world.teams
    sums = pl.concat(
        pl.DataFrame([_sums(week, level) for week in play(world, min(batch, seasons - done), random)])
        for done in with_progress(range(0, seasons, batch), "Playing seasons")
    )
    means = sums.group_by("week", maintain_order=True).agg(pl.all().sum() / seasons)

    def spread(name: str) -> pl.Expr:
        variance = (pl.col(f"{name}_squared") - pl.col(name) ** 2).clip(0) * seasons / max(seasons - 1, 1)
        return pl.when(seasons > 1).then(variance.sqrt()).alias(f"{name}_sd")

    flags = pl.col("flags_for") + pl.col("flags_against")
    return means.select(
        "week",
        "bayes_mae",
        "raw_mae",
        (1 - pl.col("bayes_mae") / pl.col("raw_mae")).alias("improvement"),
        *map(spread, ("bayes_mae", "raw_mae", "improvement")),
        bayes_rmse=pl.col("bayes_mse").sqrt(),
        raw_rmse=pl.col("raw_mse").sqrt(),
        coverage="coverage",
        market_mae="market_mae",
        flags=flags,
        flags_for="flags_for",
        flags_against="flags_against",
        flags_right=(pl.col("right") / flags).fill_nan(None),
    )


def team_stories(world: SyntheticLeague, level: float, seed: int) -> pl.DataFrame:
    """Every team's path through the one season that `weekly_errors` plays with the same seed."""
    frames = []
    for week in play(world, 1, np.random.default_rng(abs(seed))):
        low, high = week.belief.interval(level)
        paths = {
            "truth": week.truth,
            "prior_mean": week.prior_mean,
            "record": week.record,
            "estimate": week.belief.mean,
            "low": low,
            "high": high,
            "market": week.market,
            "flag": np.array(["against", "", "for"])[week.flag.astype(int) + 1],
            "flag_right": week.right,
        }
        ids = {"team": np.arange(1, world.teams + 1), "week": week.number}
        frames.append(pl.DataFrame(ids | {name: values[0] for name, values in paths.items()}))
    flagged = pl.when(pl.col("flag") != "").then(pl.col("flag", "flag_right"))
    return pl.concat(frames).with_columns(flagged).sort("team", "week")


def _sums(week: Week, level: float) -> dict[str, float]:
    """Each season's figures for the week, summed over the seasons."""
    bayes, raw = abs(week.belief.mean - week.truth), abs(week.record - week.truth)
    varying = {"bayes_mae": bayes.mean(axis=1), "raw_mae": raw.mean(axis=1)}
    varying["improvement"] = 1 - varying["bayes_mae"] / np.maximum(varying["raw_mae"], 1e-12)
    figures = {
        **varying,
        **{f"{name}_squared": values**2 for name, values in varying.items()},
        "bayes_mse": (bayes**2).mean(axis=1),
        "raw_mse": (raw**2).mean(axis=1),
        "coverage": (abs(week.below - 0.5) <= 0.5 - tail_of(level)).mean(axis=1),
        "market_mae": abs(week.market - week.truth).mean(axis=1),
        "flags_for": week.flag > 0,
        "flags_against": week.flag < 0,
        "right": week.right,
    }
    return {"week": week.number} | {name: float(values.sum()) for name, values in figures.items()}


def _within(rates: Floats, floor: float) -> Floats:
    return np.clip(rates, floor, 1 - floor)


def _check_count(name: str, count: int) -> None:
    if not 1 <= count <= LIMITS[name]:
        raise PriorlineError(f"{name} is {count:,}. It must be from 1 to {LIMITS[name]:,}.")
