import datetime
import itertools

import polars as pl
import pytest

import priorline
from priorline import Ledger, PriorlineError
from priorline.core.bets import Future
from priorline.market.futures import FuturePrice, SimulatedChance, consensus_chances, valued
from priorline.market.rules import Rules
from priorline.odds.prices import american_from_chance

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")

TRUE = {"A": 0.5, "B": 0.3, "C": 0.15, "D": 0.05}
TITLES = {Future(team, "title"): SimulatedChance(chance, field="title") for team, chance in TRUE.items()}


def book(name, power=0.85, teams=TRUE):
    return [
        FuturePrice(Future(team, "title"), american_from_chance(TRUE[team] ** power), name) for team in teams
    ]


def values(quotes, simulated=TITLES):
    return valued(quotes, consensus_chances(quotes, simulated), simulated, Rules())


def test_a_many_way_margin_comes_off():
    prices = values(book("East"))
    assert prices["p_market"].to_list() == pytest.approx(list(TRUE.values()))
    assert prices["p"].to_list() == pytest.approx(list(TRUE.values()))
    assert (prices["ev"] < 0).all()
    assert prices["share"].sum() == 0


def test_part_of_a_field_shows_no_margin_and_earns_no_stake():
    assert values(book("East", teams="AB"))["p_market"].count() == 0
    prices = values(book("East", power=1.3))  # these add up to less than 1, so a team must be missing
    assert prices["p_market"].count() == 0
    assert prices["ev"].min() > 0.05
    assert prices["share"].sum() == 0


def test_the_simulation_moves_the_market_a_little_and_chances_still_add_up():
    simulated = dict(
        zip(TITLES, (SimulatedChance(p, field="title") for p in (0.2, 0.6, 0.15, 0.05)), strict=True)
    )
    prices = values(book("East"), simulated)
    assert prices["p"].sum() == pytest.approx(1)
    assert 0.3 < prices["p"][1] < 0.36


def test_a_book_out_of_line_gets_half_the_usual_stake():
    prices = values([*book("East"), *book("West"), FuturePrice(Future("B", "title"), 300, "North")])
    assert prices["ev"][-1] == pytest.approx(0.3 * 4 - 1)
    assert prices["share"].to_list() == pytest.approx([0] * 8 + [0.5 * 0.25 * 0.2 / 3])
    assert values([*book("East"), FuturePrice(Future("A", "title"), 900, "North")])["share"].sum() == 0


def round_robin(teams, unplayed):
    """Each team hosts each other once, and the one listed earlier wins."""
    pairs = list(itertools.permutations(teams, 2))[::-1]
    rows = [
        (datetime.date(2024, 8, 10) + datetime.timedelta(250 * number // len(pairs)), home, away, *score)
        for number, (home, away) in enumerate(pairs)
        for score in [(2, 0) if teams.index(home) < teams.index(away) else (0, 2)]
    ]
    games = pl.DataFrame(rows, ["date", "home", "away", "home_score", "away_score"], orient="row")
    played = pl.int_range(pl.len()) < pl.len() - unplayed
    return games.with_columns(pl.when(played).then(pl.col("home_score", "away_score")))


def test_futures_are_the_simulations_chances_until_a_list_is_given():
    model = priorline.fit(round_robin("ABCD", unplayed=9), as_of="2024-10-01")
    odds = model.simulate().sort("team")
    alone = model.price(["A title", "A no title", "B wins over 2.5", "B wins under 2.5"])
    assert alone["p"][:2].to_list() == pytest.approx([odds["title"][0], 1 - odds["title"][0]])
    assert alone["p"][2:].sum() == pytest.approx(1)
    listed = pl.DataFrame(
        {"Team": list("ABCD"), "Market": "title", "Odds": ["-150", "+200", "5/1", "+15000"]}
    )
    prices = model.price(odds=listed)
    assert prices["p_market"].sum() == pytest.approx(1) == prices["p"].sum()
    assert model.price("C title", odds=listed).row(0) == prices.row(2)
    decimals = listed.with_columns(Odds=pl.Series([5 / 3, 3, 6, 151]))
    assert model.price(odds=decimals)["p"].to_list() == pytest.approx(prices["p"].to_list())
    with pytest.raises(PriorlineError, match="no division to bet on"):
        model.price("A division")
    with pytest.raises(PriorlineError, match="is a bet on a game"):
        model.price(odds=listed.drop("Market"))


def test_the_ledger_settles_futures_when_the_standings_prove_them(tmp_path):
    teams, path = [f"Club {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"], tmp_path / "games.csv"
    first, second, *_, last = teams
    round_robin(teams, unplayed=5).write_csv(path)
    bets = [f"{first} title", f"{last} title", f"{last} relegated", f"{second} no top four"]
    for bet in [*bets, f"{first} points over 113.5", f"{second} wins under 36"]:
        Ledger().add(path, bet, price=200, stake=10, date="2024-08-10", league="epl")
    assert Ledger().list()["result"].to_list() == ["open", "lost", "won", "lost", "open", "open"]
    round_robin(teams, unplayed=0).write_csv(path)
    assert Ledger().list()["profit"].to_list() == [20, -10, 20, -10, 20, 0]


def test_a_title_stays_open_where_the_rules_are_not_known():
    bet = Ledger().add(round_robin("ABCD", unplayed=0), "A title", price=200, stake=10, date="2024-08-10")
    assert bet["result"].item() == "open"
    assert "--result" in bet["reason"].item()


def test_a_real_series_is_priced_and_settled(shared):
    games = shared / "data" / "games" / "nba.csv"
    model = priorline.fit(games, as_of="2024-06-08")  # Boston leads Dallas 1-0, and wins 4-1
    scores = [f"{team} series 4-{lost}" for team in ("Celtics", "Mavericks") for lost in range(4)]
    winner, *exact = model.price(["Celtics series", *scores])["p"]
    assert (sum(exact[:4]), sum(exact), exact[4]) == pytest.approx((winner, 1, 0))
    with pytest.raises(PriorlineError, match="series 4-2"):
        model.price("Celtics series 3-1")
    placed = {
        ("Celtics series 4-1", "2024-06-08"): "won",
        ("Celtics series 4-2", "2024-06-08"): "lost",
        ("Mavericks series", "2024-06-08"): "lost",
        ("Mavericks series", "2024-05-23"): "won",
        ("Mavericks conference", "2024-01-01"): "won",
        ("Celtics wins over 63.5", "2023-11-01"): "won",
    }
    for (bet, day), result in placed.items():
        assert Ledger().add(games, bet, price=100, stake=1, date=day)["result"].item() == result
