"""Which parameters serve the model with players in a season, if it can serve at all."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import polars as pl

from priorline.core.league import get_league
from priorline.core.players import player_rules
from priorline.core.snapshot import Snapshot
from priorline.scores.table import ScoreTable
from priorline.strength.parameter_files import shipped_with_players
from priorline.strength.parameter_source import ParameterSource
from priorline.strength.parameters import PARAMETERS, FittedParameters
from priorline.strength.players.fitting import PlayerFitting
from priorline.strength.priors import SHIFT, SIZE, TARGETS, Target

ByTarget = Mapping[Target, FittedParameters]


class PlayerParameterSource:
    def __init__(self, snapshot: Snapshot, teams: ParameterSource, *, refit: bool) -> None:
        self._snapshot, self._teams, self._refit = snapshot, teams, refit
        self._latest_fit: ByTarget | None = None  # from which the next one starts
        self._by_season: dict[int, ByTarget] = {}

    @cached_property
    def seasons(self) -> list[int]:
        """Those with box scores."""
        dates = self._snapshot.players.appearances["date"].unique().implode()
        return self._snapshot.results.filter(pl.col("date").is_in(dates))["season"].unique().sort().to_list()

    def before(self, season: int) -> ByTarget:
        """Parameters that have seen nothing of this season. Empty without an earlier season's box scores."""
        if season not in self._by_season:
            self._by_season[season] = (
                self._before(season) if min(self.seasons, default=season) < season else {}
            )
        return self._by_season[season]

    def fitted_before(self, season: int, table: ScoreTable) -> ByTarget:
        """A fit to the box scores of earlier seasons. Empty if there are none."""
        results = self._snapshot.results.filter(
            pl.col("season").is_in(self.seasons), pl.col("season") < season
        )
        if results.is_empty():
            return {}
        self._latest_fit = PlayerFitting(results, self._snapshot, table, self._latest_fit).by_target
        return self._latest_fit

    def _before(self, season: int) -> ByTarget:
        league, given = self._snapshot.league, self._teams.given
        margin, total = (self._teams.before(season, target) for target in TARGETS)
        if not margin or not total:
            return {}
        if given:
            found = given.with_players
        elif self._refit:
            found = self.fitted_before(season, total.table)
        elif lender := player_rules(league).get("parameters_of"):
            lent, own = shipped_with_players(get_league(lender), season), {"margin": margin, "total": total}
            found = {target: _scaled(parameters, own[target]) for target, parameters in lent.items()}
        else:
            found = shipped_with_players(league, season)
        return (
            {"margin": found["margin"], "total": replace(found["total"], table=total.table)} if found else {}
        )


def _scaled(lent: FittedParameters, own: FittedParameters) -> FittedParameters:
    """Another league's parameters on this one's scale, with this one's own level and home advantage."""
    ratio = own.unit / lent.unit
    sets = {
        kind: {
            name: value * (ratio if PARAMETERS[name].domain in (SIZE, SHIFT) else 1)
            for name, value in values.items()
        }
        for kind, values in lent.sets.items()
    }
    effects = {name: value * ratio for name, value in lent.effects.items() if name != "home"}
    return replace(lent, unit=own.unit, level=own.level, sets=sets, effects=effects)
