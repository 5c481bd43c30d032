"""Writing measured tables into the manual."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"

Table = Sequence[Mapping[str, object]]


def write_tables(page: str, **tables: Table) -> None:
    """Replace the table under each `<!-- name -->` of a page, and print it."""
    text = (DOCS / page).read_text("utf-8")
    for name, rows in tables.items():
        lines = [rows[0].keys(), ["---"] * len(rows[0]), *(row.values() for row in rows)]
        block = f"<!-- {name} -->\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
        text, found = re.subn(rf"<!-- {name} -->\n(\|.*\n)*", block, text)
        if not found:
            raise LookupError(f"{page} has no place for the table {name!r}")
        print(block)
    (DOCS / page).write_text(text, "utf-8")
