"""The `backtest` command."""

from collections.abc import Iterator
from typing import Annotated, Literal

import polars as pl
from cyclopts import Parameter

import priorline
from priorline import Backtest
from priorline.cli.bets import ReplayOptions, show_bet_backtest
from priorline.cli.options import DEFAULTS, Format, Plot, Shared, Sources, for_people, one_or_many
from priorline.cli.output import Column, chance, show, table
from priorline.cli.plots import draw
from priorline.errors import PriorlineError

REPLAY = ReplayOptions()

KNOWLEDGE = {
    "morning": "with the players' news of 07:00 Eastern",
    "start": "with the players' news of an hour before the start",
    "lineups": "knowing who took part",
}

PERIOD = Column("period", "Period")
OWN = (
    PERIOD,
    Column("games", "Games", ","),
    Column("log_loss", "Log loss", ".4f"),
    Column("log_loss_se", "s.e.", ".4f"),
    Column("brier", "Brier", ".4f"),
    Column("accuracy", "Accuracy", ".1%"),
    Column("slope", "Slope", ".2f"),
    Column("slope_se", "s.e.", ".2f"),
    Column("margin_mae", "Margin MAE", ".2f"),
    Column("coverage", "In 80%", ".1%"),
    Column("total_rmse", "Total RMSE", ".2f"),
)
BESIDE = (
    Column("shared_games", "Games", ","),
    Column("model_log_loss", "Model", ".4f"),
    Column("their_log_loss", "Theirs", ".4f"),
    Column("gap", "Gap", "+.4f"),
    Column("gap_se", "s.e.", ".4f"),
    Column("brier_gap", "Brier", "+.4f"),
    Column("brier_gap_se", "s.e.", ".4f"),
    Column("accuracy_gap", "Accuracy", "+.1%"),
    Column("accuracy_gap_se", "s.e.", ".1%"),
    Column("margin_mae_gap", "Margin", "+.2f"),
    Column("margin_mae_gap_se", "s.e.", ".2f"),
    Column("total_rmse_gap", "Total", "+.2f"),
    Column("total_rmse_gap_se", "s.e.", ".2f"),
)
BINS = (
    Column("bin_low", "From", ".0%"),
    Column("bin_high", "To", ".0%"),
    Column("games", "Games", ","),
    Column("forecast", "Forecast", ".1%"),
    Column("actual", "Home won", ".1%"),
    Column("se", "s.e.", ".1%"),
)


def backtest(
    source: Sources,
    /,
    *,
    first: Annotated[int, Parameter(name="--from")],
    last: Annotated[int | None, Parameter(name="--to")] = None,
    games: bool = False,
    calibration: bool = False,
    against: str | None = None,
    refit: bool = False,
    known: Literal["morning", "start", "lineups"] | None = None,
    bets: bool = False,
    plot: Plot = None,
    betting: ReplayOptions = REPLAY,
    shared: Shared = DEFAULTS,
) -> None:
    """How good were the forecasts, and would the bets have paid?

    Parameters
    ----------
    first
        The first season to score.
    last
        The last season to score. By default, the latest.
    games
        List each forecast, or each bet.
    calibration
        Give only the table of forecast chances against results.
    against
        A file of other forecasts to compare: date, home, away and a column of home win chances for each.
        With --bets, your own forecasts to bet by: p_home, margin or total.
    refit
        Fit each season's parameters on the source's earlier seasons, in place of the shipped ones.
    known
        What each forecast knows of players: the reports by 07:00 Eastern, those of an hour before the start
        with goalies and batting orders (the default), or also who took part.
    bets
        Replay the betting decisions.
    """
    if bets:
        if calibration or refit:
            raise PriorlineError("--calibration and --refit do not go with --bets. Leave them out.")
        show_bet_backtest(
            one_or_many(source),
            first=first,
            last=last,
            games=games,
            replay=betting,
            shared=shared,
            plot=plot,
            against=against,
            known=known,
        )
        return
    if betting != REPLAY:
        raise PriorlineError("The betting options apply only to a replay of bets. Add --bets.")
    if games and calibration:
        raise PriorlineError("Games and calibration are separate tables. Ask for one at a time.")
    result = priorline.walk_forward(
        one_or_many(source),
        first=first,
        last=last,
        against=against,
        refit=refit,
        known=known,
        **shared.options(),
    )
    frame = result.games() if games else result.calibration() if calibration else result.summary()
    title = f"Forecasts of the {shared.model} model, each {_moment(result)}"
    draw(result.calibration() if games else frame, plot, title)
    if games or calibration or not for_people(shared.format):
        show(frame, shared.format, _game_columns(result) if games else BINS, title=title)
    else:
        own = frame.unique("period", keep="first", maintain_order=True)
        show(own, shared.format, OWN, title=title, notes=_comparisons(result, frame, shared.format))


def _moment(result: Backtest) -> str:
    if result.snapshot.players.appearances.is_empty():
        return "as it stood on the morning of the game"
    return KNOWLEDGE[result.snapshot.known or "start"]


def _game_columns(result: Backtest) -> list[Column]:
    name = result.snapshot.team_name
    ties = [Column("p_tie", "Draw", chance)] if result.has_draws else []
    return [
        Column("date", "Date"),
        Column("home", "Home", name),
        Column("away", "Away", name),
        Column("p_home", "Home wins", chance),
        *ties,
        Column("margin", "Margin", "+.1f"),
        Column("home_score", "Home"),
        Column("away_score", "Away"),
    ]


def _comparisons(result: Backtest, summary: pl.DataFrame, format: Format) -> Iterator[str]:
    ties = "A draw is scored as a third outcome." if result.has_draws else "Tied games are left out."
    yield f"A lower log loss is better. A slope under 1 means overconfidence. {ties}"
    compared = summary.filter(pl.col("shared_games") > 0)
    is_line = pl.col("against") == result.CLOSING_LINE
    if (periods := compared.filter(is_line)).height:
        yield "\nBeside the closing line on the same games: log loss, then the model's scores less theirs\n"
        yield table(periods, [PERIOD, *BESIDE], format)
    else:
        yield "These games have no closing moneylines to compare with. Add them with --lines FILE."
    if (others := compared.filter(~is_line, period="all")).height:
        yield "\nBeside other forecasts, on the games that each covers (--format csv gives every period)\n"
        yield table(others, [Column("against", "Forecast"), *BESIDE], format)
    yield "\nCalibration of the home side's chance\n"
    yield table(result.calibration(), BINS, format)
