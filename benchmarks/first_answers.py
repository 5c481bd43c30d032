"""The wait for a league's first ratings over a slow network, and commands on a store that has been synced."""

import tempfile
from collections.abc import Iterator

from harness import IMPORT, Row, duration, run_process
from replayed.players import FEEDS
from replayed.server import command_at_moment, mirror_of

from priorline.core.league import LEAGUE_CODES

DELAY_SECONDS = 0.25
LONGEST_WAIT = 20
# By league: the command that is timed on its store, with its limits in bare imports and megabytes.
ON_A_STORE = {"ncaam": ("ratings", 4, 600)} | dict.fromkeys(FEEDS, ("forecast", 3, 600))
REPEATS = 3


def measure_league(league: str) -> Iterator[Row]:
    command, mirror = command_at_moment(league), mirror_of(league, DELAY_SECONDS)

    def run(*arguments, home):
        return run_process((*command, *arguments), PRIORLINE_MIRROR=mirror.url, PRIORLINE_HOME=home)

    with tempfile.TemporaryDirectory() as synced, tempfile.TemporaryDirectory() as empty:
        run("sync", league, home=synced)
        run("ratings", league, home=synced)  # compiles, and saves the fit of a league that ships none
        all_requests = len(mirror.asked)
        seconds, _ = run("ratings", league, home=empty)
        requests = len(mirror.asked) - all_requests
        yield Row(
            f"The first `ratings {league}`, at {duration(DELAY_SECONDS)} a reply",
            f"{duration(seconds)}, with {requests} of a sync's {all_requests} requests",
            f"<= {LONGEST_WAIT} s",
            seconds <= LONGEST_WAIT,
        )
        if league in ON_A_STORE:
            name, limit, megabytes = ON_A_STORE[league]
            rounds = [
                (run(name, league, "--offline", home=synced), run_process(IMPORT)) for _ in range(REPEATS)
            ]
            ours, imports = map(min, zip(*rounds, strict=True))
            ratio = ours.seconds / imports.seconds
            yield Row(
                f"`{name} {league}` on a synced store",
                f"{ratio:.1f}x the import ({duration(ours.seconds)}), {ours.megabytes:.0f} MB",
                f"<= {limit}x, < {megabytes} MB",
                ratio <= limit and ours.megabytes < megabytes,
            )
    mirror.close()


def measure() -> Iterator[Row]:
    for league in LEAGUE_CODES:
        yield from measure_league(league)
