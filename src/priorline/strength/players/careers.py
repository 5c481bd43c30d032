"""One role's appearances, as running figures for each player and a roster after each of a team's games."""

from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.arrays import Flags, Floats, Integers
from priorline.compiled import compiled
from priorline.core.roles import Role, Trait
from priorline.strength.history import Appearances, Earlier, Fixtures, spans
from priorline.strength.players.ageing import debuts

# These were chosen by the distance to closing lines in the seasons to 2021.
SEASON_MEMORY = 0.6  # the weight that box scores, and the usual line-up, keep over an off-season
USUAL_RATE = 0.15  # each game's weight in a team's usual line-up
ATTENDANCE_RATE = 0.1
NEW_TIME_GAMES = 0.5  # the weight of a newcomer's assumed playing time
LONGEST_ABSENCE = 60  # games after which a player is taken to have left
OPENING_GAMES = 4  # the same at a season's start, for last season's players


class Roster(NamedTuple):
    """The players whom some sides had lately used, in order of side and then player."""

    side: Integers
    player: Integers
    missed: Integers  # the team's games since he played
    attendance: Floats  # how regularly he had played until then
    usual: Floats  # his share of the team's usual line-up


class Careers:
    """Figures are listed by player and then by day, after one for a player who has not appeared."""

    def __init__(self, role: Role, appearances: pl.DataFrame, fixtures: Fixtures) -> None:
        """The appearances are in order of `side`, which is twice the game's number, plus 1 if away."""
        self.role = role
        self.side, self.player = (appearances[name].to_numpy(writable=True) for name in ("side", "player"))
        self._fixtures = fixtures
        self._timeline = Appearances(self.player, fixtures.day[self.side // 2])
        order = self._timeline.order
        box_scores, side = appearances.drop("side", "player")[order], self.side[order]
        self.day, self.season = (np.append(0, it[side // 2]) for it in (fixtures.day, fixtures.season))
        self.team = np.append(-1, fixtures.team.ravel()[side])
        same_player, same_season = np.diff(self.player[order], prepend=-1) == 0, np.diff(self.season) == 0
        self._kept = same_player * np.where(same_season, 1, SEASON_MEMORY)
        ones = np.ones(len(order))
        self.games = np.append(0, _running(ones, 1.0 * same_player))
        self.season_games = np.append(0, _running(ones, 1.0 * (same_player & same_season)))
        self._debut = np.append(0, debuts(self.season[1:], ~same_player))
        self.traits = {name: self._trait(box_scores, trait) for name, trait in role.traits.items()}
        if not role.starts:
            time, games = self._sums(box_scores, {"playing_time": 1}, "games", role.time_half_life)
            self.time = (time + NEW_TIME_GAMES * role.new_time) / (games + NEW_TIME_GAMES)
            last_time = np.append(np.nan, box_scores["playing_time"].to_numpy())
            self.cut_short = np.nan_to_num(1 - last_time / np.maximum(self.time, 1e-9)).clip(0)
            self._list_rosters()

    def latest(self, player: Integers, day: Integers) -> Integers:
        """The place among the figures of each player's last appearance before a day."""
        earlier = self._timeline.before(player, day)
        return np.where(earlier.games > 0, earlier.stop, 0)

    def experience(self, latest: Integers, season: Integers) -> Integers:
        """The seasons since each one's first."""
        return np.where(latest > 0, season - self._debut[latest], 0)

    def appeared(self, sides: Integers) -> tuple[Integers, Integers]:
        """Who took part for these sides: each one's place among the sides, and the player."""
        first = np.searchsorted(self.side, sides)
        place, step = spans(np.searchsorted(self.side, sides, side="right") - first)
        return place, self.player[first[place] + step]

    def roster(self, team: Integers, day: Integers) -> Roster:
        """Each team's roster on a morning. It includes players who have since played for another team."""
        earlier = self._records.before(team, day)
        record = np.where(earlier.games > 0, earlier.stop - 1, 0)
        side, step = spans((self._bounds[record + 1] - self._bounds[record]) * (earlier.games > 0))
        last = self._listed[self._bounds[record][side] + step]
        missed = record[side] - self._record[last]
        usual = self._usual[last] * ((1 - USUAL_RATE) ** np.arange(LONGEST_ABSENCE))[missed]
        return Roster(side, self._stint_player[last], missed, self._attendance[last], usual)

    def played_later(
        self, fixtures: Fixtures, side: Integers, player: Integers, days: int
    ) -> tuple[Flags, Flags]:
        """Whether each side's team has a box score of that season so many days on, and he is in it."""
        team, day, season = fixtures.team.ravel()[side], fixtures.day[side // 2], fixtures.season[side // 2]
        earlier = self._records.before(team, day + days)
        following = earlier._replace(games=earlier.games + 1, stop=earlier.stop + 1)
        seen = self._records.before(team, day + 2 * days + 1).games > earlier.games
        seen[seen] = (
            self._records.latest(Earlier._make(it[seen] for it in following), self._side_seasons)
            == season[seen]
        )
        return seen, np.isin(player << 32 | earlier.stop, self._stint_player << 32 | self._record)

    def _sums(
        self, box_scores: pl.DataFrame, formula: dict[str, float], per: str, half_life: float
    ) -> tuple[Floats, Floats]:
        amount = sum((pl.col(name) * weight for name, weight in formula.items()), pl.lit(0.0))
        exposure = pl.col(per) if per else pl.lit(0.0)
        known = amount.is_not_null() & exposure.is_not_null()
        columns = box_scores.select(
            amount=pl.when(known).then(amount).otherwise(0.0),
            exposure=pl.when(known).then(exposure).otherwise(0.0),
        )
        kept = self._kept * 0.5 ** (1 / half_life)
        first, second = (np.append(0, _running(it.to_numpy(writable=True), kept)) for it in columns)
        return first, second

    def _trait(self, box_scores: pl.DataFrame, trait: Trait) -> Floats:
        amount, exposure = self._sums(box_scores, dict(trait.formula), trait.per, trait.half_life)
        imagined = trait.prior * (trait.average + trait.newcomer * trait.spread) if trait.per else 0
        value = ((amount + imagined) / (exposure + trait.prior) - trait.average) / trait.spread
        return np.maximum(value, 0) ** 2 / 2 if trait.star else value

    def _list_rosters(self) -> None:
        """A record is a side with a box score. They are numbered by team and then by day."""
        begins = np.diff(self.side, prepend=-1) > 0
        sides, side_of = self.side[begins], np.cumsum(begins) - 1
        fixtures = self._fixtures
        team, day, season = (
            fixtures.team.ravel()[sides],
            fixtures.day[sides // 2],
            fixtures.season[sides // 2],
        )
        self._records, self._side_seasons = Appearances(team, day), season
        time = self.time[self.latest(self.player, day[side_of])]
        share = shares(self.role, side_of, time, np.ones(len(time)))
        record = np.argsort(self._records.order)[side_of]
        team, season = team[self._records.order], season[self._records.order]
        order = np.argsort(self.player * len(sides) + record)
        record, player = record[order], self.player[order]
        stayed: Flags = (np.diff(player, prepend=-1) == 0) & (np.diff(team[record], prepend=-1) == 0)
        gap = np.diff(record, prepend=0) * stayed
        carried = stayed * np.where(np.diff(season[record], prepend=0) == 0, 1, SEASON_MEMORY)
        self._usual = _running(USUAL_RATE * share[order], carried * (1 - USUAL_RATE) ** gap)
        self._attendance = _running(np.full(len(gap), ATTENDANCE_RATE), stayed * (1 - ATTENDANCE_RATE) ** gap)
        team_season = team * (season.max(initial=0) + 1) + season
        dropped = np.minimum(
            np.searchsorted(team, team, side="right"),
            np.searchsorted(team_season, team_season, side="right") + OPENING_GAMES,
        )
        until_next = np.roll(np.where(stayed, gap, LONGEST_ABSENCE), -1).clip(max=LONGEST_ABSENCE)
        last, missed = spans(np.minimum(until_next, dropped[record] - record))
        listed_in = record[last] + missed
        self._listed = last[np.argsort(listed_in.astype(np.min_scalar_type(len(sides))), kind="stable")]
        self._bounds = np.append(0, np.cumsum(np.bincount(listed_in, minlength=len(sides) + 1)))
        self._record, self._stint_player = record, player


def shares(role: Role, side: Integers, time: Floats, chance: Floats) -> Floats:
    """Each player's share if he plays. Time that a side has left, or lacks, goes by who has room."""
    room = room_to_play(role, time)
    share, active = time, chance
    for _ in range(3):
        lacking = role.team_time - np.bincount(side, active * time)
        part = lacking / np.maximum(np.bincount(side, active * room), 1e-9)
        share = np.clip(time + part[side] * room, 0, role.most_time)
        active = chance * (share > 0)
    scaled: Floats = share * (role.size / np.maximum(np.bincount(side, chance * share), 1e-9))[side]
    return scaled


def room_to_play(role: Role, time: Floats) -> Floats:
    return np.maximum(role.most_time - time, role.most_time / 50)


@compiled
def _running(values: Floats, kept: Floats) -> Floats:
    """Each value plus the kept share of the sum before it."""
    sums, total = np.empty_like(values), 0.0
    for place in range(len(values)):
        total = sums[place] = values[place] + kept[place] * total
    return sums
