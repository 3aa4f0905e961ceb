import json
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, nullcontext

import pytest

from tests.helpers.clients import play, seat_all
from tests.helpers.processes import SAMPLES, linux_only, posix_only, run
from vabanque_protocol.games.record import read_record
from vabanque_protocol.wire.framing import frame
from vabanque_server import cli
from vabanque_server.storage.errors import FolderError, StoreError
from vabanque_server.storage.store import Store


def sql(folder, statement, *values):
    with closing(sqlite3.connect(folder / "vabanque.sqlite3")) as database, database:
        return database.execute(statement, values).fetchall()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_nothing_is_told_until_it_is_stored(stage):
    code, (ann, ben, _) = stage.table()
    heard = len(ben.seen)
    move = {"action": "chip", "table": 0}
    ann.write(frame({"type": "move", "room": code, "step": 0, "move": move}))
    with closing(sqlite3.connect(stage.data / "vabanque.sqlite3")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError):
            stage.flush()
        assert len(ben.seen) == heard
    stage.flush()
    assert (ben.push()["step"], sql(stage.data, "SELECT count(*) FROM moves")) == (1, [(1,)])


def test_heartbeats_pass_while_output_is_held(stage):
    code, (ann, ben, _) = stage.table()
    newcomer, heard = stage.connect(), len(ben.seen)
    move = {"action": "chip", "table": 0}
    ann.write(frame({"type": "move", "room": code, "step": 0, "move": move}))
    stage.referee.send_heartbeats()
    assert (ben.seen[heard:], newcomer.seen) == ([{"type": "heartbeat"}], [])


@pytest.mark.parametrize(("flags", "synchronous"), [([], 1), (["--fsync"], 2)])
def test_fsync_makes_every_commit_wait_for_the_disk(tmp_path, monkeypatch, flags, synchronous):
    found = []

    async def look(_args, store, _listeners):
        found.extend(store.rows(f"PRAGMA {name}")[0][0] for name in ("synchronous", "fullfsync"))

    where = ["--host", "127.0.0.1", "--port", "0", "--data", str(tmp_path / "data")]
    monkeypatch.setattr("sys.argv", ["vabanque-server", *where, *flags])
    monkeypatch.setattr(cli, "_run", look)
    monkeypatch.setattr(cli, "logging_to_stderr", nullcontext)
    cli.main()
    assert found == [synchronous, 1]  # on macOS, a checkpoint too needs a full flush


def test_a_restart_brings_every_room_back(stage):
    code, guests = stage.table("riffifi", turn_ms=1000, password="sesame")
    stage.wait(1.1)
    play(guests, 5)
    guests[2].ask("leave", room=code)
    waiting = guests[0].ask("create", game="vabanque", players=4)["room"]
    guests[0].ask("add_bot", room=waiting, seat=2)
    stage.wait(0.5)
    guests[0].ask("join", room=code)
    before = guests[0].push()
    stage.restart(after=3600)
    ann = stage.guest(token=guests[0].token)
    assert ann.welcome["rooms"] == [code, waiting]
    assert ann.push() == {**before, "ms_left": 1000}
    assert [seat["open"] for seat in ann.all("joined")[1]["seats"]] == [False, True, False, True]
    assert stage.guest("Ben").ask("watch", room=code)["code"] == "bad_password"
    ben = stage.guest(token=guests[1].token)
    assert play([ann, ben, *stage.house_bots()])["reason"] == "finished"


def test_a_seat_among_strangers_outlasts_a_restart_for_a_while(stage):
    ann, ben = stage.guest(), stage.guest("Ben")
    codes = [guest.ask("play", game="vabanque", players=3)["room"] for guest in (ann, ben)]
    stage.restart()
    stage.wait(20)
    assert stage.guest(token=ann.token).welcome["rooms"] == codes[:1]
    stage.wait(20)
    assert stage.guest(token=ben.token).welcome["rooms"] == []


def test_a_finished_game_leaves_memory_and_stays_readable(stage):
    code, guests = stage.table()
    over = play(guests)
    stage.restart()
    assert (stage.rooms, sql(stage.data, "SELECT * FROM moves")) == ({}, [])
    ann = stage.guest(token=guests[0].token)
    assert ann.ask("join", room=code)["seat"] == 0
    history = [event for push in guests[0].all("turn", "update") for event in push["events"]]
    assert ann.push() == {**over, "events": history + over["events"]}


@posix_only
def test_secrets_are_hashed_in_a_private_folder(tmp_path, new_stage):
    (tmp_path / "data").mkdir(mode=0o755)
    stage = new_stage()
    _, guests = stage.table(password="sesame")
    stored = b"".join(contents(stage.data).values())
    assert b"Ann" in stored
    assert b"sesame" not in stored
    assert b"scrypt$" in stored
    assert guests[0].token.encode() not in stored
    assert not any(path.stat().st_mode & 0o077 for path in [stage.data, *stage.data.iterdir()])


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE rooms SET room = 'nonsense' WHERE code = ?",
        "UPDATE rooms SET room = CAST(x'ff00' AS TEXT) WHERE code = ?",
        "UPDATE rooms SET room = replace(room, 'vabanque', 'chess') WHERE code = ?",
        "UPDATE moves SET move = x'c1' WHERE code = ?",
        "DELETE FROM moves WHERE code = ? AND rowid = 2",
    ],
)
def test_one_unreadable_game_does_not_stop_the_others(stage, damage, caplog):
    tables = [stage.table() for _ in range(2)]
    for _, guests in tables:
        play(guests, 4)
    sql(stage.data, damage, tables[0][0])
    stage.restart()
    assert list(stage.rooms) == [tables[1][0]]
    assert f"{tables[0][0]}: cannot be read" in caplog.text
    assert len(sql(stage.data, "SELECT code FROM rooms")) == 2


def overwrite(folder, start, data):
    with (folder / "vabanque.sqlite3").open("r+b") as file:
        file.seek(start)
        file.write(data) if data else file.truncate()


@pytest.mark.parametrize(
    ("spoil", "sentence"),
    [
        (lambda folder: sql(folder, "PRAGMA user_version = 99"), "newer release"),
        (lambda folder: sql(folder, "PRAGMA application_id = 7"), "not a Vabanque database"),
        (lambda folder: sql(folder, "DROP TABLE moves"), "damaged"),
        (lambda folder: overwrite(folder, 0, b"garbage" * 20), "damaged"),
        (lambda folder: overwrite(folder, 8192, b"\xff" * 8192), "damaged"),
        (lambda folder: overwrite(folder, 10_000, b""), "damaged"),
    ],
)
def test_a_store_that_cannot_be_used_gets_a_sentence_and_is_left_alone(stage, spoil, sentence):
    stage.table()
    stage.store.close()
    spoil(stage.data)
    before = contents(stage.data)
    with pytest.raises(FolderError, match=sentence):
        Store(stage.data)
    assert contents(stage.data) == before


def test_a_second_server_or_a_file_for_a_folder_gets_a_sentence(server):
    for data, sentence in [
        (server.data, "Another server"),
        (server.log_file / "x", "Cannot write"),
    ]:
        result = run("vabanque-server", "--host", "127.0.0.1", "--port", 0, "--data", data)
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
        assert sentence in result.stderr


@linux_only
def test_on_a_full_disk_output_is_held_and_clocks_pause(server, connect):
    import resource

    peers = [connect(server.port).hello(name) for name in "ABC"]
    code = seat_all(peers, "vabanque", turn_ms=60_000)
    turn = peers[0].push()
    began, others = time.monotonic(), [connect(server.port).hello(name) for name in "DEF"]
    timed = seat_all(others, "vabanque", turn_ms=60_000)
    unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2000, unlimited[1]))
    peers[1].sync()
    peers[0].send(type="move", room=code, step=0, move=turn["legal"][0])
    peers[1].socket.settimeout(1.5)
    with pytest.raises(TimeoutError):
        peers[1].socket.recv(1)
    assert "Is the disk full?" in server.log
    peers[1].socket.settimeout(30)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
    assert peers[1].expect("turn")["step"] == 1
    others[0].ask("join", room=timed)
    charged = 60 - others[0].push()["ms_left"] / 1000
    assert charged < time.monotonic() - began - 1
    assert play(peers)["reason"] == "finished"


@posix_only
def test_the_servers_own_pause_is_not_charged_to_a_player(server, connect):
    peers = [connect(server.port).hello(name) for name in "ABC"]
    code = seat_all(peers, "vabanque", turn_ms=2000)
    server.process.send_signal(signal.SIGSTOP)
    with pytest.raises(subprocess.TimeoutExpired):
        server.process.wait(2.5)
    server.process.send_signal(signal.SIGCONT)
    peers[1].sync()
    move = {"action": "chip", "table": 0}
    assert peers[0].ask("move", room=code, step=0, move=move)["type"] == "ok"


def test_the_sample_of_schema_1_opens_whole(tmp_path, new_stage):
    (tmp_path / "data").mkdir()
    shutil.copy(SAMPLES / "store-1.sqlite3", tmp_path / "data" / "vabanque.sqlite3")
    facts = json.loads((SAMPLES / "store-1.json").read_text())
    stage = new_stage()
    guests = [stage.guest(name, token=token) for name, token in facts["tokens"].items()]
    assert guests[0].welcome["rooms"] == [facts["waiting"], facts["playing"]]
    assert guests[0].push() == facts["push"]
    assert (
        read_record(guests[0].ask("get_record", room=facts["ended"])["record"]).scores
        == (facts["scores"])
    )
    assert stage.guest("Sam").ask("join", room=facts["waiting"], password="sesame")["seat"] == 1
    assert play([*guests[:2], *stage.house_bots()])["reason"] == "finished"


def only_fields_of(old, new):
    """A reply may gain fields, at any depth."""
    if isinstance(old, dict):
        return {key: only_fields_of(old[key], new[key]) for key in old}
    if isinstance(old, list):
        return [only_fields_of(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_the_sample_of_schema_2_opens_whole(tmp_path, new_stage):
    (tmp_path / "data").mkdir()
    shutil.copy(SAMPLES / "store-2.sqlite3", tmp_path / "data" / "vabanque.sqlite3")
    facts = json.loads((SAMPLES / "store-2.json").read_text())
    stage = new_stage()
    assert stage.guest("Ann").welcome["name"] == "Ann 2"
    assert stage.guest("Any", token=facts["first_token"]).welcome["name"] == "Ann"
    guests = [stage.guest("Any", token=token) for token in facts["tokens"].values()]
    assert [guest.welcome["name"] for guest in guests] == list(facts["tokens"])
    assert guests[0].welcome["fingerprint"] == facts["fingerprint"]
    assert guests[0].welcome["rooms"] == [facts["playing"]]
    assert guests[0].push() == facts["push"]
    for request, reply in facts["replies"]:
        assert only_fields_of(reply, guests[0].ask(**request)) == reply
    for field, value in facts["banned"].items():
        assert stage.guest("Any", **{field: value}).welcome["code"] == "banned"
    stranger = stage.guest("Sam")
    assert stranger.ask("watch", room=facts["locked"])["code"] == "bad_password"
    assert stranger.ask("watch", room=facts["locked"], password="sesame")["type"] == "joined"
    assert guests[0].all("joined")[-1]["rated"]
    assert play(guests)["reason"] == "finished"
    rows = stranger.ask("standings", game="riffifi")["rows"]
    assert [row["games"] for row in rows] == [2, 2, 2]


@pytest.fixture
def sample_3(tmp_path, new_stage):
    (tmp_path / "data").mkdir()
    shutil.copy(SAMPLES / "store-3.sqlite3", tmp_path / "data" / "vabanque.sqlite3")
    return new_stage(), json.loads((SAMPLES / "store-3.json").read_text())


def test_the_sample_of_schema_3_opens_whole(sample_3):
    stage, facts = sample_3
    ann, ben, deep, kicked = (stage.guest("Any", token=token) for token in facts["tokens"].values())
    assert (ann.welcome["fingerprint"], ann.welcome["rooms"]) == (
        facts["fingerprint"],
        [facts["playing"]],
    )
    assert only_fields_of(facts["push"], ann.push()) == facts["push"]
    room = ann.all("room")[-1]
    assert (room["rated"], room["paused_by"], room["seats"][2]["program"]) == (True, "Ben", True)
    for request, reply in facts["replies"]:
        assert only_fields_of(reply, ann.ask(**request)) == reply
    assert kicked.ask("join", room=facts["playing"])["code"] == "not_allowed"
    ann.ask("pause", room=facts["playing"], on=False)
    assert play([ann, ben, deep, *stage.house_bots()])["reason"] == "finished"
    games = {row["name"]: row["games"] for row in ann.ask("standings", game="riffifi")["rows"]}
    assert [games[name] for name in facts["tokens"]] == [2, 2, 2, 1]


def test_the_tournaments_in_the_sample_of_schema_3_go_on(sample_3):
    stage, facts = sample_3
    guests = [stage.guest(name, token=token) for name, token in facts["entrants"].items()]
    for told in facts["tournaments"]:
        reply = guests[0].ask("watch_tournament", tournament=told["tournament"])
        assert only_fields_of(told, reply) == told
    play(guests)
    last = guests[0].all("tournament")[-1]
    assert (last["state"], sum(row["points"] for row in last["standings"])) == ("ended", 360)
