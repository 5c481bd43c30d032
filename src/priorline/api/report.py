"""The whole forecast as one web page."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from priorline.api.base import ModelBase
from priorline.api.bets import priced_model
from priorline.api.board import LIMITS
from priorline.api.inputs import Day, ModelName, Options, Parameters
from priorline.api.pages import page_path, write_page
from priorline.api.report_contents import ReportOptions, gather_contents
from priorline.api.results import public
from priorline.core.snapshot import InputSet
from priorline.market.current_offers import MAX_AGE
from priorline.readers.read import Source

if TYPE_CHECKING:
    from priorline.api.model import Model


class ReportQuestions(ModelBase):
    @public
    def report(
        self,
        output: str | Path | None = None,
        *,
        days: int | None = None,
        odds: Source | None = None,
        max_age: float = MAX_AGE,
        bankroll: float | None = None,
        kelly: float | None = None,
        bet_cap: float | None = None,
        day_cap: float | None = None,
        min_ev: float | None = None,
        books: Sequence[str] | None = None,
        commissions: Mapping[str, float] | None = None,
        field: Source | None = None,
        slots: Source | None = None,
        ledger: bool = False,
        title: str = "",
        credit: str = "",
        runs: int | None = None,
        seed: int = 0,
    ) -> Path:
        """Write the web page, by default to priorline-LEAGUE.html, and say where it is.

        It shows `days` of coming games, and the bets that `bets` finds with the same keywords. Stakes are in
        money only if `bankroll` is given here, and your own bets appear only with `ledger`. `credit` names
        the publishers of your files. With the `field` and any `slots` of `bracket`, it shows that tournament.

        >>> priorline.fit("nfl", as_of="2025-10-09").report("nfl.html", runs=1000)
        """
        given = locals()
        options = ReportOptions(
            limits={name: given[name] for name in LIMITS},
            **{name: given[name] for name in ReportOptions.__annotations__ if name in given},
        )
        league = self.snapshot.league
        path = page_path(output or f"priorline-{league.code if league.name else 'report'}.html")
        return write_page(gather_contents(cast("Model", self), options), path)


@public
def write_report(
    source: Source,
    output: str | Path | None = None,
    *,
    days: int | None = None,
    odds: Source | None = None,
    max_age: float = MAX_AGE,
    bankroll: float | None = None,
    kelly: float | None = None,
    bet_cap: float | None = None,
    day_cap: float | None = None,
    min_ev: float | None = None,
    books: Sequence[str] | None = None,
    commissions: Mapping[str, float] | None = None,
    field: Source | None = None,
    slots: Source | None = None,
    ledger: bool = False,
    title: str = "",
    credit: str = "",
    runs: int | None = None,
    seed: int = 0,
    model: ModelName = "strength",
    as_of: Day | None = None,
    inputs: InputSet = "all",
    params: Parameters | None = None,
    refit: bool = False,
    priors: Source | None = None,
    win_totals: Source | None = None,
    adjust: Source | None = None,
    players: Source | None = None,
    out: str | Sequence[str] = (),
    playing: str | Sequence[str] = (),
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
    win_points: int | None = None,
    draw_points: int | None = None,
    round_robin: bool | None = None,
    deductions: Mapping[str, int] | None = None,
    tiebreaks: Sequence[str] | None = None,
    zones: Mapping[str, Sequence[int]] | None = None,
    playoff_teams: int | None = None,
    best_of: int | Sequence[int] | None = None,
) -> Path:
    """`Model.report` in one call. The other keywords are those of `fit`.

    >>> priorline.write_report("nfl", "nfl.html", as_of="2025-10-09", runs=1000)
    """
    arguments = dict(locals())
    if output is not None:
        page_path(output)
    own = {name: arguments[name] for name in arguments.keys() - {"source", *Options.__annotations__}}
    return cast("Model", priced_model(source, arguments)).report(**own)
