"""Files of odds that list bets in words."""

import itertools

import numpy as np
import polars as pl
import pytest
from market.test_bets import DAY
from market.test_current_offers import RECENT
from scipy.optimize import minimize

import priorline
from priorline import PriorlineWarning
from priorline.odds.prices import american_from_decimal, decimal_from_american

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")

GAMES = RECENT.with_columns(total_line=120.5, over_price=-110.0, under_price=-110.0)
(HOME, AWAY), (OTHER, _) = GAMES.filter(date=DAY).select("home", "away").rows()[:2]


@pytest.fixture
def model(seen):
    seen()
    return priorline.fit(GAMES, as_of=DAY)


def worth(model, bet, ev):
    """The bet at the price that has this value by `price`."""
    fair = model.price(bet)["fair_price"][-1]
    return {"bet": bet, "price": american_from_decimal(decimal_from_american(fair) * (1 + ev)), "book": "a"}


def judge(model, *rows, **options):
    return model.bets(odds=pl.DataFrame(list(rows)), every_side=True, **options)


def test_any_bet_has_the_value_that_price_gives_it(model):
    bets = [
        f"{HOME} -9.25",
        f"{HOME} team over 66.5",
        f"{AWAY} by 1-6",
        f"{HOME} + {AWAY} at {HOME} over 120.5",
        f"6-point teaser: {HOME} -3 + {OTHER} +1",
    ]
    rows = [worth(model, bet, -0.03) for bet in bets]
    found = judge(model, *rows)
    assert sorted(found["bet"]) == sorted(bets)
    for row in rows:
        expected = model.price(row["bet"], at=row["price"]).row(-1, named=True)
        assert found.filter(bet=row["bet"]).select("p", "ev").row(0) == pytest.approx(
            (expected["p"], expected["ev"]), abs=1e-5
        )


def test_a_parlay_and_its_leg_are_staked_as_brute_force_would(model):
    first, second = f"{HOME} -9.5", f"{OTHER} -9.5"
    rows = [worth(model, first, 0.1), worth(model, f"{first} + {second}", 0.25)]
    found = judge(model, *rows, kelly=1, bet_cap=1, day_cap=1).sort("price")
    (p, q), (single, parlay) = (
        model.price([first, second])["p"][:2],
        map(decimal_from_american, found["price"]),
    )

    def loss(stakes):
        return -sum(
            (p if a else 1 - p)
            * (q if b else 1 - q)
            * np.log1p(stakes @ [a * single - 1, a * b * parlay - 1])
            for a, b in itertools.product((0, 1), repeat=2)
        )

    best = minimize(loss, [0.01, 0.01], bounds=[(0, 0.4)] * 2, tol=1e-14).x
    assert best.min() > 0.001
    assert found["share"].to_list() == pytest.approx(best, abs=1e-4)


def test_a_bad_row_is_named_and_the_rest_are_priced(model):
    wrong = [{"bet": bet, "price": -110.0, "book": "a"} for bet in ("Nobody -3", f"{HOME} on 2017-01-01")]
    with pytest.warns(PriorlineWarning) as notices:
        found = judge(model, *wrong, worth(model, f"{HOME} team over 66.5", 0.12))
    assert found["verdict"].to_list() == ["bet"]
    assert all(f"row {row}" in " ".join(str(each.message) for each in notices) for row in (0, 1))


def test_a_list_with_both_sides_is_its_own_market(model):
    rows = [
        {"bet": f"{team} {line}", "price": price, "book": book}
        for book in "abc"
        for team, line, price in ((HOME, "-12.5", -110), (AWAY, "+12.5", -110))
    ]
    assert judge(model, *rows)["p"].to_list() == pytest.approx([0.5, 0.5], abs=1e-4)


def test_a_parlay_with_no_market_or_too_good_a_price_gets_no_stake(seen, model):
    parlay = f"{HOME} + {AWAY} at {HOME} over 120.5"
    assert judge(model, worth(model, parlay, 0.6)).select("verdict", "stake").rows() == [("suspect", 0)]
    no_totals = judge(priorline.fit(RECENT, as_of=DAY), worth(model, parlay, 0.1))
    assert no_totals.select("verdict", "stake", "p").rows() == [("one-sided", 0, None)]


def test_a_future_and_a_parlay_are_advised_and_recorded(run, shared, tmp_path):
    prices = {"North": (-110, -110), "West": (-115, -105), "South": (145, -175)}
    lines = [
        f"Bills wins {side} 12.5,{price},{book}"
        for book, pair in prices.items()
        for side, price in zip(("over", "under"), pair, strict=True)
    ]
    (odds := tmp_path / "list.csv").write_text(
        "\n".join(["Bet,Odds,Book", *lines, "Bills + Steelers,+135,South"])
    )
    games = shared / "data/games/nfl.csv"
    options = ("--as-of", "2025-10-09", "--bankroll", 1000, "--format", "csv")
    advised = run("bets", games, "--odds", odds, *options).frame
    assert {("Bills wins over 12.5", "South"), ("Bills + Steelers", "South")} <= set(
        advised["bet", "book"].rows()
    )
    number = advised.filter(market="parlay")["number"].item()
    assert run("take", number, "--format", "csv").frame["result"][0] == "lost"
    assert not run("take", advised.filter(market="future")["number"][0]).failed
