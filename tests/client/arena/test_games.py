import csv
import signal
import subprocess
from pathlib import Path

import pytest

from tests.helpers.arena import CHOICE, RANDOM, SHORT, program
from tests.helpers.processes import command, ends, linux_only, run
from vabanque_client.arena.entrants import read_entrants
from vabanque_client.arena.play.game import play_job
from vabanque_client.arena.play.job import Job, JobSettings


def table():
    with Path("out.csv").open(encoding="utf-8", newline="") as file:
        return {row["entrant"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize(
    ("old", "new", "fault", "out"),
    [
        (CHOICE, "raise KeyError('my bug')", "exited with status 1", True),
        (CHOICE, "import time; time.sleep(99)", "3 turns running", True),
        (CHOICE, "return {'action': 'dance'}", "illegal_move", True),
        (CHOICE, "if turn['step'] < 2: return {}\n    raise KeyError", "; then it exited", True),
        (CHOICE, "while len(turn['legal']) == 1: pass\n    " + CHOICE, "hung", False),
        (CHOICE, "print('x' * 200_000); " + CHOICE, "flooded", False),
        (CHOICE, "while True: print('x' * 9999)", "flooded", True),
        ('send(type="move"', 'send(type="leave"', "left the game", True),
        ('send(type="join"', 'send(type="add_bot"', "`add_bot`", True),
        ("int(seat) if seat else None", "'1'", "`seat` must be an integer", True),
        ('4, "big") + body', '4, "little") + body', "little-endian", True),
        ("    main(*sys.argv[1:])", "    import time; time.sleep(99)", "never connected", True),
    ],
)
def test_a_bad_entrant_is_charged_and_nobody_else(old, new, fault, out):
    (bad,) = read_entrants([program("bad", old, new)])
    settings = JobSettings(turn_ms=1000, start_ms=500 if fault == "never connected" else 30_000)
    result = play_job(Job("riffifi", {"rounds": 1}, [RANDOM, bad, RANDOM], settings))
    conduct = result.conduct[1]
    assert fault in conduct.fault.text
    assert (conduct.disqualified, result.record.reason) == (out, "finished")
    assert result.conduct[0].fault is result.conduct[2].fault is None
    assert ("my bug" in conduct.error_output) == ("my bug" in new)
    assert conduct.timeouts <= 3


def test_a_class_runs_as_in_a_script_and_is_made_before_the_clock_starts():
    Path("x=1").mkdir()
    Path("x=1/colorsys.py").write_text("MINE = 0\n")
    Path("x=1/mine.py").write_text(
        "import colorsys, sqlite3, time\n"
        "class Mine:\n"
        "    def __init__(self):\n"
        "        self.notes = sqlite3.connect(':memory:')\n"
        "        time.sleep(1.5)\n"
        "    def move(self, turn):\n"
        "        self.notes.execute('SELECT 1')\n"
        "        return turn.legal[colorsys.MINE]\n"
    )
    seats = [*read_entrants(["x=1/mine.py:Mine"]), RANDOM, RANDOM]
    conduct = play_job(Job("riffifi", {"rounds": 1}, seats, JobSettings(start_ms=30_000))).conduct[
        0
    ]
    assert (conduct.fault, conduct.timeouts, conduct.moves) == (None, 0, 13)


@linux_only
def test_no_process_is_left_from_the_search_for_a_class():
    Path("stuck.py").write_text(
        "import os, subprocess\n"
        "child = subprocess.Popen(['sleep', '99'])\n"
        "with open('fifo', 'w') as fifo: print(os.getpid(), child.pid, file=fifo)\n"
        "child.wait()\n"
    )
    subprocess.run(["mkfifo", "fifo"], check=True)
    with subprocess.Popen([command("vabanque-arena"), "--check", "stuck.py:Stuck"]) as arena:
        pids = Path("fifo").read_text().split()
        arena.terminate()
    assert arena.returncode == 130
    assert all(ends(int(pid)) for pid in pids)


@linux_only
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_keeps_the_results_and_leaves_no_process(jobs):
    Path("stuck.py").write_text(
        "import os, subprocess, sys, time\n"
        "class Stuck:\n"
        "    def __init__(self):\n"
        "        self.stuck = os.path.getsize('out.csv')\n"
        "    def move(self, turn):\n"
        "        if self.stuck:\n"
        "            child = subprocess.Popen(['sleep', '99'], start_new_session=True)\n"
        "            with open('fifo', 'w') as fifo: print(os.getpid(), child.pid, file=fifo)\n"
        "            time.sleep(99)\n"
        "        return turn.legal[0]\n"
    )
    subprocess.run(["mkfifo", "fifo"], check=True)
    flags = [*map(str, SHORT), "--turn-ms", "60000", "--jobs", jobs, "--csv", "out.csv"]
    arguments = [command("vabanque-arena"), *flags, "stuck.py:Stuck", "random"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as arena:
        pids = Path("fifo").read_text().split()
        arena.send_signal(signal.SIGINT)
        output = arena.communicate(timeout=30)[0]
    assert (arena.returncode, "95% interval" in output) == (130, True)
    row = table()["stuck.py:Stuck"]
    assert (int(row["games"]) > 0, row["faults"]) == (True, "0")
    assert all(ends(int(pid)) for pid in pids)


@pytest.mark.parametrize(
    ("spec", "cause"), [("gone.py:Mine", "There is no file"), ("mine.py:Mien", "Did you mean Mine")]
)
def test_a_mistyped_class_is_refused(spec, cause):
    Path("mine.py").write_text("class Mine:\n    def move(self, turn): ...\n")
    result = run("vabanque-arena", *SHORT, "random", spec)
    assert (result.returncode, cause in result.stderr) == (2, True)
