"""Which prices to take, and for how much. Live bets and replays both come through here."""

import datetime
from collections.abc import Callable

import numpy as np
import polars as pl
from scipy.special import ndtr

from priorline.core.schema import GAME_KEY, GAMES
from priorline.market.blend import BLEND_ODDS
from priorline.market.kelly import kelly_stakes
from priorline.market.offers import DIRECTION, MARKET_KEY, THREE_WAY, chance, log_odds, side_chance, sides_of
from priorline.market.rules import Rules
from priorline.market.settle import DECIMAL
from priorline.odds.prices import american_from_chance, american_from_decimal
from priorline.scores.forecaster import Forecaster

# The sensitivity check: the worth of preseason beliefs, and whether they are all the league's average.
OTHER_PRIORS = {"weaker": (0.5, False), "stronger": (2.0, False), "average": (1.0, True)}

# Past any of these, a wrong price or missing news is likelier than a real edge.
MAX_EV = 0.15
MAX_DISAGREEMENT = 0.2  # between the model's chance and the market's
MAX_DISCORD = 0.12  # the books' median distance from their consensus, in log-odds
MAX_LINE_DISTANCE = 0.5  # from the other books' line, in log-odds: about four points in the NFL
MAX_HEAD_START = datetime.timedelta(minutes=30)  # a price this much newer than the rest may have the news
MIN_OVERROUND = -0.08  # no boost is this generous: an outcome is missing, such as the draw

PRICE_NOISE = 0.08  # how far, in log-odds, a price is from the truth for reasons that the model cannot see

# What settles a bet: a game's total, or else its margin.
QUANTITY = pl.struct(*GAME_KEY, pl.col("market") == "total")
NONE_PLACED = pl.DataFrame(
    schema={name: GAMES[name] for name in GAME_KEY} | {"market": pl.String(), "share": pl.Float64()}
)
LEAST_ROOM = 1e-6  # under a day's cap, as a share of the bankroll


def with_other_priors(
    forecaster: Forecaster, offers_by: Callable[[Forecaster], pl.DataFrame]
) -> pl.DataFrame:
    """The model's offers, with the log-odds that it would give each under the other priors."""
    return offers_by(forecaster).with_columns(
        offers_by(forecaster.with_prior(weight=weight, league_average=average))["model_odds"].alias(name)
        for name, (weight, average) in OTHER_PRIORS.items()
    )


def decide(offers: pl.DataFrame, rules: Rules, placed: pl.DataFrame = NONE_PLACED) -> pl.DataFrame:
    """Each side at its best price, with a verdict and a `share` of the bankroll.

    The offers carry their weights, their other priors and whether their results are `stale`. Bets already
    `placed` use up their `share` of their day's cap, and nothing is added to them.
    """
    sides = _valued(sides_of(offers), rules)
    # A price that cannot be believed is listed apart, so that it does not hide the best real one.
    best = sides.sort("ev", "price", "book", descending=[True, True, False], nulls_last=True).unique(
        [*MARKET_KEY, "side", "suspect"], keep="first"
    )
    verdict = (
        pl.when("stale")
        .then(pl.lit("stale"))
        .when(pl.col("p").is_null())
        .then(pl.lit("one-sided"))
        .when("suspect")
        .then(pl.lit("suspect"))
        .when(pl.col("weight").is_null())
        .then(pl.lit("untested"))
        .when(pl.col("ev") < rules.min_ev)
        .then(pl.lit("thin"))
        .when(pl.col("ev_worst_prior") <= 0)
        .then(pl.lit("fragile"))
        .when(QUANTITY.is_in(placed.select(QUANTITY).to_series().implode()))
        .then(pl.lit("held"))
        .otherwise(pl.lit("bet"))
    )
    return _staked(best.with_columns(verdict=verdict), rules, placed)


def decide_naively(offers: pl.DataFrame, rules: Rules, threshold: float) -> pl.DataFrame:
    """The sides whose chance the model puts `threshold` above the market's, staked as if it were right."""
    believed = offers.with_columns(weight=1.0, market_middle="model_middle", book_middle="market_middle")
    disagreement = pl.col("p") - side_chance(pl.col("market_odds"), pl.col("book_middle"))
    sides = _valued(sides_of(believed), rules).filter(disagreement > threshold)
    return _staked(sides.with_columns(verdict=pl.lit("bet")), rules, NONE_PLACED)


def _valued(sides: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    market, middle, weight = pl.col("market_odds"), pl.col("market_middle"), pl.col("weight").fill_null(0)
    p, p_worst_prior, at_risk = pl.col("p"), pl.col("p_worst_prior"), 1 - pl.col("p_push")
    under_others = [side_chance(market + weight * (pl.col(name) - market), middle) for name in OTHER_PRIORS]
    sides = sides.with_columns(
        p_model=side_chance(pl.col("model_odds"), pl.col("model_middle")),
        p_market=side_chance(market, middle),
        p=side_chance(BLEND_ODDS, middle),
        p_worst_prior=pl.min_horizontal(under_others),
        p_push=pl.when(THREE_WAY).then(0.0).otherwise(middle),
    ).with_columns(ev=p * DECIMAL - at_risk, ev_worst_prior=p_worst_prior * DECIMAL - at_risk)

    variance = (
        (pl.col("gap") * pl.col("weight_sd")) ** 2  # the weight may be wrong
        + weight * (1 - weight) * pl.col("typical_gap") ** 2  # this gap may be anyone's error
        + pl.col("books_sd") ** 2  # the odd book out may have the news first
        + PRICE_NOISE**2
    )
    doubtful = pl.any_horizontal(
        pl.col("p_market") - pl.col("p_model") > MAX_DISAGREEMENT,
        pl.col("discord") > MAX_DISCORD,
        pl.col("line_distance") > MAX_LINE_DISTANCE,
        pl.col("head_start") > MAX_HEAD_START,
        pl.col("overround") < MIN_OVERROUND,
    )
    cushion = log_odds(p, at_risk - p) + (DECIMAL - 1).log()
    return sides.with_columns(
        p_positive=(cushion / variance.sqrt()).map_batches(ndtr, pl.Float64),
        fair_price=american_from_chance(p / at_risk),
        model_price=american_from_chance(pl.col("p_model") / at_risk),
        worst_price=pl.when(pl.col("weight").is_not_null()).then(
            american_from_decimal(pl.max_horizontal((at_risk + rules.min_ev) / p, at_risk / p_worst_prior))
        ),
        suspect=pl.any_horizontal(
            pl.col("ev") > MAX_EV,
            pl.col("p_model") - pl.col("p_market") > MAX_DISAGREEMENT,
            (pl.col("ev") > 0) & doubtful,
            pl.col("books") == 0,
        ).fill_null(False),
    )


def _staked(sides: pl.DataFrame, rules: Rules, placed: pl.DataFrame) -> pl.DataFrame:
    """Solve each day's bets together."""
    sides = sides.sort(*MARKET_KEY, "side", "price")
    bands = (-1, 0, 1)
    bets = (
        sides.with_row_index()
        .filter(verdict="bet")
        .select(
            "index",
            "date",
            quantity=QUANTITY.rank("dense"),
            chances=pl.concat_arr(_band_chance(band) for band in bands),
            returns=pl.concat_arr(
                pl.when(band == DIRECTION)
                .then(DECIMAL - 1)
                .when(THREE_WAY | (band != 0))
                .then(-1.0)
                .otherwise(0.0)
                for band in bands
            ),
        )
    )
    shares = np.zeros(sides.height)
    used = dict(placed.group_by("date").agg(pl.col("share").sum()).iter_rows())
    for (date,), day in bets.partition_by("date", as_dict=True).items():
        if (room := rules.day_cap - used.get(date, 0)) >= LEAST_ROOM:
            shares[day["index"].to_numpy()] = kelly_stakes(
                day["chances"].to_numpy(),
                day["returns"].to_numpy(),
                day["quantity"].to_numpy(),
                fraction=rules.kelly,
                bet_cap=rules.bet_cap,
                total_cap=room,
            )
    covered = (pl.col("verdict") == "bet") & (pl.col("share") == 0)
    return sides.with_columns(share=shares).with_columns(
        verdict=pl.when(covered).then(pl.lit("covered")).otherwise("verdict")
    )


def _band_chance(band: int) -> pl.Expr:
    middle = pl.col("market_middle")
    return (1 - middle) * chance(band * BLEND_ODDS) if band else middle
