"""How far to move from the books' consensus, learned from what past disagreements were worth.

In probits, with `gap` the model less the consensus and `deviation` a book less the consensus,

    blend = consensus + sum over books of (lead * deviation) + weight * gap.

The weight and the leads are the slopes of a probit regression with the consensus as its offset. Its target is
the result for closing prices. For earlier ones it is the closing chance, which is far less noisy.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import ndtr

from priorline.core.names import fold
from priorline.core.schema import MARGIN
from priorline.market.chances import from_probit
from priorline.market.consensus import MAIN_MARKET, Consensus

WEIGHT_PRIOR_SD = 0.1  # about zero: the market is right until shown otherwise
LEAD_PRIOR_SD = 0.15  # cross-validated on the NBA's books of 2022 and 2023
HALF_LIFE = 3  # seasons; markets learn, so old evidence fades
MEMORY = 10  # seasons
MIN_GAMES = 250
# In standard deviations. A larger gap or deviation is likelier news or an error, and counts as this much.
MAX_GAP, MAX_LEAD = 0.5, 0.1

GAP = (pl.col("model_probit") - pl.col("market_probit")).clip(-MAX_GAP, MAX_GAP)
IS_TOTAL = pl.col("main_market") == "total"
LEADS = pl.List(pl.Struct({"book": pl.String(), "lead": pl.Float64()}))
WEIGHT = pl.Schema(
    {
        "games": pl.Int64(),
        **dict.fromkeys(("weight", "weight_sd", "typical_gap"), pl.Float64()),
        "leads": LEADS,
    }
)


class Weight(NamedTuple):
    games: int
    weight: float
    weight_sd: float
    typical_gap: float  # the root mean square of past gaps
    leads: list[dict[str, str | float]]  # how much of each book's deviation the close has followed


def has_view(forecasts: pl.DataFrame) -> pl.Expr:
    """Whether the model forecast a row's main market. A user's own may leave out margins or totals."""
    if "has_margin" not in forecasts:
        return pl.lit(True)
    total, margin = (pl.lit(forecasts[name]).gather(pl.col("game")) for name in ("has_total", "has_margin"))
    return pl.when(IS_TOTAL).then(total).otherwise(margin)


def deviations_of(consensus: Consensus) -> pl.DataFrame:
    """Each named book's deviation in each market, under its folded name."""
    named = consensus.offers.drop_nulls(["book", "deviation"])
    folded = {book: fold(book) for book in named["book"].unique()}
    return named.select(
        *MAIN_MARKET, pl.col("book").replace(folded), pl.col("deviation").clip(-MAX_LEAD, MAX_LEAD)
    )


def evidence_of(forecasts: pl.DataFrame, prices: Consensus, closing: Consensus | None) -> pl.DataFrame:
    """What followed each market's prices: the `closing` ones, or else the result.

    Rows have the game's forecast, main_market, market_probit, gap, target and the books' deviations.
    """
    markets = prices.markets.filter(has_view(forecasts)).drop("seen_at")
    markets = markets.join(forecasts.with_row_index("game"), on="game")
    if closing is None:
        total = pl.col("home_score") + pl.col("away_score")
        beat = pl.when(IS_TOTAL).then(total - pl.col("line")).otherwise(MARGIN + pl.col("line").fill_null(0))
        target = pl.when(beat != 0).then(beat > 0).cast(pl.Float64)
    else:
        offsets = closing.markets.select(
            *MAIN_MARKET, offset=pl.col("market_probit") - pl.col("model_probit")
        )
        markets = markets.join(offsets, on=MAIN_MARKET)
        target = from_probit(pl.col("model_probit") + pl.col("offset"))
    deviations = deviations_of(prices).group_by(MAIN_MARKET).agg(deviations=pl.struct("book", "deviation"))
    return (
        markets.join(deviations, on=MAIN_MARKET, how="left")
        .with_columns(gap=GAP, target=target)
        .drop_nulls("target")
        .sort(MAIN_MARKET)
    )


def weights_by_season(evidence: pl.DataFrame, seasons: Iterable[int]) -> pl.DataFrame:
    """Each main market's weight for each of these seasons, learned only from earlier ones."""
    rows = [
        {"main_market": market, "season": season, **weight._asdict()}
        for season in seasons
        for (market,), own in evidence.group_by("main_market", maintain_order=True)
        if (weight := weight_for(season, own.filter(pl.col("season") < season)))
    ]
    return pl.DataFrame(rows, {"main_market": pl.String(), "season": pl.Int64(), **WEIGHT})


def weight_for(season: int, evidence: pl.DataFrame) -> Weight | None:
    """The posterior for one market, or None with too few games.

    The fit is one Newton step from zero, which is nearly exact for such small shifts. The target's noise is
    measured, and older games count as noisier.
    """
    recent = evidence.filter(
        pl.col("season") >= season - MEMORY, pl.col("gap").abs().is_between(0, MAX_GAP, "none")
    )
    if recent.height < MIN_GAMES:
        return None
    books, deviations = _deviation_matrix(recent)
    consensus, gap, target, age = (
        recent.select("market_probit", "gap", "target", season - pl.col("season")).to_numpy().T
    )
    chance, density = ndtr(consensus), np.exp(-(consensus**2) / 2) / np.sqrt(2 * np.pi)
    recency, scale = 0.5 ** (age / HALF_LIFE), np.sqrt(chance * (1 - chance))
    design = np.column_stack([gap, deviations]) * (density / scale)[:, None]
    response = (target - chance) / scale

    information, score = design.T @ (recency[:, None] * design), design.T @ (recency * response)
    explained = score[0] ** 2 / information[0, 0]
    noise = (recency @ response**2 - explained) / recency.sum() * (recency @ recency) / recency.sum()
    prior_precision = np.diag([WEIGHT_PRIOR_SD**-2, *[LEAD_PRIOR_SD**-2] * len(books)])
    covariance = np.linalg.inv(information / noise + prior_precision)
    weight, *leads = covariance @ score / noise
    return Weight(
        games=recent.height,
        weight=float(np.clip(weight, 0, 1)),
        weight_sd=float(np.sqrt(covariance[0, 0])),
        typical_gap=float(np.sqrt(np.average(gap**2, weights=recency))),
        leads=[{"book": book, "lead": round(lead, 3)} for book, lead in zip(books, leads, strict=True)],
    )


def _deviation_matrix(evidence: pl.DataFrame) -> tuple[list[str], np.ndarray]:
    """The books, and a column of deviations for each. An absent book has 0."""
    if "deviations" not in evidence:
        return [], np.zeros((evidence.height, 0))
    cells = (
        evidence.select("deviations").with_row_index().explode("deviations").unnest("deviations").drop_nulls()
    )
    books, columns = np.unique(cells["book"].to_numpy().astype(str), return_inverse=True)
    matrix = np.zeros((evidence.height, len(books)))
    matrix[cells["index"].to_numpy(), columns] = cells["deviation"]
    return books.tolist(), matrix
