"""Charts of how good the forecasts, the bets and the estimates have been."""

import altair as alt
import polars as pl

from priorline.report.charts import teams
from priorline.report.charts.shapes import bars, guide, intervals, layered, series, tip
from priorline.report.palette import BLUE, GREY

FEW_GAMES = 10  # a bin with fewer is noise


def calibration(table: pl.DataFrame) -> alt.LayerChart:
    """How often the home side won, against its forecast chance. Bars are two standard errors."""
    enough = table.filter(pl.col("games") >= pl.col("games").max().clip(upper_bound=FEW_GAMES))
    bins = enough.with_columns(**{name: end.clip(0, 1) for name, end in _two_errors("actual", "se").items()})
    shares = {"axis": alt.Axis(format=".0%"), "scale": alt.Scale(domain=[0, 1])}
    x = alt.X("forecast:Q", title="Forecast chance of a home win", **shares)  # type: ignore[arg-type]
    y = alt.Y("actual:Q", title="Home side won", **shares)  # type: ignore[arg-type]
    tips = [tip("forecast", "Forecast", ".1%"), tip("actual", "Won", ".1%"), tip("games", "Games", ",")]
    return layered(
        bins,
        guide(x=0, y=0, x2=1, y2=1).mark_rule(color=GREY, strokeDash=[4, 3]),
        alt.Chart()
        .mark_rule(strokeWidth=7, strokeCap="round", opacity=0.28, color=BLUE)
        .encode(x, y="low:Q", y2="high:Q"),
        alt.Chart().mark_circle(size=70, opacity=1).encode(x, y, tooltip=tips),
    )


def backtest(table: pl.DataFrame) -> alt.LayerChart:
    """Log loss in each period. Bars are two standard errors."""
    compared = table.drop_nulls("gap")
    if compared.is_empty():
        own = table.unique("period", maintain_order=True)
        rows = own.select(label="period", value="log_loss", **_two_errors("log_loss", "log_loss_se"))
        return intervals(rows, "Log loss (lower is better)", ".3f")
    rival = compared["against"][0]
    rows = compared.filter(against=rival).select(label="period", value="gap", **_two_errors("gap", "gap_se"))
    return intervals(rows, f"Log loss above {rival} (lower is better)", ".4~f", at=0)


def returns(table: pl.DataFrame) -> alt.LayerChart:
    """What the bets paid, with a 95% interval, against what they claimed."""
    group = pl.nth(1) if table["rule"].n_unique() == 1 else pl.format("{}: {}", "rule", pl.nth(1))
    rows = table.select(label=group, value="roi", low="roi_low", high="roi_high", other="claimed_ev")
    return intervals(
        rows.drop_nulls("value"), "Return on each unit staked", ".0%", at=0, names=("Paid", "Claimed")
    )


def bankroll(table: pl.DataFrame) -> alt.LayerChart:
    """The bankroll after each day of bets."""
    line = alt.Chart().mark_line(interpolate="step-after")
    return layered(
        table.select("rule", "date", "bankroll").unique(maintain_order=True),
        line.encode(
            alt.X(
                "date:T", title=None, scale=alt.Scale(type="utc"), axis=alt.Axis(format="%b %Y", tickCount=6)
            ),
            alt.Y("bankroll:Q", title="Bankroll", scale=alt.Scale(zero=False)),
            color="rule:N",
        ),
    )


def prior(table: pl.DataFrame) -> alt.LayerChart:
    """How much of the spread in full-season records is talent."""
    parts = table.select(Records="record_sd", Luck="luck_sd", Talent="talent_sd").unpivot(
        variable_name="label"
    )
    return bars(parts, "Standard deviation of win share", ".3f")


def starts(table: pl.DataFrame) -> alt.LayerChart:
    """What followed each start, within two standard errors, against its estimate."""
    rows = table.select(
        label=pl.format("{} ({})", "start", "teams"),
        value="actual",
        other="estimate",
        **{name: end.clip(0, 1) for name, end in _two_errors("actual", "actual_se").items()},
    )
    return intervals(rows, "Win share in the rest of the season", ".0%", at=0.5, names=("Actual", "Estimate"))


def misses(table: pl.DataFrame) -> alt.LayerChart:
    """Each method's mean miss. Bars are two standard errors."""
    rows = table.select(label="method", value="miss", **_two_errors("miss", "miss_se"))
    return intervals(rows, "Miss in win share (lower is better)", ".3f")


def synthetic(table: pl.DataFrame) -> alt.LayerChart:
    """How far the estimate and the record are from the truth, in simulated seasons."""
    weeks = alt.Chart().encode(alt.X("week:Q", title="Week", axis=alt.Axis(grid=False, tickMinStep=1)))
    miss = alt.Y("bayes_mae:Q", title="Mean miss in win share")
    return layered(
        table.select("week", "bayes_mae", "raw_mae"),
        weeks.mark_line(strokeWidth=2.5).encode(miss, color=series("Estimate")),
        weeks.mark_line(strokeDash=[4, 2]).encode(y="raw_mae:Q", color=series("Record")),
    )


def stories(table: pl.DataFrame) -> alt.LayerChart:
    """Each team's record and estimate against the truth, in one simulated season."""
    return teams.track(table.with_columns(games="week"))


def _two_errors(value: str, error: str) -> dict[str, pl.Expr]:
    return {"low": pl.col(value) - 2 * pl.col(error), "high": pl.col(value) + 2 * pl.col(error)}
