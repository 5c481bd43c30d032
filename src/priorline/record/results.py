"""Regular-season records, from the games table."""

import polars as pl

from priorline.core.league import League
from priorline.core.schema import MARGIN, PLAYED, REGULAR
from priorline.core.snapshot import Snapshot

TEAM_SEASON = ("season", "team")
HOME_RESULT = (MARGIN.sign() + 1) / 2  # a tie is half a win, and a loss in overtime is a loss
SHARE = pl.col("wins") / pl.col("games")

# A season with no games left is complete once teams have played this part of the usual number.
NEARLY_ALL = 0.95
GUEST_SHARE = 1 / 3  # of a full season; a college from a lower division plays a few games


def by_team(games: pl.DataFrame, **home_and_away: tuple[pl.Expr, pl.Expr]) -> pl.DataFrame:
    """Each game twice, first all the home sides and then all the away sides, with that side's values."""
    return pl.concat(
        games.select(
            "season",
            "date",
            "game_number",
            team=side,
            **{name: values[index] for name, values in home_and_away.items()},
        )
        for index, side in enumerate(("home", "away"))
    )


def running_records(games: pl.DataFrame) -> pl.DataFrame:
    """Each team's results, with its `games`, `wins`, `ties` and `overtime_losses` so far.

    Wins include half the ties. Overtime losses are null in a season with no game marked as going to overtime.
    """
    result, overtime = pl.col("result"), pl.col("overtime")
    return (
        by_team(
            games.filter(REGULAR, PLAYED),
            opponent=(pl.col("away"), pl.col("home")),
            result=(HOME_RESULT, 1 - HOME_RESULT),
            overtime=(overtime.is_not_null(), overtime.is_not_null()),
        )
        .sort(*TEAM_SEASON, "date", "game_number", "opponent")
        .with_columns(
            games=result.cum_count().over(TEAM_SEASON).cast(pl.Int64),
            wins=result.cum_sum().over(TEAM_SEASON),
            ties=(result == 0.5).cum_sum().over(TEAM_SEASON).cast(pl.Int64),
            overtime_losses=pl.when(overtime.any().over("season")).then(
                (overtime & (result == 0)).cum_sum().over(TEAM_SEASON).cast(pl.Int64)
            ),
        )
    )


def season_records(running: pl.DataFrame) -> pl.DataFrame:
    """Each team's `games` and `wins` in each season."""
    return running.group_by(TEAM_SEASON, maintain_order=True).agg(pl.col("games", "wins").last())


def without_guests(records: pl.DataFrame) -> pl.DataFrame:
    """The season records of the teams that played a real part of their season. A guest's is all luck."""
    return records.filter(pl.col("games") >= GUEST_SHARE * pl.col("games").quantile(0.9).over("season"))


def records_before(running: pl.DataFrame, mornings: pl.DataFrame) -> pl.DataFrame:
    """Rows of season, team and date, with the team's counts of `running_records` on that morning."""
    counts = ("games", "wins", "ties")
    return (
        mornings.with_row_index()
        .sort("date")
        .join_asof(
            running.select(*TEAM_SEASON, "date", *counts, "overtime_losses"),
            on="date",
            by=TEAM_SEASON,
            allow_exact_matches=False,
            check_sortedness=False,
        )
        .sort("index")
        .drop("index")
        .with_columns(pl.col(counts).fill_null(0))
    )


def won_lost(league: League) -> pl.Expr:
    """A record as people write it: 4-1, or 3-1-1 with a tie, in the league's order."""
    order, ties = league.record.split("-"), pl.col("ties")
    late = pl.col("overtime_losses") if "OTL" in order else pl.lit(None, pl.Int64)
    won = (pl.col("wins") - ties / 2).cast(pl.Int64)
    lost = pl.col("games") - won - ties - late.fill_null(0)
    counts = {"W": won, "L": lost, "D": ties, "T": pl.when(ties > 0).then(ties), "OTL": late}
    return pl.concat_str([counts[part] for part in order], separator="-", ignore_nulls=True)


def last_completed_season(snapshot: Snapshot) -> int:
    """The latest season whose regular season is over."""
    regular = snapshot.games.filter(REGULAR)
    played = by_team(regular.filter(PLAYED)).group_by(TEAM_SEASON).len()
    lengths = played.group_by("season").agg(pl.col("len").median()).sort("season")
    if lengths.is_empty():
        return int(snapshot.games["season"][0]) - 1
    latest: int = lengths["season"][-1]
    usual = snapshot.league.season_length(latest) or lengths["len"].tail(2)[0]
    none_left = regular.filter(season=latest).select(PLAYED.last()).item()
    return latest if none_left and lengths["len"][-1] >= NEARLY_ALL * usual else latest - 1
