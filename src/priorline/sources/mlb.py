"""The MLB Stats API: a season's games, with probable pitchers."""

import datetime
from collections import Counter, defaultdict
from functools import partial

from priorline.core.clock import eastern_day
from priorline.core.league import League
from priorline.sources import clock
from priorline.sources.http import Client
from priorline.sources.replies import (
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
FORFEITS = ("Q", "R")
FORFEIT_SCORE = 9
# By the coded state, because the abstract state of a postponed or cancelled game is "Final".
STATES = {
    **dict.fromkeys("SP", "scheduled"),
    **dict.fromkeys("IMNTU", "live"),  # in progress, under review or suspended
    **dict.fromkeys(("F", "O", *FORFEITS), "final"),
    **dict.fromkeys("DC", "off"),
}
HOME_PARK_SHARE = 1 / 3  # a park is neutral if the host plays there less than this share of its most


def season(league: League, year: int) -> Request:
    return season_request(league, year, _fetch)


def _fetch(client: Client, league: League, year: int) -> Page:
    dates = records_under("dates", client.json(SEASON.format(year)), "MLB")
    games = [game for date in dates for game in records_under("games", date, "MLB")]
    parks: dict[str, str] = {}

    def listed(game: Record, seen_at: datetime.datetime) -> Listing | None:
        if found := listing(league, seen_at, game):
            parks[found.id] = str(game.get("venue", {}).get("id"))
        return found

    page = read_page("MLB", games, "gamePk", partial(listed, seen_at=clock.now()))
    page.listings = _with_neutral_sites(page.listings, parks)
    return page


def listing(league: League, seen_at: datetime.datetime, game: Record) -> Listing | None:
    if game["gameType"] not in STAGES:
        return None
    teams = league.teams_by_id("mlb")
    home, away = game["teams"]["home"], game["teams"]["away"]
    stage, status = known(STAGES, game["gameType"], "game type"), game["status"]
    state = known(STATES, status["codedGameState"], "game state")
    if (stage, state) == ("playoff", "scheduled") and not {
        home["team"]["id"],
        away["team"]["id"],
    } <= teams.keys():
        return None  # a place that no team has won yet
    resumed = "resumeDate" in game or "resumedFrom" in game
    if resumed or state == "off":  # the official date of these rows is the first day's, or the makeup's
        date = eastern_day(moment(game.get("resumeDate") or game["gameDate"]))
    else:
        date = datetime.date.fromisoformat(game["officialDate"])
    forfeited = status["codedGameState"] in FORFEITS
    home_score, away_score = _awarded(home, away) if forfeited else (home.get("score"), away.get("score"))
    home_pitcher, away_pitcher = home.get("probablePitcher") or {}, away.get("probablePitcher") or {}
    return Listing(
        origin="league",
        id=str(int(game["gamePk"])),
        seen_at=seen_at,
        season=int(game["season"]),
        date=date,
        stage=stage,
        home=known(teams, home["team"]["id"], "team"),
        away=known(teams, away["team"]["id"], "team"),
        state=state,
        start_time=None
        if status.get("startTimeTBD")
        else moment(game.get("resumedFrom") or game["gameDate"]),
        game_number=None if resumed or game["doubleHeader"] == "N" else int(game["gameNumber"]),
        home_score=home_score,
        away_score=away_score,
        home_starter=home_pitcher.get("fullName"),
        away_starter=away_pitcher.get("fullName"),
        home_starter_id=str(home_pitcher["id"]) if home_pitcher else None,
        away_starter_id=str(away_pitcher["id"]) if away_pitcher else None,
    )


def _awarded(home: Record, away: Record) -> tuple[Record, Record]:
    """A forfeit is won 9-0, unless its winner was ahead when play stopped."""
    scores = home.get("score") or 0, away.get("score") or 0
    if home.get("isWinner") and scores[0] <= scores[1]:
        return FORFEIT_SCORE, 0
    if away.get("isWinner") and scores[1] <= scores[0]:
        return 0, FORFEIT_SCORE
    if scores[0] == scores[1]:
        raise ValueError("it is a forfeit with no winner")
    return scores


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
