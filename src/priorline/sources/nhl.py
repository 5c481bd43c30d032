"""The NHL's two services: a season's list of games, and a week's schedule with prices."""

import datetime
from collections.abc import Sequence
from functools import partial

from priorline.core.clock import eastern_day
from priorline.core.league import League
from priorline.sources import clock, prices
from priorline.sources.http import Client, Pace
from priorline.sources.replies import (
    Page,
    Record,
    Request,
    decided,
    known,
    moment,
    read_page,
    records_under,
    season_request,
    team,
)
from priorline.store.records import Listing, Quote

SEASON = "https://api.nhle.com/stats/rest/en/game?cayenneExp=season%3D{0}{1}&limit=-1"
WEEK = "https://api-web.nhle.com/v1/schedule/{0}"
WEEK_PACE = Pace(at_once=1, seconds=0.5)  # this host readily answers HTTP 429

STAGES = {2: "regular", 3: "playoff"}  # other types are exhibitions and national teams' games
SEASON_STATES = {1: "scheduled", 2: "scheduled", 3: "live", 4: "live", 5: "live", 6: "final", 7: "final"}
ON_SCHEDULE, TIME_UNDECIDED = 1, 2  # the other states of the schedule are postponed and cancelled
WEEK_STATES = {
    **dict.fromkeys(("FUT", "PRE"), "scheduled"),
    **dict.fromkeys(("LIVE", "CRIT", "OVER"), "live"),
    **dict.fromkeys(("FINAL", "OFF"), "final"),
}
SCHEDULE_STATES = {"OK": None, "TBD": None, "SUSP": "live", "PPD": "off", "CNCL": "off"}
LAST_PERIODS = {"REG": None, "OT": "OT", "SO": "SO"}
BOOKS = {9: "draftkings", 7: "fanduel"}  # the others give decimal or three-way prices


def season(league: League, year: int) -> Request:
    return season_request(league, year, _fetch_season)


def latest(league: League, _: Sequence[datetime.date]) -> list[Request]:
    """The coming week, for its prices. The season's list has the results."""
    return [_week(league, clock.today())]


def covering(league: League, days: Sequence[datetime.date]) -> list[Request]:
    mondays = {day - day.weekday() * clock.DAY for day in days}
    return [_week(league, monday) for monday in sorted(mondays)]


def _week(league: League, first: datetime.date) -> Request:
    return Request(f"nhl week {first}", first, first + 6 * clock.DAY, partial(_fetch_week, league, first))


def _fetch_season(client: Client, league: League, year: int) -> Page:
    reply = client.json(SEASON.format(year - 1, year))
    rows = records_under("data", reply, "The NHL")
    page = read_page("The NHL", rows, "id", partial(_season_listing, league, clock.now()))
    page.whole = reply.get("total") == len(rows)
    if not page.whole:
        page.faults.append(f"The NHL sent {len(rows)} of {reply.get('total')!r} games of season {year}")
    return page


def _season_listing(league: League, seen_at: datetime.datetime, row: Record) -> Listing | None:
    if int(row["gameType"]) not in STAGES:
        return None
    teams, schedule = league.teams_by_id("nhl"), row["gameScheduleStateId"]
    playoff, date = row["gameType"] == 3, datetime.date.fromisoformat(row["gameDate"])
    state = known(SEASON_STATES, row["gameStateId"], "game state")
    if playoff and state == "scheduled" and not {row["homeTeamId"], row["visitingTeamId"]} <= teams.keys():
        return None  # a place that no team has won yet
    not_needed = playoff and date < eastern_day(seen_at) - clock.DAY
    if state == "scheduled" and (schedule not in (ON_SCHEDULE, TIME_UNDECIDED) or not_needed):
        state = "off"
    has_time = row.get("easternStartTime") and schedule != TIME_UNDECIDED
    period = row["period"] if state == "final" else 0
    return decided(
        Listing(
            origin="league",
            id=str(int(row["id"])),
            seen_at=seen_at,
            season=int(row["season"]) % 10_000,
            date=date,
            stage="playoff" if playoff else "regular",
            home=known(teams, row["homeTeamId"], "team"),
            away=known(teams, row["visitingTeamId"], "team"),
            state=state,
            start_time=moment(row["easternStartTime"]) if has_time else None,
            home_score=row.get("homeScore"),
            away_score=row.get("visitingScore"),
            neutral=True if playoff and row["season"] == 20192020 else None,  # all in two hub cities
            overtime=None if period <= 3 else "SO" if period == 5 and not playoff else "OT",
        )
    )


def _fetch_week(league: League, first: datetime.date, client: Client) -> Page:
    days = records_under("gameWeek", client.json(WEEK.format(first), WEEK_PACE), "The NHL")
    games = [game for day in days for game in records_under("games", day, "The NHL")]
    return read_page("The NHL", games, "id", partial(_week_listing, league, clock.now()), _quotes)


def _week_listing(league: League, seen_at: datetime.datetime, game: Record) -> Listing | None:
    home, away = game["homeTeam"], game["awayTeam"]
    if int(game["gameType"]) not in STAGES or "TBD" in (home["abbrev"], away["abbrev"]):
        return None
    start, schedule = moment(game["startTimeUTC"]), game["gameScheduleState"]
    state = known(SCHEDULE_STATES, schedule, "schedule state") or known(
        WEEK_STATES, game["gameState"], "game state"
    )
    return decided(
        Listing(
            origin="league",
            id=str(int(game["id"])),
            seen_at=seen_at,
            season=int(game["season"]) % 10_000,
            date=eastern_day(start),
            stage=known(STAGES, game["gameType"], "game type"),
            home=team(league, home["abbrev"]),
            away=team(league, away["abbrev"]),
            state=state,
            start_time=None if schedule == "TBD" else start,
            home_score=home.get("score"),
            away_score=away.get("score"),
            neutral=bool(game.get("neutralSite")),
            overtime=known(LAST_PERIODS, game["gameOutcome"]["lastPeriodType"], "period")
            if state == "final"
            else None,
        )
    )


def _quotes(game: Record, listing: Listing) -> list[Quote]:
    if listing.state != "scheduled":
        return []
    home, away = (
        {offer["providerId"]: offer["value"] for offer in game[side].get("odds") or ()}
        for side in ("homeTeam", "awayTeam")
    )
    return [
        quote
        for provider, book in BOOKS.items()
        for quote in prices.quoted(listing, book, prices.moneyline(home.get(provider), away.get(provider)))
    ]
