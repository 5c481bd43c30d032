"""ESPN's scoreboard: any league's games by day or month, with one book's prices before the start."""

import calendar
import datetime
import re
from functools import partial
from typing import Literal

from priorline.core.clock import local_day
from priorline.core.league import League, fold
from priorline.sources import clock, prices
from priorline.sources.http import Client
from priorline.sources.reading import (
    Page,
    Record,
    Request,
    decided,
    known,
    moment,
    read_page,
    records_under,
    team,
)
from priorline.store.records import Listing, Quote, State

SPORTS = {"nfl": "football", "nba": "basketball", "nhl": "hockey", "mlb": "baseball"}
SCOREBOARD = (
    "https://site.api.espn.com/apis/site/v2/sports/{sport}/{league}/scoreboard?dates={dates}&limit={limit}"
)
# Above this ESPN may fall back to a much smaller page, and a full page has no sign that there are more.
PAGE_SIZE = 500

STAGES = {1: None, 2: "regular", 3: "playoff", 4: None, 5: "playoff"}  # 5 is the NBA's play-in
STATES = {"pre": "scheduled", "in": "live", "post": "off"}
CALLED_OFF = ("STATUS_POSTPONED", "STATUS_CANCELED")
LAST_FRANCHISE_ID = 30  # but for a few young franchises. All-star and guest teams come later
REGULATION_PERIODS = {"nfl": 4, "nba": 4, "nhl": 3}
CUP_FINAL = re.compile(r"(Cup|In-Season Tournament)\W+Championship")
DOUBLEHEADER = re.compile(r"Doubleheader\W+Game (\d)")
BOOKS = {
    "40": "draftkings",
    "100": "draftkings",
    "58": "espnbet",
    "47": "betmgm",
    **dict.fromkeys(("45", "52", "57"), "caesars"),
}


def day(league: League, date: datetime.date) -> Request:
    return Request(f"espn {date}", date, date, partial(_fetch_day, league, date))


def months(league: League, season: int) -> list[Request]:
    """A season month by month, because ESPN refuses ranges of dates, and its years are calendar years."""
    firsts = [date for date in clock.days(*clock.season_span(league, season)) if date.day == 1]
    lasts = [first.replace(day=calendar.monthrange(first.year, first.month)[1]) for first in firsts]
    return [
        Request(f"espn {first:%Y-%m}", first, last, partial(_fetch_month, league, first, last))
        for first, last in zip(firsts, lasts, strict=True)
    ]


def _fetch_day(league: League, date: datetime.date, client: Client) -> Page:
    return _read(league, _events(client, league, f"{date:%Y%m%d}"))


def _fetch_month(league: League, first: datetime.date, last: datetime.date, client: Client) -> Page:
    events = _events(client, league, f"{first:%Y%m}")
    if len(events) >= PAGE_SIZE:
        events += [
            event for date in clock.days(first, last) for event in _events(client, league, f"{date:%Y%m%d}")
        ]
    return _read(league, events)


def _events(client: Client, league: League, dates: str) -> list[Record]:
    url = SCOREBOARD.format(sport=SPORTS[league.code], league=league.code, dates=dates, limit=PAGE_SIZE)
    return records_under("events", client.json(url), "ESPN")


def _read(league: League, events: list[Record]) -> Page:
    return read_page("ESPN", events, "id", partial(listing, league, clock.now()), _quotes)


def listing(league: League, seen_at: datetime.datetime, event: Record) -> Listing | None:
    game = event["competitions"][0]
    sides = {side["homeAway"]: side for side in game["competitors"]}
    home, away = sides["home"], sides["away"]
    notes = " ".join(note.get("headline") or "" for note in game.get("notes") or ())
    stage = _stage(event["season"]["type"], (game.get("type") or {}).get("abbreviation"), notes)
    teams = _franchise(league, home["team"]), _franchise(league, away["team"])
    undecided = any(
        side["team"].get("abbreviation") == "TBD" or int(side["team"]["id"]) < 0 for side in (home, away)
    )
    if stage is None or undecided or not any(teams):
        return None
    start, status = moment(event["date"]), game.get("status") or event["status"]
    number = DOUBLEHEADER.search(notes)
    found = Listing(
        origin="espn",
        id=str(int(event["id"])),
        seen_at=seen_at,
        season=int(event["season"]["year"]),
        date=local_day(start),
        stage=stage,
        home=team(league, teams[0] or home["team"]["displayName"]),
        away=team(league, teams[1] or away["team"]["displayName"]),
        state=_state(status["type"]),
        start_time=None if game.get("timeValid") is False else start,
        game_number=int(number[1]) if number else None,
        home_score=home.get("score"),
        away_score=away.get("score"),
        neutral=bool(game.get("neutralSite")),
        overtime=_overtime(league, stage, status.get("period") or 0),
        home_starter=_pitcher(home),
        away_starter=_pitcher(away),
    )
    return decided(found) if league.code in ("nba", "nhl") else found


def book_of(provider: Record) -> str:
    return BOOKS.get(str(provider["id"])) or fold(provider["name"])


def _stage(season_type: Record, kind: str | None, notes: str) -> Literal["regular", "playoff"] | None:
    """All-star games and the NBA Cup final are filed as regular games, but count in no standings."""
    stage = known(STAGES, int(season_type), "season type")
    if stage is None or kind == "ALLSTAR":
        return None
    return "regular" if stage == "regular" and kind != "CC" and not CUP_FINAL.search(notes) else "playoff"


def _franchise(league: League, side: Record) -> str | None:
    """An exhibition side can share a franchise's abbreviation, so that alone is not enough."""
    named = league.full_names.get(fold(side.get("displayName") or ""))
    return named or (
        league.team_code(side["abbreviation"]) if 0 < int(side["id"]) <= LAST_FRANCHISE_ID else None
    )


def _state(status: Record) -> State:
    if status["name"] in CALLED_OFF:
        return "off"
    if known({True: True, False: False}, status["completed"], "value of 'completed'"):
        return "final"
    state: State = "live" if status["name"] == "STATUS_SUSPENDED" else known(STATES, status["state"], "state")
    return state


def _overtime(league: League, stage: str, period: int) -> str | None:
    if period <= REGULATION_PERIODS.get(league.code, period):
        return None
    return "SO" if (league.code, stage, period) == ("nhl", "regular", 5) else "OT"


def _pitcher(side: Record) -> str | None:
    probables = side.get("probables") or ()
    pitchers = (one.get("athlete") or {} for one in probables if one.get("name") == "probableStartingPitcher")
    return next((pitcher.get("fullName") for pitcher in pitchers), None)


def _quotes(event: Record, listing: Listing) -> list[Quote]:
    offers = (event["competitions"][0].get("odds") or ()) if listing.state == "scheduled" else ()
    return [
        quote
        for offer in offers
        if not is_live(offer["provider"])
        for quote in prices.quoted(
            listing, book_of(offer["provider"]), _latest(offer) | prices.opening(_lines(offer, "open"))
        )
    ]


def is_live(provider: Record) -> bool:
    """Whether this is a book's feed of prices during the game."""
    return "live" in provider["name"].lower()


def _latest(offer: Record) -> prices.Lines:
    """Older replies have a spread and a total as bare numbers, with no prices."""
    bare_spread = {} if offer.get("pointSpread") else prices.spread(offer.get("spread"))
    return (
        bare_spread
        | ({} if offer.get("total") else prices.total(offer.get("overUnder")))
        | _lines(offer, "close")
    )


def _lines(offer: Record, when: str) -> prices.Lines:
    def value(market: str, side: str, name: str = "odds") -> Record:
        return nested(offer, market, side, when, name)

    return (
        prices.moneyline(value("moneyline", "home"), value("moneyline", "away"))
        | prices.spread(
            value("pointSpread", "home", "line"), value("pointSpread", "home"), value("pointSpread", "away")
        )
        | prices.total(value("total", "over", "line"), value("total", "over"), value("total", "under"))
    )


def nested(record: Record, *keys: str) -> Record:
    """The value down this path of keys, or None where the path ends early."""
    for key in keys:
        record = (record or {}).get(key)
    return record
