"""The `inspect` command, and the options that settle how a file is read."""

from pathlib import Path

import pytest

import priorline
from priorline.errors import PriorlineError

pytestmark = pytest.mark.filterwarnings("ignore::priorline.errors.PriorlineWarning")

CASES = Path(__file__).parent / "cases"


def test_an_inspection_has_the_shape_columns_skipped_rows_and_seasons():
    found = priorline.inspect(CASES / "set_scores.csv")
    assert set(found.columns["shape"]) == {"a row for each game, with a winner and a loser"}
    read_as = dict(found.columns["heading", "read_as"].rows())
    assert read_as.items() >= {"winner_name": "winner", "tourney_date": "date", "score": "score"}.items()
    assert any("line 5" in notice for notice in found.notices)
    assert found.seasons["season", "teams", "games", "neutral"].rows() == [(2025, 4, 3, 3)]


def test_the_columns_are_shown_even_if_the_rows_cannot_be_read():
    found = priorline.inspect(CASES / "two_rows_a_game.csv")
    assert "--year" in found.error
    assert found.columns.filter(heading="Final")["read_as", "example"].row(0) == ("team_score", "17")
    assert found.columns.filter(heading="Team")["read_as"].item() == "team"
    assert found.columns.filter(heading="Rot")["read_as"].item() is None
    assert priorline.inspect(CASES / "two_rows_a_game.csv", year=2019).games.height == 3


def test_aliases_join_two_spellings(save):
    path = save("date,home,away,winner", "2025-09-06,Spurs,Ash,Spurs", "2025-09-13,Ash,Tottenham,Ash")
    games = priorline.load(path, aliases={"spurs": "Tottenham"})
    assert games["home", "away", "home_score"].rows() == [("Tottenham", "Ash", 1), ("Ash", "Tottenham", 1)]
    with pytest.raises(PriorlineError, match=r"aliases: Unknown team 'Spurz'.*Spurs"):
        priorline.load(path, aliases={"Spurz": "Tottenham"})


def test_the_command_shows_how_a_file_was_read(run):
    shown = run(
        "inspect", str(CASES / "two_divisions.csv"), "--competition", "2", "--aliases", "Oak=Oaks"
    ).out
    for text in (
        "with home and away teams",
        "hgoal",
        "home_goals",
        "Ignored: division.",
        "3 games of 3 teams",
    ):
        assert text in shown
    assert "2025-09-06  Oaks  Pine  4-0" in shown


def test_groups_that_never_meet_are_ranked_apart():
    ratings = priorline.fit(CASES / "two_divisions.csv", model="record").ratings()
    assert ratings.filter(rank=1)["competition", "team"].rows() == [("tier 1", "Ash"), ("tier 2", "Oak")]
