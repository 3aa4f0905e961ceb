"""The way from one version of the database to the next, tried with a version that is made up."""

import itertools
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.helpers.processes import SAMPLES
from vabanque_server.storage import schema
from vabanque_server.storage.errors import FolderError
from vabanque_server.storage.store import Store

NEXT = "CREATE TABLE later AS SELECT code FROM ended; ALTER TABLE rooms ADD COLUMN later;"
LATEST = len(schema.MIGRATIONS) + 1

# Dies as a kill would, at the nth statement or file operation of opening the store.
KILLED = """
import itertools, os, pathlib, sqlite3, sys
from vabanque_server.storage import schema
from vabanque_server.storage.store import Store

schema.MIGRATIONS.append(sys.argv[2])
count, connect = itertools.count(), sqlite3.connect

def step(*_):
    if next(count) == int(sys.argv[3]):
        os._exit(9)

def traced(*arguments, **more):
    database = connect(*arguments, **more)
    if not more.get("uri"):
        database.set_trace_callback(step)
    return database

sqlite3.connect = traced
sys.addaudithook(lambda event, _: event in ("os.rename", "os.remove") and step())
Store(pathlib.Path(sys.argv[1])).close()
"""


def old_folder(path):
    path.mkdir()
    shutil.copy(SAMPLES / "store-1.sqlite3", path / "vabanque.sqlite3")
    return path


def version_and_rows(path):
    with closing(sqlite3.connect(path)) as database:
        tables = ["id FROM players", "code, room FROM rooms", "* FROM moves", "* FROM ended"]
        rows = [database.execute(f"SELECT {table}").fetchall() for table in tables]
        return database.execute("PRAGMA user_version").fetchone()[0], rows


@pytest.fixture
def rows(tmp_path):
    return version_and_rows(old_folder(tmp_path / "untouched") / "vabanque.sqlite3")[1]


@pytest.mark.slow
def test_a_kill_at_any_point_loses_nothing(tmp_path, rows, monkeypatch):
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, NEXT])
    versions = set()
    for point in itertools.count():
        folder = old_folder(tmp_path / str(point))
        path = folder / "vabanque.sqlite3"
        status = subprocess.run([sys.executable, "-c", KILLED, folder, NEXT, str(point)]).returncode
        versions.add(
            version_and_rows(shutil.copytree(folder, tmp_path / f"{point}b") / path.name)[0]
        )
        Store(folder).close()
        assert version_and_rows(path) == (LATEST, rows)
        assert version_and_rows(folder / "vabanque.sqlite3.version-1") == (1, rows)
        if status != 9:
            break
    assert (status, versions) == (0, {1, LATEST})


def test_a_migration_that_fails_changes_nothing(tmp_path, rows, monkeypatch):
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DELETE FROM ended; NONSENSE;"])
    folder = old_folder(tmp_path / "data")
    with pytest.raises(FolderError):
        Store(folder)
    assert version_and_rows(folder / "vabanque.sqlite3") == (1, rows)


def test_a_new_database_needs_no_copy(tmp_path):
    Store(tmp_path).close()
    assert {path.name for path in tmp_path.iterdir()} == {"vabanque.sqlite3", "vabanque.lock"}
