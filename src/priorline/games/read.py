"""Read games, lines and odds."""

import os
from collections.abc import Sequence

import polars as pl

from priorline.games.schema import GAME_KEY, GAMES, LINES, QUOTES
from priorline.leagues import LEAGUE_CODES, get_league

Source = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | bytes | pl.DataFrame


def _frame(source):
    if isinstance(source, pl.DataFrame):
        return source
    return pl.read_csv(source, infer_schema_length=None, try_parse_dates=True)


def _fill(frame, schema):
    frame = frame.select(
        (pl.col(name) if name in frame else pl.lit(None)).cast(kind).alias(name)
        for name, kind in schema.items()
    )
    return frame.with_columns(pl.col("game_number").fill_null(1)).sort(GAME_KEY)


def read_games(source, *, league=None, columns=None):
    frame = _frame(source)
    if "gameday" in frame:
        names = {"gameday": "date", "home_team": "home", "away_team": "away"}
        names |= {f"{side}_qb_name": f"{side}_starter" for side in ("home", "away")}
        names |= {name: name.replace("odds", "price") for name in frame.columns if "odds" in name}
        frame = frame.rename(names).with_columns(
            pl.col("home", "away").replace({"STL": "LA", "SD": "LAC", "OAK": "LV"}),
            home_spread=-pl.col("spread_line"),
            neutral=pl.col("location") == "Neutral",
            stage=pl.when(game_type="REG").then(pl.lit("regular")).otherwise(pl.lit("playoff")),
            overtime=pl.when(overtime=1).then(pl.lit("OT")),
        )
    known = (code for code in LEAGUE_CODES if set(frame["home"].unique()) <= set(get_league(code).teams))
    return _fill(frame, GAMES).with_columns(
        pl.col("neutral").fill_null(False),
        pl.col("stage").fill_null("regular"),
        pl.col("season").fill_null(pl.col("date").dt.year()),
        league=pl.lit(league or next(known, None), pl.String),
    )


def join_lines(games, source):
    return games.update(read_quotes(games, source).select(*GAME_KEY, *LINES), on=GAME_KEY)


def read_quotes(games, source):
    return _fill(_frame(source), QUOTES)
