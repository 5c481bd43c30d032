"""The figures of docs/leagues.md: totals in the major leagues, and the other leagues' forecasts.

python benchmarks/leagues.py
"""

import numpy as np
import polars as pl
from harness import DATA

import priorline
from priorline.core.schema import MARGIN
from priorline.evaluation.scoring import calibration_slope, mean_of
from priorline.odds.margin import fair_chances

TOTAL = pl.col("home_score") + pl.col("away_score")
SEASONS = {"ncaam": (2016, 2022), "ncaaf": (2018, 2024), "wnba": (2021, 2026)}
FIRST_TOTALS, FIRST_SOCCER = 2016, 2018


def gap(games: pl.DataFrame, happened: pl.Expr, ours: pl.Expr, *prices: str) -> str:
    """Our log loss less the book's, on a market with two outcomes."""
    theirs = fair_chances(*(games[name] for name in prices), method="proportional")[0]
    won, chance = games.select(won=happened, chance=ours).cast(pl.Float64).to_numpy().T
    value, se = mean_of(np.log(np.where(won, theirs / chance, (1 - theirs) / (1 - chance))))
    return f"{value:+.4f} ({se:.4f})"


def distance(games: pl.DataFrame, difference: pl.Expr) -> str:
    return f"{games.select((difference**2).mean().sqrt()).item():.2f}"


def totals(league: str, **options: object) -> None:
    lines = next((DATA / "lines").glob(f"{league}.*"), None)
    file = DATA / "games" / f"{league}.csv"
    games = priorline.backtest(file, first=FIRST_TOTALS, games=True, lines=lines, **options)
    decided = games.filter(pl.col("total_line") != TOTAL)
    decided = decided.with_columns(pl.col("over_price", "under_price").fill_null(-110))
    over, chance = pl.col("total_line") < TOTAL, pl.col("p_over") / (1 - pl.col("p_total_push"))
    forecast, real = decided.select(forecast=chance.mean(), real=over.mean()).row(0)
    print(
        f"{league} totals{' with players' * bool(options)}: overs forecast {forecast:.1%}, real {real:.1%},",
        f"gap {gap(decided, over, chance, 'over_price', 'under_price')},",
        f"distance {distance(games, pl.col('total') - pl.col('total_line'))}",
    )


def sides(league: str) -> None:
    first, last = SEASONS[league]
    file = DATA / "games" / f"{league}.csv.gz"
    games = priorline.backtest(file, first=first, last=last, games=True, league=league).filter(MARGIN != 0)
    chance = pl.col("p_home") / (pl.col("p_home") + pl.col("p_away"))
    slope, se = calibration_slope(*(it.to_numpy() for it in games.select(chance, MARGIN > 0)))
    figures = [f"slope {slope:.2f} ({se:.2f})"]
    if games["home_moneyline"].count():
        figures.append(f"gap {gap(games, MARGIN > 0, chance, 'home_moneyline', 'away_moneyline')}")
    if games["home_spread"].count():
        figures.append(f"distance {distance(games, pl.col('margin') + pl.col('home_spread'))}")
    print(f"{league} {first}-{last}:", ", ".join(figures))


def soccer() -> None:
    """From scores alone, as a user's files."""

    def given(prefix: str) -> pl.Expr:
        side = pl.when(MARGIN > 0).then(f"{prefix}_home").when(MARGIN < 0).then(f"{prefix}_away")
        return side.otherwise(f"{prefix}_tie")

    peer, gaps = pl.read_csv(DATA / "peers" / "soccer.csv.gz", try_parse_dates=True), []
    for _, games in peer.group_by("league", maintain_order=True):
        results = games.select("season", "date", "home", "away", "home_score", "away_score")
        forecasts = priorline.backtest(results, first=FIRST_SOCCER, games=True, league="other")
        both = forecasts.join(games, ["date", "home", "away"])
        gaps.append(both.select((given("spi") / given("p")).log()).to_series())
    value, se = mean_of(pl.concat(gaps).to_numpy())
    print(f"soccer from {FIRST_SOCCER}: log loss above SPI's {value:+.4f} ({se:.4f})")


if __name__ == "__main__":
    for major in ("nfl", "nba", "nhl", "mlb"):
        totals(major)
        totals(major, players=DATA / "players" / major)
    for other in SEASONS:
        sides(other)
    soccer()
