"""How numbers and names read on the page."""

import datetime
from dataclasses import dataclass

from priorline.core.snapshot import Snapshot

MINUS, DASH = "\N{MINUS SIGN}", "\N{EN DASH}"


def percent(chance: float | None) -> str:
    """A whole percentage that never rounds to a certainty."""
    if chance is None:
        return ""
    return "<1%" if 0 < chance < 0.01 else ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"


def signed(value: float | None, style: str = ".1f") -> str:
    """With a true minus sign, and none on what rounds to zero."""
    if value is None:
        return ""
    size = format(abs(value), style)
    return size if size == format(0, style) else ("+" if value > 0 else MINUS) + size


def day(date: datetime.date, pattern: str = "%b {}") -> str:
    """`{}` stands for the day of the month, which `strftime` pads on some systems."""
    return date.strftime(pattern).format(date.day)


def dashed(record: str) -> str:
    return record.replace("-", DASH)


FILTERS = {function.__name__: function for function in (percent, signed, day, dashed)}


@dataclass(frozen=True)
class Names:
    snapshot: Snapshot

    def full(self, team: str) -> str:
        return self.snapshot.team_name(team)

    def short(self, team: str) -> str:
        league = self.snapshot.league
        return league.teams[team].nickname if team in league.teams else self.full(team)

    def season(self, season: int) -> str:
        spans_new_year = self.snapshot.league.named_by_end
        return f"{season - 1}{DASH}{season % 100:02}" if spans_new_year else str(season)
