"""A page suits its kind of league, and the time of year."""

import datetime
import re

import numpy as np
import polars as pl
import pytest
from report.leagues import LAST_WEEK, league_of, nfl_season, priced_season, soft_odds
from report.reading import data, text_of, words

import priorline
from priorline.core.league import OWN_LEAGUE
from priorline.market import current_offers
from priorline.report.wording import Names, dashed, ordinal, percent

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")
CLUBS = ["Ash", "Beech", "Cedar", "Elm", "Fir", "Oak"]
AFTER_THE_SEMIFINAL = "2003-04-03"


@pytest.fixture
def write(tmp_path):
    def write(source, **options):
        page = priorline.write_report(source, tmp_path / "page.html", **{"runs": 200} | options)
        assert not re.search(r"\b(nan|None(?! of|:| has)|null|inf)\b|[a-z]\.[A-Z]", words(page))
        return page

    return write


def panel(page, team):
    return text_of(re.search(f'<div data-panel="{team}".*?</dl>', page.read_text("utf-8"), re.DOTALL)[0])


def soccer():
    games = league_of(CLUBS).filter(season=2002)
    home, away = np.random.default_rng(1).poisson(1.3, (2, games.height))
    return games.select("date", "home", "away", home_score=home, away_score=away)


@pytest.fixture(scope="module")
def college():
    """With no conferences. Its tournament has two semifinals on different days, and a final."""
    games = [(1, "Ash", "Elm", 30, 20), (4, "Beech", "Cedar", 17, 24), (8, "Ash", "Cedar", 10, 13)]
    playoffs = pl.DataFrame(games, ["date", "home", "away", "home_score", "away_score"], orient="row")
    playoffs = playoffs.with_columns(
        date=pl.date(2003, 4, "date"), season=2002, stage=pl.lit("playoff"), neutral=True
    )
    return pl.concat([league_of(CLUBS).select(playoffs.columns), playoffs], how="vertical_relaxed")


@pytest.fixture
def field():
    return pl.DataFrame({"team": CLUBS[:4], "seed": [1, 2, 3, 4]})


def test_soccer_in_a_users_file_is_written_as_soccer(write):
    games = soccer()
    day = games["date"][60]
    page, played = write(games, as_of=day), games.filter(pl.col("date") < day)
    margin = pl.col("home_score") - pl.col("away_score")
    results = pl.concat([played.filter(home="Ash").select(margin), played.filter(away="Ash").select(-margin)])
    record = "-".join(str((results.to_series().sign() == sign).sum()) for sign in (1, 0, -1))
    assert f"Record {dashed(record)}" in panel(page, "Ash")
    assert priorline.fit(games, as_of=day).ratings().filter(team="Ash")["won_lost"].item() == record
    assert "goals above average" in words(page)
    assert f'aria-label="{games["home"][60]} v {games["away"][60]}"' in page.read_text("utf-8")


def test_a_first_season_has_draws_but_no_history_before_it_starts(write):
    page = write(soccer(), league="epl", as_of="2002-08-30")
    assert re.search(r"Draw \d+%", words(page, "games"))
    assert "history" not in data(page)["charts"]
    assert "Past week" not in words(page)


def test_a_tournament_has_the_bracket_and_odds_of_its_field(write, college, field):
    options = {"league": "ncaam", "as_of": AFTER_THE_SEMIFINAL, "field": field}
    page, odds = write(college, **options), priorline.bracket(college, **options)
    bracket = words(page, "playoffs")
    assert "1 Ash 30 4 Elm 20" in bracket
    assert f"Title favourite {odds['team'][0]} {percent(odds['title'][0])} to win it all" in words(page)
    for team, seed, final, title in odds.head(3)["team", "seed", "final", "title"].rows():
        assert f"{team} {seed} {'✓' if final == 1 else percent(final)} {percent(title)}" in bracket
        assert f"Title {percent(title)}" in panel(page, team)
    assert dashed("Title Out Semifinals Lost 20-30 against Ash") in panel(page, "Elm")
    assert "Next game v Cedar" in panel(page, "Beech")
    assert "Champions: Cedar" in words(write(college, league="ncaam", field=field), "games")


def test_a_tournament_with_no_field_claims_no_title(write, college):
    with pytest.warns(priorline.PriorlineWarning, match="give them with --field"):
        page = write(college, league="ncaam", as_of=AFTER_THE_SEMIFINAL)
    assert not re.search("Title|Champions|First place", words(page))
    assert "Final standings Team W L Win rate" in words(page)


def test_first_place_is_no_title_in_a_league_that_has_had_playoffs(write, college):
    earlier = college.with_columns(pl.col("date").dt.offset_by("-2y"), pl.col("season") - 2)
    games = pl.concat([earlier.filter(season=2000), college.filter(stage="regular")])
    text = words(write(games, as_of="2002-12-01"))
    assert "First place favourite" in text
    assert "Title" not in text


def test_next_seasons_games_carry_no_records_of_the_last(write):
    season = nfl_season(datetime.date(2025, 9, 7))
    final = season.tail(1).with_columns(date=datetime.date(2026, 2, 8), stage=pl.lit("playoff"))
    later = nfl_season(datetime.date(2026, 9, 6)).with_columns(season=2026)
    page = write(pl.concat([season, final, later]), as_of="2026-02-20")
    assert "2025 NFL forecast" in words(page)
    assert not re.search(dashed(r"\d+-\d+"), words(page, "games"))
    assert "Biggest riser" not in words(page)


def test_a_file_of_odds_is_read_once(write, monkeypatch):
    reads, read = [], current_offers.read_quotes
    monkeypatch.setattr(
        current_offers, "read_quotes", lambda *given, **more: reads.append(1) or read(*given, **more)
    )
    games = priced_season()
    assert "Worth a bet" in words(write(games, as_of=LAST_WEEK, odds=soft_odds(games, LAST_WEEK)))
    assert len(reads) == 1


def test_a_card_takes_its_start_from_the_odds_and_stale_prices_are_named(write):
    games = priced_season()
    fresh = soft_odds(games, LAST_WEEK).with_columns(
        seen_at=pl.lit(f"{LAST_WEEK}T12:00Z"), start_time=pl.lit(f"{LAST_WEEK}T21:25Z")
    )
    other = games.filter(date=datetime.date.fromisoformat(LAST_WEEK)).row(1, named=True)
    stale = fresh.with_columns(
        home=pl.lit(other["home"]), away=pl.lit(other["away"]), seen_at=pl.lit("2025-12-27T12:00Z")
    )
    page = write(games, as_of=LAST_WEEK, odds=pl.concat([fresh, stale]))
    assert f'data-start datetime="{LAST_WEEK}T21:25' in page.read_text("utf-8")
    assert "1 game with stale prices" in words(page, "games")


def test_a_board_of_the_users_files_credits_no_service(board_page):
    assert "Games and prices belong to their publishers" in words(board_page)
    assert "ESPN" not in words(board_page)


@pytest.mark.parametrize(
    ("ends", "told"),
    [((-3, 20), "Elm by 3 to Ash by 20"), ((-20, -3), "Elm by 3 to 20"), ((0, 4), "level to Ash by 4")],
)
def test_a_range_names_each_side_once(ends, told):
    assert Names(OWN_LEAGUE).margins({"home": "Ash", "away": "Elm"}, *ends) == told


def test_places_in_words():
    assert " ".join(map(ordinal, (1, 2, 3, 4, 11, 12, 22, 113))) == "1st 2nd 3rd 4th 11th 12th 22nd 113th"


def test_a_hockey_series_and_record(write, shared):
    games, day = shared / "data" / "games" / "nhl.csv", "2025-04-26"
    page = write(games, as_of=day)
    assert dashed("Record 56-22-4 1st in the West") in panel(page, "WPG")
    assert re.search(r"Next game at Blues \d+% to win, Apr 27", panel(page, "WPG"))
    assert dashed("First round Trail 1-2 against the Jets") in panel(page, "STL")
    assert "Team Reach Second round" in words(page, "odds")
    written = priorline.standings(games, as_of=day).select(
        "team", pl.concat_str("wins", "losses", "overtime_losses", separator="-")
    )
    assert dict(priorline.fit(games, as_of=day).ratings()["team", "won_lost"].rows()) == dict(written.rows())
    assert priorline.track(games, team="WPG", as_of=day)["won_lost"][-1] == "56-22-4"
