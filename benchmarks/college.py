"""369 college teams fitted and rated by the command, against one kickscore fit at fixed parameters."""

from collections.abc import Iterator

from harness import DATA, PRIORLINE, Row, best_processes, peak_megabytes, speedup, timed
from peers.games import Games
from peers.tuning import tuned

import priorline

FILE = DATA / "files" / "WRegularSeasonCompactResults.csv"
TALENT_SD = 13  # in points; kickscore's other parameters are the NBA's


def measure() -> Iterator[Row]:
    (ours,) = best_processes((*PRIORLINE, "ratings", FILE), repeats=2)
    yield Row(
        "`ratings` on the college file", f"{ours.megabytes:.0f} MB", "< 1,000 MB", ours.megabytes < 1000
    )

    from peers import kickscore_margins  # only now, so that the row above needs no peer

    results, values = priorline.load(FILE), tuned("kickscore", "nba") | {"slow_sd": TALENT_SD}
    kickscore_margins.fit(Games.of(results.head(20)), **values)  # compiles it
    games = Games.of(results)
    theirs, _ = timed(lambda: kickscore_margins.fit(games, **values))
    row = speedup(
        f"That process against kickscore's fit to the {results.height:,} games", ours.seconds, theirs, 1
    )
    yield row._replace(measured=f"{row.measured}, theirs {peak_megabytes():.0f} MB")
