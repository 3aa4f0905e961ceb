"""`evaluate` in several processes, its records, and seeded games with an expert in them."""

import importlib.util
import subprocess
import sys
import threading
from itertools import count
from types import SimpleNamespace

import attrs
import pytest

import vabanque
from tests.helpers.processes import ends, kill, run_installed, start
from vabanque import HouseBot, Position, evaluate, load_record
from vabanque_client.bots import offline
from vabanque_client.bots.strategies import budget

SHORT = {"players": 3, "options": {"rounds": 1}, "seed": 1}
SCRIPT = """
import vabanque

def pick(turn):
    return turn.rng.choice(turn.legal[:2])

class Mine:
    def move(self, turn):
        return pick(turn)
"""


def test_the_records_are_the_games_that_were_counted(tmp_path):
    result = evaluate("riffifi", "steady", "steady", games=4, **SHORT)
    records = list(map(load_record, result.records))
    assert [record.names.index("steady") for record in records] == [0, 1, 2, 0]
    shares = [(n % 3 in r.winners) / len(r.winners) for n, r in enumerate(records)]
    assert result.share == pytest.approx(sum(shares) / 4)
    old = vabanque.Evaluation(result.share, result.low, result.high, 4)
    assert (old, hash(old), repr(old)) == (result, hash(result), repr(result))

    result.save(tmp_path / "new" / "games")
    (tmp_path / "new/games/game-00001.json").unlink()
    result.save(str(tmp_path / "new" / "games"))
    saved = [path.read_text() for path in sorted((tmp_path / "new/games").iterdir())]
    assert saved == result.records[1:] + result.records


@pytest.mark.slow
def test_a_script_without_a_guard_gets_the_same_games_from_two_jobs(tmp_path):
    (tmp_path / "mine.py").write_text(
        f"{SCRIPT}\n"
        f"one, two = (vabanque.evaluate('riffifi', Mine, 'steady', games=20, jobs=jobs, **{SHORT})"
        " for jobs in (1, 2))\n"
        "print(one == two, one.records == two.records, len(set(two.records)))\n"
    )
    ran = run_installed("python", tmp_path / "mine.py")
    assert (ran.stdout, ran.stderr) == ("True True 20\n", "")


@pytest.mark.slow
def test_a_bot_that_was_loaded_from_a_path_plays_in_other_processes(tmp_path, monkeypatch):
    (tmp_path / "far.py").write_text(SCRIPT)
    spec = importlib.util.spec_from_file_location("far_away", tmp_path / "far.py")
    monkeypatch.setitem(sys.modules, "far_away", module := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(module)
    one, two = (
        evaluate("riffifi", module.Mine(), "random", games=3, jobs=jobs, **SHORT) for jobs in (1, 2)
    )
    assert one.records == two.records


@pytest.mark.slow
def test_a_failure_in_another_process_is_told_with_its_cause():
    class Raises:
        def move(self, turn):
            return turn.legal[99]

    class Dies:
        def move(self, turn):
            import os

            os._exit(3)

    with pytest.raises(vabanque.BotError, match=r"Raises\.move raised IndexError") as raised:
        evaluate("riffifi", Raises, "random", games=3, jobs=2, **SHORT)
    assert (raised.value.turn.seat, raised.value.turn.step) == (0, 0)
    assert ", in move\n" in str(raised.value.__cause__)
    with pytest.raises(RuntimeError, match="ended early"):
        evaluate("riffifi", Dies, "random", games=3, jobs=2, **SHORT)


@pytest.mark.slow
def test_no_worker_outlives_a_script_that_is_killed(tmp_path):
    (tmp_path / "mine.py").write_text(
        f"import os, time\n{SCRIPT}\n"
        "def pick(turn):\n    print(f'{os.getpid()}\\n', end='', flush=True)\n    time.sleep(100)\n"
        "vabanque.evaluate('vabanque', Mine, Mine, games=4, jobs=2)\n"
    )
    with start("python", tmp_path / "mine.py", stderr=subprocess.DEVNULL) as script:
        workers = [int(script.stdout.readline()) for _ in range(2)]
        kill(script)
        assert all(map(ends, workers))


def test_a_bot_that_cannot_be_copied_is_refused():
    bot = HouseBot("random")
    bot.lock = threading.Lock()
    with pytest.raises(ValueError, match=r"cannot pickle '_thread\.lock'.*jobs=1"):
        evaluate("riffifi", bot, "random", games=3, jobs=2)
    with pytest.raises(ValueError, match="`jobs` must be an integer of 1 or more"):
        evaluate("riffifi", bot, "random", games=3, jobs=0)


@pytest.mark.slow
def test_a_seeded_game_is_the_same_on_a_fast_machine_and_on_a_slow_one(monkeypatch):
    class FallsBack:
        def move(self, turn):
            return HouseBot("expert", think_ms=10).move(turn)

    records = set()
    for tick in 0.002, 1:
        monkeypatch.setattr(budget, "time", SimpleNamespace(perf_counter=count(0, tick).__next__))
        bots = [HouseBot("expert", think_ms=30), FallsBack(), *["random"] * 3]
        records.add(vabanque.play("riffifi", bots, options={"rounds": 1}, seed=1).record)
    assert len(records) == 1


def test_without_a_seed_or_with_a_clock_the_expert_goes_by_time(monkeypatch):
    monkeypatch.setattr(offline, "choose", lambda _, turn, given: (given.seconds, given.repeats))
    seeded, unseeded = (Position.start("riffifi", 4, seed=seed).turn() for seed in (1, None))
    turns = seeded, unseeded, attrs.evolve(seeded, ms_left=1000)
    budgets = list(map(HouseBot("expert", think_ms=30).move, turns))
    assert budgets == [(0.03, True), (0.03, False), (0.03, False)]
