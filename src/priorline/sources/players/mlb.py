"""Batting orders and starting pitchers' lines, which the MLB Stats API adds to its schedule on request."""

import datetime
from collections.abc import Iterator
from functools import partial

import polars as pl

from priorline.core.league import League
from priorline.core.players import appearance_schema
from priorline.sources import clock, mlb
from priorline.sources.http import Client, SourceError
from priorline.sources.players.feed import PlayerRequest, Reply, StoredLeague
from priorline.sources.replies import MALFORMED, Record, cause_of, plain_name, records_under
from priorline.store.players import ListedPlayer, PastRows, TeamList
from priorline.store.records import Listing

# Each measure, with its name in a pitcher's line.
PITCHING = {
    "playing_time": "battersFaced",
    "outs": "outs",
    "strikeouts": "strikeOuts",
    "walks": "baseOnBalls",
    "home_runs": "homeRuns",
}
# Only keys with these names are sent, which makes a reply about a twentieth of its full size.
FIELDS = (
    *(
        "dates",
        "games",
        "gamePk",
        "gameType",
        "season",
        "gameDate",
        "officialDate",
        "status",
        "codedGameState",
    ),
    *(
        "startTimeTBD",
        "resumeDate",
        "resumedFrom",
        "doubleHeader",
        "gameNumber",
        "teams",
        "home",
        "away",
        "team",
    ),
    *("id", "score", "lineups", "homePlayers", "awayPlayers", "fullName", "primaryPosition", "abbreviation"),
    *("probablePitcher", "stats", "type", "group", "displayName", "gamesStarted", *PITCHING.values()),
)
SCHEDULE = (
    "https://statsapi.mlb.com/api/v1/schedule?sportId=1&startDate={first}&endDate={last}"
    f"&hydrate=lineups,probablePitcher,stats&fields={','.join(FIELDS)}"
)
SLOTS = 9
PITCHERS = ("P", "TWP")  # TWP is a two-way player


def batting_orders(stored: StoredLeague) -> list[PlayerRequest]:
    """Today's and tomorrow's, and those of past games half a month at a time."""
    kept = stored.sides.filter("played", pl.col("season").is_in([year for year, _ in stored.seasons()]))
    date = pl.col("date")
    half_month = date.dt.month_start() + pl.duration(days=15 * (date.dt.day() > 15))
    requests = [
        PlayerRequest("box scores", f"from {first}", partial(_past, stored.league, first, last), last)
        for first, last in kept.group_by(first=half_month).agg(date.max()).rows()
    ]
    if days := stored.lineup_days():
        requests.append(
            PlayerRequest("line-ups", "posted", partial(_posted, stored.league, days[0], days[-1]))
        )
    return requests


def _posted(league: League, first: datetime.date, last: datetime.date, client: Client) -> Reply:
    reply = Reply()
    for record in _games(client, first, last):
        try:
            game = mlb.listing(league, clock.now(), record)
            if game and game.state == "scheduled":
                reply.lists += [
                    TeamList(
                        "lineup", team, game.date, game.game_number or 1, game.seen_at, _order(record, side)
                    )
                    for side, team in _sides(game)
                ]
        except MALFORMED as error:
            reply.faults.append(f"MLB: skipped a game's line-ups ({cause_of(error)})")
    return reply


def _past(league: League, first: datetime.date, last: datetime.date, client: Client) -> Reply:
    rows, faults = [], []
    for record in _games(client, first, last):
        try:
            game = mlb.listing(league, clock.now(), record)
            # A suspended game is listed on both of its days, and its starters played on the first.
            if game and game.state == "final" and not game.resumed:
                rows += list(_starters(record, game))
        except MALFORMED as error:
            faults.append(f"MLB: skipped a game's players ({cause_of(error)})")
    if not rows:
        raise SourceError(faults[0] if faults else "MLB names no players in finished games")
    return Reply(
        history=PastRows("appearances", pl.DataFrame(rows, appearance_schema(league))), faults=faults
    )


def _games(client: Client, first: datetime.date, last: datetime.date) -> list[Record]:
    dates = records_under("dates", client.json(SCHEDULE.format(first=first, last=last)), "MLB")
    return [game for date in dates for game in records_under("games", date, "MLB")]


def _sides(game: Listing) -> tuple[tuple[str, str], ...]:
    return ("home", game.home), ("away", game.away)


def _order(record: Record, side: str) -> list[ListedPlayer]:
    batters = (record.get("lineups") or {}).get(f"{side}Players") or []
    if len(batters) not in (0, SLOTS):
        raise ValueError(f"a batting order has {len(batters)} players")
    order = []
    for slot, batter in enumerate(batters, start=1):
        usual = (batter.get("primaryPosition") or {}).get("abbreviation")
        position = "DH" if usual in PITCHERS else usual and plain_name(usual)
        order.append(
            ListedPlayer(
                f"mlbam:{int(batter['id'])}", plain_name(batter["fullName"]), position, "starting", slot
            )
        )
    return order


def _starters(record: Record, game: Listing) -> Iterator[dict[str, object]]:
    for side, team in _sides(game):
        start = {"date": game.date, "game_number": game.game_number or 1, "team": team, "starter": True}
        yield from (start | batter._asdict() for batter in _order(record, side))
        pitcher = record["teams"][side].get("probablePitcher") or {}
        for line in pitcher.get("stats") or ():
            is_this_game = (line["type"]["displayName"], line["group"]["displayName"]) == (
                "gameLog",
                "pitching",
            )
            if is_this_game and line.get("stats", {}).get("gamesStarted"):
                yield start | {
                    "player_id": f"mlbam:{int(pitcher['id'])}",
                    "player": plain_name(pitcher["fullName"]),
                    "position": "P",
                    **{measure: float(int(line["stats"][name])) for measure, name in PITCHING.items()},
                }
