"""The players that a model is given: the store's, the user's files, and what-ifs."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from priorline.core.players import PlayerData, player_rules
from priorline.core.reports import KNOWN
from priorline.core.roles import with_replaced_box_scores
from priorline.core.snapshot import Snapshot, morning_of
from priorline.errors import PriorlineError

if TYPE_CHECKING:
    from priorline.api.inputs import Options


def with_players(
    snapshot: Snapshot, options: "Options", day: datetime.date | None, *, stored: bool
) -> Snapshot:
    """`day` is that of a look back, if this is one."""
    league, files, known = snapshot.league, options.get("players"), options.get("known")
    sitting, playing = _names(options.get("out")), _names(options.get("playing"))
    if known not in (None, *KNOWN):
        raise PriorlineError(f"known is {known!r}. Use 'morning', 'start' or 'lineups'.")
    if obstacle := _obstacle(snapshot, options):
        if files is not None or sitting or playing or snapshot.views.absences.height:
            raise PriorlineError(obstacle)
        return replace(snapshot, known=known)
    players = PlayerData()
    if stored:
        from priorline.sources.players import current_players

        players = current_players(league, snapshot.games, offline=options.get("offline", False))
    if files is not None:
        from priorline.readers.players import read_players

        now = datetime.datetime.now(datetime.UTC)
        if day or not stored:
            now = min(now, morning_of(day or snapshot.day))
        own = read_players(files, snapshot.games, now, options.get("aliases"))
        players = with_replaced_box_scores(players, own, league)
        if players.appearances.is_empty():
            raise PriorlineError("The player files hold no box scores, which rate the players. Add some.")
    return replace(snapshot, players=players, known=known, sitting=sitting, playing=playing)


def _obstacle(snapshot: Snapshot, options: "Options") -> str | None:
    if options.get("model", "strength") != "strength":
        return "Players need the model 'strength'."
    if snapshot.inputs != "all":
        return "Players need the inputs 'all'."
    if not player_rules(snapshot.league):
        return "Players are rated only in a league that has a players.toml, such as the NBA. Use --adjust."
    return None


def _names(names: str | Sequence[str] | None) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names or ())
