"""Which prices can be taken, and which slips are caught."""

import datetime
import itertools

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from market.test_bets import DAY, GAME, MEAN, MONEYLINE, SPREAD, judge, quote
from market.world import prices, world

import priorline
from priorline import PriorlineWarning
from priorline.core.schema import GAME_KEY
from priorline.odds.prices import american_from_chance, decimal_from_american

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")

RECENT = world()[0].filter(season=2016)  # with no earlier season, the model has no weight
OTHERS = [quote(book=book) for book in "abc"]
few = settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def games(seen):
    seen()
    return RECENT


def at(hour, minute=0):
    return datetime.datetime.combine(DAY, datetime.time(hour, minute), datetime.UTC)


def staked(games, *quotes, **options):
    return judge(games, *quotes, **options).filter(pl.col("stake") > 0)


def test_a_book_that_is_absent_when_the_others_move_has_withdrawn(games):
    before = [quote(book=book, seen_at=at(12)) for book in "abcd"]
    after = [quote(-1.5, book=book, seen_at=at(12, 20)) for book in "abc"]
    with pytest.warns(PriorlineWarning, match="withdrawn"):
        assert staked(games, *before, *after).is_empty()
    assert staked(games, *before, *after, quote(book="d", seen_at=at(12, 20)))["book"].to_list() == ["d"]


def test_one_time_in_the_future_does_not_drop_the_other_books(games):
    current = [
        quote(error, book=book, seen_at=at(12)) for book, error in zip("abcd", (0, 0, 0, 1.5), strict=True)
    ]
    ahead = quote(book="e", seen_at=at(12) + datetime.timedelta(days=365))
    assert staked(games, *current, ahead)["book"].to_list() == ["d"]


def test_a_book_in_two_spellings_loses_its_old_price(games):
    others = [each | {"seen_at": at(12, 10)} for each in OTHERS]
    old, new = quote(1.5, book="Fan Duel", seen_at=at(12)), quote(book="fanduel", seen_at=at(12, 10))
    assert staked(games, *others, old).height == 1
    assert staked(games, *others, old, new).is_empty()


def test_a_postponed_game_is_named_and_the_rest_are_priced(games):
    postponed = quote(book="a", date=DAY + datetime.timedelta(400))
    with pytest.warns(PriorlineWarning, match="row 0.*not on the schedule"):
        assert staked(games, postponed, *OTHERS, quote(1.5, book="d")).height == 1


@pytest.mark.parametrize(
    ("columns", "options", "kept"),
    [
        ({"book": "d", "commission": 0.02}, {}, 0.98),
        ({"book": "d"}, {"commissions": {"D": 0.03}}, 0.97),
        ({"book": "Betfair"}, {}, 0.95),
    ],
)
def test_commission_comes_off_the_winnings(games, columns, options, kept):
    home = judge(games, *OTHERS, quote(2, **columns), **options).filter(side="home").row(0, named=True)
    assert decimal_from_american(home["price"]) - 1 == pytest.approx(
        kept * (decimal_from_american(quote(2)["home_moneyline"]) - 1)
    )
    assert "after fees" in home["reason"]


def test_other_books_inform_the_price_but_are_not_bet(games):
    priorline.settings(books=["D"], bankroll=2000)
    bet = staked(games, *OTHERS, quote(1.4, book="d"), quote(1.8, book="e")).row(0, named=True)
    assert (bet["book"], bet["books"], bet["stake"]) == ("d", 5, pytest.approx(2000 * bet["share"]))


def test_the_consensus_leans_to_the_book_with_the_low_margin(games):
    sharp = {"home_moneyline": american_from_chance(0.51), "away_moneyline": american_from_chance(0.51)}
    soft = {"home_moneyline": american_from_chance(0.55), "away_moneyline": american_from_chance(0.52)}
    home = judge(games, quote(book="a", **sharp), *(quote(book=book, **soft) for book in "bc")).filter(
        side="home"
    )
    assert 0.5 < (home["p_market"] / (1 - home["p_push"])).item() < 0.504


def test_the_lines_of_one_side_share_one_cap(games):
    def spread(line, error, book):
        return quote(book=book, home_spread=-line, **prices(MEAN - error, line, SPREAD))

    usual = [spread(0.5, 0, book) for book in "abc"]
    bets = staked(games, *usual, spread(-3.5, 2.2, "a"), spread(4.5, 1.7, "a"), bet_cap=0.01)
    assert (bets["market"].to_list(), bets["share"].sum()) == (["spread"] * 2, pytest.approx(0.01))


def test_the_users_own_news_does_not_make_a_bet_suspect(games):
    quotes = [quote(8, book=book) for book in "abc"] + [quote(9.2, book="d")]
    news = pl.DataFrame({"date": [DAY], "team": GAME["home"], "points": [8.0]})
    assert judge(games, *quotes).filter(side="home", book="d")["verdict"].item() == "suspect"
    assert staked(games, *quotes, adjust=news)["book"].to_list() == ["d"]


def test_a_price_with_no_value_is_never_called_suspect(games):
    assert set(judge(games, *(quote(8, book=book) for book in "abc"))["verdict"]) == {"thin"}


def board(edges, books, margin):
    """Agreeing books on each of the day's games, with prices in whole numbers."""
    rows = []
    for game, edge in zip(RECENT.filter(date=DAY).select(GAME_KEY).to_dicts(), edges, strict=False):
        line = round(2 * edge) / 2
        fair = prices(edge, 0, MONEYLINE, margin) | prices(edge, line, SPREAD, margin)
        row = game | {name: round(price) for name, price in fair.items()} | {"home_spread": -line}
        rows += [row | {"book": f"book {number}"} for number in range(books)]
    return rows


@few
@given(
    edges=st.lists(st.floats(-9, 9), min_size=6, max_size=6),
    books=st.integers(2, 6),
    margin=st.sampled_from([0.01, 0.024, 0.035]),
    columns=st.lists(st.sampled_from([*MONEYLINE, *SPREAD, "home_spread"]), min_size=6, max_size=6),
)
def test_a_flipped_sign_among_agreeing_books_never_earns_a_stake(games, edges, books, margin, columns):
    rows = board(edges, books, margin)
    for row, column in zip(rows[::books], columns, strict=True):
        row[column] *= -1
    assert staked(games, *rows).select("bet", "price", "ev").rows() == []


@few
@given(st.lists(st.tuples(*[st.integers(-22, 22)] * 2), min_size=6, max_size=6))
def test_nothing_is_staked_on_both_sides_of_a_line_at_one_book(games, boosts):
    rows = board([3, -5, 4.5, 6, -4, 7], 4, 0.02)
    for row, pair in zip(rows[::4], boosts, strict=True):
        for name, boost in zip([*MONEYLINE, *SPREAD], itertools.cycle(pair)):
            row[name] = american_from_chance(1 / decimal_from_american(row[name]) - 0.02 - boost / 500)
    bets = staked(games, *rows)
    assert not bets.select(*GAME_KEY, "book", "market", pl.col("line").abs()).is_duplicated().any()


def test_a_lost_sign_is_caught_by_its_books_margin_even_where_it_brings_the_book_into_line(games):
    def spread(line, book, price=-110):
        return quote(book=book, home_spread=line, home_spread_price=price, away_spread_price=-110)

    usual = [spread(-3.5, book) for book in "abc"]
    assert staked(games, *usual, spread(-4, "d", 110)).is_empty()
    assert staked(games, *usual, spread(-3, "d", 110)).is_empty()
