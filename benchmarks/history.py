"""One pass over a league's whole history, against one fit by each peer. None includes compiling."""

import importlib
from collections.abc import Iterator

from harness import Process, Row, apart, duration, peak_megabytes, results_of, skipped, speedup, timed
from peers.games import Games
from peers.tuning import tuned

LEAGUES = ("nfl", "nba")
# Each peer's module, and the name under which its parameters were tuned.
PEERS = {
    "kickscore": ("kickscore_margins", "kickscore"),
    "TrueSkillThroughTime": ("trueskill", "trueskill"),
}


def our_pass(league: str) -> tuple[float, float, float]:
    from passes import time_one_pass

    return *time_one_pass(results_of(league)), peak_megabytes()


def their_fit(league: str, module: str, tuned_as: str) -> Process:
    peer, values = importlib.import_module(f"peers.{module}"), tuned(tuned_as, league)
    peer.fit(Games.of(results_of(league).head(20)), **values)
    games = Games.of(results_of(league))
    seconds, _ = timed(lambda: peer.fit(games, **values))
    return Process(seconds, peak_megabytes())


def measure() -> Iterator[Row]:
    for league in LEAGUES:
        whole, filtering, megabytes = apart(our_pass, league)
        yield Row(
            f"One pass over {results_of(league).height:,} {league.upper()} games",
            f"{duration(whole)}, of which the filter takes {duration(filtering)}, {megabytes:.0f} MB",
        )
        for name, peer in PEERS.items():
            try:
                theirs = apart(their_fit, league, *peer)
            except ModuleNotFoundError as error:
                yield skipped(error)
            else:
                row = speedup(f"That pass against a fit by {name}", whole, theirs.seconds, 100)
                yield row._replace(measured=f"{row.measured}, theirs {theirs.megabytes:.0f} MB")
