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
        sides = sides_of(games).filter(games.select(PLAYED).to_series().to_numpy().repeat(2))
        rows = appearances.join(sides.select("side", *SIDE), SIDE)
        rows = rows.with_columns(role_numbers(rows["position"], self.roles)).drop_nulls(["role", "player"])
        firsts = rows.group_by(WHO).agg(pl.min("side")).sort("side", *WHO).drop("side")
        numbers = pl.Series("number", [self.directory.add(Mention(*it)) for it in firsts.rows()], pl.Int64)
        self._rows = rows.join(firsts.with_columns(numbers), on=WHO, nulls_equal=True).select(
            "side", "role", "starter", "position", pl.col(self._measures).cast(pl.Float64), player="number"
        )
        self._starters = self._find_starters(sides)

    def with_starters(self, games: pl.DataFrame) -> pl.DataFrame:
        """The games, with the box scores' starter wherever they name none."""
        names = pl.Series([None] * 2 * games.height, dtype=pl.String)
        names.scatter(self._starters["side"], self._starters["name"])
        return games.with_columns(
            pl.col(f"{side}_starter").fill_null(names.gather_every(2, place))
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
    def positions(self) -> dict[int, str]:
        return dict(self._rows.sort("side").select("player", "position").unique("player", keep="last").rows())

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

    def _find_starters(self, sides: pl.DataFrame) -> pl.DataFrame:
        """The side, name and player of each start. The games table's word goes before a box score's."""
        named = sides.drop_nulls("starter").select("side", "team", name="starter")
        players = {}
        for name, teams in (
            named.group_by("name", maintain_order=True).agg(pl.col("team").unique(maintain_order=True)).rows()
        ):
            mentions = (Mention(f"games:{fold(name)}", name, team, self.starting_role) for team in teams)
            players[name] = self.directory.add(*mentions)
        named = named.select(
            "side",
            "name",
            player=pl.col("name")
            .replace_strict(players, default=NOBODY, return_dtype=pl.Int64)
            .cast(pl.Int64),
        )
        boxed = (
            self._rows.filter("starter", role=self.starting_role).join(named, "side", "anti").sort("player")
        )
        names = {player: name for name, player in players.items()}
        spelled = pl.Series([names.get(*it) for it in enumerate(self.directory.names)], dtype=pl.String)
        boxed = boxed.unique("side", keep="first")
        return pl.concat(
            [named, boxed.select("side", spelled.gather(boxed["player"]).alias("name"), "player")]
        )
