"""From a bet as a bettor describes it to one side of one market on one game."""

import datetime
from typing import get_args

import polars as pl

from priorline.core.clock import today
from priorline.core.league import League
from priorline.core.schema import GAME_KEY, MARGIN, PLAYED
from priorline.core.teams import resolve_team
from priorline.errors import PriorlineError
from priorline.market.offers import MARKETS, MarketName, Side

SIDES: dict[MarketName, tuple[Side, ...]] = {
    "moneyline": ("home", "away"),
    "moneyline_3way": ("home", "away", "draw"),
    "spread": ("home", "away"),
    "total": ("over", "under"),
}
COMMON_DRAWS = 0.05  # in a league with more than this share of draws, moneylines are three-way


def ticket(
    games: pl.DataFrame,
    league: League,
    side: str,
    line: float | None,
    market: MarketName | None,
    *,
    day: datetime.date | None,
    home: str | None,
    away: str | None,
    game_number: int | None,
) -> pl.DataFrame:
    """One row: the league, the game, and the market, side and line. A side may be given as a team."""
    teams = pl.concat([games["home"], games["away"]]).unique()
    named = {
        venue: resolve_team(text, teams, league) for venue, text in (("home", home), ("away", away)) if text
    }
    backed = None if side.lower() in get_args(Side) else resolve_team(side, teams, league)
    if not (named or backed):
        raise PriorlineError("Say which game it is, with --home or --away.")
    fitting = games.filter(
        pl.any_horizontal(pl.col("home", "away") == backed) if backed else True,
        pl.col("game_number") == game_number if game_number else True,
        **named,
    )
    wanted = " and ".join(dict.fromkeys(filter(None, [backed, *named.values()])))
    game = _one_game(fitting, day or _next_day(fitting, league, wanted), wanted)
    side = side.lower() if backed is None else "home" if backed == game["home"].item() else "away"
    market = market or _usual_market(games, side, line)
    if side not in SIDES.get(market, ()):
        markets = [name for name, sides in SIDES.items() if side in sides]
        raise PriorlineError(f"{side!r} is no side of the market {market!r}. Use {' or '.join(markets)}.")
    check_line(market, line)
    return game.select(
        "league", *GAME_KEY, market=pl.lit(market), side=pl.lit(side), line=pl.lit(line, pl.Float64)
    )


def check_line(market: MarketName, line: float | None) -> None:
    if MARKETS[market].line is None:
        if line is not None:
            raise PriorlineError("A moneyline has no line. Leave out --line, or record the bet as a spread.")
    elif line is None:
        raise PriorlineError(f"A bet on the {market} needs the --line on its ticket.")
    elif line % 0.5 != 0 or (market == "total" and line <= 0):
        raise PriorlineError(
            f"{line:g} is not a {market}. Use whole or half numbers: record a quarter line as two bets."
        )


def _next_day(fitting: pl.DataFrame, league: League, teams: str) -> datetime.date:
    days: list[datetime.date] = fitting.filter(~PLAYED, pl.col("date") >= today(league))["date"].to_list()
    if not days:
        raise PriorlineError(
            f"No coming game of {teams} fits. Check which team is at home, or give an earlier game's --date."
        )
    return days[0]


def _one_game(fitting: pl.DataFrame, day: datetime.date, teams: str) -> pl.DataFrame:
    found = fitting.filter(date=day)
    if found.is_empty():
        nearest = fitting.sort((pl.col("date") - day).abs()).select("away", "home", "date").head(1).rows()
        hint = (
            "The nearest is {} at {} on {}.".format(*nearest[0])
            if nearest
            else "Check which team is at home."
        )
        raise PriorlineError(f"No such game of {teams} is on the schedule for {day}. {hint}")
    if found.height > 1:
        raise PriorlineError(
            f"{found.height} games of {teams} are on {day}. Give both teams and --game-number."
        )
    return found


def _usual_market(games: pl.DataFrame, side: str, line: float | None) -> MarketName:
    if side in SIDES["total"]:
        return "total"
    if line is not None:
        return "spread"
    draws = games.select((MARGIN == 0).mean()).item() or 0
    own_league = games["league"][0] is None
    three_way = side == "draw" or (own_league and (draws > COMMON_DRAWS or games["draw_moneyline"].count()))
    return "moneyline_3way" if three_way else "moneyline"
