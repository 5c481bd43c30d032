"""A bettor's own bets, settled from later results."""

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

import polars as pl

from priorline.api.inputs import Day, as_day
from priorline.api.ledger.editing import Editing
from priorline.api.ledger.games import LedgerGames, read_options_in, settle_entries
from priorline.api.ledger.recording import Recording
from priorline.api.results import Result, public
from priorline.errors import PriorlineError
from priorline.market.ledger import listed, totals
from priorline.readers.read import Source
from priorline.store.ledger import (
    read_entries,
)

if TYPE_CHECKING:
    from priorline.report.charts.shapes import Chart

Breakdown: TypeAlias = Literal["league", "market", "book", "month"]


class Ledger(Recording, Editing):
    """The bets kept in priorline's home folder. With `offline`, no league is refreshed to settle them.

    >>> priorline.Ledger().summary(by="market")
    """

    @public
    def list(
        self,
        source: Source | None = None,
        *,
        since: Day | None = None,
        until: Day | None = None,
        league: str | None = None,
        columns: Mapping[str, str] | None = None,
        competition: str | None = None,
        aliases: Mapping[str, str] | None = None,
        year: int | None = None,
        lines: Source | None = None,
    ) -> Result:
        """The bets, settled from the games that each was recorded with, or from those of `source`.

        `since` and `until` are the first and last dates of games to keep. `import_file` reads the table back.

        >>> priorline.Ledger().list(since="2025-10-01")
        """
        first = datetime.date.min if since is None else as_day(since)
        last = datetime.date.max if until is None else as_day(until)
        if first > last:
            raise PriorlineError(f"The first day, {first}, is after the last, {last}. Swap them.")
        read_options = read_options_in(locals())
        if source is None and read_options:
            raise PriorlineError(f"{next(iter(read_options))} says how to read a source of games. Name one.")
        given = None if source is None else LedgerGames.load(source, **read_options, offline=self.offline)
        settle_entries(read_entries(), offline=self.offline, given=given)
        return Result.of(listed(read_entries()).filter(pl.col("date").is_between(first, last)))

    @public
    def summary(
        self,
        source: Source | None = None,
        *,
        by: Breakdown = "league",
        since: Day | None = None,
        until: Day | None = None,
        league: str | None = None,
        columns: Mapping[str, str] | None = None,
        competition: str | None = None,
        aliases: Mapping[str, str] | None = None,
        year: int | None = None,
        lines: Source | None = None,
    ) -> Result:
        """Profit and closing-line value by league, market, book or month, with the total last.

        >>> priorline.Ledger().summary(by="month")
        """
        if by not in get_args(Breakdown):
            raise PriorlineError(f"Cannot add up by {by!r}. Use one of: {', '.join(get_args(Breakdown))}.")
        return Result.of(totals(self.list(source, since=since, until=until, **read_options_in(locals())), by))

    @public
    def chart(self, *, since: Day | None = None, until: Day | None = None) -> "Chart":
        """Profit so far against closing-line value, for a notebook or `save_chart`.

        >>> priorline.Ledger().add("nfl", "Lions", price=130, stake=10, date="2025-10-12")
        >>> priorline.Ledger().chart()
        """
        from priorline.report.charts.ledger import profit
        from priorline.report.charts.shapes import finished

        bets = self.list(since=since, until=until)
        if not bets["profit"].count():
            raise PriorlineError("No bet has been settled, so there is nothing to draw.")
        return finished(profit(bets), "My bets", profit.__doc__ or "")
