"""How good the season odds are: coverage of final wins, and the Brier score beside FiveThirtyEight's."""

import datetime
import warnings
from collections.abc import Iterator

import polars as pl
from harness import DATA, Row
from priorline.leagues.eras import format_document

from priorline.api.inputs import gather
from priorline.api.season import simulation_of, standings_of
from priorline.strength.model import StrengthModel

FIRST_SEASON = 2016
RUNS = 4000
DAY = datetime.timedelta(days=1)


def measure() -> Iterator[Row]:
    for league in ("nfl", "nba", "nhl", "mlb"):
        model = StrengthModel.build(gather(DATA / "games" / f"{league}.csv", {}))
        for (moment,), teams in final_wins(model, FIRST_SEASON).group_by("moment", maintain_order=True):
            covered = teams.select(pl.col("real").is_between("wins_low", "wins_high").mean()).item()
            miss = teams.select((pl.col("real") - pl.col("wins")).abs().mean()).item()
            yield Row(
                f"{league.upper()} 80% intervals for final wins, {moment}",
                f"{covered:.1%} of {teams.height} (mean miss {miss:.2f} wins)",
                "76-86%",
                0.76 <= covered <= 0.86,
            )
        if league != "nba":
            yield brier_row(f"{league.upper()} playoff chances", playoff_chances(model), league != "nhl")
        if league == "nfl":
            options = {"win_totals": DATA / "nfl" / "win_totals.csv"}
            informed = StrengthModel.build(gather(DATA / "games" / "nfl.csv", options))
            yield brier_row("NFL playoff chances with win totals", playoff_chances(informed), False)


def regular_seasons(model: StrengthModel) -> pl.DataFrame:
    """The covered seasons that were played: their first and last days, and the day a quarter in."""
    snapshot, date = model.snapshot, pl.col("date")
    skipped = list(map(int, format_document(snapshot.league).get("not_covered", {})))
    return (
        snapshot.results.filter(pl.col("stage") == "regular", ~pl.col("season").is_in(skipped))
        .group_by("season", maintain_order=True)
        .agg(first=date.first(), quarter=date.get(pl.len() // 4 - 1) + DAY, last=date.last())
    )


def final_wins(model: StrengthModel, first_season: int) -> pl.DataFrame:
    seasons = regular_seasons(model).filter(pl.col("season") >= first_season)
    mornings = {
        day: moment
        for first, quarter in seasons.select("first", "quarter").rows()
        for day, moment in ((first, "before the season"), (quarter, "at its quarter"))
    }
    return pl.concat(
        simulation_of(then, runs=RUNS)
        .odds(level=0.8)
        .select("team", "^wins.*$", moment=pl.lit(moment))
        .join(
            standings_of(model.snapshot, then.snapshot.season).select("team", "season", real="wins"), "team"
        )
        for then, moment in zip(model.across(mornings), mornings.values(), strict=True)
    )


def playoff_chances(model: StrengthModel) -> pl.DataFrame:
    """Both forecasts on FiveThirtyEight's dates. Its forecast of a date follows that day's games."""
    league = model.snapshot.league
    published = (
        pl.read_csv(
            DATA / "peers" / f"{league.code}_playoff_odds.csv.gz",
            try_parse_dates=True,
            infer_schema_length=None,
        )
        .join(regular_seasons(model), "season")
        .filter(pl.col("forecast_date") < pl.col("last"))
        .select(
            "season",
            team=pl.col("team").map_elements(league.team_code, pl.String),
            day=pl.col("forecast_date") + DAY,
            theirs="make_playoffs",
            outcome="make_playoffs_outcome",
        )
    )
    if league.slate_days < 7:
        week = (pl.col("day") - pl.col("day").min().over("season")).dt.total_days() // 7
        published = published.with_columns(week=week).filter(
            pl.col("day") == pl.col("day").min().over("season", "week")
        )
    ours = pl.concat(
        simulation_of(then, runs=RUNS).odds().select("team", day=then.snapshot.day, ours="playoffs")
        for then in model.across(published["day"].unique().sort())
    )
    return published.join(ours, ["team", "day"], validate="1:1")


def brier_row(what: str, chances: pl.DataFrame, has_target: bool) -> Row:
    """A team's forecasts in one season share an outcome, so the standard error is over team-seasons."""
    errors = chances.with_columns((pl.col("ours", "theirs") - pl.col("outcome")) ** 2)
    ours, theirs = errors.select("ours", "theirs").mean().row(0)
    gaps = errors.group_by("season", "team").agg(
        gap=(pl.col("ours") - pl.col("theirs") - ours + theirs).sum()
    )
    error = (gaps["gap"] ** 2).sum() ** 0.5 / errors.height
    return Row(
        f"{what}, Brier score on {chances['day'].n_unique()} dates",
        f"{ours:.4f} against {theirs:.4f} (difference {ours - theirs:+.4f} +/- {error:.4f})",
        "below FiveThirtyEight's" if has_target else "",
        ours < theirs if has_target else None,
    )


if __name__ == "__main__":
    warnings.filterwarnings("ignore", ".*season lacks")
    for row in measure():
        print(*row[:3], sep=" | ", flush=True)
