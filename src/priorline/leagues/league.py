"""A league and its teams."""

from dataclasses import dataclass

LEAGUE_CODES = ("nfl", "nba", "nhl", "mlb")


@dataclass(frozen=True)
class League:
    code: str
    name: str
    unit: str  # "points", "goals" or "runs"
    ties: bool  # whether a regular-season game can end level
    slate_days: int  # how many days one round of games spans
    starter: str | None  # "quarterback", "pitcher" or None

    def team_name(self, team: str) -> str:
        raise NotImplementedError

    def season_length(self, season: int) -> int:
        """Regular-season games for each team."""
        raise NotImplementedError


def get_league(code: str) -> League:
    raise NotImplementedError
