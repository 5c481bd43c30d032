"""The WNBA, college and soccer leagues from recorded replies, and real season files with holes."""

import datetime
import gzip
import json
from collections import Counter

import polars as pl
import pytest
from sources.made_up import DAY, Game, World
from sources.mirror import status
from sources.stored import sync, table

import priorline
from priorline.core.league import get_league
from priorline.core.names import name_key
from priorline.core.schema import PLAYED, REGULAR

NO_EVENTS = {"events": [], "items": []}
SOCCER = {"epl": "en", "laliga": "es", "bundesliga": "de", "seriea": "it", "ligue1": "fr"}


@pytest.fixture
def reply(shared, mirror):
    mirror.serve("espn.com", NO_EVENTS)

    def read(name):
        (path,) = (shared / "replies").glob(f"{name}*")
        return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()

    return read


def at(moment):
    return datetime.datetime.fromisoformat(f"{moment}Z")


def record(games, team):
    won = pl.when(pl.col("home_score") > pl.col("away_score")).then("home").otherwise("away") == team
    own = games.filter(PLAYED, pl.any_horizontal(pl.col("home", "away") == team))
    return own.select(wins=won.sum(), losses=won.not_().sum()).row(0)


def points_of(matches, league):
    points = Counter()
    for match in matches:
        home, away = match["score"]["ft"]
        points[league.team_code(match["team1"])] += 3 * (home > away) + (home == away)
        points[league.team_code(match["team2"])] += 3 * (away > home) + (home == away)
    return points


def test_the_2025_wnba_season(reply, mirror, time):
    time.now = at("2025-10-20T12:00")
    mirror.serve("wnba_schedule_2025.parquet", reply("sportsdataverse/wnba_schedule_2025"))
    assert "skipped" not in sync("wnba", line_days=0)
    games = table("wnba")
    wins = {"MIN": 34, "LV": 30, "ATL": 30, "PHX": 27, "NY": 27, "IND": 24, "SEA": 23, "GS": 23}
    wins |= {"LA": 21, "WAS": 16, "CON": 11, "CHI": 10, "DAL": 10}
    assert {team: record(games.filter(REGULAR), team) for team in wins} == {
        team: (won, 44 - won) for team, won in wins.items()
    }
    assert record(games.filter(pl.col("date") > datetime.date(2025, 9, 12)), "LV") == (9, 3)
    assert priorline.standings("wnba", offline=True)["team"].to_list() == list(wins)
    bracket = priorline.bracket("wnba", offline=True)
    reached = [set(bracket.filter(pl.col(name) == 1)["team"]) for name in ("round_2", "final", "title")]
    assert reached == [{"MIN", "PHX", "LV", "IND"}, {"PHX", "LV"}, {"LV"}]


def test_the_2026_womens_college_season(reply, mirror, time):
    time.now = at("2026-04-10T12:00")
    mirror.serve("wbb_schedule_2026.parquet", reply("sportsdataverse/wbb_schedule_2026"))
    assert "skipped" not in sync("ncaaw")
    games = table("ncaaw")
    sides = pl.concat(
        games.select(team=side, conference=f"{side}_conference", level=f"{side}_level")
        for side in ("home", "away")
    ).unique()
    assert (games.height, games["home_score"].null_count()) == (6029, 0)
    assert sides["team"].is_unique().all()
    assert sides.filter(level=1).select(pl.len(), pl.n_unique("conference")).row(0) == (363, 31)
    assert (
        not sides["conference"]
        .str.starts_with("Conference ")
        .filter(sides["conference"] != "Conference USA")
        .any()
    )
    assert sides.filter(conference="Big Ten").height == 18
    assert record(games.filter("conference_game"), "UConn") == (20, 0)
    big_ten = games.filter("conference_game", home_conference="Big Ten")
    assert set(Counter([*big_ten["home"], *big_ten["away"]]).values()) == {18}
    assert mirror.count("dates=20251225&limit=500&groups=50") == 1  # a day with no games is checked
    standings = priorline.standings("ncaaw", offline=True)
    assert standings.height == 363
    for conference, champion in {"Big East": "UConn", "Big Ten": "UCLA", "SEC": "South Carolina"}.items():
        assert standings.filter(conference=conference)["team"][0] == champion


@pytest.mark.parametrize("league", SOCCER)
def test_a_soccer_season_and_the_scoreboard_beside_it(reply, mirror, time, shared, league):
    time.now = at("2026-03-21T23:00")
    file = json.loads(reply(f"openfootball/2025-26_{SOCCER[league]}"))
    slug = {
        "epl": "english-prem",
        "bundesliga": "german-bund",
        "seriea": "italian-serie-a",
        "ligue1": "ligue-1",
    }
    events = [
        event
        for event in json.loads(reply("espn-site/soccer_all"))["events"]
        if event["season"]["slug"].startswith(f"2025-26-{slug.get(league, league)}")
        and "laliga-2" not in event["season"]["slug"]
    ]
    mirror.serve(f"2025-26/{SOCCER[league]}.1.json", file)
    mirror.serve("dates=20260321", {"events": events})
    assert "skipped" not in sync(league, line_days=0)
    games, facts = table(league), get_league(league)
    results = [match for match in file["matches"] if match["score"]]
    fresh = sum(event["status"]["type"]["completed"] for event in events)
    assert fresh
    assert games["home_score"].count() == len(results) + fresh
    assert games.select("home", "away").is_unique().all()
    assert games["home"].n_unique() == facts.season_length(2025) // 2 + 1
    assert set(games["home"]) <= facts.clubs.keys()
    goals = games.filter(pl.col("date") < datetime.date(2026, 3, 13))["home_score"].sum()
    assert goals == sum(match["score"]["ft"][0] for match in results)
    standings = priorline.standings(league, as_of="2026-03-13", offline=True)
    assert dict(standings.select("team", "points").rows()) == points_of(results, facts)
    assert standings["points"].is_sorted(descending=True)
    others = pl.read_csv(shared / "data/peers/soccer.csv.gz").filter(league=league)["home"].unique()
    assert len({facts.team_code(name) for name in others} - {None}) == len(others)
    assert len(set(map(name_key, facts.clubs))) == len(facts.clubs)


def test_soccer_has_local_times_and_three_way_prices(reply, mirror, time):
    time.now = at("2025-11-29T09:00")
    file = json.loads(reply("openfootball/2025-26_en"))
    for match in file["matches"]:
        match["score"] = match["score"] if match["date"] < "2025-11-29" else {}
    groups = json.loads(reply("espn-site/regrouped_epl"))["matches"].values()
    mirror.serve("2025-26/en.1.json", file)
    mirror.serve("dates=20251129", {"events": [event for group in groups for event in group]})
    assert "skipped" not in sync("epl", line_days=0)
    games = table("epl")
    assert games["start_time"][0] == at("2025-08-15T19:00")  # 20:00 in Liverpool
    prices = games.filter(home="Brentford", away="Burnley").select(pl.selectors.ends_with("_moneyline"))
    assert prices.row(0, named=True) == {"home_moneyline": -240, "away_moneyline": 650, "draw_moneyline": 340}


def test_college_football_joins_its_file_and_scoreboard(reply, mirror, time):
    time.now = at("2026-09-06T12:00")
    mirror.serve("cfb_schedules_2026.csv", reply("sportsdataverse/cfb_schedules_2026"))
    mirror.serve("dates=202508&", reply("espn-site/cfb_2025"))
    assert "skipped" not in sync("ncaaf", line_days=0)
    games = table("ncaaf")
    assert games.group_by("season").len().sort("season").rows() == [(2025, 16), (2026, 13)]
    names = "date", "home_score", "home_conference", "home_level", "away_level"
    assert games.filter(home="Delaware").select(names).rows() == [
        (datetime.date(2026, 9, 3), 42, "Conference USA", 1, 2)
    ]
    assert games.filter(season=2025)["home_spread"].count()


@pytest.mark.parametrize(
    ("league", "name", "day", "counts", "game"),
    [
        ("ncaam", "mbb_20250301", "2025-03-01", (9, 9), ("Duke", "Florida State", 100, 65, False)),
        ("ncaam", "mbb_20250405", "2025-04-05", (1, 1), ("Duke", "Houston", 67, 70, True)),
        ("ncaaf", "cfb_20220917", "2022-09-17", (25, 1), ("South Carolina", "Georgia", None, None, False)),
        ("epl", "epl_20250525", "2025-05-25", (10, 10), ("Bournemouth", "Leicester City", 2, 0, False)),
        ("wnba", "wnba_20250605", "2025-06-05", (2, 0), ("WAS", "NY", None, None, False)),
    ],
)
def test_a_scoreboard_alone(reply, mirror, time, league, name, day, counts, game):
    time.now = at(f"{day}T17:00")
    for dates in (day, day[:7]):
        mirror.serve(f"dates={dates.replace('-', '')}&", reply(f"espn-site/{name}"))
    assert "skipped" not in sync(league, line_days=0)
    games = table(league)
    assert (games.height, games["home_score"].count()) == counts
    assert game in games.select("home", "away", "home_score", "away_score", "neutral").rows()
    assert set(games["date"].cast(str)) == {day}


@pytest.mark.parametrize(
    ("league", "season", "file", "games", "best"),
    [
        ("nba", 2024, "nba_schedule_2024.parquet", 1230, ("BOS", 64, 18)),
        ("nba", 2024, "nba_schedule_2024_2025_as_saved", 1230, ("BOS", 64, 18)),
        ("wnba", 2023, "wnba_schedule_2023", 240, ("LV", 34, 6)),
        ("wnba", 2024, "wnba_schedule_2024", 240, ("NY", 32, 8)),
    ],
)
def test_a_whole_season_file(reply, mirror, time, league, season, file, games, best):
    time.now = at(f"{season}-11-30T12:00")
    mirror.serve(f"/{league}_schedule_{season}.", reply(f"sportsdataverse/{file}"))
    assert "skipped" not in sync(league, line_days=0)
    regular = table(league).filter(REGULAR, season=season)
    assert (regular.height, record(regular, best[0])) == (games, best[1:])


def test_each_shape_of_an_openfootball_score(reply, mirror, time):
    time.now = at("2026-09-16T12:00")
    mirror.serve("2026-27/en.1.json", reply("openfootball/2026-27_en"))
    assert "skipped" not in sync("epl", line_days=0)
    assert table("epl").select("away", "away_score").rows() == [
        ("Coventry City", 0),
        ("Tottenham Hotspur", 0),
        ("Newcastle United", 1),
        ("Chelsea", None),
    ]


@pytest.mark.parametrize("mended_by", ["scoreboard", "publisher"])
def test_a_season_file_with_holes_is_reported_until_it_is_filled(reply, mirror, time, shared, mended_by):
    time.now = at("2025-10-01T12:00")
    whole = priorline.load(shared / "data/games/nba.csv").filter(REGULAR, season=2025)
    world = World("nba")
    world.games = [
        Game(number, 2025, at(f"{date}T20:00"), home, away, "final", tuple(score))
        for number, (date, home, away, *score) in enumerate(
            whole.select("date", "home", "away", "home_score", "away_score").rows()
        )
    ]
    holed = reply("sportsdataverse/nba_schedule_2025_115")
    for date, home, number in (
        pl.read_parquet(holed).select("game_date", "home_display_name", "game_id").rows()
    ):
        for game in world.games:
            if (str(game.day), game.home) == (str(date), get_league("nba").team_code(home)):
                game.id = int(number) - 9000
    mirror.serve("nba_schedule_2025.parquet", holed)
    mirror.serve("espn.com", status(403))
    assert "games of 2025 are missing" in sync("nba", line_days=0)
    with pytest.warns(priorline.PriorlineWarning) as told:
        priorline.load("nba", offline=True)
    assert any("games of 2025 are missing" in str(warning.message) for warning in told)
    time.now += DAY
    if mended_by == "scoreboard":
        mirror.serve("espn.com", world.scoreboard)
    else:
        mirror.serve("nba_schedule_2025.parquet", world.nba_file)
    assert "are missing" not in sync("nba", line_days=0)
    games = table("nba").filter(REGULAR, season=2025)
    assert (games.height, record(games, "OKC")) == (1230, (68, 14))


@pytest.mark.parametrize(
    ("name", "season", "games"), [("2024_final", 2024, 2429), ("2025_final", 2025, 2428)]
)
def test_a_whole_mlb_season(reply, mirror, time, name, season, games):
    time.now = at(f"{season + 1}-01-10T12:00")
    mirror.serve(f"season={season}", reply(f"mlb-statsapi/season_{name}"))
    told = sync("mlb", line_days=0)
    assert "skipped" not in told
    assert "are missing" not in told
    assert table("mlb").filter(PLAYED, REGULAR).height == games
