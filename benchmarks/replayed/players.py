"""A league's player feeds at one moment."""

import datetime
import io
import re
from collections import defaultdict

import polars as pl
from harness import DATA

from priorline.core.league import get_league
from replayed.games import DAY, REPLIES, SIDES

BOX_COLUMNS = {
    "date": "game_date",
    "team": "team_abbreviation",
    "player_id": "athlete_id",
    "name": "athlete_display_name",
    "pts": "points",
    "fga": "field_goals_attempted",
    "fgm": "field_goals_made",
    "fg3m": "three_point_field_goals_made",
    "fta": "free_throws_attempted",
    "oreb": "offensive_rebounds",
    "dreb": "defensive_rebounds",
    "ast": "assists",
    "stl": "steals",
    "blk": "blocks",
    "tov": "turnovers",
    "pf": "fouls",
}
PITCHING = {
    "battersFaced": "batters_faced",
    "outs": "outs",
    "strikeOuts": "k",
    "baseOnBalls": "bb",
    "homeRuns": "hr",
}
RECENT = 20 * DAY


def table(name):
    return pl.read_parquet(DATA / "players" / f"{name}.parquet")


def season_files(rows):
    def reply(request):
        season = int(re.search(r"_(\d{4})\.", request.path)[1])
        if (own := rows.filter(season=season)).is_empty():
            return request.answer(b"", 404)
        own.write_parquet(file := io.BytesIO())
        return request.answer(file.getvalue())

    return reply


def injury_list(replay, rows):
    """`rows` has a team, an ESPN id or none, a name and a status."""
    league, groups = get_league(replay.league), defaultdict(list)
    for team, number, name, status in rows.rows():
        groups[league.team_name(league.team_code(team))].append(
            {"status": status, "athlete": {"id": number, "displayName": name}}
        )
    return {"injuries": [{"displayName": team, "injuries": entries} for team, entries in groups.items()]}


def absentees(replay, appearances, status, issued_by_espn=False):
    """Those who played several times lately and not in the next days, which stands in for an injury list."""
    lately = appearances.filter(pl.col("date").is_between(replay.today - RECENT, replay.today, "left"))
    soon = appearances.filter(pl.col("date").is_between(replay.today, replay.today + 5 * DAY))
    gone = lately.group_by("team", "player_id", "name").len().filter(pl.col("len") > 3).sort("name")
    gone = gone.join(soon, on="player_id", how="anti").join(soon, on="team", how="semi")
    number = "player_id" if issued_by_espn else pl.int_range(1, pl.len() + 1)
    return injury_list(replay, gone.select("team", number, "name", status=pl.lit(status)))


def nba(replay, mirror):
    past = table("nba/box_scores").filter(pl.col("date") < replay.today)
    mirror.serve("player_boxscores", season_files(past.rename(BOX_COLUMNS)))
    now = datetime.datetime.combine(replay.today, datetime.time(11))
    reports = table("nba/injury_reports").filter(pl.col("reported_et").is_between(now - 3 * DAY, now))
    latest = reports.filter(pl.col("reported_et") == pl.col("reported_et").max().over("team")).filter(
        pl.col("status").is_in(["Out", "Doubtful", "Questionable"]),
        ~pl.col("reason").str.contains("G League"),
    )
    status = pl.when(status="Out").then("status").otherwise(pl.lit("Day-To-Day"))
    mirror.serve("nba/injuries", injury_list(replay, latest.select("team", "player_id", "name", status)))


def wnba(replay, mirror):
    box = pl.read_parquet(REPLIES / "sportsdataverse/wnba_player_box_2026.parquet")
    mirror.serve("player_boxscores", season_files(box.filter(pl.col("game_date") < replay.today)))
    played = box.filter(pl.col("minutes") > 0).rename({new: old for old, new in BOX_COLUMNS.items()})
    mirror.serve("wnba/injuries", absentees(replay, played, "Out", issued_by_espn=True))


def nhl(replay, mirror):
    skaters, goalies = table("nhl/skaters"), table("nhl/goalies")
    rows = pl.concat([skaters, goalies], how="diagonal_relaxed").filter(pl.col("date") < replay.today)
    seconds = pl.col("toi_seconds")
    box = rows.rename({"date": "game_date", "team": "team_abbrev", "shots": "shots_on_goal"}).with_columns(
        player_name=pl.col("name").str.replace(r"^(.)\S* ", "${1}. "),
        toi=pl.format("{}:{}", seconds // 60, (seconds % 60).cast(pl.String).str.zfill(2)),
    )
    mirror.serve("player_boxscores", season_files(box))
    mirror.serve("nhl/injuries", absentees(replay, skaters, "Injured Reserve"))
    starters = goalies.filter("starter", pl.col("date") == replay.today)
    names, plain_event = dict(starters.select("team", "name").rows()), replay.event

    def event(game):
        event = plain_event(game)
        for side, team in zip(event["competitions"][0]["competitors"], (game.home, game.away), strict=True):
            if game.day == replay.today:
                goalie = {"playerId": replay.ids[team], "athlete": {"fullName": names[team]}}
                side["probables"] = [{"name": "probableStartingGoalie", **goalie}]
        return event

    replay.event = event


def nfl(replay, mirror):
    games = pl.read_csv(DATA / "games/nfl.csv", infer_schema_length=None)
    week = games.filter(pl.col("gameday") >= str(replay.today))["week"][0]
    past = (pl.col("season") < replay.season) | (pl.col("week") < week)
    mirror.serve("snap_counts/", season_files(table("nfl/snap_counts").filter(past)))
    mirror.serve("stats_player/", season_files(table("nfl/quarterbacks").filter(past)))
    reports = table("nfl/injuries").filter(past | (pl.col("week") == week))
    mirror.serve("download/injuries/", season_files(reports))
    listed = reports.filter(season=replay.season, week=week).drop_nulls("report_status")
    rows = listed.select("team", pl.int_range(1, pl.len() + 1), "full_name", "report_status")
    mirror.serve("nfl/injuries", injury_list(replay, rows))


def mlb(replay, mirror):
    side = ["date", "game_number", "team"]
    kept = pl.col("season").is_between(replay.season - 8, replay.season)
    batters = table("mlb/lineups").filter(kept, pl.col("slot") > 0)
    orders = batters.select(*side, id=pl.col("player_id").rank("dense"), fullName="name").rows_by_key(side)
    starters = table("mlb/starters").filter(kept, pl.col("date") <= replay.today + DAY).drop_nulls("mlbam_id")
    starts = starters.rows_by_key(side, named=True, unique=True)

    def with_players(game):
        record = replay.mlb_game(game) | {"lineups": {}}
        for venue, team in zip(SIDES, (game.home, game.away), strict=True):
            key = game.day, game.number or 1, team
            if game.day <= replay.today:
                record["lineups"][f"{venue}Players"] = [
                    {"id": one[0], "fullName": one[1]} for one in orders[key]
                ]
            if start := starts.get(key):
                counts = {name: start[column] for name, column in PITCHING.items()} | {"gamesStarted": 1}
                line = {
                    "type": {"displayName": "gameLog"},
                    "group": {"displayName": "pitching"},
                    "stats": counts,
                }
                pitcher = {"id": start["mlbam_id"], "fullName": start["name"], "stats": [line]}
                record["teams"][venue]["probablePitcher"] = pitcher
        return record

    def schedule(request):
        if span := re.search(r"startDate=(.*)&endDate=(.*?)&", request.path):
            games = [with_players(game) for game in replay.games if span[1] <= str(game.day) <= span[2]]
        else:
            games = [
                with_players(game) | {"lineups": {}} for game in replay.of_season(r"season=(\d+)", request)
            ]
        request.answer({"dates": [{"games": games}]})

    mirror.serve("statsapi.mlb.com", schedule)
    mirror.serve("mlb/injuries", absentees(replay, batters, "10-Day-IL"))


FEEDS = {"nba": nba, "wnba": wnba, "nhl": nhl, "nfl": nfl, "mlb": mlb}
