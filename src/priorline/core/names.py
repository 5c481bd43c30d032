"""Comparing names that publishers spell differently."""

import re
import unicodedata
from functools import lru_cache

import polars as pl

# Legal forms and small words that one publisher puts in a club's name and another leaves out.
OPTIONAL_WORDS = re.compile(
    r"a?fc|cfc?|ac|acf|aj|as|bc|ca|cd|fco|fsv|hsc|ogc|osc|rcd?|sco?|sd|ssc?|sv|ud|us|calcio|club|and|de|\d*"
)
BOOK_ALIASES = {"betfair": "betfairex", "williamhillus": "caesars", "betonlineag": "betonline"}


def fold(text: str) -> str:
    """The text without case, accents, spaces or punctuation, for comparing names."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def distinctive_words(name: str) -> list[str]:
    """The folded words that tell a team from others. "St" is Saint at the start of a name, and else State."""
    words = [word for word in map(fold, re.split(r"[\s-]", name)) if not OPTIONAL_WORDS.fullmatch(word)]
    return [("state" if place else "saint") if word == "st" else word for place, word in enumerate(words)]


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The same for "Arsenal FC" and "Arsenal", and for "Michigan St." and "Michigan State"."""
    return "".join(distinctive_words(name)) or fold(name)


def book_key(book: str) -> str:
    """What all spellings of a book's name share."""
    return BOOK_ALIASES.get(fold(book), fold(book))


def one_spelling(offers: pl.DataFrame) -> pl.DataFrame:
    """The offers with each book under the first of its spellings."""
    books = offers["book"].unique(maintain_order=True).drop_nulls()
    first = {book_key(book) or book: book for book in books.reverse()}
    return offers.with_columns(
        pl.col("book").replace({book: first[book_key(book) or book] for book in books})
    )
