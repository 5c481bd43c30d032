"""The nflverse files of snap counts, passers' statistics and weekly injury reports."""

from functools import partial

import polars as pl

from priorline.core.players import REPORTS, SIDE
from priorline.core.schema import conform
from priorline.sources import clock
from priorline.sources.http import Client, SourceError
from priorline.sources.players import season_files as files
from priorline.sources.players.feed import PlayerRequest, Reply, StoredLeague
from priorline.sources.players.season_files import Season
from priorline.store.players import ListedPlayer, PastRows, TeamList

RELEASES = "https://github.com/nflverse/nflverse-data/releases/download"
PASSING = {
    name: name
    for name in ("attempts", "sacks_suffered", "carries", "passing_yards", "passing_epa", "rushing_epa")
}
DESIGNATIONS = {status.title(): status for status in ("out", "doubtful", "questionable", "probable")}
NO_DESIGNATION = ("", "Note")


def snap_counts(stored: StoredLeague) -> list[PlayerRequest]:
    return files.each_season(stored, "snap counts", _snap_counts)


def passing(stored: StoredLeague) -> list[PlayerRequest]:
    return files.each_season(stored, "passing statistics", _passing)


def injury_reports(stored: StoredLeague) -> list[PlayerRequest]:
    """The reports of past games, and those of this week, which are kept each time that they change."""
    requests = files.each_season(stored, "injury reports", _past_reports)
    if this_week := stored.coming.filter((pl.col("date") - stored.today).dt.total_days() < 7)[
        "season"
    ].to_list():
        season = files.season_of(stored, this_week[0])
        requests.append(PlayerRequest("injury reports", "this week", partial(_coming_reports, season)))
    return requests


def _snap_counts(season: Season, client: Client) -> Reply:
    columns = ["pfr_player_id", "player", "position", "offense_pct", "defense_pct"]
    rows = _by_game(season, client, "snap_counts/snap_counts", columns).select(
        *SIDE,
        player_id=files.issued_id("pfr", "pfr_player_id"),
        player=files.plain_text("player"),
        position=files.plain_text("position"),
        playing_time=files.number(pl.col("offense_pct")) + files.number(pl.col("defense_pct")),
    )
    return files.appearances(season, rows.filter(pl.col("playing_time").is_between(0, 2)))


def _passing(season: Season, client: Client) -> Reply:
    columns = ["player_id", "player_display_name", "position", *PASSING.values()]
    table = _by_game(season, client, "stats_player/stats_player_week", columns)
    rows = table.filter(position="QB").select(
        *SIDE,
        "position",
        player_id=files.issued_id("gsis", "player_id"),
        player=files.plain_text("player_display_name"),
        **files.numbers(PASSING),
    )
    return files.appearances(season, rows)


def _past_reports(season: Season, client: Client) -> Reply:
    reports = _reports(season, client).filter("played")
    if reports.is_empty():
        raise SourceError(f"the file of season {season.year} has no report on that season's games")
    return Reply(history=PastRows("reports", conform(reports, REPORTS)))


def _coming_reports(season: Season, client: Client) -> Reply:
    """A team's designations come late in the week. Until then its rows say only who practised."""
    designated = (pl.col("status") != "available").any().over(SIDE)
    coming, seen_at = _reports(season, client).filter(~pl.col("played"), designated), clock.now()
    return Reply(
        [
            TeamList("injuries", team, date, number, seen_at, [ListedPlayer(*row) for row in rows])
            for (date, number, team), rows in coming.select(
                *SIDE, "player_id", "player", "position", "status"
            )
            .rows_by_key(SIDE)
            .items()
        ]
    )


def _reports(season: Season, client: Client) -> pl.DataFrame:
    columns = ["gsis_id", "full_name", "position", "report_status"]
    table = _by_game(season, client, "injuries/injuries", columns).drop_nulls("full_name")
    designation = table["report_status"].fill_null("").str.strip_chars()
    if unknown := set(designation) - {*DESIGNATIONS, *NO_DESIGNATION}:
        raise SourceError(f"the file of season {season.year} has an unknown status {min(unknown)!r:.40}")
    return table.select(
        *SIDE,
        "played",
        kind=pl.lit("injuries"),
        player_id=files.issued_id("gsis", "gsis_id"),
        player=files.plain_text("full_name"),
        position=files.plain_text("position"),
        status=designation.replace_strict(DESIGNATIONS, default="available", return_dtype=pl.String),
    )


def _by_game(season: Season, client: Client, file: str, columns: list[str]) -> pl.DataFrame:
    """A file's rows, each with the game that its team played in its week."""
    table = files.read_file(client, f"{RELEASES}/{file}_{season.year}", ["season", "week", "team", *columns])
    return table.with_columns(
        files.team_code(season.league, "team"),
        pl.col("season", "week").cast(pl.Float64, strict=False).cast(pl.Int64, strict=False),
    ).join(season.sides, on=["season", "team", "week"], maintain_order="left")
