"""Settling recorded futures from the standings."""

import datetime
from collections.abc import Sequence
from functools import cache, cached_property

import polars as pl

from priorline.core.bets import ODDS_COLUMNS, Future
from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError
from priorline.market.ledger import future_of
from priorline.market.settling import RESULTS
from priorline.season.clinching import certainties
from priorline.season.schedule import season_schedule
from priorline.season.series import series_table
from priorline.season.standings import standings
from priorline.store.ledger import Leg

BY_HAND = "Give its --result when it is decided."


def settled_futures(legs: Sequence[Leg], snapshot: Snapshot) -> list[Leg]:
    """The legs with their results, where those are proved. A result outlives the games that showed it."""
    results_of = cache(lambda season: SeasonResults(snapshot, season))

    def settled(leg: Leg) -> Leg:
        if leg.market != "wins" and not snapshot.league.format_document:
            return leg._replace(reason=f"This league's rules are not known. {BY_HAND}")
        try:
            grade = results_of(leg.season).grade(future_of(leg), leg.date)
        except PriorlineError as error:
            return leg if leg.result else leg._replace(reason=f"{error} {BY_HAND}")
        return leg._replace(result=leg.result if grade is None else RESULTS[grade], reason=None)

    return list(map(settled, legs))


class SeasonResults:
    """What a season's results have proved of futures."""

    def __init__(self, snapshot: Snapshot, season: int) -> None:
        self._snapshot, self._schedule = snapshot, season_schedule(snapshot, season)

    def grade(self, future: Future, placed_on: datetime.date) -> int | None:
        """1 for a win, 0 for a push and -1 for a loss. None while it is open."""
        if future.market in ("wins", "points"):
            return self._of_total(future)
        if future.market.startswith("series"):
            happened = self._of_series(future, placed_on)
        else:
            column = ODDS_COLUMNS.get(future.market, future.market)
            row = self._certainties.filter(team=future.team)
            happened = row[column].item() if column in row and row.height else None
        return None if happened is None else 1 if happened == (future.side == "yes") else -1

    def _of_total(self, future: Future) -> int | None:
        """Books settle a total when the regular season is over."""
        row = standings(self._schedule).filter(team=future.team)
        if not (self._schedule.is_final and row.height and future.market in row) or self._schedule.may_go_on:
            return None
        excess = (row[future.market].item() - future.line) * (1 if future.side == "over" else -1)
        return int(excess > 0) - int(excess < 0)

    def _of_series(self, future: Future, placed_on: datetime.date) -> bool | None:
        """A bet is on the team's first series that was not over when it was placed."""
        before = series_table(season_schedule(self._snapshot.before(placed_on), self._schedule.season))
        over = before.filter(team=future.team)["won"].count()
        series = series_table(self._schedule).filter(team=future.team).slice(over, 1).drop_nulls("won")
        if series.is_empty():
            return None
        won, *score = series.select("won", "wins", "losses").row(0)
        return bool(won and (future.market == "series" or score == [future.line, future.second]))

    @cached_property
    def _certainties(self) -> pl.DataFrame:
        return certainties(self._schedule)
