"""Runs single games of the arena, and watches its processes."""

import argparse
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.helpers.arena import RANDOM, SHORT, write_example
from tests.helpers.forked import Forked
from tests.helpers.processes import children
from vabanque_client.arena.play.job import Entrant, GameJob, JobSettings
from vabanque_client.arena.play.runner import add_flags, open_runner


def _bubblewrap_works():
    """Ubuntu's desktop has the program, but keeps user namespaces from it."""
    line = ["bwrap", "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "--proc", "/proc"]
    return (
        shutil.which("bwrap")
        and not subprocess.run([*line, "true"], capture_output=True).returncode
    )


needs_bubblewrap = pytest.mark.skipif(
    not _bubblewrap_works(), reason="needs bubblewrap, and the right to make user namespaces"
)

STUCK = """\
import subprocess
class Stuck:
    def move(self, turn):
        subprocess.run(["sleep", "99"], start_new_session=True)
"""


def running(*flags):
    parser = argparse.ArgumentParser()
    add_flags(parser.add_argument)
    parser.set_defaults(game="riffifi", players=None, start_ms=30_000)
    return open_runner(parser.parse_args(map(str, flags)), threading.Event())


def play(runner, *entrants, turn_ms=20_000, start_ms=30_000):
    """One round of Riffifi for three, of whom `random` is the rest."""
    seats = [*entrants, RANDOM, RANDOM][:3]
    job = GameJob("riffifi", {"rounds": 1}, seats, JobSettings(turn_ms, start_ms))
    return runner.play(job)


def raw(old="", new="", folder=None):
    """A changed example bot, as an `Entrant`."""
    script = Path(folder or "", "raw.py").absolute()
    script.parent.mkdir(exist_ok=True)
    write_example(script, old, new)
    words = [sys.executable, script.name if folder else str(script), "{address}", "{room}"]
    return Entrant.of_command(folder or "raw", words, folder and Path(folder))


def write_class(folder, source):
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, "bot.py").write_text(source, encoding="utf-8")
    return Entrant.of_class(folder, Path(folder, "bot.py"), folder=Path(folder))


def own_temp():
    Path("temp").mkdir()
    return Path("temp").absolute()


@contextmanager
def arena_process(*arguments, temp=None):
    """In a process group of its own, as a shell starts it. Its errors go to errors.txt."""
    flags = [*SHORT, "--turn-ms", 60_000, "--start-ms", 30_000, *arguments]
    first = "import os, tempfile; os.setpgid(0, 0)"
    if temp:
        first += f"; os.environ['TMPDIR'] = tempfile.tempdir = {str(temp)!r}"
    with Path("errors.txt").open("w") as errors:
        arena = Forked("vabanque-arena", flags, errors, first=first)
    with arena.stdout:
        try:
            yield arena
        finally:
            arena.kill()
            arena.wait()


def errors():
    return Path("errors.txt").read_text()


def descendants(pid, sleepers=0):
    """With the process itself. None, until so many of them run `sleep`."""
    found, names = [pid], []
    for each in found:
        with suppress(FileNotFoundError, ProcessLookupError):
            found += children(each)
            names.append(Path(f"/proc/{each}/comm").read_text())
    return found if names.count("sleep\n") >= sleepers else None


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value
