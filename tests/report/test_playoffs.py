import datetime

import pytest
from report.reading import words

import priorline
from priorline.report.playoffs import playoffs_of
from priorline.season.series import league_knockout


def real_playoffs(shared, league, day):
    standings = priorline.standings(shared / "data" / "games" / f"{league}.csv", as_of=day)
    return playoffs_of(league_knockout(standings.schedule), standings.series)


def tree(series):
    """Its teams, and then the series that lead to it."""
    teams = "-".join(side.team if side else "?" for side in series.sides)
    return [teams, *(tree(feeder) for feeder in series.feeders if feeder)]


def test_the_top_seeds_wait_in_the_second_round(playoff_page, own_games):
    first, second, third, fourth, fifth, sixth = priorline.standings(own_games)["team"][:6]
    text = words(playoff_page, "playoffs")
    order = [
        f"4 {fourth}",
        f"5 {fifth}",
        f"1 {first} To be decided",
        f"3 {third}",
        f"6 {sixth}",
        f"2 {second}",
    ]
    assert sorted(order, key=text.index) == order
    assert "Quarterfinals Semifinals Final" in text


@pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")
def test_a_play_ins_winner_takes_the_seed_at_stake(shared):
    """In 2024 the Lakers finished eighth, and beat the Pelicans for the seventh seed."""
    playoffs = real_playoffs(shared, "nba", "2024-04-25")
    seeds = {team: [side.seed for side in playoffs.latest[team].known] for team in ("LAL", "NOP")}
    assert seeds == {"LAL": [2, 7], "NOP": [1, 8]}
    assert {"NOP": 7, "LAL": 8} in [{side.team: side.seed for side in it.known} for it in playoffs.play_in]


def test_a_reseeded_bracket_follows_the_teams(shared):
    playoffs = real_playoffs(shared, "nfl", datetime.date(2024, 1, 30))
    assert tree(playoffs.final) == [
        "SF-KC",
        ["SF-DET", ["SF-GB", ["DAL-GB"]], ["DET-TB", ["DET-LA"], ["TB-PHI"]]],
        ["BAL-KC", ["BAL-HOU", ["HOU-CLE"]], ["BUF-KC", ["BUF-PIT"], ["KC-MIA"]]],
    ]


@pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")
def test_the_play_in_stays_out_of_the_tree_and_fills_its_places(shared):
    playoffs = real_playoffs(shared, "nba", "2025-04-17")
    assert tree(playoffs.final)[1] == [
        "?-?",
        ["?-?", ["CLE-?"], ["IND-MIL"]],
        ["?-?", ["BOS-ORL"], ["NYK-DET"]],
    ]
    assert [tree(series) for series in playoffs.play_in[:3]] == [["ORL-ATL"], ["CHI-MIA"], ["ATL-MIA"]]
