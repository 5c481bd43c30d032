"""Which prices to take. Live bets and replays both come through here."""

import datetime

import polars as pl

from priorline.core.schema import GAME_KEY, GAMES, first_that_holds
from priorline.core.snapshot import Snapshot
from priorline.market.book_offers import ON_MARGIN, SELECTION, TERMS
from priorline.market.forecast_source import ForecastSource
from priorline.market.freshness import with_stale_results
from priorline.market.rules import Rules
from priorline.market.typos import PLAUSIBLE_OVERROUND, USUAL_OVERROUND
from priorline.market.value import AT_RISK, DECIMAL
from priorline.odds.prices import fair_price, implied_chance

# Past any of these, a wrong price or missing news is likelier than a real edge.
MAX_EV = 0.15
MAX_DISAGREEMENT = 0.2  # between the model's chance and the market's
MAX_DISPERSION = 0.075  # the books' median distance from their median, in standard deviations
MAX_HEAD_START = datetime.timedelta(minutes=30)  # a price this much newer than the rest may have the news
MIN_OVERROUND = -0.08  # no boost is this generous: an outcome is missing, such as the draw
STAR_IN_DOUBT = 0.04  # of the margin's sd: a player worth a tenth of it, with a 20% chance of sitting
MAX_GAP_IN_DOUBT = 0.15  # with a star doubtful; about two points in the NFL or the NBA
OTHER_PRIOR_WEIGHTS = (0.5, 2.0)
LINES_OF_A_SIDE = 2

# The ledger's bets, each with its share of the bankroll.
PLACED = pl.Schema(
    {name: GAMES[name] for name in ("league", *GAME_KEY)} | {"market": pl.String(), "share": pl.Float64()}
)
NONE_PLACED = PLACED.to_frame()

EV = pl.col("ev")
_FAIR_WITH_MARGIN = pl.col("p_market") / AT_RISK + USUAL_OVERROUND / 2
SUSPICIONS = {
    "sign": pl.col("typo").is_not_null()
    | pl.col("overround").is_null()
    & (
        (implied_chance(-pl.col("price")) - _FAIR_WITH_MARGIN).abs()
        < (implied_chance(pl.col("price")) - _FAIR_WITH_MARGIN).abs()
    ),
    "missing outcome": pl.col("overround") < MIN_OVERROUND,
    "odd margin": pl.col("p").is_null() & ~pl.col("overround").is_between(*PLAUSIBLE_OVERROUND),
    "both sides": (pl.col("overround") < 0) & (EV.min().over("offer") > 0),
    "too good": EV > MAX_EV,
    "dispersion": pl.col("dispersion") > MAX_DISPERSION,
    "head start": pl.col("seen_at") - pl.col("seen_at_main") > MAX_HEAD_START,
    # The user's own news is a known reason for the model to differ.
    "disagreement": ((pl.col("p_model") - pl.col("p_market")).abs() > MAX_DISAGREEMENT) & ~pl.col("adjusted"),
}


def other_priors(forecaster: ForecastSource) -> list[ForecastSource]:
    """The model with preseason beliefs worth half as much, twice as much, and all at the league's average."""
    variants = [forecaster.with_prior(weight=weight) for weight in OTHER_PRIOR_WEIGHTS]
    variants.append(forecaster.with_prior(league_average=True))
    return [variant for variant in variants if variant is not forecaster]


def with_circumstances(forecasts: pl.DataFrame, snapshot: Snapshot) -> pl.DataFrame:
    """Add whether results are `stale`, the user's news `adjusted` a team, or a star is `in_doubt`."""
    date = pl.col("date")
    adjusted = (
        pl.any_horizontal(pl.col("home", "away") == team) & date.is_between(start, end or datetime.date.max)
        for team, start, end in snapshot.views.adjustments.select("team", "start", "end").iter_rows()
    )
    return with_stale_results(forecasts, snapshot).with_columns(
        adjusted=pl.any_horizontal(False, *adjusted),
        in_doubt=pl.col("lineup_sd") >= STAR_IN_DOUBT * pl.col("margin_scale")
        if "lineup_sd" in forecasts
        else False,
    )


def decide(sides: pl.DataFrame, rules: Rules, placed: pl.DataFrame = NONE_PLACED) -> pl.DataFrame:
    """Of the `valued_sides`, each selection at its best price, with a verdict. Stakes come afterwards."""
    suspicion = first_that_holds(SUSPICIONS)
    sides = sides.with_columns(suspicion=pl.when((rules.min_ev <= EV).fill_null(True)).then(suspicion))
    # A price that cannot be believed is listed apart, so that it does not hide the best real one.
    best = _best_prices(sides.with_columns(suspect=pl.col("suspicion").is_not_null()), "suspect")

    best = with_held(best, placed)
    verdicts = {
        "stale": pl.col("stale"),
        "suspect": pl.col("suspect"),
        "one-sided": pl.col("p").is_null(),
        "thin": rules.min_ev > EV,
        "fragile": pl.col("p_least") * DECIMAL <= AT_RISK,
        "doubtful": pl.col("in_doubt") & (pl.col("gap").abs() > MAX_GAP_IN_DOUBT),
        "held": pl.col("held"),
        "bet": pl.lit(True),
    }
    best = best.with_columns(
        verdict=first_that_holds(verdicts),
        worst_price=fair_price(
            pl.min_horizontal(pl.col("p") / (AT_RISK + rules.min_ev), pl.col("p_least") / AT_RISK)
        ),
    )
    # Nearby lines on one side are all but the same bet. Those that grow the bankroll most stand for them.
    is_bet = pl.col("verdict") == "bet"
    growth = pl.when(is_bet).then(EV**2 / (DECIMAL - 1) / AT_RISK).rank("ordinal", descending=True)
    best = best.sort("game", *SELECTION, "price")
    both_sides = pl.col("overround").is_not_null() & (growth.over("offer") > 1)
    bettered = (growth.over("game", "market", "side", "regulation") > LINES_OF_A_SIDE) | both_sides
    return best.with_columns(verdict=pl.when(bettered).then(pl.lit("covered")).otherwise("verdict"))


def with_held(sides: pl.DataFrame, placed: pl.DataFrame) -> pl.DataFrame:
    """Add whether the ledger `held` a bet on the same margin, total or other market of the game."""
    quantity = pl.when(pl.col("market").is_in(ON_MARGIN)).then(pl.lit("margin")).otherwise("market")
    held = placed.select("league", *GAME_KEY, quantity=quantity, held=True).unique()
    on = ["league", *GAME_KEY, "quantity"]
    sides = sides.with_columns(quantity=quantity).join(
        held, on, "left", nulls_equal=True, maintain_order="left"
    )
    return sides.with_columns(pl.col("held").fill_null(False))


def decide_naively(sides: pl.DataFrame, threshold: float) -> pl.DataFrame:
    """The sides whose chance the model puts `threshold` above the market's, valued as if it were right."""
    believed = _best_prices(sides).filter(pl.col("p_model") - pl.col("p_market") > threshold)
    believed = believed.with_columns(
        p="p_model",
        weight=1.0,
        ev=pl.col("p_model") * DECIMAL - AT_RISK,
        fair_price="model_price",
        worst_price="model_price",
        verdict=pl.lit("bet"),
        suspicion=pl.lit(None, pl.String),
    )
    return believed.sort("game", *SELECTION)


def _best_prices(sides: pl.DataFrame, *apart: str) -> pl.DataFrame:
    """Each selection at its best price, with the `others` in order."""
    ranked = sides.sort("price", "book", descending=[True, False])
    selection = ["game", "side", *TERMS, *apart]
    others = pl.struct("book", "price").slice(1).implode().over(selection)
    return ranked.with_columns(others=others).unique(selection, keep="first")
