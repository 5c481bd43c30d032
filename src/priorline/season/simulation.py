"""What the runs of a simulation add up to."""

import datetime
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from priorline.arrays import Floats, Integers
from priorline.core.schema import GAME_KEY
from priorline.errors import PriorlineError, check_level
from priorline.odds.prices import american_from_chance
from priorline.season.runs import Tally
from priorline.season.schedule import Schedule
from priorline.season.standings import team_labels

Total = Literal["wins", "points"]

ROUNDS = ("playoffs", "round_2", "round_3", "final", "title")
PRICED = ("playoffs", "division", "final", "title")
MOST_PLACES = 24  # that a table for people has columns for
HAIR = 1e-12  # what keeps an unsettled chance from 0 and 1


@dataclass(frozen=True)
class Simulation:
    """The rest of a season, played many times. Every chance is a share of the runs."""

    schedule: Schedule
    tally: Tally
    runs: int
    team: str | None  # the one whose swings were counted

    @property
    def total(self) -> Total:
        """What people follow. In a table with no draws, points would only be a multiple of wins."""
        format = self.schedule.format
        return "points" if format.by_points and (format.rounds or self.tally.draws.any()) else "wins"

    @property
    def headings(self) -> dict[str, str]:
        """The columns of `odds` that a table for people shows as chances, in the league's own words."""
        format = self.schedule.format
        if not format.rounds:
            return {f"place_{place}": str(place) for place in range(1, min(format.seeds, MOST_PLACES) + 1)}
        stages = ["Playoffs", *(round.name for round in format.rounds[1:]), "Title"]
        play_in = {"play_in": "Play-in"} if format.play_in else {}
        return {"division": "Division"} | play_in | dict(zip(ROUNDS, stages, strict=True))

    def odds(self, level: float = 0.8) -> pl.DataFrame:
        """Each team's final wins and its chances, with their fair American prices and Monte Carlo errors.

        In a league with no playoffs the title is first place, and each place has a column.
        """
        check_level(level)
        format, tally = self.schedule.format, self.tally
        totals: dict[str, Floats | Integers] = {}
        for total in ("wins", "points") if format.by_points else ("wins",):
            shares = self._shares(total)
            low, high = central_interval(shares, level)
            totals |= {total: shares @ np.arange(shares.shape[1]), f"{total}_low": low, f"{total}_high": high}
        games = np.array(list(map(self.schedule.games_each.__getitem__, format.teams)))
        ties = tally.draws / self.runs
        chances = {name: counts / self.runs for name, counts in self._counts().items()}
        frame = (
            team_labels(format)
            .drop("division")
            .with_columns(**totals, losses=games - totals["wins"] - ties, ties=ties, **chances)
        )
        return (
            frame.with_columns(pl.lit(None, pl.Float64).alias(name) for name in PRICED if name not in chances)
            .with_columns(
                *(fair_price(pl.col(name)).alias(f"{name}_price") for name in PRICED),
                *(self._error(pl.col(name)).alias(f"{name}_se") for name in PRICED),
                runs=pl.lit(self.runs, pl.Int64),
            )
            .sort(*(ROUNDS[::-1] if format.rounds else ()), self.total, descending=True, maintain_order=True)
        )

    def hedged_odds(self, level: float = 0.8) -> pl.DataFrame:
        """`odds` for showing to people: a chance is exactly 0 or 1 only if no game left could change it."""
        format, over = self.schedule.format, self.schedule.is_final
        settled = {name: np.full(len(format.teams), over) for name in self._counts()}
        if format.rounds:
            after_round = (self.tally.open_rounds.cumsum(axis=1) == 0).T & over
            settled |= {name: after_round[0] for name in settled if name.startswith("seed_")}
            settled |= dict(zip(ROUNDS, after_round, strict=False))
        odds = self.odds(level)
        order = [format.teams.index(team) for team in odds["team"]]
        return odds.with_columns(
            pl.when(pl.Series(is_settled[order])).then(name).otherwise(pl.col(name).clip(HAIR, 1 - HAIR))
            for name, is_settled in settled.items()
        )

    def distribution(self, total: Total = "wins") -> pl.DataFrame:
        """team, wins (or points), p and p_at_least, for every final count that some run gave."""
        shares = self._shares(total)
        team, count = np.nonzero(shares)
        at_least = getattr(self.tally, total)[:, ::-1].cumsum(axis=1)[:, ::-1] / self.runs
        teams = pl.Series(self.schedule.format.teams).gather(team)
        return pl.DataFrame(
            {"team": teams, total: count, "p": shares[team, count], "p_at_least": at_least[team, count]}
        )

    def over_under(self, lines: float | pl.DataFrame | None = None, total: Total = "wins") -> pl.DataFrame:
        """The chances and fair prices at one line, at a frame's `team` and `line`, or at the most even ones.

        A push returns the stake, so the prices are those of the runs that are not one.
        """
        distribution = self.distribution(total)
        if lines is None:
            most_even = (pl.col("p_at_least") - 0.5).abs().arg_min()
            lines = (
                distribution.group_by("team")
                .agg(line=pl.col(total).get(most_even) - 0.5)
                .sort("line", "team", descending=[True, False])
            )
        elif not isinstance(lines, pl.DataFrame):
            lines = pl.DataFrame({"team": self.schedule.format.teams, "line": float(lines)})
        if not (lines["team"].is_in(self.schedule.format.teams) & lines["line"].is_finite()).all():
            raise PriorlineError(
                "Each total needs the code of a team of this season, and a number as its line."
            )
        most_games = max(self.schedule.games_each.values())
        if total == "wins" and (lines["line"] > most_games).any():
            raise PriorlineError(
                f"No team plays more than {most_games} games. Give a line in wins, or add --points."
            )
        count, line, chance = pl.col(total), pl.col("line"), pl.col("p")
        priced = (
            lines.select("team", "line")
            .unique()
            .join(distribution, "team")
            .group_by("team", "line")
            .agg(
                (count * chance).sum(),
                p_over=chance.filter(count > line).sum(),
                p_push=chance.filter(count == line).sum(),
                p_under=chance.filter(count < line).sum(),
            )
        )
        over = pl.col("p_over") / (pl.col("p_over") + pl.col("p_under"))
        return lines.join(priced, ["team", "line"], maintain_order="left").with_columns(
            fair_over_price=fair_price(over),
            fair_under_price=fair_price(1 - over),
            p_over_se=self._error(pl.col("p_over")),
        )

    def swings(self, last: datetime.date = datetime.date.max) -> pl.DataFrame:
        """The team's chance of the playoffs, or else of first place, given each game's result to `last`.

        `swing` is the difference between a home win and an away win, and the largest comes first.
        """
        if self.team is None:
            raise PriorlineError("Name a team, to list the games that matter most to it.")
        if self.schedule.is_over:
            raise PriorlineError(
                "Swings are of regular-season games, and none is left. Try a playoff result with --force."
            )
        runs = self.tally.swings.sum(axis=2)
        with np.errstate(invalid="ignore"):
            chances = self.tally.swings[:, :, 1] / runs
            variances = chances * (1 - chances) / runs
        return (
            self.schedule.fixtures.select(
                *GAME_KEY,
                team=pl.lit(self.team),
                if_home_wins=chances[:, 2],
                if_tie=chances[:, 1],
                if_away_wins=chances[:, 0],
                swing=np.abs(chances[:, 2] - chances[:, 0]),
                swing_se=np.sqrt(variances[:, 2] + variances[:, 0]),
            )
            .head(self.schedule.fixtures.height - self.schedule.stand_ins)
            .filter(pl.col("date") <= last)
            .fill_nan(None)
            .drop_nulls("swing")
            .sort("swing", descending=True, maintain_order=True)
        )

    def _shares(self, total: Total) -> Floats:
        if total != "wins" and not (total == "points" and self.schedule.format.by_points):
            raise PriorlineError(f"This league's table does not count {total}. Ask for wins.")
        return (self.tally.wins if total == "wins" else self.tally.points) / self.runs

    def _counts(self) -> dict[str, Integers]:
        format, seeds = self.schedule.format, self.tally.seeds.T
        if not format.rounds:
            return {"title": seeds[0]} | {f"place_{place}": runs for place, runs in enumerate(seeds, 1)}
        postseason, *reached = self.tally.last_rounds[:, ::-1].cumsum(axis=1).T[::-1]
        counts = {"division": self.tally.division_titles}
        if format.play_in:
            counts["play_in"] = postseason - seeds[: min(map(min, format.play_in)) - 1].sum(axis=0)
        return (
            counts
            | dict(zip(ROUNDS, reached, strict=True))
            | {f"seed_{seed}": runs for seed, runs in enumerate(seeds, 1)}
        )

    def _error(self, chance: pl.Expr) -> pl.Expr:
        return ((chance * (1 - chance)).clip(0) / self.runs).sqrt()


def fair_price(chance: pl.Expr) -> pl.Expr:
    return pl.when(chance.is_between(0, 1, closed="none")).then(american_from_chance(chance))


def central_interval(shares: Floats, level: float) -> tuple[Integers, Integers]:
    """For each row's distribution on 0, 1, 2, ..., central bounds that hold at least the level.

    Quantiles of whole numbers can hold much more, so the lighter end is dropped if the level allows.
    """
    rows, up_to, tail = np.arange(len(shares)), shares.cumsum(axis=1), (1 - level) / 2
    low, high = (up_to <= tail).sum(axis=1), (up_to[:, :-1] < 1 - tail).sum(axis=1)
    at_low, at_high = shares[rows, low], shares[rows, high]
    spare = up_to[rows, high] - up_to[rows, low] + at_low - level >= np.minimum(at_low, at_high)
    return low + (spare & (at_low <= at_high)), high - (spare & (at_low > at_high))
