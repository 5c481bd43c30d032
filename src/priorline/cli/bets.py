"""The `bets` command, and the replay behind `backtest --bets`."""

import math
from dataclasses import asdict, dataclass
from typing import Annotated, Literal

import polars as pl
from cyclopts import Parameter

from priorline.cli.options import DEFAULTS, Plot, Shared, Sources, one_or_many
from priorline.cli.output import Column, chance, show, table
from priorline.cli.plots import draw
from priorline.cli.tickets import TICKET, with_tickets
from priorline.market.rules import Rules

Staking = Annotated[Rules, Parameter(name="*", group="Staking")]
USUAL_RULES = Rules()

CHANCES = (Column("p_model", "Model", chance), Column("p_market", "Market", chance))
VALUE = (*TICKET, *CHANCES, Column("p", "Blend", chance), Column("ev", "EV", "+.1%"))
WORST_PRICE = Column("worst_price", "Worst price", lambda price: f"{math.ceil(price):+}")
FAIR_PRICES = (
    Column("model_price", "Model's price", "+.0f"),
    Column("fair_price", "Market's fair price", "+.0f"),
)

NO_STAKE = {
    "held": "Your ledger already has a bet on this result. Nothing to add.",
    "suspect": "Too good to believe, by the books or the model: a wrong price, or missing news? No stake.",
    "untested": "No history to test the model on in these markets. No stake.",
    "thin": "Not enough value.",
    "fragile": "The value does not hold under every prior.",
    "covered": "The day's money is taken by better bets, or by those in your ledger.",
    "stale": "Recent results are missing. No stake.",
    "one-sided": "No book prices both sides, so the margin cannot be removed. No stake.",
}


def bets(
    source: Sources,
    /,
    *,
    odds: str | None = None,
    days: int | None = None,
    max_age: float = 2,
    misses: int = 0,
    every_side: Annotated[bool, Parameter(name="--all")] = False,
    rules: Staking = USUAL_RULES,
    shared: Shared = DEFAULTS,
) -> None:
    """Which prices are worth taking, and for how much?

    Parameters
    ----------
    odds
        A file of prices, to use instead of the stored ones or the games' own.
    days
        How many days of games to look at; today is day 1. By default one round, or all of --odds.
    max_age
        Ignore prices seen more than this many hours ago.
    misses
        Also show this many of the nearest misses.
    every_side
        Show every side of every market, at its best price.
    """
    from priorline.api import bets as api

    sides = api.bets(
        one_or_many(source),
        odds=odds,
        days=days,
        max_age=max_age,
        misses=misses,
        every_side=True,
        **asdict(rules),
        **shared.options(),
    )
    listed = sides if every_side else api.worth_showing(sides, misses)
    if shared.format != "table":
        show(listed, shared.format, ())
        return
    listed = with_tickets(listed)
    placed = listed.filter(verdict="bet")
    stake = Column("stake", "Stake", ".2%" if rules.bankroll == 1 else ",.2f")
    columns = (
        *VALUE,
        Column("p_positive", "EV > 0", lambda sure: f"{min(sure, 0.99):.0%}"),
        WORST_PRICE,
        stake,
    )
    notes = [_BET_NOTE] if placed.height else []
    if shared.as_of and odds is None and sides.height:
        notes.append("These prices are the games' closing lines, which came after that morning.")
    show(placed, "table", columns, title=_headline(sides), notes=notes)
    for verdict, reason in NO_STAKE.items():
        if (rows := listed.filter(verdict=verdict)).height:
            shown = (*TICKET, *CHANCES, *FAIR_PRICES) if verdict == "untested" else VALUE
            near = [WORST_PRICE] if verdict in ("thin", "fragile") else []
            print(f"\n{reason}\n\n{table(rows, [*shown, *near])}")


_BET_NOTE = (
    "EV is the expected profit on each unit staked. Take a bet only at its worst price or better.\n"
    "Check the news first. Most bettors lose, and no profit is promised."
)


def _headline(sides: pl.DataFrame) -> str:
    if sides.is_empty():
        return "No bets today: no coming game has a current price. Try --days N or --odds FILE."
    placed = sides.filter(verdict="bet")
    checked = f"{sides.height} prices checked"
    if (sides["verdict"] == "stale").all():
        return "No bets today: recent results are missing."
    if placed.is_empty():
        one_book = (sides["books"] <= 1).all() and "held" not in sides["verdict"]
        return (
            f"No bets today: {checked}."
            + one_book * " That is usual with one book: most value lies between books."
        )
    return f"{placed.height} of {checked} {'is' if placed.height == 1 else 'are'} worth taking."


@Parameter(name="*", group="With --bets")
@dataclass(frozen=True, kw_only=True)
class Replay(Rules):
    at: Literal["open", "close"] = "close"
    """Bet at the opening or the closing prices."""
    bets_by: Literal["season", "part", "market"] = "season"
    """A row for each season, each part of the season or each market."""
    naive: bool = False
    """Also show the rule that trusts the raw model."""
    threshold: float = 0.05
    """How far above the market's chance the naive rule needs the model's to be."""


SUMMARY = (
    Column("games", "Games", ","),
    Column("bets", "Bets", ","),
    Column("claimed_ev", "Claimed", "+.1%"),
    Column("roi", "Return", "+.1%"),
    Column("roi_low", "95% from", "+.1%"),
    Column("roi_high", "to", "+.1%"),
    Column("clv", "CLV", "+.1%"),
    Column("growth", "Bankroll", "+.1%"),
    Column("drawdown", "Worst fall", ".1%"),
)
SUMMARY_NOTES = (
    "Claimed, return and CLV (closing-line value) are averages over the bets, for each unit staked.",
    "The bankroll and its worst fall from a peak follow the Kelly stakes. --games lists each bet.",
)


def show_bet_backtest(
    source: str | list[str],
    *,
    first: int,
    last: int | None,
    games: bool,
    replay: Replay,
    shared: Shared,
    plot: Plot,
) -> None:
    from priorline.api.bets import backtest_bets

    choices = asdict(replay)
    threshold, by = choices.pop("threshold"), choices.pop("bets_by")
    choices["naive"] = threshold if replay.naive else None
    report = backtest_bets(
        source, first=first, last=last, by=by, games=games, seed=shared.seed, **choices, **shared.options()
    )
    rule = [Column("rule", "Rule")] if replay.naive else []
    title = f"Bets at the {replay.at}, by the {shared.model} model"
    draw(report if games else report.filter(pl.col("bets") > 0), plot, title)
    if games:
        money = ".4f" if replay.bankroll == 1 else ",.2f"
        outcome = (
            Column("result", "Result"),
            Column("clv", "CLV", "+.1%"),
            Column("bankroll", "Bankroll", money),
        )
        columns = [*rule, *VALUE, Column("stake", "Stake", money), *outcome]
        worded = with_tickets(report) if shared.format == "table" else report
        show(worded, shared.format, columns, title=f"{title}: {report.height or 'none'}")
    else:
        show(
            report, shared.format, [*rule, Column(by, by.title()), *SUMMARY], title=title, notes=SUMMARY_NOTES
        )
