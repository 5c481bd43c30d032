"""How good the season odds are: coverage of final wins, and Brier scores beside FiveThirtyEight's."""

import datetime
import sys
from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from harness import DATA, Row, league_file

import priorline
from priorline.strength.model import StrengthModel

FIRST_SEASON = 2016
RUNS = 4000
DAY = datetime.timedelta(days=1)
# Our columns, and FiveThirtyEight's.
PUBLISHED = {
    "nfl": {"playoffs": "make_playoffs", "division": "win_division", "title": "win_superbowl"},
    "mlb": {"playoffs": "make_playoffs", "division": "win_division", "title": "win_world_series"},
    "nhl": {"playoffs": "make_playoffs", "title": "win_finals"},
}


def measure(leagues: tuple[str, ...] = ("nfl", "nba", "nhl", "mlb")) -> Iterator[Row]:
    for league in leagues:
        model = priorline.fit(league_file(league), players=DATA / "players" / league)
        for (moment,), teams in final_wins(model).group_by("moment", maintain_order=True):
            covered = teams.select(pl.col("real").is_between("wins_low", "wins_high").mean()).item()
            miss = teams.select((pl.col("real") - pl.col("wins")).abs().mean()).item()
            yield Row(
                f"{league.upper()} 80% intervals for final wins, {moment}",
                f"{covered:.1%} of {teams.height} (mean miss {miss:.2f} wins)",
                "76-86%",
                0.76 <= covered <= 0.86,
            )
        if league in PUBLISHED:
            both = both_forecasts(model)
            for own, other in PUBLISHED[league].items():
                chances = both.select("season", "team", ours=own, theirs=other, outcome=f"{other}_outcome")
                what = f"{league.upper()} {own}, on {both['day'].n_unique()} dates"
                yield brier_row(what, chances, has_target=own == "playoffs")


def regular_seasons(model: priorline.Model) -> pl.DataFrame:
    """The covered seasons that were played: their first and last days, and the day a quarter in."""
    snapshot, date = model.snapshot, pl.col("date")
    document = snapshot.league.format_document
    skipped, oldest = list(map(int, document.get("not_covered", {}))), min(map(int, document["eras"]))
    return (
        snapshot.results.filter(~pl.col("season").is_in(skipped), pl.col("season") >= oldest, stage="regular")
        .group_by("season", maintain_order=True)
        .agg(first=date.first(), quarter=date.get(pl.len() // 4 - 1) + DAY, last=date.last())
    )


def odds_on(model: priorline.Model, mornings: list[datetime.date]) -> pl.DataFrame:
    """`simulate` as of each morning, in one pass of the filter."""
    assert isinstance(model.forecaster, StrengthModel)
    columns = ("team", "^wins.*$", "playoffs", "division", "title")
    return pl.concat(
        replace(model, forecaster=then)
        .simulation(runs=RUNS)
        .odds(level=0.8)
        .select(columns)
        .with_columns(day=then.snapshot.day)
        for then in model.forecaster.across(sorted(mornings))
    )


def final_wins(model: priorline.Model) -> pl.DataFrame:
    seasons = regular_seasons(model).filter(pl.col("season") >= FIRST_SEASON)
    mornings = seasons.select(
        "season", pl.col("first").alias("before the season"), pl.col("quarter").alias("at its quarter")
    ).unpivot(index="season", variable_name="moment", value_name="day")
    real = pl.concat(
        model.standings(season=season).select("team", "season", real="wins") for season in seasons["season"]
    )
    odds = odds_on(model, mornings["day"].to_list())
    return mornings.join(odds, "day", maintain_order="left").join(
        real, ["team", "season"], maintain_order="left"
    )


def both_forecasts(model: priorline.Model) -> pl.DataFrame:
    """Ours on FiveThirtyEight's regular-season dates. Its forecast of a date follows that day's games."""
    league = model.snapshot.league
    path = DATA / "peers" / f"{league.code}_playoff_odds.csv.gz"
    published = (
        pl.read_csv(path, try_parse_dates=True, infer_schema_length=None)
        .join(regular_seasons(model), "season")
        .filter(pl.col("forecast_date") < pl.col("last"))
        .with_columns(
            pl.col("team").map_elements(league.team_code, pl.String), day=pl.col("forecast_date") + DAY
        )
    )
    if league.slate_days < 7:
        week = (pl.col("day") - pl.col("day").min().over("season")).dt.total_days() // 7
        published = published.with_columns(week=week).filter(
            pl.col("day") == pl.col("day").min().over("season", "week")
        )
    ours = odds_on(model, published["day"].unique().to_list())
    return published.join(ours, ["team", "day"], validate="1:1")


def brier_row(what: str, chances: pl.DataFrame, *, has_target: bool) -> Row:
    """A team's forecasts in one season share an outcome, so the standard error is over team-seasons."""
    errors = chances.with_columns((pl.col("ours", "theirs") - pl.col("outcome")) ** 2)
    ours, theirs = errors.select("ours", "theirs").mean().row(0)
    gaps = errors.group_by("season", "team").agg(
        gap=(pl.col("ours") - pl.col("theirs") - ours + theirs).sum()
    )
    error = (gaps["gap"] ** 2).sum() ** 0.5 / errors.height
    return Row(
        f"{what}, Brier score",
        f"{ours:.4f} against {theirs:.4f} (difference {ours - theirs:+.4f} +/- {error:.4f})",
        "below FiveThirtyEight's" if has_target else "",
        ours < theirs if has_target else None,
    )


if __name__ == "__main__":
    for row in measure(tuple(sys.argv[1:])) if sys.argv[1:] else measure():
        print(*row[:3], sep=" | ", flush=True)
