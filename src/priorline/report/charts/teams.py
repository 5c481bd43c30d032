"""Charts of teams, their games and their seasons."""

import altair as alt
import numpy as np
import polars as pl

from priorline.record.beta import Beta
from priorline.report.charts.shapes import bars, by_label, guide, intervals, layered, series, tip
from priorline.report.palette import BLUE, CARD
from priorline.report.wording import percent

MAX_PLACES = 20
SUREST = 0.999  # of the chances that a simulation is shown to give
RATING = "Rating against the average"
GAME = pl.format("{} at {}, {}", "away", "home", pl.col("date").dt.strftime("%b %-d")) + (
    pl.when(pl.col("game_number") > 1).then(pl.format(" ({})", "game_number")).otherwise(pl.lit(""))
)
WHOLE_NUMBERS = alt.Axis(grid=False, format="d", labelExpr="datum.value % 1 ? '' : datum.label")
STAGES = {
    "division": "Division",
    "playoffs": "Playoffs",
    "round_2": "Round 2",
    "round_3": "Round 3",
    "final": "Final",
    "title": "Title",
}


def ratings(table: pl.DataFrame) -> alt.LayerChart:
    """Ratings with their credible intervals."""
    truth = {"other": "truth"} if "truth" in table else {}
    rows = table.select(
        "low", "high", label="starter" if "starter" in table else "team", value="rating", **truth
    )
    if "prior_games" in table:
        return intervals(rows, "True win rate", ".0%", at=0.5)
    return intervals(rows, RATING, ".3~r", at=0, names=("Estimate", "Truth") if truth else None)


def history(table: pl.DataFrame) -> alt.LayerChart:
    """The rating over the seasons, with its credible interval."""
    seasons = table["season"].unique().sort().to_list()
    if len(seasons) == 1:
        x = alt.X(
            "date:T", scale=alt.Scale(type="utc"), axis=alt.Axis(grid=False, tickCount=5, format="%b %-d")
        )
    else:
        # Each season gets the same room, and the off-seasons next to none.
        axis = alt.Axis(grid=False, values=seasons, format="d", labelFlush=False)
        x = alt.X(
            "place:Q", scale=alt.Scale(nice=False, domain=[seasons[0] - 0.45, seasons[-1] + 0.45]), axis=axis
        )
    elapsed = (pl.col("date") - pl.col("date").min().over("season")).dt.total_days()
    span = pl.max_horizontal(elapsed.max().over("season"), 0.8 * elapsed.max(), 1)
    rows = table.select(
        pl.col("^(team|season|date|rating|low|high|truth)$"),
        place=pl.col("season") + 0.9 * (elapsed / span - 0.5),
    )
    when = alt.Chart().encode(x.title(None))
    lines, y = when.encode(detail="season:N"), alt.Y("rating:Q", title=RATING)
    tips = [
        alt.Tooltip("utcyearmonthdate(date):T", title="Morning of"),
        *(tip(name, name.title(), "+.2f") for name in ("rating", "low", "high")),
    ]
    today = when.transform_joinaggregate(last="max(date)", groupby=["team"]).transform_filter(
        "+datum.date == +datum.last"
    )
    layers = [
        lines.mark_area(opacity=0.18).encode(y="low:Q", y2="high:Q"),
        guide(y=0),
        lines.mark_line(strokeWidth=2.5).encode(y, color=series("Rating")),
        today.mark_rule(strokeWidth=3, opacity=0.3, color=BLUE).encode(y="low:Q", y2="high:Q"),
        today.mark_circle(size=60, opacity=1).encode(y),
        when.mark_circle(size=250, opacity=0).encode(y, tooltip=tips),
    ]
    if "truth" in table:
        layers.append(lines.mark_line(strokeDash=[4, 2]).encode(y="truth:Q", color=series("Truth")))
    return layered(rows, *layers)


def track(table: pl.DataFrame) -> alt.LayerChart:
    """The record against the estimate and its credible interval, game by game."""
    x = alt.X("games:Q", title="Games played", axis=WHOLE_NUMBERS)
    games = alt.Chart().encode(x.scale(nice=False))
    y = alt.Y("estimate:Q", title="Win rate", axis=alt.Axis(format=".0%"), scale=alt.Scale(domain=[0, 1]))
    tips = [
        tip("games", "Games", "d"),
        *(tip(it, it.title(), ".3f") for it in ("record", "estimate", "low", "high")),
    ]
    layers = [
        games.mark_area(opacity=0.18).encode(y="low:Q", y2="high:Q"),
        guide(y=0.5),
        games.mark_line(strokeWidth=2.5).encode(y, color=series("Estimate")),
        games.mark_line(strokeWidth=1.5, strokeDash=[4, 2]).encode(y="record:Q", color=series("Record")),
        games.mark_circle(size=250, opacity=0).encode(y, tooltip=tips),
    ]
    if "truth" in table:
        layers.append(games.mark_line(strokeWidth=1).encode(y="truth:Q", color=series("Truth")))
    rates = pl.col("^(record|estimate|low|high|truth)$").round(3)
    return layered(table.select("team", "games", rates), *layers)


def shrink(table: pl.DataFrame) -> alt.LayerChart:
    """The belief before a record and after it, with the credible interval shaded."""
    row = table.row(0, named=True)
    prior = Beta.of(row["prior_mean"], row["prior_games"])
    beliefs = {"before": prior, "after": prior.after(np.array(row["wins"] + row["ties"] / 2), row["games"])}
    rates = np.linspace(0.001, 0.999, 500)
    curves = pl.DataFrame({"rate": rates} | {name: _density(it, rates) for name, it in beliefs.items()})
    along = alt.Chart().encode(
        alt.X("rate:Q", title="True win rate", axis=alt.Axis(format=".0%", grid=False))
    )
    after = along.encode(alt.Y("after:Q", axis=None))
    layers = [
        after.mark_area(opacity=0.2).transform_filter(
            alt.FieldRangePredicate("rate", [row["low"], row["high"]])
        ),
        after.mark_line(strokeWidth=2.5).encode(color=series("After the record")),
        along.mark_line(strokeDash=[4, 3]).encode(y="before:Q", color=series("Before it")),
    ]
    if row["games"]:
        layers.append(guide(x=row["record"]).encode(color=series("The record itself")))
    return layered(curves, *layers)


def forecast(table: pl.DataFrame) -> alt.LayerChart:
    """The home side's chance in each game."""
    x = alt.X(
        "p_home:Q", title="Home side's chance", axis=alt.Axis(format=".0%"), scale=alt.Scale(domain=[0, 1])
    )
    model = by_label().encode(x)
    layers = [
        model.mark_bar(opacity=0.85).encode(color=series("Model"), tooltip=[tip("p_home", "Model", ".1%")]),
        guide(x=0.5),
        model.mark_text(align="left", dx=5, color=CARD).encode(
            x=alt.datum(0), text=alt.Text("p_home:Q", format=".0%")
        ),
    ]
    if table["p_market"].count():
        market = by_label().mark_point(
            shape="diamond", filled=True, size=90, opacity=1, stroke=CARD, strokeWidth=1
        )
        layers.append(market.encode(x="p_market:Q", color=series("Market")))
    return layered(table.select("p_home", "p_market", label=GAME), *layers, rows=table.height + 1)


def matchup(table: pl.DataFrame) -> alt.LayerChart:
    """Where the home side's edge comes from."""
    parts = table.select(pl.col("^from_.*$")).with_columns(in_all=pl.sum_horizontal(pl.all())).unpivot()
    label = pl.col("variable").str.strip_prefix("from_").str.replace("_", " ")
    rows = parts.filter((pl.col("value").abs() >= 0.005) | (label == "in all")).select("value", label=label)
    return bars(rows, f"{table['home'][0]} over {table['away'][0]}", "+.2f")


def odds(table: pl.DataFrame) -> alt.LayerChart:
    """Each team's chance of each stage, or of each place."""
    if "playoffs" in table and table["playoffs"].count():
        headings = STAGES
    else:
        places = table.select(pl.col(r"^(seed|place)_\d+$")).columns[:MAX_PLACES]
        headings = {name: name.partition("_")[2] for name in places}
        conference = pl.format(" ({})", "conference").fill_null("") if "conference" in table else pl.lit("")
        table = table.with_columns(pl.col("team") + conference)
    cells = table.rename(headings).unpivot(list(headings.values()), index="team").rename({"team": "label"})
    # While final wins are in doubt, a chance of 1 only means that no run went the other way.
    surest = 1 if (table["wins"] % 1 == 0).all() else SUREST
    figures = [percent(min(chance, surest) or None) for chance in cells["value"]]
    grid = by_label().encode(
        alt.X("variable:N", sort=None, title=None, axis=alt.Axis(orient="top", labelAngle=0))
    )
    shade = alt.Opacity("value:Q", scale=alt.Scale(domain=[0, 1], range=[0, 0.6]), legend=None)
    return layered(
        cells.with_columns(figure=pl.Series(figures)),
        grid.mark_rect(color=BLUE, stroke=CARD).encode(shade),
        grid.mark_text().encode(text="figure:N"),
        rows=table["team"].n_unique(),
    )


def distribution(table: pl.DataFrame) -> alt.LayerChart:
    """The chance of each final total."""
    total = "wins" if "wins" in table else "points"
    x = alt.X("left:Q", title=f"Final {total}", axis=WHOLE_NUMBERS)
    columns = (
        alt.Chart()
        .transform_calculate(left=f"datum.{total} - 0.42", right=f"datum.{total} + 0.42")
        .mark_rect()
        .encode(
            x.scale(zero=False, nice=False),
            alt.Y("p:Q", title="Chance", axis=alt.Axis(format=".1~%")),
            x2="right:Q",
            y2=alt.datum(0),
            tooltip=[
                tip(total, total.title(), "d"),
                tip("p", "Chance", ".1%"),
                tip("p_at_least", "At least", ".1%"),
            ],
        )
    )
    return layered(table.filter(pl.col("p") >= 2e-4), columns)


def totals(table: pl.DataFrame) -> alt.LayerChart:
    """The chance of going over each season total."""
    figures = pl.Series([percent(chance) for chance in table["p_over"].clip(1 - SUREST, SUREST)])
    rows = table.select(label=pl.format("{} {}", "team", "line"), value="p_over", figure=figures)
    return bars(rows, "Over", ".0%")


def swings(table: pl.DataFrame) -> alt.LayerChart:
    """The team's chance after each result of the games that matter most."""
    rows = table.head(15).select(
        label=GAME, low="if_away_wins", high="if_home_wins", value="if_home_wins", other="if_away_wins"
    )
    return intervals(rows, "Chance", ".0%", names=("If the home side wins", "If the away side wins"))


def _density(belief: Beta, rates: np.ndarray) -> np.ndarray:
    wins, losses = belief.mean * belief.worth, (1 - belief.mean) * belief.worth
    logs = (wins - 1) * np.log(rates) + (losses - 1) * np.log1p(-rates)
    heights = np.exp(logs - logs.max())
    return np.asarray(heights / heights.mean())
