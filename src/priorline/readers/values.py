"""Numbers and words, as people type them."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping

import polars as pl

from priorline.core.league import League
from priorline.core.names import fold
from priorline.odds.fees import MAX_RATE
from priorline.readers.tables import Table
from priorline.readers.vocabulary import VOCABULARY, by_spelling

YES = "1 10 true t yes y x wahr vrai verdadero ja oui si"  # 10 is 1.0, folded
NO = "0 00 false f no n falsch faux falso nein non"
_SHOOTOUT = re.compile(r"(?<=\d) ?\(\d+\)$|^\(\d+\) ?(?=\d)")  # as in "1 (4)"
_SIGNS = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{VULGAR FRACTION ONE HALF}": ".5", " ": "", "'": ""}
)


def number(text: str, *, grouped: bool = False) -> float:
    """A number with a decimal point or comma. 1,200 is 1.2 unless it is signed or said to be `grouped`."""
    text = unicodedata.normalize("NFKC", text.translate(_SIGNS))
    text = re.sub(r"^\((.*)\)$|^(.+)-$", r"-\1\2", text)  # as accountants write a minus
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text) and (
        grouped or text[0] in "+-" or "." in text
    ):
        text = text.replace(",", "")
    try:
        value = float(text.removesuffix("%").replace(",", ".").replace("_", "?"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError("Write a number.")
    return value / 100 if text.endswith("%") else value


def numbers(
    table: Table, field: str, read: Callable[[str], float | None] = number, *, strict: bool = True
) -> pl.Series:
    if field not in table:
        return table.nothing(field, pl.Float64)
    cells = table.cells[field]
    exact = cells.dtype.is_integer() or cells.dtype == pl.Float64
    plain = (cells if exact else table.text(field)).cast(pl.Float64, strict=False)
    if not (finite := plain.is_finite()).all():
        plain = plain.set(~finite, None)
    return table.parse(field, read, pl.Float64, plain=plain, strict=strict)


def bounded(table: Table, field: str, low: float, high: float, meaning: str) -> pl.Series:
    values = numbers(table, field)
    table.complain((values < low) | (values > high), [field], f"Write {meaning}, from {low:g} to {high:g}.")
    return values


def charges(table: Table) -> list[pl.Series]:
    return [bounded(table, rate, 0, MAX_RATE, "a rate such as 0.02 or 2%") for rate in ("fee", "commission")]


def counts(table: Table, field: str, most: int) -> pl.Series:
    values = numbers(table, field, lambda text: number(_SHOOTOUT.sub("", text), grouped=True))
    wrong = (values < 0) | (values > most) | (values != values.floor())
    table.complain(wrong, [field], f"Write a whole number from 0 to {most:,}.")
    return values.cast(pl.Int64)


def words(table: Table, field: str, meanings: Mapping[str, str], advice: str) -> pl.Series:
    """The meaning of each cell, where `meanings` lists the folded spellings of each."""
    lookup = by_spelling(meanings)

    def read(text: str) -> str:
        if meaning := lookup.get(fold(text) or text):
            return meaning
        raise ValueError(advice)

    return table.parse(field, read, pl.String)


def flags(table: Table, field: str, yes: str = "", no: str = "") -> pl.Series:
    if field in table and table.cells[field].dtype == pl.Boolean:
        return table.cells[field].fill_null(False)
    meanings = {"yes": f"{YES} {yes}", "no": f"{NO} {no}"}
    return words(table, field, meanings, "Write 1 or 0, or yes or no.").eq_missing("yes")


def overtime(text: str) -> str | None:
    word = fold(text)
    if word in f"{NO} reg regulation ft".split():
        return None
    if re.fullmatch("f?so|shootout|pens?|penalties", word):
        return "SO"
    if word in YES.split() or re.fullmatch(r"f?\d*ot\d*|\d+|overtime|a?et", word):
        return "OT"
    raise ValueError("Write OT, SO or nothing.")


def seasons(table: Table, league: League, *, strict: bool = True) -> pl.Series:
    """Years, or spans such as 2023-24, 23/24 and 20232024, named as the league names them."""

    def read(text: str) -> int | None:
        text = re.sub(r"^\D+|\D+$", "", text)  # as in "IPL-2017"
        if year := re.fullmatch(r"(\d[,. ']?\d{3}|\d{1,3})([.,]0+)?", text):
            written = int(fold(year[1]))
            return _full_year(written) if league.season_lengths and written < 100 else written
        if span := re.fullmatch(r"(\d{4})(?:\d{4}| ?\W ?(?:\d\d){1,2})|(\d\d)\W\d\d", text):
            start = int(span[1]) if span[1] else _full_year(int(span[2]))
            return start + league.named_by_end
        if not strict:
            return None
        raise ValueError("Write a year, as in 2024 or 2023-24, or leave the column out.")

    return table.parse("season", read, pl.Int64)


def game_numbers(table: Table) -> pl.Series:
    """Each game's number in its day, from its own column or from a date such as "Apr 18 (2)"."""
    if "game_number" not in table:
        dates = table.text("date") if table.layout.by_team else table.nothing("date", pl.String)
        return dates.str.extract(r"\(([12])\)\s*$").cast(pl.Int64).alias("game_number")
    return counts(table, "game_number", 9999).clip(lower_bound=1)


def levels(table: Table, field: str) -> pl.Series:
    """1 for the top division, and so on. Any other word, such as East, is no level."""
    known = by_spelling(VOCABULARY["levels"])
    return table.parse(field, lambda text: known.get(fold(text)), pl.String).cast(pl.Int64)


def _full_year(two_digits: int) -> int:
    return 1950 + (two_digits + 50) % 100


def tidy(text: str) -> str:
    """A name without stray spaces, quotation marks or control characters."""
    text = " ".join(text.split())
    printable = text if text.isprintable() else "".join(filter(str.isprintable, text))
    return unicodedata.normalize("NFC", printable).strip('" ')
