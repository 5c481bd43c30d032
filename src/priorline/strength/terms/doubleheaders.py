"""How the totals of a day's two games differ. Regulars rest, and in some seasons the games are shorter."""

from collections.abc import Iterator

from priorline.strength.priors import SIZE, Parameter
from priorline.strength.situation import Situation
from priorline.strength.terms.term import Entries, Part, Sharing, Term, of_games, one


def _entries(situation: Situation) -> Iterator[Entries]:
    history, fixtures = situation.history, situation.fixtures
    host = history.team_season(fixtures.team[:, 0], fixtures.season)
    that_day = history.season_games.before(host, fixtures.day + 1).games - situation.earlier.games[:, 0]
    twice = ((that_day > 1) & fixtures.scheduled).astype(float)
    yield of_games("doubleheader", 0 * twice, twice)


TERM = Term(
    "rest",
    _entries,
    parts={"doubleheader": Part(one, {"total": Sharing.ALWAYS})},
    parameters={
        "doubleheader_sd": Parameter(SIZE, 0.1, 0.1, "how a doubleheader's totals differ", 0.3, "total"),
    },
    fixed={"doubleheader_carry": 0.5},
)
