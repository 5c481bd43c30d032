"""Exact odds of a knockout tournament."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from priorline.api.base import ModelBase, ask
from priorline.api.inputs import Day, ModelName, Parameters
from priorline.api.outlook import outlook_of
from priorline.api.results import Result, public
from priorline.api.table_rules import schedule_of
from priorline.core.schema import PLAYED, REGULAR
from priorline.core.snapshot import InputSet, Snapshot
from priorline.errors import PriorlineError, warn
from priorline.readers.read import Source
from priorline.readers.tournament_field import Entrant, read_field, read_slots
from priorline.season.bracket import Bracket, knockout
from priorline.season.bracket_odds import BracketOdds
from priorline.season.bracket_tables import Tournament
from priorline.season.fields import draw_by_seeds, draw_by_slots
from priorline.season.knockout import Knockout
from priorline.season.schedule import Schedule
from priorline.season.series import MISFIT, league_knockout


class BracketQuestions(ModelBase):
    @public
    def tournament(
        self,
        *,
        field: Source | None = None,
        slots: Source | None = None,
        best_of: int | Sequence[int] | None = None,
        hosted_rounds: int | None = None,
        hosting_seeds: int | None = None,
    ) -> Tournament:
        """A knockout with its results so far, which gives exact odds, series, picks for a pool and a drawing.

        The `field` has `team` and `seed`, and may have `region`. Kaggle's seeds do too, with or without its
        `slots`. Rounds are `best_of` so many games, at neutral sites but for the first `hosted_rounds`, where
        the better seed hosts if it is within `hosting_seeds`. With no field, it is the league's playoffs.

        >>> priorline.fit("nfl", as_of="2026-01-08").tournament().picks()
        """
        snapshot, league = self.snapshot, self.snapshot.league
        if field is None:
            if any(option is not None for option in (slots, best_of, hosted_rounds, hosting_seeds)):
                raise PriorlineError(
                    "A league's playoffs have their own rounds. To change them, give a field."
                )
            contest, regions = _league_playoffs(schedule_of(self))
        else:
            entrants = read_field(field, snapshot.teams, league, snapshot.season)
            if slots is None:
                draw = draw_by_seeds(entrants)
            else:
                draw = draw_by_slots(entrants, read_slots(slots, league, snapshot.season))
            if hosted_rounds is None and hosting_seeds is None and league.format_document:
                usual = league.era_rules(snapshot.season)
                hosted_rounds = usual.get("hosted_rounds")
                hosting_seeds = usual.get("hosting_seeds") if hosted_rounds else None
            shape = knockout(
                draw.rounds,
                play_in=draw.play_in,
                best_of=1 if best_of is None else best_of,
                hosted_rounds=hosted_rounds or 0,
                hosting_seeds=hosting_seeds,
            )
            contest, regions = _field_in(shape, entrants, snapshot), [entrant.region for entrant in entrants]
        outlook = outlook_of(self, snapshot.games.clear())
        return Tournament(BracketOdds(contest, snapshot, outlook), regions)

    @public
    def bracket(
        self,
        *,
        field: Source | None = None,
        slots: Source | None = None,
        best_of: int | Sequence[int] | None = None,
        hosted_rounds: int | None = None,
        hosting_seeds: int | None = None,
    ) -> Result:
        """Each team's exact chance of reaching each round, and of the title. The keywords are `tournament`'s.

        >>> priorline.fit("nfl", as_of="2026-01-08").bracket()
        """
        tournament = self.tournament(
            field=field,
            slots=slots,
            best_of=best_of,
            hosted_rounds=hosted_rounds,
            hosting_seeds=hosting_seeds,
        )
        return self._result(tournament.odds())


@public
def bracket(
    source: Source,
    *,
    field: Source | None = None,
    slots: Source | None = None,
    best_of: int | Sequence[int] | None = None,
    hosted_rounds: int | None = None,
    hosting_seeds: int | None = None,
    model: ModelName = "strength",
    as_of: Day | None = None,
    inputs: InputSet = "all",
    params: Parameters | None = None,
    refit: bool = False,
    priors: Source | None = None,
    win_totals: Source | None = None,
    adjust: Source | None = None,
    players: Source | None = None,
    out: str | Sequence[str] = (),
    playing: str | Sequence[str] = (),
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Result:
    """`Model.bracket` in one call. The other keywords are those of `fit`.

    >>> priorline.bracket("nfl", as_of="2026-01-08")
    """
    return ask(BracketQuestions.bracket, locals())


def _league_playoffs(schedule: Schedule) -> tuple[Knockout, list[str | None]]:
    if not schedule.format.rounds or schedule.played.is_empty():
        raise PriorlineError(
            "These games seed no playoffs. Give a field, with a team and a seed on each row."
        )
    if not schedule.is_over:
        warn(
            "The regular season is not over. The seeds are today's, and `simulate` allows for their changing."
        )
    contest = league_knockout(schedule)
    if contest.progress.strays:
        raise PriorlineError(MISFIT.format(schedule.season))
    return contest, schedule.format.labels["conference"].to_list()


def _field_in(shape: Bracket, entrants: Sequence[Entrant], snapshot: Snapshot) -> Knockout:
    """Its games are the entrants' playoff games with each other, after their last regular one."""
    teams, seeds = [entrant.team for entrant in entrants], np.array([entrant.seed for entrant in entrants])
    games, sides = snapshot.games.filter(season=snapshot.season), pl.col("home", "away").is_in(teams)
    ended = pl.col("date").filter(REGULAR, PLAYED, pl.all_horizontal(sides)).max()
    own = games.filter(~REGULAR, pl.all_horizontal(sides), (pl.col("date") >= ended).fill_null(True))
    return Knockout(
        shape,
        teams,
        np.arange(len(teams)),
        seeds,
        lambda one, other: seeds[one] <= seeds[other],
        own,
        snapshot.day,
    )
