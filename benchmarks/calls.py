"""Every command and its API call, on a small, a usual and a ten-times input."""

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
    as_of: str
    home: str
    away: str


class Call(NamedTuple):
    command: str  # its fields are those of an Input
    api: Callable[[Input], object]
    needs_real_league: bool = False


def model(given: Input) -> priorline.Model:
    return priorline.fit(given.file, as_of=given.as_of)


def add_bet(given: Input) -> object:
    return priorline.Ledger().add(given.file, side=given.home, price=-110, stake=10, date=AS_OF)


TODAY, PAST = "{file} --as-of {as_of}", "{file} --from {first}"
CALLS = {
    "ratings": Call(TODAY, lambda it: model(it).ratings()),
    "forecast": Call(TODAY, lambda it: model(it).forecast()),
    "matchup": Call(TODAY + " --home {home} --away {away}", lambda it: model(it).matchup(it.home, it.away)),
    "fit": Call("{file}", lambda it: priorline.fit_parameters(it.file)),
    "backtest": Call(PAST, lambda it: priorline.backtest(it.file, first=it.first)),
    "backtest --bets": Call(PAST, lambda it: priorline.backtest_bets(it.file, first=it.first)),
    "track": Call("{file}", lambda it: priorline.track(it.file)),
    "study prior": Call(PAST, lambda it: priorline.study_prior(it.file, first=it.first)),
    "study starts --after 4": Call(PAST, lambda it: priorline.study_starts(it.file, first=it.first, after=4)),
    "study misses --after 4": Call(PAST, lambda it: priorline.study_misses(it.file, first=it.first, after=4)),
    "bets": Call(TODAY, lambda it: priorline.bets(it.file, as_of=it.as_of)),
    "ledger add": Call(f"{{file}} --side {{home}} --price=-110 --stake 10 --date {AS_OF}", add_bet),
    "ledger list": Call("{file}", lambda it: priorline.Ledger().list(it.file)),
    "ledger summary": Call("{file}", lambda it: priorline.Ledger().summary(it.file)),
    "standings": Call(TODAY, lambda it: priorline.standings(it.file, as_of=it.as_of), True),
    "simulate": Call(TODAY, lambda it: priorline.simulate(it.file, as_of=it.as_of), True),
}


def write_inputs(folder: Path) -> tuple[Input, Input, Input]:
    """Three NFL seasons, all 27, and ten copies of those as one league of 320 teams that has to be fitted."""
    nfl = results_of("nfl").drop("league")
    named = pl.col("home", "away", "home_starter", "away_starter")
    copies = pl.concat(nfl.with_columns(named + f"-{copy}") for copy in range(10))
    nfl.filter(pl.col("season") >= 2023).write_csv(folder / "small.csv")
    copies.sort("date").write_csv(folder / "large.csv")
    return (
        Input(folder / "small.csv", 2024, AS_OF, "HOU", "BUF"),
        Input(league_file("nfl"), 2016, AS_OF, "HOU", "BUF"),
        Input(folder / "large.csv", 2016, AS_OF, "HOU-0", "BUF-0"),
    )


def compared(name: str, processes: list[Process], api: list[float]) -> Row:
    commands = ", ".join(f"{duration(seconds)} in {megabytes:.0f} MB" for seconds, megabytes in processes)
    return Row(f"`{name}`", f"command {commands}; API {', '.join(map(duration, api))}")


def api_time(work: Callable[[], object]) -> float:
    """The best of three runs, or of fewer once a second has gone."""
    times = [timed(work)[0]]
    while len(times) < 3 and sum(times) < 1:
        times.append(timed(work)[0])
    return min(times)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        small, usual, large = write_inputs(Path(folder))
        mlb = Input(league_file("mlb"), 2016, "2025-06-01", "NYY", "BOS")
        for name, call in CALLS.items():
            processes, api = [], []
            for given in (small, usual, mlb if call.needs_real_league else large):
                api.append(api_time(partial(call.api, given)))
                arguments = [word.format(**given._asdict()) for word in f"{name} {call.command}".split()]
                processes.append(run_process((*PRIORLINE, *arguments)))
            yield compared(name, processes, api)

    sizes = (100, 1000, 10_000)
    yield compared(
        "study synthetic",
        [run_process((*PRIORLINE, "study", "synthetic", "--seasons", size)) for size in sizes],
        [api_time(partial(priorline.study_synthetic, seasons=size)) for size in sizes],
    )
    shrink = run_process((*PRIORLINE, "shrink", "4-1", "--league", "nfl"))
    yield compared("shrink", [shrink], [api_time(partial(priorline.shrink, "4-1", league="nfl"))])
