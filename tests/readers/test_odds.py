"""Prices, and the files that are joined to known games."""

import datetime

import polars as pl
import pytest

from priorline.core.schema import QUOTES
from priorline.errors import PriorlineError, PriorlineWarning
from priorline.readers.lines import listed_prices, parse_price
from priorline.readers.read import join_lines, read_forecasts, read_games, read_quotes
from priorline.readers.tables import read_fields
from priorline.readers.views import read_views

pytestmark = pytest.mark.filterwarnings("error")

HEADER = "date,home,away,home_moneyline,away_moneyline"
PRICES = ("home_moneyline", "away_moneyline")


@pytest.fixture(scope="module")
def games():
    text = """date,game_number,home,away,home_score,away_score,home_spread,home_spread_price,start_time
2024-09-08,1,KC,BUF,20,17,-3,-105,2024-09-08T17:00Z
2024-09-15,1,BUF,KC,,,,,
2024-09-22,1,GB,KC,,,,,
2024-09-22,2,GB,KC,,,,,"""
    return read_games(text.encode(), league="nfl")


@pytest.mark.parametrize(
    ("typed", "american"),
    [
        ("-150,+130", (-150, 130)),
        ('"-2,400","1,300"', (-2400, 1300)),
        ("1.5,3", (-200, 200)),
        ("2,2", (100, 100)),
        ("1.01,101", (-10_000, 10_000)),
        ("4/6,5/4", (-150, 125)),
        ("EVEN,-120", (100, -120)),
        ("60c,40¢", (-150, 150)),
        ("0.8,0.25", (-400, 300)),
        ("900,900", (900, 900)),
        ("-150,", (-150, None)),
    ],
)
def test_prices_however_quoted_become_american(games, save, typed, american):
    quotes = read_quotes(games, save(HEADER, f"2024-09-15,Bills,Kansas City,{typed}"))
    assert quotes.schema == QUOTES
    assert quotes.select("home", "away", "game_number", *PRICES).row(0) == ("BUF", "KC", 1, *american)


def test_quotes_keep_their_costs_and_place_and_skip_an_unknown_game(games, save):
    path = save(
        f"{HEADER},fee,commission,book,time",
        "2024-09-15,BUF,KC,50c,50c,0.08,,Big Book,7:30 PM ET",
        "2024-09-16,BUF,KC,-110,-110,,,North,",
        "2024-09-15,BUF,KC,-120,110,,2%,BIGBOOK,16:30 PT",
    )
    with pytest.warns(PriorlineWarning, match="Skipped.*line 3"):
        quotes = read_quotes(games, path)
    assert quotes.select("home_moneyline", "fee", "commission", "book", "place").rows() == [
        (100, 0.08, None, "Big Book", f"{path}, line 2"),
        (-120, None, 0.02, "Big Book", f"{path}, line 4"),
    ]
    assert set(quotes["start_time"]) == {datetime.datetime(2024, 9, 15, 23, 30, tzinfo=datetime.UTC)}


@pytest.mark.parametrize(
    "typed", ["-50,120", "-300,50", "0,-110", "1,2.5", "0.9,2.1", "45,55", "1.1,1.2", "1e99,-110"]
)
def test_an_impossible_price_is_named_and_emptied(games, save, typed):
    with pytest.warns(PriorlineWarning, match=r"line 2: .*impossible"):
        assert None in read_quotes(games, save(HEADER, f"2024-09-15,BUF,KC,{typed}")).select(PRICES).row(0)
    with pytest.warns(PriorlineWarning, match=r"line 2: .*impossible"):
        assert None in read_games(save(HEADER, f"2024-09-15,A,B,{typed}")).select(PRICES).row(0)


def test_one_typed_price():
    assert [parse_price(text) for text in ("-150", "+130", "1.5", "3", "4/6", "evens", "60c")] == [
        -150,
        130,
        -200,
        200,
        -150,
        100,
        -150,
    ]
    for text in ("50", "+5", "-99", "1", "0.9", "0", "", "nan", "3/0", "100c"):
        with pytest.raises(PriorlineError):
            parse_price(text)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("2024-09-16,BUF,KC", "not on the schedule. The nearest is KC at BUF on 2024-09-15"),
        ("2024-09-15,KC,BUF", "not on the schedule. The nearest is KC at BUF on 2024-09-15"),
        ("2024-09-15,BUF,GB", "do not meet"),
        ("2024-09-15,Bils,KC", "Unknown team 'Bils'.*Buffalo Bills"),
        ("2024-09-22,GB,KC", "doubleheader"),
    ],
)
def test_odds_on_a_game_not_on_the_schedule_are_refused(games, save, game, message):
    with pytest.raises(PriorlineError, match=f"line 2: .*{message}"):
        read_quotes(games, save(HEADER, f"{game},-110,-110"))


def test_books_times_and_misspelt_columns(games, save):
    path = save(f"{HEADER},book,seen_at,sprd", "2024-09-15,BUF,KC,-110,-110,Acme,2024-09-15 09:00-04:00,3")
    with pytest.warns(PriorlineWarning, match="not used: sprd"):
        quote = read_quotes(games, path).select("book", "seen_at").row(0)
    assert quote == ("Acme", datetime.datetime(2024, 9, 15, 13, tzinfo=datetime.UTC))


def test_joined_lines_replace_a_whole_market_with_the_last_before_the_start(games, save):
    path = save(
        "date,home,away,home_spread,seen_at",
        "2020-09-08,KC,BUF,-9,",
        "2024-09-08,KC,BUF,-20,2024-09-08T18:00Z",
        "2024-09-08,KC,BUF,-4½,2024-09-08T16:00Z",
        "2024-09-08,KC,BUF,PK,2024-09-07T16:00Z",
        "2024-09-09,KC,BUF,-1,",
    )
    with pytest.warns(PriorlineWarning, match="line 6: .*not on the schedule"):
        joined = join_lines(games, path)
    assert joined.select("home_spread", "home_spread_price").row(0) == (-4.5, None)
    assert joined[1:].equals(games[1:])
    with pytest.raises(PriorlineError, match="No row of this file matches"):
        join_lines(games, save(HEADER, "2020-09-08,KC,BUF,-110,-110"))


@pytest.mark.parametrize("right", [{"home_spread": -3}, {"home_moneyline": -150, "away_moneyline": 150}])
def test_reversed_lines_are_left_out(right):
    days = pl.date_range(datetime.date(2024, 9, 1), datetime.date(2024, 9, 30), eager=True)
    frame = pl.select(date=days, home=pl.lit("A"), away=pl.lit("B"), home_score=5, away_score=1, **right)
    assert read_games(frame).select(*right).row(0, named=True) == right
    with pytest.warns(PriorlineWarning, match=r"look reversed.*30 of 30"):
        games = read_games(frame.with_columns(-pl.col(*right)))
    assert games.select(*right).count().sum_horizontal().item() == 0


def test_forecasts_are_the_columns_of_chances(games, save):
    header = "date,home,away,season,mine,Yours,margin"
    forecasts = read_forecasts(
        games, save(header, "2024-09-08,KC,BUF,2024,0.6,55%,3.5", "2024-09-15,BUF,KC,2024,,40%,1.5")
    )
    assert forecasts.drop("date", "away", "game_number").to_dict(as_series=False) == {
        "home": ["KC", "BUF"],
        "mine": [0.6, None],
        "Yours": [0.55, 0.4],
    }
    with pytest.raises(PriorlineError, match=r"line 3: .*another forecast"):
        read_forecasts(games, save("date,home,away,p", "2024-09-08,KC,BUF,0.6", "2024-09-08,KC,BUF,0.7"))
    with pytest.raises(PriorlineError, match="no column of home win chances"):
        read_forecasts(games, save("date,home,away,p", "2024-09-08,KC,BUF,60"))


def test_views(games, save):
    views = read_views(
        games,
        priors=save("Team,Mean", "Chiefs,70%", "Lions,0.5", name="priors.csv"),
        win_totals=save("season,team,line,over_odds,under_odds", "2024,GNB,9.5,1.5,", name="totals.csv"),
        adjust=save("team,from,until,points,note", "BUF,01/10/2024,21/10/2024,-3,injury", name="news.csv"),
    )
    assert views.priors.rows() == [(2024, "KC", 0.7, None)]
    assert views.win_totals.rows() == [(2024, "GB", 9.5, -200, None)]
    assert views.adjustments.rows() == [
        ("BUF", datetime.date(2024, 10, 1), datetime.date(2024, 10, 21), 0, -3, 0, "injury")
    ]


@pytest.mark.parametrize(
    ("kind", "lines", "message"),
    [
        ("priors", ["team,mean", "KC,11"], "line 2: mean is '11'"),
        ("priors", ["team,mean,games", "KC,0.6,0"], "line 2: games is '0'"),
        ("priors", ["team,mean", "KC,0.6", "Chiefs,0.7"], "line 3: KC has a second"),
        ("priors", ["team,mean", "Cheifs,0.6"], "line 2: Unknown team.*Chiefs"),
        ("priors", ["team,rating", "KC,3"], "no column for mean"),
        ("win_totals", ["team,line", "KC,17.5"], "line 2: line is '17.5'"),
        ("win_totals", ["team,line,over,under", "KC,9.5,-50,-110"], "line 2: .*impossible"),
        ("adjust", ["team,start,end,shift", "KC,2024-10-02,2024-10-01,0.1"], "line 2: .*before the start"),
        ("adjust", ["team,start,shift", "KC,2024-10-02,-3"], "line 2: shift is '-3'.*points"),
        ("adjust", ["team,start", "KC,2024-10-02"], "no amounts"),
    ],
)
def test_a_bad_view_is_named_with_its_line(games, save, kind, lines, message):
    with pytest.raises(PriorlineError, match=message):
        read_views(games, **{kind: save(*lines)})


def test_news_of_a_player_is_an_absence(games, save):
    rows = ["team,player,start,points", ",Al Able,2024-10-01,", "KC,,2024-10-02,-3"]
    views = read_views(games, adjust=save(*rows))
    assert views.absences.rows() == [("Al Able", None, datetime.date(2024, 10, 1), None)]
    assert views.adjustments.select("team", "points").rows() == [("KC", -3)]
    with pytest.raises(PriorlineError, match=r"line 4: .*no amount"):
        read_views(games, adjust=save(*rows, "KC,Bo Baker,2024-10-01,-2"))


@pytest.mark.parametrize("serial", ["45549.7708333333", '"45549,7708333333"'])
def test_a_spreadsheets_serial_keeps_its_time_of_day(games, serial):
    rows = [f"2024-09-15,BUF,KC,-150,130,{seen_at}" for seen_at in (serial, "45549", "2024-09-14 19:00")]
    quotes = read_quotes(games, "\n".join([f"{HEADER},seen_at (UTC)", *rows]).encode())
    times = quotes["seen_at"].dt.to_string("%F %T").to_list()
    assert times == ["2024-09-14 18:30:00", "2024-09-14 00:00:00", "2024-09-14 19:00:00"]


def test_a_run_line_may_be_abbreviated(games):
    text = "date,home,away,home_rl,away_rl,rl_line,home_ml,away_ml\n2024-09-15,BUF,KC,140,-160,-1.5,-150,130"
    quote = read_quotes(games, text.encode()).select("home_spread", "home_spread_price", "away_spread_price")
    assert quote.row(0) == (-1.5, 140, -160)


@pytest.mark.parametrize(
    ("column", "mixed", "american"),
    [
        (["12", "151", "201"], False, 15_000),
        (["-110", "151", "1.5"], False, 151),
        (["1.91", "151", "130"], True, 151),
        (["1.91", "151", "21"], True, 15_000),
    ],
)
def test_a_bare_price_is_read_by_the_rest_of_its_column(column, mixed, american):
    (table,) = read_fields(pl.DataFrame({"price": column}), {"price": "price"}, needs="price", advice="")
    assert listed_prices(table, "price", mixed=mixed)("151", None) == american
