"""Made-up prices on real games, each of a kind that has led to a wrong bet."""

import polars as pl
import pytest

LIONS = "2025-10-09"
BEARS = "2026-01-04"


@pytest.fixture
def advise(run, shared):
    def advise(case, day, *options, league="nfl"):
        games, odds = shared / f"data/games/{league}.csv", shared / f"cases/money/{case}.csv"
        return run("bets", games, "--as-of", day, "--bankroll", 1000, "--odds", odds, *options)

    return advise


def sides(advise, *arguments, **options):
    return advise(*arguments, "--all", "--format", "csv", **options).frame


def placed(sides):
    return sides.filter(pl.col("stake") > 0).select("bet", "price").rows()


def test_a_lost_minus_sign_is_named_and_gets_no_stake(advise):
    outcome = advise("spread_sign", LIONS, "--format", "csv")
    assert outcome.frame.select("bet", "verdict", "stake").rows() == [("Chiefs +2.5", "suspect", 0)]
    assert "spread_sign.csv, line 4" in outcome.err


def test_a_later_total_leaves_the_books_moneyline_standing(advise):
    assert placed(sides(advise, "row_per_market", LIONS)) == [("Lions", 136)]


def test_a_book_in_two_spellings_loses_its_old_price(advise):
    assert placed(sides(advise, "book_case", LIONS)) == []


def test_a_fee_counts_on_an_american_price_and_is_labelled(advise):
    lions = sides(advise, "fee_on_american_price", BEARS).filter(side="away").row(0, named=True)
    assert (lions["listed_price"], lions["stake"], lions["ev"]) == (170, 0, pytest.approx(-0.02, abs=0.012))
    assert "Exchange (after fees)" in advise("fee_on_american_price", BEARS, "--all").out


def test_an_alternate_line_is_priced(advise):
    assert ("Bears -2.5", -115) in placed(sides(advise, "alternate_lines", BEARS))


def test_an_nba_total_out_of_line_is_a_bet(advise):
    found = sides(advise, "nba_total_out_of_line", "2025-01-05", league="nba")
    assert placed(found) == [("Celtics at Thunder under 225.5", -110)]


@pytest.mark.parametrize("case", ["odds_date_is_snapshot", "odds_row_per_outcome"])
def test_files_of_odds_as_programs_save_them_are_priced(run, shared, case):
    games, odds = (shared / f"cases/files/{name}.csv" for name in ("odds_games", case))
    found = run("bets", games, "--as-of", "2025-11-04", "--odds", odds, "--all", "--format", "csv").frame
    assert found.filter(market="moneyline")["p"].count() >= 2


def test_a_time_as_a_spreadsheet_saves_it_is_read(run, shared):
    games, odds = shared / "data/games/nfl.csv", shared / "cases/files/odds_excel_seen_at.csv"
    found = run("bets", games, "--as-of", LIONS, "--odds", odds, "--all", "--format", "csv").frame
    assert set(found["bet"]) == {"Chiefs", "Lions"}
