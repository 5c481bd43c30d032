"""The `standings` and `simulate` commands."""

from dataclasses import asdict, dataclass
from typing import Annotated, Literal, cast

from cyclopts import Parameter

from priorline import fit
from priorline.api.inputs import snapshot_of, warn_if_stale
from priorline.api.season import RUNS, simulation_of, standings_schedule
from priorline.cli import season_views as views
from priorline.cli.options import DEFAULTS, Level, Plot, Shared, Sources, one_or_many
from priorline.cli.output import show
from priorline.cli.plots import draw
from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError
from priorline.season.schedule import Schedule, TableOptions
from priorline.season.simulation import Total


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

    def options(self) -> TableOptions:
        return cast(TableOptions, {name: value for name, value in asdict(self).items() if value is not None})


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
    snapshot = snapshot_of({"source": one_or_many(source)} | shared.options())
    if season is None:
        warn_if_stale(snapshot)
    schedule = standings_schedule(snapshot, season, **plain.options())
    shown = views.standings(schedule, snapshot)
    title = f"{_name(snapshot, schedule)} {shown.title}"
    show(shown.frame, shared.format, shown.columns, title=title, notes=shown.notes)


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
    for option, is_given, wanted in (
        ("--line", line is not None, ["totals"]),
        ("--points", points, ["wins", "totals"]),
        ("--days", days is not None, ["swings"]),
    ):
        if is_given and view not in wanted:
            raise PriorlineError(f"{option} has no effect on this view. Add --view {' or '.join(wanted)}.")
    forecaster = fit(one_or_many(source), **shared.options()).forecaster
    snapshot = forecaster.snapshot
    total: Total = "points" if points else "wins"
    simulation = simulation_of(
        forecaster, runs=runs, seed=shared.seed, force=force or (), team=team, **plain.options()
    )
    for_people = shared.format == "table"
    match view:
        case "odds" | "seeds":
            shown = views.odds(simulation, snapshot, level, by_seed=view == "seeds", for_people=for_people)
        case "wins":
            shown = views.distribution(simulation, snapshot, total)
        case "totals":
            shown = views.totals(simulation, snapshot, line, total)
        case "swings":
            shown = views.swings(simulation, snapshot, days, for_people=for_people)

    frame = shown.frame if simulation.team is None else shown.frame.filter(team=simulation.team)
    title = f"{_name(snapshot, simulation.schedule)} {shown.title}, as of {snapshot.day}"
    draw(frame.drop("playoffs") if view == "seeds" else frame, plot, title, snapshot.league)
    notes = [*shown.notes, f"{runs:,} runs: a chance's Monte Carlo error is at most {0.5 / runs**0.5:.2%}."]
    if force:
        notes.append(f"Given: {'; '.join(force)}.")
    show(frame, shared.format, shown.columns, title=title, notes=notes)


def _name(snapshot: Snapshot, schedule: Schedule) -> str:
    return f"{snapshot.league.name or 'Season'} {schedule.season}"
