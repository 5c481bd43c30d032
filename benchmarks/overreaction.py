"""Does the NFL market overreact to early records? It rewrites the tables of docs/overreaction.md."""

from functools import cache
from typing import Any

import numpy as np
import polars as pl
from harness import DATA
from pages import Table, write_tables

import priorline
from priorline.core.schema import GAME_KEY, MARGIN
from priorline.evaluation.betting import return_interval
from priorline.evaluation.scoring import calibration_slope, log_loss, mean_of
from priorline.odds.margin import fair_chances
from priorline.odds.prices import decimal_from_american

GAMES = DATA / "games" / "nfl.csv"
RECENT, ALL = (2021, 2025), (2006, 2025)
MODELS: dict[str, Any] = {
    "Record": {"model": "record"},
    "Record, with win totals": {"model": "record", "win_totals": DATA / "nfl" / "win_totals.csv"},
    "Strength": {},
}
Seasons = tuple[int, int]
COMPARED = ("Record", "Strength", "Market")
EARLY = pl.col("week") <= 8


@cache
def played_games() -> pl.DataFrame:
    """Regular-season games, with the week, the home side's lead in win share, and its chances."""
    games_table = priorline.load(GAMES).drop_nulls("home_score")
    games = games_table.filter(stage="regular")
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
        forecasts = priorline.fit(games_table, **options).forecaster.walk_forward(*ALL)
        decisive = pl.col("p_home") / (pl.col("p_home") + pl.col("p_away"))
        games = games.join(forecasts.select(*GAME_KEY, decisive.alias(name)), on=GAME_KEY, how="left")
    return games.sort(GAME_KEY)


def era(seasons: Seasons) -> pl.DataFrame:
    """Their games that have a winner and a moneyline."""
    return played_games().filter(pl.col("season").is_between(*seasons), MARGIN != 0).drop_nans("Market")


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
        {"Seasons": "{}-{}".format(*seasons), "Record worse by": label}
        | backing(era(seasons).filter(EARLY, lead.abs() >= least), lead < 0)
        for seasons in (RECENT, (2006, 2020), ALL)
        for label, least in (("anything", 1e-9), (".500 or more", 0.5))
    ]


def worse_records_on_the_spread() -> Table:
    lead, beat = pl.col("record_lead"), MARGIN + pl.col("home_spread")
    rows = []
    for seasons in (RECENT, (1999, 2020), (1999, 2025)):
        games = played_games().filter(
            pl.col("season").is_between(*seasons), EARLY, lead.abs() >= 0.5, beat != 0
        )
        covered = mean_of(games.select((beat * lead < 0).cast(pl.Float64)).to_numpy().ravel())
        rows.append(
            {
                "Seasons": "{}-{}".format(*seasons),
                "Games": games.height,
                "Covered": "{:.1%} ± {:.1%}".format(*covered),
            }
        )
    return rows


def model_edges() -> Table:
    rows = []
    for seasons in (RECENT, ALL):
        for model in MODELS:
            lead = pl.col(model) - pl.col("Market")
            games = era(seasons).filter(EARLY, lead.abs() > 0.05)
            claimed = games.select(lead.abs().mean()).item()
            rows.append(
                {"Seasons": "{}-{}".format(*seasons), "Model": model, "Claimed edge": f"{claimed:+.1%}"}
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


def by_week(seasons: Seasons) -> Table:
    weeks = {str(week): (week, week) for week in range(1, 17)} | {
        "17-18": (17, 18),
        "1-8": (1, 8),
        "9-18": (9, 18),
    }
    return [
        {"Weeks": label} | calibration(era(seasons).filter(pl.col("week").is_between(*span)))
        for label, span in weeks.items()
    ]


if __name__ == "__main__":
    write_tables(
        "overreaction.md",
        records=worse_records(),
        spreads=worse_records_on_the_spread(),
        edges=model_edges(),
        all=by_week(ALL),
        recent=by_week(RECENT),
    )
