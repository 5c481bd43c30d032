"""Ordinary files that are easy to misread."""

import pytest

from priorline.errors import PriorlineError, PriorlineWarning
from priorline.readers.read import read_games

HEADER = "date,home,away,home_score,away_score"


def test_closing_lines_come_before_bare_ones(save):
    header = f"{HEADER},Home Odds,Home Odds Close,Home Line Close,Total Score Close,Play Off Game?"
    games = read_games(save(header, "2024-09-22,A,B,20,17,1.7,1.5,-3,42,Y"))
    assert games.select("home_moneyline", "home_spread", "total_line", "stage").row(0) == (
        -200,
        -3,
        42,
        "playoff",
    )


def test_a_play_in_marked_as_neither_is_a_playoff(save):
    path = save(
        f"{HEADER},regular,playoffs", "2024-04-14,A,B,9,8,True,False", "2024-04-16,A,B,9,8,False,False"
    )
    assert read_games(path)["stage"].to_list() == ["regular", "playoff"]


def test_kana_with_other_marks_are_other_names(save):
    assert (
        read_games(save(HEADER, "2025-09-06,ガンバ,B,2,1", "2025-09-13,カンパ,B,1,1"))["home"].n_unique() == 2
    )


def test_a_shootout_has_a_winner(save):
    with pytest.raises(PriorlineError, match="line 2: a game marked SO has a winner"):
        read_games(save(f"{HEADER},overtime", "2025-10-08,VAN,EDM,2,2,SO"), league="nhl")


def test_a_wild_score_is_named_and_left_out(save):
    rows = (f"2025-09-1{day},A,B,{score},1" for day, score in enumerate((3, 999, 2, 0, 9, 1)))
    with pytest.warns(PriorlineWarning, match="line 3: the score 999-1"):
        assert read_games(save(HEADER, *rows))["home_score"].to_list() == [3, 2, 0, 9, 1]
