"""Which rows are games that count, and how each ended."""

import re
from collections.abc import Collection

import polars as pl

from priorline.core.names import fold
from priorline.core.teams import team_key
from priorline.errors import PriorlineError, warn
from priorline.readers import values
from priorline.readers.competitions import labels
from priorline.readers.faults import PLACE, refuse, report, skip
from priorline.readers.layouts import SCORE_KINDS, Layout
from priorline.readers.limits import MAX_SCORE
from priorline.readers.score_text import read_results
from priorline.readers.tables import Table
from priorline.readers.vocabulary import VOCABULARY

_SCORE_FIELDS = tuple(f"{side}_{kind}" for kind in SCORE_KINDS for side in ("home", "away"))
_RESULT_FIELDS = (*_SCORE_FIELDS, "score", "result", "winner", "home_won")
_NO_GAME, _UNFINISHED = VOCABULARY["values"]["no_game"], VOCABULARY["values"]["unfinished"]
_LEAGUE_POINTS = ({(3, 0), (0, 3), (1, 1)}, {(2, 0), (0, 2), (1, 1)})
FEW = 0.1  # of a file's rows: so many can be slips, and more show a misread column

Pair = tuple[pl.Series, pl.Series]


def holds_results(layout: Layout, fields: Collection[str]) -> bool:
    """Whether these fields can tell who won."""
    sides = ("home",) if layout.by_team else ("home", "away")
    return (
        layout.sides == ("winner", "loser")
        or any(all(f"{side}_{kind}" in fields for side in sides) for kind in SCORE_KINDS)
        or any(field in fields for field in _RESULT_FIELDS[-4:])
    )


def counted_games(table: Table) -> Table:
    """The table without exhibitions, called-off games or scores that are not final, and with our stages."""
    cells = skip(
        table.with_fields(stage=_stages(table)).cells, pl.col("stage") == "exhibition", "an exhibition game."
    )
    results = [field for field in _RESULT_FIELDS if field in cells]
    texts = [
        field for field in (*results, "status", "notes") if field in cells and cells[field].dtype == pl.String
    ]
    scoreless = pl.all_horizontal(
        True,
        *(
            pl.col(name).cast(pl.String).fill_null("0").is_in(["0", "0-0"])
            for name in results
            if name != "winner"
        ),
    )
    for field in texts:
        distinct = cells[field].unique()
        if (words := distinct.filter(distinct.str.contains(_NO_GAME))).len():
            off = pl.col(field).is_in(words.implode())
            off &= scoreless if field == "notes" else True  # which may also tell why a played game was moved
            cells = skip(cells, off, f"the game was called off, or not played out ({{{field}!r:.40}}).")
    if "status" in cells and results:
        unfinished = pl.col("status").cast(pl.String).str.contains(_UNFINISHED).fill_null(False)
        under_way = unfinished & pl.any_horizontal(pl.col(results).cast(pl.String).str.contains("[1-9]"))
        report(cells, under_way, "its status is {status!r}, so its score is not final.", "Taken as unplayed")
        cells = cells.with_columns(pl.when(~unfinished).then(pl.col(results)))
    return table.with_cells(cells)


def _stages(table: Table) -> pl.Series:
    """Null where the file does not say."""

    unknown: list[str] = []

    def stage(text: str) -> str:
        for name, pattern in VOCABULARY["stages"].items():
            if re.fullmatch(pattern, text.lower().replace("_", " ")[:100]):
                return str(name)
        unknown.append(text)
        return "regular"

    def playoff(text: str) -> bool:  # some files name the round, by a letter
        return fold(text) not in values.NO.split()

    if "stage" in table.left_out:
        return table.nothing("stage", pl.String)
    numbered = fold(table.heading("stage")) == "stage" and table.text("stage").str.contains(r"^\d+$").all()
    if "stage" in table and not (numbered and table.cells["stage"].count()):
        stages = table.parse("stage", stage, pl.String).fill_null("regular")
        if unknown:
            warn(
                f"{table.sheet.name}: games whose stage is {', '.join(sorted(unknown)):.200} "
                "count as regular season. Write playoff or preseason for any that do not."
            )
        return stages
    if "playoff" in table or "regular" in table:
        flags = table.parse("playoff", playoff, pl.Boolean).fill_null(False)
        flags |= ~values.flags(table, "regular") & ("regular" in table)
        return pl.Series(["regular", "playoff"]).gather(flags.cast(pl.UInt32))
    knockout = table.text("round").str.contains(VOCABULARY["values"]["knockout_round"]).fill_null(False)
    # In a cup, or on a tour, every round is a knockout.
    if (
        0 < knockout.sum() < knockout.len() / 2
        and not table.text("round").str.contains("(?i)1st|first").any()
    ):
        return pl.Series([None, "playoff"]).gather(knockout.cast(pl.UInt32))
    return table.nothing("stage", pl.String)


def with_scores(table: Table) -> Table:
    """The table with `home_score`, `away_score` and `overtime` read, in the order of each row's teams."""
    if not holds_results(table.layout, table.cells.columns):
        _refuse_unread_results(table)
    outcome = _outcomes(table)
    overtime = table.parse("overtime", values.overtime, pl.String)
    by_sets = False
    if pair := _paired_scores(table, outcome):
        kind, (first, second) = pair
        by_sets, fields = kind == "sets", [f"home_{kind}", f"away_{kind}"]
    elif field := _joined_field(table):
        parts, fields = read_results(table, field, strict=True), [field]
        first, second, overtime = parts["first"], parts["second"], overtime.fill_null(parts["overtime"])
        if table.layout.hosted or table.layout.first_is_home:
            order = table.cells.columns.index
            swap = table.cells.get_column(
                "away_first", default=pl.Series([order("away") < order("home")] * len(first))
            )
            first, second = second.zip_with(swap, first), first.zip_with(swap, second)
        by_sets = (parts["outcome"] == "sets").any()
        outcome = outcome.fill_null(_sign(table, parts["outcome"]))
        scoreless = first.is_null() & parts["outcome"].is_not_null()
        table.complain(scoreless & outcome.is_null(), fields, "Write a score such as 2-1, or W, L or D.")
        first, second = (
            side.zip_with(~scoreless, (outcome == won).cast(pl.Int64))
            for side, won in ((first, 1), (second, -1))
        )
    else:
        first, second, fields = (outcome == 1).cast(pl.Int64), (outcome == -1).cast(pl.Int64), []
        unread = table.parse("winner", str, pl.String).is_not_null() & outcome.is_null()
        table.complain(unread, ["winner"], "Write one of the two teams, or draw.")
    if by_sets:  # a player who retires may be ahead
        lead, trail = (
            pl.select(pick(first, second)).to_series() for pick in (pl.max_horizontal, pl.min_horizontal)
        )
        trail = pl.select(pl.min_horizontal(trail, (lead - 1).clip(0))).to_series().set(first.is_null(), None)
        lead = lead.clip(1)
        first, second = (
            lead.zip_with(outcome == won, trail).zip_with(outcome.abs().eq_missing(1), side)
            for side, won in ((first, 1), (second, -1))
        )
    # A W or L beside home and away teams may be anyone's.
    wrong = (outcome * (first - second) < 0) & ("winner" in table or not table.layout.hosted)
    if wrong.sum() > FEW * len(wrong):
        fields += [field for field in ("winner", "result") if field in table and field not in fields]
        table.complain(wrong, fields, "The winner must have the higher score, in the order of the teams.")
    cells = table.cells.with_columns(home_score=first, away_score=second, overtime=overtime)
    return table.with_cells(skip(cells, pl.lit(wrong), "the winner has the lower score."))


def _refuse_unread_results(table: Table) -> None:
    """A file without results holds fixtures, unless a column that was not understood could be them."""
    lone = {table.heading(field): table.columns[field] for field in _SCORE_FIELDS if field in table.columns}
    scores = [
        name
        for name, column in (lone | table.unused).items()
        if table.sheet.share(column, r"^\d{1,3}(\.0)?$") > 0.5
    ]
    texts = [
        name
        for name, column in table.unused.items()
        if table.sheet.share(column, r"^\d+ ?[-\u2013] ?\d+$|^[hadwl]$") > 0.5
    ]
    if lone or len(scores) > 1 or texts:
        possible = ", ".join([*scores, *texts] or lone)
        raise PriorlineError(
            f"{table.sheet.name} has no column for home_score, away_score. If any of {possible:.200} hold "
            "the result, name them, as in --columns home_score=HEADING,away_score=HEADING or score=HEADING."
        )


def _outcomes(table: Table) -> pl.Series:
    """1, 0 or -1 where the file says that the first team won, drew or lost."""
    outcome = table.nothing("outcome", pl.Int64)
    if table.layout.sides == ("winner", "loser"):
        return outcome.fill_null(1)
    if "home_won" in table:
        won = values.flags(table, "home_won", yes="w", no="l").cast(pl.Int64)
        outcome = (2 * won - 1).set(table.parse("home_won", str, pl.String).is_null(), None)
    for field in ("winner", "result"):
        if field in table and table.text(field).str.contains(r"[^-\d]" if field == "result" else ".").any():
            home, away, named = (table.parse(name, team_key, pl.String) for name in ("home", "away", field))
            by_name = pl.select(pl.when(named == home).then(1).when(named == away).then(-1)).to_series()
            by_word = _sign(table, read_results(table, field, strict=False)["outcome"])
            outcome = outcome.fill_null(by_name.cast(pl.Int64)).fill_null(by_word)
    return outcome


def _sign(table: Table, words: pl.Series) -> pl.Series:
    signs = {"won": 1, "drawn": 0, "lost": -1}
    signs |= {"home": 1, "away": -1} if table.layout.hosted or table.layout.first_is_home else {}
    return words.replace_strict(signs, default=None, return_dtype=pl.Int64)


def _joined_field(table: Table) -> str | None:
    """The field that holds each result in one cell. Beside a winner, one that does not is passed over."""
    for field in ("score", "result"):
        if field in table:
            parts = read_results(table, field, strict=False)
            if parts["first"].count() > table.cells[field].count() / 2:
                return field
    named = (
        "winner" in table
        or "home_won" in table
        or (table.layout.sides == ("winner", "loser") and "score" not in table)
    )
    if named or (
        "result" in table and _outcomes(table).count() == table.parse("result", str, pl.String).count() > 0
    ):
        return None
    return next((field for field in ("score", "result") if field in table), None)


def _paired_scores(table: Table, outcome: pl.Series) -> tuple[str, Pair] | None:
    """The two columns that hold the score, and their kind. League or ranking points can look like them."""
    kinds = [kind for kind in SCORE_KINDS if f"home_{kind}" in table and f"away_{kind}" in table]
    names = {kind: f"{table.heading(f'home_{kind}')} and {table.heading(f'away_{kind}')}" for kind in kinds}
    for kind in kinds:
        pair = (
            values.counts(table, f"home_{kind}", MAX_SCORE),
            values.counts(table, f"away_{kind}", MAX_SCORE),
        )
        rivals = kinds[kinds.index(kind) + 1 :]
        others = bool(rivals) or "score" in table or "result" in table
        if kind == "score":
            return kind, pair
        if others and (outcome * (pair[0] - pair[1]) < 0).sum() > FEW * outcome.count():
            continue
        option = "To choose, pass --columns home_score=HEADING,away_score=HEADING."
        if kind == "points" and _are_league_points(pair, fewest=2 if others else 8):
            if others:
                continue
            warn(f"{names[kind]} look like league points, so only wins, draws and losses are read. {option}")
            return kind, ((pair[0] > pair[1]).cast(pl.Int64), (pair[0] < pair[1]).cast(pl.Int64))
        if rivals and not table.text(f"home_{kind}").equals(table.text(f"home_{rivals[0]}")):
            warn(f"{names[kind]} are taken as the score, though {names[rivals[0]]} could be. {option}")
        return kind, pair
    return None


def _are_league_points(pair: Pair, fewest: int) -> bool:
    if pair[0].count() < fewest or not pair[0].le(5).all() or not pair[1].le(5).all():
        return False
    seen = set(pl.DataFrame(pair).drop_nulls().unique().iter_rows())
    with_overtime = {(2, 1), (1, 2)} if fewest == 2 else set()
    return any(seen <= points | with_overtime for points in _LEAGUE_POINTS)


def listed_games(table: Table) -> pl.DataFrame:
    """Each row's place, teams, score and stage, and whether its teams must `turn` to put the host first."""
    layout, pattern = table.layout, re.compile(table.layout.neutral_venue)
    neutral = values.flags(table, "neutral", yes="neutral", no="home")
    neutral |= table.parse("venue", lambda text: bool(pattern.match(text)), pl.Boolean).fill_null(False)
    turn: pl.Expr = pl.lit(False)
    if "site" in table or not (layout.hosted or layout.first_is_home):
        if "site" not in table:
            pair = layout.sides == ("first", "second")
            option = (
                ', or pass --columns "home={},away={}"'.format(*map(table.heading, ("home", "away"))) * pair
            )
            warn(
                f"{table.sheet.name} does not say who is at home, so every game is taken as neutral. "
                f"Add a site column (H, A or N, for the first team){option}."
            )
        site = table.text("site").fill_null("neutral")
        neutral |= site == "neutral"
        # At a neutral site the order must not give the result away.
        first, second = (
            table.parse(side, lambda text: values.tidy(text).casefold(), pl.String)
            for side in ("home", "away")
        )
        turn = pl.when(site == "neutral").then(first > second).otherwise(site == "away")
    half = pl.col("home_score").is_null() != pl.col("away_score").is_null()
    refuse(
        table.cells,
        half,
        "{home} against {away} has only one score. Fill in both, or neither if it is unplayed.",
    )
    return table.cells.select(
        *PLACE,
        labels(table),
        *("home", "away", "home_score", "away_score", "overtime", "stage"),
        neutral=neutral,
        turn=turn,
        lister=pl.col("home") if layout.by_team else table.text("position" if "price" in table else "book"),
    )
