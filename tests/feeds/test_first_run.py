"""From an empty store to a forecast that knows who is hurt. Every reply is made up."""

import re

import pytest
from feeds.made_up import BASKETBALL_COUNTS, DAY, HOUR, TODAY, injury, parquet
from sources.mirror import status

import priorline
from priorline.core.league import get_league

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")
SURNAMES = ("Star", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth")


def box_scores(games, teams):
    return [
        dict.fromkeys(BASKETBALL_COUNTS.split(), 2)
        | {"game_date": game.day, "team_abbreviation": team, "plus_minus": "+0"}
        | {"athlete_id": 100 * teams.index(team) + place + 1, "athlete_display_name": f"{team} {surname}"}
        | {"minutes": 37 - 2 * place, "points": 10 if place else 35}
        for game in games
        if game.state == "final"
        for team in (game.home, game.away)
        for place, surname in enumerate(SURNAMES)
    ]


@pytest.fixture
def nba(world, mirror):
    made_up = world("nba")
    made_up.tonight = next(game for game in made_up.games if game.state == "scheduled")
    teams, made_up.host = list(made_up.ids), made_up.tonight.home

    def season_file(request):
        request.answer(parquet(box_scores(made_up.of_season(r"box_(\d+)", request), teams)))

    def list_as_out(*surnames):
        entries = [
            injury(f"{made_up.host} {name}", number=100 * teams.index(made_up.host) + place + 1)
            for name in surnames
            for place in [SURNAMES.index(name) if name in SURNAMES else 99]
        ]
        name = get_league("nba").team_name(made_up.host)
        mirror.serve("/injuries", {"injuries": [{"displayName": name, "injuries": entries}]})

    mirror.serve("player_box", season_file)
    made_up.list_as_out = list_as_out
    return made_up


def hosts_game(nba, day=TODAY):
    forecasts = priorline.fit("nba", as_of=day).forecast()
    return forecasts.filter(home=nba.host).row(0, named=True), " ".join(forecasts.notices)


def test_a_first_forecast_knows_who_is_out(nba, time):
    nba.list_as_out("Star", "Unheard-of")
    without_star, _ = hosts_game(nba)
    assert re.search(r"Star \(out", without_star["home_absences"])
    assert f"{nba.host} Unheard-of" in " ".join(priorline.fit("nba", as_of=TODAY).players().notices)
    nba.list_as_out("Eighth")
    time.now += HOUR
    with_star, _ = hosts_game(nba)
    assert with_star["margin"] > without_star["margin"] + 0.5


def test_a_list_that_has_stopped_is_named_and_clears_nobody(nba, mirror, time):
    nba.tonight.start += 3 * DAY
    nba.list_as_out("Star")
    priorline.sync("nba")
    time.now += 3 * DAY
    mirror.serve("/injuries", status(500))
    game, told = hosts_game(nba, TODAY + 3 * DAY)
    assert "injury list (site.api.espn.com answered HTTP 500)" in told
    assert f"latest injury list is of {TODAY}" in told
    assert "Star" in game["home_absences"]


def test_without_box_scores_the_forecast_is_the_team_models(nba, mirror):
    nba.list_as_out("Star")
    mirror.serve("player_box", b"<html>")
    game, told = hosts_game(nba)
    assert "box scores" in told
    teams_alone = priorline.fit(priorline.load("nba"), as_of=TODAY).forecast().filter(home=nba.host)
    assert game["margin"] == pytest.approx(teams_alone["margin"].item())
