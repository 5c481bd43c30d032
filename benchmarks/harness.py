"""Timing and memory, measured the same way for priorline and its peers."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


class Row(NamedTuple):
    what: str
    measured: str
    target: str = ""
    met: bool | None = None


class Process(NamedTuple):
    seconds: float
    megabytes: float


def best_time(work: Callable[[], object], repeats: int = 5) -> float:
    """The shortest of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_process(command: Sequence[object]) -> Process:
    """The time and peak memory of one whole process."""
    start = time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, child.args)
    return Process(time.perf_counter() - start, usage.ru_maxrss / 1024)


def speedup(what: str, ours: float, theirs: float, target: float) -> Row:
    ratio = theirs / ours
    return Row(
        what, f"{ratio:,.0f}x ({ours:.3g} s against {theirs:.3g} s)", f">= {target:,g}x", ratio >= target
    )
