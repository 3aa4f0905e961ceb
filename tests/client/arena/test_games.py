import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.helpers.arena import CHOICE, RANDOM, START, program
from tests.helpers.league import by_entrant
from tests.helpers.processes import children, ends, linux_only
from tests.helpers.runner import (
    STUCK,
    arena_process,
    descendants,
    own_temp,
    play,
    raw,
    running,
    wait_for,
    write_class,
)
from vabanque_client.arena.play.conduct import Conduct, Fault, FaultKind
from vabanque_client.arena.play.job import (
    Entrant,
    GameJob,
    JobSettings,
    ProblemKind,
    from_json,
    to_json,
)
from vabanque_client.arena.play.process.log import END_SIZE, OutputLog


@pytest.fixture(scope="module")
def runner():
    with running() as runner:
        yield runner


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "fault", "out"),
    [
        (CHOICE, "raise KeyError('my bug')", "exited with status 1", True),
        (CHOICE, "import time; time.sleep(99)", "3 turns running", True),
        (CHOICE, "return {'action': 'dance'}", "illegal_move", True),
        (CHOICE, "if turn['step'] < 2: return {}\n    raise KeyError", "; then it exited", True),
        (
            CHOICE,
            "if len(turn['legal']) == 1: __import__('time').sleep(99)\n    " + CHOICE,
            "hung",
            False,
        ),
        (CHOICE, "print('x' * 200_000); " + CHOICE, "flooded", False),
        (CHOICE, "while True: print('x' * 9999)", "flooded", True),
        ('send(type="move"', 'send(type="leave"', "left the game", True),
        ('send(type="join"', 'send(type="add_bot"', "`add_bot`", True),
        ("int(seat) if seat else None", "'1'", "`seat` must be an integer", True),
        ('4, "big") + body', '4, "little") + body', "little-endian", True),
        (START, "    import time; time.sleep(99)", "never connected", True),
    ],
)
def test_a_bad_entrant_is_charged_and_nobody_else(runner, old, new, fault, out):
    start_ms = 500 if fault == "never connected" else 30_000
    result = play(runner, RANDOM, raw(old, new), RANDOM, turn_ms=1000, start_ms=start_ms)
    conduct = result.conduct[1]
    assert fault in conduct.fault.text
    assert (conduct.disqualified, result.record.reason) == (out, "finished")
    assert result.conduct[0].fault is result.conduct[2].fault is None
    assert ("my bug" in conduct.error_output) == ("my bug" in new)
    assert conduct.timeouts <= 3
    was_asked = fault in ("3 turns running", "hung") and sys.platform == "linux"
    assert ("in choose" in conduct.log) == (was_asked or "raise" in new)


def test_a_class_runs_as_in_a_script_and_is_made_before_the_clock_starts(runner):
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
    mine = Entrant.of_class("mine", Path("x=1/mine.py"), "Mine")
    conduct = play(runner, mine, turn_ms=1000).conduct[0]
    assert (conduct.fault, conduct.timeouts, conduct.moves) == (None, 0, 13)


@linux_only
def test_no_process_is_left_from_the_search_for_a_class():
    write_class("stuck", "import subprocess\nsubprocess.run(['sleep', '99'])")
    with arena_process("stuck/bot.py:Stuck") as arena:
        family = wait_for(lambda: descendants(arena.pid, sleepers=1))
        arena.terminate()
        assert arena.wait(30) == 130
    assert all(map(ends, family))


@pytest.mark.slow
@linux_only
def test_ctrl_c_keeps_the_results_and_leaves_no_process():
    Path("stuck.py").write_text(
        "import os, subprocess, sys, time\n"
        "class Stuck:\n"
        "    def __init__(self):\n"
        "        self.stuck = os.path.exists('out.csv') and os.path.getsize('out.csv')\n"
        "    def move(self, turn):\n"
        "        if self.stuck:\n"
        "            child = subprocess.Popen(['sleep', '99'], start_new_session=True)\n"
        "            with open('fifo', 'w') as fifo: print(os.getpid(), child.pid, file=fifo)\n"
        "            time.sleep(99)\n"
        "        return turn.legal[0]\n"
    )
    subprocess.run(["mkfifo", "fifo"], check=True)
    flags = ["--games", 9999, "--jobs", 2, "--csv", "out.csv"]
    with arena_process(*flags, "stuck.py:Stuck", "random") as arena:
        pids = Path("fifo").read_text().split()
        arena.send_signal(signal.SIGINT)
        assert (arena.wait(30), "95% interval" in arena.stdout.read()) == (130, True)
    row = by_entrant()["stuck.py:Stuck"]
    assert (int(row["games"]) > 0, row["faults"]) == (True, "0")
    assert all(ends(int(pid)) for pid in pids)


def test_a_child_ends_with_its_entrant_even_if_that_has_exited(runner):
    leave_child = (
        "import subprocess; sleeper = [sys.executable, '-c', 'import time; time.sleep(99)']; "
        "print(subprocess.Popen(sleeper).pid); sys.exit(3)"
    )
    conduct = play(runner, raw(CHOICE, leave_child)).conduct[0]
    assert "exited with status 3" in conduct.fault.text
    assert ends(int(conduct.log.split()[-1]))


def test_a_class_gives_its_stack_by_pipe_and_its_own_input_is_empty():
    """As on macOS and Windows."""
    script = (
        "import sys, time; from vabanque_client.arena.play.process import stacks\n"
        "stacks.answer_by_pipe()\n"
        "def think(): print(repr(sys.stdin.read()), flush=True); time.sleep(99)\n"
        "think()"
    )
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    log = OutputLog()
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        assert process.stdout.readline().strip() == b"''"
        log.add_stack(process.communicate(timeout=60)[1])
    assert log.text().endswith("line 3, in think\n")


def test_the_c_stack_of_python_3_14_does_not_hide_the_authors():
    log = OutputLog()
    log.add_stack(
        b"Current thread 0x00007f3f [python] (most recent call first):\n"
        b'  File "bot.py", line 4 in move\n\n'
        b"Current thread's C stack trace (most recent call first):\n"
        b'  Binary file "python", at Py_BytesMain+0x35 [0x55e608ddcde5]\n'
    )
    assert log.text().endswith('File "bot.py", line 4, in move\n')


def test_jobs_and_conduct_come_back_from_json():
    entrants = [RANDOM, raw(), Entrant.of_class("Zoë", Path("a/bot.py"), folder=Path("a"))]
    job = GameJob("riffifi", {"rounds": 1}, entrants, JobSettings(strict=True))
    conduct = Conduct(Fault(FaultKind.LEFT, "it left"), log="♠\n", peak_mb=1.5, asked_seat=0)
    assert (from_json(GameJob, to_json(job)), from_json(Conduct, to_json(conduct))) == (
        job,
        conduct,
    )


def test_the_log_has_both_streams_by_step_and_memory_is_measured(runner, monkeypatch):
    prints = (
        "choose.kept = b'x' * 60_000_000; print('♠', turn['step'], '\\x1b[2J'); "
        "print('oh', file=sys.stderr); __import__('time').sleep(0.02); "
    )
    outcome = play(runner, raw(CHOICE, prints + CHOICE))
    conduct = outcome.conduct[0]
    steps = [step for step, made in enumerate(outcome.record.moves) if made.seat == 0]
    lines = conduct.log.splitlines()
    assert [line for line in lines if "♠" in line] == [f"[step {n}] ♠ {n} ?[2J" for n in steps]
    assert [line for line in lines if "oh" in line] == [f"[step {n}, stderr] oh" for n in steps]
    assert lines[-1].startswith("[end] Scores")
    assert (60 < conduct.peak_mb < 200, outcome.conduct[1].peak_mb) == (True, 0)


@pytest.mark.slow
def test_memory_is_capped_without_a_sandbox_too():
    with running("--memory-mb", 60) as runner:
        greedy = raw(CHOICE, "kept = b'x' * 90_000_000; __import__('time').sleep(99)")
        assert "60 MB of memory" in play(runner, greedy).conduct[0].fault.text


@pytest.mark.slow
@pytest.mark.parametrize("piece", [b"\n", b"x" * 99 + b"\n", "♠".encode() * 30_000])
def test_a_log_keeps_its_start_and_its_end(piece):
    log = OutputLog()
    log.add(b"first\n", is_error=False)
    for _ in range(200_000 // len(piece) + 1):
        log.add(piece, is_error=False)
    log.add(b"last\n", is_error=True)
    text = log.text()
    assert (text[:14], text[-21:]) == ("[start] first\n", "[start, stderr] last\n")
    assert (len(text) < 2 * END_SIZE + 100, f"{log.written:,} bytes" in text) == (True, True)


@pytest.mark.slow
def test_what_cannot_load_is_told_from_what_is_mistyped(runner):
    sources = {
        "syntax": ("class Bot(:", "SyntaxError"),
        "none": ("x = 1", "but has none"),
        "two": ("class A:\n move = print\nclass B:\n move = print", "has A and B"),
        "maker": ("class A:\n move = print\n def __init__(self): 1 / 0", "ZeroDivisionError"),
        "house": ("from vabanque import Bot, HouseBot", "but has none"),
        "importer": ("from mine import A", None),
        "heir": ("class A:\n move = print\nclass B(A): pass", None),
    }
    entrants = [write_class(name, source) for name, (source, _) in sources.items()]
    Path("importer/mine.py").write_text("class A:\n move = print")
    entrants.append(Entrant.of_class("typo", Path("two/bot.py"), "C"))
    *problems, typo = runner.load_errors(entrants)
    assert typo.kind is ProblemKind.MISTYPED
    for problem, (_, cause) in zip(problems, sources.values(), strict=True):
        assert (
            (problem.kind, cause in problem.text) == (ProblemKind.CANNOT_LOAD, True)
            if cause
            else not problem
        )


@pytest.mark.slow
def test_a_mistyped_module_cannot_load_and_so_forfeits_nothing(runner):
    flags = ["{address}", "--room", "{room}", "--strategy", "random"]
    good, bad = (
        Entrant.of_command("bot", [sys.executable, "-X", "dev", "-um", module, *flags])
        for module in ("vabanque_client.bots.launch", "nosuch")
    )
    nothing, problem = runner.load_errors([good, bad])
    assert (nothing, "No module named nosuch" in problem.text) == (None, True)


def test_a_folders_program_must_take_a_seat(runner):
    good, bad = raw(folder="good"), raw("import random", "import randum", folder="bad")
    nothing, problem = runner.load_errors([good, bad])
    assert (nothing, "No module named 'randum'" in problem.text) == (None, True)


def test_an_import_that_hangs_is_shown_its_stack():
    with running("--start-ms", 3000) as runner:
        (problem,) = runner.load_errors([write_class("slow", "import time\ntime.sleep(99)")])
    assert ('bot.py", line 2, in <module>' in problem.text, "3000 ms" in problem.text) == (
        True,
        True,
    )


def test_a_spawn_pool_plays(runner):
    source = (
        "import multiprocessing\n"
        "def first(moves): return moves[0]\n"
        "class Pooled:\n"
        "    def __init__(self): self.pool = multiprocessing.get_context('spawn').Pool(1)\n"
        "    def move(self, turn): return self.pool.apply(first, [turn.legal])\n"
    )
    conduct = play(runner, write_class("pooled", source)).conduct[0]
    assert (conduct.fault, conduct.moves, conduct.timeouts) == (None, 13, 0)


def test_an_entrant_cannot_ask_for_an_earlier_game(runner):
    room = (
        play(runner, raw('    send(type="join"', '    print(room)\n    send(type="join"'))
        .conduct[0]
        .log.split()[1]
    )
    nosy = raw(
        '    send(type="join"', f'    send(type="get_record", room="{room}")\n    send(type="join"'
    )
    assert "no_such_room" in play(runner, nosy).conduct[0].fault.text


@linux_only
def test_no_deal_is_on_disk_and_kill_9_leaves_nothing():
    write_class("stuck", STUCK)
    temp = own_temp()
    with arena_process("stuck/bot.py:Stuck", "random", temp=temp) as arena:
        family = wait_for(lambda: descendants(arena.pid, sleepers=1))
        opened = {str(fd.readlink()) for pid in family for fd in Path(f"/proc/{pid}/fd").iterdir()}
        assert [name for name in opened if "sqlite" in name or "etilqs" in name] == []
        assert list(temp.iterdir()) == []
        os.killpg(arena.pid, signal.SIGKILL)
    assert all(map(ends, family))
    assert list(temp.iterdir()) == []


@linux_only
@pytest.mark.slow
@pytest.mark.parametrize("whom", ["group", "worker", "server", "worker killed"])
def test_no_pause_or_loss_of_ours_is_charged(whom):
    slow = "open('playing', 'w').close(); __import__('time').sleep(0.1); "
    flags = ["--games", 1, "--turn-ms", 1000, "--csv", "out.csv"]
    with arena_process(*flags, program("calm", CHOICE, slow + CHOICE), "random") as arena:
        wait_for(Path("playing").exists)
        family = descendants(arena.pid)
        (worker,) = children(arena.pid)
        chosen = {"group": [-arena.pid], "server": children(worker)[:1]}
        pids = chosen.get(whom, [worker])
        for pid in pids:
            os.kill(pid, signal.SIGKILL if "killed" in whom else signal.SIGSTOP)
        if "killed" not in whom:
            time.sleep(4)
            for pid in pids:
                os.kill(pid, signal.SIGCONT)
        assert arena.wait(60) == 0
    row = by_entrant()["calm"]
    assert (row["games"], row["faults"], row["timeouts"]) == ("1", "0", "0")
    assert all(map(ends, family))
