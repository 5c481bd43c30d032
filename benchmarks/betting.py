"""What the bets claimed and paid from 2016 on. As a script, it rewrites the tables of docs/betting.md."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import polars as pl
import shin
from harness import DATA, Row, best_time
from pages import Table, write_tables

import priorline
from priorline.arrays import Floats
from priorline.core.league import MAJOR_LEAGUES, get_league
from priorline.core.schema import MARGIN
from priorline.evaluation.scoring import Estimate, log_loss, mean_of
from priorline.market.blend import BLEND_ODDS, past_offers
from priorline.market.offers import chance
from priorline.market.weights import SHIPPED, with_weights
from priorline.odds.margin import METHODS, fair_chances, remove_margin

FIRST = 2016
CASES = [*((league, "close") for league in MAJOR_LEAGUES), ("nhl", "open"), ("mlb", "open")]
LONG_SHOT = 0.2


@cache
def games_of(league: str) -> pl.DataFrame:
    return priorline.load(DATA / "games" / f"{league}.csv").drop_nulls("home_score")


@cache
def replay(league: str, at: str, rule: str = "blend", inputs: str = "all") -> dict[str, Any]:
    naive = 0.05 if rule == "naive" else None
    report = priorline.backtest_bets(games_of(league), first=FIRST, at=at, naive=naive, inputs=inputs)
    return report.filter(rule=rule).row(-1, named=True)


def losses(p_home: Floats, games: pl.DataFrame) -> Floats:
    home_won = games.select(MARGIN > 0).to_numpy().ravel()
    return log_loss(np.column_stack([1 - p_home, p_home]), home_won.astype(int))


@cache
def blend_gap(league: str, at: str) -> Estimate:
    """The blend's log loss less that of the moneyline that it was blended with."""
    model = priorline.fit(games_of(league)).forecaster
    offers = past_offers(model, FIRST, model.snapshot.season, at).filter(MARGIN != 0, market="moneyline")
    offers = with_weights(offers.drop_nulls("gap"), model, "strength", at)
    blend, market = offers.select(blend=chance(BLEND_ODDS), market=chance(pl.col("market_odds"))).to_numpy().T
    return mean_of(losses(blend, offers) - losses(market, offers))


def interval(total: dict[str, Any]) -> str:
    return "{roi:+.1%} ({roi_low:+.1%} to {roi_high:+.1%})".format(**total)


def replay_table(cases: list[tuple[str, str]], **choices: str) -> Table:
    figures = {
        "Games bet": "{share_bet:.1%}".format_map,
        "Claimed": "{claimed_ev:+.1%}".format_map,
        "Return (95% interval)": interval,
        "CLV": "{clv:+.1%}".format_map,
        "Bankroll": "{growth:+.0%}".format_map,
        "Worst fall": "{drawdown:.0%}".format_map,
    }
    return [
        {"League": league.upper(), "At": at, "Games": f"{total['games']:,}", "Bets": f"{total['bets']:,}"}
        | {name: text(total) if total["bets"] else "" for name, text in figures.items()}
        for league, at in cases
        for total in [replay(league, at, **choices)]
    ]


def confidence_table() -> Table:
    """At the open, the stated chance that a bet's value is positive, against how often the close said so."""
    listed = {
        league: priorline.backtest_bets(games_of(league), first=FIRST, at=at, games=True)
        for league, at in CASES[4:]
    }
    return [
        {
            "League": league.upper(),
            "Mean `p_positive`": f"{bets['p_positive'].mean():.0%}",
            "Beat the close": f"{(bets['clv'] > 0).mean():.0%}",
        }
        for league, bets in listed.items()
    ]


def weight_table() -> Table:
    shipped = pl.concat(
        pl.read_csv(get_league(code).file(SHIPPED).read_bytes()).with_columns(league=pl.lit(code))
        for code in MAJOR_LEAGUES
    ).filter(market="moneyline")
    latest = {row[:4]: "{:.2f} ± {:.2f}".format(*row[7:9]) for row in shipped.sort("season").iter_rows()}
    return [
        {
            "League": league.upper(),
            "At": at,
            "Weight": latest[league, "strength", "all", at],
            "Scores alone": latest[league, "strength", "scores", at],
            "Record model": latest[league, "record", "scores", at],
            "Blend's log loss less the line's": "{:+.5f} ± {:.5f}".format(*blend_gap(league, at)),
        }
        for league, at in CASES
    ]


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


def measure() -> Iterator[Row]:
    for league, at in CASES:
        total, gap, case = replay(league, at), blend_gap(league, at).value, f"{league.upper()} at the {at}"
        if total["bets"]:
            honest = total["roi_low"] <= total["claimed_ev"] <= total["roi_high"]
            yield Row(
                f"{case}: claimed return", f"{total['claimed_ev']:+.1%}", f"in {interval(total)}", honest
            )
        most = 0.0005 if at == "close" else 0
        yield Row(f"{case}: blend's log loss less the line's", f"{gap:+.5f}", f"< {most}", gap < most)
        if at == "close":
            share = total["share_bet"] or 0
            yield Row(f"{case}: games bet", f"{share:.2%}", "< 5%", share < 0.05)
        else:
            met = total["bets"] >= 500 and total["clv"] >= max(0.015, total["claimed_ev"] - 0.01)
            target = ">= 1.5% and the claim less 1 point, on >= 500 bets"
            yield Row(
                f"{case}: closing-line value", "{clv:+.2%} on {bets:,} bets".format(**total), target, met
            )

    implied = 1.05 * np.random.default_rng(0).dirichlet([8, 5, 6], 20_000)
    ours = best_time(lambda: remove_margin(implied.T, "shin"))
    theirs = best_time(
        lambda: [shin.calculate_implied_probabilities(odds) for odds in (1 / implied).tolist()]
    )
    yield Row("Shin's method on 20,000 three-way games, against the shin package", f"{theirs / ours:.0f}x")


if __name__ == "__main__":
    write_tables(
        "betting.md",
        replay=replay_table(CASES),
        naive=replay_table(CASES[:4], rule="naive", inputs="scores"),
        confidence=confidence_table(),
        weights=weight_table(),
        margin=margin_table(),
    )
    for row in measure():
        print(*row, sep=" | ")
