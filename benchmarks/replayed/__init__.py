"""Real seasons, served in the shape of each service as it would have answered at one moment.

The games and players are those of the shared data. Start times, ids, conferences, Kalshi's markets and,
outside the NBA and NFL, the injury lists are made up. The replies hold only the fields that priorline reads.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "tests"))  # the tests know each service's shape
