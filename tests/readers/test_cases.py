"""The made-up files of cases/, each of a kind that is easy to misread, with their right answers."""

import datetime
import shutil
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

from priorline.core.schema import PLAYED, REGULAR
from priorline.core.teams import team_competitions
from priorline.errors import PriorlineError, PriorlineWarning
from priorline.odds.prices import decimal_from_american
from priorline.readers.read import read_games, read_quotes

pytestmark = pytest.mark.filterwarnings("ignore::priorline.errors.PriorlineWarning")

CASES = Path(__file__).parent / "cases"


def read(*names, **options):
    return read_games([CASES / f"{name}.csv" for name in names], **options)


def records(games):
    """Each team's wins, losses and ties in the regular season."""
    counts = Counter()
    for home, away, first, second in games.filter(PLAYED, REGULAR)[
        "home", "away", "home_score", "away_score"
    ].rows():
        counts[home, (first > second) - (first < second)] += 1
        counts[away, (first < second) - (first > second)] += 1
    return {team: "-".join(str(counts[team, sign]) for sign in (1, -1, 0)) for team, _ in list(counts)}


@pytest.mark.parametrize(
    ("name", "size", "expected"),
    [
        ("playoff_flag", 5, {"Ash": "2-0-0", "Birch": "1-1-0", "Cedar": "0-2-0"}),
        ("two_spellings", 4, {"Ashford": "2-0-1", "Birch United": "1-2-0", "Cedar": "0-1-1"}),
        ("paused_season", 12, {"Ash": "4-1-1"}),
        ("kana", 2, {"ガンバ": "1-0-0", "カンパ": "0-0-1"}),
        ("score_is_kickoff", 3, {"Rovers": "1-0-1"}),
        ("row_for_each_team", 2, {"DEN": "2-0-0", "UTA": "0-1-0", "SAC": "0-1-0"}),
        ("score_between_teams", 3, {"Ash FC": "2-0-0"}),
        ("same_day_twice", 4, {"Birch": "2-0-1"}),
        ("doubleheader", 3, {"DET": "2-1-0"}),
        ("no_result", 3, {"Cedar": "1-0-1"}),
        ("set_scores", 3, {"Player One": "2-0-0"}),
        ("result_with_score", 2, {"SEA": "1-1-0", "HOU": "1-0-0", "TEX": "0-1-0"}),
        ("club_ladder", 4, {"P1": "2-0-1", "P2": "1-1-0", "P3": "0-2-1"}),
        ("all_neutral", 9, {"Ann": "3-1-0"}),
        ("forfeit", 2, {"Ash": "1-0-0"}),
    ],
)
def test_records(name, size, expected):
    games = read(name)
    assert (games.height, games["season"].n_unique()) == (size, 1)
    assert records(games).items() >= expected.items()
    assert games["neutral"].all() == (name in ("no_result", "set_scores", "club_ladder", "all_neutral"))


@pytest.mark.parametrize(
    ("name", "size", "message"),
    [
        ("year_typo", 5, "line 4: .*2026-09-13"),
        ("score_999", 5, "line 3: .*999-0"),
        ("defunct_teams", 16, r"\(XQA\).*line 2"),
        ("forfeit", 2, r"(?s)line 4: .*'FF'.*line 5"),
        ("no_result", 3, "line 3: .*no result"),
        ("set_scores", 3, "line 5: .*W/O"),
    ],
)
def test_a_skipped_row_is_named(name, size, message):
    with pytest.warns(PriorlineWarning, match=message):
        assert read(name).height == size


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("level_shootout", "line 2: a game marked SO has a winner"),
        ("season_wrong_line", "line 6: "),
        ("two_rows_a_game", "--year"),
    ],
)
def test_a_refusal_names_its_cause_and_points_to_inspect(name, message):
    with pytest.raises(PriorlineError, match=f"(?s){message}.*priorline inspect .*{name}.csv"):
        read(name)


@pytest.mark.parametrize(
    ("name", "row", "expected"),
    [
        ("league_points_beside_goals", 0, {"home": "Ash", "home_score": 2, "away_score": 1}),
        (
            "closing_lines_unread",
            2,
            {"home": "DEN", "home_spread": -3, "total_line": 42, "total_line_open": 41.5},
        ),
        ("closing_lines_unread", 2, {"home_moneyline": pytest.approx(-100 / 0.62)}),
        ("score_between_teams", 2, {"home": "Cedar FC", "away_score": 3}),
        ("doubleheader", 1, {"game_number": 2, "home_score": 2}),
        ("shootout_in_score", 4, {"home_score": 1, "away_score": 1, "stage": "playoff"}),
        ("team1_is_home", 0, {"home": "UTA", "neutral": False}),
        ("team1_is_home", 3, {"date": datetime.date(2025, 11, 7), "neutral": True}),
        ("time_et", 0, {"start_time": datetime.datetime(2025, 10, 9, 23, 30, tzinfo=datetime.UTC)}),
    ],
)
def test_details(name, row, expected):
    assert read(name).select(list(expected)).row(row, named=True) == expected


def test_times_in_utc_give_local_dates():
    games = read("utc_without_offset", "same_games_local")
    assert games["date"].equals(read("same_games_local")["date"])
    assert records(games)["DEN"] == "1-0-0"


@pytest.mark.parametrize(
    ("name", "groups", "choice"),
    [
        ("two_divisions", {"tier 1": 3, "tier 2": 3}, "2"),
        ("overlapping_seasons", {"Winter League": 2, "Summer League": 2}, "summer league"),
    ],
)
def test_competitions_are_split_and_one_can_be_chosen(name, groups, choice):
    games = read(name)
    assert games.height == 6
    assert Counter(team_competitions(games, games["season"][-1])["competition"]) == groups
    chosen = read(name, competition=choice)
    assert (chosen.height, chosen["home"][0], chosen["competition"].count()) == (3, "Oak", 0)
    with pytest.raises(PriorlineError, match=f"no competition 'Cup'. Choose from: {', '.join(groups)}"):
        read(name, competition="Cup")


def test_two_rows_a_game_take_their_year_from_the_name_or_the_user(tmp_path):
    games = read_games(shutil.copy(CASES / "two_rows_a_game.csv", tmp_path / "nfl odds 2019-20.csv"))
    assert games.equals(read("two_rows_a_game", league="nfl", year=2019))
    assert records(games) == {"GB": "2-0-0", "KC": "1-1-0", "DEN": "0-2-0"}
    assert games.select("home", "home_spread", "total_line", "home_moneyline").row(0) == (
        "GB",
        -3.5,
        44.5,
        -165,
    )
    assert games.select("date", "neutral").row(-1) == (datetime.date(2020, 1, 5), True)


def test_odds_are_dated_by_their_start():
    quotes = read_quotes(read("odds_games"), CASES / "odds_date_is_snapshot.csv")
    assert quotes.select(
        pl.col("date").dt.day(), "home_moneyline", "away_spread_price", "under_price"
    ).rows() == [
        (4, -140, -200, -115),
        (5, 105, 190, 100),
    ]


def test_odds_with_a_row_for_each_outcome():
    quotes = read_quotes(read("odds_games"), CASES / "odds_row_per_outcome.csv")
    assert quotes.select("home", pl.col("date").dt.day()).rows() == [("OTT", 4)] * 2
    best = [decimal_from_american(quotes[f"{side}_moneyline"].max()) for side in ("home", "away")]
    assert best == pytest.approx([1.71, 2.3])


def test_the_schedule_shows_the_order_of_day_and_month():
    games = read_games(b"date,home,away\n2025-10-12,KC,DET", league="nfl")
    seen_at = read_quotes(games, CASES / "odds_excel_seen_at.csv")["seen_at"][0]
    assert seen_at == datetime.datetime(2025, 10, 9, 9, 30).astimezone()
