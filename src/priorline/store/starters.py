"""One name for each starter, because the model follows players by name."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import polars as pl

from priorline.core.names import fold
from priorline.readers.starter_names import player_names
from priorline.store.records import Listing

STARTS = pl.Schema({"date": pl.Date(), "id": pl.String(), "name": pl.String(), "team": pl.String()})
OPTIONAL_PARTS = re.compile(r"(?<=\w\w) \w\.(?= )|,? (Jr|Sr|II|III|IV)\.?$")


class Starters:
    """The league's own ids tell players apart. Other sources' spellings are matched to those players."""

    def __init__(self, listings: Sequence[Listing]) -> None:
        starts = [
            (game.date, player, _unaccented(name), team)
            for game in sorted(listings, key=lambda game: (game.date, game.id))
            for team, name, player in (
                (game.home, game.home_starter, game.home_starter_id),
                (game.away, game.away_starter, game.away_starter_id),
            )
            if name and player
        ]
        self._by_id = player_names(pl.DataFrame(starts, STARTS, orient="row"))
        self._by_team = {(team, _bare(name)): self._by_id[player] for _, player, name, team in starts}
        self._by_spelling = {bare: name for (_, bare), name in self._by_team.items()}

    def name(self, team: str, spelling: str | None, player: str | None) -> str | None:
        if not spelling:
            return None
        if player:
            return self._by_id[player]
        bare = _bare(spelling)
        return self._by_team.get((team, bare)) or self._by_spelling.get(bare) or _unaccented(spelling)


@cache
def _unaccented(name: str) -> str:
    return "".join(
        letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter)
    )


@cache
def _bare(name: str) -> str:
    """The name without the middle initial or suffix that some services leave out."""
    return fold(OPTIONAL_PARTS.sub("", name))
