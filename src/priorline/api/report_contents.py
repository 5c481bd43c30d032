"""Putting to a model every question that its page answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import polars as pl

from priorline.api import fixtures
from priorline.api.board import LIMITS, bettor_in, board_of, judge
from priorline.api.forecast_log import logged_forecasts
from priorline.api.inputs import stored_league
from priorline.api.ledger import Ledger
from priorline.api.offered import Offered
from priorline.api.outlook import outlook_of
from priorline.api.pages import for_readers
from priorline.api.quotes import live_league, slate_of
from priorline.api.scenarios import end_of_round
from priorline.api.simulations import simulation_of
from priorline.api.table_rules import schedule_of
from priorline.core.schema import CLOSING_LINES, GAME_KEY, PLAYED, REGULAR
from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError, check_seed, collected_notices, warn
from priorline.market.current_offers import MAX_AGE
from priorline.readers.read import Source
from priorline.record.model import RecordModel
from priorline.record.results import last_completed_season
from priorline.record.tracking import track_of
from priorline.report import history
from priorline.report.contents import LARGE_LEAGUE, LEVEL, Contents, Prices
from priorline.report.scenarios import round_scenarios
from priorline.season import standings as real
from priorline.season.bracket_tables import Tournament
from priorline.season.play_out import check_runs
from priorline.season.schedule import Schedule
from priorline.season.simulation import Simulation
from priorline.strength.model import StrengthModel

if TYPE_CHECKING:
    from priorline.api.model import Model


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    days: int | None = None
    odds: Source | None = None
    max_age: float = MAX_AGE
    limits: Mapping[str, Any] | None = None  # the staking keywords of `bets`
    field: Source | None = None
    slots: Source | None = None
    ledger: bool = False
    title: str = ""
    credit: str = ""
    runs: int | None = None
    seed: int = 0


def gather_contents(model: "Model", options: ReportOptions) -> Contents:
    snapshot, forecaster = model.snapshot, model.forecaster
    if not isinstance(forecaster, StrengthModel):
        raise PriorlineError("The report shows both models, each where it serves. Leave out the model.")
    if options.runs is not None:
        check_runs(options.runs)
    check_seed(options.seed)
    stored, given = stored_league(model.source) is not None, forecaster.source.given
    ratings, forecasts = model.ratings(level=LEVEL), model.forecast(days=options.days)
    has_players = "home_absences" in forecasts
    coming = _of_teams(forecasts, ratings["team"])
    schedule, simulation, why_not = _season(model, options)
    standings, series = _standings(model, schedule, simulation)
    return Contents(
        snapshot=snapshot,
        title=options.title,
        unit=model.unit,
        stored=stored,
        credit=options.credit,
        notice=snapshot.staleness,
        ratings=ratings,
        history=history.rating_history(forecaster, LEVEL),
        coming=coming,
        later=forecaster.centres(_of_teams(_later_games(snapshot, coming), ratings["team"])),
        pairings=forecaster.predict(_pairings(snapshot, ratings["team"].head(LARGE_LEAGUE))),
        prices=_prices(model, coming, options),
        players=model.players() if has_players else None,
        absences=model.absences(days=options.days),
        tracks=_tracks(snapshot, hindsight=model.options.get("as_of") is None),
        prior_games=RecordModel(snapshot).parameters_for(last_completed_season(snapshot) + 1).prior_games,
        schedule=schedule,
        standings=standings,
        series=series,
        tournament=_tournament(model, schedule, options),
        scenarios=_scenarios(model, simulation) if simulation else None,
        simulation=simulation,
        why_no_simulation=why_not,
        backtest=_backtest(forecaster),
        fitted_to=given.last_game if given else None,
        frozen=logged_forecasts(snapshot.games).filter(PLAYED) if stored else None,
        ledger=Ledger(offline=model.options.get("offline", False)).summary() if options.ledger else None,
    )


def _of_teams(games: pl.DataFrame, teams: pl.Series) -> pl.DataFrame:
    return games.filter(pl.any_horizontal(pl.col("home", "away").is_in(teams.implode())))


def _prices(model: "Model", coming: pl.DataFrame, options: ReportOptions) -> Prices:
    """The coming games as `price` sees them, and every side as `bets` does."""
    snapshot, odds = model.snapshot, options.odds
    limits = options.limits or dict.fromkeys(LIMITS)
    counts_ledger = options.ledger and model.options.get("as_of") is None
    bettor = bettor_in(limits, ledger=counts_ledger)
    games = coming.select(GAME_KEY).join(snapshot.games, on=GAME_KEY, maintain_order="left")
    lines = snapshot.with_later_prices(games).select(CLOSING_LINES)
    with collected_notices() as notices:
        if stored_league(model.source) or odds is not None or any(line.count() for line in lines):
            judged = judge(model, bettor, odds=odds, days=options.days, max_age=options.max_age)
            offered, sides = judged.offered, board_of([judged], bettor)
        else:
            offered, sides = Offered.of(model, None, options.days, options.max_age, bettor.settings), None
    offers = offered.singles.join(games, on=GAME_KEY, how="semi", maintain_order="left")
    bankroll = limits["bankroll"]
    return Prices(
        slate=slate_of(model, model.forecaster.centres(games), offers),
        sides=sides,
        quoted=odds is not None or live_league(model) is not None,
        notices=for_readers((it for it in notices if it not in model.notices), [model.source, odds]),
        bankroll=None if bankroll == 1 else bankroll,
        format=bettor.settings.prices,
    )


def _later_games(snapshot: Snapshot, coming: pl.DataFrame) -> pl.DataFrame:
    """In a look back, later starters would be hindsight."""
    left = fixtures.rest_of_season(snapshot)
    unknown = pl.lit(None, pl.String)
    return left.join(coming, on=GAME_KEY, how="anti").with_columns(home_starter=unknown, away_starter=unknown)


def _pairings(snapshot: Snapshot, teams: pl.Series) -> pl.DataFrame:
    """As in `matchup`, a pairing is its game of this round if it has one."""
    every = fixtures.pairing(snapshot, teams[0], teams[1], neutral=True).drop("home", "away", "neutral")
    for name, values in (("home", teams), ("away", teams), ("neutral", pl.Series([False, True]))):
        every = every.join(values.to_frame(name), how="cross")
    pair = ["home", "away", "neutral"]
    scheduled = (
        fixtures.coming(snapshot, snapshot.day, snapshot.league.slate_days)
        .filter(neutral=False)
        .join(every, on=pair, how="semi", maintain_order="left")
        .with_columns(scheduled=True)
    )
    pairings = pl.concat([scheduled, every.filter(pl.col("home") != pl.col("away"))], how="diagonal_relaxed")
    return pairings.unique(pair, keep="first", maintain_order=True)


def _tracks(snapshot: Snapshot, *, hindsight: bool) -> pl.DataFrame | None:
    if snapshot.results.filter(REGULAR, season=snapshot.season).is_empty():
        return None
    return track_of(snapshot, None, None, False, LEVEL, hindsight)


def _backtest(model: StrengthModel) -> pl.DataFrame | None:
    seasons = model.snapshot.results["season"].unique().sort().tail(history.seasons_shown(model.snapshot))
    return model.walk_forward(seasons[0], seasons[-1]) if len(seasons) else None


def _tournament(model: "Model", schedule: Schedule | None, options: ReportOptions) -> Tournament | None:
    if options.field is not None or options.slots is not None:
        return model.tournament(field=options.field, slots=options.slots)
    is_picked = schedule and schedule.is_over and schedule.format.conference_games_only
    if is_picked and model.snapshot.games.filter(~REGULAR, season=model.snapshot.season).height:
        warn("A committee picks this tournament's teams. For its bracket and odds, give them with --field.")
    return None


def _standings(
    model: "Model", schedule: Schedule | None, simulation: Simulation | None
) -> tuple[pl.DataFrame | None, pl.DataFrame | None]:
    """The table and the playoff series. What the simulation has worked out is not worked out again."""
    if schedule is None or schedule.played.is_empty():
        return None, None
    table = real.standings(schedule.with_conference_playoffs(), simulation.prover if simulation else None)
    return table, simulation.series if simulation else model._known_series(schedule)


def _scenarios(model: "Model", simulation: Simulation) -> pl.DataFrame | None:
    schedule = simulation.schedule
    if schedule.is_over or schedule.may_go_on or not schedule.is_whole:
        return None
    if len(schedule.format.members) > LARGE_LEAGUE:
        return None
    outlook = outlook_of(model, schedule.fixtures)
    return round_scenarios(
        simulation.prover, end_of_round(model.snapshot, None), outlook, model.snapshot.league
    )


def _season(model: "Model", options: ReportOptions) -> tuple[Schedule | None, Simulation | None, str]:
    """A season that cannot be played out costs the page only its odds."""
    schedule = None
    try:
        schedule = schedule_of(model)
        if schedule.is_over and not schedule.format.rounds:
            return schedule, None, ""
        return schedule, simulation_of(model, schedule, runs=options.runs, seed=options.seed), ""
    except PriorlineError as error:
        warn(f"The page has no season odds. {error}")
        return schedule, None, str(error)
