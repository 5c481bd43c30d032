"""The whole forecast as one web page, and the same for a simulated league."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, cast

import polars as pl

from priorline.api import fixtures
from priorline.api.base import ModelBase, ask
from priorline.api.forecast_log import frozen_forecasts
from priorline.api.inputs import Day, ModelName, Parameters, stored_league
from priorline.api.ledger import Ledger
from priorline.api.paths import paths_of
from priorline.api.quotes import stored_quotes
from priorline.api.record import track_of
from priorline.api.results import public
from priorline.api.season import table_options
from priorline.core.schema import CLOSING_LINES, GAME_KEY, PLAYED, REGULAR
from priorline.core.snapshot import InputSet, Snapshot
from priorline.core.writing import write_whole
from priorline.errors import PriorlineError, check_level, warn
from priorline.market.rules import Rules
from priorline.readers.read import Source
from priorline.record.model import RecordModel
from priorline.record.results import last_completed_season
from priorline.report import history
from priorline.report.contents import LARGE_LEAGUE, LEVEL, Contents
from priorline.report.replacing import check_replaceable
from priorline.scores.columns import distribution_of
from priorline.season.schedule import Schedule, season_schedule
from priorline.season.simulate import check_runs, check_seed
from priorline.season.simulation import Simulation
from priorline.strength.model import StrengthModel

if TYPE_CHECKING:
    from priorline.api.model import Model

RUNS = 20_000  # enough for whole percentages
ADVICE = re.compile(r"(?:^|(?<=\. ))[^.]*--\w.*")  # from the first sentence that names an option
BET_OPTIONS = ("days", "odds", "max_age")


class ReportOptions(TypedDict, total=False):
    days: int | None
    odds: Source | None
    max_age: float
    rules: Rules | None
    ledger: bool
    title: str
    credit: str
    runs: int
    seed: int


class ReportQuestions(ModelBase):
    @public
    def report(
        self,
        output: str | Path | None = None,
        *,
        days: int | None = None,
        odds: Source | None = None,
        max_age: float = 2,
        rules: Rules | None = None,
        ledger: bool = False,
        title: str = "",
        credit: str = "",
        runs: int = RUNS,
        seed: int = 0,
    ) -> Path:
        """Write the web page, by default to priorline-LEAGUE.html, and say where it is.

        It shows `days` of coming games, and the bets in `odds` under your staking `rules`. With `ledger` it
        adds the summary of your own bets. `credit` names the publishers of your files.

        >>> priorline.fit("nfl", as_of="2025-10-09").report("nfl.html", runs=1000)
        """
        options = cast(
            ReportOptions, {k: v for k, v in locals().items() if k in ReportOptions.__annotations__}
        )
        league = self.snapshot.league
        path = page_path(output or f"priorline-{league.code if league.name else 'report'}.html")
        return write_page(gather_contents(cast("Model", self), options), path)


@public
def write_report(
    source: Source,
    output: str | Path | None = None,
    *,
    days: int | None = None,
    odds: Source | None = None,
    max_age: float = 2,
    rules: Rules | None = None,
    ledger: bool = False,
    title: str = "",
    credit: str = "",
    runs: int = RUNS,
    seed: int = 0,
    model: ModelName = "strength",
    as_of: Day | None = None,
    inputs: InputSet = "all",
    params: Parameters | None = None,
    refit: bool = False,
    priors: Source | None = None,
    win_totals: Source | None = None,
    adjust: Source | None = None,
    players: Source | None = None,
    out: str | Sequence[str] = (),
    playing: str | Sequence[str] = (),
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
    win_points: int | None = None,
    draw_points: int | None = None,
    round_robin: bool | None = None,
    deductions: Mapping[str, int] | None = None,
    tiebreaks: Sequence[str] | None = None,
    zones: Mapping[str, Sequence[int]] | None = None,
    playoff_teams: int | None = None,
    best_of: int | Sequence[int] | None = None,
) -> Path:
    """`Model.report` in one call. The other keywords are those of `fit`.

    >>> priorline.write_report("nfl", "nfl.html", as_of="2025-10-09", runs=1000)
    """
    if output is not None:
        page_path(output)
    # Prices are fetched first, since that also brings the results and starters up to the same moment.
    if as_of is None and odds is None and stored_league(source) and not offline:
        stored_quotes(str(source).lower(), offline=False)
    return ask(ReportQuestions.report, locals())


@public
def rating_history(model: "Model", *, level: float = 0.9) -> pl.DataFrame:
    """Each team's rating as it stood on some mornings of the last few seasons.

    >>> priorline.rating_history(priorline.fit("nfl"))
    """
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
    check_replaceable(path)
    return path


def write_page(contents: Contents, path: Path) -> Path:
    from priorline.report.page import render  # it loads the charting libraries

    write_whole(path, render(contents))
    return path


def gather_contents(model: "Model", options: ReportOptions) -> Contents:
    if model.options.get("model", "strength") != "strength":
        raise PriorlineError("The report shows both models, each where it serves. Leave out the model.")
    check_runs(options.get("runs", RUNS))
    check_seed(options.get("seed", 0))
    stored, looking_back = stored_league(model.source) is not None, model.options.get("as_of") is not None
    days, odds, rules = options.get("days"), options.get("odds"), options.get("rules") or Rules()
    choices: dict[str, Any] = {name: value for name, value in options.items() if name in BET_OPTIONS}
    snapshot, coming, sides = model.snapshot, model.forecast(days=days), None
    games = snapshot.with_later_prices(
        coming.select(GAME_KEY).join(snapshot.games, on=GAME_KEY, maintain_order="left")
    )
    if stored or odds is not None or _has_prices(games):
        sides = model.bets(every_side=True, ledger=options.get("ledger", False), **choices, **asdict(rules))
    ratings = model.ratings(level=LEVEL)
    given = cast(StrengthModel, model.forecaster).source.given
    schedule, simulation, why_not = _season(model, options)
    table, scores = model.forecaster.score_table(snapshot.season), None
    if table.scored and games.height:
        scores = distribution_of(model.forecaster.predict(games), table)
    return Contents(
        snapshot=snapshot,
        title=options.get("title", ""),
        unit=model.unit,
        stored=stored,
        credit=options.get("credit", ""),
        ratings=ratings,
        history=rating_history(model, level=LEVEL),
        coming=coming,
        scores=scores,
        later=model.forecaster.predict(_later_games(snapshot, coming)),
        pairings=model.forecaster.predict(_pairings(snapshot, ratings["team"].head(LARGE_LEAGUE))),
        sides=sides,
        own_prices=odds is not None,
        price_notices=() if sides is None else _for_readers(sides.notices, model, odds),
        bankroll=None if rules.bankroll == 1 else rules.bankroll,
        tracks=_tracks(snapshot, hindsight=not looking_back),
        prior_games=RecordModel(snapshot).parameters_for(last_completed_season(snapshot) + 1).prior_games,
        schedule=schedule,
        standings=model.standings(season=snapshot.season) if schedule and schedule.played.height else None,
        series=_series(model, schedule),
        simulation=simulation,
        why_no_simulation=why_not,
        backtest=_backtest(model),
        fitted_to=given.last_game if given else None,
        frozen=frozen_forecasts(snapshot.games).filter(PLAYED) if stored else None,
        ledger=Ledger(offline=model.options.get("offline", False)).summary()
        if options.get("ledger")
        else None,
        notice=snapshot.staleness,
    )


def _for_readers(notices: tuple[str, ...], model: "Model", odds: Source | None) -> tuple[str, ...]:
    """What was said of the prices, without the author's folders or the advice on options."""
    own = [notice for notice in notices if notice not in model.notices]
    for path in paths_of(model.source) + paths_of(odds if odds is not None else []):
        own = [notice.replace(str(path), path.name) for notice in own]
    return tuple(filter(None, (ADVICE.sub("", notice).strip() for notice in own)))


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


def _backtest(model: "Model") -> pl.DataFrame | None:
    seasons = model.snapshot.results["season"].unique().sort().tail(history.seasons_shown(model.snapshot))
    return model.forecaster.walk_forward(seasons[0], seasons[-1]) if len(seasons) else None


def _series(model: "Model", schedule: Schedule | None) -> pl.DataFrame | None:
    if not (schedule and schedule.format.rounds and schedule.is_over):
        return None
    try:
        return model.series()
    except PriorlineError as error:
        warn(f"The page has no playoff series. {error}")
        return None


def _season(model: "Model", options: ReportOptions) -> tuple[Schedule | None, Simulation | None, str]:
    """A season that cannot be played out costs the page only its odds."""
    snapshot, table, schedule = model.snapshot, table_options(model.options), None
    try:
        schedule = season_schedule(snapshot, snapshot.season, **table)
        if schedule.is_over and not schedule.format.rounds:
            return schedule, None, ""
        return schedule, model.simulation(runs=options.get("runs", RUNS), seed=options.get("seed", 0)), ""
    except PriorlineError as error:
        warn(f"The page has no season odds. {error}")
        return schedule, None, str(error)
