"""openfootball's season files: a soccer league's fixtures and results, brought up to date about weekly."""

import datetime
from collections import Counter

from priorline.core.league import League
from priorline.sources import clock
from priorline.sources.http import Client
from priorline.sources.naming import club
from priorline.sources.replies import Page, Record, Request, read_page, records_under, season_request, team
from priorline.store.records import Listing, Member, State

SETTINGS = ("file",)
FILE = "https://raw.githubusercontent.com/openfootball/football.json/master/{season}/{file}.json"
AGE = 7 * clock.DAY  # a file can be this old, so it never overrules a later scoreboard
CALLED_OFF = ("postponed", "cancelled", "canceled", "abandoned")


def season(league: League, year: int) -> Request:
    return season_request(league, year, _fetch, is_file=True)


def _fetch(client: Client, league: League, year: int) -> Page:
    first, last = (day.year for day in clock.season_span(league, year))
    folder = str(first) if first == last else f"{first}-{last % 100:02}"
    reply = client.json(FILE.format(season=folder, file=league.sources["openfootball"]["file"]))
    seen_at = clock.now() - AGE
    members: dict[str, Member] = {}
    meetings = Counter[tuple[str, str]]()

    def side(name: str) -> str:
        if league.teams:
            return team(league, name)
        member = club(league, year, team(league, name))
        return members.setdefault(member.id, member).id

    def listing(match: Record) -> Listing:
        home, away = side(match["team1"]), side(match["team2"])
        meetings[home, away] += not league.double_round_robin
        date, score = datetime.date.fromisoformat(match["date"]), _full_time_score(match)
        return Listing(
            origin="league",
            id=f"{year} {home} {away} {meetings[home, away]}",
            seen_at=seen_at,
            season=year,
            date=date,
            stage="regular",
            home=home,
            away=away,
            state=_state(match, score),
            start_time=_start(league, date, match.get("time")),
            home_score=score[0] if score else None,
            away_score=score[1] if score else None,
        )

    page = read_page("openfootball", records_under("matches", reply, "openfootball"), "team1", listing)
    page.members = list(members.values())
    return page


def _full_time_score(match: Record) -> Record:
    """A goalless game can have a bare pair in place of the scores by period."""
    score = match.get("score") or {}
    return score if isinstance(score, list) else score.get("ft")


def _state(match: Record, score: Record) -> State:
    if match.get("status") in CALLED_OFF:
        return "off"
    return "final" if score else "scheduled"


def _start(league: League, date: datetime.date, local_time: str | None) -> datetime.datetime | None:
    if not local_time:
        return None
    start = datetime.datetime.combine(date, datetime.time.fromisoformat(local_time), league.zone)
    return start.astimezone(datetime.UTC)
