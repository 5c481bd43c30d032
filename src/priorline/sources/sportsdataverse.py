"""sportsdataverse's basketball season files: ESPN's scoreboard, flattened once a day."""

import datetime
from collections.abc import Sequence

import polars as pl

from priorline.core.league import League
from priorline.errors import PriorlineError
from priorline.readers.unpacking import UNREADABLE, scan_parquet
from priorline.sources import clock, espn
from priorline.sources.http import Client, SourceError
from priorline.sources.replies import MAX_RECORDS, Page, Record, Request, known, season_request

SETTINGS = ("file",)
RELEASES = "https://github.com/sportsdataverse/sportsdataverse-data/releases/download"
AGE = datetime.timedelta(days=1)  # a file can be this old, so it never overrules a later scoreboard
MAX_UNPACKED_BYTES = 128_000_000  # a season of women's college basketball is 28 MB
SIDE_COLUMNS = ("id", "abbreviation", "display_name", "location", "conference_id", "score")
COLUMNS = (
    *("game_id", "season", "season_type", "date", "neutral_site", "type_abbreviation", "notes_headline"),
    *("status_type_name", "status_type_completed", "status_period", "time_valid", "conference_competition"),
    *(f"{side}_{name}" for side in ("home", "away") for name in SIDE_COLUMNS),
)
BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


def season(league: League, year: int) -> Request:
    return season_request(league, year, _fetch, is_file=True)


def _fetch(client: Client, league: League, year: int) -> Page:
    stem = f"{RELEASES}/{league.sources['sportsdataverse']['file']}_{year}"
    rows = table_rows(client.file(f"{stem}.parquet", f"{stem}.csv"), COLUMNS)
    return espn.read_games("sportsdataverse", league, clock.now() - AGE, rows, "game_id", _as_event)


def table_rows(body: bytes, columns: Sequence[str]) -> list[Record]:
    """Those of the columns that a Parquet or CSV file has, as text."""
    try:
        table = (
            scan_parquet("the file", body, most_rows=MAX_RECORDS, most_bytes=MAX_UNPACKED_BYTES)
            if body.startswith(b"PAR1")
            else pl.scan_csv(body, infer_schema=False, null_values="NA")
        )
        rows = (
            table.select(pl.selectors.by_name(columns, require_all=False).cast(pl.String))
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


def flag(row: Record, name: str, default: str | None) -> bool:
    return bool(known(BOOLEANS, str(row.get(name) or default).lower(), f"value of {name!r}"))


def whole_number(text: str) -> int:
    """A column with blanks can have been saved as decimals."""
    return int(text.removesuffix(".0"))


def _as_event(row: Record) -> Record:
    """The row in the scoreboard's shape, so that both are read by the same rules."""
    name = row["status_type_name"]
    status = {
        "period": whole_number(row["status_period"] or "0"),
        "type": {
            "name": name,
            "completed": flag(row, "status_type_completed", None),
            "state": "pre" if name == "STATUS_SCHEDULED" else "in",
        },
    }
    sides = [
        {
            "homeAway": side,
            "score": row[f"{side}_score"],
            "team": {
                "id": whole_number(row[f"{side}_id"]),
                "abbreviation": row[f"{side}_abbreviation"],
                "displayName": row.get(f"{side}_display_name"),
                "location": row.get(f"{side}_location"),
                "conferenceId": whole_number(row.get(f"{side}_conference_id") or "0"),
            },
        }
        for side in ("home", "away")
    ]
    game = {
        "competitors": sides,
        "status": status,
        "type": {"abbreviation": row["type_abbreviation"]},
        "notes": [{"headline": row.get("notes_headline")}],
        "neutralSite": flag(row, "neutral_site", "false"),
        "timeValid": flag(row, "time_valid", "true"),
        "conferenceCompetition": flag(row, "conference_competition", "false"),
    }
    season = {"year": row["season"], "type": row["season_type"]}
    return {"id": row["game_id"], "date": row["date"], "season": season, "competitions": [game]}
