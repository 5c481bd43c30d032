"""What makes a set of games one valid table."""

from functools import reduce

import polars as pl

from priorline.core.league import LEAGUE_CODES, League, get_league
from priorline.core.schema import GAME_KEY, GAMES, LINES, MARGIN, PLAYED
from priorline.errors import warn
from priorline.readers.faults import PLACE, Row, place, refuse, report, skip
from priorline.readers.limits import MAX_ROWS, MAX_SCORE, MAX_TEAMS
from priorline.readers.lines import LONGEST_PRICE

SCORES = ("home_score", "away_score")
LINES_CHECKED = 500  # the earliest, so that later results decide nothing
LAST_YEAR_OF_TIES = 2004  # in a league that now has none: the NHL
_HALF_FILLED = pl.col("home_score").is_null() != pl.col("away_score").is_null()
_PLAYS_ITSELF = pl.col("home") == pl.col("away")


def is_valid(frame: pl.DataFrame, league: str | None = None) -> bool:
    """Whether the frame is already a games table, of the league if one is named, with nothing to mend."""
    required = ("season", "stage", "neutral", *GAME_KEY)
    if (
        frame.schema != GAMES
        or not 0 < frame.height <= MAX_ROWS
        or any(frame[name].has_nulls() for name in required)
    ):
        return False
    code = frame["league"][0]
    if league not in (None, code):
        return False
    keys = [pl.col(name) for name in reversed(GAME_KEY)]
    ascending = reduce(
        lambda rest, key: (key > key.shift()) | (key == key.shift()) & rest, keys, pl.lit(False)
    )
    lines = [name for name in LINES if frame[name].count()]
    prices = [name for name in lines if "price" in name or "moneyline" in name]
    rules = [
        ascending,
        ~_HALF_FILLED,
        ~_PLAYS_ITSELF,
        pl.col("league").eq_missing(code),
        pl.col("season").diff() >= 0,
        pl.col("stage").is_in(["regular", "playoff"]),
        pl.col("overtime").is_in(["OT", "SO"]),
        *(pl.col(name).is_between(0, MAX_SCORE) for name in SCORES),
        *(pl.col(name).abs().is_between(100 * (name in prices), LONGEST_PRICE) for name in lines),
    ]
    teams = {*frame["home"].unique(), *frame["away"].unique()}
    if code is None or (code in LEAGUE_CODES and not get_league(code).teams):
        named = len(teams) <= MAX_TEAMS
    else:
        named = code in LEAGUE_CODES and teams <= {*get_league(code).teams, *get_league(code).defunct}
    return named and all(
        frame.select(rule.all().alias(str(index)) for index, rule in enumerate(rules)).row(0)
    )


def refuse_half_scores(games: pl.DataFrame) -> None:
    refuse(
        games,
        _HALF_FILLED,
        "{home} against {away} has only one score. Fill in both, or neither if it is unplayed.",
    )


def refuse_level_overtime(games: pl.DataFrame, league: League) -> None:
    if league.ties is False:
        level = (
            (MARGIN == 0) & pl.col("overtime").is_not_null() & (pl.col("date").dt.year() > LAST_YEAR_OF_TIES)
        )
        refuse(games, level, "a game marked {overtime} has a winner. Add the deciding goal to its score.")


def without_wild_scores(games: pl.DataFrame) -> pl.DataFrame:
    """A rare score ten times the usual range above the others is a slip, and would upend the ratings."""
    scores = pl.concat([games[name] for name in SCORES]).drop_nulls()
    if scores.len() < 10:
        return games
    low, high = (scores.quantile(share, "lower") or 0 for share in (0.1, 0.9))
    wild = pl.max_horizontal(SCORES) > high + 10 * (high - low + 1)
    if games.select(wild.sum()).item() > max(1, games.height / 100):
        return games
    return skip(games, wild, "the score {home_score}-{away_score} is far outside the others.")


def distinct_games(games: pl.DataFrame) -> pl.DataFrame:
    """The games in order, each once. A fixture and its result are one game."""
    refuse(games, _PLAYS_ITSELF, "{home} plays itself. Mend the home or the away team.")
    games = games.sort(GAME_KEY, maintain_order=True)
    # At a neutral site either team may be listed first.
    if games["neutral"].any():
        games = _same_way_round(games)
    repeats = games.select(
        pl.all_horizontal(pl.col(name) == pl.col(name).shift() for name in GAME_KEY)
    ).to_series()
    if not repeats.any():
        return games
    repeated = repeats.fill_null(False) | repeats.shift(-1, fill_value=False)
    copies = games.filter(repeated).sort(*GAME_KEY, ~PLAYED, maintain_order=True)
    first = pl.struct(*PLACE, *SCORES).first().over(GAME_KEY)
    again = ~pl.struct(GAME_KEY).is_first_distinct()
    compared = copies.with_columns(first=first)
    differs = pl.any_horizontal(pl.col(name) != pl.col("first").struct.field(name) for name in SCORES)
    refuse(compared, differs, _conflict)
    report(
        compared,
        again & (pl.col("first").struct.field("home_score").is_not_null() == PLAYED),
        lambda row: f"{row['home']} against {row['away']} on {row['date']} repeats {place(row['first'])}.",
        "A repeated game counts once",
    )
    merged = copies.group_by(GAME_KEY).agg(pl.all().drop_nulls().first()).select(games.columns)
    return pl.concat([games.filter(~repeated), merged]).sort(GAME_KEY)


def _same_way_round(games: pl.DataFrame) -> pl.DataFrame:
    """The games, with any that mirrors an earlier neutral game turned to match it."""
    pair = ("date", "game_number", pl.min_horizontal("home", "away"), pl.max_horizontal("away", "home"))
    neutral = games.with_row_index().filter("neutral")
    mirrored = neutral.filter(pl.col("home") != pl.col("home").first().over(pair))
    if mirrored.is_empty():
        return games
    turned = mirrored.select(
        *PLACE,
        "date",
        "game_number",
        "neutral",
        home="away",
        away="home",
        home_score="away_score",
        away_score="home_score",
    )
    others = games.filter(~pl.int_range(pl.len(), dtype=pl.UInt32).is_in(mirrored["index"].to_list()))
    return pl.concat([others, turned], how="diagonal").sort(GAME_KEY, maintain_order=True)


def _conflict(row: Row) -> str:
    first = row["first"]
    return (
        f"{row['home']} against {row['away']} on {row['date']} is repeated with another score: "
        f"{row['home_score']}-{row['away_score']} here, {first['home_score']}-{first['away_score']} at "
        f"{place(first)}. Mend one, or give the second game of a day a game_number of 2."
    )


def without_reversed_lines(games: pl.DataFrame) -> pl.DataFrame:
    """Lines the wrong way round would teach the model that every underdog is the favourite."""
    for when in ("", "_open"):
        spread, home, away = (f"{name}{when}" for name in ("home_spread", "home_moneyline", "away_moneyline"))
        for columns, underdog, remedy in (
            ([spread], pl.col(spread), "A negative spread must mean that the home side is favoured"),
            ([home, away], pl.col(home) - pl.col(away), "Check that the two columns are not swapped"),
        ):
            if not all(name in games and games[name].count() for name in columns):
                continue
            upsets = (underdog * MARGIN).sign().drop_nulls().head(LINES_CHECKED)
            excess, size = games.select(excess=upsets.sum(), size=upsets.abs().sum()).row(0)
            if excess > 3.5 * size**0.5:
                warn(
                    f"Left out {' and '.join(columns)}, whose values look reversed: the favourite lost "
                    f"{(size + excess) / 2:,.0f} of {size:,.0f} games. {remedy}."
                )
                games = games.with_columns(pl.col(columns) * None)
    return games
