"""Each team's talent, which holds for a season, and its form, which fades."""

from collections.abc import Iterator

from priorline.strength.history import History
from priorline.strength.priors import NUMBER, SHARE, SIZE, TARGETS, Parameter, Values
from priorline.strength.situation import Situation
from priorline.strength.terms.term import Entries, Part, Sharing, Start, Term, each_team, of_teams


def _entries(situation: Situation) -> Iterator[Entries]:
    yield of_teams("slow", situation)
    yield of_teams("form", situation)


def _newcomer(_: History, unpriced: Values) -> Start:
    """A new team is as little known as ever, however well lines track the others."""
    return Start(0.0, unpriced["slow_sd"])


TERM = Term(
    "teams",
    _entries,
    parts={
        "slow": Part(each_team, dict.fromkeys(TARGETS, Sharing.UP_TO_LARGE_LEAGUES), _newcomer),
        "form": Part(each_team, dict.fromkeys(TARGETS, Sharing.IN_SMALL_LEAGUES)),
    },
    parameters={
        "slow_sd": Parameter(SIZE, 0.4, 0.3, "spread of talent"),
        "slow_carry": Parameter(SHARE, 0.85, 0.85, "talent kept from one season to the next"),
        "slow_hidden": Parameter(SIZE, 0.0, 0.12, "the market's own doubt about a team"),
        "form_sd": Parameter(SIZE, 0.12, 0.07, "spread of form"),
        "form_days": Parameter(NUMBER, 70, 40, "days in which form fades to 37%"),
    },
)
