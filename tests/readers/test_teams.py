import datetime
import itertools
import warnings

import polars as pl
import pytest

from priorline.core.league import MAJOR_LEAGUES, OWN_LEAGUE, get_league
from priorline.core.teams import resolve_team
from priorline.errors import PriorlineError, PriorlineWarning
from priorline.readers.read import read_games

pytestmark = pytest.mark.filterwarnings("error")

NFL = get_league("nfl")
NICKNAMES = [team.nickname for team in NFL.teams.values()]


def schedule(teams, score=20, days=None):
    """Each team at home to the next, one game a day."""
    days = days or [datetime.date(2024, 9, 1) + datetime.timedelta(day) for day in range(len(teams))]
    rows = zip(days, itertools.cycle(teams), itertools.cycle([*teams[1:], teams[0]]))
    frame = pl.DataFrame(list(rows), ["date", "home", "away"], orient="row")
    return frame.with_columns(home_score=score, away_score=score + 1)


@pytest.mark.parametrize(("code", "size"), list(zip(MAJOR_LEAGUES, (32, 30, 32, 30), strict=True)))
def test_every_spelling_leads_to_its_own_franchise(code, size):
    league = get_league(code)
    assert len(league.teams) == size
    for franchise, team in league.teams.items():
        for spelling in (franchise, team.name, team.nickname, *team.codes, *team.names, *team.short_names):
            assert league.team_code(spelling.upper()) == franchise, spelling
        assert league.team_code(f"{franchise} {team.nickname}") == franchise


def test_season_lengths_and_shared_cities():
    assert [NFL.season_length(season) for season in (1950, 1982, 2020, 2021, 2040)] == [14, 9, 16, 17, 17]
    assert NFL.team_code("New York") is None
    assert get_league("nhl").team_name(get_league("nhl").team_code("Oakland Seals")) == "Cleveland Barons"


@pytest.mark.parametrize(
    ("teams", "score", "league"),
    [
        (["Detroit Lions", "Oakland Raiders"], 3, "nfl"),
        (["KC", "BUF", "GB"], 20, "nfl"),
        (NICKNAMES, 20, "nfl"),
        (list(get_league("nhl").teams), 3, "nhl"),
        (NICKNAMES, 2, None),
        (["Lions", "Bears", "Eagles", "Giants"], 20, None),
        (["Boston", "Chicago", "Dallas", "Miami", "Denver"], 100, None),
        (["ATL", "CHI", "DAL", "MIN"], 20, "nfl"),
        (["ATL", "CHI", "DAL", "MIN"], 50, None),
        (["Detroit Lions", "Ayr", "Bath"], 20, None),
    ],
)
def test_a_league_is_recognised_only_beyond_doubt(teams, score, league):
    warnings.filterwarnings("ignore", "Taken as a league of your own")
    assert read_games(schedule(teams, score))["league"][0] == league


def test_a_named_league_overrules_the_teams():
    assert read_games(schedule(["Lions", "Bears"]), league="NFL")["home"].to_list() == ["DET", "CHI"]
    assert read_games(schedule(NICKNAMES), league="other")["league"][0] is None
    with pytest.raises(PriorlineError, match="Unknown league 'nlf'"):
        read_games(schedule(NICKNAMES), league="nlf")


def test_files_of_two_leagues_are_not_mixed():
    with pytest.raises(PriorlineError, match=r"several leagues \(nba, nfl\)"):
        read_games([schedule(list(NFL.teams)), schedule(list(get_league("nba").teams), 100)])


def test_an_unknown_team_is_an_error_unless_its_game_is_unplayed():
    games = schedule([*NICKNAMES, "Cheifs"])
    with pytest.raises(
        PriorlineError, match=r"row 31: Unknown team 'Cheifs'.*Kansas City Chiefs.*--league other"
    ):
        read_games(games)
    unplayed = games.with_columns(
        pl.when(pl.int_range(pl.len()) < 31).then(pl.col("home_score", "away_score"))
    )
    with pytest.warns(PriorlineWarning, match="row 31: Unknown team 'Cheifs'"):
        assert read_games(unplayed).height == 31


def test_own_teams_are_one_whatever_their_case_but_a_slip_in_a_fixture_is_no_new_team(save):
    rows = ["2024-09-01,St. Mary's,A+,1,0", "2024-09-02,st marys,A,1,0", "2024-09-03,St. Mary's,Newcomers,,"]
    with pytest.warns(PriorlineWarning, match="line 5: Unknown team 'St Marrys'"):
        games = read_games(save("date,home,away,home_score,away_score", *rows, "2024-09-04,St Marrys,A,,"))
    assert {*games["home"], *games["away"]} == {"St. Mary's", "A+", "A", "Newcomers"}


def test_numbers_in_names_stay_apart():
    assert read_games(schedule(["Class 1-11", "Class 11-1", "Class 111"]))["home"].n_unique() == 3


def test_resolve_team():
    assert resolve_team("oakland raiders", NFL.teams, NFL) == "LV"
    assert resolve_team("koln", ["Köln", "Ajax"], OWN_LEAGUE) == "Köln"
    with pytest.raises(PriorlineError, match=r"Giants \(NYG\), New York Jets"):
        resolve_team("New York", NFL.teams, NFL)
    with pytest.raises(PriorlineError, match="nearest names are: Ajax"):
        resolve_team("Ajaks", ["Köln", "Ajax"], OWN_LEAGUE)
    with pytest.raises(PriorlineError, match="Lions play in none"):
        resolve_team("Lions", ["KC"], NFL)


def weekly(*spans):
    return [
        day
        for first, last in spans
        for day in pl.date_range(datetime.date(*first), datetime.date(*last), "1w", eager=True)
    ]


@pytest.mark.parametrize(
    "seasons",
    [
        {2022: ((2022, 8, 6), (2023, 5, 27)), 2023: ((2023, 8, 12), (2024, 5, 19))},
        {2022: ((2022, 2, 1), (2022, 8, 1)), 2023: ((2023, 2, 1), (2023, 8, 1))},
        {2022: ((2022, 1, 1), (2022, 12, 31)), 2023: ((2023, 1, 7), (2023, 12, 31))},
        {2012: ((2012, 12, 1), (2013, 1, 20)), 2023: ((2023, 12, 1), (2024, 1, 20))},
    ],
)
def test_seasons_come_from_the_dates(seasons):
    games = read_games(schedule(["A", "B"], days=weekly(*seasons.values())))
    assert games["season"].to_list() == [season for season, span in seasons.items() for _ in weekly(span)]


def test_seasons_take_the_leagues_own_names():
    games = schedule(["Utah Jazz", "Miami Heat"], days=weekly(((2023, 12, 20), (2024, 1, 10))))
    assert (
        set(read_games(games)["season"])
        == set(read_games(games.with_columns(season=pl.lit("2023-24")))["season"])
        == {2024}
    )
    with pytest.warns(PriorlineWarning, match="year in which they end"):
        assert set(read_games(games.with_columns(season=2023))["season"]) == {2024}


def test_a_game_dated_in_a_later_season_is_refused():
    with pytest.raises(PriorlineError, match=r"row 2: .*after a later season began"):
        read_games(schedule(["A", "B", "C"]).with_columns(season=pl.Series([2023, 2024, 2023])))


def test_games_past_the_seasons_length_are_playoffs():
    games = read_games(
        schedule(["Detroit Lions", "Chicago Bears"], days=weekly(((2023, 9, 10), (2024, 1, 14))))
    )
    assert games["stage"].to_list() == ["regular"] * 17 + ["playoff"] * 2
