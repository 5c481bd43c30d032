"""Settling a bettor's own bets from the games, and adding them up."""

import datetime

import polars as pl

from priorline.core.schema import GAME_KEY, PLAYED
from priorline.market.offers import MARKET_KEY, MARKETS, THREE_WAY, prices_in, side_chance, sides_of
from priorline.market.settle import CLV, RESULT, RETURN

# A game that is still unplayed when results this much later are in was postponed or cancelled.
VOID_AFTER = datetime.timedelta(days=2)
# An earlier meeting is another game: a playoff rematch can follow the season's last game by six days.
MOST_BROUGHT_FORWARD = datetime.timedelta(days=4)


def settle(bets: pl.DataFrame, games: pl.DataFrame, grace: datetime.timedelta) -> pl.DataFrame:
    """id, result, closing_line and p_close of the bets that these games decide.

    A bet stands if its game was moved by no more than `grace`.
    """
    pairing = ["home", "away", "game_number"]
    schedule = games.select(*GAME_KEY, "overtime", "home_score", "away_score")
    found = (
        bets.select("id", "result", "market", "side", "line", "date", *pairing)
        .sort("date")
        .join_asof(
            schedule,
            on="date",
            by=pairing,
            strategy="nearest",
            tolerance=grace,
            coalesce=False,
            check_sortedness=False,
        )
        .with_columns(decided=PLAYED & (pl.col("date") - pl.col("date_right") <= MOST_BROUGHT_FORWARD))
    )
    # Three-way prices are on regulation time.
    level = pl.when(THREE_WAY & pl.col("overtime").is_not_null()).then("away_score").otherwise("home_score")
    played = found.filter("decided").with_columns(date="date_right", home_score=level)
    closing = sides_of(pl.concat(prices_in(games, name) for name in MARKETS)).select(
        *MARKET_KEY,
        "side",
        closing_line="line",
        p_close=side_chance(pl.col("book_odds"), pl.col("book_draw").fill_null(0)),
    )
    decided = played.join(closing, on=[*MARKET_KEY, "side"], how="left").select(
        "id",
        "closing_line",
        result=RESULT,
        p_close=pl.when(pl.col("line").eq_missing(pl.col("closing_line"))).then("p_close"),
    )
    days = games.filter(PLAYED)["date"]
    passed_over = pl.col("date").is_between(days.min(), pl.lit(days.max(), pl.Date) - grace - VOID_AFTER)
    void = found.filter(~pl.col("decided"), passed_over, pl.col("result").is_null()).select(
        "id", result=pl.lit("void")
    )
    return pl.concat([decided, void], how="diagonal")


def with_profit(bets: pl.DataFrame) -> pl.DataFrame:
    """The bets with their profit and closing-line value. The bettor's own `ruling` overrides the result."""
    result = pl.col("result")
    return (
        bets.with_columns(result=pl.coalesce("ruling", "result"))
        .with_columns(profit=pl.col("stake") * RETURN, clv=pl.when(result != "void").then(CLV))
        .with_columns(result.fill_null("open"))
    )


def totals(bets: pl.DataFrame, by: str) -> pl.DataFrame:
    """A row for each value of a column, and the total last. Open and void stakes are not counted."""
    result = pl.col("result")
    staked = pl.col("stake").filter(result.is_in(["won", "lost", "push"])).sum()
    figures = {
        "bets": pl.len(),
        **{name: (result == name).sum() for name in ("won", "lost", "push", "void", "open")},
        "at_risk": pl.col("stake").filter(result == "open").sum(),
        "staked": staked,
        "profit": pl.col("profit").sum(),
        "roi": pl.when(staked > 0).then(pl.col("profit").sum() / staked),
        "clv": pl.col("clv").mean(),
        "clv_se": pl.col("clv").std() / pl.col("clv").count().sqrt(),
        "clv_bets": pl.col("clv").count(),
    }
    groups = bets.group_by(pl.col(by).fill_null("other")).agg(**figures).sort(by)
    return pl.concat([groups, bets.select(pl.lit("all").alias(by), **figures)])
