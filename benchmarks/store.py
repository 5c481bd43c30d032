"""Reading a league from the store, against Polars reading the same games from a CSV file."""

import datetime
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import polars as pl
from harness import DATA, Row, best_time

import priorline
from priorline.store.games import open_store
from priorline.store.records import Listing


def measure() -> Iterator[Row]:
    games = priorline.load(DATA / "games" / "mlb.csv").filter(pl.col("season") >= 2018)
    now = datetime.datetime.now(datetime.UTC)
    facts = games.select(pl.selectors.by_name(Listing._fields, require_all=False)).to_dicts()
    listings = [
        Listing(origin="league", id=str(number), seen_at=now, state="final", **game)
        for number, game in enumerate(facts)
    ]
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, PRIORLINE_HOME=folder),
        open_store("mlb") as store,
    ):
        games.write_csv(file := Path(folder) / "games.csv")
        store.save(listings)
        peer = best_time(lambda: pl.read_csv(file, schema=games.schema))
        for what, work in (
            ("merging after a sync", lambda: (store.save(listings[:1]), store.keep_merged())),
            ("reading", lambda: store.table("games")),
        ):
            seconds = best_time(work)
            yield Row(
                f"Store of {games.height:,} MLB games: {what}",
                f"{seconds / peer:.2g}x Polars reading a CSV file ({seconds:.2g} s against {peer:.2g} s)",
            )
