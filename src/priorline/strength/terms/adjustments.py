"""The user's news. Each item starts at its stated shift and doubt, and acts between its dates."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from priorline.core.news import check_news
from priorline.strength.history import History
from priorline.strength.preseason import PROBITS_PER_SHARE
from priorline.strength.priors import Values
from priorline.strength.situation import Situation
from priorline.strength.terms.term import SIDE_SIGNS, Entries, Part, Sharing, Start, Term


def _entries(situation: Situation) -> Iterator[Entries]:
    fixtures = situation.fixtures
    for item, (team, start, end) in enumerate(_news(situation.history).select("team", "start", "end").rows()):
        current = (start <= fixtures.day) & (fixtures.day <= end)
        game, side = np.nonzero((fixtures.team == team) & current[:, None])
        yield Entries("news", game, np.full_like(game, item), SIDE_SIGNS[side], np.zeros(len(game)))


def _start(history: History, values: Values) -> Start:
    shift, points, widen = _news(history).select("shift", "points", "widen").to_numpy().T
    check_news(points, values["game_sd"], history.league)
    per_share = PROBITS_PER_SHARE * values["win_scale"]
    return Start(shift * per_share + points, widen * per_share)


def _news(history: History) -> pl.DataFrame:
    """Each adjustment with its team's number, its first and last day numbers, and its amounts."""
    season_ends = history.games.group_by("season").agg(season_end=pl.col("date").max()).sort("season_end")
    items = history.views.adjustments.filter(pl.col("team").is_in(history.teams)).sort("start")
    # News with no end lasts through its season, and without limit in the last season on the schedule.
    items = items.join_asof(season_ends[:-1], left_on="start", right_on="season_end", strategy="forward")
    return items.with_columns(
        pl.col("team").cast(pl.Enum(history.teams)).to_physical(),
        pl.col("start").to_physical(),
        pl.col("end").fill_null(pl.col("season_end")).to_physical().fill_null(pl.Int32.max()),
    )


TERM = Term(
    "adjustments",
    _entries,
    parts={"news": Part(lambda history: _news(history).height, {"margin": Sharing.NEVER}, _start)},
    applies=lambda history: history.views.adjustments.height > 0,
)
