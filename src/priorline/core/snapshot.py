"""All that was known at one moment. Nothing else hides the future."""

import datetime
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self, TypeAlias

import polars as pl

from priorline.core.clock import EASTERN, today
from priorline.core.hindsight import without_unsettled_playoffs
from priorline.core.league import League, league_of
from priorline.core.players import PlayerData
from priorline.core.reports import FRESH, Known, in_force
from priorline.core.schema import GAME_KEY, GAMES, LINES, PLAYED, REGULAR, Views
from priorline.core.teams import resolve_team

InputSet: TypeAlias = Literal["scores", "all"]

KNOWN_NEXT_MORNING = ("home_score", "away_score", "overtime")
KNOWN_ON_THE_DAY = ("home_starter", "away_starter", *LINES)
MORNING = datetime.time(7)  # Eastern
BEFORE_THE_START = datetime.timedelta(hours=1)
WEEK = datetime.timedelta(days=7)
PLAYOFF_PAUSE = datetime.timedelta(days=21)  # the longest wait for a playoff game to reach the schedule
OFF_SEASON = datetime.timedelta(days=30)  # a next game further off than this is another season's
LONGEST_OFF_SEASON_DAYS = 270
MEMBERS_SHARE = 0.25  # of a usual team's games over two seasons, below which a team is a guest


def morning_of(day: datetime.date) -> datetime.datetime:
    return datetime.datetime.combine(day, MORNING, EASTERN).astimezone(datetime.UTC)


@dataclass(frozen=True)
class Snapshot:
    """A league on the morning of `day`. Games from that day on have no result.

    History has no times, so it follows one rule: a game's starters and its own prices are known on its day,
    and its result the next morning.
    """

    games: pl.DataFrame
    league: League
    day: datetime.date
    views: Views = field(default_factory=Views)
    inputs: InputSet = "all"
    # In a look back: the prices at which later games went on to close. No forecast or simulation reads them.
    later_prices: pl.DataFrame = field(default_factory=lambda: GAMES.to_frame().select(*GAME_KEY, *LINES))
    players: PlayerData = field(default_factory=PlayerData)
    known: Known | None = (
        None  # what a look back knows of a game's players. None: all that is reported by now
    )
    sitting: tuple[str, ...] = ()  # the user's what-ifs, by name
    playing: tuple[str, ...] = ()

    @classmethod
    def latest(cls, games: pl.DataFrame, inputs: InputSet = "all") -> Self:
        """Today while games remain to be played. A finished history stands at the day after its last game."""
        league, played = league_of(games), games.filter(PLAYED)["date"]
        day = today(league)
        if len(played):
            morning_after = played[-1] + datetime.timedelta(days=1)
            unplayed = games.filter(~PLAYED, pl.col("date") >= played[-1])["date"]
            if unplayed.is_empty() or played[-1] > day:
                day = morning_after
            elif day not in unplayed:
                day = max(day, morning_after)
        return cls(games, league, day, inputs=inputs)

    def before(self, day: datetime.date) -> Self:
        """What was known on the morning of an earlier day."""
        games, date = without_unsettled_playoffs(self.games, day), pl.col("date")
        later = games.filter(date > day).select(*GAME_KEY, *LINES)
        return replace(
            self,
            games=games.with_columns(
                pl.when(date < day).then(pl.col(KNOWN_NEXT_MORNING)),
                pl.when(date <= day).then(pl.col(KNOWN_ON_THE_DAY)),
            ),
            day=day,
            players=self.players.before(day),
            known=self.known or "start",
            views=replace(self.views, adjustments=self.views.adjustments.filter(pl.col("start") <= day)),
            later_prices=pl.concat([self.later_prices, later]).filter(
                pl.any_horizontal(pl.col(LINES).is_not_null())
            ),
        )

    def reports_on(self, sides: pl.DataFrame) -> pl.DataFrame:
        """The reports in force for sides with the columns side, team, date, game_number and start_time."""
        stated = self.players.reports.group_by("team", "date").agg(stated=pl.min("start_time"))
        start, today = pl.coalesce("start_time", "stated"), pl.min_horizontal("date", pl.lit(self.day))
        morning = today.dt.combine(MORNING).dt.replace_time_zone(str(EASTERN)).dt.convert_time_zone("UTC")
        if self.known is None:
            now = datetime.datetime.now(datetime.UTC)
            cutoff = pl.min_horizontal(start, pl.lit(now), morning + datetime.timedelta(days=1))
        else:
            early = pl.min_horizontal(start - BEFORE_THE_START, morning)
            late = pl.when(pl.col("date") <= self.day).then(start - BEFORE_THE_START).fill_null(morning)
            cutoff = early if self.known == "morning" else late
        timed = sides.join(stated, ["team", "date"], "left").select(
            "side", "team", "date", "game_number", cutoff=cutoff, today=today
        )
        return in_force(self.players, timed, self.league, self.known)

    @cached_property
    def box_score_lag(self) -> int | None:
        """On how many days regular games were played since the last box score. None with no box score."""
        dates = self.players.appearances["date"]
        last = dates.filter(dates < self.day).max()
        return (
            None if last is None else self.results.filter(REGULAR, pl.col("date") > last)["date"].n_unique()
        )

    @property
    def stale_injury_list(self) -> datetime.date | None:
        """The day of the latest standing injury list, if that is too old to show who is fit."""
        lists = self.players.reports.filter(pl.col("date").is_null())
        seen: datetime.datetime | None = lists.select(pl.max("known_at")).item()
        return seen.astimezone(EASTERN).date() if seen and seen < morning_of(self.day) - FRESH else None

    def with_later_prices(self, games: pl.DataFrame) -> pl.DataFrame:
        """Rows of the games table with their prices for show. `closing_prices` marks those not yet known."""
        marked = self.later_prices.with_columns(closing_prices=True)
        return games.with_columns(closing_prices=False).update(marked, on=GAME_KEY)

    @cached_property
    def results(self) -> pl.DataFrame:
        return self.games.filter(PLAYED)

    @cached_property
    def season(self) -> int:
        """The season under way, or between seasons the next one on the schedule."""
        coming = self.games.filter(pl.col("date") >= self.day)
        if coming.is_empty():
            return int(self.games["season"][-1])
        # Playoff games may not be on the schedule yet, so a far-off next game does not end a season at once.
        latest = self.results.tail(1).filter((self.day - pl.col("date")) <= PLAYOFF_PAUSE)
        paused = latest.height and coming["date"][0] - self.day > OFF_SEASON
        return int((latest if paused else coming)["season"][0])

    @cached_property
    def teams(self) -> list[str]:
        """The teams of the current season, in alphabetical order."""
        current = self.games.filter(season=self.season)
        return pl.concat([current["home"], current["away"]]).unique().sort().to_list()

    @cached_property
    def ranked_teams(self) -> list[str]:
        """Those of the top division. Where college games state none, the seldom seen are left out."""
        recent = self.games.filter(pl.col("season").is_between(self.season - 1, self.season))
        sides = pl.concat(
            recent.select("date", team=side, level=f"{side}_level") for side in ("home", "away")
        )
        teams = sides.group_by("team").agg(
            games=pl.len(), level=pl.col("level").sort_by("date").drop_nulls().last()
        )
        teams = teams.filter(pl.col("team").is_in(self.teams))
        if teams["level"].count():
            teams = teams.filter(pl.col("level").fill_null(1) == pl.col("level").fill_null(1).min())
        elif self.league.lower_divisions:
            teams = teams.filter(pl.col("games") >= MEMBERS_SHARE * pl.col("games").quantile(0.75))
        return teams["team"].sort().to_list()

    def team(self, text: str) -> str:
        """The team of the current season that a name, nickname or code means."""
        return resolve_team(text, self.teams, self.league)

    def team_name(self, team: str) -> str:
        return self.league.team_name(team)

    @property
    def staleness(self) -> str | None:
        """How old the results are, if games that should have been played have none."""
        if self.results.is_empty():
            return f"No results before {self.day}: every team stands at its prior."
        latest = self.results["date"][-1]
        days = (self.day - latest).days
        age = f"The latest result is from {latest}, {days} days before {self.day}."
        if missing := self.games["date"].is_between(latest, self.day, closed="none").sum():
            return (
                f"{age} {missing} games scheduled since then have no result, so nothing here reflects them."
            )
        return age if days > LONGEST_OFF_SEASON_DAYS else None
