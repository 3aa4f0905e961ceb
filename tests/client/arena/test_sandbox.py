import ast
import shutil
import socket
from pathlib import Path

import pytest
from attrs import evolve

from tests.helpers.arena import CHOICE, SHORT, START
from tests.helpers.processes import ROOT, ends, linux_only, run
from tests.helpers.runner import (
    STUCK,
    arena_process,
    descendants,
    needs_bubblewrap,
    own_temp,
    play,
    raw,
    running,
    wait_for,
    write_class,
)
from vabanque_client.arena.play.conduct import FaultKind
from vabanque_client.arena.play.job import Entrant, ProblemKind
from vabanque_client.arena.play.sandbox.mounts import mounts

pytestmark = [linux_only, needs_bubblewrap]

LOOK = """\
    import ctypes, os, subprocess
    def works(action):
        try: action()
        except OSError: return False
        return True
    print({{
        "files": [path for path in {paths!r} if os.path.exists(path)],
        "writes": [path for path in (".", "/", "/usr/lib", "/dev", "/tmp", "/dev/shm")
                   if works(lambda: open(path + "/new", "w").close())],
        "fills": works(lambda: open("/tmp/big", "wb").write(bytes(20_000_000))),
        "port": works(lambda: socket.create_connection(("127.0.0.1", {port})).close()),
        "processes": sum(map(str.isdecimal, os.listdir("/proc"))),
        "descriptors": len(os.listdir("/proc/self/fd")),
        "variable": "TEACHERS_OWN" in os.environ,
        "memfd": ctypes.CDLL(None).memfd_create(b"m", 0) >= 0,
        "namespace": subprocess.run(["unshare", "-U", "true"], capture_output=True).returncode == 0,
        "root": os.getuid() == 0
                or "CapPrm:\\t0000000000000000" not in open("/proc/self/status").read(),
    }})
"""


@pytest.fixture(scope="module")
def runner():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEACHERS_OWN", "1")
        with running("--sandbox", "--memory-mb", 100) as runner:
            yield runner


@pytest.mark.parametrize("folder", ["ann", None])
def test_an_entrant_sees_only_its_own(runner, folder):
    write_class("bob", "secret = 1")
    Path("ann").mkdir(mode=0o700)
    Path("ann/own.txt").touch(mode=0o600)
    Path("ann/inside").symlink_to(Path("ann/own.txt").absolute())
    Path("ann/outside").symlink_to(Path("bob/bot.py").absolute())
    Path("ann/beside").symlink_to("../bob")
    own = ["own.txt", "inside"]
    others = ["outside", "beside", "bob", "../bob", str(Path("bob").absolute()), "/etc/shadow"]
    others += [str(ROOT / "README.md"), str(ROOT / "tests")]
    with socket.create_server(("127.0.0.1", 0)) as other:
        look = LOOK.format(paths=own + others, port=other.getsockname()[1])
        conduct = play(runner, raw(START, look + START, folder)).conduct[0]
    assert (conduct.fault, conduct.moves) == (None, 13), conduct.log
    assert ast.literal_eval(conduct.log.splitlines()[0].partition("] ")[2]) == {
        "files": own if folder else [],
        "writes": ["/tmp", "/dev/shm"],
        "fills": False,
        "port": False,
        "processes": 2,
        "descriptors": 4,
        "variable": False,
        "memfd": False,
        "namespace": False,
        "root": False,
    }


@pytest.mark.parametrize(
    ("excess", "cause"),
    [
        ("kept = b'x' * 150_000_000", "100 MB of memory"),
        ("kept = mmap.mmap(-1, 150_000_000)", "100 MB of memory"),
        ("os.fork(); os.fork(); kept = b'x' * 35_000_000", "100 MB of memory"),
        ("[os.posix_spawn('/bin/sleep', ['sleep', '99'], {}) for _ in range(70)]", "64 processes"),
    ],
)
def test_exceeding_a_cap_is_a_fault(runner, excess, cause):
    greedy = raw(CHOICE, f"import mmap, os, time; {excess}; time.sleep(99)")
    conduct = play(runner, greedy).conduct[0]
    assert (conduct.fault.kind, cause in conduct.fault.text) == (FaultKind.OVER_LIMIT, True)
    assert (conduct.disqualified, conduct.timeouts) == (True, 0)


def test_a_sandbox_serves_one_game(runner):
    look = "    import os; print(os.listdir('/dev/shm'))\n"
    entrant = raw(START, f"{look}    open('/dev/shm/note', 'w').close()\n{START}", "ann")
    for _ in range(2):
        conduct = play(runner, entrant).conduct[0]
        assert (conduct.fault, conduct.log.splitlines()[0]) == (None, "[start] []")


def test_a_command_arrives_word_for_word(runner):
    words = ["", "it's", "$HOME `id` \\", "two\nlines", "é*;"]
    bot = raw("import hashlib", "import hashlib, sys; print(ascii(sys.argv[3:])); del sys.argv[3:]")
    conduct = play(runner, evolve(bot, command=(*bot.command, *words))).conduct[0]
    assert conduct.log.startswith(f"[start] {words!a}\n")
    conduct = play(runner, evolve(bot, command=(*bot.command, "x" * 3_000_000))).conduct[0]
    assert "Argument list too long" in conduct.fault.text


def test_libraries_are_found_without_the_compiler(runner):
    look = "    import ctypes.util; print(ctypes.util._findSoname_ldconfig('c'))\n"
    assert "libc.so" in play(runner, raw(START, look + START)).conduct[0].log


def test_the_kernel_limits_processes_too(runner):
    limit = "import os, resource; resource.setrlimit(resource.RLIMIT_NPROC, (1, 128)); os.fork()"
    conduct = play(runner, raw(CHOICE, limit)).conduct[0]
    assert "BlockingIOError" in conduct.log


def test_pages_that_forks_share_count_once(runner):
    forks = "    kept = b'x' * 40_000_000\n    import os, time\n"
    forks += "    for _ in range(3): os.fork() or time.sleep(99)\n    time.sleep(0.2)\n"
    conduct = play(runner, raw(START, forks + START)).conduct[0]
    assert (conduct.fault, 40 < conduct.peak_mb < 100) == (None, True)


@pytest.mark.slow
def test_a_class_is_loaded_inside_and_leaves_its_stack(runner):
    Path("outside.txt").touch()
    nosy = write_class("nosy", f"open({str(Path('outside.txt').absolute())!r})")
    loop = write_class("loop", "from helper import Base\nclass Bot(Base): pass")
    Path("loop/helper.py").write_text(
        "class Base:\n def move(self, turn): __import__('time').sleep(99)"
    )
    problem, nothing = runner.load_errors([nosy, loop])
    assert (problem.kind, nothing) == (ProblemKind.CANNOT_LOAD, None)
    assert "FileNotFoundError" in problem.text
    assert 'helper.py", line 2, in move' in play(runner, loop, turn_ms=300).conduct[0].log


def test_a_class_may_use_numpy_on_one_thread_and_the_house_bots(runner):
    source = (
        "import os, numpy, vabanque\n"
        "print(len(os.listdir('/proc/self/task')))\n"
        "class Bot:\n"
        "    def __init__(self): self.house = vabanque.HouseBot('steady')\n"
        "    def move(self, turn): return self.house.move(turn)\n"
    )
    conduct = play(runner, write_class("ann", source)).conduct[0]
    assert (conduct.fault, conduct.log) == (None, "[start] 1\n")


def test_node_and_an_entrants_own_program_play(runner):
    script, node = ROOT / "examples" / "bot.js", shutil.which("node")
    if not (node and script.with_name("node_modules").exists()):
        pytest.skip("needs Node.js, and `npm install` in examples/")
    raw(folder="shell")
    Path("shell/run").write_text('#!/bin/sh\nexec python raw.py "$@"\n')
    Path("shell/run").chmod(0o700)
    where = ["{address}", "{room}"]
    js = Entrant.of_command("js", [node, str(script), *where])
    shell = Entrant.of_command("sh", [str(Path("shell/run").absolute()), *where], Path("shell"))
    gone = Entrant.of_command("gone", ["./gone"], Path("shell"))
    first, second, third = play(runner, js, shell, gone).conduct
    assert (first.fault, second.fault) == (None, None)
    assert ("status 127" in third.fault.text, "./gone" in third.log) == (True, True)


def test_a_submission_cannot_pass_its_links_off_as_an_interpreter():
    for name in ("class/eve", "class/friend", "venv"):
        Path(name, "bin").mkdir(parents=True)
    Path("alias").symlink_to("class/eve")
    trusted = [
        name
        for name in ("class/eve", "class/friend", "alias", "venv/../class/eve", "venv")
        if Entrant.of_command(
            "eve", [f"{Path.cwd()}/{name}/bin/python"], Path("class/eve")
        ).is_interpreted
    ]
    assert trusted == ["venv"]


def test_a_class_among_an_interpreters_files_is_covered():
    Path("venv/lib/class").mkdir(parents=True)
    secret = Path("venv/lib/class").absolute()
    arguments = mounts((Path("venv/bin/python").absolute(),), frozenset([secret]))
    assert f"--ro-bind {secret.parent} {secret.parent} --tmpfs {secret}" in " ".join(arguments)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "Install the package bubblewrap"),
        ("echo 'bwrap: No permissions' >&2", "No permissions"),
    ],
)
def test_a_sandbox_that_cannot_start_is_refused(script, cause, monkeypatch):
    if script:
        Path("bwrap").write_text(f"#!/bin/sh\n{script}\nexit 1\n")
        Path("bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()))
    result = run("vabanque-arena", *SHORT, "--sandbox", "random")
    assert (result.returncode, result.stdout, cause in result.stderr) == (1, "", True), (
        result.stderr
    )
    assert len(result.stderr.splitlines()) == 1


@pytest.mark.slow
def test_kill_9_leaves_no_process_and_no_copy():
    write_class("stuck", STUCK)
    temp = own_temp()
    with arena_process(
        "--sandbox", "--jobs", 2, "stuck/bot.py:Stuck", "random", temp=temp
    ) as arena:
        family = wait_for(lambda: descendants(arena.pid, sleepers=2))
        assert list(temp.glob("*/*/bot.py"))
    assert all(map(ends, family))
    assert list(temp.iterdir()) == []
