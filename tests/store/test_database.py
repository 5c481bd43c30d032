from concurrent.futures import ThreadPoolExecutor

import pytest

from priorline import PriorlineError
from priorline.store.database import home, open_database, transaction

FIRST = [["CREATE TABLE notes (text)", "INSERT INTO notes VALUES ('kept')"]]
SECOND = [*FIRST, ["ALTER TABLE notes ADD COLUMN size DEFAULT 1"]]


def notes(migrations):
    with open_database("notes", migrations) as database:
        return database.execute("SELECT * FROM notes").fetchall()


def test_an_older_file_is_upgraded_and_a_newer_one_refused():
    assert notes(FIRST) == [("kept",)]
    assert notes(SECOND) == [("kept", 1)]
    with pytest.raises(PriorlineError, match=r"format 2.*Upgrade priorline"):
        notes(FIRST)


def test_a_failed_migration_changes_nothing():
    notes(FIRST)
    with pytest.raises(PriorlineError):
        notes([*FIRST, ["DELETE FROM notes", "SELECT missing FROM notes"]])
    assert notes(FIRST) == [("kept",)]


def test_many_openers_migrate_once():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(notes, [SECOND] * 8)) == [[("kept", 1)]] * 8


def test_an_interrupted_transaction_is_undone():
    def interrupted():
        with open_database("notes", FIRST) as database, transaction(database):
            database.execute("DELETE FROM notes")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert notes(FIRST) == [("kept",)]


@pytest.mark.parametrize("kept", [0, 200, 4096])
def test_a_damaged_file_is_named_and_left_alone(kept):
    notes(FIRST)
    path = home() / "notes.sqlite"
    damaged = path.read_bytes()[:kept].ljust(path.stat().st_size, b"?")
    path.write_bytes(damaged)
    with pytest.raises(PriorlineError, match=r"notes\.sqlite.*damaged"):
        notes(FIRST)
    assert path.read_bytes() == damaged


def test_a_home_that_cannot_be_made_is_explained(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PRIORLINE_HOME", str(tmp_path / "file" / "home"))
    with pytest.raises(PriorlineError, match="PRIORLINE_HOME"):
        notes(FIRST)
