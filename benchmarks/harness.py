"""Timing and memory, measured the same way for priorline and its peers."""

import multiprocessing
import os
import resource
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import priorline

if TYPE_CHECKING:
    import polars as pl

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
PRIORLINE = (sys.executable, "-m", "priorline")
IMPORT = (sys.executable, "-c", "import numpy, polars, numba, scipy.special")

Answer = TypeVar("Answer")

# Old results and small files draw warnings that are meant for users.
warnings.simplefilter("ignore", priorline.PriorlineWarning)


class Row(NamedTuple):
    what: str
    measured: str
    target: str = ""
    met: bool | None = None


class Process(NamedTuple):
    seconds: float
    megabytes: float


def league_file(league: str) -> Path:
    return DATA / "games" / f"{league}.csv"


@cache
def results_of(league: str) -> "pl.DataFrame":
    return priorline.load(league_file(league)).drop_nulls("home_score")


def timed(work: Callable[[], Answer]) -> tuple[float, Answer]:
    start = time.perf_counter()
    answer = work()
    return time.perf_counter() - start, answer


def best_time(work: Callable[[], object], repeats: int = 5) -> float:
    """The shortest of several runs, in seconds."""
    return min(timed(work)[0] for _ in range(repeats))


def apart(work: Callable[..., Answer], *arguments: object) -> Answer:
    """Call a function in a new process, which inherits neither imports nor peak memory from this one."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(work, *arguments).result()


def peak_megabytes(who: int = resource.RUSAGE_SELF) -> float:
    return resource.getrusage(who).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def run_process(command: Sequence[object], **variables: str) -> Process:
    """The time and peak memory of one whole process. A child's peak starts at its parent's, hence `apart`."""
    return apart(_run_child, list(map(str, command)), os.environ | variables)


def best_processes(*commands: Sequence[object], repeats: int = 5) -> list[Process]:
    """Each command's quickest run. They take turns, so that a busy moment falls on all alike."""
    rounds = [[run_process(command) for command in commands] for _ in range(repeats)]
    return [min(runs) for runs in zip(*rounds, strict=True)]


def _run_child(command: list[str], environment: dict[str, str]) -> Process:
    seconds, child = timed(lambda: subprocess.run(command, capture_output=True, env=environment))
    if child.returncode:
        raise ChildProcessError(f"{' '.join(command)}: {child.stderr.decode()}")
    return Process(seconds, peak_megabytes(resource.RUSAGE_CHILDREN))


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def speedup(what: str, ours: float, theirs: float, target: float | None = None) -> Row:
    ratio = theirs / ours
    measured = f"{ratio:,.{0 if ratio >= 10 else 1}f}x ({duration(ours)} against {duration(theirs)})"
    return Row(what, measured) if target is None else Row(what, measured, f">= {target:,g}x", ratio >= target)


def skipped(error: ModuleNotFoundError) -> Row:
    return Row(f"Against {error.name}", 'skipped: get it with `pip install -e ".[bench]"`')
