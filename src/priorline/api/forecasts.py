"""How good each team is, and what happens in a game."""

import datetime

import polars as pl

from priorline.api import fixtures
from priorline.api.players import PlayerQuestions
from priorline.api.results import Result, public
from priorline.api.series import SeriesQuestions
from priorline.core import clock
from priorline.core.schema import GAME_KEY
from priorline.core.snapshot import Snapshot
from priorline.core.teams import team_competitions
from priorline.errors import PriorlineError, check_level, warn
from priorline.record.results import records_before, running_records, won_lost
from priorline.scores.columns import distribution_of
from priorline.scores.table import Ending

FORECAST_COLUMNS = (
    *("date", "home", "away", "game_number", "p_home", "p_away", "p_tie", "margin", "margin_sd"),
    *("total", "home_projected", "away_projected", "fair_home", "fair_away", "fair_draw"),
    *("p_market", "p_blend", "home_spread", "p_cover", "p_spread_push"),
    *("total_line", "p_over", "p_total_push"),
    *("neutral", "home_starter", "away_starter", "start_time", "season", "stage", "week", "closing_prices"),
    *("home_absences", "away_absences", "lineup_sd", "player_news"),
)


class ForecastQuestions(PlayerQuestions, SeriesQuestions):
    @property
    def unit(self) -> str:
        """What a rating counts."""
        if self.options.get("model") == "record":
            return "win share"
        return self.snapshot.league.unit if self._strength("A unit").scored else "log-odds"

    @public
    def ratings(self, *, level: float = 0.9) -> Result:
        """Each team's strength against an average team, with its credible interval and record, best first.

        `change` and `rank_change` are over the last seven days. A rise is positive. With players, `rating`
        is the team as it is today, and `full_strength` the team with everyone fit. Groups of teams that never
        meet are ranked apart, each as a `competition`.

        >>> priorline.fit("nfl", as_of="2025-10-09").ratings(level=0.8)
        """
        check_level(level)
        competitions = team_competitions(self.snapshot.games, self.snapshot.season)
        now, then = (
            _ranked(it.filter(pl.col("team").is_in(self.snapshot.ranked_teams)), competitions)
            for it in (self.forecaster.ratings(level), self.forecaster.ratings_a_week_ago())
        )
        changes = now.join(then, on="team", suffix="_then").select(
            "team",
            change=pl.col("rating") - pl.col("rating_then"),
            rank_change=pl.col("rank_then") - pl.col("rank"),
        )
        ratings = (
            now.drop("rank").join(_records(self.snapshot), on="team").join(now["team", "rank"], on="team")
        )
        ratings = ratings.join(changes, on="team", how="left").sort("competition", "rank")
        return self._result(ratings if competitions.height else ratings.drop("competition"))

    @public
    def starters(self, *, level: float = 0.9) -> Result:
        """What each recent starting quarterback or pitcher adds to an average starter's team, best first.

        >>> priorline.fit("nfl", as_of="2025-10-09").starters()
        """
        check_level(level)
        starters = self._strength("Rating starters").starters(level)
        return self._result(starters.sort("rating", "starter", descending=[True, False]))

    @public
    def forecast(self, *, days: int | None = None) -> Result:
        """The games of the next `days`, today being the first, or else the next round of games.

        >>> priorline.fit("nfl", as_of="2025-10-09").forecast(days=7)
        """
        from priorline.api.forecast_log import log_forecasts

        snapshot = self.snapshot
        first, today = snapshot.day, clock.today(snapshot.league)
        if self.options.get("as_of") is None and first - datetime.timedelta(days=1) == today:
            first = today  # whose games are all over
        forecasts = self._forecasts(snapshot.with_later_prices(fixtures.coming(snapshot, first, days)))
        log_forecasts(self.source, forecasts, self.options)
        forecasts = forecasts.join(fixtures.weeks(snapshot), GAME_KEY, "left", maintain_order="left")
        return self._result(self._with_series(_shown(self._with_absences(forecasts))))

    @public
    def matchup(
        self,
        home: str,
        away: str,
        *,
        neutral: bool = False,
        home_starter: str | None = None,
        away_starter: str | None = None,
        spread: float | None = None,
        total: float | None = None,
        scores: bool = False,
    ) -> Result:
        """Any pairing, with its margin split into columns `from_teams`, `from_home` and so on.

        If it is a game of the next round, its date, rest and starters are used. A starter may be "new".
        With `scores` the rows are its final scores, likeliest first: `p` is the chance of each, and
        `p_overtime` the part of that which comes after regulation time.

        >>> model = priorline.fit("nfl", as_of="2025-10-09")
        >>> model.matchup("Chiefs", "Lions", spread=-2.5), model.matchup("Chiefs", "Lions", scores=True)
        """
        fixture = fixtures.pairing(self.snapshot, home, away, neutral=neutral)
        competitions = team_competitions(self.snapshot.games, self.snapshot.season)
        theirs = competitions.filter(pl.col("team").is_in(fixture.select("home", "away").row(0)))[
            "competition"
        ]
        if theirs.n_unique() > 1:
            warn(f"The teams of {' and '.join(theirs)} do not meet, so this is little more than a guess.")
        for side, name in (("home", home_starter), ("away", away_starter)):
            if name is not None:
                starter = fixtures.resolve_starter(name, self._strength("Naming a starter").starter_names)
                fixture = fixture.with_columns(pl.lit(starter).alias(f"{side}_starter"))
        forecast = self._forecasts(fixture, spread=spread, total=total)
        if scores:
            if spread is not None or total is not None:
                raise PriorlineError("A spread or a total changes no final score. Ask for one or the other.")
            return self._result(self._final_scores(forecast))
        shown = _shown(self._with_absences(forecast)).with_columns(fixture["scheduled"])
        if self.options.get("model") == "record":
            return self._result(shown)
        model = self._strength("Explaining a margin")
        parts = model.explain(fixture)
        if model.scored:  # whole scores cannot always reach the edge, as when every game is won by one
            parts["teams"] += forecast["margin"][0] - sum(parts.values())
        return self._result(
            shown.with_columns(**{f"from_{heading}": part for heading, part in parts.items()})
        )

    def _forecasts(
        self, games: pl.DataFrame, *, spread: float | None = None, total: float | None = None
    ) -> pl.DataFrame:
        """A line that the user asks about is not the market's, so it is put in after the blend."""
        return self.forecaster.at_lines(fixtures.with_lines(self._chances(games), spread=spread, total=total))

    def _final_scores(self, forecast: pl.DataFrame) -> pl.DataFrame:
        table = self._strength("A table of scores").score_table(self.snapshot.season)
        if not table.scored:
            raise PriorlineError("These games give only winners, so no final score can be forecast.")
        home, away, ending, chance = distribution_of(forecast, table).final_scores(0)
        late = chance * (ending != Ending.REGULATION)
        return (
            pl.DataFrame({"home_score": home, "away_score": away, "p": chance, "p_overtime": late})
            .group_by("home_score", "away_score")
            .sum()
            .sort("p", "home_score", "away_score", descending=True)
            .join(forecast["home", "away"], how="cross", maintain_order="left")
        )


def _ranked(ratings: pl.DataFrame, competitions: pl.DataFrame) -> pl.DataFrame:
    ordered = ratings.join(competitions, on="team", how="left").sort(
        "rating", "team", descending=[True, False]
    )
    return ordered.with_columns(rank=pl.int_range(1, pl.len() + 1).over("competition"))


def _records(snapshot: Snapshot) -> pl.DataFrame:
    """Each team's record this season: as a win share, and as people write it."""
    mornings = pl.DataFrame({"team": snapshot.teams, "season": snapshot.season, "date": snapshot.day})
    games = snapshot.games.filter(season=snapshot.season)
    running = running_records(
        games.with_columns(stage=pl.lit("regular")) if snapshot.league.postseason_in_record else games
    )
    return records_before(running, mornings.cast({"season": pl.Int64})).select(
        "team",
        "games",
        record=(pl.col("wins") / pl.col("games")).fill_nan(None),
        won_lost=won_lost(snapshot.league),
    )


def _shown(forecasts: pl.DataFrame) -> pl.DataFrame:
    return forecasts.select(name for name in FORECAST_COLUMNS if name in forecasts)
