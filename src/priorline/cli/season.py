"""The `standings`, `simulate` and `scenarios` commands."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import polars as pl
from cyclopts import Parameter

import priorline
from priorline import League, fit
from priorline.cli import season_views as views
from priorline.cli.options import DEFAULTS, Format, Level, Plot, Shared, Sources, for_people, one_or_many
from priorline.cli.output import show
from priorline.cli.plots import draw
from priorline.errors import PriorlineError


@Parameter(name="*", group="Other leagues")
@dataclass(frozen=True, kw_only=True)
class Plain:
    win_points: int | None = None
    """Points for a win: 3 unless given."""
    draw_points: int | None = None
    """Points for a draw: 1 unless given."""
    round_robin: Annotated[bool | None, Parameter(negative="--no-round-robin")] = None
    """Add the games that the file lacks, so that each team hosts each other once. By default, if last season
    was like that."""
    deduct: Annotated[list[str] | None, Parameter(n_tokens=1)] = None
    """Points to take from a team, as in Everton=8. Repeat it for more teams."""
    tiebreaks: str | None = None
    """The steps in order, as in "head to head,goal difference,goals scored"."""
    zone: Annotated[list[str] | None, Parameter(n_tokens=1)] = None
    """A run of places with a name, as in relegation=18-20. Repeat it for more zones."""
    playoff_teams: int | None = None
    """End the season in a knockout of so many teams."""
    best_of: str | None = None
    """The games in a series of those playoffs, or in each round's, as in 3,5,7."""

    def options(self) -> dict[str, Any]:
        deductions, zones = (
            _named(self.deduct, "Everton=8", most=1),
            _named(self.zone, "relegation=18-20", most=2),
        )
        options = {
            "win_points": self.win_points,
            "draw_points": self.draw_points,
            "round_robin": self.round_robin,
            "deductions": {team: points[0] for team, points in deductions.items()} or None,
            "tiebreaks": self.tiebreaks.split(",") if self.tiebreaks else None,
            "zones": {name: (places[0], places[-1]) for name, places in zones.items()} or None,
            "playoff_teams": self.playoff_teams,
            "best_of": whole_numbers(self.best_of),
        }
        return {name: value for name, value in options.items() if value is not None}


def whole_numbers(text: str | None) -> list[int] | None:
    if text is not None and not re.fullmatch(r"\d{1,6}(, ?\d{1,6})*", text):
        raise PriorlineError(f"Cannot read {text!r:.60}. Give whole numbers, as in 3,5,7.")
    return None if text is None else list(map(int, text.split(",")))


def _named(texts: list[str] | None, example: str, *, most: int) -> dict[str, list[int]]:
    named = {}
    for text in texts or ():
        name, _, value = (part.strip() for part in text.rpartition("="))
        numbers = value.split("-")
        if (
            not name
            or name in named
            or len(numbers) > most
            or not all(re.fullmatch(r"\d{1,6}", it) for it in numbers)
        ):
            raise PriorlineError(f"Cannot use {text!r:.60}. Write it as {example}, once for each name.")
        named[name] = list(map(int, numbers))
    return named


PLAIN = Plain()


def standings(
    source: Sources, /, *, season: int | None = None, plain: Plain = PLAIN, shared: Shared = DEFAULTS
) -> None:
    """Places and seeds, with the step that broke each tie.

    Parameters
    ----------
    season
        By default, the latest one with a result.
    """
    frame = priorline.standings(one_or_many(source), season=season, **plain.options(), **shared.options())
    shown = views.standings(frame)
    title = f"{_name(frame.league, frame.schedule.season)} {shown.title}"
    show(shown.frame, shared.format, shown.columns, title=title, notes=shown.notes)
    _show_series(frame.series, frame.league, shared.format)


def simulate(
    source: Sources,
    /,
    *,
    runs: int | None = None,
    view: Literal["odds", "seeds", "wins", "totals", "swings", "series"] = "odds",
    force: Annotated[list[str] | None, Parameter(n_tokens=1)] = None,
    team: str | None = None,
    line: float | None = None,
    points: bool = False,
    days: int | None = None,
    goal: str | None = None,
    level: Level = 0.8,
    plot: Plot = None,
    plain: Plain = PLAIN,
    shared: Shared = DEFAULTS,
) -> None:
    """Playoff and title odds.

    Parameters
    ----------
    runs
        How many times to play out the season: 50,000, or fewer in a league of hundreds of teams.
    view
        The odds of each round or of each seed, the distribution of final wins, the prices of win totals,
        the games that swing the chances most, or the odds of each playoff series.
    force
        Decide a coming game, as in "KC over BUF", "KC ties BUF" or "KC over BUF on 2025-11-02".
        Repeat it for more games.
    team
        Show this team alone.
    line
        The win total to price. By default those of --win-totals, or else each team's most even one.
    points
        Count points and not wins, in the distribution and the totals.
    days
        Swings of the next days only. Today is day 1.
    goal
        What the swings are of, such as playoffs, division, first_seed, seed_5 or title.
    """
    for option, is_given, wanted in (
        ("--line", line is not None, ["totals"]),
        ("--points", points, ["wins", "totals"]),
        ("--days", days is not None, ["swings"]),
        ("--goal", goal is not None, ["swings"]),
        ("--force", bool(force), ["odds", "seeds", "wins", "totals", "swings"]),
    ):
        if is_given and view not in wanted:
            raise PriorlineError(f"{option} has no effect on this view. Add --view {' or '.join(wanted)}.")
    model = fit(one_or_many(source), **shared.options())
    snapshot = model.snapshot
    if view == "series":
        odds = model.series(playoff_teams=plain.playoff_teams, best_of=whole_numbers(plain.best_of))
        chosen = odds.filter(team=snapshot.team(team)) if team else odds
        shown = views.series(chosen, snapshot.league, for_people=for_people(shared.format))
        show(shown.frame, shared.format, shown.columns, title=shown.title, notes=shown.notes)
        return
    total: views.Total = "points" if points else "wins"
    simulation = model.simulation(
        runs=runs, seed=shared.seed, force=force or (), team=team, swings=view == "swings", **plain.options()
    )
    match view:
        case "odds" | "seeds":
            shown = views.odds(
                simulation, snapshot, level, by_seed=view == "seeds", for_people=for_people(shared.format)
            )
        case "wins":
            shown = views.distribution(simulation, snapshot, total)
        case "totals":
            shown = views.totals(simulation, snapshot, line, total)
        case "swings":
            shown = views.swings(simulation, snapshot, days, goal, for_people=for_people(shared.format))

    frame = shown.frame if simulation.team is None else shown.frame.filter(team=simulation.team)
    title = f"{_name(snapshot.league, simulation.schedule.season)} {shown.title}, as of {snapshot.day}"
    if plot and view == "swings" and team is None:
        raise PriorlineError("A chart of swings is that of one team. Name it with --team.")
    draw(frame.drop("playoffs") if view == "seeds" else frame, plot, title, snapshot.league)
    error = 0.5 / simulation.runs**0.5
    notes = [*shown.notes, f"{simulation.runs:,} runs: a chance's Monte Carlo error is at most {error:.2%}."]
    if force:
        notes.append(f"Given: {'; '.join(force)}.")
    show(frame, shared.format, shown.columns, title=title, notes=notes)
    if view == "odds":
        series = simulation.series
        _show_series(series.filter(team=simulation.team) if team else series, snapshot.league, shared.format)


def scenarios(
    source: Sources, /, *, team: str, days: int | None = None, plain: Plain = PLAIN, shared: Shared = DEFAULTS
) -> None:
    """Which results clinch or eliminate?

    Parameters
    ----------
    team
        Whose scenarios to give.
    days
        Look at the games of so many days, and not those of the coming round. Today is day 1.
    """
    model = fit(one_or_many(source), **shared.options())
    frame, snapshot = model.scenarios(team, days=days, **plain.options()), model.snapshot
    if not for_people(shared.format):
        show(frame, shared.format, [])
        return
    title = f"Scenarios for {snapshot.team_name(snapshot.team(team))}, as of {snapshot.day}"
    shown = views.scenarios(frame, title)
    show(shown.frame, shared.format, shown.columns, title=shown.title, notes=shown.notes)


def _show_series(series: pl.DataFrame, league: League, format: Format) -> None:
    if for_people(format) and series.height:
        shown = views.series(series, league, for_people=True)
        print()
        show(shown.frame, format, shown.columns, title=shown.title, notes=shown.notes)


def _name(league: League, season: int) -> str:
    return f"{league.name or 'Season'} {league.season_name(season)}"
