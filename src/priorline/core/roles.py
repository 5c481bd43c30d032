"""The roles in a league's line-ups, and the traits by which a player in each is first judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

import polars as pl

from priorline.core.league import League
from priorline.core.players import SIDE, PlayerData, player_rules

ROTATION = 0.93  # in a rotation, each older start's weight as a share of the next one's


@dataclass(frozen=True)
class Trait:
    """A running rate from a player's box scores, less the average and in units of its spread.

    The formula weighs measures, `playing_time`, `slot` and `games`, which is 1. With `team.` or `opponent.`
    before it, a measure is summed over that side.
    """

    formula: Mapping[str, float]
    spread: float
    average: float = 0.0
    per: str = "playing_time"  # "" leaves a running sum
    half_life: float = 40.0  # in games played
    prior: float = 1.0  # so much of `per` is imagined at the newcomer's rate
    newcomer: float = 0.0  # in spreads from the average
    star: bool = False  # the square of what is above the average, for worth that grows faster than output
    only: Literal["playoffs", "early"] | None = None  # "early" fades over a season's first games


@dataclass(frozen=True, eq=False)
class Role:
    """A job that one starter holds in each game, or that several players share by their playing time."""

    name: str
    positions: Sequence[str] = ()  # none: every position that no other role has
    marker: str | None = None  # a measure that shows the role, in a file without positions
    posted: bool = False  # whether the line-up is announced before the start
    traits: Mapping[str, Trait] = field(default_factory=dict)
    # For a job that one starter holds:
    starts: bool = False
    recency: float = ROTATION  # during a season, each older start's weight as a share of the next one's
    rest_days: int = 0  # he seldom starts again sooner
    # For a shared job:
    size: float = 1.0  # how many are on the field
    team_time: float = 1.0  # the playing time of those who matter, which leaves out the ends of lost games
    most_time: float = 1.0  # what a player gets when his team is short
    new_time: float = 1.0  # what a newcomer gets
    time_half_life: float = 10.0  # in games played

    @property
    def is_timed(self) -> bool:
        """Whether players' shares differ. Each batter in a line-up has the same."""
        return self.new_time < self.most_time


@cache
def roles_of(league: League) -> tuple[Role, ...]:
    """Any league's games may name starters, so one role is always theirs."""
    roles = tuple(_role(name, **facts) for name, facts in player_rules(league).get("roles", {}).items())
    return (
        roles if any(role.starts for role in roles) else (*roles, Role("starter", ["starter"], starts=True))
    )


def _role(name: str, traits: Mapping[str, dict[str, Any]], **facts: Any) -> Role:
    """A trait that is `like` another takes the keys that it lacks from that one."""
    filled = {key: traits.get(trait.get("like", ""), {}) | trait for key, trait in traits.items()}
    made = {key: Trait(**{k: v for k, v in trait.items() if k != "like"}) for key, trait in filled.items()}
    return Role(name, traits=made, **facts)


def role_numbers(positions: pl.Series, roles: Sequence[Role]) -> pl.Series:
    """Each position's place among the roles, or null if it has none. "G/T" counts as "G"."""
    places = {position.upper(): place for place, role in enumerate(roles) for position in role.positions}
    others = next((place for place, role in enumerate(roles) if not role.positions), None)
    known = {
        text: places.get(text.upper().partition("/")[0], others) for text in positions.drop_nulls().unique()
    }
    return positions.replace_strict(known, default=others, return_dtype=pl.Int64).alias("role")


def with_replaced_box_scores(stored: PlayerData, own: PlayerData, league: League) -> PlayerData:
    """Both together. Where both have a side's players in a role, only the user's own are kept."""
    appearances = own.appearances
    if stored.appearances.height:
        theirs, ours = (
            it.with_columns(role_numbers(it["position"], roles_of(league)))
            for it in (stored.appearances, appearances)
        )
        appearances = pl.concat([theirs.join(ours, [*SIDE, "role"], "anti"), ours]).drop("role")
    return PlayerData(appearances, pl.concat([stored.reports, own.reports]))
