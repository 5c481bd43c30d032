"""A picture of any table that priorline returns."""

import polars as pl

from priorline.core.league import get_league
from priorline.errors import PriorlineError
from priorline.report.charts import evidence, teams
from priorline.report.charts.shapes import Chart, finished, for_each_team
from priorline.report.files import save_chart

__all__ = ["chart", "save_chart"]

# A table gets the first chart whose columns it has.
CHARTS = (
    ({"rating", "date"}, teams.history),
    ({"rating", "low"}, teams.ratings),
    ({"from_teams"}, teams.matchup),
    ({"p_home", "p_market"}, teams.forecast),
    ({"week", "truth"}, evidence.stories),
    ({"team", "games", "estimate"}, teams.track),
    ({"wins", "estimate"}, teams.shrink),
    ({"title", "wins"}, teams.odds),
    ({"p_at_least"}, teams.distribution),
    ({"line", "p_over"}, teams.totals),
    ({"swing"}, teams.swings),
    ({"bin_low"}, evidence.calibration),
    ({"period", "log_loss"}, evidence.backtest),
    ({"rule", "roi"}, evidence.returns),
    ({"rule", "bankroll"}, evidence.bankroll),
    ({"talent_sd"}, evidence.prior),
    ({"start", "actual"}, evidence.starts),
    ({"method", "miss"}, evidence.misses),
    ({"bayes_mae"}, evidence.synthetic),
)
OF_ONE_TEAM = (teams.history, teams.track, teams.distribution, evidence.stories)
MAX_PANELS = 64
MAX_ROWS = 500


def chart(table: pl.DataFrame, *, league: str | None = None, title: str = "") -> Chart:
    """The Altair chart of a table of ratings, forecasts, records, odds, a backtest or a study.

    With a `league`, teams go by their names. A notebook shows the chart, and `save_chart` writes it.

    >>> priorline.chart(priorline.fit("nfl").ratings(), league="nfl", title="NFL ratings")
    """
    draw = next((draw for columns, draw in CHARTS if columns <= set(table.columns)), None)
    if draw is None:
        raise PriorlineError(
            "This table has no chart. Give one as priorline returned it, with all its columns."
        )
    if league:
        known = get_league(league)
        names = {code: known.team_name(code) for code in (*known.teams, *known.defunct)}
        table = table.with_columns(pl.col("^(team|home|away)$").cast(pl.String).replace(names))
    panels = table["team"].n_unique() if draw in OF_ONE_TEAM else 1
    if panels > MAX_PANELS:
        raise PriorlineError(f"A chart has room for {MAX_PANELS} teams, not {panels:,}. Choose a team.")
    if draw in (teams.ratings, teams.forecast, teams.odds, teams.totals) and table.height > MAX_ROWS:
        raise PriorlineError(f"A chart has room for {MAX_ROWS} rows, not {table.height:,}. Ask for fewer.")
    return finished(for_each_team(draw(table), max(panels, 1)), title, draw.__doc__ or "")
