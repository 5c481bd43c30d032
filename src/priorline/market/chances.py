"""The chances of many selections at once, on a batch of games."""

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from priorline.arrays import Floats
from priorline.core.bets import Selection
from priorline.market import payoffs
from priorline.market.book_offers import DIRECTION, SELECTION
from priorline.scores.distribution import ScoreDistribution

EPSILON = 1e-9  # a chance this small counts as none; it keeps probits and logarithms finite


def probit(chance: pl.Expr) -> pl.Expr:
    return chance.clip(EPSILON, 1 - EPSILON).map_batches(ndtri, pl.Float64, is_elementwise=True)


def from_probit(score: pl.Expr) -> pl.Expr:
    return score.map_batches(ndtr, pl.Float64, is_elementwise=True)


def selections_in(rows: pl.DataFrame) -> list[Selection]:
    return [Selection(*row) for row in rows.select(SELECTION).iter_rows()]


def win_and_push(rows: pl.DataFrame, scores: ScoreDistribution) -> tuple[Floats, Floats]:
    """For rows of a selection and its `game` in the batch, the chances of a win and of a push.

    Moneylines, spreads and totals need only the margin or the total, which is far quicker.
    """
    plain = pl.col("market").is_in(["moneyline", "spread", "total"]) & ~pl.col("regulation")
    rows = rows.select("game", *SELECTION, plain=plain, direction=DIRECTION).with_row_index()
    win, push = np.empty((2, rows.height))

    lined = rows.filter("plain")
    home_line = pl.when(pl.col("market") == "spread").then(pl.col("direction") * pl.col("line"))
    low, high = low_and_high(lined.with_columns(line=pl.coalesce(home_line, "line")), scores)
    index = lined["index"].to_numpy()
    win[index], push[index] = np.where(lined["direction"] == 1, high, low), np.maximum(1 - low - high, 0)

    for (game,), others in rows.filter(~pl.col("plain")).partition_by("game", as_dict=True).items():
        index = others["index"].to_numpy()
        win[index], push[index] = payoffs.chances(selections_in(others), scores.final_scores(game))
    return win, np.where(push < EPSILON, 0, push)


def low_and_high(offers: pl.DataFrame, scores: ScoreDistribution) -> tuple[Floats, Floats]:
    """The chances that a game's margin or total falls below and above each offer's line.

    A quarter line counts as half of each line beside it.
    """
    on_total = pl.col("market") == "total"
    boundary = pl.when(on_total).then("line").otherwise(0 - pl.col("line").fill_null(0))
    halves = pl.concat(
        offers.select("game", on_total=on_total, boundary=whole / 2)
        for whole in ((2 * boundary).floor(), (2 * boundary).ceil())
    )
    parts = []
    for total, split in ((False, ScoreDistribution.split_margin), (True, ScoreDistribution.split_total)):
        lines = halves.filter(on_total=total).unique()
        below, _, above = split(scores.take(lines["game"].to_numpy()), lines["boundary"].to_numpy())
        parts.append(lines.with_columns(below=below, above=above))
    found = halves.join(pl.concat(parts), on=halves.columns, how="left", maintain_order="left")
    low, high = found.select("below", "above").to_numpy().T.reshape(2, 2, -1).mean(axis=1)
    return low, high


def probit_at_lines(offers: pl.DataFrame, scores: ScoreDistribution) -> pl.Series:
    """The probit of each offer's high side, pushes and draws apart."""
    low, high = np.maximum(low_and_high(offers, scores), EPSILON)
    return pl.Series(ndtri(high / (high + low)))
