"""A result written in one cell: 2-1, W 4-2 (11), (4) 1-1 (3), 6-3 7-6(4), H or draw."""

import re
from collections.abc import Sequence
from statistics import median

import polars as pl

from priorline.core.names import fold
from priorline.readers.tables import Table
from priorline.readers.vocabulary import VOCABULARY, by_spelling

# The scores in their written order, and "won", "lost" or "drawn" for the first team, or "home" or "away".
RESULT = pl.Struct({"first": pl.Int64, "second": pl.Int64, "outcome": pl.String, "overtime": pl.String})
_OUTCOMES = by_spelling(VOCABULARY["outcomes"])
_PAIR = re.compile(r"(\d{1,5}) ?[-:\u2013\u2014x] ?(\d{1,5})")
_KICKOFF = re.compile(r"([01]?\d|2[0-3]):(00|15|30|45)(:00)?( ?[ap]m)?")
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]|\*")
_ENDINGS = {"SO": r"\b(so|pens?|pso|penalties)\b", "OT": r"\b(\d?ot\d?|a?et|nv)\b"}
_OTHER_WORDS = re.compile(rf"{'|'.join(_ENDINGS.values())}|\b(ret|retired|def|default|ft|f|final)\b|\W")
_UNPLAYED = ("", "v", "vs", "tba", "tbc")


def read_results(table: Table, field: str, *, strict: bool) -> pl.DataFrame:
    """The parts of each cell. Unless `strict`, one that is no result is passed over."""
    texts = [cell.strip().lower() for cell in table.text(field).unique().drop_nulls()]
    by_sets = sum(len(_PAIR.findall(_ASIDE.sub("", text))) > 1 for text in texts) > len(texts) / 4
    times = _kickoffs(texts)

    def read(text: str) -> dict[str, int | str | None] | None:
        try:
            return None if text.lower() in times else _result(text.lower(), by_sets)
        except ValueError:
            if strict:
                raise
            return None

    return table.parse(field, read, RESULT).struct.unnest()


def _kickoffs(texts: Sequence[str]) -> set[str]:
    """The cells that show when a game starts. 15:00 could be a score only among others like it."""
    times = {text for text in texts if _KICKOFF.fullmatch(text)}
    scores = [
        int(pair[1]) for text in texts if text not in times and ":" in text and (pair := _PAIR.match(text))
    ]
    return {text for text in times if text[-2:] == "00"} if scores and median(scores) >= 10 else times


def _result(text: str, by_sets: bool) -> dict[str, int | str | None] | None:
    if fold(text) in _OUTCOMES and not re.fullmatch(r"\d+ ?- ?\d+", text):
        return {"outcome": _OUTCOMES[fold(text)]}
    if fold(text) in _UNPLAYED:
        return None
    overtime = next(
        (name for name, word in _ENDINGS.items() if re.search(word, re.sub(r"[.\d]", "", text))), None
    )
    plain = _ASIDE.sub(" ", text) if _PAIR.search(_ASIDE.sub(" ", text)) else text
    pairs = [(int(first), int(second)) for first, second in _PAIR.findall(plain)]
    word = _OTHER_WORDS.sub("", _PAIR.sub(" ", plain).replace(".", ""))
    if not pairs or (word and word not in _OUTCOMES) or (len(pairs) > 1 and not by_sets):
        raise ValueError("Write a score such as 2-1, or give each side's score a column.")
    first, second = pairs[0]
    if by_sets:
        first, second = sum(a > b for a, b in pairs), sum(a < b for a, b in pairs)
    outcome = _OUTCOMES.get(word)
    if outcome in ("won", "lost"):  # "L 3-1" has the winner's score first
        first, second = sorted((first, second), reverse=outcome == "won")
    return {
        "first": first,
        "second": second,
        "outcome": outcome or ("sets" if by_sets else None),
        "overtime": overtime,
    }
