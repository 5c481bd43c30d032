"""The season and stage of games whose file does not give them."""

import datetime

import numpy as np
import polars as pl

from priorline.core.league import League
from priorline.core.names import fold
from priorline.core.schema import PLAYED
from priorline.errors import warn
from priorline.readers.faults import refuse
from priorline.readers.names import SIDES
from priorline.readers.tables import Table
from priorline.readers.values import seasons

DATE, NOTES = pl.col("date"), pl.col("notes")
DAYS = 366
LONGEST_SEASON = datetime.timedelta(days=355)  # England's of 2019-20 took 352
MAX_IN_A_ROUND_ROBIN = 30 * 29  # games
CUP_SEMIFINAL, CUP_FINAL = 6, 7  # a team's games in the NBA Cup, after four in its group and a quarterfinal
SMOOTHING_DAYS = 7  # of the count of games on each day of the year
OFF_SEASON_SHARE = 0.25  # of the mean count; a league that is never quieter plays all year
NEARLY_WHOLE, FRAGMENT = 0.9, 0.2  # as shares of a season's games
LAST_NEUTRAL_SEMIFINALS = 2026
_PLAYOFF_NOTE = "(?i)^(play-?in( game)?|playoffs?|wild ?card|confchamp|super ?bowl)$"


def league_season(league: League, date: pl.Expr = DATE) -> pl.Expr:
    """The season that a date falls in, or leads up to."""
    season = date.dt.year().cast(pl.Int64) - (date.dt.month() < league.new_season_month) + league.named_by_end
    for late, days in league.interrupted.items():
        season = pl.when(date <= days["end"]).then(season.clip(upper_bound=int(late))).otherwise(season)
    return season


def own_season(dates: pl.Series) -> pl.Expr:
    """Seasons part at the quietest time of the year, and are named by the year in which they start."""
    games = np.bincount(dates.dt.ordinal_day().to_numpy() - 1, minlength=DAYS)
    days = np.arange(DAYS)
    apart = np.abs(days[:, None] - days)
    density = np.exp(-np.minimum(apart, DAYS - apart) / SMOOTHING_DAYS) @ games
    quietest = int(density.argmin())
    all_year = density[quietest] > OFF_SEASON_SHARE * density.mean()
    first_day = 0 if all_year or not games[quietest:].any() else quietest
    return DATE.dt.year().cast(pl.Int64) - (DATE.dt.ordinal_day() <= first_day)


def stated_seasons(table: Table, league: League, days: pl.Series) -> pl.Series:
    """The file's seasons. If they are not one to a year, as with Spring and Fall, they are numbered."""
    if league.season_lengths or "season" not in table or table.cells["season"].dtype.is_numeric():
        return seasons(table, league)
    names = table.parse("season", lambda text: fold(text.removesuffix(".0")), pl.String)
    years = seasons(table, league, strict=False)
    if years.count() == names.count() and years.n_unique() == names.n_unique():
        return years
    rows = pl.DataFrame([names, days.alias("date")])
    start = pl.when(pl.col("season").is_not_null()).then(DATE.min().over("season"))
    years = rows.select(season=start.dt.year().cast(pl.Int64)).to_series()
    if years.n_unique() == names.n_unique():
        return years
    warn(f"{table.sheet.name} has several seasons in a year, so they are numbered from 1, in order.")
    return rows.select(season=start.rank("dense").cast(pl.Int64)).to_series()


def with_seasons(games: pl.DataFrame, league: League) -> pl.DataFrame:
    """The games, which are in date order, each with a season."""
    if league.season_lengths and _by_calendar_year(games):
        warn(f"The season column holds calendar years, so {league.name} seasons are taken from the dates.")
        games = games.with_columns(season=league_season(league))
    if league.named_by_end and games["season"].count():
        a_year_early = (pl.col("season") == league_season(league) - 1).all().over("origin")
        if games.select((a_year_early & pl.col("season").is_not_null()).any()).item():
            warn(f"{league.name} seasons are named by the year in which they end, so 2023-24 is season 2024.")
            games = games.with_columns(pl.col("season") + a_year_early)
    if not games["season"].has_nulls():
        return games
    if league.season_lengths:
        return games.with_columns(pl.col("season").fill_null(league_season(league)))
    dated = own_season(games["date"])
    # A blank takes the name that the file gives to the other games of its season.
    offset = (pl.col("season") - dated).forward_fill().backward_fill().fill_null(0)
    filled = games.with_columns(pl.col("season").fill_null(dated + offset))
    return filled if games["season"].count() else _without_fragments(filled)


def _without_fragments(games: pl.DataFrame) -> pl.DataFrame:
    """Games after a pause that complete a double round robin belong to the season before it."""
    season, teams = pl.col("season"), pl.col("home").append(pl.col("away")).n_unique()
    if games["season"][0] == games["season"][-1]:
        return games
    sizes = games.group_by("season").agg(pl.len(), start=DATE.min()).sort("season")
    for year, size, start in sizes[:-1].filter(pl.col("len") < MAX_IN_A_ROUND_ROBIN).iter_rows():
        within = season.ge(year) & DATE.lt(start + LONGEST_SEASON)
        listed, pairs, clubs = (
            games.filter(within).select(pl.len(), pl.struct(SIDES).n_unique(), n=teams).row(0)
        )
        if size < listed == pairs >= NEARLY_WHOLE * clubs * (clubs - 1):
            games = games.with_columns(season=pl.when(within).then(year).otherwise(season))
    sizes = games.group_by("season").len().sort("season")
    usual = max(sizes["len"])
    last = games.filter(season == season.max())
    for year, size in sizes[1:].filter(pl.col("len") < FRAGMENT * usual).iter_rows():
        before = games.filter(season == season.filter(season < year).max())
        if year != last["season"][0] or 2 * last.select(teams).item() <= before.select(teams).item():
            start = games.filter(season == year)["date"][0]
            warn(f"Season {year}, from {start}, has just {size} games. If wrong, add a season column.")
    return games


def in_season_order(games: pl.DataFrame) -> pl.DataFrame:
    """The games, whose seasons follow each other. Competitions on other calendars take the largest one's."""
    season = pl.col("season")
    if games["season"].is_sorted():
        return games
    late = season < season.cum_max().over("competition")
    early = season > season.cum_min(reverse=True).over("competition")
    if games.select(early.sum() < late.sum()).item():
        message = "this game of season {season} is dated {date}, before an earlier season ended."
        refuse(games, early, f"{message} Fix its date or season.")
    refuse(
        games,
        late,
        "this game of season {season} is dated {date}, after a later season began. Fix its date or season.",
    )
    largest = (
        games.group_by("competition", maintain_order=True)
        .len()
        .sort("len", descending=True, maintain_order=True)[0, 0]
    )
    warn(f"Seasons overlap, so all competitions take those of {largest}. --competition reads one alone.")
    return games.with_columns(
        pl.when(pl.col("competition") == largest).then(season).forward_fill().backward_fill()
    )


def _by_calendar_year(games: pl.DataFrame) -> bool:
    """Whether New Year, in the middle of play, starts a new season."""
    year = DATE.dt.year()
    mid_play = (year.diff() > 0) & (DATE.diff().dt.total_days() < 31)
    return bool(games.select(pl.col("season").eq_missing(year).all() & mid_play.any()).item())


def with_stages(games: pl.DataFrame, league: League) -> pl.DataFrame:
    """The games, which are in date order, each with a stage, and with what their notes say of the site."""
    if league.season_lengths and games["notes"].count():
        games = _with_notes(games)
    if not games["stage"].has_nulls():
        return games
    if not league.season_lengths:
        return games.with_columns(pl.col("stage").fill_null("regular"))
    # An unplayed game before the latest result was put off, and will be listed again.
    stands = PLAYED | DATE.ge(DATE.filter(PLAYED).max()).fill_null(True)
    counted = stands & pl.col("stage").ne_missing("playoff")
    home_games, away_games = _games_so_far(games, counted)
    season = pl.col("season")
    length = season.replace_strict({year: league.season_length(year) for year in games["season"].unique()})
    length += DATE.is_in(list(league.tiebreakers))
    noted = NOTES.str.contains(_PLAYOFF_NOTE).fill_null(False).cum_max().over("season")
    home_done, away_done = games.select(home=length < home_games, away=length < away_games)
    # Once the playoffs have begun, one side's full season is enough: the other may have lost a game to rain.
    games = games.with_columns(both_done=home_done & away_done)
    begun = DATE.ge(DATE.filter(pl.col("both_done")).min().over("season")).fill_null(False)
    by_count = noted | begun & (home_done | away_done)
    starts = {int(year): days["playoffs"] for year, days in league.interrupted.items()}
    start = season.replace_strict(starts, default=None, return_dtype=pl.Date)
    playoff = (start <= DATE).fill_null(by_count)
    stage = pl.when(playoff).then(pl.lit("playoff")).otherwise(pl.lit("regular"))
    return games.with_columns(pl.col("stage").fill_null(stage))


def _with_notes(games: pl.DataFrame) -> pl.DataFrame:
    cup = NOTES.str.contains("(?i)in-season tournament|nba cup").fill_null(False) & pl.col("stage").is_null()
    cup_game = pl.when(cup).then(pl.min_horizontal(*map(pl.lit, _games_so_far(games, cup))))
    semifinal = (cup_game == CUP_SEMIFINAL) & (pl.col("season") <= LAST_NEUTRAL_SEMIFINALS)
    final = (cup_game == CUP_FINAL) | cup & NOTES.str.contains(r"(?i)championship|[^-\w]final\b")
    games = games.with_columns(pl.col("neutral") | (semifinal | final).fill_null(False))
    return games.with_columns(
        stage=pl.when(final).then(pl.lit("playoff")).otherwise("stage")
    )  # in no standings


def _games_so_far(games: pl.DataFrame, counted: pl.Expr) -> tuple[pl.Series, pl.Series]:
    """How many counted games the home and the away side have had in the season, this one included."""
    sides = games.select("season", counted=counted, team=pl.concat_list("home", "away")).explode("team")
    so_far = sides.select(pl.col("counted").cum_sum().over("season", "team")).to_series()
    return so_far.gather_every(2), so_far.gather_every(2, 1)
