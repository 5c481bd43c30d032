"""Who played at whose home, and how it ended, from any layout of games."""

import re
from functools import partial

import polars as pl

from priorline.errors import warn
from priorline.games.faults import PLACE, skip
from priorline.games.limits import MAX_SCORE
from priorline.games.tables import Table
from priorline.games.values import counts, flags, tidy, words
from priorline.leagues.league import fold

_STAGES = {
    "regular": "regular reg regularseason r rs season league group groupstage",
    "playoff": "playoff playoffs post postseason p po playin wc wildcard div division divisional con conf "
    "conference sb superbowl knockout quarterfinal quarterfinals semifinal semifinals final finals "
    "championship",
    "exhibition": "preseason pre exhibition friendly spring springtraining allstar",
}
_SITES = {"home": "h home vs v", "away": "a away at @ road", "neutral": "n neutral"}
_CALLED_OFF = r"(?i)^\s*(ppd|p-p|postponed|cancell?ed|abandoned)"


def counted_games(table: Table) -> Table:
    """The table without called-off games and exhibitions, and with its stages spelled our way."""
    cells = table.cells
    if "stage" in table:
        stage = words(
            table, "stage", _STAGES, "Write regular, playoff or preseason, or pass --columns stage=none."
        )
        cells = cells.with_columns(stage.fill_null("regular"))
        cells = skip(cells, pl.col("stage") == "exhibition", "an exhibition game.")
    elif "playoff" in table:
        cells = cells.with_columns(
            stage=pl.when(flags(table, "playoff")).then(pl.lit("playoff")).otherwise(pl.lit("regular"))
        )
    for score in ("home_score", "first_score", "result"):
        if score in table:
            called_off = pl.col(score).str.contains(_CALLED_OFF)
            if "notes" in table:
                called_off |= pl.col("notes").str.contains(_CALLED_OFF) & pl.col(score).is_null()
            cells = skip(cells, called_off, "the game was called off.")
    return table.with_cells(cells)


def read_results(table: Table) -> pl.DataFrame:
    """Each row's place, its teams as they are spelled, its scores and whether its site is neutral."""
    pattern = re.compile(table.layout.neutral_venue)
    neutral = flags(table, "neutral", yes="neutral", no="home n") if "neutral" in table else False
    if "venue" in table:
        neutral |= table.parse("venue", lambda text: bool(pattern.match(text)), pl.Boolean).fill_null(False)
    if "first" in table:
        return _home_first(table, neutral)
    home_score, away_score = _scores(table)
    return table.cells.select(
        *PLACE, "home", "away", home_score=home_score, away_score=away_score, neutral=neutral
    )


def _scores(table: Table) -> tuple[pl.Series, pl.Series]:
    if "home_score" in table or not ("result" in table or "winner" in table):
        return counts(table, "home_score", MAX_SCORE), counts(table, "away_score", MAX_SCORE)
    if "result" not in table:
        home_won, away_won = _winners(table)
        return home_won.cast(pl.Int64), away_won.cast(pl.Int64)
    home_first = table.cells.columns.index("home") < table.cells.columns.index("away")
    home, away = (
        table.parse("result", partial(_score, side=side, home_first=home_first), pl.Int64) for side in (0, 1)
    )
    if "winner" in table:
        wrong = _winners(table)[0] != (home > away)
        table.complain(
            wrong & (home != away), ["result", "winner"], "Write the scores in the order of the teams."
        )
    return home, away


def _score(text: str, side: int, home_first: bool) -> int:
    """The home (0) or away (1) score of 2-1, which follows the order of the teams, or of H, A or D."""
    if scores := re.fullmatch(r"(\d{1,5}) ?[-:\N{EN DASH}] ?(\d{1,5})", text):
        return int(scores.groups()[side if home_first else 1 - side])
    for spellings, outcome in (("h home", (1, 0)), ("a away", (0, 1)), ("d draw tie", (0, 0))):
        if fold(text) in spellings.split():
            return outcome[side]
    raise ValueError("Write a score such as 2-1, or H, A or D, or give home_score and away_score columns.")


def _winners(table: Table) -> tuple[pl.Series, pl.Series]:
    home, away, winner = (table.parse(field, str.casefold, pl.String) for field in ("home", "away", "winner"))
    home_won, away_won = (winner == home) | (winner == "home"), (winner == away) | (winner == "away")
    wrong = ~(home_won | away_won | winner.is_in(["draw", "tie"]))
    table.complain(wrong, ["winner"], "Write one of the two teams, or draw.")
    return home_won, away_won


def _home_first(table: Table, neutral: pl.Series | bool) -> pl.DataFrame:
    """Games listed by winner, or by one team. At a neutral site the order must not give the result away."""
    if "site" in table:
        site = words(table, "site", _SITES, "Write H, A or N, for the first team.").fill_null("home")
    else:
        warn(f"{table.sheet.name} has no site column (H, A or N), so every game is taken as neutral.")
        site = table.nothing("site", pl.String).fill_null("neutral")
    scored = "first_score" in table or "second_score" in table
    games = table.cells.select(
        *PLACE,
        "first",
        "second",
        first_score=counts(table, "first_score", MAX_SCORE) if scored else pl.lit(1, pl.Int64),
        second_score=counts(table, "second_score", MAX_SCORE) if scored else pl.lit(0, pl.Int64),
        neutral=(site == "neutral") | neutral,
    )
    first, second = (
        table.parse(field, lambda text: tidy(text).casefold(), pl.String) for field in ("first", "second")
    )
    swap = pl.when(site == "neutral").then(first > second).otherwise(site == "away")
    return games.select(
        *PLACE,
        home=pl.when(swap).then("second").otherwise("first"),
        away=pl.when(swap).then("first").otherwise("second"),
        home_score=pl.when(swap).then("second_score").otherwise("first_score"),
        away_score=pl.when(swap).then("first_score").otherwise("second_score"),
        neutral="neutral",
    )
