"""Which blend weights apply to a market: shipped ones, or those learned from the user's own history."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self
from weakref import WeakKeyDictionary

import polars as pl

from priorline.core.schema import CLOSING_LINES, GAME_KEY
from priorline.core.snapshot import Snapshot
from priorline.errors import warn
from priorline.market.blend import IS_TOTAL, LEADS, MEMORY, MIN_GAMES, WEIGHT, weight_for, weights_by_season
from priorline.market.book_offers import with_book_chances
from priorline.market.chances import probit
from priorline.market.consensus import MAIN_MARKET
from priorline.market.forecast_source import ForecastSource
from priorline.market.history import HOURS, Moment, own_offers, past_evidence

SHIPPED = "blend_weights.csv"
WEIGHTS = pl.Schema(
    {"inputs": pl.String(), "hours": pl.Float64(), "main_market": pl.String(), "season": pl.Int64(), **WEIGHT}
)
ESTIMATES = ("weight", "weight_sd", "typical_gap")

# A model earns the weight of one that reads past lines only while it has them for most recent games.
MARGIN_LINES = ("home_moneyline", "home_spread")
RECENT_GAMES = 300
MIN_LINED_SHARE = 0.8

ENOUGH_GAMES = 2500  # to learn a weight from; the seasons before them are not replayed
LOGGED_HOURS = (2, 4, 8, 16, 32)  # before the start; the span from each to its double may earn its own weight
MAX_PLAUSIBLE_WEIGHT = 0.5  # against closing lines; our own models earn about 0.05
_LEARNED = WeakKeyDictionary[ForecastSource, dict[tuple[int, int, bool], pl.DataFrame]]()


@dataclass(frozen=True, eq=False)
class Weights:
    """A model's weights for the seasons `first` to `last`."""

    forecaster: ForecastSource
    model: str  # its name in the shipped weights
    first: int
    last: int
    morning: pl.DataFrame | None = None  # past offers to learn from, beside the games' own lines
    to_date: bool = False  # also learn from the last season's own games, which are all in the past
    logged: pl.DataFrame = field(default_factory=WEIGHTS.to_frame)  # as from `logged_weights`

    @classmethod
    def for_games(cls, games: pl.DataFrame, forecaster: ForecastSource, model: str) -> Self:
        seasons = games["season"].to_list() or [forecaster.snapshot.season]
        return cls(forecaster, model, min(seasons), max(seasons))

    def of(self, markets: pl.DataFrame, forecasts: pl.DataFrame) -> pl.DataFrame:
        """The markets with the columns of a `Weight`, which are 0 where there is no history.

        The weight runs in a straight line from the close to the earlier time that is nearest, and stays
        level beyond it. The books' leads are scaled by the same share, `earliness`.
        """
        if markets.is_empty():
            return markets.with_columns(
                pl.lit(0.0).alias(name) for name in (*ESTIMATES, "earliness")
            ).with_columns(leads=pl.lit(None, LEADS))
        snapshot = self.forecaster.snapshot
        games = forecasts.select(
            "season",
            **{
                name: _inputs_of(forecasts, snapshot, lines) if self.model == "strength" else pl.lit("scores")
                for name, lines in (("for_margin", MARGIN_LINES), ("for_total", ("total_line",)))
            },
            # Ahead of the close, a gap may be only that the books know who will start.
            informed=pl.all_horizontal(pl.col("home_starter", "away_starter").is_not_null())
            | (snapshot.league.starter is None or snapshot.inputs == "scores" or self.model != "strength"),
        ).with_row_index("game")
        wanted = markets.select(*MAIN_MARKET, "hours").join(games, on="game")
        wanted = wanted.with_columns(wanted=pl.when(IS_TOTAL).then("for_total").otherwise("for_margin"))
        found = wanted.join(self.by_season, on=["season", "main_market"], suffix="_fitted").filter(
            (pl.col("inputs") == pl.col("wanted"))
            | (pl.col("inputs") == "any")
            | (pl.col("inputs") == "all") & (pl.col("wanted") == "players")
        )
        is_close, fitted_hours = pl.col("hours_fitted") == 0, pl.col("hours_fitted")
        found = found.sort(
            (fitted_hours - pl.col("hours")).abs(), pl.col("inputs") != pl.col("wanted"), "hours_fitted"
        )
        close = found.filter(is_close).unique(MAIN_MARKET, keep="first").select(*MAIN_MARKET, *ESTIMATES)
        early = found.filter(~is_close).unique(MAIN_MARKET, keep="first")
        early = early.select(
            *MAIN_MARKET,
            *ESTIMATES,
            "leads",
            "informed",
            earliness=(pl.col("hours") / fitted_hours).clip(0, 1),
        )
        share = (pl.col("earliness") * pl.col("informed")).fill_null(0)
        return (
            markets.join(close, on=MAIN_MARKET, how="left", maintain_order="left")
            .join(early, on=MAIN_MARKET, how="left", maintain_order="left", suffix="_early")
            .with_columns(
                **{
                    name: (1 - share) * pl.col(name).fill_null(0)
                    + share * pl.col(f"{name}_early").fill_null(0)
                    for name in ESTIMATES
                }
            )
            .drop("^.*_early$", "informed")
        )

    @cached_property
    def by_season(self) -> pl.DataFrame:
        """For each season, the latest weights that were fitted before it."""
        shipped = shipped_weights(self.forecaster.snapshot, self.model)
        weights = pl.concat([shipped if shipped.height else self._learned(), self.logged])
        seasons = pl.DataFrame({"for_season": range(self.first, self.last + 1)})
        return (
            weights.join(seasons, how="cross")
            .filter(pl.col("season") <= pl.col("for_season"))
            .sort("season")
            .unique(["for_season", "inputs", "hours", "main_market"], keep="last")
            .drop("season")
            .rename({"for_season": "season"})
        )

    def _learned(self) -> pl.DataFrame:
        """Learning replays past seasons, so it is done once for a model's own lines."""
        if self.morning is not None:
            return self._learn()
        learned, key = _LEARNED.setdefault(self.forecaster, {}), (self.first, self.last, self.to_date)
        if key not in learned:
            learned[key] = self._learn()
        return learned[key]

    def _learn(self) -> pl.DataFrame:
        """Weights from the earlier seasons at hand. With few prices, no backtest is run."""
        earlier = self.forecaster.snapshot.results.filter(
            pl.col("season").is_between(self.first - MEMORY, self.last - 1 + self.to_date)
        )
        priced = earlier.filter(pl.any_horizontal(pl.col(CLOSING_LINES).is_not_null()))["season"]
        if len(priced) < MIN_GAMES:
            return WEIGHTS.to_frame()
        first = priced[max(priced.search_sorted(self.first) - ENOUGH_GAMES, 0)]
        forecasts = self.forecaster.walk_forward(first, priced[-1])
        seasons = range(self.first + self.to_date, self.last + self.to_date + 1)
        weights = fit_weights(self.forecaster, forecasts, self.morning, seasons)
        return weights.with_columns(pl.col("season") - self.to_date, inputs=pl.lit("any")).select(*WEIGHTS)


def fit_weights(
    forecaster: ForecastSource, forecasts: pl.DataFrame, morning: pl.DataFrame | None, seasons: range
) -> pl.DataFrame:
    """The weights for these seasons at each time for which the forecast games have prices."""
    early: dict[Moment, pl.DataFrame] = {"open": own_offers(forecasts, "open")}
    if morning is not None:
        early["morning"] = morning
    evidence: dict[Moment, list[pl.DataFrame]] = {}
    for at, rows in past_evidence(forecaster, forecasts, early):
        evidence.setdefault(at, []).append(rows)
    tables = [
        weights_by_season(pl.concat(rows), seasons).with_columns(hours=float(HOURS[at]))
        for at, rows in evidence.items()
    ]
    return pl.concat([WEIGHTS.to_frame().drop("inputs"), *tables], how="diagonal")


def shipped_weights(snapshot: Snapshot, model: str) -> pl.DataFrame:
    if (file := snapshot.league.file(SHIPPED)) is None:
        return WEIGHTS.to_frame()
    weights = pl.read_csv(file.read_bytes(), schema={"model": pl.String(), **WEIGHTS, "leads": pl.String()})
    return weights.filter(model=model).drop("model").with_columns(pl.col("leads").str.json_decode(LEADS))


def logged_weights(log: pl.DataFrame, snapshot: Snapshot) -> pl.DataFrame:
    """Early moneyline weights, where the close has clearly moved towards the user's own logged forecasts."""
    closing = with_book_chances(own_offers(snapshot.results.join(log, on=GAME_KEY, how="semi")))
    closing = closing.filter(pl.col("market").str.starts_with("moneyline")).select(*GAME_KEY, target="p_book")
    decided = 1 - pl.col("p_tie")
    evidence = (
        log.join(closing, on=GAME_KEY)
        .with_columns(market_probit=probit(pl.col("p_market") / decided))
        .with_columns(gap=probit(pl.col("p_home") / decided) - pl.col("market_probit"))
        .drop_nulls(["gap", "target"])
        .sort("frozen_at")
    )
    ahead = (pl.col("start_time") - pl.col("frozen_at")).dt.total_seconds() / 3600
    rows = []
    for hours in LOGGED_HOURS:
        as_early = evidence.filter(ahead.is_between(hours, 2 * hours, closed="left"))
        early = weight_for(snapshot.season, as_early.unique(GAME_KEY, keep="last"))
        if early and early.weight > 2 * early.weight_sd:
            labels = {"inputs": "any", "hours": hours, "main_market": "moneyline", "season": snapshot.season}
            rows.append(labels | early._asdict())
    return pl.DataFrame(rows, WEIGHTS)


def _inputs_of(forecasts: pl.DataFrame, snapshot: Snapshot, lines: Sequence[str]) -> pl.Expr:
    """What the model in effect had for each game: "scores", "all", or also fresh news of "players"."""
    has_line = pl.any_horizontal(pl.col(lines).is_not_null())
    lined = has_line.cast(pl.Float64).rolling_mean(RECENT_GAMES) >= MIN_LINED_SHARE
    after_each_game = snapshot.results.select(lined.fill_null(False) & (snapshot.inputs == "all")).to_series()
    games_before = snapshot.results["date"].search_sorted(forecasts["date"], side="left")
    reads_lines = pl.Series([False]).append(after_each_game).gather(games_before)
    return (
        pl.when(~pl.lit(reads_lines))
        .then(pl.lit("scores"))
        .when(pl.col("player_news") if "player_news" in forecasts else pl.lit(False))
        .then(pl.lit("players"))
        .otherwise(pl.lit("all"))
    )


def remark_on_weights(weights: Weights) -> None:
    """Say where the user's forecasts have earned nothing, or more than is likely."""
    learned = weights.by_season
    if learned.is_empty():
        warn(
            f"Your forecasts get no weight, so only value between books is bet. A weight is learned from "
            f"{MIN_GAMES} or more earlier games that have both your forecast and a closing line."
        )
    elif (learned.filter(hours=0)["weight"] > MAX_PLAUSIBLE_WEIGHT).any():
        warn(
            "Your past forecasts beat the closing line by more than is likely. If they were fitted on those "
            "games' results, the value claimed here is not real."
        )
