"""The forecast of every game that a bracket could hold."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from priorline.arrays import Flags, Floats, Integers
from priorline.core.schema import GAMES, conform
from priorline.core.snapshot import Snapshot
from priorline.season.bracket import Bracket
from priorline.season.knockout import Knockout, Series
from priorline.season.outlook import Outlook, bounded_probit

DAYS_BETWEEN_GAMES = 2  # of a series
DAYS_INTO_PLAYOFFS = 14  # the day whose doubt about the teams all the playoffs are played with


@dataclass(frozen=True)
class PlayoffForecasts:
    """Chances of winning one game, as probits."""

    bracket: Bracket
    hosted: Floats  # [round, host, guest]
    neutral: Floats  # [round, team, opponent]
    under_way: Mapping[int, Floats]  # by match: of the first team of a known series, in each game left

    def of_series(self, round: int, first: Integers, second: Integers, seeds: Integers) -> Floats:
        """[game, pairing], for first teams that have home advantage and these seeds."""
        rules, neutral = self.bracket.rounds[round], self.neutral[round, first, second]
        sites = {
            "H": self.hosted[round, first, second],
            "A": -self.hosted[round, second, first],
            "N": neutral,
        }
        games = np.stack([sites[site] for site in rules.sites])
        return np.where(seeds <= rules.hosting_seeds, games, neutral) if rules.hosting_seeds else games


def forecast_playoffs(
    knockout: Knockout, snapshot: Snapshot, outlook: Outlook, *, seeded: bool
) -> PlayoffForecasts:
    """A known series has its own games. Any other pairing is played in the middle of its round.

    Until the teams are `seeded`, any of a conference could be in any of its slots.
    """
    bracket, teams = knockout.bracket, pl.Series(knockout.teams)
    series = knockout.progress.series if seeded else {}
    could_meet = _possible_pairings(knockout, series, seeded=seeded)
    under_way = {
        index: games_left(knockout, it, snapshot) for index, it in series.items() if it.winner is None
    }

    day, imagined = max(snapshot.day, knockout.first_day), []
    open_rounds = {
        match.round
        for index, match in enumerate(bracket.matches)
        if index in under_way or index not in series
    }
    for number in sorted(open_rounds):
        round = bracket.rounds[number]
        days = max(snapshot.league.slate_days, DAYS_BETWEEN_GAMES * len(round.sites) + 1)
        middle, day = day + datetime.timedelta(days // 2), day + datetime.timedelta(days)
        for neutral in (False, True):
            if ("N" in round.sites or round.hosting_seeds) if neutral else "H" in round.sites:
                home, away = np.nonzero(np.triu(could_meet[number]) if neutral else could_meet[number])
                games = pl.DataFrame({"home": teams.gather(home), "away": teams.gather(away)})
                imagined.append(
                    (
                        number,
                        neutral,
                        home,
                        away,
                        _imagined(games.with_columns(date=middle, neutral=neutral), snapshot),
                    )
                )

    frames = [*under_way.values(), *(games for *_, games in imagined)]
    probits = np.split(_home_probits(frames, outlook), np.cumsum([games.height for games in frames]))
    hosted, at_neutral = np.zeros((2, *could_meet.shape))
    for (number, neutral, home, away, _), values in zip(imagined, probits[len(under_way) :], strict=False):
        (at_neutral if neutral else hosted)[number, home, away] = values
    own = {
        index: np.where(games["home"] == knockout.teams[series[index].teams[0]], values, -values)
        for (index, games), values in zip(under_way.items(), probits, strict=False)
    }
    return PlayoffForecasts(bracket, hosted, at_neutral - at_neutral.transpose(0, 2, 1), own)


def games_left(knockout: Knockout, series: Series, snapshot: Snapshot) -> pl.DataFrame:
    """Every game that a series could still have: those on the schedule, and then imagined ones."""
    round, (first, second) = knockout.bracket.rounds[series.round], series.teams
    scheduled = knockout.games[series.scheduled].select(GAMES.names()).with_columns(scheduled=True)
    dates = knockout.games["date"].gather(series.played + series.scheduled)
    day = max(snapshot.day, knockout.first_day, *(dates + datetime.timedelta(1)))
    is_hosted = knockout.seeds[first] <= (round.hosting_seeds or np.inf)
    rows = [
        (
            day + datetime.timedelta(DAYS_BETWEEN_GAMES * game),
            *(knockout.teams[team] for team in ((second, first) if site == "A" else (first, second))),
            site == "N" or not is_hosted,
        )
        for game, site in enumerate(round.sites[len(dates) :])
    ]
    games = pl.DataFrame(
        rows, {name: GAMES[name] for name in ("date", "home", "away", "neutral")}, orient="row"
    )
    return pl.concat([scheduled, _imagined(games, snapshot)])


def playoff_covariance(knockout: Knockout, snapshot: Snapshot, outlook: Outlook) -> Floats:
    days = max((knockout.first_day - snapshot.day).days, 0) + DAYS_INTO_PLAYOFFS
    return outlook.covariance_of(knockout.teams, days)


def _possible_pairings(knockout: Knockout, series: Mapping[int, Series], *, seeded: bool) -> Flags:
    """[round, team, opponent], but for the series that are known."""
    bracket, count = knockout.bracket, len(knockout.teams)
    conference = np.searchsorted(bracket.first_slots, np.arange(count), side="right")
    could_hold = (
        np.eye(count, dtype=np.bool_)[knockout.slots] if seeded else conference[:, None] == conference
    )
    could_meet = np.zeros((len(bracket.rounds), count, count), np.bool_)
    for index, match in enumerate(bracket.matches):
        pair = [match.high, match.low]
        if index in series:
            winner, teams = series[index].winner, list(series[index].teams)
            could_hold[pair] = False
            could_hold[match.high, teams if winner is None else winner] = True
            could_hold[match.low, teams if winner is None else sum(teams) - winner] = True
        else:
            could_hold[list(match.reseeded)] = could_hold[list(match.reseeded)].any(axis=0)
            could_meet[match.round] |= np.outer(*could_hold[pair])
            could_hold[pair] = could_hold[pair].any(axis=0)
    return (could_meet | could_meet.transpose(0, 2, 1)) & ~np.eye(count, dtype=np.bool_)


def _imagined(games: pl.DataFrame, snapshot: Snapshot) -> pl.DataFrame:
    league = pl.lit(snapshot.games["league"][0], pl.String)
    games = games.with_columns(league=league, season=snapshot.season, game_number=1, stage=pl.lit("playoff"))
    return conform(games, GAMES).with_columns(scheduled=False)


def _home_probits(frames: list[pl.DataFrame], outlook: Outlook) -> Floats:
    if not any(games.height for games in frames):
        return np.empty(0)
    loss, _, win = outlook.chances(pl.concat(frames))
    return bounded_probit(win / (win + loss))
