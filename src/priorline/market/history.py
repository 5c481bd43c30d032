"""Past games with their forecasts and prices, a season at a time."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

import polars as pl

from priorline.core.schema import CLOSING_LINES, GAME_KEY
from priorline.market.blend import evidence_of
from priorline.market.book_offers import offers_in
from priorline.market.consensus import consensus_of
from priorline.market.forecast_source import ForecastSource
from priorline.scores.columns import distribution_of

Moment: TypeAlias = Literal["open", "morning", "close"]

# Hours before the start. The NBA's morning prices are from 07:00. Openers have no times and move within
# minutes, so they stand for the earliest prices of all: a morning price gets about a quarter of their weight.
HOURS: dict[Moment, float] = {"close": 0, "morning": 10, "open": 48}


def own_offers(games: pl.DataFrame, at: Moment = "close") -> pl.DataFrame:
    """The games' own closing or opening lines, as one unnamed book's offers."""
    if at == "open":
        games = games.with_columns(pl.col(f"{name}_open").alias(name) for name in CLOSING_LINES)
    return offers_in(games).with_columns(hours=float(HOURS[at]))


def on_games(offers: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """The offers on these games, each with the row number of its `game`."""
    return offers.join(games.select(GAME_KEY).with_row_index("game"), on=GAME_KEY, maintain_order="left")


def past_evidence(
    forecaster: ForecastSource, forecasts: pl.DataFrame, early: dict[Moment, pl.DataFrame]
) -> Iterator[tuple[Moment, pl.DataFrame]]:
    """For each season of walk-forward forecasts, what followed its closing prices and the `early` offers."""
    for (season,), games in forecasts.partition_by("season", as_dict=True).items():
        model = distribution_of(games, forecaster.score_table(season))
        closing = consensus_of(on_games(own_offers(games), games), model)
        yield "close", evidence_of(games, closing, None)
        for at, offers in early.items():
            if (offers := on_games(offers, games)).height:
                yield at, evidence_of(games, consensus_of(offers, model), closing)
