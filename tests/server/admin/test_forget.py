"""`forget`, when it is held up or cut short."""

import itertools
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.helpers.clients import play, seat_all
from tests.helpers.stage import Stage
from vabanque_protocol.wire.framing import frame

NAME = "Zebedee"


def is_in_folder(stage, text=NAME):
    return any(text.encode() in path.read_bytes() for path in stage.data.iterdir())


def ask_to_forget(stage):
    """Returns the host's connection, with none of the steps done."""
    host = stage.guest("host", token=stage.settings.host_key)
    host.write(frame({"type": "admin", "command": "forget", "argument": NAME}))
    stage.referee.flush()
    return host


def step_by_step(stage):
    """Has each round of the scheduler run one step."""
    stage.app.scheduler._timer = itertools.count().__next__


@pytest.fixture
def guests(stage):
    guests = stage.members(NAME, "Ben", "Cy")
    seat_all(guests, "vabanque")
    play(guests)
    seat_all(guests, "riffifi")
    play(guests, 4)
    return guests


def test_a_restart_after_any_step_finishes_it(stage, guests, tmp_path):
    host = ask_to_forget(stage)
    step_by_step(stage)
    for number in itertools.count():
        killed = Stage(shutil.copytree(stage.data, tmp_path / str(number)))
        with closing(killed.store):
            assert not is_in_folder(killed)
            assert "forgotten" not in killed.host("status")["text"]
            assert killed.guest().ask("history")["games"][0]["names"][0] == "(forgotten)"
        if host.seen[-1]["type"] == "admin_result":
            break
        stage.app.scheduler.run_round()
        stage.referee.flush()
    assert number > 8
    tables = "ratings", "rating_history", "result_players", "meetings"
    assert [len(stage.store.rows(f"SELECT * FROM {table}")) for table in tables] == [2, 2, 2, 1]


def test_a_game_that_is_opened_meanwhile_loses_the_name_too(stage, guests):
    ended = guests[1].ask("history")["games"][0]["room"]
    stage.restart()
    ben = stage.guest(token=guests[1].token)
    ask_to_forget(stage)
    step_by_step(stage)
    stage.app.scheduler.run_round()
    ben.write(frame({"type": "join", "room": ended}))
    stage.flush()
    record = str(ben.ask("get_record", room=ended)["record"])
    assert ("(forgotten)" in record, NAME in record) == (True, False)


def test_what_was_deleted_earlier_or_cannot_be_read_goes_too(stage, guests):
    for size in (20, 3000, 30_000):
        stage.store.write("INSERT INTO ended VALUES (?, ?, '')", size, NAME * size)
    stage.store.commit()
    stage.store.write("DELETE FROM ended WHERE moves = ''")
    stage.store.write("UPDATE ended SET room = room || 'spoilt'")
    assert "is forgotten" in stage.host("forget", NAME)["text"]
    assert not is_in_folder(stage)
    assert play([*guests[1:], *stage.house_bots()])["reason"] == "finished"
    assert not is_in_folder(stage)


def test_a_reader_holds_it_up_and_the_host_is_told(stage, guests):
    with closing(sqlite3.connect(stage.data / "vabanque.sqlite3")) as reader:
        reader.executescript("BEGIN; SELECT * FROM members")
        host = ask_to_forget(stage)
        stage.flush()
        stage.time += 20
        stage.wait(1)
        assert "not yet erased: a backup" in host.all("error")[0]["message"]
        assert "still being forgotten: 1" in stage.host("status")["text"]
        again = ask_to_forget(stage)
    stage.wait(1)
    assert "is forgotten" in again.all("admin_result")[0]["text"]
    assert not is_in_folder(stage)


def test_without_room_it_is_refused(stage, guests, monkeypatch):
    monkeypatch.setattr("vabanque_server.storage.store.free_bytes", lambda _: 500_000)
    assert "the disk is full" in stage.host("forget", NAME)["message"]
    assert guests[0].ask("get_player", name=NAME)["member"]
