"""Who will win the title, or has."""

from typing import NamedTuple

import polars as pl

from priorline.core.schema import REGULAR
from priorline.report.contents import Contents


class TitleRace(NamedTuple):
    prize: str
    aim: str  # what a chance is of
    chances: dict[str, float]  # by team; exactly 0 or 1 only where settled

    @property
    def favourite(self) -> str:
        return max(self.chances, key=self.chances.__getitem__)

    @property
    def champion(self) -> str | None:
        return self.favourite if self.prize == "Title" and self.chances[self.favourite] == 1 else None


def title_race(contents: Contents, season_odds: pl.DataFrame | None) -> TitleRace | None:
    """First place is the title only in a league that has never had playoffs."""
    schedule, standings = contents.schedule, contents.standings
    if contents.tournament:
        return TitleRace("Title", "to win it all", _chances(contents.tournament.odds()))
    if schedule is None or schedule.format.conference_games_only:
        return None
    prize = "Title" if contents.snapshot.games.filter(~REGULAR).is_empty() else "First place"
    if season_odds is not None:
        words = ("Title", "to win it all") if schedule.format.rounds else (prize, "to finish first")
        return TitleRace(*words, _chances(season_odds))
    if standings is None or not schedule.is_final or schedule.format.rounds:
        return None
    return TitleRace(prize, "to finish first", {standings["team"][0]: 1})


def _chances(odds: pl.DataFrame) -> dict[str, float]:
    return dict(odds.select("team", "title").rows())
