"""What a bet is on: one side of a market on a game, or a team's season."""

import datetime
from typing import Literal, NamedTuple, TypeAlias

from priorline.core.league import League

GameMarket: TypeAlias = Literal[
    "moneyline",  # a tie returns the stake, as in "draw no bet"
    "moneyline_3way",  # always on regulation time
    "spread",
    "total",
    "home_total",
    "away_total",
    "winning_margin",
    "correct_score",
    "both_score",
]
Side: TypeAlias = Literal["home", "away", "draw", "over", "under", "yes", "no"]
Venue: TypeAlias = Literal["home", "away"]
FutureMarket: TypeAlias = Literal[
    "title",
    "conference",
    "division",
    "first_seed",
    "playoffs",
    "top_four",
    "relegation",
    "wins",
    "points",
    "series",
    "series_score",
]

SIDES: dict[GameMarket, tuple[Side, ...]] = {
    "moneyline": ("home", "away"),
    "moneyline_3way": ("home", "away", "draw"),
    "spread": ("home", "away"),
    "total": ("over", "under"),
    "home_total": ("over", "under"),
    "away_total": ("over", "under"),
    "winning_margin": ("home", "away"),
    "correct_score": ("home", "away"),
    "both_score": ("yes", "no"),
}
# The column of a season's odds that holds a future's chance, where that is not the market's own name.
ODDS_COLUMNS: dict[str, str] = {"conference": "final"}
_OTHER_SIDE: dict[Side, Side] = {"home": "away", "away": "home"}
_OTHER_MARKET: dict[GameMarket, GameMarket] = {"home_total": "away_total", "away_total": "home_total"}


def ticket_name(team: str, league: League) -> str:
    """A team's nickname where that means no other team, and else its full name."""
    nickname = league.teams[team].nickname if team in league.teams else ""
    return nickname if league.team_code(nickname) == team else league.team_name(team)


def matchup_text(league: League, home: str, away: str, number: int = 1) -> str:
    """As in "Bills at Chiefs", "Arsenal v Chelsea" or "Mets at Cubs (2)"."""
    home, away = ticket_name(home, league), ticket_name(away, league)
    game = f"{home} v {away}" if league.home_first else f"{away} at {home}"
    return f"{game} ({number})" if number > 1 else game


class Selection(NamedTuple):
    """One side of one market on a game. `line` is as that side's ticket shows it.

    A winning margin runs from `line` to `second`, or upwards without one. A correct score is `line` for the
    side and `second` for its opponent. With `regulation`, overtime does not count.
    """

    market: GameMarket
    side: Side
    line: float | None = None
    second: float | None = None
    regulation: bool = False

    def mirrored(self) -> "Selection":
        """The same bet, if the home and away teams change places."""
        market, side = _OTHER_MARKET.get(self.market, self.market), _OTHER_SIDE.get(self.side, self.side)
        return Selection(market, side, self.line, self.second, self.regulation)

    def teased(self, points: float) -> "Selection":
        """A spread or total with its line moved in the bettor's favour."""
        assert self.line is not None
        return self._replace(line=self.line - points if self.side == "over" else self.line + points)

    def in_words(self, home: str, away: str, *, three_way: bool = False) -> str:
        """The bet as the parser reads it. `three_way` says what a team's name alone means in this league."""
        team = home if self.side == "home" else away
        game = f"{home} v {away}" if three_way else f"{away} at {home}"
        match self.market:
            case "moneyline":
                words = f"{team} draw no bet" if three_way else team
            case "moneyline_3way":
                words = f"{game} draw" if self.side == "draw" else team
                return words if three_way else f"{words} in regulation"
            case "spread":
                words = f"{team} {self.line:+g}" if self.line else f"{team} pk"
            case "total":
                words = f"{game} {self.side} {self.line:g}"
            case "home_total" | "away_total":
                words = f"{home if self.market == 'home_total' else away} team {self.side} {self.line:g}"
            case "winning_margin":
                most = "+" if self.second is None else "" if self.second == self.line else f"-{self.second:g}"
                words = f"{team} by {self.line:g}{most}"
            case "correct_score":
                words = f"{team} {self.line:g}-{self.second:g}"
            case "both_score":
                words = f"{game} both teams to score" + (" no" if self.side == "no" else "")
        if self.regulation and self.market == "moneyline" and not three_way:
            words += " draw no bet"
        return f"{words} in regulation" if self.regulation else words


class GameBet(NamedTuple):
    """A bet as it was written, before its game is found. In `selection`, "home" stands for `team`."""

    selection: Selection
    team: str
    opponent: str | None = None
    venue: Venue | None = None  # where `team` plays, if the words say
    date: datetime.date | None = None
    game_number: int | None = None
    price: float | None = None  # American, of this leg alone

    def on_game(self, home: str) -> Selection:
        """The selection on the game that has this home team."""
        return self.selection if home == self.team else self.selection.mirrored()


class Future(NamedTuple):
    """A bet on a team's season or playoff series. A series' score is `line` wins against `second`."""

    team: str
    market: FutureMarket
    side: Side = "yes"
    line: float | None = None
    second: float | None = None
    price: float | None = None

    def in_words(self, name: str) -> str:
        if self.market in ("wins", "points"):
            return f"{name} {self.market} {self.side} {self.line:g}"
        if self.market == "series_score":
            return f"{name} series {self.line:g}-{self.second:g}"
        return f"{name} {'no ' if self.side == 'no' else ''}{self.market.replace('_', ' ')}"


class Ticket(NamedTuple):
    """One bet, or the legs of a parlay. A teaser's legs already have their lines moved by `teaser` points."""

    legs: tuple[GameBet | Future, ...]
    teaser: float | None = None
