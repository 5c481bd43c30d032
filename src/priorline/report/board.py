"""The page of one day's games in every league."""

from collections.abc import Sequence

import polars as pl

from priorline.core.league import OWN_LEAGUE, get_league
from priorline.core.schema import GAME_KEY
from priorline.odds.price_text import PriceFormat
from priorline.report.templating import templates
from priorline.report.wording import Names


def render(board: pl.DataFrame, notices: Sequence[str], price_format: PriceFormat, *, files: bool) -> str:
    """`board` is the table of `today`. With `files`, some of its games are the user's and not the store's."""
    leagues = {code: Names(get_league(code) if code else OWN_LEAGUE) for code in board["league"].unique()}
    games = board.drop_nulls("p_home").partition_by("league", *GAME_KEY)
    staked = board.filter(pl.col("share") > 0)
    bankroll = round(staked["stake"][0] / staked["share"][0], 2) if staked.height else 1
    template = templates().get_template("board.html")
    return template.render(
        leagues=leagues,
        days=board.drop_nulls("p_home")["date"].unique().sort().to_list(),
        games=[game.to_dicts() for game in games],
        sides=board.to_dicts(),
        notices=notices,
        files=files,
        price_format=price_format,
        bankroll=None if bankroll == 1 else bankroll,
    )
