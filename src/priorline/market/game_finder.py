"""Finding the game that a written bet is on."""

import datetime
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

import polars as pl

from priorline.core.bets import GameBet, matchup_text, ticket_name
from priorline.core.league import League
from priorline.core.schema import MARGIN
from priorline.errors import PriorlineError

COMMON_DRAWS = 0.05  # in a league with more than this share of draws, moneylines are three-way


class Game(NamedTuple):
    row: int  # in the games table
    date: datetime.date
    home: str
    away: str
    game_number: int
    start_time: datetime.datetime | None
    home_score: int | None
    away_score: int | None
    overtime: str | None

    @property
    def played(self) -> bool:
        return self.home_score is not None


class NoSuchGameError(PriorlineError):
    """The two teams do not meet on the schedule, either way round."""


def is_three_way(games: pl.DataFrame, league: League) -> bool:
    """Whether a bet on a team alone loses on a draw."""
    if league.ties is not None or league.tie_is_push:
        return league.draw_is_priced
    return bool(
        (games.select((MARGIN == 0).mean()).item() or 0) > COMMON_DRAWS or games["draw_moneyline"].count()
    )


def can_tie(games: pl.DataFrame, league: League) -> bool:
    return bool(games.select((MARGIN == 0).any()).item()) if league.ties is None else league.ties


class GameFinder:
    """The games of a table by team, in order of date."""

    def __init__(self, games: pl.DataFrame, league: League) -> None:
        self.league = league
        self._rows = games.with_row_index("row").select(Game._fields)
        self._schedules: dict[str, list[Game]] = {}

    def of_team(self, team: str) -> list[Game]:
        if team not in self._schedules:
            own = self._rows.filter((self._rows["home"] == team) | (self._rows["away"] == team))
            self._schedules[team] = list(map(Game._make, own.iter_rows()))
        return self._schedules[team]

    def on_day(self, team: str, day: datetime.date, opponent: str | None = None) -> list[Game]:
        games = takewhile(lambda game: game.date == day, self._from(team, day))
        return [game for game in games if opponent in (None, game.home, game.away)]

    def of_legs(self, legs: Sequence[GameBet], day: datetime.date, *, unplayed: bool = True) -> list[Game]:
        """Each leg's game. A leg that names only a team is on the game of a leg that says more about it."""
        subjects = [(leg.team, leg.opponent, leg.venue, leg.date, leg.game_number) for leg in legs]
        distinct = dict(zip(subjects, legs, strict=True))
        games = {
            subject: self.of_bet(leg, day, unplayed=unplayed)
            for subject, leg in distinct.items()
            if leg.date or leg.game_number or leg.opponent
        }
        named = set(games.values())
        for subject, leg in distinct.items():
            if subject not in games:
                shared = [game for game in named if _fits(leg, game)]
                games[subject] = shared[0] if len(shared) == 1 else self.of_bet(leg, day, unplayed=unplayed)
        return [games[subject] for subject in subjects]

    def of_bet(self, bet: GameBet, day: datetime.date, *, unplayed: bool = True) -> Game:
        """The game on the bet's own date, or else the first from `day` on that fits it."""
        found: list[Game] = []
        for game in self.on_day(bet.team, bet.date) if bet.date else self._from(bet.team, day):
            if found and game.date > found[0].date:
                break
            if _fits(bet, game) and (bet.date or not (unplayed and game.played)):
                found.append(game)
        if len(found) == 1:
            return found[0]
        name = ticket_name(bet.team, self.league)
        if found:
            raise PriorlineError(
                f"{len(found)} games of {name} are on {found[0].date}. Say which, as in "
                f'"{name} game {found[-1].game_number}" (--game-number in the ledger), or name both teams.'
            )
        raise self._missing(bet, day)

    def _from(self, team: str, day: datetime.date) -> Iterator[Game]:
        games = self.of_team(team)
        return map(games.__getitem__, range(bisect_left(games, day, key=attrgetter("date")), len(games)))

    def _missing(self, bet: GameBet, day: datetime.date) -> PriorlineError:
        teams = " and ".join(ticket_name(team, self.league) for team in (bet.team, bet.opponent) if team)
        anyhow = bet._replace(venue=None, game_number=None)
        meetings = [game for game in self.of_team(bet.team) if _fits(anyhow, game)]
        if bet.date:
            problem = f"No such game of {teams} is on the schedule for {bet.date}."
        else:
            problem = f"No coming game of {teams} fits."
            meetings = [game for game in meetings if game.date >= day and not game.played]
        if not meetings:
            return NoSuchGameError(problem)
        nearest = min(meetings, key=lambda game: abs(game.date - (bet.date or day)))
        matchup = matchup_text(self.league, nearest.home, nearest.away)
        return PriorlineError(f"{problem} The nearest is {matchup} on {nearest.date}.")


def _fits(bet: GameBet, game: Game) -> bool:
    teams = (game.home, game.away)
    return (
        bet.team in teams
        and (bet.opponent is None or bet.opponent in teams)
        and (bet.venue is None or (bet.venue == "home") == (bet.team == game.home))
        and bet.game_number in (None, game.game_number)
    )
