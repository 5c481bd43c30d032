"""The chart of a bettor's own ledger."""

import altair as alt
import polars as pl

from priorline.report.charts.shapes import guide, layered, series, tip


def profit(bets: pl.DataFrame) -> alt.LayerChart:
    """Profit so far, against what the closing lines say the same bets were worth."""
    days = (
        bets.drop_nulls("profit")
        .group_by("date")
        .agg(pl.col("profit").sum(), worth=(pl.col("clv") * pl.col("stake") * ~pl.col("free")).sum())
        .sort("date")
        .with_columns(pl.col("profit", "worth").cum_sum())
    )
    x = alt.X(
        "date:T", title=None, scale=alt.Scale(type="utc"), axis=alt.Axis(format="%d %b %Y", tickCount=5)
    )
    line = alt.Chart().mark_line(interpolate="step-after", point=days.height < 3).encode(x)
    labels = {"profit": "Profit", "worth": "Closing-line value"}
    lines = (
        line.encode(
            alt.Y(f"{name}:Q", title="Money"), color=series(label), tooltip=[tip(name, label, "+,.2f")]
        )
        for name, label in labels.items()
    )
    return layered(days, guide(y=0), *lines)
