"""Whole processes, against one that only imports the numerical libraries."""

import functools
import gzip
import http.server
import os
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from harness import IMPORT, PRIORLINE, Row, best_processes, duration, league_file, results_of, run_process

from priorline.core.league import MAJOR_LEAGUES
from priorline.sources.nflverse import COPIES

MAX_MEGABYTES = 400


def against_import(what: str, limit: float, *arguments: object, megabytes: float | None = None) -> Row:
    ours, imports = best_processes((*PRIORLINE, *arguments), IMPORT, repeats=3 if limit <= 2 else 1)
    ratio = ours.seconds / imports.seconds
    measured = f"{ratio:.2f}x the import ({duration(ours.seconds)} against {duration(imports.seconds)})"
    row = Row(what, f"{measured}, {ours.megabytes:.0f} MB", f"<= {limit:g}x", ratio <= limit)
    if megabytes is None:
        return row
    return row._replace(target=f"{row.target}, < {megabytes} MB", met=row.met and ours.megabytes < megabytes)


def in_season(league: str) -> tuple[str, object]:
    """The option that stands a command late in the last season played, when games are still to come."""
    regular = results_of(league).filter(stage="regular")
    latest = regular.filter(season=regular["season"][-1])
    return "--as-of", latest["date"][latest.height * 2 // 3]


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def first_sync(folder: Path) -> Row:
    """Fill the store from a mirror on this machine that has the nflverse file and nothing else."""
    copy = folder / COPIES[0].removeprefix("https://")
    copy.parent.mkdir(parents=True)
    copy.write_bytes(gzip.compress(league_file("nfl").read_bytes()))
    handler = functools.partial(QuietHandler, directory=os.fspath(folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        mirror = f"http://127.0.0.1:{server.server_port}"
        seconds, megabytes = run_process((*PRIORLINE, "sync", "nfl"), PRIORLINE_MIRROR=mirror)
        server.shutdown()
    return Row("The first `sync nfl`, from a local mirror", f"{duration(seconds)}, {megabytes:.0f} MB")


def measure() -> Iterator[Row]:
    yield against_import("`--help`", 1, "--help")
    yield against_import("`shrink`", 1, "shrink", "4-1", "--league", "nfl")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield first_sync(folder)
        sources = {"the NFL store": ("nfl", "--offline", *in_season("nfl"))} | {
            f"the {league.upper()} file": (league_file(league), *in_season(league))
            for league in MAJOR_LEAGUES
        }
        for command in ("ratings", "forecast"):
            for what, source in sources.items():
                yield against_import(f"`{command}` on {what}", 2, command, *source, megabytes=MAX_MEGABYTES)
        for league in MAJOR_LEAGUES:
            backtest = ("backtest", league_file(league), "--from", 2016)
            yield against_import(f"`backtest --from 2016` on the {league.upper()} file", 20, *backtest)
            yield against_import("The same with `--refit`, which fits every season", 20, *backtest, "--refit")
        for what, source in list(sources.items())[1:]:
            yield against_import(
                f"`report` on {what}", 10, "report", *source, "--output", folder / "report.html"
            )
        for command in ("ratings", "simulate"):
            arguments = (*PRIORLINE, command, *sources["the NFL file"])
            seconds, megabytes = run_process(arguments, NUMBA_CACHE_DIR=os.fspath(folder / command))
            yield Row(f"The first `{command}`, which compiles", f"{duration(seconds)}, {megabytes:.0f} MB")
