import datetime

import polars as pl
import pytest
from market.world import TOTAL, above, prices, world
from polars.testing import assert_frame_equal

import priorline
from priorline import PriorlineError, PriorlineWarning
from priorline.core.schema import GAME_KEY
from priorline.odds.prices import american_from_chance, decimal_from_american, implied_chance

DAY = datetime.date(2016, 4, 20)
GAME = (
    world()[1]
    .filter(date=DAY)
    .with_columns(mean=pl.col("edge") + pl.col("error"))
    .sort(pl.col("mean").abs())[0]
)
MEAN = GAME["mean"].item()
MONEYLINE, SPREAD = ["home_moneyline", "away_moneyline"], ["home_spread_price", "away_spread_price"]


def quote(error=0.0, **columns):
    """A moneyline from a book that rates the home side `error` points below the model."""
    return GAME.select(GAME_KEY).row(0, named=True) | prices(MEAN - error, 0, MONEYLINE) | columns


def judge(games, *quotes, **options):
    odds = pl.DataFrame(list(quotes))
    return priorline.bets(games, odds=odds, **{"as_of": DAY, "every_side": True} | options)


def home_side(games, *quotes, **options):
    return judge(games, *quotes, **options).filter(side="home").row(0, named=True)


@pytest.fixture
def games(seen):
    """Games whose past prices were poor, so that the model has earned a weight."""
    return seen(close_error=4.0)


def test_value_stake_and_worst_price_follow_from_the_blend(games):
    bet = home_side(games, quote(3), bankroll=1000, bet_cap=1, min_ev=0.02)
    decimal, at_risk = decimal_from_american(bet["price"]), 1 - bet["p_push"]
    assert bet["verdict"] == "bet"
    assert bet["p_market"] < bet["p"] < bet["p_model"] == pytest.approx(above(0, MEAN), abs=1e-4)
    assert bet["ev"] == pytest.approx(bet["p"] * decimal - at_risk)
    assert bet["stake"] == pytest.approx(1000 * bet["ev"] / (decimal - 1) / at_risk / 4, rel=1e-4)
    assert bet["p"] * decimal_from_american(bet["worst_price"]) - at_risk == pytest.approx(0.02)
    assert 0.5 < bet["p_positive"] < 0.9


def test_a_fair_price_is_no_bet_and_misses_come_on_request(games):
    assert judge(games, quote(1), every_side=False).is_empty()
    missed = judge(games, quote(1), every_side=False, misses=1)
    assert missed.select("side", "verdict", "stake").rows() == [("home", "thin", 0)]


def test_the_consensus_is_blended_and_the_best_price_is_bet(games):
    bet = home_side(games, quote(1, book="a"), quote(2.5, book="b"), quote(1.5, book="c"))
    assert (bet["book"], bet["books"], bet["price"]) == ("b", 3, pytest.approx(quote(2.5)["home_moneyline"]))
    assert bet["p_market"] == pytest.approx(home_side(games, quote(5 / 3))["p_market"], abs=0.005)


def test_a_boosted_price_is_judged_by_the_other_books(games):
    boosted = quote(
        book="b", home_moneyline=quote(2.5)["home_moneyline"], away_moneyline=quote()["away_moneyline"]
    )
    bet = home_side(games, quote(book="a"), boosted)
    assert (bet["verdict"], bet["book"], bet["p"]) == ("bet", "b", pytest.approx(bet["p_model"], abs=1e-3))


def test_books_that_agree_at_different_lines_give_no_bet(games):
    quotes = [
        quote(book=str(line), home_spread=-line, **prices(MEAN, line, SPREAD)) for line in (-3, 0.5, 4.5)
    ]
    spreads = judge(games, *quotes).filter(market="spread")
    assert spreads["p_market"].to_list() == pytest.approx(spreads["p_model"].to_list(), abs=1e-3)
    assert set(spreads["verdict"]) == {"thin"}


def test_bets_on_one_game_share_one_stake(games):
    both = judge(games, quote(3, home_spread=-1.5, **prices(MEAN - 3, 1.5, SPREAD)), bet_cap=1).filter(
        side="home"
    )
    assert (both["ev"] > 0.03).all()
    assert both["stake"].sum() == pytest.approx(home_side(games, quote(3), bet_cap=1)["stake"], rel=0.25)


def test_caps_hold_for_each_bet_and_each_day(games):
    placed = priorline.bets(games, as_of=DAY, bankroll=500, kelly=1, bet_cap=0.01, day_cap=0.015)
    assert placed["stake"].max() == pytest.approx(5)
    assert placed.group_by("date").agg(pl.col("stake").sum())["stake"].max() == pytest.approx(7.5)


@pytest.mark.filterwarnings("ignore:.*wrong sign")
@pytest.mark.parametrize(
    "quotes",
    [
        [quote(12)],
        [quote(home_moneyline=120, away_moneyline=120)],
        [quote(-1, book="a"), quote(4, book="b")],
        [quote(book="a"), quote(book="b"), quote(5, book="c")],
    ],
    ids=["far from the model", "no margin", "two books at odds", "far from other books"],
)
def test_an_unbelievable_price_is_shown_with_no_stake(games, quotes):
    shown = judge(games, *quotes, every_side=False).filter(side="home")
    assert shown.select("verdict", "stake").rows() == [("suspect", 0)]


def test_value_that_rests_on_the_prior_is_not_bet(seen):
    strongest = world()[1].filter(date=DAY).sort(pl.col("edge") + pl.col("error"))[-1]
    mean = (strongest["edge"] + strongest["error"]).item()
    offer = strongest.select(GAME_KEY).row(0, named=True) | prices(mean - 3, 0, MONEYLINE)
    assert home_side(seen(4.0), offer)["verdict"] == "bet"
    assert home_side(seen(4.0, prior_share=0.6), offer)["verdict"] == "fragile"


def test_in_a_market_with_no_history_the_model_has_no_say(games):
    totals = judge(games, quote(total_line=115.5, over_price=-110, under_price=-110)).filter(side="over")
    assert totals.select("weight", "verdict").rows() == [(0, "thin")]
    assert totals.select("p_model", "p").row(0) == pytest.approx((above(115.5, TOTAL), 0.5), abs=0.01)


def test_a_missing_price_is_never_assumed(games):
    assert judge(games, quote(3, away_moneyline=None), quote(home_moneyline=None, book="b")).select(
        "verdict", "stake"
    ).unique().rows() == [("one-sided", 0)]
    with pytest.warns(PriorlineWarning, match="spread without its home_spread or without any"):
        assert "spread" not in judge(games, quote(home_spread=7.5))["market"]


@pytest.mark.parametrize("book", ["a", None])
def test_a_book_is_never_played_against_itself(games, book):
    with pytest.warns(PriorlineWarning, match="several prices for one bet"):
        assert_frame_equal(
            judge(games, quote(3, book=book), quote(book=book)), judge(games, quote(book=book))
        )


def test_a_books_markets_may_come_on_rows_of_their_own(games):
    spread = {"home_spread": -0.5, **prices(MEAN, 0.5, SPREAD)}
    apart = judge(games, quote(3), quote(**dict.fromkeys(MONEYLINE), **spread), quote(3))
    assert_frame_equal(apart, judge(games, quote(3, **spread)))


@pytest.mark.parametrize(("others_agree", "verdict"), [(False, "bet"), (True, "fragile")])
def test_value_at_an_alternate_line_must_hold_at_the_books_own_prices_for_it(games, others_agree, verdict):
    def spread(book, error, line):
        return quote(book=book, home_spread=-line, **prices(MEAN - error, line, SPREAD))

    quotes = [*(spread(book, 0, 0.5) for book in "abc"), spread("c", 1.6, 6.5)]
    quotes += [spread(book, 1.5, 6.5) for book in "ab" if others_agree]
    assert judge(games, *quotes).filter(side="home", line=-6.5)["verdict"].item() == verdict


@pytest.mark.parametrize(("hour", "verdict"), [("10:10", "bet"), ("11:30", "suspect")])
def test_a_price_much_newer_than_the_consensus_may_have_the_news(games, hour, verdict):
    usual = [quote(book=book, seen_at="2016-04-20T10:00Z") for book in "ab"]
    assert home_side(games, *usual, quote(2, book="c", seen_at=f"2016-04-20T{hour}Z"))["verdict"] == verdict


def test_value_on_a_side_that_the_model_puts_far_lower_is_not_believed(seen):
    def verdict(error):
        books = [quote(error, book="a"), quote(error, book="b"), quote(error + 2, book="c")]
        return home_side(seen(), *books)["verdict"]

    assert (verdict(-3), verdict(-8)) == ("bet", "suspect")


def test_prices_that_lack_the_draw_are_not_taken_for_a_boost(games):
    short = {name: american_from_chance(0.45) for name in MONEYLINE}
    sides = judge(games, quote(book="a"), quote(book="b"), quote(book="c", **short)).filter(book="c")
    assert sides["ev"].min() < 0.15
    assert set(sides["verdict"]) == {"suspect"}


def test_in_a_market_with_no_history_a_book_out_of_line_is_bet(games):
    totals = [
        quote(book=book, total_line=line, over_price=-110, under_price=-110)
        for book, line in zip("abcd", (119.5, 119.5, 119.5, 121.5), strict=True)
    ]
    assert judge(games, *totals, every_side=False).select("side", "book", "verdict").rows() == [
        ("under", "d", "bet")
    ]


def test_a_draw_is_a_side_of_a_three_way_market(games):
    three_way = {
        name: american_from_chance(p)
        for name, p in zip([*MONEYLINE, "draw_moneyline"], (0.5, 0.48, 0.06), strict=True)
    }
    sides = judge(games, quote(**three_way))
    assert set(sides["side"]) == {"home", "away", "draw"}
    assert sides.select("p", "p_model", "p_push").sum().row(0) == pytest.approx((1, 1, 0))
    assert sides["ev"].to_list() == pytest.approx((sides["p"] / implied_chance(sides["price"]) - 1).to_list())


def test_a_game_that_has_started_gets_no_bet(games):
    with pytest.warns(PriorlineWarning, match="1 game that had already started"):
        assert judge(games, quote(3), as_of=DAY + datetime.timedelta(1)).is_empty()


def test_only_each_books_latest_fresh_price_counts(games):
    old, earlier, latest = (f"{moment}:00Z" for moment in ("2016-04-18T12", "2016-04-20T10", "2016-04-20T11"))
    with pytest.warns(PriorlineWarning, match="stale prices"):
        assert judge(games, quote(3, seen_at=old)).is_empty()
    assert home_side(games, quote(3, seen_at=old), max_age=48)["verdict"] == "bet"
    assert home_side(games, quote(3, seen_at=earlier), quote(seen_at=latest))["verdict"] == "thin"
    assert home_side(games, quote(3, seen_at=old, book="a"), quote(seen_at=latest, book="b"))["books"] == 1
    dawn = quote(3, seen_at="2016-04-20T05:00Z", book="a")
    assert home_side(games, dawn, quote(seen_at=latest, book="b"))["books"] == 1
    assert home_side(games, quote(3, seen_at=latest), quote(seen_at="2016-04-22T12:00Z"))["verdict"] == "bet"


@pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")
def test_missing_results_stop_the_bets(games):
    yesterday = pl.col("date") == DAY - datetime.timedelta(1)
    unreported = games.with_columns(pl.when(~yesterday).then(pl.col("home_score", "away_score")))
    unlisted = games.filter(~pl.col("date").is_between(DAY - datetime.timedelta(30), DAY, closed="left"))
    for known in (unreported, unlisted):
        assert judge(known, quote(3)).select("verdict", "stake").unique().rows() == [("stale", 0)]


def test_later_games_change_nothing(games):
    whole, cut = (
        priorline.bets(known, as_of=DAY, days=1, every_side=True)
        for known in (games, games.filter(pl.col("date") <= DAY))
    )
    assert_frame_equal(whole, cut)


@pytest.mark.parametrize(
    "option",
    [{"bankroll": 0}, {"bankroll": float("nan")}, {"kelly": 25}, {"day_cap": -1}, {"min_ev": 2}, {"days": 0}],
)
def test_senseless_limits_are_refused(games, option):
    with pytest.raises(PriorlineError, match=next(iter(option))):
        priorline.bets(games, as_of=DAY, **option)


@pytest.fixture
def games_file(games, tmp_path):
    games.write_parquet(tmp_path / "games.parquet")
    return tmp_path / "games.parquet"


@pytest.mark.parametrize(
    "row",
    ["{date},{home},{away},50,-110", "{date},{home},{away},0.0,1.9", "2016-09-01,{home},{away},-110,-110"],
)
def test_a_bad_row_of_odds_is_named_and_never_bet(run, games_file, tmp_path, row):
    odds = tmp_path / "odds.csv"
    odds.write_text(f"date,home,away,home_moneyline,away_moneyline\n{row.format(**quote())}\n")
    outcome = run("bets", games_file, "--odds", odds, "--as-of", DAY)
    assert "worth taking" not in outcome.out
    assert "line 2" in outcome.err.lower()


def test_the_command_prints_bets_or_says_there_are_none(run, games_file):
    command = ("bets", games_file, "--as-of", DAY, "--days", 1, "--bankroll", 1000)
    placed = run(*command, "--format", "csv").frame.filter(verdict="bet")
    assert f"{placed.height} of 24 prices" in run(*command).out
    assert f"{placed['stake'][0]:.2f}" in run(*command).out
    assert run(*command, "--min-ev", 0.5).out.startswith("No bets today")
    assert run("bets", games_file).out.startswith("No bets today")


@pytest.mark.filterwarnings("ignore:Prices on the spread")
@pytest.mark.parametrize("model", ["record", "strength"])
def test_swapping_the_sides_at_a_neutral_site_mirrors_the_answer(model):
    history = world(4.0)[0].filter(pl.col("season") >= 2015, pl.col("date") < DAY)

    def sides(home, away, sign):
        game = {"date": DAY, "home": home, "away": away}
        games = pl.concat([history, pl.DataFrame([game | {"season": 2016, "neutral": True}])], how="diagonal")
        books = {"a": (-150, 130), "b": (-150, 130), "c": (-125, 105)}
        odds = [
            game
            | {"book": book, "home_spread": -3 * sign}
            | dict(zip(MONEYLINE + SPREAD, moneylines[::sign] + (-105, -115)[::sign], strict=True))
            for book, moneylines in books.items()
        ]
        found = judge(games, *odds, model=model)
        team = pl.when(side="home").then("home").otherwise("away")
        return (
            found.with_columns(side=team)
            .drop("home", "away", "other_prices", "matchup")
            .sort("market", "side")
        )

    one_way = sides("Gulls", "Eels", 1)
    assert one_way["stake"].sum() > 0
    assert_frame_equal(one_way, sides("Eels", "Gulls", -1), abs_tol=1e-6)


@pytest.mark.parametrize(("lineup_sd", "verdict"), [(0.1, "bet"), (2.0, "doubtful")])
def test_a_large_disagreement_with_a_star_in_doubt_is_no_bet(seen, lineup_sd, verdict):
    games = seen(close_error=4.0, lineup_sd=lineup_sd, player_news=False)
    side = home_side(games, quote(2.5))
    assert (side["verdict"], side["stake"] > 0) == (verdict, verdict == "bet")
