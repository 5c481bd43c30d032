"""The real standings of a season."""

import polars as pl

from priorline.compiled import compiled
from priorline.errors import PriorlineError, warn
from priorline.season.formats import Format, Step
from priorline.season.ranking import rank_teams
from priorline.season.schedule import Schedule
from priorline.season.table import Table, build_table

STEP_NAMES = {step.value: step.name.lower().replace("_", " ") for step in Step if step > Step.RECORD}
TOTALS = (
    "games",
    "wins",
    "draws",
    "points",
    "scored",
    "allowed",
    "division_rank",
    "conference_rank",
    "division_step",
    "last_step",
)


def standings(schedule: Schedule) -> pl.DataFrame:
    """Each team's record, places and seed, and the steps that put it ahead of teams with the same record."""
    format = schedule.format
    if schedule.played.is_empty():
        raise PriorlineError(f"No game of {schedule.season} has a result yet. Choose an earlier season.")
    if not schedule.is_whole or (schedule.is_over and not schedule.is_final):
        warn(
            f"{schedule.missing:,} games of the {schedule.season} season are neither played nor scheduled in "
            "these data. Unless they were cancelled, the standings are not final."
        )
    table, _ = build_table(format, schedule.played)
    # A tiebreak game is among the results once it has been played.
    _rank(table._replace(rules=table.rules._replace(every_place=True, tiebreak_games=False)))

    totals = pl.DataFrame({name: table.teams[name] for name in TOTALS}).cast(pl.Int64)
    wins, draws, rank = pl.col("wins"), pl.col("ties"), pl.col("conference_rank")
    late_losses = pl.lit(0)
    if format.points.overtime_loss:
        late_losses = (
            pl.col("points") - format.points.win * wins - format.points.draw * draws
        ) // format.points.overtime_loss
    return (
        pl.concat([team_labels(format), totals.rename({"draws": "ties"})], how="horizontal")
        .select(
            "team",
            "conference",
            "division",
            "division_rank",
            "conference_rank",
            seed=pl.when(rank <= (format.entrants if format.rounds else 0)).then(rank),
            games="games",
            wins=wins,
            losses=pl.col("games") - wins - draws - late_losses,
            ties=draws,
            overtime_losses=pl.when(format.points.overtime_loss > 0).then(late_losses.cast(pl.Int64)),
            points=pl.when(format.by_points).then("points"),
            record=((wins + draws / 2) / pl.col("games")).fill_nan(None),
            scored="scored",
            allowed="allowed",
            division_tiebreak=_step_name("division_step"),
            conference_tiebreak=_step_name("last_step"),
            season=pl.lit(schedule.season, pl.Int64),
        )
        .sort("conference", "conference_rank")
    )


def team_labels(format: Format) -> pl.DataFrame:
    """team, conference and division, in the order of the kernels' arrays."""
    labels = pl.DataFrame(format.alignment, ["conference", "division", "team"], orient="row")
    return labels.select("team", pl.col("conference", "division").replace("", None))


def _step_name(column: str) -> pl.Expr:
    return pl.col(column).replace_strict(STEP_NAMES, default=None, return_dtype=pl.String)


@compiled
def _rank(table: Table) -> None:
    rank_teams(table)
