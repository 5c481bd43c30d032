"""What past bets claimed and paid. As a script, it rewrites the tables of docs/betting.md."""

import datetime
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import shin
from harness import DATA, IMPORT, PRIORLINE, Row, best_processes, best_time, league_file
from pages import Table, write_tables
from scipy.special import ndtr

import priorline
from priorline.arrays import Floats
from priorline.core.league import MAJOR_LEAGUES, get_league
from priorline.core.schema import MARGIN
from priorline.evaluation.scoring import log_loss, mean_of
from priorline.market.weights import SHIPPED
from priorline.odds.margin import METHODS, fair_chances, remove_margin
from priorline.odds.prices import american_from_chance

FIRST = 2016
CLOSING = [(league, "close") for league in MAJOR_LEAGUES]
OPENING = [("nhl", "open"), ("mlb", "open")]
BOOKS, BOOKS_SEASON = DATA / "books" / "nba.csv.gz", 2024
LONG_SHOT = 0.2


@cache
def games_of(league: str) -> pl.DataFrame:
    lines = list((DATA / "lines").glob(f"{league}.csv*")) or None
    return priorline.load(league_file(league), lines=lines).drop_nulls("home_score")


@cache
def replay(league: str, at: str, rule: str = "blend", inputs: str = "all") -> pl.DataFrame:
    """A row for each market, and the total last."""
    naive = 0.05 if rule == "naive" else None
    report = priorline.backtest_bets(
        games_of(league), first=FIRST, at=at, naive=naive, inputs=inputs, by="market"
    )
    return report.filter(rule=rule)


@cache
def replay_books(case: str) -> pl.DataFrame:
    players = DATA / "players" / "nba" if case == "With players" else None
    return priorline.backtest_bets(
        games_of("nba"), first=BOOKS_SEASON, last=BOOKS_SEASON, odds=BOOKS, players=players, by="market"
    )


def figures(row: dict[str, Any]) -> dict[str, str]:
    forms = {
        "Claimed": "{claimed_ev:+.1%}",
        "CLV": "{clv:+.1%} ± {clv_se:.1%}",
        "Return (95% interval)": "{roi:+.1%} ({roi_low:+.1%} to {roi_high:+.1%})",
        "Bankroll": "{growth:+.0%}",
        "Drawdown": "{drawdown:.0%}",
    }
    return {"Market": row["market"], "Games": f"{row['games']:,}", "Bets": f"{row['bets']:,}"} | {
        name: form.format_map(row) if row["clv_se"] is not None else "" for name, form in forms.items()
    }


def books_table() -> Table:
    return [
        {"Case": case} | figures(row)
        for case in ("All books", "With players")
        for row in replay_books(case).iter_rows(named=True)
    ]


def replay_table(cases: list[tuple[str, str]], **choices: str) -> Table:
    """Opening prices are shown by market."""
    return [
        {"League": league.upper(), "At": at} | figures(row)
        for league, at in cases
        for row in replay(league, at, **choices).iter_rows(named=True)
        if at == "open" or row["market"] == "all"
    ]


def confidence_table() -> Table:
    """The stated chance that a bet's value is positive, against how often the close said so."""
    cases = {f"{league.upper()} openers": (league, {"first": FIRST, "at": at}) for league, at in OPENING}
    cases["NBA books"] = ("nba", {"first": BOOKS_SEASON, "last": BOOKS_SEASON, "odds": BOOKS})
    return [
        {
            "Prices": name,
            "Mean `p_positive`": f"{bets['p_positive'].mean():.0%}",
            "Beat the close": f"{(bets['clv'] > 0).mean():.0%}",
        }
        for name, (league, choices) in cases.items()
        for bets in [priorline.backtest_bets(games_of(league), games=True, **choices)]
    ]


def weight_table() -> Table:
    """The latest weights of the strength model."""
    rows = []
    for league in MAJOR_LEAGUES:
        shipped = pl.read_csv(get_league(league).file(SHIPPED).read_bytes(), infer_schema_length=None)
        for (hours, market), own in (
            shipped.filter(model="strength")
            .sort("hours", "main_market", "season")
            .partition_by("hours", "main_market", as_dict=True)
            .items()
        ):
            latest = {
                inputs: f"{weight:.2f} ± {sd:.2f}"
                for inputs, weight, sd in own["inputs", "weight", "weight_sd"].rows()
            }
            names = {"all": "Weight", "players": "With news of players", "scores": "Scores alone"}
            labels = {"League": league.upper(), "Hours ahead": f"{hours:g}", "Market": market}
            rows.append(labels | {name: latest.get(inputs, "") for inputs, name in names.items()})
    return rows


def losses(p_home: Floats, games: pl.DataFrame) -> Floats:
    home_won = games.select(MARGIN > 0).to_numpy().ravel()
    return log_loss(np.column_stack([1 - p_home, p_home]), home_won.astype(int))


def margin_table() -> Table:
    """On closing moneylines before 2016, all four leagues together."""
    games = pl.concat(map(games_of, MAJOR_LEAGUES)).filter(pl.col("season") < FIRST, MARGIN != 0)
    games = games.drop_nulls(["home_moneyline", "away_moneyline"])
    fair = {
        method: fair_chances(games["home_moneyline"], games["away_moneyline"], method=method)
        for method in METHODS
    }
    long_shots = fair["proportional"] < LONG_SHOT
    won = games.select(home=MARGIN > 0, away=MARGIN < 0).to_numpy().T[long_shots]
    return [
        {
            "Method": method,
            f"Log loss less proportional's, {games.height:,} games": "{:+.5f} ± {:.5f}".format(
                *mean_of(losses(chances[0], games) - losses(fair["proportional"][0], games))
            ),
            f"Won less expected, {len(won):,} long shots": "{:+.1%} ± {:.1%}".format(
                *mean_of(won - chances[long_shots])
            ),
        }
        for method, chances in fair.items()
    ]


def crowded_day(folder: Path, games: int = 1000, days: int = 11) -> list[object]:
    """The arguments of `bets` on a made-up league's last day, with four books' moneylines and spreads."""
    random = np.random.default_rng(0)
    strength = random.normal(0, 5, 2 * games)
    home, away = np.array([random.permutation(2 * games) for _ in range(days)]).reshape(-1, 2).T
    edge, day = strength[home] - strength[away] + 2, datetime.date(2025, 11, 11)
    dates = [day - datetime.timedelta(back) for back in reversed(range(days)) for _ in range(games)]
    fixtures = pl.DataFrame({"date": dates, "home": home, "away": away, "edge": edge})
    fixtures = fixtures.with_columns(pl.format("Team {}", side).alias(side) for side in ("home", "away"))
    scores = {"home_score": random.normal(70 + edge / 2, 8), "away_score": random.normal(70 - edge / 2, 8)}
    played = {name: pl.when(pl.col("date") < day).then(pl.Series(it).round()) for name, it in scores.items()}
    fixtures.drop("edge").with_columns(**played).write_csv(folder / "games.csv")

    odds = fixtures.filter(date=day).join(pl.DataFrame({"book": list("ABCD")}), how="cross")
    view = random.normal(odds["edge"], 0.6)
    chance = ndtr(view / 11).clip(0.05, 0.95)
    odds.drop("edge").with_columns(
        home_moneyline=american_from_chance(chance + 0.02).round(),
        away_moneyline=american_from_chance(1.02 - chance).round(),
        home_spread=-(2 * view).round() / 2,
        home_spread_price=-110,
        away_spread_price=-110,
    ).write_csv(folder / "odds.csv")
    return ["bets", folder / "games.csv", "--as-of", day, "--odds", folder / "odds.csv"]


def speeds() -> Iterator[Row]:
    season = ("--from", BOOKS_SEASON, "--to", BOOKS_SEASON)
    replaying = ["backtest", league_file("nba"), "--lines", DATA / "lines" / "nba.csv.gz", *season]
    with tempfile.TemporaryDirectory() as folder:
        commands = (
            [*PRIORLINE, *replaying, "--bets", "--odds", BOOKS],
            [*PRIORLINE, *crowded_day(Path(folder))],
        )
        imports, *runs = best_processes(IMPORT, *commands, repeats=3)
    cases = ("A season of NBA books replayed", 20), ("`bets` on 1,000 games of one day", 10)
    for (what, most), run in zip(cases, runs, strict=True):
        ratio = run.seconds / imports.seconds
        yield Row(f"{what}, against the bare imports", f"{ratio:.1f}x", f"< {most}x", ratio < most)

    implied = 1.05 * np.random.default_rng(0).dirichlet([8, 5, 6], 20_000)
    ours = best_time(lambda: remove_margin(implied.T, "shin"))
    theirs = best_time(
        lambda: [shin.calculate_implied_probabilities(odds) for odds in (1 / implied).tolist()]
    )
    yield Row("Shin's method on 20,000 three-way games, against the shin package", f"{theirs / ours:.0f}x")


def measure() -> Iterator[Row]:
    early = [(f"{league.upper()} at the open", replay(league, at), 0.015) for league, at in OPENING]
    for case, report, least in [("NBA books", replay_books("All books"), 0.025), *early]:
        total = report.row(-1, named=True)
        met = total["bets"] >= 500 and total["clv"] >= max(least, total["claimed_ev"] - 0.01)
        target = f">= {least:.1%} and the claim less 1 point, on >= 500 bets"
        yield Row(f"{case}: closing-line value", "{clv:+.2%} on {bets:,} bets".format(**total), target, met)
    for league, at in CLOSING:
        share = replay(league, at)["share_bet"][-1] or 0
        yield Row(f"{league.upper()} at the close: games bet", f"{share:.2%}", "< 5%", share < 0.05)
    yield from speeds()


if __name__ == "__main__":
    write_tables(
        "betting.md",
        books=books_table(),
        replay=replay_table(OPENING + CLOSING),
        naive=replay_table(CLOSING, rule="naive", inputs="scores"),
        confidence=confidence_table(),
        weights=weight_table(),
        margin=margin_table(),
    )
    for row in measure():
        print(*row, sep=" | ")
