"""Rewrite the shipped blend weights: `python -m priorline.market.regenerate FOLDER [LEAGUE...]`.

FOLDER has games/CODE.csv for each league, and may have lines/, books/ and players/ for it too. Any of the
files may be compressed.
"""

import datetime
import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from priorline.core.league import FOLDERS, LEAGUE_CODES
from priorline.core.reports import Known
from priorline.core.snapshot import Snapshot
from priorline.market.book_offers import HAS_PRICE, offers_in
from priorline.market.current_offers import offers_replayed
from priorline.market.weights import SHIPPED, WEIGHTS, fit_weights
from priorline.readers.players import read_players
from priorline.readers.read import join_lines, read_games, read_quotes
from priorline.record.model import RecordModel
from priorline.scores.forecaster import Forecaster
from priorline.strength.model import StrengthModel

FIRST_SHIPPED = 2010  # earlier seasons are bet with no weight
MAX_UNMOVED = 0.9  # the share of a season's prices that can close where they opened
MAX_AGE = datetime.timedelta(hours=2)


def league_weights(folder: Path, code: str) -> Iterator[pl.DataFrame]:
    """Each model's weights, for every season up to the one after the last results."""
    games = read_games(_files(folder / "games", code), league=code)
    if lines := _files(folder / "lines", code):
        games = _without_copied_openers(join_lines(games, lines))
    snapshot, morning = Snapshot.latest(games), None
    if books := _files(folder / "books", code):
        offers = offers_in(read_quotes(games, books)).filter(HAS_PRICE)
        morning = offers_replayed(offers, snapshot, MAX_AGE, first_look=False)
    models: dict[tuple[str, str], Forecaster] = {
        ("strength", "all"): StrengthModel.build(snapshot),
        ("strength", "scores"): StrengthModel.build(replace(snapshot, inputs="scores")),
        ("record", "scores"): RecordModel(snapshot),
    }
    first, last = snapshot.results["season"][0] + 1, snapshot.results["season"][-1]
    seasons = range(max(first, FIRST_SHIPPED), last + 2)
    if (files := folder / "players" / code).is_dir():
        players = read_players(files, games, datetime.datetime.now(datetime.UTC))
        weights = _with_player_news(replace(snapshot, players=players), morning, first, seasons)
        yield weights.with_columns(model=pl.lit("strength"), inputs=pl.lit("players")).select(
            "model", *WEIGHTS
        )
    for (model, inputs), forecaster in models.items():
        weights = fit_weights(forecaster, forecaster.walk_forward(first, last), morning, seasons)
        yield weights.with_columns(model=pl.lit(model), inputs=pl.lit(inputs)).select("model", *WEIGHTS)


def _with_player_news(
    snapshot: Snapshot, morning: pl.DataFrame | None, first: int, seasons: range
) -> pl.DataFrame:
    """Weights from the games that had news: by the start for closing prices, and else by the morning."""

    def weights_when(known: Known) -> pl.DataFrame:
        model = StrengthModel.build(replace(snapshot, known=known))
        return fit_weights(
            model, model.walk_forward(first, seasons[-2]).filter("player_news"), morning, seasons
        )

    is_close = pl.col("hours") == 0
    return pl.concat([weights_when("start").filter(is_close), weights_when("morning").remove(is_close)])


def write_weights(folder: Path, code: str) -> None:
    weights = pl.concat(league_weights(folder, code))
    leads = [json.dumps(row, separators=(",", ":")) if row else None for row in weights["leads"].to_list()]
    weights = weights.with_columns(pl.col(pl.Float64).round(4), leads=pl.Series(leads, dtype=pl.String))
    if weights.height:
        weights.sort("model", "inputs", "hours", "main_market", "season").write_csv(
            str(FOLDERS / code / SHIPPED)
        )


def _without_copied_openers(games: pl.DataFrame) -> pl.DataFrame:
    """Some archives repeat the closing total's prices beside the opening line, for whole seasons."""
    copied = (pl.col("over_price_open") == pl.col("over_price")).mean().over("season") > MAX_UNMOVED
    opening = pl.col("total_line_open", "over_price_open", "under_price_open")
    return games.with_columns(pl.when(~copied.fill_null(False)).then(opening))


def _files(folder: Path, code: str) -> list[Path]:
    return sorted(folder.glob(f"{code}.csv*"))


if __name__ == "__main__":
    data = Path(sys.argv[1])
    for league in sys.argv[2:] or [code for code in LEAGUE_CODES if _files(data / "games", code)]:
        write_weights(data, league)
