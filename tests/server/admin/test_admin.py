"""`vabanque-admin`, as the installed command."""

import csv
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.helpers.processes import SAMPLES, ServerProcess, run, windows_only

FACTS = json.loads((SAMPLES / "store-2.json").read_text())


def admin(data, *words, **more):
    done = run("vabanque-admin", "--data", data, *words, **more)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def refusal(data, *words):
    done = run("vabanque-admin", "--data", data, *words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    return done.stderr


def folder_with(sample, folder):
    folder.mkdir()
    shutil.copy(sample, folder / "vabanque.sqlite3")
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def data(tmp_path):
    return folder_with(SAMPLES / "store-2.sqlite3", tmp_path / "data")


def test_commands_reach_the_running_server(data, new_server, connect):
    server = new_server("--password", "secret")
    guest = connect(server.port).hello("Zoë Lee", password="secret", social=True)
    in_ascii = {**os.environ, "PYTHONIOENCODING": "ascii"}
    assert admin(data, "WHO", env=in_ascii).startswith("Zo? Lee: guest")

    module = [sys.executable, "-m", "vabanque_server.admin.cli"]
    words = ["announce", "Back", "--data", data, "in", "--", "-5"]
    subprocess.run([*module, *words], check=True, capture_output=True)
    assert guest.expect("announcement")["text"] == "Back in -5"

    code = admin(data, "link", "ann").split()[-1]
    assert connect(server.port).hello("Any", password="secret", link=code).welcome["name"] == "Ann"
    assert "Nobody here is called" in refusal(data, "ban", "Zoë", "Li")


def test_the_key_goes_only_to_the_folders_own_server(data, server):
    path = data / "vabanque.admin"
    access = json.loads(path.read_text())
    path.write_text(json.dumps({**access, "fingerprint": "0" * 64}))
    assert "Another server answers" in refusal(data, "season")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        path.write_text(json.dumps({**access, "address": f"127.0.0.1:{deaf.getsockname()[1]}"}))
        assert "does not answer. Nothing was done." in refusal(data, "season")
    path.write_text("{")
    assert "cannot be read" in refusal(data, "season")


def test_a_backup_restores_the_same_server_also_after_a_kill(data, server, connect, tmp_path):
    member = connect(server.port).hello("New")
    member.ask("register")  # which so far is in the write-ahead log alone
    admin(data, "backup", tmp_path / "running")
    server.kill()
    assert "No server is running" in refusal(data, "who")
    admin(data, "backup", tmp_path / "killed")
    assert (tmp_path / "killed").read_bytes() == (tmp_path / "running").read_bytes()
    if os.name == "posix":
        assert (tmp_path / "killed").stat().st_mode & 0o777 == 0o600

    restored = ServerProcess(folder_with(tmp_path / "running", tmp_path / "restored"))
    try:
        welcome = connect(restored.port).hello("Any", token=member.token).welcome
    finally:
        restored.kill()
    assert (welcome["name"], welcome["fingerprint"]) == ("New", FACTS["fingerprint"])


def test_the_export_is_as_its_sample(data, tmp_path):
    assert admin(data, "export", tmp_path / "games.csv").startswith("Wrote 2 games")
    written = (tmp_path / "games.csv").read_bytes()
    assert written.splitlines() == (SAMPLES / "export-1.csv").read_bytes().splitlines()
    assert written.startswith(b"\xef\xbb\xbf")
    assert {row["name"] for row in rows(tmp_path / "games.csv")} == {"Ann", "Zoë", "'=1+1"}


def test_a_long_export_leaves_out_only_what_cannot_be_read(data, tmp_path):
    with closing(sqlite3.connect(data / "vabanque.sqlite3")) as database, database:
        database.execute("INSERT INTO results VALUES (NULL, 'BAD', '{')")
        copy = "INSERT INTO results SELECT NULL, ?, result FROM results WHERE id = 1"
        database.executemany(copy, [(f"R{number}",) for number in range(600)])
    assert "Left out 1 that cannot be read, such as BAD" in admin(data, "export", tmp_path / "out")
    assert len(rows(tmp_path / "out")) == 3 * 602


def test_a_folder_of_version_1_is_read_and_left_as_it_is(tmp_path):
    facts = json.loads((SAMPLES / "store-1.json").read_text())
    (tmp_path / "home").mkdir()
    data = folder_with(SAMPLES / "store-1.sqlite3", tmp_path / "home" / "server")
    before = contents(data)
    status = run("vabanque-admin", "status").stdout  # of the default folder
    assert status.startswith("The server is not running.\nUnfinished rooms: 2\n")
    admin(data, "export", tmp_path / "games.csv")
    game = [row for row in rows(tmp_path / "games.csv") if row["room"] == facts["ended"]]
    assert [int(row["score"]) for row in game] == facts["scores"]
    assert {row["date"] + row["rating"] for row in game} == {""}
    assert contents(data) == before


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        (["dance"], "Give status, who,"),
        (["kick"], "Type: kick NAME"),
        (["season", "2"], "Type it alone"),
        (["status", "--data", "missing"], "is not a server's data folder"),
        (["export", "data/vabanque.sqlite3-wal"], "a name of the server's own"),
        (["backup", "notes"], "exists already"),
        (["backup", "missing/file"], "Cannot write"),
        pytest.param(["backup", "notes:2"], "no colon", marks=windows_only),
    ],
)
def test_a_mistake_gets_a_sentence_and_changes_nothing(data, tmp_path, monkeypatch, words, wanted):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    assert wanted in refusal(data, *words)
    assert (sorted(tmp_path.rglob("*")), (tmp_path / "notes").read_text()) == (before, "mine")


def test_a_damaged_database_gives_no_backup(data, tmp_path):
    with (data / "vabanque.sqlite3").open("r+b") as file:
        file.seek(-1024, os.SEEK_END)
        file.write(b"\xff" * 1024)
    assert "is damaged" in refusal(data, "backup", tmp_path / "backup")
    assert list(tmp_path.iterdir()) == [data]
