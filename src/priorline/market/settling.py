"""What the games say of a recorded bet's legs."""

import bisect
import datetime
from collections.abc import Callable, Sequence
from typing import cast

import polars as pl

from priorline.core.bets import GameMarket, Selection, Side
from priorline.core.clock import today
from priorline.core.league import league_of
from priorline.core.schema import PLAYED
from priorline.market.closing import closing_values
from priorline.market.game_finder import Game, GameFinder, can_tie
from priorline.market.identity import Ambiguity, recorded_game
from priorline.market.payoffs import grades
from priorline.scores.table import ScoreTable
from priorline.store.ledger import Leg

GRADES = {"won": 1.0, "half_won": 0.5, "push": 0.0, "half_lost": -0.5, "lost": -1.0}
RESULTS = {grade: result for result, grade in GRADES.items()}

# A game was postponed or cancelled if it is unplayed though the league has a result this many days later.
# A result further off than the second figure may have a mistyped year, and shows nothing.
VOID_AFTER_DAYS, MAX_RESULT_GAP_DAYS = 2, 45


def selection_of(leg: Leg) -> Selection:
    return Selection(cast(GameMarket, leg.market), cast(Side, leg.side), leg.line, leg.second, leg.regulation)


def settled(legs: Sequence[Leg], games: pl.DataFrame, table: Callable[[int], ScoreTable]) -> list[Leg]:
    """Legs on games, with their results and closing values. `table` is asked for only if a line has moved."""
    league = league_of(games)
    fixtures = GameFinder(games, league)
    # A published schedule lists every game, and books let a bet stand if its game moves within the round.
    published = bool(league.name)
    grace_days = league.slate_days - 1 if published else 0
    result_days = games.filter(PLAYED, pl.col("date") <= today(league))["date"].unique().sort().to_list()

    updated, decided = list(legs), {}
    for index, leg in enumerate(legs):
        game = recorded_game(leg, fixtures, grace_days)
        if isinstance(game, Game) and game.played:
            selection = selection_of(leg) if game.home == leg.home else selection_of(leg).mirrored()
            grade = grades(selection, game.home_score or 0, game.away_score or 0, game.overtime is not None)
            updated[index] = leg._replace(result=RESULTS[float(grade)], reason=None)
            decided[index] = (game.row, selection)
        elif leg.result in GRADES:
            continue  # a result outlives its row
        elif isinstance(game, Ambiguity):
            updated[index] = leg._replace(result=None, reason=game.reason)
        elif game is None and not published:
            reason = "Its game is no longer in the file. Give its new --date or its --result."
            updated[index] = leg._replace(reason=None if leg.result else reason)
        elif _passed_over(leg.date, grace_days, result_days):
            updated[index] = leg._replace(result="void", reason="Its game was not played in time.")
        elif game is not None:
            updated[index] = leg._replace(result=None, reason=None)
        elif leg.result is None:
            updated[index] = leg._replace(reason="Its game has left the schedule.")
    closes = closing_values(list(decided.values()), games, table, can_tie(games, league))
    for index, (line, p_close) in zip(decided, closes, strict=True):
        if (line, p_close) != (None, None):
            updated[index] = updated[index]._replace(closing_line=line, p_close=p_close)
    return updated


def _passed_over(day: datetime.date, grace_days: int, result_days: list[datetime.date]) -> bool:
    """Whether the results cover the time before a game's day, and run on past its last chance."""
    later = bisect.bisect_left(result_days, day + datetime.timedelta(grace_days + VOID_AFTER_DAYS))
    return later < len(result_days) and result_days[0] <= day >= result_days[later] - datetime.timedelta(
        MAX_RESULT_GAP_DAYS
    )
