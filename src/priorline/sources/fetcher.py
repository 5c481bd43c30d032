"""Making the requests that are due, a few at a time, storing each reply, and counting what went wrong."""

import datetime
import math
import textwrap
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from multiprocessing.pool import ThreadPool

from priorline.progress import with_progress
from priorline.sources import clock
from priorline.sources.clock import DAY, SETTLES_AFTER
from priorline.sources.http import AT_ONCE, Client, HostDownError, SourceError, StatusError
from priorline.sources.naming import with_team_ids
from priorline.sources.replies import Page, Request
from priorline.store.games import BEHIND, GameStore

NEAR = 7 * DAY
MISSES_IN_A_ROW = 20
PROBLEMS_SHOWN = 5
PROBLEM_LENGTH = 250


@dataclass
class UpdateOutcome:
    replies: int = 0
    problems: Counter[str] = field(default_factory=Counter)
    put_off: bool = False  # whether time ran out with requests still to make that matter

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
    seconds: float = math.inf  # for the requests that can wait, counted from the first of them
    outcome: UpdateOutcome = field(default_factory=UpdateOutcome)
    _deadline: float | None = None
    _succeeded: dict[str, bool] = field(default_factory=dict)
    _sound: set[str] = field(default_factory=set)
    _failures: list[str] = field(default_factory=list)

    def ask(
        self, requests: Sequence[Request], title: str = "", *, can_wait: bool = False, optional: bool = False
    ) -> bool:
        """Fetch those that are due, in order, and say whether the store has the answers to all.

        A long run of failures leaves the rest for next time. The failure of an `optional` request is no
        problem to report. With a `title`, there is a progress bar.
        """
        due = list(filter(self._is_due, {request.name: request for request in requests}.values()))
        misses = 0
        if due and can_wait and self._deadline is None:
            self._deadline = time.monotonic() + self.seconds

        def fetch(request: Request) -> Page | SourceError | None:
            nonlocal misses
            if misses >= MISSES_IN_A_ROW:
                return None
            if can_wait and time.monotonic() >= (self._deadline or math.inf):
                self.outcome.put_off = True
                return None
            try:
                page = request.fetch(self.client)
            except SourceError as error:
                misses += 1
                return error
            misses = 0
            return page

        if due:
            # Unlike an executor's, this pool's threads do not hold up the exit after Ctrl-C.
            with ThreadPool(min(AT_ONCE, len(due))) as pool:
                replies = zip(due, pool.imap(fetch, due), strict=True)
                for request, reply in with_progress(replies, title, len(due)) if title else replies:
                    if isinstance(reply, Page):
                        self._store(request, reply, optional)
                    elif reply:
                        self._fail(request, reply, optional)
        return all(map(self.has_answer, requests))

    def finish(self, *marks: str) -> UpdateOutcome:
        """Time that went on failures leaves no backlog, or each command would wait for a dead host."""
        now, is_behind = clock.now(), self.outcome.put_off and self.outcome.replies
        self.store.keep_merged()
        self.store.save(
            marks=dict.fromkeys([*marks, *self._failures], now) | {BEHIND: now if is_behind else None}
        )
        return self.outcome

    def read_at(self, request: Request) -> datetime.datetime | None:
        return self.store.marked(f"read {request.name}")

    def has_answer(self, request: Request) -> bool:
        return self._succeeded.get(request.name, self.read_at(request) is not None)

    def has_sound_answer(self, request: Request) -> bool:
        """Whether every record of its reply could be read."""
        return request.name in self._sound or self.store.marked(f"settled {request.name}") is not None

    def unsettle(self, request: Request) -> None:
        self.store.save(marks={f"settled {request.name}": None})

    def _is_due(self, request: Request) -> bool:
        if request.name in self._succeeded or self.store.marked(f"settled {request.name}"):
            return False
        if self.thorough:
            return True
        today, tries = clock.today(), [self.read_at(request)]
        if request.first <= today + NEAR and request.last >= today - SETTLES_AFTER:
            wait = request.fresh_for
        else:
            wait, tries = DAY, [*tries, self.store.marked(f"failed {request.name}")]
        return not any(tried <= clock.now() < tried + wait for tried in tries if tried)

    def _store(self, request: Request, page: Page, optional: bool) -> None:
        page = with_team_ids(page, self.store)
        self.outcome.problems.update(page.faults)
        states = {game.state for game in page.listings if request.first <= game.date <= request.last}
        unlisted = request.expects_games and not states
        answered = page.whole and not unlisted
        sound = answered and not page.faults
        is_over = request.last < clock.today() - SETTLES_AFTER and states and states <= {"final", "off"}
        marks = {"read": answered, "settled": sound and (page.final or is_over)}
        self.store.save(
            page.listings,
            page.quotes,
            members=page.members,
            price_reply=page.price_reply,
            covers=(request.first, request.last) if sound and page.lists_all else None,
            marks={f"{mark} {request.name}": clock.now() for mark, earned in marks.items() if earned},
        )
        self.outcome.replies += answered or bool(page.listings)
        self._succeeded[request.name] = answered
        if sound:
            self._sound.add(request.name)
        if unlisted:
            self._fail(request, SourceError("a reply for a whole season listed none of its games"), optional)

    def _fail(self, request: Request, error: SourceError, optional: bool) -> None:
        self._succeeded[request.name] = False
        if isinstance(error, HostDownError):
            self.outcome.problems[str(error)] = 1
        else:
            is_missing = isinstance(error, StatusError) and error.status == HTTPStatus.NOT_FOUND
            if not (optional or (is_missing and request.may_be_missing)):
                self.outcome.problems[str(error)] += 1
            self._failures.append(f"failed {request.name}")
