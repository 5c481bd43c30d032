"""One board for the day's games in every league."""

import datetime
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from priorline.api.bets import NOTABLE, check_one_league, priced_model
from priorline.api.board import BET_COLUMNS, bettor_in, board_of, judge
from priorline.api.inputs import Day, as_day, stored_league
from priorline.api.results import Result, public
from priorline.core import clock
from priorline.core.league import get_league
from priorline.core.schema import GAME_KEY
from priorline.errors import PriorlineError, collected_notices, warn
from priorline.market.current_offers import MAX_AGE
from priorline.market.wording import with_matchups
from priorline.readers.read import Source
from priorline.store.settings import read_settings

GAME = ("league", *GAME_KEY)


@public
def today(
    *leagues: Source,
    odds: Source | None = None,
    bankroll: float | None = None,
    kelly: float | None = None,
    bet_cap: float | None = None,
    day_cap: float | None = None,
    min_ev: float | None = None,
    books: Sequence[str] | None = None,
    commissions: Mapping[str, float] | None = None,
    max_age: float = MAX_AGE,
    ledger: bool = True,
    as_of: Day | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
    output: str | Path | None = None,
) -> Result:
    """Today's games in order of start, with their bets under one cap. The keywords are those of `bets`.

    With no league named, those in season among the NFL, NBA, NHL, MLB and your `settings`. A game has a row
    for each bet. With none it has one row: its best price, or the verdict "unpriced" or "started". `p_home`
    and `p_away` are the sides' chances, by the blend of market and model. With `output` the board is also
    written as a web page.

    >>> priorline.today("nfl", as_of="2025-10-12", bankroll=1000)
    """
    arguments = dict(locals())
    if output is None:
        return _board(leagues, arguments)
    from priorline.api.pages import page_path, write_board

    path = page_path(output)
    with collected_notices() as notices:
        board = _board(leagues, arguments)
    write_board(board, path, notices, leagues, odds)
    return board


def _board(leagues: Sequence[Source], arguments: Mapping[str, Any]) -> Result:
    odds, max_age, as_of = (arguments[name] for name in ("odds", "max_age", "as_of"))
    sources = list(leagues) or _in_season(as_of)
    check_one_league(sources, arguments)
    bettor = bettor_in(arguments, ledger=arguments["ledger"] and as_of is None)
    models, failures = [], []
    for source in {stored_league(each) or id(each): each for each in sources}.values():
        try:
            models.append(priced_model(source, arguments))
        except PriorlineError as error:
            failures.append(error)
    if failures and (leagues or not models):
        raise failures[0]
    for failure in failures:
        warn(str(failure))

    judged = [judge(model, bettor, odds=odds, days=1, max_age=max_age) for model in models]
    games = pl.concat(
        slate.forecasts.select(
            *GAME, "start_time", p_home=pl.Series(slate.centre.win), p_away=pl.Series(slate.centre.loss)
        )
        for slate, *_ in judged
    )
    sides = board_of(judged, bettor)
    shown = sides.filter(NOTABLE | ~NOTABLE.any().over(GAME) & (pl.int_range(pl.len()).over(GAME) == 0))
    started = (pl.col("start_time") <= datetime.datetime.now(datetime.UTC)).fill_null(False) & (as_of is None)
    board = (
        games.join(shown, on=GAME, how="full", nulls_equal=True, coalesce=True, maintain_order="left_right")
        .with_columns(start_time=pl.coalesce("start_time_right", "start_time"))
        .with_columns(
            pl.col("share", "stake").fill_null(0),
            pl.col("verdict").fill_null(
                pl.when(started).then(pl.lit("started")).otherwise(pl.lit("unpriced"))
            ),
        )
        .sort("start_time", *GAME, nulls_last=True, maintain_order=True)
    )
    return Result.of(with_matchups(board).select(*BET_COLUMNS, "p_home", "p_away"))


def _in_season(as_of: Day | None) -> list[Source]:
    """If none is, all are asked, and each says that it has no games."""
    leagues = list(map(get_league, read_settings().followed_leagues))
    playing = [
        each for each in leagues if each.in_season(clock.today(each) if as_of is None else as_day(as_of))
    ]
    return [league.code for league in playing or leagues]
