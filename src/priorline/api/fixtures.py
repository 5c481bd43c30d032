"""The games that a user asks about."""

import datetime
import math
from difflib import get_close_matches

import polars as pl

from priorline.core.names import fold
from priorline.core.schema import GAME_KEY, GAMES, PLAYED, REGULAR, conform
from priorline.core.snapshot import Snapshot
from priorline.core.weeks import with_weeks
from priorline.errors import PriorlineError


def coming(snapshot: Snapshot, today: datetime.date, days: int | None) -> pl.DataFrame:
    """The unplayed games of so many days. By default those of one round, from the next day that has any."""
    if days is not None and not 1 <= days <= 10_000:
        raise PriorlineError(f"Cannot forecast {days} days. Give a number from 1 (today) to 10,000.")
    games = snapshot.games.filter(~PLAYED, pl.col("date") >= today)
    span = days or snapshot.league.slate_days
    if days is None and games.height and (games["date"][0] - today).days >= span:
        today = games["date"][0]
    return games.filter((pl.col("date") - today).dt.total_days() < span)


def rest_of_season(snapshot: Snapshot) -> pl.DataFrame:
    return snapshot.games.filter(~PLAYED, pl.col("date") >= snapshot.day, season=snapshot.season)


def pairing(snapshot: Snapshot, home: str, away: str, *, neutral: bool) -> pl.DataFrame:
    """The pairing's game in the round that starts today, or else an imagined one today.

    Where no game has a host, neither has this one.
    """
    home, away = snapshot.team(home), snapshot.team(away)
    if home == away:
        raise PriorlineError(f"{snapshot.team_name(home)} cannot play itself. Name two teams.")
    span, neutral = snapshot.league.slate_days, neutral or bool(snapshot.games["neutral"].all())
    scheduled = coming(snapshot, snapshot.day, span).filter(home=home, away=away, neutral=neutral)
    if scheduled.height:
        return snapshot.with_later_prices(scheduled.head(1)).with_columns(scheduled=True)
    imagined = {
        "league": snapshot.games["league"][0],
        "season": snapshot.season,
        "date": snapshot.day,
        "game_number": 1,
        "stage": "regular",
        "home": home,
        "away": away,
        "neutral": neutral,
    }
    return conform(pl.DataFrame([imagined]), GAMES).with_columns(scheduled=False)


def weeks(snapshot: Snapshot) -> pl.DataFrame:
    """The `week` of each regular game of this season, in a league that numbers its weeks."""
    games = snapshot.games.filter(REGULAR, snapshot.league.numbered_weeks, season=snapshot.season)
    return with_weeks(games).select(*GAME_KEY, "week")


def with_lines(fixture: pl.DataFrame, *, spread: float | None, total: float | None) -> pl.DataFrame:
    """The fixture with the user's lines in place of its own."""
    for name, line in (("home_spread", spread), ("total_line", total)):
        if line is not None:
            if not math.isfinite(line) or line % 0.5:
                raise PriorlineError(
                    f"{line:g} is not a line. Give a whole or half number, such as -3 or 44.5."
                )
            fixture = fixture.with_columns(pl.lit(float(line)).alias(name))
    return fixture


def resolve_starter(text: str, starters: list[str]) -> str:
    """The starter with this name, or with this part of a name if only one has it."""
    from priorline.strength.terms.starters import NEWCOMER

    names = {fold(starter): starter for starter in starters}
    if fold(text) == NEWCOMER or fold(text) in names:
        return names.get(fold(text), NEWCOMER)
    containing = [starter for starter in starters if fold(text) in map(fold, starter.split())]
    if len(containing) == 1:
        return containing[0]
    nearest = containing[:8] or [names[name] for name in get_close_matches(fold(text[:100]), names, cutoff=0)]
    raise PriorlineError(
        f"{text!r:.60} is not one known starter. The nearest names are: {', '.join(nearest)}. "
        f"For a first start, write {NEWCOMER}."
    )
