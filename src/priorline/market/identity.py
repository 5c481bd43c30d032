"""Finding a recorded bet's game again, in a schedule that may have changed since."""

import datetime
from typing import NamedTuple

from priorline.market.game_finder import Game, GameFinder
from priorline.store.ledger import Leg

# An earlier meeting is another game: a playoff rematch can follow the season's last game by six days.
MAX_DAYS_BROUGHT_FORWARD = 4
# The two games of a doubleheader start over three hours apart.
SAME_START = datetime.timedelta(minutes=90)
NAMED_BY_BETTOR = 0  # in place of a leg's count of meetings: its game number holds, however many there are


class Ambiguity(NamedTuple):
    """Why a bet's game cannot be told from another."""

    reason: str


def recorded_game(leg: Leg, fixtures: GameFinder, grace_days: int) -> Game | Ambiguity | None:
    """The leg's game, whichever way round its teams are now listed. It may have moved by `grace_days`."""
    assert leg.home
    shifts = sorted(range(-min(grace_days, MAX_DAYS_BROUGHT_FORWARD), grace_days + 1), key=abs)
    days = (fixtures.on_day(leg.home, leg.date + datetime.timedelta(shift), leg.away) for shift in shifts)
    found = [_among(leg, games) for games in days if games]
    if len(found) > 1 and isinstance(found[0], Game) and not found[0].played:
        # A table can keep a postponed game's row beside that of its new date.
        return next((game for game in found if isinstance(game, Game) and game.played), found[0])
    return found[0] if found else None


def _among(leg: Leg, games: list[Game]) -> Game | Ambiguity:
    """The leg's game among its teams' games of one day. A game's number holds only while their count does."""
    # With no count on record, a game 1 was most likely the day's only game, unless it has been settled.
    known_count = leg.meetings or (len(games) if leg.result or leg.game_number != 1 else 1)
    if len(games) == known_count or leg.meetings == NAMED_BY_BETTOR:
        fitting = [game for game in games if game.game_number == leg.game_number]
        fitting = [game for game in fitting if game.home == leg.home] or fitting
    else:
        # A second game is often listed minutes after the first, so among fewer only an equal time tells.
        leeway = SAME_START if len(games) > known_count else datetime.timedelta()
        fitting = [
            game
            for game in games
            if game.start_time and leg.start_time and abs(game.start_time - leg.start_time) <= leeway
        ]
    if len(fitting) == 1:
        return fitting[0]
    count = "one game" if len(games) == 1 else f"{len(games)} games"
    return Ambiguity(
        f"The teams now have {count} on {games[0].date}, and it is not clear which the bet was on. "
        "Give its --game-number or its --result."
    )
