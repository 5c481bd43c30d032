"""The web page."""

import math
from typing import Any, NamedTuple, Self

import altair as alt
import polars as pl

from priorline.core.schema import MARGIN
from priorline.evaluation.backtest import RARE_TIES
from priorline.report import calculators, tables, wording
from priorline.report.charts import evidence, teams
from priorline.report.charts.shapes import finished
from priorline.report.contents import LEVEL, OUTCOME_LEVEL, Contents
from priorline.report.playoffs import Playoffs, playoffs_of
from priorline.report.templating import templates
from priorline.report.title import title_race
from priorline.season.series import league_knockout

Row = dict[str, Any]

MIN_CHARTED = 20  # games in a track record


class Axis(NamedTuple):
    """The scale that intervals are drawn on in tables and cards."""

    low: float
    high: float
    ticks: list[float]

    @classmethod
    def spanning(cls, values: pl.DataFrame) -> Self:
        low, high = min(values.to_numpy().min(), -1e-3), max(values.to_numpy().max(), 1e-3)
        decade = 10 ** math.floor(math.log10((high - low) / 5))
        step = next(size * decade for size in (1, 2, 5, 10) if (high - low) / (size * decade) <= 6)
        return cls(low, high, [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)])

    def at(self, value: float) -> str:
        return f"{(value - self.low) / (self.high - self.low):.1%}"


def render(contents: Contents) -> str:
    snapshot, names = contents.snapshot, wording.Names(contents.snapshot.league)
    tie_share = snapshot.results.select((MARGIN == 0).mean()).item() or 0
    draws = snapshot.league.draw_is_priced or (not snapshot.league.tie_is_push and tie_share >= RARE_TIES)
    ratings = tables.ratings(contents)
    odds = tables.odds(contents.simulation) if contents.simulation else None
    race = title_race(contents, odds.rows if odds else None)
    backtest, live = tables.track_record(contents.backtest), tables.track_record(contents.frozen)
    games, players, prices = tables.coming(contents), tables.players(contents), contents.prices
    sides = [] if prices.sides is None else prices.sides.to_dicts()
    ties = tie_share > 0 if snapshot.league.ties is None else snapshot.league.ties
    data = {
        "charts": _charts(contents, odds, backtest, live),
        "matchups": calculators.matchups(contents.pairings),
        "records": calculators.records(snapshot, contents.prior_games, LEVEL, ties=ties),
        "lines": calculators.other_lines(prices),
    }
    played = None if contents.backtest is None else contents.backtest.filter(season=pl.last("season"))
    remaining = pl.concat([contents.coming, contents.later], how="diagonal")
    widest = abs(games.select(pl.col("^margin_(low|high)$")).to_numpy()).max(initial=1)
    verdicts: dict[str, list[str]] = {}
    for side in (side for side in sides if side["home"]):
        verdicts.setdefault(wording.game_address(side), []).append(side["verdict"])
    return (
        templates()
        .get_template("page.html")
        .render(
            contents=contents,
            snapshot=snapshot,
            names=names,
            by_name=sorted(ratings["team"], key=names.full),
            data=data,
            draws=draws,
            fine=".1f" if (ratings["high"] > 4).any() else ".2f",
            ratings=ratings,
            places=tables.places(contents),
            race=race,
            champion=race and race.champion,
            playoffs=_playoffs(contents),
            scenarios={} if contents.scenarios is None else _by_team(contents.scenarios),
            players={} if players is None else _by_team(players),
            absences=contents.absences.rows_by_key(["date", "game_number", "team"], named=True),
            prices=prices,
            price_format=prices.format,
            bankroll=prices.bankroll,
            record_columns=tables.RECORD_COLUMNS,
            team_rows=_by_team(ratings),
            axis=Axis.spanning(ratings.select(pl.col("^(low|high|truth)$"))),
            games=games.to_dicts(),
            margins=Axis(-widest, widest, []),
            sides=sides,
            verdicts=verdicts,
            latest=tables.latest_results(contents),
            results={} if played is None else _by_team(tables.team_games(played)),
            season_played=played,
            remaining=_by_team(tables.team_games(remaining)),
            odds=odds,
            field_odds=contents.tournament and tables.field_odds(contents.tournament),
            team_odds=_by_team(odds.rows) if odds else {},
            backtest=backtest,
            live=live,
            level=LEVEL,
            outcome_level=OUTCOME_LEVEL,
        )
    )


def _playoffs(contents: Contents) -> Playoffs | None:
    if contents.tournament:
        return playoffs_of(contents.tournament.model.knockout, contents.tournament.series())
    if contents.schedule is None or contents.series is None or contents.series.is_empty():
        return None
    return playoffs_of(league_knockout(contents.schedule), contents.series)


def _charts(
    contents: Contents,
    odds: tables.Odds | None,
    backtest: tables.TrackRecord | None,
    live: tables.TrackRecord | None,
) -> dict[str, Row]:
    charts = {}
    if contents.history["date"].n_unique() > 1:
        charts["history"] = _of_chosen_team(teams.history(contents.history))
    if contents.tracks is not None:
        charts["track"] = _of_chosen_team(teams.track(contents.tracks))
    if odds and odds.distribution is not None:
        charts["distribution"] = _of_chosen_team(teams.distribution(odds.distribution))
    for name, record in (("backtest", backtest), ("live", live)):
        if record and record.periods["games"][-1] >= MIN_CHARTED:
            charts[f"{name}-calibration"] = evidence.calibration(record.calibration)
    if backtest and "backtest-calibration" in charts:
        season = wording.Names(contents.snapshot.league).season
        labels = {period: season(int(period)) for period in backtest.periods["period"][:-1]} | {"all": "All"}
        charts["gap"] = evidence.backtest(backtest.periods.with_columns(pl.col("period").replace(labels)))
    fitted = {"width": "container", "height": 290, "autosize": {"type": "fit", "contains": "padding"}}
    return {name: finished(chart).to_dict(validate=False) | fitted for name, chart in charts.items()}


def _of_chosen_team(chart: alt.LayerChart) -> alt.LayerChart:
    return chart.add_params(alt.param(name="team", value="")).transform_filter("datum.team === team")


def _by_team(table: pl.DataFrame) -> dict[str, list[Row]]:
    return table.rows_by_key("team", named=True, include_key=True)
