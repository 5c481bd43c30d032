"""The probable goalies on ESPN's scoreboard."""

import datetime
from functools import partial

from priorline.core.league import League
from priorline.sources import clock, espn
from priorline.sources.http import Client
from priorline.sources.players.feed import PlayerRequest, Reply, StoredLeague
from priorline.sources.replies import MALFORMED, Record, cause_of, known, plain_name
from priorline.store.players import ListedPlayer, TeamList

STATUSES = {"confirmed": "starting", "expected": "expected_to_start"}


def probable_goalies(stored: StoredLeague) -> list[PlayerRequest]:
    return [
        PlayerRequest(
            "probable goalies", f"in {(day - stored.today).days} days", partial(_fetch, stored.league, day)
        )
        for day in stored.lineup_days()
    ]


def _fetch(league: League, day: datetime.date, client: Client) -> Reply:
    events, reply, seen_at = espn.events(client, league, day), Reply(), clock.now()
    for event in events:
        try:
            game = espn.listing(league, seen_at, event)
            if game and game.state == "scheduled":
                reply.lists += [
                    TeamList("lineup", getattr(game, side["homeAway"]), game.date, 1, seen_at, _goalies(side))
                    for side in event["competitions"][0]["competitors"]
                ]
        except MALFORMED as error:
            reply.faults.append(f"ESPN: skipped a game of {day} ({cause_of(error)})")
    return reply


def _goalies(side: Record) -> list[ListedPlayer]:
    return [
        ListedPlayer(
            player_id=f"espn:{int(probable['playerId'])}",
            player=plain_name(probable["athlete"]["fullName"]),
            position="G",
            status=known(STATUSES, (probable.get("status") or {}).get("type", "expected"), "status"),
        )
        for probable in side.get("probables") or ()
        if probable["name"] == "probableStartingGoalie"
    ]
