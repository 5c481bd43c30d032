"""The `study` commands."""

from dataclasses import asdict
from functools import partial
from typing import Annotated

import polars as pl
from cyclopts import App, Parameter

import priorline
from priorline import SyntheticLeague
from priorline.cli.options import DEFAULTS, Format, HiddenOffline, Level, Plot, Shared, Sources, one_or_many
from priorline.cli.output import Column, show, table
from priorline.cli.plots import draw
from priorline.cli.shrink import share

app = App(name="study", help="The evidence that estimates beat raw records.")

First = Annotated[int | None, Parameter(name="--from", help="The first season. By default, the earliest.")]
Last = Annotated[int | None, Parameter(name="--to", help="The last season. By default, the latest complete.")]
After = Annotated[int, Parameter(name="--after", help="How many games make a start.")]

USUAL_LEAGUE = SyntheticLeague()
MADE_UP = "These seasons are simulated, and the market is made up: it says nothing about real sportsbooks."

PRIOR = (
    Column("team_seasons", "Team-seasons", ","),
    Column("record_sd", "Spread", share),
    Column("luck_sd", "Luck", share),
    Column("talent_sd", "Talent", share),
    Column("prior_games", "Prior's worth", ".2f"),
    Column("low", "Low", ".1f"),
    Column("high", "High", ".1f"),
)
STARTS = (
    Column("start", "Start"),
    Column("teams", "Teams"),
    Column("record", "Record", share),
    Column("estimate", "Estimate", share),
    Column("actual", "Afterwards", share),
    Column("actual_se", "s.e.", share),
    Column("too_small", "", lambda small: "too small a group" if small else ""),
)
MISSES = (
    Column("method", "Method"),
    Column("miss", "Miss", ".4f"),
    Column("miss_se", "s.e.", ".4f"),
    Column("gain", "Gain on record", ".4f"),
    Column("gain_se", "s.e.", ".4f"),
)
WEEKS = (
    Column("week", "Week"),
    Column("bayes_mae", "Bayes MAE", ".4f"),
    Column("bayes_mae_sd", "sd", ".4f"),
    Column("raw_mae", "Raw MAE", ".4f"),
    Column("raw_mae_sd", "sd", ".4f"),
    Column("improvement", "Better by", ".0%"),
    Column("improvement_sd", "sd", ".0%"),
    Column("bayes_rmse", "Bayes RMSE", ".4f"),
    Column("raw_rmse", "Raw RMSE", ".4f"),
    Column("coverage", "Covered", ".1%"),
    Column("flags_for", "For", ".1f"),
    Column("flags_against", "Against", ".1f"),
    Column("flags_right", "Right side", ".0%"),
)
STORIES = (
    Column("team", "Team"),
    Column("week", "Week"),
    *(
        Column(name, name.removesuffix("_mean").capitalize(), share)
        for name in ("truth", "prior_mean", "record", "estimate", "low", "high", "market")
    ),
    Column("flag", "Flag"),
    Column("flag_right", "Side", lambda right: "right" if right else "wrong"),
)


@app.command
def prior(
    source: Sources,
    /,
    *,
    first: First = None,
    last: Last = None,
    level: Level = 0.9,
    plot: Plot = None,
    shared: Shared = DEFAULTS,
) -> None:
    """How many games is the league's prior worth?"""
    frame = priorline.study_prior(
        one_or_many(source), first=first, last=last, level=level, seed=shared.seed, **shared.options()
    )
    title = f"The league's prior, {frame['first_season'][0]} to {frame['last_season'][0]}"
    notes = [
        "Spread, luck and talent are standard deviations of full-season win shares.",
        f"The worth is in games of .500. Low and High are a {100 * level:g}% bootstrap interval for it.",
    ]
    draw(frame, plot, title)
    show(frame, shared.format, PRIOR, title=title, notes=notes)


@app.command
def starts(
    source: Sources,
    /,
    *,
    after: After,
    first: First = None,
    last: Last = None,
    plot: Plot = None,
    shared: Shared = DEFAULTS,
) -> None:
    """What became of each start?"""
    frame = priorline.study_starts(
        one_or_many(source), after=after, first=first, last=last, **shared.options()
    )
    note = "Afterwards is the teams' mean win share in the rest of the season."
    title = f"Starts of {after} games, and what followed"
    draw(frame, plot, title)
    show(frame, shared.format, STARTS, title=title, notes=[note])


@app.command
def misses(
    source: Sources,
    /,
    *,
    after: After,
    first: First = None,
    last: Last = None,
    plot: Plot = None,
    shared: Shared = DEFAULTS,
) -> None:
    """Which estimate predicts the rest of a season?"""
    frame = priorline.study_misses(
        one_or_many(source), after=after, first=first, last=last, **shared.options()
    )
    title = f"The rest of a season after {after} games, for {frame['team_seasons'][0]:,} team-seasons"
    note = "The miss is the mean absolute difference from the team's win share in its remaining games."
    draw(frame, plot, title)
    show(frame, shared.format, MISSES, title=title, notes=[note])


@app.command
def synthetic(
    *,
    seasons: int = 1000,
    stories: bool = False,
    league: Annotated[SyntheticLeague, Parameter(name="*", group="The made-up league")] = USUAL_LEAGUE,
    level: Level = 0.9,
    seed: int = 0,
    format: Format = "table",
    plot: Plot = None,
    offline: HiddenOffline = False,
) -> None:
    """Which estimate is nearer, in made-up seasons where the truth is known?

    Parameters
    ----------
    seasons
        How many seasons to play.
    stories
        With --seasons 1, give each team's path week by week.
    seed
        The seed of the random draws.
    """
    play = partial(priorline.study_synthetic, seasons=seasons, level=level, seed=seed, **asdict(league))
    frame = play(stories=stories)
    if stories:
        title = "Each team's simulated season"
        draw(frame, plot, title)
        show(frame, format, STORIES, title=title, notes=[MADE_UP])
        return
    notes = [
        f"Errors are from the true win rate. Covered is how often the {100 * level:g}% interval holds it.",
        "An sd is how much one season's figure varies. For and Against count a season's flags on the market.",
        MADE_UP,
    ]
    if seasons == 1:
        endings = play(stories=True).filter(pl.col("week") == league.games)
        notes += ["\nHow each team ended (--stories gives every week)\n", table(endings, STORIES, format)]
    title = f"The estimate against the raw record, in {seasons:,} simulated season{'s' * (seasons > 1)}"
    draw(frame, plot, title)
    show(frame, format, WEEKS, title=title, notes=notes)
