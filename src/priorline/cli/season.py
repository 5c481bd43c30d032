"""The `standings` and `simulate` commands."""

import datetime
from dataclasses import asdict, dataclass
from typing import Annotated, Literal, NamedTuple, cast

import polars as pl
from cyclopts import Parameter

from priorline.api.inputs import gather, warn_if_stale
from priorline.api.model import fit
from priorline.api.season import RUNS, simulation_of, standings_schedule
from priorline.cli.options import DEFAULTS, Level, Plot, Shared, Sources, one_or_many
from priorline.cli.output import Column, chance, show
from priorline.cli.plots import draw
from priorline.errors import PriorlineError
from priorline.forecaster import Knowledge
from priorline.season.schedule import Schedule, TableOptions
from priorline.season.simulation import HAIR, ROUNDS, Simulation, Total
from priorline.season.standings import standings as rank_season

MOST_PLACES = 24  # that a table for people has columns for
MOST_SWINGS = 15


@Parameter(name="*", group="Other leagues")
@dataclass(frozen=True, kw_only=True)
class Plain:
    win_points: int | None = None
    """Points for a win: 3 unless given."""
    draw_points: int | None = None
    """Points for a draw: 1 unless given."""
    round_robin: bool | None = None
    """Add the games that the file lacks, so that each team hosts each other once."""

    def options(self) -> TableOptions:
        return cast(TableOptions, {name: value for name, value in asdict(self).items() if value is not None})


PLAIN = Plain()


class View(NamedTuple):
    frame: pl.DataFrame
    columns: list[Column]
    title: str
    notes: list[str]


def standings(
    source: Sources, /, *, season: int | None = None, plain: Plain = PLAIN, shared: Shared = DEFAULTS
) -> None:
    """Places and seeds, with the step that broke each tie.

    Parameters
    ----------
    season
        By default, the latest one with a result.
    """
    knowledge = gather(one_or_many(source), shared.options())
    if season is None:
        warn_if_stale(knowledge)
    schedule = standings_schedule(knowledge, season, **plain.options())
    frame, format = rank_season(schedule), schedule.format
    columns = [
        Column("conference", "Conf."),
        Column("seed", "Seed") if format.rounds else Column("conference_rank", "Place"),
        Column("team", "Team", knowledge.team_name),
        *([Column("division", "Division"), Column("division_rank", "Place")] if format.rounds else []),
        Column("wins", "W"),
        Column("losses", "L"),
        *([Column("ties", "T" if format.rounds else "D")] if frame["ties"].sum() else []),
        Column("overtime_losses", "OTL"),
        Column("points", "Points") if format.by_points else Column("record", "Record", ".3f"),
        Column("scored", "For"),
        Column("allowed", "Against"),
        *([Column("division_tiebreak", "Division tiebreak")] if format.rounds else []),
        Column("conference_tiebreak", "Seeding tiebreak" if format.rounds else "Tiebreak"),
    ]
    notes = ["A tiebreak is the step that put the team ahead of the next one with the same record."]
    if "lot" in (*frame["division_tiebreak"], *frame["conference_tiebreak"]):
        notes.append("Teams that only a lot could separate stand in an order that means nothing.")
    if format.division_berths > 1:
        notes.append("Seeds are places in the bracket: 1 meets 8, and the winner meets that of 4 and 5.")
    if format.play_in:
        notes.append(f"Seeds {min(map(min, format.play_in))} to {format.entrants} go to the play-in.")
    state = (
        "final" if schedule.is_over and format.rounds else f"after the games of {schedule.played['date'][-1]}"
    )
    show(frame, shared.format, columns, title=f"{_name(knowledge, schedule)} standings, {state}", notes=notes)


def simulate(
    source: Sources,
    /,
    *,
    runs: int = RUNS,
    view: Literal["odds", "seeds", "wins", "totals", "swings"] = "odds",
    force: Annotated[list[str] | None, Parameter(n_tokens=1)] = None,
    team: str | None = None,
    line: float | None = None,
    points: bool = False,
    days: int | None = None,
    level: Level = 0.8,
    plot: Plot = None,
    plain: Plain = PLAIN,
    shared: Shared = DEFAULTS,
) -> None:
    """Playoff and title odds.

    Parameters
    ----------
    runs
        How many times to play out the season.
    view
        The odds of each round or of each seed, the distribution of final wins, the prices of win totals, or
        the games that swing a team's chances most.
    force
        Decide a coming game, as in "KC over BUF", "KC ties BUF" or "KC over BUF on 2025-11-02".
        Repeat it for more games.
    team
        Show this team alone. Swings need one.
    line
        The win total to price. By default those of --win-totals, or else each team's most even one.
    points
        Count points and not wins, in the distribution and the totals.
    days
        Swings of the next days only. Today is day 1.
    """
    if view == "swings" and team is None:
        raise PriorlineError("Swings are those of one team. Name it with --team.")
    if line is not None and view != "totals":
        raise PriorlineError("--line is the win total to price. Add --view totals.")
    forecaster = fit(one_or_many(source), **shared.options()).forecaster
    knowledge = forecaster.knowledge
    total: Total = "points" if points else "wins"
    simulation = simulation_of(
        forecaster, runs=runs, seed=shared.seed, force=force or (), team=team, **plain.options()
    )
    match view:
        case "odds" | "seeds":
            odds = simulation.hedged_odds(level) if shared.format == "table" else simulation.odds(level)
            shown = _odds(simulation, odds, level, by_seed=view == "seeds")
        case "wins":
            shown = _distribution(simulation, total)
        case "totals":
            shown = _totals(simulation, knowledge, line, total)
        case "swings":
            shown = _swings(simulation, knowledge, days, for_people=shared.format == "table")

    frame = shown.frame if simulation.team is None else shown.frame.filter(team=simulation.team)
    title = f"{_name(knowledge, simulation.schedule)} {shown.title}, as of {knowledge.day}"
    draw(frame.drop("playoffs") if view == "seeds" else frame, plot, title, knowledge.league)
    show(
        frame,
        shared.format,
        shown.columns if view == "swings" else [Column("team", "Team", knowledge.team_name), *shown.columns],
        title=title,
        notes=[*shown.notes, *_run_notes(simulation, force or [])],
    )


def percent(value: float) -> str:
    """A chance, in words if it is settled."""
    return "yes" if value == 1 else "-" if value == 0 else chance(value)


def _odds(simulation: Simulation, odds: pl.DataFrame, level: float, *, by_seed: bool) -> View:
    format = simulation.schedule.format
    total = "points" if format.by_points else "wins"
    columns = [
        Column("conference", "Conf."),
        Column(total, total.title(), ".1f"),
        Column(f"{total}_low", "Low"),
        Column(f"{total}_high", "High"),
    ]
    notes = [f"The final {total} fall from Low to High in about {level:.0%} of the runs."]
    if not format.rounds:
        places = range(1, min(format.seeds, MOST_PLACES) + 1)
        columns += [Column(f"place_{place}", str(place), percent) for place in places]
        return View(
            odds.sort("points", descending=True, maintain_order=True), columns, "chances of each place", notes
        )
    columns.append(Column("play_in", "Play-in", percent))
    if by_seed:
        columns += [Column(f"seed_{seed}", f"Seed {seed}", percent) for seed in range(1, format.seeds + 1)]
        return View(
            odds.sort("conference", total, descending=[False, True]), columns, "chances of each seed", notes
        )
    headings = ["Playoffs", *(round.name for round in format.rounds[1:]), "Title"]
    playoffs, *later = (
        Column(name, heading, percent) for name, heading in zip(ROUNDS, headings, strict=True)
    )
    columns += [
        playoffs,
        Column("division", "Division", percent),
        *later,
        Column("title_price", "Fair price", "+.0f"),
    ]
    notes.append("A round's figure is the chance of reaching it. The fair price is that of the title.")
    return View(odds, columns, "playoff odds", notes)


def _distribution(simulation: Simulation, total: Total) -> View:
    columns = [Column(total, total.title()), *_unsettled(simulation, p="Chance", p_at_least="At least")]
    return View(simulation.distribution(total), columns, f"final {total}", [])


def _totals(simulation: Simulation, knowledge: Knowledge, line: float | None, total: Total) -> View:
    posted = knowledge.views.win_totals.filter(season=simulation.schedule.season).drop("season")
    frame = simulation.over_under(
        posted if line is None and total == "wins" and posted.height else line, total
    )
    columns = [
        Column("line", "Line", "g"),
        Column(total, "Expected", ".1f"),
        *_unsettled(simulation, p_over="Over", p_under="Under"),
        *([Column("p_push", "Push", percent)] if frame["p_push"].sum() else []),
        Column("fair_over_price", "Fair over", "+.0f"),
        Column("fair_under_price", "Fair under", "+.0f"),
        Column("over_price", "Book over", "+.0f"),
        Column("under_price", "Book under", "+.0f"),
    ]
    notes = [
        "These are the model's own prices. Where they differ from a book's, the model is more often wrong."
    ]
    return View(frame, columns, f"totals of {total}", notes)


def _swings(simulation: Simulation, knowledge: Knowledge, days: int | None, *, for_people: bool) -> View:
    if days is not None and not 1 <= days <= 1000:
        raise PriorlineError(f"--days is {days}. Use 1 to 1000: today is day 1.")
    frame = simulation.swings(
        knowledge.day + datetime.timedelta(days=days - 1) if days else datetime.date.max
    )
    if for_people:
        frame = frame.filter(pl.col("swing") > 4 * pl.col("swing_se")).head(MOST_SWINGS)
    columns = [
        Column("date", "Date"),
        Column("home", "Home", knowledge.team_name),
        Column("away", "Away", knowledge.team_name),
        *_unsettled(simulation, if_home_wins="If home wins", if_away_wins="If away wins"),
        Column("swing", "Swing", ".1%"),
    ]
    goal = "the playoffs" if simulation.schedule.format.rounds else "first place"
    note = (
        "Games whose swing is lost in the Monte Carlo error are left out."
        if frame.height
        else "No coming game moves it by more than the Monte Carlo error."
    )
    return View(
        frame,
        columns,
        f"games that move the chance of {goal} for {knowledge.team_name(simulation.team or '')}",
        [note],
    )


def _unsettled(simulation: Simulation, **headings: str) -> list[Column]:
    """Columns of chances that only the end of the regular season makes certain."""

    def style(value: float) -> str:
        return percent(value if simulation.schedule.is_over else min(max(value, HAIR), 1 - HAIR))

    return [Column(name, heading, style) for name, heading in headings.items()]


def _run_notes(simulation: Simulation, forced: list[str]) -> list[str]:
    notes = [
        f"{simulation.runs:,} runs: a chance's Monte Carlo error is at most {0.5 / simulation.runs**0.5:.2%}."
    ]
    if forced:
        notes.append(f"Given: {'; '.join(forced)}.")
    return notes


def _name(knowledge: Knowledge, schedule: Schedule) -> str:
    return f"{knowledge.league.name} {schedule.season}" if knowledge.league else f"Season {schedule.season}"
