"""Does the NFL market overreact to early records? As a script, it rewrites the tables of docs/overreaction.md."""

from functools import cache
from typing import Any

import numpy as np
import polars as pl
from harness import DATA
from pages import Table, write_tables

import priorline
from priorline.evaluation.betting import return_interval
from priorline.evaluation.scoring import calibration_slope, log_loss, mean_of
from priorline.games.schema import GAME_KEY, MARGIN
from priorline.odds.margin import fair_chances
from priorline.odds.prices import decimal_from_american

GAMES = DATA / "games" / "nfl.csv"
ERAS = {"2021-2025": (2021, 2025), "2006-2025": (2006, 2025)}
MODELS: dict[str, Any] = {
    "Record": {"model": "record"},
    "Record, with win totals": {"model": "record", "win_totals": DATA / "nfl" / "win_totals.csv"},
    "Strength": {},
}
COMPARED = ("Record", "Strength", "Market")
EARLY = pl.col("week") <= 8


@cache
def decided_games() -> pl.DataFrame:
    """Regular-season games with a winner and a moneyline: the week, the records and each home win chance."""
    games = priorline.load(GAMES).filter(stage="regular").drop_nulls("home_score")
    wednesdays = (pl.col("date").cast(pl.Int32) + 1) // 7
    won = pl.concat_list(MARGIN.sign(), -MARGIN.sign())
    sides = games.select("season", team=pl.concat_list("home", "away"), net=won).explode("team", "net")
    net = pl.col("net")
    record = sides.select(
        (net.cum_sum() - net).truediv(2 * pl.int_range(pl.len()).clip(1)).over("season", "team")
    )["net"]
    games = games.with_columns(
        week=(wednesdays - wednesdays.min() + 1).over("season"),
        record_lead=record.gather_every(2) - record.gather_every(2, 1),
        home_won=MARGIN > 0,
        Market=fair_chances(games["home_moneyline"], games["away_moneyline"])[0],
    )
    for name, options in MODELS.items():
        forecasts = priorline.fit(GAMES, **options).forecaster.walk_forward(*ERAS["2006-2025"])
        decisive = pl.col("p_home") / (pl.col("p_home") + pl.col("p_away"))
        games = games.join(
            forecasts.select(*GAME_KEY, decisive.alias(name)), on=GAME_KEY, maintain_order="left"
        )
    return games.filter(MARGIN != 0).drop_nans("Market")


def era(name: str) -> pl.DataFrame:
    return decided_games().filter(pl.col("season").is_between(*ERAS[name]))


def backing(games: pl.DataFrame, home: pl.Expr) -> dict[str, object]:
    """What came of one unit on the home side where `home` holds, and on the away side elsewhere."""
    bets = games.with_columns(
        won=home == pl.col("home_won"),
        expected=pl.when(home).then("Market").otherwise(1 - pl.col("Market")),
        price=pl.when(home).then("home_moneyline").otherwise("away_moneyline"),
    ).with_columns(unit_return=pl.col("won") * decimal_from_american(pl.col("price")) - 1)
    surprise = mean_of((bets["won"] - bets["expected"]).to_numpy())
    return {
        "Games": f"{bets.height:,}",
        "Market's chance": f"{bets['expected'].mean():.1%}",
        "Won": f"{bets['won'].mean():.1%}",
        "Difference": "{:+.1%} ± {:.1%}".format(*surprise),
        "Return (95% interval)": "{:+.1%} ({:+.1%} to {:+.1%})".format(
            bets["unit_return"].mean(), *return_interval(bets, seed=0)
        ),
    }


def worse_records() -> Table:
    lead = pl.col("record_lead")
    return [
        {"Seasons": name, "Record worse by": label}
        | backing(era(name).filter(EARLY, lead.abs() >= least), lead < 0)
        for name in ERAS
        for label, least in (("anything", 1e-9), (".500 or more", 0.5))
    ]


def model_edges() -> Table:
    rows = []
    for name in ERAS:
        for model in MODELS:
            lead = pl.col(model) - pl.col("Market")
            games = era(name).filter(EARLY, lead.abs() > 0.05)
            claimed = games.select(lead.abs().mean()).item()
            rows.append(
                {"Seasons": name, "Model": model, "Claimed edge": f"{claimed:+.1%}"}
                | backing(games, lead > 0)
            )
    return rows


def calibration(games: pl.DataFrame) -> dict[str, object]:
    won = games["home_won"].to_numpy()
    chances = {name: games[name].to_numpy() for name in COMPARED}
    loss = {name: log_loss(np.column_stack([1 - p, p]), won.astype(int)) for name, p in chances.items()}
    return {
        "Games": f"{games.height:,}",
        **{
            f"{name} slope": "{:.2f} ± {:.2f}".format(*calibration_slope(p, won))
            for name, p in chances.items()
        },
        "Market log loss": f"{loss['Market'].mean():.3f}",
        **{
            f"{name} gap": "{:+.3f} ± {:.3f}".format(*mean_of(loss[name] - loss["Market"]))
            for name in COMPARED[:2]
        },
    }


def by_week(name: str) -> Table:
    weeks = {str(week): (week, week) for week in range(1, 17)} | {
        "17-18": (17, 18),
        "1-8": (1, 8),
        "9-18": (9, 18),
    }
    return [
        {"Weeks": label} | calibration(era(name).filter(pl.col("week").is_between(*span)))
        for label, span in weeks.items()
    ]


if __name__ == "__main__":
    write_tables(
        "overreaction.md",
        records=worse_records(),
        edges=model_edges(),
        all=by_week("2006-2025"),
        recent=by_week("2021-2025"),
    )
