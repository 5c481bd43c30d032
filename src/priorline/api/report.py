"""The whole forecast as one web page, and the same for a simulated league."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, Unpack, cast

import polars as pl

from priorline.api import fixtures
from priorline.api.bets import bets
from priorline.api.forecast_log import frozen_forecasts
from priorline.api.inputs import Options, check_keywords, stored_league
from priorline.api.ledger import Ledger
from priorline.api.model import Model, fit
from priorline.api.record import track_of
from priorline.api.season import SeasonOptions, simulation_of, table_options
from priorline.core.schema import CLOSING_LINES, GAME_KEY, PLAYED, REGULAR
from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError, check_level, warn
from priorline.market.rules import Rules
from priorline.readers.read import Source
from priorline.record.model import RecordModel
from priorline.record.results import last_completed_season
from priorline.report import history
from priorline.report.contents import LARGE_LEAGUE, LEVEL, Contents
from priorline.report.writing import write_whole
from priorline.season.schedule import season_schedule
from priorline.season.simulate import check_runs, check_seed
from priorline.season.simulation import Simulation
from priorline.strength.model import StrengthModel

RUNS = 20_000  # enough for whole percentages
BET_OPTIONS = ("days", "odds", "max_age")


class ReportOptions(SeasonOptions, total=False):
    days: int | None  # of coming games; by default the next round
    odds: Source | None  # prices to look for bets in
    max_age: float  # in hours, of those prices
    rules: Rules  # stakes are shares of a bankroll, unless these give one
    ledger: bool  # show the summary of your own bets, and count them in the stakes
    title: str
    credit: str  # for the publishers of your files
    runs: int
    seed: int


def write_report(source: Source, output: str | Path | None = None, **options: Unpack[ReportOptions]) -> Path:
    """Write the page, by default to priorline-LEAGUE.html, and say where it is."""
    path = None if output is None else page_path(output)
    contents = gather_contents(source, options)
    league = contents.snapshot.league
    return write_page(contents, path or Path(f"priorline-{league.code if league.name else 'report'}.html"))


def rating_history(model: Model, *, level: float = 0.9) -> pl.DataFrame:
    """Each team's rating as it stood on some mornings of the last few seasons."""
    check_level(level)
    if not isinstance(model.forecaster, StrengthModel):
        raise PriorlineError("A history of ratings needs the model 'strength'. For the other, see `track`.")
    return history.rating_history(model.forecaster, level)


def page_path(output: str | Path) -> Path:
    """A slip such as `--output games.csv` must not overwrite the games."""
    path = Path(output).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise PriorlineError(
            f"The report is a web page, so it cannot be {path.name!r}. End its name in .html."
        )
    return path


def write_page(contents: Contents, path: Path) -> Path:
    from priorline.report.page import render  # it loads the charting libraries

    write_whole(path, render(contents))
    return path


def gather_contents(source: Source, options: ReportOptions) -> Contents:
    check_keywords(options, ReportOptions.__annotations__)
    if options.get("model", "strength") != "strength":
        raise PriorlineError("The report shows both models, each where it serves. Leave out the model.")
    check_runs(options.get("runs", RUNS))
    check_seed(options.get("seed", 0))
    shared = cast(Options, {name: it for name, it in options.items() if name in Options.__annotations__})
    stored, looking_back = stored_league(source) is not None, options.get("as_of") is not None
    days, odds, rules = options.get("days"), options.get("odds"), options.get("rules", Rules())
    choices: dict[str, Any] = {name: value for name, value in options.items() if name in BET_OPTIONS}
    every_side = partial(
        bets,
        source,
        every_side=True,
        ledger=options.get("ledger", False),
        **choices,
        **asdict(rules),
        **shared,
    )

    # Fetching a league's prices also refreshes its starters, so it comes before the model.
    sides = every_side() if stored else None
    model = fit(source, **shared)
    snapshot, coming = model.snapshot, model.forecast(days=days)
    if not stored and (
        odds is not None
        or _has_prices(snapshot.with_later_prices(snapshot.games.join(coming, on=GAME_KEY, how="semi")))
    ):
        sides = every_side()
    ratings = model.ratings(level=LEVEL)
    given = cast(StrengthModel, model.forecaster).source.given
    simulation, why_not = _simulation(model, options)
    return Contents(
        snapshot=snapshot,
        title=options.get("title", ""),
        unit=model.unit,
        stored=stored,
        credit=options.get("credit", ""),
        ratings=ratings,
        history=rating_history(model, level=LEVEL),
        coming=coming,
        later=model.forecaster.predict(_later_games(snapshot, coming)),
        pairings=model.forecaster.predict(_pairings(snapshot, ratings["team"].head(LARGE_LEAGUE))),
        sides=None if sides is None else sides.join(coming, on=GAME_KEY, how="semi", maintain_order="left"),
        bankroll=None if rules.bankroll == 1 else rules.bankroll,
        tracks=_tracks(snapshot, hindsight=not looking_back),
        prior_games=RecordModel(snapshot).parameters_for(last_completed_season(snapshot) + 1).prior_games,
        simulation=simulation,
        why_no_simulation=why_not,
        backtest=_backtest(model),
        fitted_to=given.last_game if given else None,
        frozen=frozen_forecasts(snapshot.games).filter(PLAYED) if stored else None,
        ledger=Ledger(offline=options.get("offline", False)).summary() if options.get("ledger") else None,
        notice=snapshot.staleness,
    )


def _has_prices(games: pl.DataFrame) -> bool:
    return any(games[line].count() for line in CLOSING_LINES)


def _later_games(snapshot: Snapshot, coming: pl.DataFrame) -> pl.DataFrame:
    """In a look back, later starters and playoff pairings would be hindsight."""
    left = snapshot.games.filter(~PLAYED, REGULAR, pl.col("date") >= snapshot.day, season=snapshot.season)
    unknown = pl.lit(None, pl.String)
    return left.join(coming, on=GAME_KEY, how="anti").with_columns(home_starter=unknown, away_starter=unknown)


def _pairings(snapshot: Snapshot, teams: pl.Series) -> pl.DataFrame:
    imagined = fixtures.pairing(snapshot, teams[0], teams[1], neutral=True)
    every = imagined.drop("home", "away", "neutral")
    for name, values in (("home", teams), ("away", teams), ("neutral", pl.Series([False, True]))):
        every = every.join(values.to_frame(name), how="cross")
    return every.filter(pl.col("home") != pl.col("away"))


def _tracks(snapshot: Snapshot, *, hindsight: bool) -> pl.DataFrame | None:
    if snapshot.results.filter(REGULAR).is_empty():
        return None
    return track_of(snapshot, None, None, False, LEVEL, hindsight)


def _backtest(model: Model) -> pl.DataFrame | None:
    seasons = model.snapshot.results["season"].unique().sort().tail(history.seasons_shown(model.snapshot))
    return model.forecaster.walk_forward(seasons[0], seasons[-1]) if len(seasons) else None


def _simulation(model: Model, options: ReportOptions) -> tuple[Simulation | None, str]:
    """A season that cannot be played out costs the page only its odds."""
    snapshot, table = model.snapshot, table_options(options)
    try:
        if (
            not snapshot.league.format_document
            and season_schedule(snapshot, snapshot.season, **table).is_over
        ):
            return None, ""
        runs, seed = options.get("runs", RUNS), options.get("seed", 0)
        return simulation_of(model.forecaster, runs=runs, seed=seed, **table), ""
    except PriorlineError as error:
        warn(f"The page has no season odds. {error}")
        return None, str(error)
