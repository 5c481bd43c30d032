"""The teams of a league without fixed teams: one name for each id, and its conference in each season."""

from collections.abc import Sequence

import polars as pl

from priorline.core.names import fold
from priorline.store.records import Member

SIDES = ("home", "away")
BELOW_TOP_LEVEL = 2
PLACES = pl.Schema({"season": pl.Int64(), "id": pl.String(), "conference": pl.String(), "level": pl.Int64()})


def team_names(members: Sequence[Member]) -> dict[str, str]:
    """Each id's newest name. Of namesakes, the one of the highest division keeps the plain name."""
    newest = {member.id: member for member in sorted(members, key=lambda member: member.season)}
    names: dict[str, str] = {}
    taken = set()
    for member in sorted(
        newest.values(), key=lambda one: (one.level or BELOW_TOP_LEVEL, len(one.id), one.id)
    ):
        choices = (member.name, member.full_name, f"{member.name} ({member.id})")
        names[member.id] = next(name for name in choices if name and fold(name) not in taken)
        taken.add(fold(names[member.id]))
    return names


def with_conferences(games: pl.DataFrame, members: Sequence[Member]) -> pl.DataFrame:
    """The games, whose sides are ids, with each side's conference and level that season."""
    places = pl.DataFrame(_places(members), PLACES, orient="row")
    for side in SIDES:
        named = places.rename({"id": side, "conference": f"{side}_conference", "level": f"{side}_level"})
        games = games.update(named, on=["season", side])
    return games


def _places(members: Sequence[Member]) -> list[tuple[int, str, str | None, int | None]]:
    """A team that no source places is from a lower division. If none is placed, the last season's holds."""
    placed_seasons = {member.season for member in members if member.level}
    latest: dict[str, Member] = {}
    places = []
    for member in sorted(members, key=lambda member: member.season):
        if member.season in placed_seasons:
            latest[member.id] = member
        known = latest.get(member.id, member)
        places.append(
            (member.season, member.id, known.conference, known.level or (BELOW_TOP_LEVEL if latest else None))
        )
    return places
