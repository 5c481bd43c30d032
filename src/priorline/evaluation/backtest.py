"""How good a set of forecasts was, alone and beside others on the same games."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from priorline.arrays import Floats
from priorline.core.schema import MARGIN
from priorline.evaluation import scoring
from priorline.evaluation.scoring import Estimate, OutcomeCodes, mean_of, root_mean_square
from priorline.odds.prices import implied_chance

CLOSING_LINE = "closing line"
HOME, AWAY, TIE = range(3)
OUTCOME = pl.when(MARGIN > 0).then(HOME).when(MARGIN < 0).then(AWAY).otherwise(TIE)

# Ties rarer than this are left out, as a two-way price leaves them out. Commoner ones are a third outcome.
RARE_TIES = 0.02
FIXED_LINE = 0.9  # the share of games on one number
MARGIN_LEVEL = 0.8
CALIBRATION_BINS = 10

RULES = {"log_loss": scoring.log_loss, "brier": scoring.brier, "accuracy": scoring.accuracy}


class Forecasts(NamedTuple):
    """One forecaster's word on each game, NaN where it has none. Chances need not sum to 1."""

    chances: Floats
    margin: Floats
    total: Floats

    @classmethod
    def of(cls, games: pl.DataFrame, **columns: pl.Expr | pl.Series) -> Self:
        names = ("p_home", "p_away", "p_tie", "margin", "total")
        chosen = {name: columns.get(name, pl.lit(None)).cast(pl.Float64) for name in names}
        values = games.select("date", **chosen).drop("date").to_numpy()
        return cls(values[:, :3], values[:, 3], values[:, 4])


def summarise(forecasts: pl.DataFrame, others: Mapping[str, pl.Series] | None = None) -> pl.DataFrame:
    """Scores for each season, each `part` if the forecasts have one, and last for all games.

    The model's own scores cover the period. Those named `model_`, `their_` and `_gap` cover the games shared
    with the forecaster in `against`: the closing line, or one of `others`, which hold home win chances.
    A gap is the model's score less theirs.
    """
    model = Forecasts.of(forecasts, **{name: forecasts[name] for name in forecasts.columns})
    truth = forecasts.select(
        outcome=OUTCOME, margin=MARGIN, total=pl.col("home_score") + pl.col("away_score")
    )
    draws = has_draws(forecasts)
    own = _scores(model, truth, np.full(truth.height, draws))
    if "margin_below" in forecasts:
        own["coverage"] = scoring.coverage(
            forecasts["margin_below"].to_numpy(), forecasts["margin_at"].to_numpy(), MARGIN_LEVEL
        )
    periods = dict(_periods(forecasts))
    outcomes = truth["outcome"].to_numpy()
    alone = {
        period: _alone(
            {name: scores[rows] for name, scores in own.items()}, model.chances[rows], outcomes[rows]
        )
        for period, rows in periods.items()
    }
    rivals = {
        name: Forecasts.of(forecasts, p_home=chance, p_away=1 - chance)
        for name, chance in (others or {}).items()
    }
    table = []
    for name, rival in (rivals | {CLOSING_LINE: _closing_line(forecasts)}).items():
        three_way = draws & ~np.isnan(rival.chances[:, TIE])
        ours, theirs = _scores(model, truth, three_way), _scores(rival, truth, three_way)
        for period, rows in periods.items():
            beside = _beside({measure: (ours[measure][rows], theirs[measure][rows]) for measure in ours})
            table.append({"period": period, **alone[period], "against": name, **beside})
    return pl.DataFrame(table, infer_schema_length=None).with_columns(pl.col(pl.Null).cast(pl.Float64))


def calibration(forecasts: pl.DataFrame) -> pl.DataFrame:
    """Bins of the home side's chance, with how often it won. `se` supposes that the forecasts are right."""
    chance = pl.col("p_home")
    if not has_draws(forecasts):
        forecasts = forecasts.filter(MARGIN != 0).with_columns(chance / (chance + pl.col("p_away")))
    index = (chance * CALIBRATION_BINS).floor().clip(0, CALIBRATION_BINS - 1)
    return (
        forecasts.group_by(bin_low=index / CALIBRATION_BINS, bin_high=(index + 1) / CALIBRATION_BINS)
        .agg(
            games=pl.len().cast(pl.Int64),
            forecast=chance.mean(),
            actual=(MARGIN > 0).mean(),
            se=(chance * (1 - chance)).sum().sqrt() / pl.len(),
        )
        .sort("bin_low")
    )


def has_draws(forecasts: pl.DataFrame) -> bool:
    """Whether a tie is common enough to be scored as an outcome of its own."""
    return bool(
        forecasts["p_tie"].to_numpy().mean() >= RARE_TIES and forecasts.select(MARGIN == 0).to_series().any()
    )


def _closing_line(games: pl.DataFrame) -> Forecasts:
    return Forecasts.of(
        games,
        p_home=implied_chance(pl.col("home_moneyline")),
        p_away=implied_chance(pl.col("away_moneyline")),
        p_tie=implied_chance(pl.col("draw_moneyline")),
        margin=_unless_fixed(-pl.col("home_spread")),
        total=_unless_fixed(pl.col("total_line")),
    )


def _unless_fixed(line: pl.Expr) -> pl.Expr:
    """A line that hardly ever changes, such as a run line or 2.5 goals, is no forecast."""
    sizes = line.drop_nulls().abs()
    return pl.when(sizes.unique_counts().max() < FIXED_LINE * sizes.len()).then(line)


def _periods(forecasts: pl.DataFrame) -> Iterator[tuple[str, OutcomeCodes]]:
    for column in ("season", "part"):
        if column in forecasts:
            for value in forecasts[column].unique().sort():
                yield str(value), np.flatnonzero(forecasts[column] == value)
    yield "all", np.arange(forecasts.height)


def _scores(forecasts: Forecasts, truth: pl.DataFrame, three_way: np.ndarray) -> dict[str, Floats]:
    """Each game's scores. Rescaling removes a book's margin proportionally, and any unscored tie."""
    outcomes = truth["outcome"].to_numpy()
    chances = forecasts.chances.copy()
    chances[~three_way, TIE] = 0
    chances /= chances.sum(axis=1, keepdims=True)
    scored = ~np.isnan(chances[:, HOME]) & (three_way | (outcomes != TIE))
    scores = {name: np.full(len(outcomes), np.nan) for name in RULES}
    for name, rule in RULES.items():
        scores[name][scored] = rule(chances[scored], outcomes[scored])
    return scores | {
        "margin_mae": abs(forecasts.margin - truth["margin"].to_numpy()),
        "total_rmse": forecasts.total - truth["total"].to_numpy(),
    }


def _alone(scores: dict[str, Floats], chances: Floats, outcomes: OutcomeCodes) -> dict[str, float | None]:
    decided = outcomes != TIE
    home, away = chances[decided, :TIE].T
    estimates = {name: _average(name, values) for name, values in scores.items()}
    estimates["slope"] = scoring.calibration_slope(home / (home + away), outcomes[decided] == HOME)
    row: dict[str, float | None] = {"games": len(outcomes)}
    for name, estimate in estimates.items():
        row[name], row[f"{name}_se"] = estimate
    return row


def _beside(pairs: dict[str, tuple[Floats, Floats]]) -> dict[str, float | None]:
    row: dict[str, float | None] = {"shared_games": int(np.isfinite(pairs["log_loss"][1]).sum())}
    for name, (ours, theirs) in pairs.items():
        shared = np.isfinite(ours + theirs)
        ours, theirs = ours[shared], theirs[shared]
        our_mean, their_mean = _average(name, ours).value, _average(name, theirs).value
        row[f"model_{name}"], row[f"their_{name}"] = our_mean, their_mean
        if name.endswith("rmse") and our_mean is not None and their_mean:
            # A difference of two roots is the difference of their squares over their sum.
            ours, theirs = ours**2 / (our_mean + their_mean), theirs**2 / (our_mean + their_mean)
        gap = "gap" if name == "log_loss" else f"{name}_gap"
        row[gap], row[f"{gap}_se"] = mean_of(ours - theirs)
    return row


def _average(measure: str, scores: Floats) -> Estimate:
    return root_mean_square(scores) if measure.endswith("rmse") else mean_of(scores)
