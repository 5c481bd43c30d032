"""ESPN's injury list: every team's injured and suspended players, as they stand now."""

import datetime
import re
from functools import partial

import polars as pl

from priorline.core.clock import eastern_day
from priorline.core.names import fold
from priorline.sources import clock
from priorline.sources.http import Client, SourceError
from priorline.sources.players.feed import PlayerRequest, Reply, StoredLeague
from priorline.sources.replies import (
    MALFORMED,
    Record,
    cause_of,
    known,
    moment,
    plain_name,
    records_under,
    team,
)
from priorline.store.players import ListedPlayer, TeamList

INJURIES = "https://site.api.espn.com/apis/site/v2/sports/{path}/injuries"
PLAYER_PAGE = re.compile(r"/id/(\d+)")  # an entry has no id for its player, but links to his page

STATUSES = {
    "active": "available",
    "day-to-day": "day_to_day",
    **{status: status for status in ("probable", "questionable", "doubtful", "out")},
    **dict.fromkeys(("suspension", "suspended", "bereavement", "paternity", "developmental list"), "out"),
    **dict.fromkeys(("injured reserve", "physically unable to perform"), "injured_list"),
    **{f"{days}-day-il": "injured_list" for days in (7, 10, 15, 60)},
    "out for season": "out_for_season",
}
COARSE = ("out", "day-to-day")  # all that the basketball lists say
OUT_FOR_SEASON = "OFS"  # as a fantasy status, beside a plain "Out"

# A team's word on its next game is often only in the comment: "Nye (knee) is questionable for Thursday".
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DESIGNATION = re.compile(
    r"(?P<name>[^(),]+?)(?: \([^()]*\))? (?:is|remains|has been|was) "
    r"(?:(?:now|officially|listed as|considered|ruled|upgraded to|downgraded to) )*"
    rf"(?P<status>probable|questionable|doubtful|out|available) (?:for|to play) (?P<day>{'|'.join(WEEKDAYS)})"
)

# A reply is not believed if it clears this share of the players who were listed lately, and more than a few.
MAX_CLEARED, A_FEW, LATELY = 0.75, 5, datetime.timedelta(days=2)


def injury_list(stored: StoredLeague, *, most_per_team: int | None = None) -> list[PlayerRequest]:
    """`most_per_team` is the length at which ESPN cuts a team's list short."""
    request = PlayerRequest("injury list", "ESPN", partial(_fetch, stored, most_per_team))
    return [request] if stored.coming.height else []


def _fetch(stored: StoredLeague, most_per_team: int | None, client: Client) -> Reply:
    document = client.json(INJURIES.format(path=stored.league.sources["espn"]["path"]))
    groups, seen_at = records_under("injuries", document, "ESPN"), _made_at(document)
    next_games = dict(stored.coming.group_by("team").agg(pl.col("date").min()).rows())
    # A team with nobody hurt is left out of the reply.
    listed: dict[str, list[ListedPlayer]] = {code: [] for code in next_games}
    unread, faults = set(), []
    for group in groups:
        code = None
        try:
            code = team(stored.league, group["displayName"])
            entries = [_entry(record, next_games.get(code)) for record in group["injuries"]]
            listed[code] = listed.get(code, []) + entries
        except MALFORMED as error:
            faults.append(f"ESPN: skipped the list of {code or 'a team'} ({cause_of(error)})")
            unread.add(code)
    # An unknown team could be any of those that seem to have nobody listed.
    listed = {
        code: entries
        for code, entries in listed.items()
        if code not in unread and (entries or None not in unread)
    }
    if faults and not any(listed.values()):
        raise SourceError(f"{faults[0]}, and no other could be read, so its shape may have changed")
    _check_believable(listed, stored)
    for code, entries in listed.items():
        if most_per_team and len(entries) >= most_per_team:
            entries += _pushed_off(stored, code, entries)
    lists = [TeamList("injuries", code, None, None, seen_at, _once_each(listed[code])) for code in listed]
    return Reply(lists, faults=faults)


def _made_at(document: Record) -> datetime.datetime:
    """The reply's own time, so that an old copy is never taken for today's news."""
    try:
        return min(moment(document["timestamp"]), clock.now())
    except MALFORMED:
        return clock.now()


def _entry(record: Record, next_game: datetime.date | None) -> ListedPlayer:
    athlete, details = record["athlete"], record.get("details") or {}
    status = known(STATUSES, record["status"].lower(), "status")
    back = datetime.date.fromisoformat(details["returnDate"][:10]) if details.get("returnDate") else None
    if (details.get("fantasyStatus") or {}).get("abbreviation") == OUT_FOR_SEASON:
        status = "out_for_season"
    elif (
        record["status"].lower() in COARSE and next_game and (designation := _designation(record, next_game))
    ):
        if designation == "out":
            status, back = "out", back if back and back > next_game else None
        elif not (status == "out" and back and back > next_game):  # else he has been ruled out since
            status, back = designation, None
    pages = PLAYER_PAGE.search(" ".join(link["href"] for link in athlete.get("links") or ()))
    number = athlete.get("id") or (pages and pages[1])
    position = (athlete.get("position") or {}).get("abbreviation")
    return ListedPlayer(
        player_id=f"espn:{int(number)}" if number else None,
        player=plain_name(athlete["displayName"]),
        position=plain_name(position) if position else None,
        status=status,
        return_date=back,
    )


def _designation(record: Record, game: datetime.date) -> str | None:
    """The status that the entry's comment gives for this game, if it speaks of this game."""
    said = DESIGNATION.match(record.get("shortComment") or "")
    if not (said and record.get("date") and fold(said["name"]) in fold(record["athlete"]["displayName"])):
        return None
    this_week = 0 <= (game - eastern_day(moment(record["date"]))).days < len(WEEKDAYS)
    return said["status"] if this_week and said["day"] == WEEKDAYS[game.weekday()] else None


def _check_believable(listed: dict[str, list[ListedPlayer]], stored: StoredLeague) -> None:
    """A feed that has broken can look like a league in which everyone is fit."""
    lately = stored.standing_lists.filter(pl.col("known_at") > clock.now() - LATELY)
    before = lately.filter(pl.col("team").is_in(list(listed)))["player"].count()
    now = sum(map(len, listed.values()))
    if before - now > max(A_FEW, MAX_CLEARED * before):
        raise SourceError(f"ESPN lists {now} players where it had {before}, so its list may be broken")
    if not now and lately.is_empty():
        raise SourceError("ESPN lists no players at all, so its list may be broken")


def _pushed_off(stored: StoredLeague, code: str, entries: list[ListedPlayer]) -> list[ListedPlayer]:
    """Long absences that newer entries have crowded out of a full list. They hold until their return date."""
    absent = stored.standing_lists.filter(
        pl.col("status").is_in(["injured_list", "out_for_season"]),
        pl.col("return_date") > stored.today,
        ~pl.col("player").is_in([entry.player for entry in entries]),
        team=code,
    )
    return list(map(ListedPlayer._make, absent.select(ListedPlayer._fields).rows()))


def _once_each(entries: list[ListedPlayer]) -> list[ListedPlayer]:
    """A change of status can add an entry. ESPN puts the newest first."""
    return list({(entry.player_id, entry.player): entry for entry in reversed(entries)}.values())
