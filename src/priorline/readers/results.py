"""Who played at whose home, and how it ended, from any layout of games."""

import re
from functools import partial

import polars as pl

from priorline.core.league import fold
from priorline.errors import warn
from priorline.readers.faults import PLACE, report, skip
from priorline.readers.limits import MAX_SCORE
from priorline.readers.tables import Table
from priorline.readers.values import counts, flags, tidy, words

_STAGES = {
    "regular": "regular reg regularseason r rs season league group groupstage",
    "playoff": "playoff playoffs post postseason p po playin wc wildcard div division divisional con conf "
    "conference sb superbowl knockout quarterfinal quarterfinals semifinal semifinals final finals "
    "championship",
    "exhibition": "preseason pre exhibition friendly spring springtraining allstar",
}
_SITES = {"home": "h home vs v 1 true yes", "away": "a away at @ road 0 false no", "neutral": "n neutral"}
_CALLED_OFF = r"(?i)^\s*(status_)?(ppd|p-p|postponed|cancell?ed|abandoned)"
_UNFINISHED = (
    r"(?i)^\s*(status_)?(scheduled|upcoming|unplayed|not.?started|fut|pre(.?game|view)?|live|in.?progress"
    r"|half.?time|suspended|delayed|false|no)\s*$"
)
_SCORE_FIELDS = ("home_score", "away_score", "first_score", "second_score", "result")
_EXTRA_TIME = r"(?i)\d ?\(?(\d?ot|so|a?et)\)?\s*$"
_SCORE = r"(\d{1,5}) ?[-:\N{EN DASH}] ?(\d{1,5})(?: ?\(?(?:\d?ot|so|a?et)\)?)?"
_SCORELESS = {
    **dict.fromkeys(("d", "draw", "tie", "1212", "0505"), (0, 0)),  # the last two are 1/2-1/2 and 0.5-0.5
    **dict.fromkeys(("v", "vs"), (None, None)),
}
_SIDE_WON = {"h": (1, 0), "home": (1, 0), "a": (0, 1), "away": (0, 1)}


def counted_games(table: Table) -> Table:
    """The table without exhibitions, called-off games or scores that are not final, and with our stages."""
    cells = table.cells
    if "stage" in table:
        stage = words(
            table, "stage", _STAGES, "Write regular, playoff or preseason, or pass --columns stage=none."
        )
        cells = cells.with_columns(stage.fill_null("regular"))
        cells = skip(cells, pl.col("stage") == "exhibition", "an exhibition game.")
    elif "playoff" in table:  # a play-in may be marked as neither regular nor playoff
        playoff = flags(table, "playoff") | ~flags(table, "regular") & ("regular" in table)
        cells = cells.with_columns(
            stage=pl.when(playoff).then(pl.lit("playoff")).otherwise(pl.lit("regular"))
        )
    if "result" in table and "overtime" not in table:
        cells = cells.with_columns(overtime=pl.col("result").str.extract(_EXTRA_TIME))
    return table.with_cells(_final_scores_only(cells))


def _final_scores_only(cells: pl.DataFrame) -> pl.DataFrame:
    scores = [field for field in _SCORE_FIELDS if field in cells]
    if not scores:
        return cells
    called_off = pl.col(scores[0]).str.contains(_CALLED_OFF)
    if "notes" in cells:  # which may also tell why a played game was moved
        scoreless = pl.all_horizontal(pl.col(scores).fill_null("0").is_in(["0", "0-0"]))
        called_off |= pl.col("notes").str.contains(_CALLED_OFF) & scoreless
    if "status" not in cells:
        return skip(cells, called_off, "the game was called off.")
    cells = skip(cells, called_off | pl.col("status").str.contains(_CALLED_OFF), "the game was called off.")
    unfinished = pl.col("status").str.contains(_UNFINISHED).fill_null(False)
    under_way = unfinished & pl.any_horizontal(pl.col(scores).str.contains("[1-9]"))
    report(cells, under_way, "its status is {status!r}, so its score is not final.", "Taken as unplayed")
    return cells.with_columns(pl.when(~unfinished).then(pl.col(scores)))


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
    """The home and away scores, or 1 and 0 where only the winner is given."""
    if "home_won" in table:
        won = flags(table, "home_won", yes="w", no="l").cast(pl.Int64)
        won = won.set(table.parse("home_won", str, pl.String).is_null(), None)
        return won, 1 - won
    if "result" in table:
        order = table.cells.columns.index
        home, away = _joined_scores(table, home_first=order("home") < order("away"))
    elif "home_score" in table or "winner" not in table:
        home, away = counts(table, "home_score", MAX_SCORE), counts(table, "away_score", MAX_SCORE)
    else:
        home_won, away_won = _winners(table)
        drawn = table.parse("winner", str.casefold, pl.String).is_in(["draw", "tie"])
        table.complain(~(home_won | away_won | drawn), ["winner"], "Write one of the two teams, or draw.")
        return home_won.cast(pl.Int64), away_won.cast(pl.Int64)
    if "winner" in table:
        home_won, away_won = _winners(table)
        fields = [field for field in (*_SCORE_FIELDS, "winner") if field in table]
        wrong = home_won & (home < away) | away_won & (away < home)
        table.complain(wrong, fields, "Write the scores in the order of the teams.")
    return home, away


def _joined_scores(table: Table, *, home_first: bool = True) -> tuple[pl.Series, pl.Series]:
    """The home and away scores in cells such as 2-1, which follow the order of the teams, or H, A or D."""
    outcomes = _SCORELESS | (_SIDE_WON if "home" in table else {})
    advice = "such as 2-1, or H, A or D" if "home" in table else "such as 2-1, or pass --columns result=none"

    def score(text: str, side: int) -> int | None:
        if scores := re.fullmatch(_SCORE, text.lower()):
            return int(scores.groups()[side if home_first else 1 - side])
        if outcome := outcomes.get(fold(text)):
            return outcome[side]
        raise ValueError(f"Write a score {advice}, or give each side's score a column.")

    home, away = (table.parse("result", partial(score, side=side), pl.Int64) for side in (0, 1))
    return home, away


def _winners(table: Table) -> tuple[pl.Series, pl.Series]:
    home, away, winner = (table.parse(field, str.casefold, pl.String) for field in ("home", "away", "winner"))
    return (winner == home) | (winner == "home"), (winner == away) | (winner == "away")


def _listed_scores(table: Table) -> tuple[pl.Series, pl.Series]:
    """The scores of each row's first and second team."""
    if "first_score" in table or "second_score" in table:
        first, second = counts(table, "first_score", MAX_SCORE), counts(table, "second_score", MAX_SCORE)
    elif "result" in table:
        first, second = _joined_scores(table)
    else:
        blank = table.nothing("score", pl.Int64)
        return blank.fill_null(1), blank.fill_null(0)
    if table.layout.winner_first:
        fields = [field for field in _SCORE_FIELDS if field in table]
        table.complain(first < second, fields, "The winner must have the higher score, written first.")
    return first, second


def _home_first(table: Table, neutral: pl.Series | bool) -> pl.DataFrame:
    """Games listed by winner, or by one team. At a neutral site the order must not give the result away."""
    if "site" in table:
        site = words(table, "site", _SITES, "Write H, A or N, for the first team.").fill_null("home")
    else:
        warn(
            f"{table.sheet.name} has no site column (H, A or N, for the first team) and no home and away "
            "columns, so every game is taken as neutral."
        )
        site = table.nothing("site", pl.String).fill_null("neutral")
    first_score, second_score = _listed_scores(table)
    games = table.cells.select(
        *PLACE,
        "first",
        "second",
        first_score=first_score,
        second_score=second_score,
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
