"""Tune the named peers again, or all of them, and rewrite peers/tuned.json."""

import json
import sys

from harness import results_of
from peers.tuning import PEERS, TUNED, tune

from priorline.core.league import MAJOR_LEAGUES

if __name__ == "__main__":
    for name in sys.argv[1:] or PEERS:
        values = {league: tune(PEERS[name], results_of(league)) for league in MAJOR_LEAGUES}
        print(name, values, flush=True)
        everything = json.loads(TUNED.read_text("utf-8")) | {name: values}
        TUNED.write_text(json.dumps(everything, indent=2, sort_keys=True) + "\n", "utf-8")
