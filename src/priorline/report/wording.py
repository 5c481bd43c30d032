"""How numbers and names read on the page."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from priorline.core.league import League
from priorline.core.reports import SURELY_OUT
from priorline.odds.price_text import PriceFormat, price_text
from priorline.report.playoffs import SeriesCard

MINUS, DASH = "\N{MINUS SIGN}", "\N{EN DASH}"


def percent(chance: float | None, decimals: int = 0) -> str:
    """A percentage that never rounds to a certainty."""
    if chance is None:
        return ""
    least = 0.01 / 10**decimals
    bound = "<" if 0 < chance < least else ">" if 1 - least < chance < 1 else ""
    return f"{bound}{min(max(chance, least), 1 - least) if bound else chance:.{decimals}%}"


def ordinal(place: int) -> str:
    ending = "th" if place // 10 % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{ending}"


def availability(p_plays: float) -> str:
    return "out" if p_plays < SURELY_OUT else f"{percent(p_plays)} to play"


def signed(value: float | None, style: str = ".1f") -> str:
    """With a true minus sign, and none on what rounds to zero."""
    if value is None:
        return ""
    size = format(abs(value), style)
    return size if size == format(0, style) else ("+" if value > 0 else MINUS) + size


def price(american: float | None, format: PriceFormat, *, round_up: bool = False) -> str:
    return "" if american is None else price_text(american, format, round_up=round_up).replace("-", MINUS)


def with_minus_signs(text: str) -> str:
    return re.sub(r"(?<= )-(?=\d)", MINUS, text)


def reason(text: str) -> str:
    """A bet's reason, without its row in the author's files."""
    return with_minus_signs(text.partition(". See ")[0].removesuffix(".") + ".")


def day(date: datetime.date, pattern: str = "%b {}") -> str:
    """`{}` stands for the day of the month, which `strftime` pads on some systems."""
    return date.strftime(pattern).format(date.day)


def dashed(record: str) -> str:
    return record.replace("-", DASH)


def lead(margin: float, p_home: float, p_away: float) -> float:
    """The expected margin as it is told. It is 0 if it rounds to that, or goes against the likelier winner.

    Near even the two can differ: a baseball team that wins at home stops batting.
    """
    return round(margin, 1) if margin * (p_home - p_away) > 0 else 0.0


def sort_key(value: float | None) -> str:
    return f"{value or 0:.6g}"


def team_address(team: str) -> str:
    return f"team/{quote(team, safe='')}"


def game_address(game: Mapping[str, Any]) -> str:
    parts = [game["date"], game["home"], game["away"], *[game["game_number"]] * (game["game_number"] > 1)]
    return "/".join(["game", *(quote(str(part), safe="") for part in parts)])


FILTERS = {
    it.__name__: it
    for it in (
        percent,
        availability,
        signed,
        price,
        with_minus_signs,
        reason,
        day,
        dashed,
        sort_key,
        team_address,
        game_address,
    )
}
RECORD_WORDS = {"W": "wins", "L": "losses", "T": "any ties or draws", "D": "draws", "OTL": "overtime losses"}


@dataclass(frozen=True)
class Names:
    league: League

    def full(self, team: str) -> str:
        return self.league.team_name(team)

    def short(self, team: str) -> str:
        return self.league.teams[team].nickname if team in self.league.teams else self.full(team)

    @property
    def sides(self) -> tuple[str, str]:
        """In the order that the league writes them."""
        return ("home", "away") if self.league.home_first else ("away", "home")

    @property
    def record(self) -> str:
        """What the figures of a record count."""
        parts = [
            part for part in self.league.record.split("-") if part != "T" or self.league.ties is not False
        ]
        *first, last = (RECORD_WORDS[part] for part in parts)
        return f"{', '.join(first)} and {last}"

    def game(self, game: Mapping[str, Any]) -> str:
        versus = " v " if self.league.home_first or game.get("neutral") else " at "
        return versus.join(self.short(game[side]) for side in self.sides)

    def margin(self, game: Mapping[str, Any], margin: float, style: str = "g") -> str:
        """As in "Bills by 3"."""
        leader = self.short(game["home" if margin > 0 else "away"])
        return f"{leader} by {abs(margin):{style}}" if margin else "level"

    def margins(self, game: Mapping[str, Any], first: float, last: float) -> str:
        """As in "Jets by 3 to Bills by 20", or "Bills by 3 to 20"."""
        if first * last <= 0:
            return f"{self.margin(game, first)} to {self.margin(game, last)}"
        least, most = sorted((first, last), key=abs)
        return f"{self.margin(game, least)} to {abs(most):g}"

    def expected_margin(self, game: Mapping[str, Any], unit: str) -> str:
        margin = lead(game["margin"], game["p_home"], game["p_away"])
        return f"{self.margin(game, margin, '.1f')} {unit}" if margin else "About level"

    def series(self, series: SeriesCard) -> str:
        """As in "Jets lead 2-1"."""
        first, second = sorted(series.known, key=lambda side: -side.wins)
        score = f"{first.wins}{DASH}{second.wins}"
        if first.wins > second.wins:
            return f"{self.short(first.team)} {'won' if series.winner else 'lead'} {score}"
        return f"Level at {score}" if first.wins else "Not begun"

    def own_series(self, series: SeriesCard, team: str) -> tuple[str, str]:
        """A series as one team's followers see it, as in "Trail 1-2" and "against the Jets"."""
        own, other = series.seen_by(team)
        against = f"against {'the ' if self.league.teams else ''}{self.short(other.team)}"
        if series.winner:
            score = (own.score, other.score) if series.best_of == 1 else (own.wins, other.wins)
            return f"{'Won' if series.winner == team else 'Lost'} {score[0]}{DASH}{score[1]}", against
        state = "Lead" if own.wins > other.wins else "Trail" if own.wins < other.wins else "Level at"
        told = f"{state} {own.wins}{DASH}{other.wins}" if own.wins + other.wins else "To be played"
        return (
            told,
            f"{against}, {percent(own.chance)} to win" if own.chance and series.best_of > 1 else against,
        )

    def season(self, season: int) -> str:
        return dashed(self.league.season_name(season))
