"""Measure priorline beside its peers. Each part runs in a process of its own."""

import argparse
import compileall
import importlib
import os
import platform
import sys
import tempfile
import traceback
from importlib.metadata import version
from pathlib import Path

from harness import Row, apart, duration, peak_megabytes, skipped, timed

import priorline

PARTS = (
    *("stan", "weekly", "history", "accuracy", "processes", "college", "scaling", "calls"),
    *("season", "record", "files", "store", "first_answers"),
)
STUDIES = (
    "betting",
    "season_odds",
    "season_proofs",
    "season_brackets",
    "season_variance",
)  # run only by name, as their figures stand on other pages
VERDICTS = {True: "met", False: "MISSED", None: ""}


def run_part(name: str) -> list[Row]:
    rows = []

    def report(row: Row) -> None:
        target = f"  [{row.target}: {VERDICTS[row.met]}]" if row.target else ""
        print(f"  {row.what}: {row.measured}{target}", flush=True)
        rows.append(row)

    def measure() -> None:
        try:
            for row in importlib.import_module(name).measure():
                report(row)
        except ModuleNotFoundError as error:
            report(skipped(error))

    print(name, flush=True)
    seconds, _ = timed(measure)
    print(f"  ({duration(seconds)}, peak {peak_megabytes():,.0f} MB)\n", flush=True)
    return rows


def machine() -> list[Row]:
    libraries = ", ".join(f"{name} {version(name.lower())}" for name in ("NumPy", "Polars", "Numba"))
    hardware = (
        f"{os.cpu_count()} cores, {platform.machine()}, {platform.system()}, load {os.getloadavg()[0]:.1f}"
    )
    return [Row("Measured on", f"{hardware}, Python {platform.python_version()}, {libraries}")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(PARTS + STUDIES))
    options = parser.parse_args()
    if unknown := set(options.names) - {*PARTS, *STUDIES}:
        parser.error(f"there is no part {unknown.pop()!r}. Choose among {', '.join(PARTS + STUDIES)}.")

    # As pip does when it installs, so that our imports and the libraries' are timed alike.
    compileall.compile_dir(Path(priorline.__file__).parent, quiet=1)
    measured, failed = {"machine": machine()}, []
    print(measured["machine"][0].measured, end="\n\n", flush=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["PRIORLINE_HOME"] = home  # never the user's own store and ledger
        for name in options.names or PARTS:
            try:
                measured[name] = apart(run_part, name)
            except Exception:
                traceback.print_exc()
                failed.append(name)
    verdicts = [row.met for rows in measured.values() for row in rows]
    print(f"Targets: {verdicts.count(True)} met, {verdicts.count(False)} missed.")
    if failed:
        sys.exit(f"Failed to run: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
