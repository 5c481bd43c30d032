"""ESPN's scoreboard: any league's games by day or month, with one book's prices before the start."""

import calendar
import datetime
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import Literal

from priorline.core.clock import league_day
from priorline.core.league import League
from priorline.core.names import fold
from priorline.sources import clock
from priorline.sources.espn_odds import event_quotes
from priorline.sources.http import Client
from priorline.sources.replies import (
    Page,
    Record,
    Request,
    decided,
    known,
    moment,
    plain_name,
    read_page,
    records_under,
    team,
)
from priorline.store.records import Listing, Member, Quote, State

SETTINGS = ("path",)
SCOREBOARD = "https://site.api.espn.com/apis/site/v2/sports/{path}/scoreboard?dates={dates}&limit={limit}"
# Above this ESPN may fall back to a much smaller page, and a full page has no sign that there are more.
PAGE_SIZE = 500
FEW_DAYS = 3  # for more of a month's days than this, the month is asked for

STAGES = {1: None, 2: "regular", 3: "playoff", 4: None, 5: "playoff"}  # 5 is the NBA's play-in
STATES = {"pre": "scheduled", "in": "live", "post": "off"}
NOT_PLAYED = ("STATUS_POSTPONED", "STATUS_CANCELED", "STATUS_FORFEIT")  # a forfeit has a token score of 2-0
LAST_FRANCHISE_ID = 30  # but for a few young franchises. All-star and guest teams come later
CUP_FINAL = re.compile(r"(Cup|In-Season Tournament)\W+Championship")
CONFERENCE_FINAL = re.compile(r"Championship|Tournament|Playoffs")
DOUBLEHEADER = re.compile(r"Doubleheader\W+Game (\d)")

Members = dict[tuple[int, str], Member]  # by season and id


def latest(league: League, days: Sequence[datetime.date]) -> list[Request]:
    return [Request(f"espn {day}", day, day, partial(_fetch_day, league, day)) for day in days]


def covering(league: League, days: Sequence[datetime.date]) -> list[Request]:
    """By day or by month, because ESPN refuses ranges of dates, and its years are calendar years."""
    settings, requests = league.sources["espn"], []
    for first, of_month in groupby(sorted(days), key=lambda day: day.replace(day=1)):
        wanted = list(of_month)
        if settings.get("by_day"):
            requests += latest(league, list(filter(league.in_season, wanted)))
        elif len(wanted) <= FEW_DAYS:
            requests += latest(league, wanted)
        else:
            last = first.replace(day=calendar.monthrange(first.year, first.month)[1])
            requests.append(
                Request(f"espn {first:%Y-%m}", first, last, partial(_fetch_month, league, first, last))
            )
    return requests


def _fetch_day(league: League, day: datetime.date, client: Client) -> Page:
    return _read(league, events(client, league, day))


def _fetch_month(league: League, first: datetime.date, last: datetime.date, client: Client) -> Page:
    found = events(client, league, first, "%Y%m")
    if len(found) >= PAGE_SIZE:
        found += [event for day in clock.days(first, last) for event in events(client, league, day)]
    return _read(league, found)


def events(client: Client, league: League, day: datetime.date, date_format: str = "%Y%m%d") -> list[Record]:
    """Without its group, a college scoreboard is a selection. With it, a tournament can be left out."""
    settings = league.sources["espn"]
    url = SCOREBOARD.format(path=settings["path"], dates=day.strftime(date_format), limit=PAGE_SIZE)
    urls = [f"{url}&groups={settings['group']}"] if "group" in settings else []
    if not urls or day.month in settings.get("tournament_months", ()):
        urls.append(url)
    return [event for url in urls for event in records_under("events", client.json(url), "ESPN")]


def _read(league: League, found: list[Record]) -> Page:
    page = read_games("ESPN", league, clock.now(), found, "id", quotes_of=partial(event_quotes, league))
    page.lists_all = "group" not in league.sources["espn"]
    return page


def read_games(
    service: str,
    league: League,
    seen_at: datetime.datetime,
    records: Iterable[Record],
    id_key: str,
    as_event: Callable[[Record], Record] = lambda event: event,
    quotes_of: Callable[[Record, Listing], Iterable[Quote]] | None = None,
) -> Page:
    """The games of records that `as_event` puts in the scoreboard's shape."""
    members: Members = {}

    def listing_of(record: Record) -> Listing | None:
        return listing(league, seen_at, as_event(record), members)

    page = read_page(service, records, id_key, listing_of, quotes_of)
    page.members = list(members.values())
    return page


def listing(
    league: League, seen_at: datetime.datetime, event: Record, members: Members | None = None
) -> Listing | None:
    """Where teams are known by ESPN's ids, the game's two are added to `members`."""
    members = {} if members is None else members
    game = event["competitions"][0]
    sides = {side["homeAway"]: side for side in game["competitors"]}
    home, away = sides["home"], sides["away"]
    notes = " ".join(note.get("headline") or "" for note in game.get("notes") or ())
    kind = (game.get("type") or {}).get("abbreviation")
    stage = _stage(league, event["season"]["type"], kind, notes)
    teams = home["team"], away["team"]
    undecided = any(side.get("abbreviation") == "TBD" or int(side["id"]) < 0 for side in teams)
    if stage is None or undecided or (league.teams and not any(_franchise(league, side) for side in teams)):
        return None
    start, status = moment(event["date"]), game.get("status") or event["status"]
    season, number = int(event["season"]["year"]), DOUBLEHEADER.search(notes)
    in_tournament = stage == "playoff" or kind == "TRNMNT" or CONFERENCE_FINAL.search(notes)
    found = Listing(
        origin="espn",
        id=str(int(event["id"])),
        seen_at=seen_at,
        season=season,
        date=league_day(league, start),
        stage=stage,
        home=_side(league, season, home["team"], members),
        away=_side(league, season, away["team"], members),
        state=_state(status["type"]),
        start_time=None if game.get("timeValid") is False else start,
        game_number=int(number[1]) if number else None,
        home_score=home.get("score"),
        away_score=away.get("score"),
        neutral=bool(game.get("neutralSite")),
        overtime=_overtime(league, stage, status.get("period") or 0),
        home_starter=_pitcher(home),
        away_starter=_pitcher(away),
        conference_game=bool(game.get("conferenceCompetition") and not in_tournament)
        if "group" in league.sources["espn"]
        else None,
    )
    return decided(found) if "periods" in league.sources["espn"] and not league.ties else found


def _stage(
    league: League, season_type: Record, kind: str | None, notes: str
) -> Literal["regular", "playoff"] | None:
    """All-star games and a league cup's final are filed as regular games, but count in no standings."""
    if league.sources["espn"]["path"].startswith("soccer/"):  # whose types are ids, new each season
        return "regular"
    stage = known(STAGES, int(season_type), "season type")
    if stage is None or kind == "ALLSTAR":
        return None
    is_cup_final = league.teams and (kind == "CC" or CUP_FINAL.search(notes))
    return "regular" if stage == "regular" and not is_cup_final else "playoff"


def _side(league: League, season: int, side: Record, members: Members) -> str:
    if league.teams:
        return team(league, _franchise(league, side) or side["displayName"])
    if not league.sources["espn"].get("teams_by_id"):
        return team(league, side["displayName"])
    member = _member(league, season, side)
    if member.conference or (season, member.id) not in members:
        members[season, member.id] = member
    return member.id


def _franchise(league: League, side: Record) -> str | None:
    """An exhibition side can share a franchise's abbreviation, so that alone is not enough."""
    named = league.full_names.get(fold(side.get("displayName") or ""))
    return named or (
        league.team_code(side["abbreviation"]) if 0 < int(side["id"]) <= LAST_FRANCHISE_ID else None
    )


def _member(league: League, season: int, side: Record) -> Member:
    """Where the league's folder names ESPN's conferences, only teams of the top division have one."""
    names, number = league.sources["espn"].get("conferences"), int(side.get("conferenceId") or 0)
    conference = names.get(str(number), f"Conference {number}") if names and number else None
    name = plain_name(side.get("location") or side["displayName"])
    full_name = plain_name(side.get("displayName") or name)
    return Member(season, str(int(side["id"])), name, full_name, conference, 1 if conference else None)


def _state(status: Record) -> State:
    if status["name"] in NOT_PLAYED:
        return "off"
    if known({True: True, False: False}, status["completed"], "value of 'completed'"):
        return "final"
    state: State = "live" if status["name"] == "STATUS_SUSPENDED" else known(STATES, status["state"], "state")
    return state


def _overtime(league: League, stage: str, period: int) -> str | None:
    settings = league.sources["espn"]
    if period <= settings.get("periods", period):
        return None
    return "SO" if stage == "regular" and period == settings.get("shootout_period") else "OT"


def _pitcher(side: Record) -> str | None:
    probables = side.get("probables") or ()
    pitchers = (one.get("athlete") or {} for one in probables if one.get("name") == "probableStartingPitcher")
    return next((pitcher.get("fullName") for pitcher in pitchers), None)
