"""`vabanque-admin`, as the installed command."""

import csv
import json
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.helpers.processes import (
    SAMPLES,
    ServerProcess,
    linux_only,
    posix_only,
    run,
    windows_only,
)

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


@pytest.mark.slow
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
    assert f'No server is running on {data}, and "who" needs one.' in refusal(data, "who")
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


def test_ended_tournaments_are_exported_as_their_sample_with_the_server_stopped(data, tmp_path):
    assert "Wrote 0 tournaments" in admin(data, "export-tournaments", tmp_path / "of-version-2")
    data = folder_with(SAMPLES / "store-3.sqlite3", tmp_path / "later")
    with closing(sqlite3.connect(data / "vabanque.sqlite3")) as database, database:
        database.execute("INSERT INTO tournaments VALUES ('BAD', 1, '{', '{')")
    text = admin(data, "export-tournaments", tmp_path / "cups.csv")
    assert text.startswith("Wrote 1 tournament to")
    assert "Left out 1 that cannot be read, such as BAD" in text
    written = (tmp_path / "cups.csv").read_bytes()
    assert written.splitlines() == (SAMPLES / "tournaments-1.csv").read_bytes().splitlines()
    assert {(row["title"], row["name"]) for row in rows(tmp_path / "cups.csv")} == {
        ("'+Cup", name) for name in ("Eve", "Zoë", "'=1+1")
    }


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


@pytest.fixture
def linked(data, tmp_path):
    """The database lies on another disk, under another name."""
    (tmp_path / "disk").mkdir()
    real = (data / "vabanque.sqlite3").rename(tmp_path / "disk" / "club.db")
    (data / "vabanque.sqlite3").symlink_to(real)
    return real


def second_server(data):
    where = ["--host", "127.0.0.1", "--no-discovery", "--port", 0]
    done = run("vabanque-server", *where, "--data", data)
    assert done.returncode == 1
    return done.stderr


@posix_only
def test_a_linked_database_is_backed_up_with_its_log(data, linked, server, connect, tmp_path):
    connect(server.port).hello("New").ask("register")
    assert "server's own" in refusal(data, "backup", f"{linked}-journal")
    server.kill()
    admin(data, "backup", tmp_path / "backup")
    with closing(sqlite3.connect(tmp_path / "backup")) as database:
        assert ("New",) in database.execute("SELECT name FROM members").fetchall()
    assert {path.stat().st_mode & 0o077 for path in linked.parent.iterdir()} == {0}


@posix_only
def test_a_deleted_lock_admits_no_second_server_and_hides_none(data, server):
    forgotten = admin(data, "forget", "Ann")  # which must not drop SQLite's locks
    assert forgotten.endswith("yours to delete: vabanque.sqlite3.version-2\n")
    (data / "vabanque.lock").unlink()
    assert "is running" in admin(data, "status")
    assert "Another server" in second_server(data)
    assert "Season 3 begins" in admin(data, "season")
    server.restart()


@posix_only
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_two_folders_cannot_share_a_database(data, server, tmp_path, link):
    (tmp_path / "other").mkdir()
    link(data / "vabanque.sqlite3", tmp_path / "other" / "vabanque.sqlite3")
    assert "Another server" in second_server(tmp_path / "other")


def test_a_reader_does_not_keep_the_server_from_restarting(data, server):
    with closing(sqlite3.connect(data / "vabanque.sqlite3")) as reader:
        reader.executescript("BEGIN; SELECT * FROM members")
        server.restart()
    assert "is running" in admin(data, "status")


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("command", ["backup", "export"])
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGHUP"])
def test_a_command_that_is_cut_short_leaves_nothing(data, tmp_path, command, name):
    script = (
        "import os; from vabanque_server.admin.cli import main\n"
        f"os.fsync = lambda _: os.killpg(0, {getattr(signal, name).value})\nmain()"
    )
    words = [sys.executable, "-c", script, "--data", data, command, tmp_path / "out"]
    done = subprocess.run(words, capture_output=True, start_new_session=True)
    assert (done.returncode != 0, done.stderr, list(tmp_path.iterdir())) == (True, b"", [data])
    admin(data, command, tmp_path / "out")


@linux_only
@pytest.mark.parametrize("command", ["backup", "export"])
def test_the_file_is_synced_and_then_its_folder(data, tmp_path, command):
    first = (
        "import os\nos.fsync = lambda fd: print(os.path.isdir(f'/proc/self/fd/{fd}'), "
        f"os.path.exists({str(tmp_path / 'out')!r}), flush=True)"
    )
    assert "False False\nTrue True\n" in admin(data, command, tmp_path / "out", first=first)


@linux_only
@pytest.mark.parametrize("command", ["backup", "export"])
def test_a_file_that_does_not_fit_is_not_left(data, tmp_path, command):
    first = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (400, 400))"
    words = [sys.executable, "-c", f"from vabanque_server.admin.cli import main; {first}; main()"]
    done = subprocess.run([*words, "--data", data, command, tmp_path / "out"], capture_output=True)
    assert (done.returncode, done.stderr[:12]) == (1, b"Cannot write")
    assert list(tmp_path.iterdir()) == [data]


@linux_only
def test_commands_that_cannot_be_stored_change_nothing(data, server):
    import resource

    before = admin(data, "status")
    unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2000, unlimited[1]))
    for words in (["season"], ["ban", "Ann"], ["forget", "Ann"], ["close", FACTS["playing"]]):
        assert "Nothing was done" in refusal(data, *words)
    assert admin(data, "status") == before


def test_a_long_list_is_printed_whole(data, new_server):
    with closing(sqlite3.connect(data / "vabanque.sqlite3")) as database, database:
        rows = [(f"id{number}", f"M{number:03}") for number in range(600)]
        database.executemany("INSERT INTO members VALUES (?, ?, NULL, 0, 1)", rows)
    new_server()
    names = [line.partition(":")[0] for line in admin(data, "members").splitlines()]
    assert names == ["=1+1", "Ann", *(name for _, name in rows), "Zoë"]
