"""The page's tables, from those of the API."""

import datetime
from itertools import islice
from typing import NamedTuple

import polars as pl

from priorline.core.schema import GAME_KEY, MARGIN, PLAYED, REGULAR
from priorline.evaluation.backtest import calibration, summarise
from priorline.record.results import by_team
from priorline.report.contents import LARGE_LEAGUE, OUTCOME_LEVEL, Contents
from priorline.report.history import WEEK
from priorline.report.wording import ordinal
from priorline.season.bracket_tables import Tournament
from priorline.season.simulation import Simulation, central_interval

MIN_RESULTS, MAX_RESULTS = 4, 16
PLACES_IN_A_LARGE_LEAGUE = 3
MAX_PLAYERS = 15  # of each team
RECORD_COLUMNS = {"W": "wins", "L": "losses", "T": "ties", "D": "ties", "OTL": "overtime_losses"}


def ratings(contents: Contents) -> pl.DataFrame:
    """Ratings with the mean rating of opponents `faced` and `ahead`."""
    snapshot, table = contents.snapshot, contents.ratings
    opponents = by_team(
        snapshot.games.filter(REGULAR, season=snapshot.season),
        opponent=(pl.col("away"), pl.col("home")),
        played=(PLAYED, PLAYED),
    ).join(table.select("rating", opponent="team"), on="opponent")
    rating, to_come = pl.col("rating"), ~pl.col("played") & (pl.col("date") >= snapshot.day)
    schedules = opponents.group_by("team").agg(
        faced=rating.filter("played").mean().round(6), ahead=rating.filter(to_come).mean().round(6)
    )
    if not snapshot.results["date"].ge(snapshot.day - WEEK).any():
        table = table.with_columns(change=None)
    return table.join(schedules, on="team", how="left", maintain_order="left")


def coming(contents: Contents) -> pl.DataFrame:
    """The next round in order of play, with the market's lines and the likely range of the margin."""
    games, snapshot, prices = contents.coming, contents.snapshot, contents.prices
    slate = prices.slate
    if slate.model.table.scored:
        low, high = central_interval(slate.model.margin_pmf, OUTCOME_LEVEL)
        games = games.with_columns(margin_low=slate.model.margins[low], margin_high=slate.model.margins[high])
    if prices.quoted and prices.sides is not None:
        games = games.with_columns(
            p_market=pl.when(pl.Series(slate.priced)).then(pl.Series(slate.market_centre.win))
        )
        lines = _quoted_lines(prices.sides)
        starts = prices.sides.select(*GAME_KEY, "start_time").drop_nulls().unique(GAME_KEY, keep="first")
        games = games.update(starts, on=GAME_KEY)
    else:
        lines = snapshot.with_later_prices(snapshot.games).select(*GAME_KEY, "home_moneyline")
    return (
        games.drop(set(lines.columns) - set(GAME_KEY), strict=False)
        .join(lines, on=GAME_KEY, how="left", maintain_order="left")
        .sort("date", "start_time", maintain_order=True, nulls_last=True)
    )


def _quoted_lines(sides: pl.DataFrame) -> pl.DataFrame:
    """Each game's best believable price on the home side, and its most even spread and total."""

    def first(column: str, market: str, side: str) -> pl.Expr:
        return pl.col(column).filter(pl.col("market").str.starts_with(market), side=side).first()

    return (
        sides.filter(pl.col("verdict") != "suspect", ~pl.col("regulation"))
        .sort((pl.col("p_market") - 0.5).abs(), nulls_last=True)
        .group_by(GAME_KEY)
        .agg(
            home_moneyline=first("price", "moneyline", "home"),
            home_spread=first("line", "spread", "home"),
            total_line=first("line", "total", "over"),
        )
    )


def players(contents: Contents) -> pl.DataFrame | None:
    """Those whom each team would miss most."""
    if contents.players is None:
        return None
    ranked = contents.players.drop_nulls("worth").sort("worth", "player", descending=[True, False])
    return ranked.filter(pl.int_range(pl.len()).over("team") < MAX_PLAYERS)


def places(contents: Contents) -> dict[str, str]:
    """Where each team stands, as in "3rd in the AFC"."""
    if (
        contents.standings is None
        or contents.schedule is None
        or not contents.schedule.format.has_first_place
    ):
        return {}
    rows = contents.standings.select("team", "conference_rank", "conference").drop_nulls("conference_rank")
    return {
        team: f"{ordinal(place)} in the {conference or 'table'}" for team, place, conference in rows.rows()
    }


def latest_results(contents: Contents) -> pl.DataFrame | None:
    """The last round's results, with the chance that was given to what happened."""
    played, league = contents.backtest, contents.snapshot.league
    if played is None or played["season"][-1] != contents.snapshot.season:
        return None
    span = datetime.timedelta(days=league.slate_days)
    given = pl.when(MARGIN > 0).then("p_home").when(MARGIN < 0).then("p_away").otherwise("p_tie")
    last_round = played.filter(pl.col("date") > played["date"][-1] - span).height
    return played.tail(min(max(last_round, MIN_RESULTS), MAX_RESULTS)).with_columns(given=given)


def team_games(forecasts: pl.DataFrame) -> pl.DataFrame:
    """Each game from each side's point of view, oldest first."""

    def pair(home: str, away: str) -> tuple[pl.Expr, pl.Expr]:
        return pl.col(home), pl.col(away)

    return by_team(
        forecasts,
        opponent=pair("away", "home"),
        scored=pair("home_score", "away_score"),
        allowed=pair("away_score", "home_score"),
        chance=pair("p_home", "p_away"),
        visiting=(pl.lit(False), ~pl.col("neutral")),
        playoff=(~REGULAR, ~REGULAR),
        overtime=pair("overtime", "overtime"),
    ).sort("date", "game_number", maintain_order=True)


class Odds(NamedTuple):
    rows: pl.DataFrame
    headings: dict[str, str]  # of the columns of chances
    total: str  # "wins" or "points"
    distribution: pl.DataFrame | None  # None once the regular season is over

    @property
    def by_place(self) -> bool:
        return "place_1" in self.headings


def odds(simulation: Simulation) -> Odds:
    spread = None if simulation.schedule.is_final else simulation.distribution(simulation.total)
    rows, headings = simulation.hedged_odds(OUTCOME_LEVEL), simulation.headings
    if "place_1" in headings and rows.height > LARGE_LEAGUE:
        headings = dict(islice(headings.items(), PLACES_IN_A_LARGE_LEAGUE))
    elif spread is None:
        headings = _still_open(rows, headings)
    return Odds(rows, headings, simulation.total, spread)


def field_odds(tournament: Tournament) -> Odds:
    """The teams that are still in it, or at the end all."""
    rows = tournament.odds()
    alive = rows.filter(pl.col("title") > 0)
    return Odds(alive if alive.height > 1 else rows, _still_open(rows, tournament.headings), "", None)


def _still_open(odds: pl.DataFrame, headings: dict[str, str]) -> dict[str, str]:
    """The rounds that are not yet decided. Once all are, they tell how far each team went."""
    undecided = [name for name in headings if odds[name].is_between(0, 1, closed="none").any()]
    return {name: headings[name] for name in undecided or headings}


class TrackRecord(NamedTuple):
    periods: pl.DataFrame  # each season, and last the total
    calibration: pl.DataFrame
    first: datetime.date
    last: datetime.date


def track_record(forecasts: pl.DataFrame | None) -> TrackRecord | None:
    if forecasts is None or forecasts.filter(MARGIN != 0).is_empty():
        return None
    return TrackRecord(
        summarise(forecasts), calibration(forecasts), forecasts["date"][0], forecasts["date"][-1]
    )
