"""The real standings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from priorline.api.base import ask
from priorline.api.inputs import Day
from priorline.api.results import Result, public
from priorline.api.series import SeriesQuestions
from priorline.api.table_rules import table_options
from priorline.readers.read import Source
from priorline.season import standings as real
from priorline.season.schedule import Schedule, competitions_of, season_schedule
from priorline.season.series import with_latest_series


class Standings(Result):
    """A season's table, with its games and its playoff series.

    >>> priorline.standings("nfl", season=2023).series
    """

    schedule: Schedule
    """The season's `format`, its games `played`, and the `fixtures` still to come.

    Where the games are of several competitions, it is that of the one with the latest result.
    """
    series: pl.DataFrame
    """As `Model.series`, with odds only while a series is open. It is empty before the playoffs."""


class StandingsQuestions(SeriesQuestions):
    @public
    def standings(
        self,
        *,
        season: int | None = None,
        win_points: int | None = None,
        draw_points: int | None = None,
        round_robin: bool | None = None,
        deductions: Mapping[str, int] | None = None,
        tiebreaks: Sequence[str] | None = None,
        zones: Mapping[str, Sequence[int]] | None = None,
        playoff_teams: int | None = None,
        best_of: int | Sequence[int] | None = None,
    ) -> Standings:
        """Places and seeds, with the step that broke each tie, in a season or else the latest with a result.

        In a league of your own a win earns `win_points` (3) and a draw `draw_points` (1). `round_robin` adds
        the games that let each team host each other once; by default it does so if last season was like that.
        `deductions` are points by team, `tiebreaks` the steps in order, and `zones` named runs of places, as
        in {"relegation": (18, 20)}. The best `playoff_teams` go on to series of `best_of` games.

        >>> priorline.fit("nfl").standings(season=2023)
        """
        snapshot, rules = self.snapshot, table_options(self.options) | table_options(locals())
        if season is None:
            season = snapshot.results["season"][-1] if snapshot.results.height else snapshot.season
        # Deductions and playoffs are those of one competition, so with them it has to be chosen.
        names = [] if rules.keys() & {"deductions", "playoff_teams"} else competitions_of(snapshot, season)
        parts = [replace(snapshot, games=snapshot.games.filter(competition=name)) for name in names]
        schedules = [season_schedule(part, season, **rules) for part in parts or [snapshot]]
        tables = [real.standings(schedule.with_conference_playoffs()) for schedule in schedules]
        if names:
            tables = [
                it.with_columns(competition=pl.lit(name)) for it, name in zip(tables, names, strict=True)
            ]
        schedule = max(schedules, key=lambda it: it.played["date"][-1])
        series = self._known_series(schedule)
        answer = Standings.of(with_latest_series(pl.concat(tables), series), snapshot.league)
        answer.schedule, answer.series = schedule, series
        return answer


@public
def standings(
    source: Source,
    *,
    season: int | None = None,
    win_points: int | None = None,
    draw_points: int | None = None,
    round_robin: bool | None = None,
    deductions: Mapping[str, int] | None = None,
    tiebreaks: Sequence[str] | None = None,
    zones: Mapping[str, Sequence[int]] | None = None,
    playoff_teams: int | None = None,
    best_of: int | Sequence[int] | None = None,
    as_of: Day | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Standings:
    """`Model.standings` in one call. The other keywords are those of `fit`.

    >>> priorline.standings("nfl", season=2023)
    """
    return ask(StandingsQuestions.standings, locals(), of_the_past=season is not None)
