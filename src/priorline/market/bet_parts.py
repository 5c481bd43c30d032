"""A bet given by its side, line and game, as the ledger's options give it."""

import datetime
from collections.abc import Callable
from typing import cast, get_args

from priorline.core.bets import SIDES, GameBet, GameMarket, Selection, Side
from priorline.errors import PriorlineError

LINED: tuple[GameMarket, ...] = ("spread", "total", "home_total", "away_total")


def bet_from_parts(
    team_of: Callable[[str], str],
    side: str,
    line: float | None,
    market: GameMarket | None,
    *,
    three_way: bool,
    date: datetime.date | None,
    home: str | None,
    away: str | None,
    game_number: int | None,
) -> GameBet:
    """`side` is a team, or home, away, draw, over or under. One team is enough to name the game."""
    named = {venue: team_of(text) for venue, text in (("home", home), ("away", away)) if text}
    backed = None if side.lower() in get_args(Side) else team_of(side)
    if backed and len(named) == 1 and backed not in named.values():
        named["away" if "home" in named else "home"] = backed
    if not (named or backed):
        raise PriorlineError("Say which game it is, with --home or --away.")
    if backed and named and backed not in named.values():
        raise PriorlineError(f"{side} is neither the home team nor the away team.")
    side = side.lower() if backed is None else "away" if backed == named.get("away") else "home"
    market = market or _usual_market(side, line, three_way)
    if side not in SIDES.get(market, ()):
        markets = [name for name, sides in SIDES.items() if side in sides]
        raise PriorlineError(f"{side!r} is no side of the market {market!r}. Use {' or '.join(markets)}.")
    if market in ("winning_margin", "correct_score"):
        raise PriorlineError('Give this bet in words, as in "Chiefs by 1-6" or "Chiefs 27-24".')
    check_line(market, line)
    selection = Selection(market, side, line)
    if "away" in named:
        return GameBet(selection.mirrored(), named["away"], named.get("home"), "away", date, game_number)
    return GameBet(
        selection, named.get("home") or cast(str, backed), None, "home" if named else None, date, game_number
    )


def check_line(market: str, line: float | None) -> None:
    if market not in (*LINED, "wins", "points"):
        if line is not None:
            raise PriorlineError(
                "This bet has no line. Leave out --line, or record it as a spread or a total."
            )
    elif line is None:
        raise PriorlineError(f"A bet on the {market} needs the --line on its ticket.")
    elif line % 0.25 != 0 or (market != "spread" and line <= 0):
        raise PriorlineError(
            f"{line:g} is not a {market}. Lines go in quarters, such as 3, 3.25, 3.5 or 3.75."
        )


def _usual_market(side: str, line: float | None, three_way: bool) -> GameMarket:
    if side in SIDES["total"]:
        return "total"
    if side in SIDES["both_score"]:
        return "both_score"
    if line is not None:
        return "spread"
    return "moneyline_3way" if three_way or side == "draw" else "moneyline"
