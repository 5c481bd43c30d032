"""The tables that `standings` and `simulate` print."""

import datetime
from typing import Literal, NamedTuple

import polars as pl

from priorline import League, Simulation, Snapshot, Standings
from priorline.cli.output import Column, chance
from priorline.errors import PriorlineError

Total = Literal["wins", "points"]

MAX_SWINGS, MAX_PATHS = 15, 8
LATE = 0.25  # the share of the season left from which magic numbers are shown
MAGIC = [
    Column("division_magic", "Div. magic"),
    Column("division_elimination", "Div. elim."),
    Column("playoff_magic", "Playoff magic"),
    Column("playoff_elimination", "Playoff elim."),
]
IN_GOALS = {"total margin": "goal difference", "total scored": "goals scored"}
UNSETTLED = 1e-9  # keeps a chance from reading yes or -
LONGEST_PRICE = 99_900  # that of a chance of 0.1%


class View(NamedTuple):
    frame: pl.DataFrame
    columns: list[Column]
    title: str
    notes: list[str]


def standings(frame: Standings) -> View:
    schedule, format, league = frame.schedule, frame.schedule.format, frame.league
    has_playoffs, has_ties = bool(format.rounds), frame["ties"].sum() > 0
    step_name = (lambda step: IN_GOALS.get(step, step)) if league.unit == "goals" else str
    is_late = format.magic_numbers and 0 < schedule.fixtures.height < LATE * schedule.games.height
    columns = [
        Column("competition", "Competition"),
        Column("conference", "Conf."),
        Column("seed", "Seed") if has_playoffs else Column("conference_rank", "Place"),
        _team(league),
        *([Column("division", "Division"), Column("division_rank", "Place")] if format.has_divisions else []),
        *([Column("games", "Games")] if format.by_points else []),
        Column("conference_wins", "Conf. W"),
        Column("conference_losses", "Conf. L"),
        Column("wins", "W"),
        *([Column("ties", "D")] if has_ties and not has_playoffs else []),
        Column("losses", "L"),
        *([Column("ties", "T")] if has_ties and has_playoffs else []),
        Column("overtime_losses", "OTL"),
        Column("points", "Points") if format.by_points else Column("record", "Record", ".3f"),
        Column("deducted", "Deducted", lambda points: str(points or "")),
        Column("scored", "For"),
        Column("allowed", "Against"),
        *([Column("difference", "Diff.", "+d")] if format.by_points else []),
        Column("zone", "Zone"),
        Column("clinched", "Clinched", lambda mark: _mark(mark, has_playoffs=has_playoffs)),
        Column("clinched_zone", "Sure of"),
        *(MAGIC if is_late else []),
        *([Column("division_tiebreak", "Division tiebreak")] if format.has_divisions else []),
        Column("conference_tiebreak", "Seeding tiebreak" if has_playoffs else "Tiebreak", step_name),
    ]
    notes = ["A tiebreak is the step that put the team ahead of the next one with the same record."]
    if "lot" in (*frame["division_tiebreak"], *frame["conference_tiebreak"]):
        notes.append("Teams that only a lot could separate stand in an order that means nothing.")
    if format.division_berths > 1:
        notes.append("Seeds are places in the bracket: 1 meets 8, and the winner meets that of 4 and 5.")
    if is_late:
        notes.append("Magic and elimination numbers count what is needed with no help from a tiebreak.")
    if format.conference_games_only and format.has_conferences:
        notes.append("Each conference has its own tiebreaks, so the order of tied teams is not official.")
    if format.play_in:
        notes.append(f"Seeds {min(map(min, format.play_in))} to {format.entrants} go to the play-in.")
    is_final = schedule.is_final and has_playoffs
    state = "final" if is_final else f"after the games of {schedule.played['date'][-1]}"
    return View(frame, columns, f"standings, {state}", notes)


def odds(
    simulation: Simulation, snapshot: Snapshot, level: float, *, by_seed: bool, for_people: bool
) -> View:
    frame = simulation.hedged_odds(level) if for_people else simulation.odds(level)
    schedule, total, headings = simulation.schedule, simulation.total, simulation.headings
    columns, notes = [_team(snapshot.league), Column("conference", "Conf.")], []
    if schedule.is_over:
        columns.append(Column(total, total.title(), ".0f"))
    else:
        columns += [
            Column(total, total.title(), ".1f"),
            Column(f"{total}_low", "Low"),
            Column(f"{total}_high", "High"),
        ]
        notes.append(f"The final {total} fall from Low to High in about {level:.0%} of the runs.")
        notes.append("Only what is proved reads yes or -.")

    if not schedule.format.rounds:
        places = simulation.place_headings if by_seed else headings
        if schedule.format.conference_games_only and schedule.format.has_conferences:
            notes.append("Wins leave out conference title games and tournaments, as books' totals do.")
        title = "chances of each place" if places == simulation.place_headings else "odds"
        return View(frame, columns + chances(places), title, notes)
    if by_seed:
        seeds = simulation.place_headings
        frame = frame.sort("conference", total, descending=[False, True], maintain_order=True)
        return View(frame, columns + chances({"play_in": "Play-in"} | seeds), "chances of each seed", notes)
    notes.append("A round's figure is the chance of reaching it.")
    if not schedule.is_over and "division" in headings:
        headings = {"first_seed": "Seed 1"} | headings
    if frame["title_price"].count():
        notes.append("The title's price is the fair one, with no bookmaker's margin.")
    columns += [*chances(headings), Column("title_price", "Title price", _price)]
    return View(frame, columns, "playoff odds", notes)


def distribution(simulation: Simulation, snapshot: Snapshot, total: Total) -> View:
    columns = [
        _team(snapshot.league),
        Column(total, total.title()),
        *_unsettled(simulation, p="Chance", p_at_least="At least"),
    ]
    return View(simulation.distribution(total), columns, f"final {total}", [])


def totals(simulation: Simulation, snapshot: Snapshot, line: float | None, total: Total) -> View:
    posted = snapshot.views.win_totals.filter(season=simulation.schedule.season).drop("season")
    frame = simulation.over_under(
        posted if line is None and total == "wins" and posted.height else line, total
    )
    columns = [
        _team(snapshot.league),
        Column("line", "Line", "g"),
        Column(total, "Expected", ".1f"),
        *_unsettled(simulation, p_over="Over", p_under="Under"),
        *(chances({"p_push": "Push"}) if frame["p_push"].sum() else []),
        Column("fair_over_price", "Fair over", _price),
        Column("fair_under_price", "Fair under", _price),
        Column("over_price", "Book over", "+.0f"),
        Column("under_price", "Book under", "+.0f"),
    ]
    note = "These are the model's own prices. Where they differ from a book's, the model is more often wrong."
    return View(frame, columns, f"totals of {total}", [note])


def swings(
    simulation: Simulation, snapshot: Snapshot, days: int | None, goal: str | None, *, for_people: bool
) -> View:
    if days is not None and not 1 <= days <= 1000:
        raise PriorlineError(f"--days is {days}. Use 1 to 1000: today is day 1.")
    last = snapshot.day + datetime.timedelta(days=days - 1) if days else datetime.date.max
    frame = simulation.swings(last, goal=goal)
    game = [
        Column("date", "Date"),
        Column("home", "Home", snapshot.team_name),
        Column("away", "Away", snapshot.team_name),
    ]
    by_goal = [
        Column(name, _words(name).capitalize(), ".1%") for name in frame.columns if name.endswith("_swing")
    ]
    if simulation.team is None:
        note = "A swing is the chance that passes between teams with the result. At stake is their sum."
        return View(
            frame, [*game, Column("swing", "At stake", ".1%"), *by_goal], "games of the coming round", [note]
        )
    goal = _words(frame["goal"][0]) if frame.height else "playoffs"
    if for_people:
        frame = frame.filter(pl.col("swing") > 4 * pl.col("swing_se")).head(MAX_SWINGS)
    columns = [
        *game,
        *_unsettled(simulation, if_home_wins="If home wins", if_away_wins="If away wins"),
        Column("swing", "Swing", ".1%"),
        *(column for column in by_goal if _words(column.name) != f"{goal} swing"),
    ]
    title = f"games that move the chance of the {goal} for {snapshot.team_name(simulation.team or '')}"
    note = (
        "Games whose swing is lost in the Monte Carlo error are left out."
        if frame.height
        else "No coming game moves it by more than the Monte Carlo error."
    )
    return View(frame, columns, title, [note])


def series(frame: pl.DataFrame, league: League, *, for_people: bool) -> View:
    """People get the open series from both sides, or if there are none, each series from its winner's."""
    if for_people:
        is_open = frame["won"].is_null()
        frame = frame.filter(is_open) if is_open.any() else frame.select(pl.exclude("^(p_series|in_.*)$"))
        frame = frame.filter(pl.col("won").fill_null(True) | (frame["team"].n_unique() == 1))
    # A single game has no length to tell.
    lengths = [name for name in frame.columns if name.startswith("in_") and name != "in_1"]
    columns = [
        Column("round", "Round"),
        _team(league),
        Column("opponent", "Opponent", league.team_name),
        Column("wins", "W"),
        Column("losses", "L"),
        Column("next_game", "Next game"),
        Column("next_date", "Date"),
        Column("next_home", "Host", league.team_name),
        *chances({"p_series": "Wins it"} | {name: _words(name).capitalize() for name in lengths}),
    ]
    return View(frame, columns, "Playoff series", [])


def series_notes(games: pl.DataFrame, league: League) -> list[str]:
    """A sentence on the series of each playoff game of a forecast."""
    if "round" not in games:
        return []
    notes = []
    next_games = games.drop_nulls("round").filter(
        pl.col("series_game") == pl.col("home_series_wins") + pl.col("away_series_wins") + 1
    )
    for game in next_games.iter_rows(named=True):
        home, away = league.team_name(game["home"]), league.team_name(game["away"])
        if game["best_of"] == 1:
            notes.append(f"{game['round']}: {away} and {home}.")
            continue
        score = f"{away} {game['away_series_wins']}, {home} {game['home_series_wins']}"
        odds = (
            f" {home} to win the series: {chance(game['p_home_series'])}." if "p_home_series" in game else ""
        )
        notes.append(f"{game['round']}, game {game['series_game']} of {game['best_of']}: {score}.{odds}")
    return notes


def scenarios(frame: pl.DataFrame, title: str) -> View:
    """The simplest paths to each outcome, under one heading."""
    place = pl.int_range(pl.len()).over("goal", "outcome")
    verb = pl.col("outcome").replace({"clinches": "Clinches", "eliminated": "Out of"})
    heading = pl.format("{} {}", verb, pl.col("goal").str.replace_all("_", " ")).str.replace_many(
        {"Clinches safety from": "Safe from", "Out of safety from": "Sure of"}
    )
    is_open = pl.col("path") != "already"
    listed = (
        frame.drop_nulls("path")
        .filter(place < MAX_PATHS)
        .with_columns(
            heading=pl.when(place == 0).then(heading),
            path=pl.when(~is_open)
            .then("path")
            .when(place == 0)
            .then("with " + pl.col("path"))
            .otherwise("or " + pl.col("path")),
            p=pl.when(is_open).then("p"),
            p_any=pl.when(is_open, place == 0).then("p_any"),
        )
    )
    notes = [] if listed["p"].count() else ["No result of the coming games is proved to settle anything."]
    if hidden := frame["path"].count() - listed.height:
        notes.append(f"{hidden} longer paths are left out. --format csv lists them all.")
    if not frame["complete"].all():
        notes.append("There were too many cases to try them all, so there may be other paths.")
    columns = [
        Column("heading", "Outcome"),
        Column("path", "Results"),
        Column("p", "Chance", chance),
        Column("p_any", "Any path", chance),
    ]
    return View(listed, columns, title, notes)


def _mark(clinched: str, *, has_playoffs: bool) -> str:
    return _words(clinched) if has_playoffs else "first place" if clinched == "first_seed" else ""


def _words(name: str) -> str:
    return name.replace("_", " ")


def _team(league: League) -> Column:
    return Column("team", "Team", league.team_name)


def chances(headings: dict[str, str]) -> list[Column]:
    return [Column(name, heading, _percent) for name, heading in headings.items()]


def _unsettled(simulation: Simulation, **headings: str) -> list[Column]:
    """Columns of chances that only the end of the regular season makes certain."""

    def style(value: float) -> str:
        return _percent(value if simulation.schedule.is_final else min(max(value, UNSETTLED), 1 - UNSETTLED))

    return [Column(name, heading, style) for name, heading in headings.items()]


def _percent(value: float) -> str:
    """A chance, in words if it is settled."""
    return "yes" if value == 1 else "-" if value == 0 else chance(value)


def _price(price: float) -> str:
    """A long shot's price rests on few runs, so it gets two digits, and the longest get none."""
    if abs(price) > LONGEST_PRICE:
        return ""
    return f"{float(f'{price:.2g}') if abs(price) >= 1000 else price:+.0f}"
