"""The nflverse games file: every NFL season since 1999, with quarterbacks and lines."""

import contextlib
import csv
import datetime
import io
from functools import partial

from priorline.core.league import League
from priorline.sources import clock, prices
from priorline.sources.http import Client, SourceError
from priorline.sources.replies import Page, Record, Request, known, moment, read_page, team
from priorline.store.records import Listing, Quote

RELEASE = "https://github.com/nflverse/nflverse-data/releases/download/schedules/games.csv"
UPSTREAM = "https://raw.githubusercontent.com/nflverse/nfldata/master/data/games.csv"
# A release's file is missing for a moment while it is replaced, so it is asked for twice.
COPIES = (f"{RELEASE}.gz", RELEASE, f"{RELEASE}.gz", UPSTREAM)

STAGES = {"REG": "regular"} | dict.fromkeys(("WC", "DIV", "CON", "SB"), "playoff")


def season(league: League, _: int) -> Request:
    """The one request that serves for every season."""
    return Request("nflverse", datetime.date.min, datetime.date.max, partial(_fetch, league))


def _fetch(league: League, client: Client) -> Page:
    text = client.file(*COPIES).decode("utf-8-sig", "replace")
    rows = csv.DictReader(io.StringIO(text, newline=""))
    with contextlib.suppress(csv.Error):
        if "game_id" in (rows.fieldnames or ()):
            return read_page("nflverse", rows, "game_id", partial(_listing, league, clock.now()), _quotes)
    raise SourceError("nflverse sent something other than its table of games")


def _listing(league: League, seen_at: datetime.datetime, row: Record) -> Listing:
    if None in row or None in row.values():
        raise ValueError("the row has the wrong number of fields")
    row.update({name: None for name, text in row.items() if text in ("", "NA")})
    return Listing(
        origin="league",
        id=row["game_id"].strip(),
        seen_at=seen_at,
        season=int(row["season"]),
        date=datetime.date.fromisoformat(row["gameday"]),
        stage=known(STAGES, row["game_type"], "game type"),
        home=team(league, row["home_team"]),
        away=team(league, row["away_team"]),
        state="final" if row["home_score"] or row["away_score"] else "scheduled",
        start_time=moment(f"{row['gameday']}T{row['gametime']}") if row.get("gametime") else None,
        home_score=row["home_score"],
        away_score=row["away_score"],
        neutral=row["location"] == "Neutral",
        overtime="OT" if row.get("overtime") == "1" else None,
        home_starter=row.get("home_qb_name"),
        away_starter=row.get("away_qb_name"),
        home_starter_id=row.get("home_qb_id"),
        away_starter_id=row.get("away_qb_id"),
    )


def _quotes(row: Record, listing: Listing) -> list[Quote]:
    handicap = -float(row["spread_line"]) if row["spread_line"] else None  # nflverse's sign is the reverse
    return prices.quoted(
        listing,
        "nflverse",
        prices.moneyline(row["home_moneyline"], row["away_moneyline"])
        | prices.spread(handicap, row["home_spread_odds"], row["away_spread_odds"])
        | prices.total(row["total_line"], row["over_odds"], row["under_odds"]),
    )
