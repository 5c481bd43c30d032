"""The real standings of a season."""

import numpy as np
import polars as pl

from priorline.errors import PriorlineError, warn
from priorline.season.clinching import magic_numbers, marks
from priorline.season.formats import OUTSIDERS, SeasonFormat
from priorline.season.proofs import Prover
from priorline.season.ranking import rank_results
from priorline.season.schedule import Schedule
from priorline.season.steps import Step
from priorline.season.table import SUMMED, counts_in_table

STEP_NAMES = {step.value: step.words for step in Step if step > Step.RECORD}


def standings(schedule: Schedule, prover: Prover | None = None) -> pl.DataFrame:
    """Each team's record, places and seed, the steps that broke its ties, and what it has clinched.

    A `prover` of the same season lends what it has proved.
    """
    format = schedule.format
    if schedule.played.is_empty():
        raise PriorlineError(f"No game of {schedule.season} has a result yet. Choose an earlier season.")
    if not schedule.is_whole or (schedule.is_over and not schedule.is_final):
        warn(
            f"{schedule.missing:,} games of the {schedule.season} season are neither played nor scheduled in "
            "these data. Unless they were cancelled, the standings are not final."
        )
    table, ranking = rank_results(format, schedule.played)
    fields = (*SUMMED, "division_rank", "conference_rank", "division_step", "last_step")
    totals = pl.DataFrame({name: ranking.placings[name][0].astype(np.int64) for name in fields}).with_columns(
        games=table.teams["games_end"] - table.teams["first_game"],
        deducted=pl.Series([format.deductions.get(team, 0) for team in format.teams]),
    )
    wins, draws, rank = pl.col("wins"), pl.col("draws"), pl.col("conference_rank")
    late_losses = pl.lit(0, pl.Int64)
    if format.points.overtime_loss:
        spare = pl.col("points") + pl.col("deducted") - format.points.win * wins - format.points.draw * draws
        late_losses = spare // format.points.overtime_loss
    frame = format.labels.hstack(totals).select(
        *format.labels.columns,
        "division_rank",
        "conference_rank",
        seed=pl.when(rank <= format.entrants).then(rank),
        games="games",
        wins=wins,
        losses=pl.col("games") - wins - draws - late_losses,
        ties=draws,
        overtime_losses=pl.when(format.points.overtime_loss > 0).then(late_losses),
        points=pl.when(format.by_points).then("points"),
        record=((wins + draws / 2) / pl.col("games")).fill_nan(None),
        scored="scored",
        allowed="allowed",
        difference=pl.col("scored") - pl.col("allowed"),
        division_tiebreak=_step_name("division_step"),
        conference_tiebreak=_step_name("last_step"),
        season=pl.lit(schedule.season, pl.Int64),
        **({"deducted": pl.col("deducted")} if format.deductions else {}),
        **({"zone": _zone_name(format, rank)} if format.zones else {}),
    )
    prover = prover or Prover(schedule)
    frame = frame.hstack(marks(prover))
    if format.magic_numbers:
        frame = frame.hstack(magic_numbers(prover))
    if format.conference_games_only and format.has_conferences:
        frame = _with_conference_records(frame, schedule)
    return frame.filter(pl.col("conference").ne_missing(OUTSIDERS)).sort("conference", "conference_rank")


def _step_name(column: str) -> pl.Expr:
    return pl.col(column).replace_strict(STEP_NAMES, default=None, return_dtype=pl.String)


def _zone_name(format: SeasonFormat, place: pl.Expr) -> pl.Expr:
    """The narrowest zone that holds the place."""
    zones = sorted(format.zones, key=lambda zone: zone.last - zone.first)
    return pl.coalesce(
        pl.when(place.is_between(zone.first, zone.last)).then(pl.lit(zone.name)) for zone in zones
    )


def _with_conference_records(frame: pl.DataFrame, schedule: Schedule) -> pl.DataFrame:
    """A team with no conference games, such as an independent, has no place."""
    games = schedule.played.filter(counts_in_table(schedule.format, schedule.played))
    sides = pl.concat(
        games.select(team=own, margin=pl.col(f"{own}_score") - pl.col(f"{other}_score"))
        for own, other in (("home", "away"), ("away", "home"))
    )
    margin = pl.col("margin")
    records = sides.group_by("team").agg(
        conference_wins=(margin > 0).sum(), conference_losses=(margin < 0).sum()
    )
    places = pl.col("^(division|conference)_(rank|tiebreak)$")
    return frame.join(records.cast({pl.UInt32: pl.Int64}), "team", how="left").with_columns(
        pl.when(pl.col("conference_wins").is_not_null()).then(places)
    )
