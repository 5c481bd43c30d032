"""The box scores of a stretch of games, with their players numbered and sorted into roles."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from priorline.arrays import Integers
from priorline.core.league import League
from priorline.core.names import fold
from priorline.core.player_names import Directory, Mention
from priorline.core.players import SIDE, player_rules, sides_of
from priorline.core.roles import role_numbers, roles_of
from priorline.core.schema import PLAYED
from priorline.strength.history import NOBODY, Fixtures
from priorline.strength.players.careers import Careers

WHO = ("player_id", "player", "team", "role")


class Squads:
    def __init__(self, appearances: pl.DataFrame, games: pl.DataFrame, league: League) -> None:
        self.roles, self.directory = roles_of(league), Directory()
        self.starting_role = next(place for place, role in enumerate(self.roles) if role.starts)
        self._measures = ["playing_time", "slot", *player_rules(league)["measures"]]
        self._position_names = player_rules(league).get("position_names", {})
        sides = sides_of(games).filter(games.select(PLAYED).to_series().to_numpy().repeat(2))
        rows = appearances.join(sides.select("side", *SIDE), SIDE)
        rows = rows.with_columns(role_numbers(rows["position"], self.roles)).drop_nulls(["role", "player"])
        firsts = rows.group_by(WHO).agg(pl.min("side")).sort("side", *WHO).drop("side")
        numbers = pl.Series("number", [self.directory.add(Mention(*it)) for it in firsts.rows()], pl.Int64)
        self._rows = rows.join(firsts.with_columns(numbers), on=WHO, nulls_equal=True).select(
            "side", "role", "starter", "position", pl.col(self._measures).cast(pl.Float64), player="number"
        )
        named = self._named_starters(sides)
        self.misnamed = self._misnamed(named)
        self._starters = self._starters_of(named)

    def with_starters(self, games: pl.DataFrame) -> pl.DataFrame:
        """The games, with the box scores' starter wherever they name none or a wrong one."""
        names = pl.Series([None] * 2 * games.height, dtype=pl.String)
        names.scatter(self._starters["side"], self._starters["name"])
        return games.with_columns(
            names.gather_every(2, place).fill_null(games[f"{side}_starter"]).alias(f"{side}_starter")
            for place, side in enumerate(("home", "away"))
        )

    def place(self, fixtures: Fixtures, starters: Sequence[str]) -> None:
        """Tie the box scores to the numbered games and starters."""
        self._fixtures = fixtures
        players = {
            fold(name): player
            for name, player in self._starters.select("name", "player").unique().sort("player").rows()
        }
        # The last starter is anyone new.
        self.player_of_starter = np.array([*(players.get(fold(it), NOBODY) for it in starters), NOBODY])
        self.starter_of_player = np.full(len(self.directory.names) + 1, len(starters))
        self.starter_of_player[self.player_of_starter] = np.arange(len(starters) + 1)
        self.has_starting_role = np.zeros(len(self.directory.names), bool)
        self.has_starting_role[self._rows.filter(role=self.starting_role)["player"].to_numpy()] = True
        self.has_starting_role[self._starters["player"].to_numpy()] = True

    def find(self, rows: pl.DataFrame) -> Integers:
        """The player of each row of reports, or NOBODY."""
        rows = rows.with_columns(
            pl.when(pl.col("position").is_not_null()).then(role_numbers(rows["position"], self.roles))
        )
        distinct = rows.select(WHO).drop_nulls("player").unique()
        numbers = pl.Series("number", [self.directory.find(Mention(*it)) for it in distinct.rows()], pl.Int64)
        found = rows.join(
            distinct.with_columns(numbers), WHO, "left", nulls_equal=True, maintain_order="left"
        )
        return found["number"].fill_null(NOBODY).to_numpy()

    @cached_property
    def positions(self) -> dict[tuple[int, bool], str]:
        """Each player's latest, by whether it is in the starting role. A pitcher may also bat."""
        latest = self._rows.sort("side").select(
            "player",
            starts=pl.col("role") == self.starting_role,
            position=pl.col("position").replace(self._position_names),
        )
        rows = latest.unique(["player", "starts"], keep="last").rows()
        return {(player, starts): position for player, starts, position in rows}

    @cached_property
    def careers(self) -> list[Careers]:
        """One for each role."""
        rows = self._rows.drop("starter", "position").with_columns(games=1.0)
        names = {name for role in self.roles for trait in role.traits.values() for name in trait.formula}
        for name in sorted(name for name in names if "." in name):
            whose, measure = name.split(".")
            total = pl.when(pl.col(measure).count() > 0).then(pl.sum(measure))
            sums = rows.group_by("side").agg(total.alias(name))
            rows = rows.join(sums.with_columns(pl.col("side") ^ int(whose == "opponent")), "side", "left")
        careers = []
        for place, role in enumerate(self.roles):
            own = rows.filter(role=place).drop("role")
            if role.starts:  # two sources may each know some of his measures
                own = own.group_by("side", "player").agg(pl.all().max())
                own = self._starters.select("side", "player").join(own, ["side", "player"], "left")
            own = own.sort(pl.col("side") * len(self.directory.names) + pl.col("player"))
            own = own.filter(
                (pl.col("side").diff() != 0) | (pl.col("player").diff() != 0) | (pl.int_range(pl.len()) == 0)
            )
            careers.append(Careers(role, own.with_columns(games=1.0), self._fixtures))
        return careers

    def _named_starters(self, sides: pl.DataFrame) -> pl.DataFrame:
        """The side, name and player of each start in the games table."""
        named = sides.drop_nulls("starter").select("side", "team", name="starter")
        teams_by_name = named.group_by("name", maintain_order=True).agg(
            pl.col("team").unique(maintain_order=True)
        )
        players = {
            name: self.directory.add(
                *(Mention(f"games:{fold(name)}", name, team, self.starting_role) for team in teams)
            )
            for name, teams in teams_by_name.rows()
        }
        player = pl.col("name").replace_strict(players, default=NOBODY, return_dtype=pl.Int64)
        return named.select("side", "name", player=player.cast(pl.Int64))

    def _misnamed(self, named: pl.DataFrame) -> pl.DataFrame:
        """The named starters who are not in their game's box score. A schedule's names can be out of date."""
        if self.roles[self.starting_role].posted:
            return named.clear()
        boxed = named.join(self._rows.filter(role=self.starting_role), "side", "semi")
        return boxed.join(self._rows, ["side", "player"], "anti")

    def _starters_of(self, named: pl.DataFrame) -> pl.DataFrame:
        """Each side's named starter, or else the one in its box score."""
        names = dict(named.select("player", "name").unique(maintain_order=True).rows())
        spelled = pl.Series([names.get(*it) for it in enumerate(self.directory.names)], dtype=pl.String)
        named = named.join(self.misnamed, "side", "anti")
        stood_in = pl.col("side").is_in(self.misnamed["side"].implode())
        boxed = (
            self._rows.filter(pl.col("starter") | stood_in, role=self.starting_role)
            .join(named, "side", "anti")
            .sort(-pl.col("playing_time").fill_null(0) * stood_in, "player")
            .unique("side", keep="first")
        )
        return pl.concat(
            [named, boxed.select("side", spelled.gather(boxed["player"]).alias("name"), "player")]
        )
