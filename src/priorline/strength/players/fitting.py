"""The parameters of the model with players, which leaves less to the teams than the model without."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy.special import ndtr

from priorline.arrays import Floats
from priorline.core.schema import LINES, Views
from priorline.core.snapshot import Snapshot
from priorline.scores.table import ScoreTable
from priorline.strength.filter_inputs import StateSpace
from priorline.strength.fisher import Loss
from priorline.strength.fitting import Fitting
from priorline.strength.forecasts import Results
from priorline.strength.history import History
from priorline.strength.objective import LINE_WEIGHT, Objective
from priorline.strength.observations import observe
from priorline.strength.parameters import FittedParameters
from priorline.strength.players.availability import HORIZONS, LISTED, Standing, learn
from priorline.strength.players.careers import Careers
from priorline.strength.players.lineups import Candidates, candidates
from priorline.strength.players.news import news_before
from priorline.strength.players.squads import Squads
from priorline.strength.priors import ParameterSet, Target, Values
from priorline.strength.situation import Situation

AVAILABILITY_SEASONS = 3
MAX_UNLISTED = 40_000  # cases of players on no report, which are plentiful, to learn from


class UnpricedObjective(Objective):
    """The forecasts read no lines, but are also judged by them. Results alone hardly show players' spread."""

    def __init__(
        self, space: StateSpace, parameters: FittedParameters, weight: Floats, market: Floats
    ) -> None:
        """`market` is the probit of each game's closing moneyline, or NaN."""
        super().__init__(space, parameters, weight)
        self._closing = np.arcsin(np.sqrt(ndtr(np.nan_to_num(market))))
        self._closing_weight = LINE_WEIGHT * weight * np.isfinite(market)

    def _result_loss(self, results: Results) -> Loss:
        own, chance = super()._result_loss(results), results.win / (results.win + results.loss)
        miss = 2 * np.sqrt(self._closing_weight) * (np.arcsin(np.sqrt(chance)) - self._closing)
        return Loss(own.value + float(np.sum(miss**2)) / 2, np.concatenate([own.coordinates, miss]))


class PlayerFitting(Fitting):
    """A fit to results with box scores. It keeps the table of scores that the teams' own fit gave."""

    def __init__(
        self,
        results: pl.DataFrame,
        snapshot: Snapshot,
        table: ScoreTable,
        last_season: Mapping[Target, FittedParameters] | None,
    ) -> None:
        super().__init__(results, snapshot.league, "all", last_season, thorough=True)
        self._snapshot, self._score_table = replace(snapshot, known="start", sitting=(), playing=()), table

    def __getitem__(self, target: Target) -> FittedParameters:
        fitted = super().__getitem__(target)
        return replace(fitted, availability=self._availability) if target == "margin" else fitted

    @cached_property
    def _spaces(self) -> dict[ParameterSet, dict[Target, StateSpace]]:
        """Lines come first, so that the fit without them starts from what they showed of box scores."""
        squads = Squads(self._snapshot.players.appearances, self._results, self._league)
        unpriced = self._results.with_columns(pl.when(False).then(pl.col(LINES)))
        priced, bare = (
            StateSpace.both(History(games, self._league, Views(), starters=True, lines=True, squads=squads))
            for games in (self._results, unpriced)
        )
        return {"lines": priced, "scores": bare}

    def _margin_objective(self, space: StateSpace, prior: FittedParameters) -> Objective:
        priced = self._spaces["lines"]["margin"]
        if space is priced:
            return Objective(space, prior, self._weight)
        return UnpricedObjective(
            space, prior, self._weight, observe(priced.history, "margin", prior).moneyline
        )

    def _table(self, objective: Objective, parameters: FittedParameters) -> ScoreTable:
        return self._score_table

    @cached_property
    def _availability(self) -> Values:
        """How often players of each standing went on to play, in that game and in later ones."""
        history = self._spaces["scores"]["margin"].history
        assert history.squads
        games = np.flatnonzero(history.fixtures.season > history.fixtures.season.max() - AVAILABILITY_SEASONS)
        news = news_before(self._snapshot, history, history.games[games], {})
        situation = Situation(history, history.fixtures.take(games), news)
        cases = [(it, _cases(situation, it)) for it in history.squads.careers if not it.role.starts]
        learned: dict[str, float] = {}
        for days in HORIZONS:
            outcomes = [
                careers.played_later(situation.fixtures, it.side, it.player, days) for careers, it in cases
            ]
            standing = Standing._make(
                map(np.concatenate, zip(*(it.standing for _, it in cases), strict=True))
            )
            seen, played = map(np.concatenate, zip(*outcomes, strict=True))
            learned |= learn(standing.take(seen), played[seen], days)
        return learned


def _cases(situation: Situation, careers: Careers) -> Candidates:
    """Every listed member of a team, and an even sample of the rest."""
    found = candidates(situation, careers)
    status, stride = found.standing.status, len(found.side) // MAX_UNLISTED + 1
    # A posted line-up says who plays, so it is hidden here.
    standing = found.standing._replace(status=np.where(status < len(LISTED), status, -1))
    kept = found.member & ((standing.status >= 0) | (found.side // 2 % stride == 0))
    return Candidates(*(it[kept] for it in found[:-1]), standing.take(kept))  # type: ignore[call-arg]
