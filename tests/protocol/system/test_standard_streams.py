"""Closed streams, pipes and consoles."""

import io
import os
import subprocess
from types import SimpleNamespace

import pytest

from tests.helpers.processes import command, posix_only, run, run_installed, start
from vabanque_system import streams

# As Python starts after `<&- >&- 2>&-`.
_CLOSED = "import os, sys; os.closerange(0, 3); sys.stdin = sys.stdout = sys.stderr = None"


@posix_only
@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_a_closed_stream_is_the_null_device_for_a_child_too(closed, tmp_path):
    script = """
import subprocess, sys
from vabanque_system import streams
streams.prepare()
with open("mine", "w") as mine:
    print(sys.stdin.read(), streams.read())
    streams.write(sys.stderr, "log")
    sys.exit(subprocess.call("cat && echo out && echo err >&2", shell=True))
"""
    line = ["sh", "-c", f'"$0" -c "$1" {closed}', command("python"), script]
    done = subprocess.run(line, cwd=tmp_path, input=b"", capture_output=True)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "mine").read_text() == ""


@pytest.mark.parametrize(
    "line",
    [
        "vabanque",
        "vabanque-server --host 127.0.0.1 --port 0 --no-discovery --in-memory --stop-with-stdin",
    ],
)
def test_a_command_ends_with_its_closed_input(line):
    assert run(*line.split(), first=_CLOSED).returncode == 0


@pytest.mark.slow
def test_a_bot_and_the_host_work_with_every_stream_closed(server):
    assert run("vabanque-admin", "--data", server.data, "who", first=_CLOSED).returncode == 0
    flags = [server.address, "--game", "riffifi", "--players", "3", "--option", "rounds=1"]
    flags += ["--strategy", "random"]
    others = [start("vabanque-bot", *flags) for _ in range(2)]
    try:
        assert run("vabanque-bot", *flags, first=_CLOSED).returncode == 0
    finally:
        for other in others:
            other.kill()
            other.wait()
            other.stdout.close()


def test_pipes_are_utf_8_in_any_locale():
    script = "from vabanque_system import streams; streams.prepare(); print(input()[::-1])"
    env = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}
    assert run_installed("python", "-c", script, input="Zoë ♠", env=env).stdout == "♠ ëoZ\n"


class _Console(io.RawIOBase):
    """As `_WindowsConsoleIO`: UTF-8, short writes, and an empty read after Ctrl-C."""

    def __init__(self, *reads):
        self.reads, self.written = list(reads), b""

    def read(self, size):
        return self.reads.pop(0)

    def write(self, data):
        self.written += data[:3]
        return len(data[:3])


def _on_windows(monkeypatch, raw):
    stream = SimpleNamespace(buffer=SimpleNamespace(raw=raw), encoding="utf-8", isatty=lambda: True)
    monkeypatch.setattr(streams, "sys", SimpleNamespace(platform="win32", stdin=stream))
    return stream


def test_a_windows_console_outlasts_ctrl_c_and_keeps_every_letter(monkeypatch):
    console = _Console(b"", b"", "Zoë\r\n".encode())
    stream = _on_windows(monkeypatch, console)
    streams.write(stream, streams.read().decode())
    assert console.written.decode() == "Zoë\r\n"


def test_the_null_device_is_no_terminal_on_windows(monkeypatch):
    with io.FileIO(os.devnull) as null:
        assert not streams.is_terminal(_on_windows(monkeypatch, null))
