"""sportsdataverse's college football files, which hold CollegeFootballData's rows under ESPN's ids."""

import datetime

from priorline.core.clock import league_day
from priorline.core.league import League
from priorline.sources import clock, espn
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
    season_request,
)
from priorline.sources.sportsdataverse import AGE, RELEASES, flag, table_rows, whole_number
from priorline.store.records import Listing, Member

COPIES = (
    RELEASES + "/cfb_schedules/cfb_schedules_{0}.parquet",
    "https://raw.githubusercontent.com/sportsdataverse/cfbfastR-data/main/schedules/csv/cfb_schedules_{0}.csv",
)
SIDES = ("home", "away")
COLUMNS = (
    *("game_id", "season", "season_type", "start_date", "start_time_tbd", "completed", "status"),
    *("neutral_site", "conference_game", "notes"),
    *(f"{side}_{name}" for side in SIDES for name in ("id", "team", "division", "conference", "points")),
)
STAGES = {
    **dict.fromkeys(("regular", "spring_regular"), "regular"),
    **dict.fromkeys(("postseason", "spring_postseason"), "playoff"),
    **dict.fromkeys(("preseason", "allstar")),
}
LEVELS = {"fbs": 1, "fcs": 2}
BELOW_FCS = 3
# A start that is not yet set is given as midnight Eastern, by summer or winter time.
MIDNIGHT_MARGIN = datetime.timedelta(hours=2)
# The files keep a cancelled game as unplayed. It shows as one when they have results from this much later.
PASSED_OVER_AFTER = 6 * clock.DAY


def season(league: League, year: int) -> Request:
    return season_request(league, year, _fetch, is_file=True)


def _fetch(client: Client, league: League, year: int) -> Page:
    rows = table_rows(client.file(*(copy.format(year) for copy in COPIES)), COLUMNS)
    seen_at, members = clock.now() - AGE, dict[str, Member]()

    def listing(row: Record) -> Listing | None:
        stage = known(STAGES, row["season_type"], "season type")
        if not stage or not any(row[f"{side}_division"] in LEVELS for side in SIDES):
            return None
        home, away = (_member(row, side) for side in SIDES)
        if "TBD" in (home.name, away.name):
            return None
        members.update({home.id: home, away.id: away})
        return decided(_listing(league, seen_at, row, stage, home, away))

    page = read_page("sportsdataverse", rows, "game_id", listing)
    latest = max((game.date for game in page.listings if game.state == "final"), default=None)
    page.listings = [
        game._replace(state="off")
        if latest and game.state == "scheduled" and game.date < latest - PASSED_OVER_AFTER
        else game
        for game in page.listings
    ]
    page.members = list(members.values())
    page.lists_all = False  # the plain copy gets title games and bowls later than the scoreboard does
    return page


def _member(row: Record, side: str) -> Member:
    conference = row[f"{side}_conference"]
    return Member(
        season=whole_number(row["season"]),
        id=str(whole_number(row[f"{side}_id"])),
        name=plain_name(row[f"{side}_team"]),
        conference=plain_name(conference) if conference else None,
        level=LEVELS.get(row[f"{side}_division"], BELOW_FCS),
    )


def _listing(
    league: League, seen_at: datetime.datetime, row: Record, stage: Record, home: Member, away: Member
) -> Listing:
    start, has_time = moment(row["start_date"]), not flag(row, "start_time_tbd", "false")
    scores = row["home_points"], row["away_points"]
    has_score = any(score and float(score) for score in scores)
    completed = flag(row, "completed", "false")
    called_off = row.get("status") in espn.NOT_PLAYED or (completed and not has_score)
    in_conference = stage == "regular" and flag(row, "conference_game", "false")
    return Listing(
        origin="espn",
        id=str(whole_number(row["game_id"])),
        seen_at=seen_at,
        season=home.season,
        date=league_day(league, start if has_time else start + MIDNIGHT_MARGIN),
        stage=stage,
        home=home.id,
        away=away.id,
        state="off" if called_off else "final" if completed else "scheduled",
        start_time=start if has_time else None,
        home_score=scores[0],
        away_score=scores[1],
        neutral=flag(row, "neutral_site", "false"),
        conference_game=in_conference and not espn.CONFERENCE_FINAL.search(row.get("notes") or ""),
    )
