"""Each term finds an effect that was planted in a simulated league, and carries it into a forecast."""

import datetime

import numpy as np
import polars as pl
import pytest

import priorline
from priorline.strength import fisher
from priorline.strength.synthetic import Truth, simulated_league

DAY = datetime.timedelta(days=1)


def games_with(edge, fixtures, *, level=100, seed=0):
    """Results and closing spreads for fixtures whose true margins are `edge`."""
    random = np.random.default_rng(seed)
    margin = (edge + random.normal(0, 10, fixtures.height)).round()
    margin[margin == 0] = 1
    loser = random.poisson(level, fixtures.height)
    return fixtures.with_columns(
        home_score=loser + np.maximum(margin, 0),
        away_score=loser - np.minimum(margin, 0),
        home_spread=-(2 * edge).round() / 2,
    )


def pairings(teams, days, *, season=2020, seed=0, games_a_day=None):
    random, start = np.random.default_rng(seed), datetime.date(season, 1, 1)
    rows = [
        (season, start + day * DAY, home, away)
        for day in range(days)
        for home, away in random.permutation(teams).reshape(-1, 2)[:games_a_day].tolist()
    ]
    return pl.DataFrame(rows, ["season", "date", "home", "away"], orient="row")


def named(prefix, count):
    return [f"{prefix} {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"[:count]]


def coming(date, home, away, season=2020):
    return pl.DataFrame({"season": season, "date": date, "home": home, "away": away})


@pytest.mark.parametrize("home", [0.0, 5.0])
def test_home_advantage(home):
    games = simulated_league(12, 3, 30, truth=Truth(home=home)).games
    model = priorline.fit(games)
    assert model.matchup("Team 01", "Team 02")["from_home"][0] == pytest.approx(home, abs=1)
    assert model.matchup("Team 01", "Team 02", neutral=True)["from_home"][0] == 0


def test_a_side_that_played_yesterday_is_worse():
    fixtures = pairings(named("Club", 12), 150, games_a_day=3)
    played = {(date, team) for _, date, *teams in fixtures.rows() for team in teams}
    tired = np.array(
        [[(date - DAY, team) in played for team in teams] for _, date, *teams in fixtures.rows()]
    )
    games = games_with(tired @ [-3.0, 3.0], fixtures)
    day, yesterday = fixtures["date"][-1] + DAY, fixtures.tail(3)
    rested = min(set(fixtures["home"]) - {*yesterday["home"], *yesterday["away"]})
    games = pl.concat([games, coming(day, yesterday["home"][0], rested)], how="diagonal_relaxed")
    game = priorline.fit(games, as_of=day).matchup(yesterday["home"][0], rested)
    assert game["from_rest"][0] == pytest.approx(-3, abs=0.7)


def test_a_doubleheaders_totals_are_its_own():
    first = pairings(named("Club", 8), 120).with_columns(game_number=1)
    twice = pl.col("date").dt.day() % 4 == 0
    fixtures = pl.concat([first, first.filter(twice).with_columns(game_number=2)]).sort("date", "game_number")
    games = games_with(np.zeros(fixtures.height), fixtures).with_columns(
        pl.col("home_score", "away_score") - 10 * twice
    )
    day = datetime.date(2020, 4, 27)
    totals = (
        priorline.fit(games, as_of=day).forecast(days=2).group_by("date").agg(pl.mean("total")).sort("date")
    )
    assert totals["total"].diff()[1] == pytest.approx(-20, abs=6)


def test_a_promoted_club_starts_where_promoted_clubs_have_been():
    regulars, seasons = named("Old", 8), []
    for season in range(2014, 2021):
        fixtures = pairings([*regulars, *named(f"Class of {season}", 2)], 30, season=season, seed=season)
        new = fixtures.select(pl.col("home", "away").str.starts_with("Class")).to_numpy()
        seasons.append(games_with(new @ [-8.0, 8.0], fixtures, seed=season))
    model = priorline.fit(pl.concat(seasons), as_of="2020-01-01", inputs="scores")
    game = model.matchup("Class of 2020 A", "Old A", neutral=True)
    assert game["margin"][0] == pytest.approx(-8, abs=3)


def test_a_college_not_yet_seen_starts_at_its_conferences_level():
    fixtures = pairings([*named("East", 10), *named("West", 10)], 40)
    east = fixtures.select(pl.col("home", "away").str.starts_with("East")).to_numpy()
    day = fixtures["date"][-1] + 5 * DAY
    games = pl.concat(
        [games_with(east @ [10.0, -10.0], fixtures), coming(day, "East Z", "West Z")], how="diagonal_relaxed"
    )
    placed = games.with_columns(pl.col("home", "away").str.head(4).name.suffix("_conference"))
    margins = [
        priorline.fit(it, as_of=day).matchup("East Z", "West Z", neutral=True)["margin"][0]
        for it in (games, placed)
    ]
    assert margins[0] == pytest.approx(0, abs=0.1)
    assert 4 < margins[1] < 11


@pytest.mark.parametrize(
    ("day", "home", "away", "low", "high"),
    [
        ("2023-01-08", "PHI", "NYG", 2, 12),  # the Giants' seed was fixed, and they rested their starters
        ("2025-01-05", "DEN", "KC", 2, 12),
        ("2025-12-30", "PIT", "BAL", -1, 1),  # the winner took the division
        ("2019-12-29", "SEA", "SF", -1, 1),
        ("2024-10-13", "BAL", "WAS", -0.5, 0.5),
    ],
)
def test_stakes_in_real_games(shared, day, home, away, low, high):
    model = priorline.fit(shared / "data" / "games" / "nfl.csv", as_of=day)
    assert low < model.matchup(home, away)["from_stakes"][0] < high


def test_a_later_playoff_draw_moves_no_earlier_forecast(league):
    games = league.with_columns(
        stage=pl.when(pl.col("date").rank("dense", descending=True).over("season") <= 3)
        .then(pl.lit("playoff"))
        .otherwise("stage"),
        away_score=pl.when(pl.int_range(pl.len()) % 9 == 0, pl.col("date").dt.month() < 12)
        .then("home_score")
        .otherwise("away_score"),
    )
    last = pl.int_range(pl.len()) == pl.len() - 1
    drawn = games.with_columns(away_score=pl.when(last).then("home_score").otherwise("away_score"))
    before, after = (priorline.backtest(it, first=2003, games=True)["p_tie"] for it in (games, drawn))
    assert before.max() > 0.03
    assert before.equals(after)


def test_a_fit_that_does_not_converge_says_so(league, monkeypatch):
    monkeypatch.setattr(fisher, "MAX_STEPS", 1)
    with pytest.warns(priorline.PriorlineWarning, match="did not converge"):
        priorline.fit_parameters(league, inputs="scores")
