"""What real seasons say about records: how much they show, and what predicts the rest."""

import datetime
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import polars as pl

from priorline.arrays import Floats
from priorline.core.league import League
from priorline.core.schema import LINES, PLAYED, REGULAR, Views
from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError, warn
from priorline.evaluation.periods import played_seasons
from priorline.evaluation.scoring import mean_of
from priorline.record.beta import Beta, worth_of
from priorline.record.league_prior import luck_variance, talent_variance, talent_variance_interval
from priorline.record.model import RecordModel
from priorline.record.parameters import fit_prior_games
from priorline.record.results import (
    SHARE,
    TEAM_SEASON,
    last_completed_season,
    season_records,
    without_guests,
    won_lost,
)
from priorline.record.team_priors import varied
from priorline.scores.forecaster import Forecaster

SMALL_GROUP = 10

# Gives a model as it stood on each of some ascending mornings.
Mornings = Callable[[Sequence[datetime.date]], Iterable[Forecaster]]


def completed_seasons(snapshot: Snapshot, first: int | None, last: int | None) -> list[int]:
    """The seasons from `first` to `last` whose regular season is over."""
    seasons = played_seasons(snapshot.games.filter(REGULAR), first, last)
    if seasons[-1] <= last_completed_season(snapshot):
        return seasons
    if len(seasons) == 1:
        raise PriorlineError(f"Season {seasons[0]} is not complete. A study needs completed seasons.")
    warn(f"Season {seasons[-1]} is not complete, so it is left out.")
    return seasons[:-1]


def prior_study(running: pl.DataFrame, level: float, seed: int) -> pl.DataFrame:
    """The spread of win shares split into luck and talent, and the prior's worth with its interval."""
    records = without_guests(season_records(running))
    shares, games = records.select(SHARE, "games").to_numpy().T
    variance = float(talent_variance(shares, games))
    least, most = talent_variance_interval(shares, games, level, seed)
    if variance <= 0:
        warn("These seasons show no spread beyond luck, so the prior's worth has no limit.")
    elif least <= 0:
        warn("Luck alone may explain the spread in these seasons, so the prior's worth has no upper limit.")
    worths = {"prior_games": variance, "low": most, "high": least}
    return records.select(
        first_season=pl.col("season").min(),
        last_season=pl.col("season").max(),
        team_seasons=pl.len().cast(pl.Int64),
        record_sd=shares.std(ddof=1),
        luck_sd=np.sqrt(luck_variance(games)),
        talent_sd=np.sqrt(max(variance, 0.0)),
        **{
            name: pl.lit(max(float(worth_of(value)), 0.0) if value > 0 else None, pl.Float64)
            for name, value in worths.items()
        },
    )


def starts_study(running: pl.DataFrame, league: League, after: int) -> pl.DataFrame:
    """Teams grouped by their start, with its estimate and what they did in the rest of the season."""
    prior_games = fit_prior_games(season_records(running))
    # A loss in overtime is a loss to the estimate, so it makes no group of its own.
    starts = _starts(running, after).with_columns(overtime_losses=pl.lit(None, pl.Int64))
    estimate = Beta.of(0.5, prior_games).after(starts["wins"].to_numpy(), after).mean
    return (
        starts.with_columns(start=won_lost(league), estimate=estimate)
        .group_by("start")
        .agg(
            teams=pl.len().cast(pl.Int64),
            record=SHARE.first(),
            estimate=pl.col("estimate").first(),
            actual=pl.col("rest").mean(),
            actual_se=pl.col("rest").std() / pl.len().sqrt(),
            too_small=pl.len() < SMALL_GROUP,
        )
        .sort("record", "start", descending=True)
    )


def misses_study(snapshot: Snapshot, running: pl.DataFrame, after: int, strength: Mornings) -> pl.DataFrame:
    """Each method's mean absolute miss on the rest of the season, and its gain over the raw record."""
    starts = _starts(running, after)
    model = RecordModel(Snapshot(snapshot.games, snapshot.league, snapshot.day, Views()))
    records = season_records(running)
    for season in records["season"].unique():
        # The one place where later seasons are used: the league's prior comes from all the other seasons.
        if not (others := records.filter(pl.col("season") != season)).is_empty():
            fitted = model.parameters_for(season)._replace(prior_games=fit_prior_games(others))
            model.parameters[season] = fitted
    carried = model.with_priors(starts)
    estimates = {
        "record": starts["wins"].to_numpy() / after,
        "league_prior": model.posterior(varied(carried, league_average=True)).mean,
        "carry_over": model.posterior(carried).mean,
        "strength": _expected_rest(snapshot.games, starts, strength),
    }
    misses = {method: abs(estimate - starts["rest"].to_numpy()) for method, estimate in estimates.items()}
    return pl.DataFrame(
        [
            (method, *mean_of(miss), *mean_of(misses["record"] - miss), len(miss))
            for method, miss in misses.items()
        ],
        schema=["method", "miss", "miss_se", "gain", "gain_se", "team_seasons"],
        orient="row",
    )


def _starts(running: pl.DataFrame, after: int) -> pl.DataFrame:
    """Each team's record after so many games, its win share in the `rest`, and the `morning` between."""
    longest = running["games"].to_numpy().max()
    if longest == 1:
        raise PriorlineError("No team plays twice in a season, so nothing follows a start. Give more games.")
    if not 1 <= after < longest:
        raise PriorlineError(
            f"Cannot split a season of {longest} games after {after}. Choose from 1 to {longest - 1}."
        )
    final_wins, final_games = (pl.col(name).last().over(TEAM_SEASON) for name in ("wins", "games"))
    # Halfway through a doubleheader, the next morning would know a game of the rest.
    morning = pl.min_horizontal(pl.col("date") + datetime.timedelta(days=1), pl.col("date").shift(-1))
    return running.with_columns(
        rest=(final_wins - pl.col("wins")) / (final_games - pl.col("games")), morning=morning
    ).filter(pl.col("games") == after, final_games > after)


def _expected_rest(games: pl.DataFrame, starts: pl.DataFrame, mornings: Mornings) -> Floats:
    """Each team's expected win share in its remaining games, from a model that stands on its morning."""
    unknown = pl.col("home_score", "away_score", "overtime", "home_starter", "away_starter", *LINES)
    schedule = games.filter(REGULAR, PLAYED).with_columns(pl.when(False).then(unknown))
    teams = starts.select(*TEAM_SEASON, "morning", "date", "game_number").rename(
        {"date": "start_date", "game_number": "start_number"}
    )
    teams = teams.with_row_index("start")
    remaining = pl.concat(
        schedule.join(teams, left_on=["season", side], right_on=TEAM_SEASON).with_columns(
            hosts=side == "home"
        )
        for side in ("home", "away")
    ).filter(
        (pl.col("date") > pl.col("start_date"))
        | (pl.col("date") == pl.col("start_date")) & (pl.col("game_number") > pl.col("start_number"))
    )
    by_morning = remaining.sort("morning", "date", "game_number").partition_by("morning")
    models = mornings([fixtures["morning"][0] for fixtures in by_morning])
    forecasts = pl.concat(model.predict(fixtures) for model, fixtures in zip(models, by_morning, strict=True))
    share = pl.when("hosts").then("p_home").otherwise("p_away") + pl.col("p_tie") / 2
    expected = forecasts.group_by("start").agg(share=share.mean())
    return teams.join(expected, on="start", how="left", maintain_order="left")["share"].to_numpy()
