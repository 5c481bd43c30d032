"""The playoff series so far."""

from collections import Counter
from dataclasses import dataclass, field

import polars as pl

from priorline.season.formats import Format
from priorline.season.schedule import Schedule

PLAY_IN = -1  # comes before the first of a format's rounds


@dataclass(frozen=True)
class Series:
    round: int
    name: str
    teams: tuple[str, str]  # the first game's hosts, then its visitors
    wins_needed: int
    wins: Counter[str] = field(default_factory=Counter)
    scores: dict[str, int] = field(default_factory=dict)  # in the latest game

    @property
    def winner(self) -> str | None:
        return next((team for team in self.teams if self.wins[team] >= self.wins_needed), None)

    def opponent(self, team: str) -> str:
        return self.teams[self.teams[0] == team]


def series_so_far(schedule: Schedule, standings: pl.DataFrame, coming: pl.DataFrame) -> list[Series]:
    """Each series with a game that is played or coming, in the order of their first games."""
    format = schedule.format
    if not format.rounds or not schedule.is_over:
        return []
    places = dict(standings.select("team", "conference_rank").iter_rows())
    lowest_direct = min(map(min, format.play_in)) - 1 if format.play_in else len(places)
    next_round = {team: _first_round(format, place) for team, place in places.items()}
    games = pl.concat(
        [schedule.playoffs, coming.filter(stage="playoff", season=schedule.season)], how="diagonal_relaxed"
    )
    found: list[Series] = []
    for home, away, *scores in games.select("home", "away", "home_score", "away_score").iter_rows():
        series = next((it for it in found if {*it.teams} == {home, away} and not it.winner), None)
        if series is None:
            round = max(next_round[home], next_round[away])
            if round == 0 and min(places[home], places[away]) > lowest_direct:
                series = Series(PLAY_IN, "Play-in", (home, away), 1)
            elif round < len(format.rounds):
                name, sites = format.rounds[round].name, format.rounds[round].sites
                series = Series(round, name, (home, away), len(sites) // 2 + 1)
                next_round[home] = next_round[away] = round + 1
            else:
                continue
            found.append(series)
        if scores[0] != scores[1]:
            series.wins[home if scores[0] > scores[1] else away] += 1
            series.scores.update(zip((home, away), scores, strict=True))
    return found


def _first_round(format: Format, seed: int) -> int:
    """A seed with a bye starts in the second."""
    seeded = (any(seed in pair for pair in round.pairs) for round in format.rounds)
    return next((index for index, plays in enumerate(seeded) if plays), 0)
