"""Zeroing a database's unused bytes in place."""

import io
import re
import sqlite3
from contextlib import closing, suppress
from random import Random

import pytest

from vabanque_server.storage.errors import StoreError
from vabanque_server.storage.scrub import scrub
from vabanque_server.storage.store import Store


class Memory(io.BytesIO):
    def fileno(self):
        return -1


def churn(store, rng, rows, count):
    """Writes and deletes rows of all sizes, each with a mark of its own."""
    for _ in range(count):
        code = f"R{rng.randrange(150)}"
        store.write("DELETE FROM ended WHERE code = ?", code)
        rows.pop(code, None)
        if rng.random() < 0.6:
            rows[code] = f"<{rng.randrange(10**8):08}>" * rng.choice([1, 9, 80, 410, 440, 1300])
            store.write("INSERT INTO ended VALUES (?, ?, '')", code, rows[code])
    store.commit()


def marks(data):
    return set(re.findall(rb"<\d{8}>", data))


@pytest.mark.parametrize("seed", range(6))
def test_deleted_text_goes_and_every_row_stays_while_writes_go_on(tmp_path, seed):
    rng, rows = Random(seed), {}
    with closing(sqlite3.connect(tmp_path / "vabanque.sqlite3")) as database:
        Store(tmp_path).close()
        size = [4096, 512, 65536][seed % 3]
        database.executescript(f"PRAGMA journal_mode = DELETE; PRAGMA page_size = {size}; VACUUM")
    with closing(Store(tmp_path)) as store:
        churn(store, rng, rows, 1500)
        alive = marks("".join(rows.values()).encode())
        store.rows("PRAGMA wal_checkpoint")
        deleted = marks((tmp_path / "vabanque.sqlite3").read_bytes()) - alive
        assert len(deleted) > 20
        for _ in range(2):
            page = 1
            while store.scrub(page, 40):
                page += 40
                churn(store, rng, rows, 3)
        churn(store, rng, rows, 100)
        assert not any(deleted & marks(path.read_bytes()) for path in tmp_path.iterdir())
        assert store.rows("PRAGMA integrity_check") == [("ok",)]
        assert dict(store.rows("SELECT code, room FROM ended")) == rows


def test_a_malformed_page_is_refused_or_passed_over(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)

    rng = Random(0)
    with closing(Store(tmp_path)) as store:
        churn(store, rng, {}, 60)
    sound, scrubbed = (tmp_path / "vabanque.sqlite3").read_bytes(), 0
    for _ in range(300):
        data = bytearray(sound)
        for _ in range(8):
            data[rng.randrange(4096, len(data), 4096) + rng.randrange(14)] = rng.randrange(256)
        file = Memory(data)
        with suppress(StoreError):
            scrub(file, 1, 1000)
            scrubbed += 1
            continue
        assert file.getvalue() == data
    assert 0 < scrubbed < 300
