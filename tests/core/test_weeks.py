import polars as pl

import priorline
from priorline.core.weeks import with_weeks


def test_weeks_are_the_leagues_own(shared):
    file = shared / "data" / "games" / "nfl.csv"
    theirs = pl.read_csv(file, try_parse_dates=True, infer_schema_length=None).filter(pl.col("season") > 2001)
    ours = with_weeks(priorline.load(file).filter(pl.col("season") > 2001))
    assert ours.sort("date")["week"].to_list() == theirs.sort("gameday")["week"].to_list()
