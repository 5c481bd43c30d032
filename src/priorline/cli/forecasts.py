"""The commands ratings, forecast, matchup and fit."""

import sys
from pathlib import Path
from typing import Literal

import polars as pl

import priorline
from priorline import Model, Result
from priorline.cli.options import DEFAULTS, Format, Level, Plot, Shared, Sources, for_people, one_or_many
from priorline.cli.output import Column, chance, show
from priorline.cli.plots import draw
from priorline.cli.season_views import series_notes
from priorline.errors import PriorlineError

SCORES_SHOWN = 20


def ratings(
    source: Sources,
    /,
    *,
    starters: bool = False,
    history: str | None = None,
    level: Level = 0.9,
    plot: Plot = None,
    shared: Shared = DEFAULTS,
) -> None:
    """How good is each team?

    Parameters
    ----------
    starters
        List the starting quarterbacks or pitchers instead.
    history
        List this team's rating over the seasons instead.
    """
    if starters and history:
        raise PriorlineError("Starters and a team's history are separate tables. Ask for one at a time.")
    model = priorline.fit(one_or_many(source), **shared.options())
    snapshot, title = model.snapshot, _title("ratings", model)
    if history:
        chosen = snapshot.team(history)
        frame = priorline.rating_history(model, level=level).filter(team=chosen)
        title = f"{snapshot.team_name(chosen)}: rating over the seasons"
    else:
        frame = model.starters(level=level) if starters else model.ratings(level=level)
    style = ".3f" if model.unit == "win share" else "+z.1f" if (frame["high"] > 4).any() else "+z.2f"
    team = Column("team", "Team", snapshot.team_name)
    estimate = [
        Column("rating", "Rating", style),
        Column("low", f"{100 * level:g}% low", style),
        Column("high", "high", style),
    ]
    if starters:
        against = "an average start"
        columns = [Column("starter", "Starter"), team, *estimate, Column("starts", "Starts")]
    else:
        against = "an average team at a neutral site"
        beats = Column("p_beat_average", "Beats average", chance)
        columns = [
            Column("rank", "Rank"),
            Column("date", "Morning") if history else team,
            Column("won_lost", "Record"),
            *estimate,
            Column("full_strength", "Full strength", style),
            beats,
            Column("change", "Past week", style if style.startswith("+") else f"+z{style}"),
        ]
    note = f"A rating is in {model.unit}, against {against}."
    draw(frame, plot, title, snapshot.league)
    if "competition" not in frame or not for_people(shared.format):
        show(frame, shared.format, columns, title=title, notes=[note])
        return
    for (competition,), rows in frame.group_by("competition", maintain_order=True):
        show(rows, shared.format, columns, title=f"{title}: {competition}")
        print()
    print(note)


def forecast(
    source: Sources, /, *, days: int | None = None, plot: Plot = None, shared: Shared = DEFAULTS
) -> None:
    """What happens in the next games?

    Parameters
    ----------
    days
        How many days to cover; today is day 1. By default, the next round of games.
    """
    model = priorline.fit(one_or_many(source), **shared.options())
    frame = model.forecast(days=days)
    notes = ["No games are scheduled. Try `matchup` for any pairing."]
    if frame.height:
        notes = _forecast_notes(frame, model) + series_notes(frame, model.snapshot.league)
    top_division = frame.filter(pl.any_horizontal(pl.col("home", "away").is_in(model.snapshot.ranked_teams)))
    if for_people(shared.format) and 0 < top_division.height < frame.height:
        notes.append(f"--format csv also has {frame.height - top_division.height} lower-division games.")
        frame = Result.of(top_division)
    title = _title("forecast", model)
    draw(frame, plot, title, model.snapshot.league)
    show(frame, shared.format, _forecast_columns(model), title=title, notes=notes)


def matchup(
    source: Sources,
    /,
    *,
    home: str,
    away: str,
    neutral: bool = False,
    home_starter: str | None = None,
    away_starter: str | None = None,
    spread: float | None = None,
    total: float | None = None,
    scores: bool = False,
    plot: Plot = None,
    shared: Shared = DEFAULTS,
) -> None:
    """What happens in any pairing, and why?

    Parameters
    ----------
    home
        A team's name or code.
    away
        A team's name or code.
    neutral
        Play it at a neutral site.
    home_starter
        The quarterback or pitcher, or "new" for a first start.
    away_starter
        The same, for the away side.
    spread
        A handicap for the home side to cover, such as -3.5.
    total
        A total to go over, such as 44.5.
    scores
        List the chance of each final score instead.
    """
    model = priorline.fit(one_or_many(source), **shared.options())
    starters = {"home_starter": home_starter, "away_starter": away_starter}
    frame = model.matchup(home, away, neutral=neutral, spread=spread, total=total, scores=scores, **starters)
    if scores:
        _show_scores(frame, model, shared.format, plot)
        return
    headline = f"{model.snapshot.team_name(frame['home'][0])}: {chance(frame['p_home'][0])} to win"
    draw(frame, plot, headline, model.snapshot.league)
    show(
        frame,
        shared.format,
        _forecast_columns(model),
        title=_title("matchup", model),
        notes=_story(frame, model),
    )


def fit(
    source: Sources, /, *, output: Path | None = None, by_season: bool = False, shared: Shared = DEFAULTS
) -> None:
    """Fit parameters to this data, to save and pass as --params.

    Parameters
    ----------
    output
        Save them to this file instead of printing them.
    by_season
        Give a CSV column for each season, fitted on the seasons before it, as the shipped defaults are.
    """
    table = priorline.fit_parameters(one_or_many(source), by_season=by_season, **shared.options())
    format: Literal["toml", "csv", "json"] = shared.format if shared.format in ("csv", "json") else "toml"
    if output:
        priorline.save_parameters(table, output, format=format)
    else:
        sys.stdout.write(priorline.parameters_text(table, format=format))


def _show_scores(frame: pl.DataFrame, model: Model, format: Format, plot: Path | None) -> None:
    if plot:
        raise PriorlineError("Final scores have no chart. Leave out --plot or --scores.")
    home, away = (model.snapshot.team_name(frame[side][0]) for side in ("home", "away"))
    columns = [
        Column("home_score", home),
        Column("away_score", away),
        Column("p", "Chance", ".2%"),
        Column("p_overtime", "Of which in overtime", lambda late: f"{late:.2%}" if late >= 5e-5 else ""),
    ]
    likeliest = frame.head(SCORES_SHOWN)
    note = f"These make up {likeliest['p'].sum():.0%} of the games. --format csv lists every score."
    shown = likeliest if for_people(format) else frame
    show(shown, format, columns, title=_title("final scores", model), notes=[note])


def _title(what: str, model: Model) -> str:
    snapshot = model.snapshot
    subject = snapshot.league.heading(what)
    results = f"results to {snapshot.results['date'][-1]}" if snapshot.results.height else "no results"
    return f"{subject}, {snapshot.league.season_name(snapshot.season)} season, from {results}"


def _sides(model: Model) -> tuple[str, str]:
    """In the order in which the league's followers write them."""
    return ("home", "away") if model.snapshot.league.home_first else ("away", "home")


def _forecast_columns(model: Model) -> list[Column]:
    name, decimals = model.snapshot.team_name, 1 if model.unit in ("points", "win share") else 2
    league, (first, second) = model.snapshot.league, _sides(model)
    return [
        Column("week", "Week"),
        Column("date", "Date", "%a %Y-%m-%d"),
        Column("game_number", "Game", lambda number: str(number) if number > 1 else ""),
        *(Column(side, side.title(), name) for side in (first, second)),
        Column(f"p_{first}", f"{first.title()} wins", chance),
        Column("p_tie", "Draw" if league.draw_is_priced else "Tie", lambda tie: chance(tie) if tie else ""),
        Column(f"p_{second}", f"{second.title()} wins", chance),
        Column("margin", "Margin", f"+z.{decimals}f"),
        Column("total", "Total", ".1f"),
        Column("fair_home", "Fair home", "+.0f"),
        Column("p_market", "Market", chance),
        Column("p_blend", "Blend", chance),
    ]


def _forecast_notes(frame: pl.DataFrame, model: Model) -> list[str]:
    notes = ["Margin is home minus away. Fair home is the home side's price with no bookmaker's margin."]
    if frame["p_market"].is_not_null().any():
        notes.append("Market is the home side's chance by its moneyline. Only Blend uses that line.")
    if frame["closing_prices"].any():
        notes.append("Later days' lines are closing prices, which came after that morning.")
    return notes + _absence_notes(frame, model)


def _absence_notes(frame: pl.DataFrame, model: Model) -> list[str]:
    """Each team's absences in the first of its games."""
    if "home_absences" not in frame:
        return []
    absent: dict[str, str | None] = {}
    for game in frame.iter_rows(named=True):
        for side in ("away", "home"):
            absent.setdefault(game[side], game[f"{side}_absences"])
    notes = [f"  {model.snapshot.team_name(team)}: {text}" for team, text in absent.items() if text]
    notes = ["", f"Absences, with each player's worth in {model.unit}:", *notes] if notes else []
    if unreported := frame.height - frame["player_news"].sum():
        games = "This game has" if frame.height == 1 else f"{unreported} of these games have"
        notes += ["", f"{games} no current injury list, so who plays is judged from recent games."]
    return notes


def _story(frame: pl.DataFrame, model: Model) -> list[str]:
    """What the matchup assumes, where its margin comes from, and its chances at the lines."""
    game, name = frame.row(0, named=True), model.snapshot.team_name
    site = " at a neutral site" if game["neutral"] else ""
    lines = [
        "This is the scheduled game." if game["scheduled"] else f"An imagined game{site}, both sides rested."
    ]
    lines += [
        f"{game[f'{side}_starter']} starts for {name(game[side])}."
        for side in ("away", "home")
        if game[f"{side}_starter"] and model.snapshot.inputs == "all"
    ]
    lines += _absence_notes(frame, model)
    if parts := {name.removeprefix("from_"): game[name] for name in game if name.startswith("from_")}:
        lines += ["", f"The home side's edge, in {model.unit}:"]
        lines += [f"  {heading:<12}{value:+7.2f}" for heading, value in parts.items() if abs(value) >= 0.005]
        lines += [f"  {'in all':<12}{sum(parts.values()):+7.2f}", ""]
    if game.get("total") is not None:
        scores = (f"{name(game[side])} {game[f'{side}_projected']:.1f}" for side in _sides(model))
        lines.append(f"Projected score: {', '.join(scores)}.")
    for label, line, beaten, push in (
        ("Home covers {:+g}", "home_spread", "p_cover", "p_spread_push"),
        ("Over {:g}", "total_line", "p_over", "p_total_push"),
    ):
        if game.get(beaten) is not None:
            pushed = f", with a push {chance(game[push])}" if game[push] else ""
            lines.append(f"{label.format(game[line])}: {chance(game[beaten])}{pushed}.")
    return lines
