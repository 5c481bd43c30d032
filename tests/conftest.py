import io
import os
from pathlib import Path
from typing import NamedTuple

import polars as pl
import pytest
from hypothesis import settings
from sources.mirror import Mirror

from priorline.cli import main
from priorline.sources import http

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and recorded replies, which is kept beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        reason = "the real data is not beside the checkout, in ../shared"
        pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)
    return folder


@pytest.fixture(autouse=True)
def _own_store_and_no_network(tmp_path, monkeypatch):
    monkeypatch.setenv("PRIORLINE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PRIORLINE_MIRROR", "http://127.0.0.1:9")


@pytest.fixture
def nfl_mirror(shared, monkeypatch, _own_store_and_no_network):
    """A mirror that serves the NFL's games and nothing else."""
    server = Mirror()
    server.serve("schedules/games.csv", (shared / "data" / "games" / "nfl.csv").read_bytes())
    monkeypatch.setenv("PRIORLINE_MIRROR", server.url)
    monkeypatch.setattr(http, "RETRY_PAUSES", (0, 0))
    yield
    server.close()


class Outcome(NamedTuple):
    failed: bool
    out: str
    err: str

    @property
    def frame(self):
        assert not self.failed, self.err
        return pl.read_csv(io.StringIO(self.out), try_parse_dates=True, infer_schema_length=None)


@pytest.fixture
def run(capsys):
    """Run the command in this process."""

    def run(*arguments):
        status = None
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return Outcome(bool(status), out, err + (status if isinstance(status, str) else ""))

    return run
