"""The services' traps of which there is no recording, so these replies are made up."""

import copy
import logging
import traceback

import polars as pl
import pytest
from sources.made_up import DAY, HOUR, NOW, TONIGHT
from sources.mirror import cut_off, status
from sources.stored import results, sync, table

import priorline
from priorline.core.league import League, get_league
from priorline.sources.current import current_quotes
from priorline.store.database import home

KEY = "0123secret4567"
TOMORROW = TONIGHT + DAY


def games_on(league, start, *columns):
    return table(league).filter(date=(start - 5 * HOUR).date()).select(columns).rows()


@pytest.mark.parametrize("league", ["nfl", "nba", "nhl", "mlb"])
def test_a_corrected_score_and_a_moved_game_replace_the_old(world, time, league):
    made_up = world(league)
    sync(league)
    made_up.games[-1].score = (11, 10)
    made_up.games[-8].start += 4 * DAY
    time.now += 2 * DAY if league == "nba" else HOUR / 60  # the NBA's file lags a day behind
    assert sync(league) == ""
    assert results(league) == made_up.expected()


@pytest.mark.parametrize("league", ["nba", "nhl", "mlb"])
def test_a_postponed_game_goes_and_a_live_one_has_no_score_or_price_from_play(world, time, league):
    made_up = world(league)
    sync(league)
    postponed, live = made_up.games[-8:-6]
    postponed.state, live.state, live.score, live.prices = "off", "live", (5, 0), (-900, 600)
    time.now = TONIGHT + HOUR
    sync(league)
    assert games_on(league, TONIGHT, "home", "home_score", "home_moneyline") == [(live.home, None, -150)]


@pytest.mark.parametrize("league", ["nfl", "nba", "nhl", "mlb"])
def test_a_game_that_its_source_drops_is_withdrawn(world, time, league):
    made_up = world(league)
    made_up.add(TONIGHT + 5 * DAY, made_up.games[0].home, made_up.games[0].away, playoff=True)
    sync(league)
    made_up.games.pop()
    time.now += HOUR
    sync(league)
    assert results(league) == made_up.expected()


def test_an_out_of_date_reply_takes_no_result_away(world, time):
    made_up = world("mlb")
    sync("mlb")
    before = results("mlb")
    made_up.games[-1].state = "live"
    del made_up.games[-8:-2]
    time.now += 2 * HOUR
    sync("mlb")
    assert results("mlb") == before


def test_the_scoreboard_brings_results_and_postponements_while_the_league_is_down(world, mirror, time):
    made_up = world("mlb")
    sync("mlb")
    mirror.serve("statsapi", status(500))
    played, postponed = made_up.games[-8:-6]
    played.state, played.score, postponed.state = "final", (3, 2), "off"
    made_up.add(TOMORROW, postponed.home, postponed.away)
    time.now += DAY
    sync("mlb")
    assert results("mlb") == made_up.expected()


@pytest.mark.parametrize("change", [{"start": TOMORROW + DAY}, {"home": "NYY", "away": "BOS"}], ids=str)
def test_sources_that_differ_on_the_day_or_the_host_give_one_game(world, mirror, change):
    made_up = world("mlb")
    made_up.add(TOMORROW, "BOS", "NYY")
    other = copy.deepcopy(made_up)
    vars(other.games[-1]).update(change)
    other.add(TOMORROW + DAY, "ATH", "CHW")
    made_up.add(TOMORROW + DAY, "ATH", "CHW")
    mirror.serve("/scoreboard?", other.scoreboard)
    sync("mlb")
    assert results("mlb") == made_up.expected()
    assert games_on("mlb", TOMORROW, "home_moneyline") == [(None,)]


def test_an_old_game_that_the_scoreboard_dates_otherwise_is_not_doubled(world, mirror, time):
    made_up = world("mlb")
    sync("mlb", line_days=0)
    other = copy.deepcopy(made_up)
    other.games[0].start = other.games[1].start = made_up.games[0].start + DAY
    mirror.serve("dates=2025", {"events": [other.event(game) for game in other.games[:2]]})
    time.now += 2 * HOUR
    sync("mlb")
    assert mirror.count("dates=2025")
    assert results("mlb") == made_up.expected()


def test_prices_stay_with_their_game_when_a_makeup_is_put_before_it(world, time):
    made_up = world("mlb")
    first_set = made_up.add(TOMORROW, "BOS", "NYY", prices=(-200, 170))
    sync("mlb")
    first_set.number, first_set.extra = 2, {"espn": {"odds": []}}
    made_up.add(TOMORROW - 6 * HOUR, "BOS", "NYY", number=1, prices=(110, -130))
    time.now += HOUR
    sync("mlb")
    assert games_on("mlb", TOMORROW, "game_number", "home_moneyline") == [(1, 110), (2, -200)]


def test_a_resumed_game_counts_once_on_the_day_it_ended(world, mirror):
    made_up = world("mlb")
    began, resumed = TONIGHT - 20 * DAY, TONIGHT - 10 * DAY - 5 * HOUR
    facts = {"id": 77, "state": "final", "score": (1, 4)}
    made_up.add(began, "BOS", "NYY", **facts, extra={"mlb": {"resumeDate": resumed.isoformat()}})
    second_row = {"resumedFrom": began.isoformat(), "officialDate": "2026-03-21"}
    made_up.add(resumed, "BOS", "NYY", **facts, extra={"mlb": second_row})
    made_up.add(resumed + 5 * HOUR, "BOS", "NYY", state="final", score=(3, 7))
    sync("mlb")
    assert games_on("mlb", began, "home") == []
    assert games_on("mlb", resumed, "game_number", "away_score") == [(1, 7), (2, 4)]


def test_the_cup_final_counts_in_no_standings_and_exhibitions_are_left_out(world, mirror):
    made_up = world("nba")
    made_up.add(
        TOMORROW,
        "BOS",
        "NYK",
        extra={"file": {"type_abbreviation": "CC"}, "espn": {"type": {"abbreviation": "CC"}}},
    )
    all_star = {"file": {"type_abbreviation": "ALLSTAR"}, "espn": {"type": {"abbreviation": "ALLSTAR"}}}
    made_up.add(TOMORROW, "GSW", "UTA", extra=all_star)
    made_up.add(TOMORROW + 9 * DAY, "CHA", "SHQ", extra={"file": {"home_id": 130_001, "away_id": 130_002}})
    made_up.add(TOMORROW + 9 * DAY, "BOS", "NYK", extra={"file": {"season_type": 1}})
    made_up.add(TOMORROW + 9 * DAY, "BOS", "TBD", extra={"file": {"away_id": -1}})
    made_up.add(TOMORROW + 9 * DAY, "GSW", "UTA", extra={"file": {"season_type": 5}})
    assert sync("nba") == ""
    assert table("nba").select("home", "stage").rows()[-3:] == [
        (results("nba")[-3][1], "regular"),
        ("BOS", "playoff"),
        ("GSW", "playoff"),
    ]


@pytest.mark.parametrize(
    ("league", "placeholder"),
    [
        ("nba", {"file": {"home_id": -1, "home_abbreviation": "GS/UTAH"}}),
        ("nhl", {"nhl": {"homeTeamId": 99}}),
        ("mlb", {"home": {"team": {"id": 4612}}}),
    ],
)
def test_a_playoff_place_not_yet_won_is_left_out_quietly(world, league, placeholder):
    made_up = world(league)
    expected, usual = made_up.expected(), made_up.games[0]
    made_up.add(TONIGHT + 20 * DAY, usual.home, usual.away, playoff=True, extra=placeholder)
    assert sync(league) == ""
    assert results(league) == expected


def test_a_fifth_period_is_a_shootout_only_in_the_regular_season(world):
    made_up = world("nhl")
    for back, (period, playoff) in enumerate([(4, False), (5, False), (5, True)]):
        made_up.add(
            TONIGHT - (30 - back) * DAY,
            "BOS",
            "MTL",
            state="final",
            score=(3, 2),
            period=period,
            playoff=playoff,
        )
    sync("nhl")
    assert table("nhl")["overtime"].drop_nulls().to_list() == ["OT", "SO", "OT"]


def test_the_nflverse_spread_gets_the_bookmakers_sign(world):
    world("nfl")
    sync("nfl")
    assert set(table("nfl")["home_spread"]) == {-3.5}


def test_a_pitcher_has_one_name_and_two_pitchers_have_two(world):
    def pitcher(number, name):
        return {"home": {"probablePitcher": {"id": number, "fullName": name}}}

    made_up = world("mlb")
    played = {"state": "final", "score": (1, 0)}
    made_up.add(TONIGHT - 30 * DAY, "BOS", "NYY", **played, extra=pitcher(1, "Raúl Peña"))
    made_up.add(TONIGHT - 20 * DAY, "BOS", "NYY", **played, extra=pitcher(1, "Raúl J. Peña"))
    made_up.add(TONIGHT - 10 * DAY, "ATH", "NYY", **played, extra=pitcher(2, "Raul Pena"))
    coming = made_up.add(TOMORROW, "BOS", "NYY")
    sides = made_up.event(coming)["competitions"][0]["competitors"]
    sides[0]["probables"] = [{"name": "probableStartingPitcher", "athlete": {"fullName": "Raul Pena Jr."}}]
    coming.extra["espn"] = {"competitors": sides}
    sync("mlb")
    names = table("mlb")["home_starter"].drop_nulls().to_list()
    assert names == ["Raul Pena", "Raul Pena", "Raul Pena (2)", "Raul Pena"]


def test_many_books_reach_the_right_game_of_a_doubleheader_and_none_in_play(world, mirror, monkeypatch):
    monkeypatch.setenv("ODDS_API_KEY", KEY)
    made_up = world("mlb")
    no_time = {"mlb": {"status": {"codedGameState": "S", "startTimeTBD": True}}}
    begun = made_up.add(NOW + DAY, "BOS", "NYY", number=1)
    second = made_up.add(NOW + DAY + 4 * HOUR, "BOS", "NYY", number=2, extra=no_time)
    in_play = made_up.add(NOW - HOUR, "NYY", "CHW", state="live", id=99)
    events = [made_up.odds_api_event(game, bovada=(-140, 120)) for game in (second, in_play)]
    mirror.serve("the-odds-api.com", events)
    assert sync("mlb") == ""
    quotes = table("mlb", "quotes").filter(book="bovada")
    assert quotes.select("date", "game_number", "home_moneyline").rows() == [(begun.day, 2, -140)]


def test_one_books_bad_price_costs_no_other_book(world, mirror, monkeypatch):
    monkeypatch.setenv("ODDS_API_KEY", KEY)
    made_up = world("mlb")
    mirror.serve(
        "the-odds-api.com", [made_up.odds_api_event(made_up.games[-8], bad=(5, 120), good=(-140, 120))]
    )
    assert "5 is not an American price" in sync("mlb")
    assert set(table("mlb", "quotes")["book"]) == {"draftkings", "good"}


def test_only_prices_spend_the_users_credits(world, mirror, monkeypatch):
    monkeypatch.setenv("ODDS_API_KEY", KEY)
    world("mlb")
    priorline.load("mlb")
    assert not mirror.count("the-odds-api.com")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (status(401, {"error_code": "INVALID_KEY", "message": KEY}), "does not accept the key"),
        (status(401, {"error_code": "OUT_OF_USAGE_CREDITS"}), "no credits left"),
        (status(429, {"error_code": "EXCEEDED_FREQ_LIMIT"}), "fewer requests"),
        (status(302, headers={"Location": f"?apiKey={KEY}"}), "cannot be reached"),
        (cut_off, "cut-off"),
        (KEY.encode(), "other than JSON"),
        ({"message": KEY}, "changed the shape"),
        ([{"id": KEY, "commence_time": "x" * 85 + KEY}], "skipped game"),
    ],
)
def test_the_key_reaches_no_message_log_or_file(world, mirror, monkeypatch, caplog, reply, cause):
    monkeypatch.setenv("ODDS_API_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    world("mlb")
    mirror.serve("the-odds-api.com", reply)
    with pytest.warns(priorline.PriorlineWarning, match=cause) as caught:
        priorline.sync("mlb", line_days=0)
    assert mirror.count(f"apiKey={KEY}")
    assert "apiKey=" in caplog.text
    stored = b"".join(file.read_bytes() for file in home().iterdir()).decode("latin-1")
    assert KEY[:6] not in "".join([*traceback.format_exception(caught[0].message), caplog.text, stored])


def test_an_nhl_game_whose_time_is_undecided_is_kept(world):
    game = world("nhl").add(TONIGHT + 20 * DAY, "BOS", "MTL", extra={"nhl": {"gameScheduleStateId": 2}})
    sync("nhl")
    assert games_on("nhl", game.start, "home", "start_time") == [("BOS", None)]


@pytest.mark.parametrize(("score", "awarded"), [((None, None), (0, 9)), ((5, 2), (0, 9)), ((1, 4), (1, 4))])
def test_a_forfeit_counts_for_its_winner(world, score, awarded):
    forfeit = {"mlb": {"status": {"codedGameState": "Q"}}, "away": {"isWinner": True}}
    game = world("mlb").add(TONIGHT - 40 * DAY, "BOS", "NYY", score=score, extra=forfeit)
    assert sync("mlb", line_days=0) == ""
    assert games_on("mlb", game.start, "home_score", "away_score") == [awarded]


def test_a_hole_in_the_leagues_own_list_is_filled_from_the_scoreboard(world, mirror, monkeypatch):
    made_up = world("mlb")
    short, known = copy.deepcopy(made_up), made_up.games[-1]
    made_up.add(TONIGHT - 30 * DAY, known.home, known.away, state="final", score=(12, 0))
    mirror.serve("statsapi", short.mlb_season)
    monkeypatch.setattr(League, "season_games", lambda _, season, __: 9 if season == 2026 else None)
    assert sync("mlb", line_days=0) == ""
    assert results("mlb") == made_up.expected()


def test_a_newer_reply_withdraws_what_it_lacks_and_a_failed_one_nothing(world, mirror, monkeypatch, time):
    monkeypatch.setenv("ODDS_API_KEY", KEY)
    made_up = world("mlb")

    def on_offer(reply):
        time.now += HOUR
        mirror.serve("the-odds-api.com", reply)
        sync("mlb", line_days=0)
        quotes = table("mlb", "quotes").filter(
            pl.col("withdrawn_at").is_null(), home=game.home, date=game.day
        )
        return dict(quotes.select("book", "home_moneyline").rows())

    game = made_up.games[-8]
    both = [made_up.odds_api_event(game, east=(-140, 120), west=(-130, 110))]
    assert on_offer(both) == on_offer(status(500)) == {"draftkings": -150, "east": -140, "west": -130}
    assert on_offer([made_up.odds_api_event(game, east=(-180, 160))]) == {"draftkings": -150, "east": -180}
    game.extra = {"espn": {"odds": []}}
    assert on_offer([]) == {}
    assert on_offer(both) == {"east": -140, "west": -130}


def test_alternate_lines_are_kept_for_the_regions_asked(world, mirror, monkeypatch):
    monkeypatch.setenv("ODDS_API_KEY", KEY)
    made_up = world("mlb")
    event = made_up.odds_api_event(game := made_up.games[-8], east=(-140, 120))
    prices = [("Over", 7.5, -170), ("Under", 7.5, 150), ("Under", 8.5, -115), ("Over", 8.5, -105)]
    outcomes = [{"name": name, "point": point, "price": price} for name, point, price in prices]
    event["bookmakers"][0]["markets"].append({"key": "totals", "outcomes": outcomes})
    mirror.serve("regions=us,eu&", [event])
    quotes = current_quotes(get_league("mlb"), offline=False, regions=["us", "eu"]).filter(book="east")
    assert quotes.select("total_line", "under_price").rows() == [(8.5, -115), (7.5, 150)]
    assert table("mlb").filter(date=game.day, home=game.home)["total_line"].item() == 8.5
