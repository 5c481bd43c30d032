"""Polars frames into and out of SQLite tables. Dates and times are kept as ISO text."""

import sqlite3

import polars as pl
import polars.selectors as cs


def as_rows(frame: pl.DataFrame) -> list[dict[str, object]]:
    return frame.with_columns(cs.temporal().dt.to_string("iso:strict")).to_dicts()


def read_table(connection: sqlite3.Connection, table: str, schema: pl.Schema) -> pl.DataFrame:
    """These columns of every row, oldest first."""
    rows = connection.execute(f"SELECT {', '.join(schema)} FROM {table} ORDER BY rowid").fetchall()
    as_text = {name: pl.String() for name, kind in schema.items() if kind.is_temporal()}
    return pl.DataFrame(rows, {**schema, **as_text}, orient="row").with_columns(
        pl.col(name).str.to_date()
        if schema[name] == pl.Date
        else pl.col(name).str.to_datetime(time_zone="UTC")
        for name in as_text
    )


def insert_statement(table: str, columns: list[str]) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(f':{name}' for name in columns)})"
