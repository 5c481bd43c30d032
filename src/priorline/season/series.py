"""A league's playoff series: who meets whom, the score so far, and the next game."""

import datetime

import numpy as np
import polars as pl

from priorline.arrays import Flags, Integers
from priorline.core.schema import GAME_KEY
from priorline.errors import warn
from priorline.season.knockout import Knockout
from priorline.season.ranking import has_better_record, rank_results
from priorline.season.schedule import Schedule

MISFIT = (
    "Some playoff results of {} do not fit the bracket that the standings give. "
    "Look for a missing or wrong game, or a forced result between teams that are not sure to meet."
)
SERIES = pl.Schema(
    {
        **dict.fromkeys(("round", "team", "opponent"), pl.String()),
        **dict.fromkeys(("seed", "wins", "losses", "best_of"), pl.Int64()),
        "won": pl.Boolean(),  # null while the series is open
        "next_game": pl.Int64(),  # its number in the series
        "next_date": pl.Date(),  # null until it is on the schedule
        "next_home": pl.String(),
    }
)


def league_knockout(schedule: Schedule) -> Knockout:
    """The playoffs, with the teams seeded by the games played so far."""
    format = schedule.format
    table, (placings, order) = rank_results(format, schedule.played)

    def by_record(first: Integers, second: Integers) -> Flags:
        no_fixtures = np.empty((0, len(first)), np.uint16)
        return has_better_record(table, no_fixtures, placings.repeat(len(first), axis=0), first, second)

    return Knockout(
        format.bracket,
        format.teams,
        order[0],
        placings["conference_rank"][0].astype(np.int64),
        by_record,
        schedule.playoffs if schedule.is_over else schedule.playoffs.clear(),
        schedule.games["date"].sort()[-1] + datetime.timedelta(days=1),
    )


def series_table(schedule: Schedule) -> pl.DataFrame:
    """Two rows for each series whose teams are known, one from each side. Empty before the playoffs."""
    if not (schedule.format.rounds and schedule.is_over):
        return SERIES.to_frame()
    knockout = league_knockout(schedule)
    if knockout.progress.strays:
        warn(MISFIT.format(schedule.season))
    return series_of(knockout)


def series_of(knockout: Knockout) -> pl.DataFrame:
    rows = []
    for series in knockout.progress.series.values():
        round, names = knockout.bracket.rounds[series.round], [knockout.teams[team] for team in series.teams]
        coming: tuple[object, ...] = (None, None, None)
        if series.scheduled:
            coming = (sum(series.wins) + 1, *knockout.games.select("date", "home").row(series.scheduled[0]))
        elif series.winner is None:
            coming = (
                sum(series.wins) + 1,
                None,
                {"H": names[0], "A": names[1]}.get(round.sites[sum(series.wins)]),
            )
        for side, team in enumerate(series.teams):
            score = (
                knockout.seeds_in(series.round)[team],
                series.wins[side],
                series.wins[1 - side],
                len(round.sites),
            )
            won = None if series.winner is None else series.winner == team
            rows.append((round.name, names[side], names[1 - side], *score, won, *coming))
    return pl.DataFrame(rows, SERIES, orient="row")


def coming_games(knockout: Knockout) -> pl.DataFrame:
    """The scheduled games of the open series: each one's key, `round`, `series_game` and `best_of`."""
    rounds = knockout.bracket.rounds
    rows = [
        (row, rounds[series.round].name, number, len(rounds[series.round].sites))
        for series in knockout.progress.series.values()
        for number, row in enumerate(series.scheduled, sum(series.wins) + 1)
    ]
    columns = {"row": pl.Int64, "round": pl.String, "series_game": pl.Int64, "best_of": pl.Int64}
    games = pl.DataFrame(rows, columns, orient="row")
    return knockout.games[games["row"]].select(GAME_KEY).hstack(games.drop("row"))


def with_latest_series(teams: pl.DataFrame, series: pl.DataFrame) -> pl.DataFrame:
    """A table of teams with the columns of each one's latest series, once there is any."""
    if series.is_empty():
        return teams
    latest = series.unique("team", keep="last").select(
        "team",
        "round",
        "opponent",
        "next_game",
        "^(p_series|in_.*)$",
        series_wins="wins",
        series_losses="losses",
    )
    return teams.join(latest, "team", "left", maintain_order="left")
