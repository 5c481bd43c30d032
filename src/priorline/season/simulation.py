"""What the runs of a simulation add up to."""

import datetime
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from priorline.arrays import Floats, Integers
from priorline.errors import PriorlineError, check_level
from priorline.odds.prices import fair_price
from priorline.season.clinching import marks, settled_columns, settled_places
from priorline.season.formats import OUTSIDERS
from priorline.season.proofs import Prover
from priorline.season.schedule import Schedule
from priorline.season.series import with_latest_series
from priorline.season.swings import league_swings, team_swings
from priorline.season.tally import Tally

Total = Literal["wins", "points"]

PRICED = ("playoffs", "division", "final", "title")
MAX_PLACES = 24  # that a table for people has columns for
EPSILON = 1e-12  # what keeps an unsettled chance from 0 and 1


@dataclass(frozen=True)
class Simulation:
    """The rest of a season, played many times. Every chance is a share of the runs."""

    schedule: Schedule
    tally: Tally
    runs: int
    team: str | None  # the one whose swings were counted
    series: pl.DataFrame  # of the playoffs, as `Model.series` gives them; empty until any is set
    notices: tuple[str, ...] = ()

    @property
    def total(self) -> Total:
        """What people follow. In a table with no draws, points would only be a multiple of wins."""
        format = self.schedule.format
        return (
            "points"
            if format.by_points
            and (format.points.overtime_loss or format.deductions or self.tally.draws.any())
            else "wins"
        )

    @property
    def headings(self) -> dict[str, str]:
        """The columns of `odds` that a table for people shows as chances, in the league's own words."""
        format = self.schedule.format
        zones = {zone.column: zone.name[:1].upper() + zone.name[1:] for zone in format.zones}
        if format.rounds:
            division = {"division": "Division"} if format.has_divisions else {}
            play_in = {"play_in": "Play-in"} if format.play_in else {}
            return zones | division | play_in | self._stages | ({"playoffs": "Playoffs"})
        if format.conference_games_only:
            return ({"first_seed": "First in conference"} if format.has_conferences else {}) | zones
        return {"title": "Title"} | zones if zones else self.place_headings

    @property
    def place_headings(self) -> dict[str, str]:
        """The same for the chances of each seed, or with no playoffs of the first places."""
        format = self.schedule.format
        if format.rounds:
            return {f"seed_{seed}": f"Seed {seed}" for seed in range(1, format.seeds + 1)}
        return {f"place_{place}": str(place) for place in range(1, min(format.places, MAX_PLACES) + 1)}

    def odds(self, level: float = 0.8) -> pl.DataFrame:
        """Each team's final wins and its chances, with their fair American prices and Monte Carlo errors.

        In a league with no playoffs the title is first place, and each place has a column.
        """
        check_level(level)
        format, tally = self.schedule.format, self.tally
        totals: dict[str, Floats | Integers] = {}
        for total in ("wins", "points") if format.by_points else ("wins",):
            shares = self._shares(total)
            mean, least = shares @ np.arange(shares.shape[1]), tally.least[total]
            low, high = central_interval(shares, level)
            totals |= {total: mean + least, f"{total}_low": low + least, f"{total}_high": high + least}
        games = np.array(list(map(self.schedule.games_each.__getitem__, format.teams)))
        ties = tally.draws / self.runs
        chances = {name: counts / self.runs for name, counts in self._counts().items()}
        frame = (
            format.labels.rename({"division": "division_name"})
            .hstack(marks(self.prover))
            .with_columns(**totals, losses=games - totals["wins"] - ties, ties=ties, **chances)
        )
        return (
            with_latest_series(frame, self.series)
            .with_columns(pl.lit(None, pl.Float64).alias(name) for name in PRICED if name not in chances)
            .with_columns(
                *(fair_price(pl.col(name)).alias(f"{name}_price") for name in PRICED),
                *(self._error(pl.col(name)).alias(f"{name}_se") for name in PRICED),
                runs=pl.lit(self.runs, pl.Int64),
            )
            .filter(pl.col("conference").ne_missing(OUTSIDERS))
            .sort(*list(self._stages)[::-1], self.total, descending=True, maintain_order=True)
        )

    def hedged_odds(self, level: float = 0.8) -> pl.DataFrame:
        """`odds` for showing to people: a chance is exactly 0 or 1 only if no game left could change it."""
        places = self.place_headings
        settled = settled_columns(self.prover)
        settled |= dict(zip(places, settled_places(self.prover, len(places)), strict=True))
        odds, numbers = (
            self.odds(level),
            {team: place for place, team in enumerate(self.schedule.format.teams)},
        )
        order = [numbers[team] for team in odds["team"]]
        return odds.with_columns(
            pl.when(pl.Series(known, dtype=pl.Boolean).gather(order).is_null())
            .then(pl.col(name).clip(EPSILON, 1 - EPSILON))
            .otherwise(name)
            for name, known in settled.items()
        )

    def distribution(self, total: Total = "wins") -> pl.DataFrame:
        """team, wins (or points), p and p_at_least, for every final count that some run gave."""
        shares = self._shares(total)[: len(self.schedule.format.members)]
        team, count = np.nonzero(shares)
        at_least = getattr(self.tally, total)[:, ::-1].cumsum(axis=1)[:, ::-1] / self.runs
        teams = pl.Series(self.schedule.format.teams).gather(team)
        return pl.DataFrame(
            {
                "team": teams,
                total: count + self.tally.least[total],
                "p": shares[team, count],
                "p_at_least": at_least[team, count],
            }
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
                .agg(line=pl.col(total).get(most_even).clip(1) - 0.5)
                .sort("line", "team", descending=[True, False])
            )
        elif not isinstance(lines, pl.DataFrame):
            lines = pl.DataFrame({"team": self.schedule.format.members, "line": float(lines)})
        if not (lines["team"].is_in(self.schedule.format.members) & lines["line"].is_finite()).all():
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

    def swings(self, last: datetime.date = datetime.date.max, *, goal: str | None = None) -> pl.DataFrame:
        """How each game up to `last` moves the chances, the largest swing first.

        With a team, the chance of `goal` after each result. That is by default the least of its goals that is
        still in doubt. With no team, the sum of all teams' swings in each game of the coming round.
        """
        if self.schedule.is_over:
            raise PriorlineError(
                "Swings are of regular-season games, and none is left. Try a playoff result with --force."
            )
        swings = league_swings(self.tally, goal) if self.team is None else team_swings(self.tally, goal)
        return swings.filter(pl.col("date") <= last).sort("swing", descending=True, maintain_order=True)

    @cached_property
    def prover(self) -> Prover:
        """What is certain of the season, each thing proved once."""
        return Prover(self.schedule)

    @property
    def _stages(self) -> dict[str, str]:
        format = self.schedule.format
        return format.bracket.stages("playoffs") if format.rounds else {}

    def _shares(self, total: Total) -> Floats:
        if total != "wins" and not (total == "points" and self.schedule.format.by_points):
            raise PriorlineError(f"This league's table does not count {total}. Ask for wins.")
        return (self.tally.wins if total == "wins" else self.tally.points) / self.runs

    def _counts(self) -> dict[str, Integers]:
        kind = "seed" if self.schedule.format.rounds else "place"
        return self.tally.goals | {
            f"{kind}_{place}": runs for place, runs in enumerate(self.tally.seeds.T, 1)
        }

    def _error(self, chance: pl.Expr) -> pl.Expr:
        return ((chance * (1 - chance)).clip(0) / self.runs).sqrt()


def central_interval(shares: Floats, level: float) -> tuple[Integers, Integers]:
    """For each row's distribution on 0, 1, 2, ..., central bounds that hold the level and the mean.

    Quantiles of whole numbers can hold much more, so the lighter end is dropped if the level allows.
    """
    rows, up_to, tail = np.arange(len(shares)), shares.cumsum(axis=1), (1 - level) / 2
    low, high = (up_to <= tail).sum(axis=1), (up_to[:, :-1] < 1 - tail).sum(axis=1)
    at_low, at_high = shares[rows, low], shares[rows, high]
    spare = up_to[rows, high] - up_to[rows, low] + at_low - level >= np.minimum(at_low, at_high)
    low, high = low + (spare & (at_low <= at_high)), high - (spare & (at_low > at_high))
    mean = (shares @ np.arange(shares.shape[1])).round(9)
    return np.minimum(low, np.floor(mean).astype(np.int64)), np.maximum(high, np.ceil(mean).astype(np.int64))
