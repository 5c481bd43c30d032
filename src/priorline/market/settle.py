"""What became of a bet."""

import polars as pl

from priorline.core.schema import MARGIN
from priorline.market.offers import DIRECTION, THREE_WAY
from priorline.odds.prices import decimal_from_american

DECIMAL = decimal_from_american(pl.col("price"))


def past_line(direction: pl.Expr) -> pl.Expr:
    """By how much the final score beat a row's line, for the side that needs it to fall in this direction."""
    total = pl.col("home_score") + pl.col("away_score")
    return (
        pl.when(pl.col("market") == "total")
        .then(direction * (total - pl.col("line")))
        .otherwise(direction * MARGIN + pl.col("line").fill_null(0))
    )


# "won", "lost" or "push"; null until the game has a score.
RESULT = (
    pl.when(MARGIN.is_null())
    .then(None)
    .when(pl.when(DIRECTION == 0).then(MARGIN == 0).otherwise(past_line(DIRECTION) > 0))
    .then(pl.lit("won"))
    .when(THREE_WAY | (past_line(DIRECTION) < 0))
    .then(pl.lit("lost"))
    .otherwise(pl.lit("push"))
)

# The profit on one unit staked.
RETURN = (
    pl.when(pl.col("result") == "won")
    .then(DECIMAL - 1)
    .when(pl.col("result") == "lost")
    .then(-1.0)
    .when(pl.col("result").is_not_null())
    .then(0.0)
)

# Closing-line value. `p_close` is the side's margin-free chance at the close, pushes apart.
CLV = pl.col("p_close") * DECIMAL - 1
