"""sportsdataverse's NBA season files: ESPN's scoreboard, flattened once a day."""

import datetime

import polars as pl

from priorline.core.league import League
from priorline.errors import PriorlineError
from priorline.readers.unpacking import UNREADABLE, scan_parquet
from priorline.sources import clock, espn
from priorline.sources.http import MAX_BYTES, Client, SourceError
from priorline.sources.reading import MAX_RECORDS, Page, Record, Request, known, read_page, season_request
from priorline.store.records import Listing

RELEASE = "https://github.com/sportsdataverse/sportsdataverse-data/releases/download/espn_nba_schedules"
AGE = datetime.timedelta(days=1)  # a file can be this old, so it never overrules a later scoreboard
SIDE_COLUMNS = ("id", "abbreviation", "display_name", "score")
COLUMNS = (
    *("game_id", "season", "season_type", "date", "neutral_site", "type_abbreviation", "notes_headline"),
    *("status_type_name", "status_type_completed", "status_period", "time_valid"),
    *(f"{side}_{name}" for side in ("home", "away") for name in SIDE_COLUMNS),
)
BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


def season(league: League, year: int) -> Request:
    return season_request(league, year, _fetch)


def _fetch(client: Client, league: League, year: int) -> Page:
    stem = f"{RELEASE}/nba_schedule_{year}"
    rows, seen_at = _rows(client.file(f"{stem}.parquet", f"{stem}.csv")), clock.now() - AGE

    def listing(row: Record) -> Listing | None:
        return espn.listing(league, seen_at, _as_event(row))

    return read_page("sportsdataverse", rows, "game_id", listing)


def _rows(body: bytes) -> list[Record]:
    try:
        table = (
            scan_parquet("sportsdataverse's file", body, most_rows=MAX_RECORDS, most_bytes=MAX_BYTES)
            if body.startswith(b"PAR1")
            else pl.scan_csv(body, infer_schema=False, null_values="NA")
        )
        rows = (
            table.select(pl.selectors.by_name(COLUMNS, require_all=False).cast(pl.String))
            .head(MAX_RECORDS + 1)
            .collect()
        )
    except (*UNREADABLE, OSError):
        rows = pl.DataFrame()
    except PriorlineError:
        raise SourceError("sportsdataverse sent a file that unpacks to more than the limit") from None
    if "game_id" not in rows:
        raise SourceError("sportsdataverse sent something other than a season's table of games")
    return rows.to_dicts()


def _as_event(row: Record) -> Record:
    """The row in the scoreboard's shape, so that both are read by the same rules."""

    def flag(name: str, default: str | None) -> bool:
        return bool(known(BOOLEANS, str(row.get(name) or default).lower(), f"value of {name!r}"))

    name = row["status_type_name"]
    status = {
        "period": int(float(row["status_period"] or 0)),
        "type": {
            "name": name,
            "completed": flag("status_type_completed", None),
            "state": "pre" if name == "STATUS_SCHEDULED" else "in",
        },
    }
    sides = [
        {
            "homeAway": side,
            "score": row[f"{side}_score"],
            "team": {
                "id": row[f"{side}_id"],
                "abbreviation": row[f"{side}_abbreviation"],
                "displayName": row.get(f"{side}_display_name"),
            },
        }
        for side in ("home", "away")
    ]
    game = {
        "competitors": sides,
        "status": status,
        "type": {"abbreviation": row["type_abbreviation"]},
        "notes": [{"headline": row.get("notes_headline")}],
        "neutralSite": flag("neutral_site", "false"),
        "timeValid": flag("time_valid", "true"),
    }
    season = {"year": row["season"], "type": row["season_type"]}
    return {"id": row["game_id"], "date": row["date"], "season": season, "competitions": [game]}
