"""Days of rest, and tiring stretches of the schedule."""

from collections.abc import Iterator

import numpy as np

from priorline.strength.situation import Situation
from priorline.strength.terms.term import Effect, Entries, Term, of_covariate

LONGEST_REST, USUAL_REST = 14, 7  # days


def _entries(situation: Situation) -> Iterator[Entries]:
    history, rest = situation.history, situation.rest_days
    covariates = {"rest": np.log(np.minimum(rest, LONGEST_REST) / USUAL_REST), "back_to_back": rest == 1}
    if history.league.season_lengths:  # a small league of a user's has too few games to learn more
        overtime = history.games["overtime"].is_not_null().to_numpy().repeat(2)
        went_long = history.season_games.latest(situation.earlier, overtime) == 1
        covariates["third_in_four_days"] = situation.days_since(2) <= 3
        covariates["overtime_yesterday"] = went_long & (rest == 1) & situation.last_result_known
    for name, values in covariates.items():
        yield of_covariate(name, 1.0 * values * situation.scheduled)


TERM = Term(
    "rest",
    _entries,
    effects={
        "rest": Effect(0.03),
        "back_to_back": Effect(0.05),
        "third_in_four_days": Effect(0.03),
        "overtime_yesterday": Effect(0.05),
    },
)
