"""Which blend weight applies to an offer: a shipped one, or one learned from the user's own history."""

import datetime

import polars as pl

from priorline.core.schema import GAME_KEY
from priorline.core.snapshot import Snapshot
from priorline.market.blend import (
    MEMORY,
    MIN_GAMES,
    WEIGHT,
    Moment,
    past_offers,
    weight_for,
    weights_by_season,
)
from priorline.market.offers import OPENERS, chance, is_priced, log_odds, prices_in
from priorline.scores.forecaster import Forecaster

SHIPPED = "blend_weights.csv"
SHIPPED_SCHEMA = pl.Schema(
    dict.fromkeys(("model", "inputs", "at", "market"), pl.String()) | {"season": pl.Int64(), **WEIGHT}
)

# A model earns the weight of one that reads past lines only while it has them for most recent games.
RECENT_GAMES = 300
MIN_LINED_SHARE = 0.8

ENOUGH_GAMES = 2500  # to learn a weight from; the seasons before them are not replayed
LEAD_HOURS = (2, 4, 8, 16, 32)  # before the start; the span from each to its double may earn its own weight


def with_weights(offers: pl.DataFrame, forecaster: Forecaster, model: str, at: Moment) -> pl.DataFrame:
    """The offers with the columns of a `Weight`, which are null for a market with no history to test on."""
    snapshot = forecaster.snapshot
    file = snapshot.league.file(SHIPPED)
    shipped = pl.read_csv(file.read_bytes(), schema=SHIPPED_SCHEMA) if file else SHIPPED_SCHEMA.to_frame()
    shipped = shipped.filter(model=model, at=at)
    unshipped = offers.join(shipped, on="market", how="anti")
    inputs = pl.DataFrame({"inputs": ["scores", "all"]})
    learned = _learned(unshipped, forecaster, at).join(inputs, how="cross")
    weights = pl.concat([shipped.select(learned.columns), learned]).sort("season")
    wanted = offers.with_columns(
        inputs=_inputs_on(offers["date"], snapshot) if model == "strength" else pl.lit("scores")
    )
    keys = ["season", "market", "inputs"]
    latest = (
        wanted.select(keys)
        .unique()
        .sort("season")
        .join_asof(weights, on="season", by=keys[1:], check_sortedness=False)
    )
    return wanted.join(latest, on=keys, how="left", maintain_order="left")


def with_early_weights(
    offers: pl.DataFrame, frozen: pl.DataFrame, snapshot: Snapshot, now: datetime.datetime
) -> pl.DataFrame:
    """Raise a moneyline's weight if the close has moved towards forecasts that were frozen as early."""
    closing = prices_in(snapshot.results, "moneyline").select(*GAME_KEY, target=chance(pl.col("book_odds")))
    market_odds = log_odds(pl.col("p_market"), 1 - pl.col("p_tie") - pl.col("p_market"))
    evidence = frozen.join(closing, on=GAME_KEY).with_columns(
        market_odds=market_odds, gap=log_odds(pl.col("p_home"), pl.col("p_away")) - market_odds
    )
    for hours in LEAD_HOURS:
        lead = datetime.timedelta(hours=hours)
        as_early = evidence.drop_nulls("gap").filter(
            (pl.col("start_time") - pl.col("frozen_at")).is_between(lead, 2 * lead, closed="left")
        )
        if early := weight_for(snapshot.season, as_early.unique(GAME_KEY, keep="last")):
            applies = (
                (pl.col("market") == "moneyline")
                & (pl.col("start_time") - now >= lead)
                & (pl.col("weight") < early.weight - 2 * early.weight_sd)
            )
            offers = offers.with_columns(
                pl.when(applies).then(value).otherwise(name).alias(name)
                for name, value in early._asdict().items()
            )
    return offers


def _learned(offers: pl.DataFrame, forecaster: Forecaster, at: Moment) -> pl.DataFrame:
    """Weights for these offers from the earlier seasons at hand. With few prices, no backtest is run."""
    seasons = offers["season"].unique().sort().to_list()
    earlier = forecaster.snapshot.results.filter(
        pl.col("season").is_between(min(seasons, default=0) - MEMORY, max(seasons, default=0) - 1)
    )
    if at == "open":
        earlier = earlier.with_columns(OPENERS)
    priced = earlier.filter(pl.any_horizontal(False, *map(is_priced, offers["market"].unique())))["season"]
    if len(priced) < MIN_GAMES:
        return weights_by_season(offers.clear(), seasons)
    first = priced[max(priced.search_sorted(seasons[0]) - ENOUGH_GAMES, 0)]
    past = past_offers(forecaster, first, priced[-1], at)
    return weights_by_season(past.join(offers, on="market", how="semi"), seasons)


def _inputs_on(dates: pl.Series, snapshot: Snapshot) -> pl.Series:
    """What the model in effect had on the morning of each date: "all" or "scores"."""
    has_line = pl.any_horizontal(pl.col("home_moneyline", "home_spread").is_not_null())
    lined = has_line.cast(pl.Float64).rolling_mean(RECENT_GAMES) >= MIN_LINED_SHARE
    after_each_game = snapshot.results.select(
        pl.when(lined).then(pl.lit(snapshot.inputs)).otherwise(pl.lit("scores"))
    ).to_series()
    games_before = snapshot.results["date"].search_sorted(dates, side="left")
    return pl.Series(["scores"]).append(after_each_game).gather(games_before)
