"""The `bets` command, and the replay behind `backtest --bets`."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

import polars as pl
from cyclopts import Parameter

import priorline
from priorline.cli.bet_columns import RESULT, price_column, ticket_columns, with_games
from priorline.cli.options import AS_WRITTEN, DEFAULTS, Format, Plot, Shared, Sources, for_people, one_or_many
from priorline.cli.output import Column, chance, show, table
from priorline.cli.plots import draw
from priorline.cli.settings import SAVED_LIMITS, LimitOptions, Limits

VALUE = (
    Column("p_model", "Model", chance),
    Column("p_market", "Market", chance),
    Column("p", "Blend", chance),
    Column("ev", "EV", "+.1%"),
)
NO_STAKE = {
    "held": "Already in your ledger",
    "suspect": "Suspect prices",
    "doubtful": "A star is doubtful",
    "thin": "Not enough value",
    "fragile": "The value disappears with a small change of assumptions",
    "covered": "Better bets, or those in your ledger, use up the cap",
    "stale": "Recent results are missing",
    "one-sided": "No book prices every outcome of the main market, so there is no fair price",
}
EXPLAINED = ("suspect", "doubtful")
BET_NOTES = (
    "EV is the expected profit on each unit staked. Take a bet only at its worst price or better.",
    "Record one with `priorline take NUMBER`. Check the news first. Most bettors lose.",
)
CLOSING_NOTE = "These prices are the games' closing lines, which came after that morning."


def bets(
    source: Sources,
    /,
    *,
    odds: list[str] | None = None,
    against: str | None = None,
    days: int | None = None,
    max_age: float = 2,
    misses: int = 0,
    every_side: Annotated[bool, Parameter(name="--all")] = False,
    limits: LimitOptions = SAVED_LIMITS,
    shared: Shared = DEFAULTS,
) -> None:
    """Which prices are worth taking, and for how much? Name several leagues to stake them under one cap.

    Parameters
    ----------
    odds
        A file of prices, to use instead of the stored ones or the games' own. It may list any bets in words,
        under the headings bet, price and book. Repeat it for several files.
    against
        Your own forecasts, to blend with the market in place of ours: date, home, away, and p_home, margin or
        total. Include past games, from which their weight is learned.
    days
        How many days of games to look at; today is day 1. By default one round, or all of --odds.
    max_age
        Ignore prices seen more than this many hours ago.
    misses
        Also show this many of the nearest misses.
    every_side
        Show every side of every market and line, at its best price.
    """
    choices: dict[str, Any] = {"odds": odds, "against": against, "days": days, "max_age": max_age}
    choices |= limits.keywords() | shared.options()
    sides = priorline.bets(one_or_many(source), every_side=True, **choices)
    listed: pl.DataFrame = sides if every_side else priorline.shortlist(sides, misses=misses)
    origin = {name: value for name, value in choices.items() if name in asdict(AS_WRITTEN)}
    listed = priorline.number_bets(listed, source, **origin)
    if not for_people(shared.format):
        show(listed, shared.format, ())
        return
    listed = with_games(listed)
    placed = listed.filter(verdict="bet")
    ticket = (Column("date", "Date"), *ticket_columns(listed), *VALUE)
    sure = Column("p_positive", "EV > 0", lambda sure: f"{min(sure, 0.99):.0%}")
    columns = (Column("number", "#"), *ticket, sure, *stake_columns(limits))
    show(placed, shared.format, columns, title=_headline(sides))
    explain(placed, shared.format)
    if shared.as_of and odds is None and sides.height:
        print(f"\n{CLOSING_NOTE}")
    for verdict, heading in NO_STAKE.items():
        if (rows := listed.filter(verdict=verdict)).height:
            near = stake_columns(limits)[:1] if verdict in ("thin", "fragile") else ()
            why = [Column("reason", "Why")] if verdict in EXPLAINED else []
            print(f"\n{heading}. No stake.\n\n{table(rows, [*ticket, *near, *why], shared.format)}")


def stake_columns(limits: Limits) -> tuple[Column, Column]:
    stake = Column("stake", "Stake", ",.2f" if limits.in_money() else ".2%")
    return price_column("worst_price", "Worst price", round_up=True), stake


def explain(placed: pl.DataFrame, format: Format) -> None:
    if placed.height:
        reasons = table(placed, [Column("number", "#"), Column("reason", "Why")], format)
        print("", reasons, "", *BET_NOTES, sep="\n")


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
class ReplayOptions(Limits):
    odds: str | None = None
    """A file of books' past prices with their times, to bet in place of the games' own lines."""
    at: Literal["open", "close"] = "close"
    """Bet at the opening or the closing prices. With --odds, at the first or the last of each game's day."""
    bets_by: Literal["season", "part", "market", "book"] = "season"
    """A row for each season, part of the season, market or book."""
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
    Column("drawdown", "Drawdown", ".1%"),
)
SUMMARY_NOTES = (
    "Claimed, return and CLV (closing-line value) are averages over the bets, for each unit staked.",
    "The bankroll and its largest drawdown follow the Kelly stakes. --games lists each bet.",
)


def show_bet_backtest(
    source: str | list[str],
    *,
    first: int,
    last: int | None,
    games: bool,
    replay: ReplayOptions,
    shared: Shared,
    plot: Plot,
    against: str | None = None,
    known: str | None = None,
) -> None:
    choices = replay.keywords()
    choices.update(against=against, known=known)
    threshold, by = choices.pop("threshold"), choices.pop("bets_by")
    choices["naive"] = threshold if replay.naive else None
    report = priorline.backtest_bets(
        source, first=first, last=last, by=by, games=games, seed=shared.seed, **choices, **shared.options()
    )
    rule = [Column("rule", "Rule")] if replay.naive else []
    forecaster = "your forecasts" if against else f"the {shared.model} model"
    title = f"Bets at the {'prices in the file' if replay.odds else replay.at}, by {forecaster}"
    draw(report if games else report.filter(pl.col("bets") > 0), plot, title)
    if games:
        money = ",.2f" if replay.in_money() else ".4f"
        outcome = (
            Column("stake", "Stake", money),
            RESULT,
            Column("clv", "CLV", "+.1%"),
            Column("bankroll", "Bankroll", money),
        )
        columns = [*rule, Column("date", "Date"), *ticket_columns(report), *VALUE, *outcome]
        worded = with_games(report) if for_people(shared.format) else report
        show(worded, shared.format, columns, title=f"{title}: {report.height or 'none'}")
    else:
        show(
            report, shared.format, [*rule, Column(by, by.title()), *SUMMARY], title=title, notes=SUMMARY_NOTES
        )
