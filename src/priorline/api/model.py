"""A fitted model. Each area of questions has a file of its own."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from priorline.api.backtest import BacktestQuestions
from priorline.api.base import open_model
from priorline.api.bets import BettingQuestions
from priorline.api.brackets import BracketQuestions
from priorline.api.forecasts import ForecastQuestions
from priorline.api.inputs import Day, ModelName, Options, Parameters, warn_if_stale
from priorline.api.price import PriceQuestions
from priorline.api.report import ReportQuestions
from priorline.api.results import public
from priorline.api.scenarios import ScenarioQuestions
from priorline.api.simulations import SimulationQuestions
from priorline.api.standings import StandingsQuestions
from priorline.api.table_rules import check_table_options
from priorline.core.reports import Known
from priorline.core.snapshot import InputSet
from priorline.readers.read import Source


class Model(
    ForecastQuestions,
    StandingsQuestions,
    SimulationQuestions,
    ScenarioQuestions,
    BracketQuestions,
    BettingQuestions,
    PriceQuestions,
    BacktestQuestions,
    ReportQuestions,
):
    """A league as it stands on one morning. `fit` makes one, and each answer is worked out when asked for.

    >>> model = priorline.fit("nfl", as_of="2025-10-09")
    >>> model.ratings(), model.forecast(), model.simulate(runs=1000)
    """

    def __repr__(self) -> str:
        teams, results = len(self.snapshot.teams), self.snapshot.results.height
        return f"<Model of {teams} teams and {results:,} results, on {self.snapshot.day}>"


@public
def fit(
    source: Source,
    *,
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
    known: Known | None = None,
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
) -> Model:
    """The model of a league as it stands today, or on the morning of `as_of`.

    Parameters
    ----------
    source
        A league's code, such as "nfl", or games in a file, a list of files, or a Polars or pandas frame.
    model
        "strength" reads margins and schedules, and "record" only wins and losses.
    as_of
        Use only what was known on the morning of this day.
    inputs
        "scores" reads results, dates and venues alone. "all" adds starters and past lines.
    params
        Parameters from `fit_parameters`, as its table or a saved file.
    refit
        Fit each season's parameters on the source's earlier seasons, in place of the shipped ones.
    priors, win_totals, adjust
        Your preseason views, a book's win totals, and dated news, each as a file or a frame.
    players
        Box scores, line-ups and injury reports, in files, folders or frames. A stored league has its own.
    out, playing
        What if these players sit, or play?
    known
        What a look back knows of each game's players: the reports by 07:00 Eastern ("morning"), those of
        an hour before it ("start", the default), or also who took part ("lineups").
    lines
        Past lines to join to the games.
    league
        The league of the files, if their teams do not show it, or "other".
    columns
        Your file's names for our columns, as in {"home": "Host"}.
    competition
        The one competition to read, of a file that has several.
    aliases
        Other spellings of teams in games, odds, bets or views, as in {"Man Utd": "Manchester United"}.
    year
        The year of the first game, for dates that have none.
    offline
        Use what is stored, and make no request.
    win_points, draw_points, round_robin, deductions, tiebreaks, zones, playoff_teams, best_of
        The table of a league of your own: see `Model.standings`.

    >>> priorline.fit("nfl", as_of="2025-10-09").forecast()
    """
    options: dict[str, Any] = dict(locals())
    fitted = open_model(options.pop("source"), cast(Options, options))
    check_table_options(fitted)
    warn_if_stale(fitted.snapshot)
    return fitted
