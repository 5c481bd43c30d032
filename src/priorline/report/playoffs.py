"""The playoffs as a tree of series."""

from typing import NamedTuple

import polars as pl

from priorline.season.bracket import PLAY_IN
from priorline.season.knockout import Knockout


class Contender(NamedTuple):
    team: str
    seed: int
    wins: int = 0
    chance: float | None = None  # of winning the series
    score: int | None = None  # in a series of one game


class SeriesCard(NamedTuple):
    name: str  # of its round
    best_of: int
    sides: tuple[Contender | None, Contender | None]  # None while a side is not known
    winner: str | None
    feeders: tuple["SeriesCard | None", ...]  # for each side the series that it comes from, or None for a bye

    @property
    def known(self) -> list[Contender]:
        return [side for side in self.sides if side]

    def seen_by(self, team: str) -> list[Contender]:
        """The team's side, and then its opponent's."""
        return sorted(self.known, key=lambda side: side.team != team)


class Playoffs(NamedTuple):
    play_in: list[SeriesCard]
    final: SeriesCard
    rounds: list[str]
    reseeded: list[str]  # the rounds whose pairings still wait for all of the round before
    latest: dict[str, SeriesCard]  # each team's, of those with both sides known
    has_series: bool  # whether any round is of more than one game


def playoffs_of(knockout: Knockout, table: pl.DataFrame) -> Playoffs:
    """`table` is the knockout's table of series."""
    bracket, played = knockout.bracket, knockout.progress.series
    rows = {(row["round"], row["team"], row["opponent"]): row for row in table.iter_rows(named=True)}
    by_slot: dict[int, SeriesCard] = {}  # the last series whose winner takes the slot
    latest: dict[str, SeriesCard] = {}
    play_in: list[SeriesCard] = []
    for index, match in enumerate(bracket.matches):
        round, slots = bracket.rounds[match.round], (match.high, match.low)
        seeds = dict(zip(knockout.teams, knockout.seeds_in(match.round), strict=True))
        feeders = [by_slot.get(slot) for slot in slots]
        sides: list[Contender | None]
        if index in played:
            teams = sorted((knockout.teams[team] for team in played[index].teams), key=seeds.__getitem__)
            own = [rows[round.name, team, opponent] for team, opponent in (teams, teams[::-1])]
            feeders = [latest.get(team) for team in teams]
            scores = _scores(knockout.games, played[index].played) if len(round.sites) == 1 else {}
            sides = [
                Contender(row["team"], row["seed"], row["wins"], row.get("p_series"), scores.get(row["team"]))
                for row in own
            ]
            winner = next((row["team"] for row in own if row["won"]), None)
        else:
            waiting = [
                knockout.teams[knockout.slots[slot]]
                if feeder is None
                else None
                if round.reseed
                else feeder.winner
                for slot, feeder in zip(slots, feeders, strict=True)
            ]
            if match.round == PLAY_IN:  # which may be waiting for a loser too
                waiting = [None, None]
            sides, winner = [Contender(team, seeds[team]) if team else None for team in waiting], None
        earlier = tuple(None if any(it is game for game in play_in) else it for it in feeders)
        series = SeriesCard(round.name, len(round.sites), (sides[0], sides[1]), winner, earlier)
        by_slot[match.high] = series
        if index in played:
            latest |= dict.fromkeys(teams, series)
        if match.round == PLAY_IN:
            play_in.append(series)
    rounds = bracket.rounds[PLAY_IN + 1 :]
    unpaired = (bracket.rounds[it.round] for index, it in enumerate(bracket.matches) if index not in played)
    return Playoffs(
        play_in,
        series,
        [it.name for it in rounds],
        list(dict.fromkeys(it.name for it in unpaired if it.reseed)),
        latest,
        has_series=any(len(it.sites) > 1 for it in rounds),
    )


def _scores(games: pl.DataFrame, rows: list[int]) -> dict[str, int]:
    played = (games.row(row, named=True) for row in rows)
    return {game[side]: game[f"{side}_score"] for game in played for side in ("home", "away")}
