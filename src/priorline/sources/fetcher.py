"""Making the requests that are due, storing each reply, and keeping count of what went wrong."""

import datetime
import textwrap
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from priorline.progress import with_progress
from priorline.sources import clock
from priorline.sources.clock import DAY, SETTLES_AFTER
from priorline.sources.http import Client, HostDownError, SourceError
from priorline.sources.reading import Request
from priorline.store.games import GameStore

NEAR = 7 * DAY
MISSES_IN_A_ROW = 20
PROBLEMS_SHOWN = 5
PROBLEM_LENGTH = 250


@dataclass
class Outcome:
    replies: int = 0
    problems: Counter[str] = field(default_factory=Counter)

    def summary(self) -> str:
        causes = [
            cause if count == 1 else f"{cause} ({count} requests)" for cause, count in self.problems.items()
        ]
        causes = [textwrap.shorten(cause, PROBLEM_LENGTH) for cause in causes]
        more = len(causes) - PROBLEMS_SHOWN
        return "; ".join(causes[:PROBLEMS_SHOWN]) + (f"; and {more} more" if more > 0 else "")


@dataclass
class Fetcher:
    """Nothing is asked twice in one update, and what has settled is never asked again.

    Unless `thorough`, a request about days far from today is repeated at most once a day.
    """

    store: GameStore
    client: Client
    thorough: bool
    outcome: Outcome = field(default_factory=Outcome)
    _succeeded: dict[str, bool] = field(default_factory=dict)
    _failures: list[str] = field(default_factory=list)

    def ask(self, request: Request, *, expect_games: bool = False, optional: bool = False) -> bool:
        """Fetch it if it is due, and say whether the store has its answer."""
        if self._is_due(request):
            try:
                self._succeeded[request.name] = self._fetch(request, expect_games)
            except HostDownError as error:
                self._succeeded[request.name] = False
                self.outcome.problems[str(error)] = 1
            except SourceError as error:
                self._succeeded[request.name] = False
                self.outcome.problems.update([] if optional else [str(error)])
                self._failures.append(f"failed {request.name}")
        return self._has_answer(request)

    def ask_all(self, requests: Sequence[Request], title: str = "", pace: float = 0) -> bool:
        """With a `title`, there is a progress bar. A long run of failures leaves the rest for next time."""
        due, misses = list(filter(self._is_due, requests)), 0
        for request in with_progress(due, title) if title and due else due:
            next_at = time.monotonic() + pace
            if self.ask(request):
                misses = 0
                time.sleep(max(0, next_at - time.monotonic()))
            elif (misses := misses + 1) == MISSES_IN_A_ROW:
                break
        return all(map(self._has_answer, requests))

    def finish(self, *marks: str) -> Outcome:
        self.store.keep_merged()
        self.store.save(marks=dict.fromkeys([*marks, *self._failures], clock.now()))
        return self.outcome

    def read_at(self, request: Request) -> datetime.datetime | None:
        return self.store.marked(f"read {request.name}")

    def _has_answer(self, request: Request) -> bool:
        return self._succeeded.get(request.name, self.read_at(request) is not None)

    def _is_due(self, request: Request) -> bool:
        if request.name in self._succeeded or self.store.marked(f"settled {request.name}"):
            return False
        today = clock.today()
        if self.thorough or (request.first <= today + NEAR and request.last >= today - SETTLES_AFTER):
            return True
        tries = self.read_at(request), self.store.marked(f"failed {request.name}")
        return all(clock.now() - tried > DAY for tried in tries if tried)

    def _fetch(self, request: Request, expect_games: bool) -> bool:
        page = request.fetch(self.client)
        self.outcome.problems.update(page.faults)
        states = {game.state for game in page.listings if request.first <= game.date <= request.last}
        unlisted = expect_games and not states
        answered = page.whole and not unlisted
        sound = answered and not page.faults
        is_over = request.last < clock.today() - SETTLES_AFTER and states and states <= {"final", "off"}
        marks = {"read": answered, "settled": sound and (page.final or is_over)}
        self.store.save(
            page.listings,
            page.quotes,
            covers=(request.first, request.last) if sound else None,
            marks={f"{mark} {request.name}": clock.now() for mark, earned in marks.items() if earned},
        )
        self.outcome.replies += answered or bool(page.listings)
        if unlisted:
            raise SourceError("a reply for a whole season listed none of its games")
        return answered
