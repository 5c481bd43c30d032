"""The MLB Stats API: a season's games, with probable pitchers."""

import datetime
from collections import Counter, defaultdict
from functools import partial

from priorline.core.clock import local_day
from priorline.core.league import League
from priorline.sources import clock
from priorline.sources.http import Client
from priorline.sources.reading import (
    Page,
    Record,
    Request,
    known,
    moment,
    read_page,
    records_under,
    season_request,
)
from priorline.store.records import Listing

SEASON = (
    "https://statsapi.mlb.com/api/v1/schedule?sportId=1&season={0}&gameType=R,F,D,L,W&hydrate=probablePitcher"
)

STAGES = {"R": "regular"} | dict.fromkeys("FDLW", "playoff")  # other types are exhibitions
# By the coded state, because the abstract state of a postponed or cancelled game is "Final".
STATES = {
    **dict.fromkeys("SP", "scheduled"),
    **dict.fromkeys("IMNTU", "live"),  # in progress, under review or suspended
    **dict.fromkeys("FO", "final"),
    **dict.fromkeys("DC", "off"),
}
HOME_PARK_SHARE = 1 / 3  # a park is neutral if the host plays there less than this share of its most
# fmt: off
TEAMS = {
    108: "LAA", 109: "ARI", 110: "BAL", 111: "BOS", 112: "CHC", 113: "CIN", 114: "CLE", 115: "COL",
    116: "DET", 117: "HOU", 118: "KC", 119: "LAD", 120: "WSH", 121: "NYM", 133: "ATH", 134: "PIT",
    135: "SD", 136: "SEA", 137: "SF", 138: "STL", 139: "TB", 140: "TEX", 141: "TOR", 142: "MIN",
    143: "PHI", 144: "ATL", 145: "CHW", 146: "MIA", 147: "NYY", 158: "MIL",
}
# fmt: on


def season(league: League, year: int) -> Request:
    return season_request(league, year, _fetch)


def _fetch(client: Client, _: League, year: int) -> Page:
    dates = records_under("dates", client.json(SEASON.format(year)), "MLB")
    games = [game for date in dates for game in records_under("games", date, "MLB")]
    parks: dict[str, str] = {}

    def listing(game: Record, seen_at: datetime.datetime) -> Listing | None:
        if found := _listing(seen_at, game):
            parks[found.id] = str(game.get("venue", {}).get("id"))
        return found

    page = read_page("MLB", games, "gamePk", partial(listing, seen_at=clock.now()))
    page.listings = _with_neutral_sites(page.listings, parks)
    return page


def _listing(seen_at: datetime.datetime, game: Record) -> Listing | None:
    if game["gameType"] not in STAGES:
        return None
    home, away = game["teams"]["home"], game["teams"]["away"]
    stage, status = known(STAGES, game["gameType"], "game type"), game["status"]
    state = known(STATES, status["codedGameState"], "game state")
    if (stage, state) == ("playoff", "scheduled") and not {
        home["team"]["id"],
        away["team"]["id"],
    } <= TEAMS.keys():
        return None  # a place that no team has won yet
    resumed = "resumeDate" in game or "resumedFrom" in game
    if resumed or state == "off":  # the official date of these rows is the first day's, or the makeup's
        date = local_day(moment(game.get("resumeDate") or game["gameDate"]))
    else:
        date = datetime.date.fromisoformat(game["officialDate"])
    home_pitcher, away_pitcher = home.get("probablePitcher") or {}, away.get("probablePitcher") or {}
    return Listing(
        origin="league",
        id=str(int(game["gamePk"])),
        seen_at=seen_at,
        season=int(game["season"]),
        date=date,
        stage=stage,
        home=known(TEAMS, home["team"]["id"], "team"),
        away=known(TEAMS, away["team"]["id"], "team"),
        state=state,
        start_time=None
        if status.get("startTimeTBD")
        else moment(game.get("resumedFrom") or game["gameDate"]),
        game_number=None if resumed or game["doubleHeader"] == "N" else int(game["gameNumber"]),
        home_score=home.get("score"),
        away_score=away.get("score"),
        home_starter=home_pitcher.get("fullName"),
        away_starter=away_pitcher.get("fullName"),
        home_starter_id=str(home_pitcher["id"]) if home_pitcher else None,
        away_starter_id=str(away_pitcher["id"]) if away_pitcher else None,
    )


def _with_neutral_sites(listings: list[Listing], parks: dict[str, str]) -> list[Listing]:
    """MLB has no flag for them, so they are told by how seldom the host plays there."""
    hosted: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for game in listings:
        hosted[game.home][parks[game.id]] += 1
    return [
        game._replace(
            neutral=hosted[game.home][parks[game.id]] < HOME_PARK_SHARE * max(hosted[game.home].values())
        )
        for game in listings
    ]
