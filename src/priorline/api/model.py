"""A fitted model, and the questions that it answers."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import polars as pl

from priorline.api import fixtures
from priorline.api.inputs import Options, gather, warn_if_stale
from priorline.core import clock
from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError, check_level
from priorline.readers.read import Source
from priorline.record.results import records_before, running_records, won_lost
from priorline.scores.forecaster import Forecaster

if TYPE_CHECKING:
    from priorline.season.schedule import TableOptions
    from priorline.strength.model import StrengthModel

FORECAST_COLUMNS = (
    *("date", "home", "away", "game_number", "p_home", "p_away", "p_tie", "margin", "margin_sd"),
    *(
        "total",
        "home_projected",
        "away_projected",
        "fair_home",
        "fair_away",
        "fair_draw",
        "p_market",
        "p_blend",
    ),
    *("home_spread", "p_cover", "p_spread_push", "total_line", "p_over", "p_total_push"),
    *("neutral", "home_starter", "away_starter", "start_time", "season", "stage"),
)


@dataclass(frozen=True, repr=False)
class Model:
    """A league as it stands on one morning. Each part is imported and worked out only when asked for."""

    forecaster: Forecaster
    source: Source
    options: Options

    def __repr__(self) -> str:
        snapshot, results = self.snapshot, self.snapshot.results.height
        return f"<Model of {len(snapshot.teams)} teams and {results:,} results, on {snapshot.day}>"

    @property
    def snapshot(self) -> Snapshot:
        return self.forecaster.snapshot

    @property
    def unit(self) -> str:
        """What a rating counts."""
        if self.options.get("model") == "record":
            return "win share"
        return self.snapshot.league.unit if self._strength("A unit").scored else "log-odds"

    def ratings(self, *, level: float = 0.9) -> pl.DataFrame:
        """Each team's strength against an average team, with its credible interval and record, best first."""
        check_level(level)
        ratings = self.forecaster.ratings(level).join(_records(self.snapshot), on="team")
        return ratings.sort("rating", "team", descending=[True, False])

    def starters(self, *, level: float = 0.9) -> pl.DataFrame:
        """What each recent starting quarterback or pitcher adds to an average starter's team, best first."""
        check_level(level)
        starters = self._strength("Rating starters").starters(level)
        return starters.sort("rating", "starter", descending=[True, False])

    def forecast(self, *, days: int | None = None) -> pl.DataFrame:
        """The games of the next `days`, today being the first, or else the next round of games."""
        from priorline.api.forecast_log import freeze

        first, today = self.snapshot.day, clock.today(self.snapshot.league)
        if self.options.get("as_of") is None and first - datetime.timedelta(days=1) == today:
            first = today  # whose games are all over
        forecasts = self._priced(self.snapshot.with_later_prices(fixtures.coming(self.snapshot, first, days)))
        freeze(self.source, forecasts, self.options)
        return _shown(forecasts)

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
    ) -> pl.DataFrame:
        """Any pairing, with its margin split into columns `from_teams`, `from_home` and so on.

        If it is a game of the next round, its date, rest and starters are used. A starter may be "new".
        """
        fixture = fixtures.pairing(self.snapshot, home, away, neutral=neutral)
        fixture = fixtures.with_lines(
            self.snapshot.with_later_prices(fixture) if fixture["scheduled"][0] else fixture,
            spread=spread,
            total=total,
        )
        for side, name in (("home", home_starter), ("away", away_starter)):
            if name is not None:
                starter = fixtures.resolve_starter(name, self._strength("Naming a starter").starter_names)
                fixture = fixture.with_columns(pl.lit(starter).alias(f"{side}_starter"))
        forecast = _shown(self._priced(fixture)).with_columns(fixture["scheduled"])
        if self.options.get("model") == "record":
            return forecast
        parts = self._strength("Explaining a margin").explain(fixture)
        return forecast.with_columns(**{f"from_{heading}": value for heading, value in parts.items()})

    def standings(self, *, season: int | None = None, **table: Unpack["TableOptions"]) -> pl.DataFrame:
        """As `priorline.standings`."""
        from priorline.api.season import standings_of

        return standings_of(self.snapshot, season, **table)

    def simulate(
        self,
        *,
        runs: int | None = None,
        seed: int = 0,
        force: str | Sequence[str] = (),
        level: float = 0.8,
        **table: Unpack["TableOptions"],
    ) -> pl.DataFrame:
        """As `priorline.simulate`."""
        from priorline.api.season import RUNS, simulation_of

        runs = RUNS if runs is None else runs
        return simulation_of(self.forecaster, runs=runs, seed=seed, force=force, **table).odds(level)

    def _priced(self, games: pl.DataFrame) -> pl.DataFrame:
        from priorline.market.fair import with_fair_odds

        model = self.options.get("model", "strength")
        return with_fair_odds(self.forecaster.predict(games), self.forecaster, model)

    def _strength(self, purpose: str) -> "StrengthModel":
        from priorline.strength.model import StrengthModel

        if not isinstance(self.forecaster, StrengthModel):
            raise PriorlineError(f"{purpose} needs the model 'strength'.")
        return self.forecaster


def fit(source: Source, **options: Unpack[Options]) -> Model:
    """The model of a league as it stands today, or on the morning of `as_of`."""
    snapshot = gather(source, options)
    warn_if_stale(snapshot)
    return Model(build_forecaster(snapshot, options), source, options)


def fit_parameters(source: Source, *, by_season: bool = False, **options: Unpack[Options]) -> pl.DataFrame:
    """The strength model's parameters, fitted to all known results, to pass as `params`.

    `by_season` gives a column for each season instead, fitted on the seasons before it.
    """
    from priorline.strength.parameter_source import fit_all, fit_by_season

    if options.get("model", "strength") != "strength":
        raise PriorlineError(
            "Only the strength model has parameters to save. See `study prior` for the other."
        )
    snapshot = gather(source, options)
    return fit_by_season(snapshot) if by_season else fit_all(snapshot)


def build_forecaster(snapshot: Snapshot, options: Options) -> Forecaster:
    # Each model is imported only when chosen: the strength model loads the compiler.
    match options.get("model", "strength"):
        case "strength":
            from priorline.strength.model import StrengthModel

            return StrengthModel.build(snapshot, options.get("params"), refit=options.get("refit", False))
        case "record":
            from priorline.record.model import RecordModel

            if options.get("params") is not None:
                raise PriorlineError(
                    "Saved parameters are the strength model's. Drop them, or use that model."
                )
            return RecordModel(snapshot, refit=options.get("refit", False))
        case other:
            raise PriorlineError(f"There is no model {other!r}. Use 'strength' or 'record'.")


def _records(snapshot: Snapshot) -> pl.DataFrame:
    """Each team's regular-season record: as a win share, and as people write it."""
    mornings = pl.DataFrame({"team": snapshot.teams, "season": snapshot.season, "date": snapshot.day})
    running = running_records(snapshot.games.filter(season=snapshot.season))
    return records_before(running, mornings.cast({"season": pl.Int64})).select(
        "team", "games", record=(pl.col("wins") / pl.col("games")).fill_nan(None), won_lost=won_lost()
    )


def _shown(forecasts: pl.DataFrame) -> pl.DataFrame:
    return forecasts.select(name for name in FORECAST_COLUMNS if name in forecasts)
