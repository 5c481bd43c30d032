"""Every command and its API call, on a small, a usual and a ten-times input."""

import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl
from harness import PRIORLINE, Process, Row, duration, league_file, results_of, run_process, timed

import priorline

AS_OF = "2025-11-20"


class Input(NamedTuple):
    file: Path
    first: int  # of the seasons to score or study
    home: str
    away: str
    as_of: str = AS_OF
    params: Path | None = None

    @property
    def page(self) -> Path:
        return Path(os.environ["PRIORLINE_HOME"]) / "report.html"


class Call(NamedTuple):
    arguments: str  # its fields are those of an Input
    api: Callable[[Input], object]
    needs_real_league: bool = False


def model(given: Input) -> priorline.Model:
    return priorline.fit(given.file, as_of=given.as_of, params=given.params)


def today(function: Callable[..., object]) -> Callable[[Input], object]:
    return lambda given: function(given.file, as_of=given.as_of, params=given.params)


def past(function: Callable[..., object], **options: object) -> Callable[[Input], object]:
    return lambda given: function(given.file, first=given.first, params=given.params, **options)


def write_report(given: Input) -> object:
    return priorline.write_report(given.file, given.page, as_of=given.as_of, params=given.params)


def add_bet(given: Input) -> object:
    return priorline.Ledger().add(given.file, side=given.home, price=-110, stake=10, date=AS_OF)


TODAY, PAST = "{file} --as-of {as_of} --params={params}", "{file} --from {first} --params={params}"
RECORDS = "{file} --from {first}"
CALLS = {
    "ratings": Call(TODAY, lambda it: model(it).ratings()),
    "forecast": Call(TODAY, lambda it: model(it).forecast()),
    "matchup": Call(TODAY + " --home {home} --away {away}", lambda it: model(it).matchup(it.home, it.away)),
    "fit": Call("{file}", lambda it: priorline.fit_parameters(it.file)),
    "backtest": Call(PAST, past(priorline.backtest)),
    "backtest --bets": Call(PAST, past(priorline.backtest_bets)),
    "track": Call("{file}", lambda it: priorline.track(it.file)),
    "study prior": Call(RECORDS, lambda it: priorline.study_prior(it.file, first=it.first)),
    "study starts --after 4": Call(
        RECORDS, lambda it: priorline.study_starts(it.file, first=it.first, after=4)
    ),
    "study misses --after 4": Call(PAST, past(priorline.study_misses, after=4)),
    "bets": Call(TODAY, today(priorline.bets)),
    "today": Call("{file} --as-of {as_of}", lambda it: priorline.today(it.file, as_of=it.as_of), True),
    "price": Call(TODAY + " {home}", lambda it: model(it).price(it.home)),
    "inspect": Call("{file}", lambda it: priorline.inspect(it.file)),
    "ledger add": Call("{file} --side {home} --price=-110 --stake 10 --date {as_of}", add_bet),
    "ledger list": Call("{file}", lambda it: priorline.Ledger().list(it.file)),
    "ledger summary": Call("{file}", lambda it: priorline.Ledger().summary(it.file)),
    "standings": Call(
        "{file} --as-of {as_of}", lambda it: priorline.standings(it.file, as_of=it.as_of), True
    ),
    "simulate": Call(TODAY, today(priorline.simulate), needs_real_league=True),
    "scenarios": Call(TODAY + " --team {home}", lambda it: model(it).scenarios(team=it.home), True),
    "report": Call(TODAY + " --output {page}", write_report),
}


def write_inputs(folder: Path) -> tuple[Input, Input, Input]:
    """Three NFL seasons, all 27, and ten copies of those as one league of 320 teams, with `params`."""
    small, large, params = folder / "small.csv", folder / "large.csv", folder / "params.csv"
    nfl = results_of("nfl").drop("league")
    named = pl.col("home", "away", "home_starter", "away_starter")
    nfl.filter(pl.col("season") >= 2023).write_csv(small)
    pl.concat(nfl.with_columns(named + f"-{copy}") for copy in range(10)).sort("date").write_csv(large)
    priorline.fit_parameters(nfl.filter(pl.col("season") < 2016)).write_csv(params)
    return (
        Input(small, 2024, "HOU", "BUF"),
        Input(league_file("nfl"), 2016, "HOU", "BUF"),
        Input(large, 2016, "HOU-0", "BUF-0", params=params),
    )


def process_of(command: str, given: Input) -> Process:
    words = [word for word in command.split() if given.params or "{params}" not in word]
    return run_process((*PRIORLINE, *(word.format(page=given.page, **given._asdict()) for word in words)))


def compared(name: str, processes: list[Process], api: list[float]) -> Row:
    commands = ", ".join(f"{duration(seconds)} in {megabytes:.0f} MB" for seconds, megabytes in processes)
    return Row(f"`{name}`", f"command {commands}; API {', '.join(map(duration, api))}")


def api_time(work: Callable[[], object]) -> float:
    """The best of three runs, or of fewer once two seconds have gone."""
    times = [timed(work)[0]]
    while len(times) < 3 and sum(times) < 2:
        times.append(timed(work)[0])
    return min(times)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        small, usual, large = write_inputs(Path(folder))
        mlb = Input(league_file("mlb"), 2016, "NYY", "BOS", "2025-06-01")
        for name, call in CALLS.items():
            processes, api = [], []
            for given in (small, usual, mlb if call.needs_real_league else large):
                api.append(api_time(partial(call.api, given)))
                processes.append(process_of(f"{name} {call.arguments}", given))
            yield compared(name, processes, api)
        for name in ("ratings", "forecast"):
            seconds, megabytes = process_of(f"{name} {TODAY}", large._replace(params=None))
            yield Row(
                f"`{name}` at ten times, with no saved parameters",
                f"{duration(seconds)} in {megabytes:.0f} MB",
            )

    sizes = (100, 1000, 10_000)
    yield compared(
        "study synthetic",
        [run_process((*PRIORLINE, "study", "synthetic", "--seasons", size)) for size in sizes],
        [api_time(partial(priorline.study_synthetic, seasons=size)) for size in sizes],
    )
    shrink = run_process((*PRIORLINE, "shrink", "4-1", "--league", "nfl"))
    yield compared("shrink", [shrink], [api_time(partial(priorline.shrink, "4-1", league="nfl"))])
    demo = run_process((*PRIORLINE, "demo", "--no-open", "--output", usual.page))
    yield compared("demo", [demo], [api_time(partial(priorline.demo, usual.page))])
