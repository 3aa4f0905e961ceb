import os
import shutil
import signal
import socket
import sys
from contextlib import closing
from pathlib import Path

import pytest

from support.dask_rig import DaskCluster
from tests.helpers.arena import CHOICE, SHORT, program
from tests.helpers.league import by_entrant
from tests.helpers.processes import children, ends, linux_only, run
from tests.helpers.runner import (
    STUCK,
    arena_process,
    descendants,
    errors,
    needs_bubblewrap,
    own_temp,
    play,
    raw,
    running,
    wait_for,
    write_class,
)
from vabanque_client.arena.play.job import ArenaError, ProblemKind

NEEDS_DASK = "needs Dask, of the extra `cluster`"


@pytest.fixture
def cluster():
    pytest.importorskip("distributed", reason=NEEDS_DASK)
    Path("elsewhere").mkdir()
    env = {**os.environ, "TMPDIR": str(own_temp())}
    with closing(DaskCluster(Path("elsewhere").absolute(), env)) as cluster:
        yield cluster


def copies():
    return list(Path("temp").glob("vabanque-*/*"))


def test_without_the_extra_it_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with (
        pytest.raises(ArenaError, match=r'pip install "\.\[cluster\]"'),
        running("--cluster", "127.0.0.1:1"),
    ):
        pass


@pytest.mark.slow
@pytest.mark.parametrize("form", ["127.0.0.1:{}", "htp://127.0.0.1:{}"])
def test_a_bad_address_gets_a_sentence(form):
    pytest.importorskip("distributed", reason=NEEDS_DASK)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = run(
            "vabanque-arena", *SHORT, "--cluster", form.format(deaf.getsockname()[1]), "random"
        )
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1), result.stderr
    assert "No Dask scheduler answers" in result.stderr


@pytest.mark.slow
@pytest.mark.heavy
@linux_only
@needs_bubblewrap
def test_a_worker_confines_entrants_and_is_left_clean(cluster):
    worker = cluster.add_worker()
    check_files_travel_once_and_the_sandbox_holds(cluster, worker)
    check_it_is_left_clean_however_the_arena_ends(cluster, worker)


def check_files_travel_once_and_the_sandbox_holds(cluster, worker):
    Path("secret").touch()
    look = f"print(open('own').read(), __import__('os').path.exists('{Path.cwd()}/secret')); "
    ann = raw(CHOICE, look + CHOICE, folder="ann")
    Path("ann/own").write_text("mine")
    big = write_class("big", "")
    with Path("big/weights").open("wb") as file:
        file.truncate(65 * 2**20)
    with running("--cluster", cluster.address, "--sandbox") as runner:
        nothing, problem = runner.load_errors([ann, big])
        assert (nothing, problem.kind, "64 MB" in problem.text) == (
            None,
            ProblemKind.CANNOT_LOAD,
            True,
        )
        before = copies()
        shutil.rmtree("ann")
        conduct = play(runner, ann, ann).conduct[0]
        assert (conduct.fault, conduct.log.count("mine False"), copies()) == (None, 13, before)
    assert (len(before), copies(), children(worker.pid)) == (2, [], [])


@pytest.mark.slow
@pytest.mark.heavy
@linux_only
def test_workers_that_come_late_or_are_lost_cost_nothing(cluster):
    hold = Path("hold").absolute()
    hold.touch()
    waits = f"import os\n    while os.path.exists('{hold}'): os.system('sleep 0.5')\n    "
    entrant = program("patient", CHOICE, waits + CHOICE)
    flags = ["--cluster", cluster.address, "--games", 3, "--league", "L", entrant, "random"]
    with arena_process(*flags) as arena:
        assert "no workers" in wait_for(errors)
        lost, kept = cluster.add_worker(), cluster.add_worker()
        # Without --jobs, both are put to work.
        wait_for(lambda: descendants(kept.pid, sleepers=1))
        family = wait_for(lambda: descendants(lost.pid, sleepers=1))
        lost.kill()
        assert all(map(ends, family))
        hold.unlink()
        assert (arena.wait(60), len(errors().splitlines())) == (0, 1)
    row = by_entrant("L/standings.csv")["patient"]
    assert (row["games"], row["timeouts"], row["faults"], copies()) == ("3", "0", "0", [])


def check_it_is_left_clean_however_the_arena_ends(cluster, worker):
    write_class("stuck", STUCK)
    flags = ["--cluster", cluster.address, "stuck/bot.py:Stuck", "random"]
    for victim, number, status in (
        ("arena", signal.SIGINT, 130),
        ("arena", signal.SIGKILL, -9),
        ("scheduler", signal.SIGKILL, 1),
    ):
        with arena_process(*flags) as arena:
            family = wait_for(lambda: descendants(worker.pid, sleepers=1))
            (arena if victim == "arena" else cluster.scheduler).send_signal(number)
            assert arena.wait(60) == status, errors()
        assert ("is lost" in errors(), "Traceback" in errors()) == (status == 1, False), errors()
        assert all(map(ends, family[1:]))
        wait_for(lambda: not copies())
