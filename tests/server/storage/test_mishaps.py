"""A damaged page, an emptied file and a full disk."""

import errno
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.helpers.clients import play, seat_all
from vabanque_server.storage import database
from vabanque_server.storage.errors import FolderError, StoreError
from vabanque_server.storage.store import Store

PAGE = 4096
ROW = b'{"game":"vabanque","players"'  # follows an ended game's code


def with_a_zeroed_page(stage, which):
    """Stops the server after 12 games and in a 13th, and zeroes a page of the ended games."""
    codes = []
    for _ in range(12):
        code, guests = stage.table()
        play(guests)
        codes.append(code)
    _, guests = stage.table()
    play(guests, 5)
    stage.store.close()
    path = stage.data / database.DATABASE
    data = bytearray(path.read_bytes())
    start = data.rindex(codes[which].encode() + ROW) // PAGE * PAGE
    lost = [code for code in codes if code.encode() + ROW in data[start : start + PAGE]]
    data[start : start + PAGE] = bytes(PAGE)
    path.write_bytes(data)
    return [code for code in codes if code not in lost], guests


def assert_sound(stage, kept, guests):
    guests = [stage.guest(token=guest.token) for guest in guests]
    assert guests[0].push()["step"] == 5
    over = play(guests)
    stage.restart()
    sam = stage.guest("Sam")
    for code in [*kept, over["room"]]:
        assert sam.ask("get_record", room=code)["type"] == "record"
    assert stage.store.rows("PRAGMA integrity_check") == [("ok",)]
    assert (stage.data / "vabanque.sqlite3.damaged-1").exists()


@pytest.mark.slow
@pytest.mark.parametrize("which", [0, 5, -1])
def test_damage_met_in_play_is_named_and_repaired(stage, which, monkeypatch, caplog):
    kept, guests = with_a_zeroed_page(stage, which)
    monkeypatch.setattr(database, "_CHECKED_BYTES", 0)  # as for a large file
    stage.open()
    assert_sound(stage, kept, guests)
    assert "was damaged" in caplog.text
    assert "Some ended games were lost: restore a backup" in caplog.text


def test_damage_found_at_the_start_is_repaired_if_the_host_says_so(stage):
    kept, guests = with_a_zeroed_page(stage, 5)
    with pytest.raises(FolderError, match=r"damaged.*--repair"):
        stage.open()
    database.repair_folder(stage.data)
    stage.open()
    assert_sound(stage, kept, guests)


def test_a_sound_database_is_not_repaired_or_called_damaged(stage, caplog):
    stage.table()
    stage.store.close()
    with caplog.at_level("INFO"):
        database.repair_folder(stage.data)
    assert "has no damage" in caplog.text
    assert list(stage.data.glob("*.damaged-*")) == []


def test_what_cannot_be_repaired_gets_a_sentence(tmp_path):
    (tmp_path / database.DATABASE).write_bytes(b"garbage" * 1000)
    with pytest.raises(FolderError, match=r"could not be repaired.*Restore a backup"):
        database.repair_folder(tmp_path)


def test_an_emptied_database_gets_a_warning_and_a_new_folder_none(stage, caplog):
    assert "empty" not in caplog.text
    stage.store.close()
    (stage.data / database.DATABASE).write_bytes(b"")
    stage.open()
    assert "is empty, so a new one is made" in caplog.text


def test_a_full_disk_at_the_start_is_named(tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "touch", full)
    with pytest.raises(FolderError, match="is full"):
        Store(tmp_path)


def test_ended_games_moves_are_swept_while_a_long_game_goes_on(stage, monkeypatch):
    monkeypatch.setattr("vabanque_server.storage.store._SWEPT_AT_ONCE", 50)
    code, slow = stage.table()
    for _ in range(10):
        play(slow, 7)
        play(stage.table()[1])
    with closing(sqlite3.connect(stage.data / database.DATABASE)) as reader:
        codes = [code for (code,) in reader.execute("SELECT code FROM moves")]
    assert codes.count(code) == 70
    assert len(codes) <= 70 + 2 * 78


@pytest.mark.slow
@pytest.mark.heavy
def test_whichever_page_is_zeroed_play_goes_on_or_the_start_says_why_not(stage, monkeypatch):
    guests = stage.table()[1]
    guests[0].ask("register")
    play(guests)
    stage.store.close()
    path = stage.data / database.DATABASE
    sound = path.read_bytes()
    monkeypatch.setattr(database, "_CHECKED_BYTES", 0)
    for start in range(PAGE, len(sound), PAGE):
        path.write_bytes(sound[:start] + bytes(PAGE) + sound[start + PAGE :])
        try:
            stage.open()
        except (FolderError, StoreError):
            stage.store.close()
            database.repair_folder(stage.data)
            stage.open()
        ann = stage.guest(token=guests[0].token)
        table = [ann if ann.token else stage.guest(), stage.guest("Ben"), stage.guest("Cy")]
        assert any("room" in table[0].ask("create", game="riffifi", players=3) for _ in range(2))
        table[0].ask("leave", room=table[0].all("joined")[-1]["room"])
        seat_all(table, "vabanque")
        assert play(table)["reason"] == "finished"
        stage.store.close()


def test_a_failed_read_of_an_ended_game_is_tried_again(stage, monkeypatch):
    code, guests = stage.table()
    play(guests)
    stage.store.write("UPDATE results SET result = NULL")  # as in version 1
    stage.flush()
    stage.restart()
    sam = stage.guest("Sam")

    def fail(_):
        raise StoreError("disk I/O error")

    with monkeypatch.context() as patch:
        patch.setattr(stage.store, "ended_game", fail)
        assert "cannot be read" in sam.ask("get_record", room=code)["message"]
        assert sam.ask("history")["games"] == []
    assert [game["room"] for game in sam.ask("history")["games"]] == [code]
    assert sam.ask("get_record", room=code)["type"] == "record"
