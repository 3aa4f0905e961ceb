import csv
import itertools
import json
import shlex
import shutil
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from threading import Event
from types import SimpleNamespace

import pytest

from tests.helpers.processes import ROOT, SAMPLES, command, ends, linux_only, run
from vabanque_client.arena import conformance
from vabanque_client.arena.conduct import Conduct
from vabanque_client.arena.entrants import BadEntrant, Entrant, read_entrants
from vabanque_client.arena.job import Job, Outcome, play_job, private_server
from vabanque_client.arena.schedule import lineups
from vabanque_client.arena.seat import JobSettings
from vabanque_client.arena.standings import Standings
from vabanque_client.arena.tournament import play_all
from vabanque_protocol.games.record import load_record

EXAMPLE = (ROOT / "examples" / "bot.py").read_text()
CHOICE = 'return random.choice(turn["legal"])'
SHORT = ["--game", "riffifi", "--players", 3, "--option", "rounds=1"]
RANDOM = Entrant("random", "random")


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def program(label, old="", new=""):
    """The example bot, with one line changed."""
    assert old in EXAMPLE
    Path(f"{label}.py").write_text(EXAMPLE.replace(old, new) if old else EXAMPLE)
    return f"{label}={shlex.quote(sys.executable)} {label}.py {{address}} {{room}}"


def table():
    with Path("out.csv").open(encoding="utf-8", newline="") as file:
        return {row["entrant"]: row for row in csv.DictReader(file)}


def outcome(scores, out=()):
    conduct = [Conduct(disqualified=seat in out) for seat in range(len(scores))]
    return Outcome(SimpleNamespace(scores=scores), conduct)


def test_a_tournament_with_every_kind_of_entrant():
    Path("mine.py").write_text("class Mine:\n    move = lambda self, turn: turn.legal[0]\n")
    Path("class.txt").write_text(f"# the class\r\n\r\n mine.py:Mine \r\n{program('raw')}", "utf-16")
    flags = [
        "--games",
        3,
        "--jobs",
        2,
        "--csv",
        "out.csv",
        "--records",
        "kept",
        "--turn-ms",
        20_000,
    ]
    result = run("vabanque-arena", *SHORT, *flags, "--trace", "=1+1=Steady", "@class.txt")
    assert result.returncode == 0
    rows = table()
    assert set(rows) == {"'=1+1", "mine.py:Mine", "raw"}
    assert [(row["games"], row["faults"]) for row in rows.values()] == [("3", "0")] * 3
    records = [load_record(path.read_text()) for path in Path("kept").iterdir()]
    assert sorted(record.names.index("raw") for record in records) == [0, 1, 2]
    scores = [record.scores[record.names.index("raw")] for record in records]
    assert float(rows["raw"]["mean_score"]) == pytest.approx(sum(scores) / 3)
    assert "not yet significant" in result.stdout
    frames = [json.loads(line) for line in result.stderr.splitlines()]
    assert sum(f.get("sent", {}).get("type") == "move" for f in frames) == 3 * 39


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


def test_a_record_does_not_credit_a_disqualified_entrant():
    entrant = f"idle={shlex.quote(sys.executable)} -c pass"
    result = run("vabanque-arena", *SHORT, "--games", 1, "--records", "kept", entrant, "random")
    assert "its command has no {address} or {room}" in result.stdout
    assert "random for idle" in load_record(Path("kept/riffifi-00001.json").read_text()).names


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


def test_the_disqualified_cannot_win_and_ties_are_split():
    assert outcome([9, 5, 5, 0], out=[0]).shares == [0, 0.5, 0.5, 0]
    assert outcome([0, 0, 0], out=[0, 1, 2]).shares == [0, 0, 0]


def test_built_in_strategies_start_no_process_on_any_executor(monkeypatch):
    with private_server() as server, ThreadPoolExecutor(2) as executor:
        monkeypatch.setattr(subprocess, "Popen", None)
        job = Job("vabanque", {}, [Entrant("s", "steady")] * 3, JobSettings(), server.address)
        ended = dict(play_all(executor, enumerate([job] * 3), 2, Event()))
    assert [sum(ended[number].shares) for number in range(3)] == [pytest.approx(1)] * 3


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
    ("spec", "cause"),
    [
        ("gredy", "Did you mean greedy"),
        ("gone.py:Mine", "no file .*gone.py"),
        ("mine.py", "mine.py:MyBot"),
        ("mine.py:Mien", "Did you mean Mine"),
        ("me=no-such-program {address}", "no program"),
        (f"me={shlex.quote(sys.executable)} -u gone.py", "no file gone.py"),
        (f"me={shlex.quote(sys.executable)} mine.py {{adress}}", "not {adress}"),
        ("me='unclosed", "closing quotation"),
        ("@gone.txt", "Cannot read"),
    ],
)
def test_a_mistyped_entrant_is_refused(spec, cause):
    Path("mine.py").write_text("class Mine:\n    def move(self, turn): ...\n")
    with pytest.raises(BadEntrant, match=cause):
        read_entrants(["random", spec])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_list_of_entrants_however_it_was_saved(encoding):
    Path("list").write_bytes("Zoë = GREEDY\r\n\r\n“random”\rrandom\t\n".encode(encoding))
    assert [(e.label, e.strategy) for e in read_entrants(["@list"])] == [
        ("Zoë", "greedy"),
        ("random", "random"),
        ("random 2", "random"),
    ]


@pytest.mark.parametrize(("entrants", "seats"), [(2, 4), (4, 4), (7, 3), (8, 4), (13, 5)])
def test_all_meet_and_sit_everywhere_about_equally_often(entrants, seats):
    games = list(itertools.islice(lineups(entrants, seats, Random(0)), 240))
    sat = Counter(place for game in games for place in enumerate(game))
    for entrant in range(entrants):
        counts = [sat[seat, entrant] for seat in range(seats)]
        assert max(counts) - min(counts) <= 3
    if entrants < seats:
        assert all(sorted(game) == [0, 1, 1, 1] for game in games)
    else:
        met = Counter(pair for game in games for pair in itertools.combinations(sorted(game), 2))
        assert len(met) == entrants * (entrants - 1) // 2
        assert max(met.values()) - min(met.values()) <= 5


@pytest.mark.parametrize("lineup", [[0, 1, 2, 3], [0, 1, 1, 1]])
def test_intervals_cover_an_even_share_95_times_in_100(lineup):
    rng, covered = Random(1), []
    for _ in range(600):
        standings = Standings("abcd"[: max(lineup) + 1])
        for _ in range(rng.randrange(20, 120)):
            standings.add(lineup, outcome([rng.randrange(40) for _ in lineup]))
        covered += [low <= 0.25 <= high for low, high in (r.interval() for r in standings.ranked())]
    assert 0.935 < sum(covered) / len(covered) < 0.975


def test_the_csv_is_as_its_sample_of_version_1():
    standings = Standings(["@ann", "b;=1", "cy"])
    for _ in range(10):
        standings.add([0, 1, 2], outcome([3, 2, 1]))
    assert standings.csv().splitlines() == (SAMPLES / "results-1.csv").read_text().splitlines()
    assert [line for line in standings.table() if "significant" in line] == [
        "The difference between b;=1 and cy is not yet significant."
    ]


@pytest.mark.parametrize("example", ["bot.py", "bot.js"])
@pytest.mark.slow
def test_the_examples_are_short_and_pass_the_check(example):
    path = ROOT / "examples" / example
    runner = sys.executable if example == "bot.py" else shutil.which("node")
    if example == "bot.js" and not (runner and path.with_name("node_modules").exists()):
        pytest.skip("needs Node.js, and `npm install` in examples/")
    assert len(path.read_text().splitlines()) < 60
    entrant = f"it={shlex.join([runner, str(path)])} {{address}} {{room}} {{seat}}"
    result = run("vabanque-arena", "--check", entrant, "--turn-ms", 20_000)
    assert (result.returncode, result.stdout.count("ok  "), result.stderr) == (0, 14, "")


@pytest.mark.parametrize(
    ("old", "new", "trials"),
    [
        ('server.makefile("rb")', 'server.makefile("rb", 0)', ["split frames"]),
        (
            '        if message["type"] == "turn"',
            '        assert message["type"] in "welcome joined room turn game_over"\n'
            '        assert "later" not in message.get("view", {})\n'
            '        if message["type"] == "turn"',
            ["unknown fields", "unknown message types", "heartbeats"],
        ),
    ],
)
def test_the_check_names_what_a_bot_gets_wrong(old, new, trials):
    result = run("vabanque-arena", "--check", program("bad", old, new), "--game", "vabanque")
    failed = [line[6:].partition(":")[0] for line in result.stdout.splitlines() if "FAIL" in line]
    assert [trial for trial in failed if trial != "long frames"] == trials
    assert (result.returncode, result.stdout.count("Fix: ")) == (1, len(failed))


@pytest.mark.parametrize(
    ("old", "new", "fault", "fix"),
    [
        ('message.get("scores")', 'message["score"]', "status 1 on `game_over`", "exit 0"),
        (CHOICE, "print('x' * 200_000); " + CHOICE, "flooded", "Print less"),
        ("    main(*sys.argv[1:])", "    pass", "never connected", "Connect to {address}"),
        (CHOICE, "return {'action': 'dance'}", "illegal_move", "Do as that message says"),
        (CHOICE, "import time; time.sleep(99)", "did not answer", "Answer each `turn`"),
        (
            '        if message["type"] == "turn"',
            '        while "legal" in message: server.shutdown(2); __import__("time").sleep(99)\n'
            '        if message["type"] == "turn"',
            "closed its connection",
            "Stay connected",
        ),
    ],
)
def test_the_fix_fits_the_fault(old, new, fault, fix):
    (bad,) = read_entrants([program("bad", old, new)])
    trial, job = next(
        conformance.trials(bad, ["riffifi"], JobSettings(start_ms=30_000), None, set())
    )
    said = conformance.verdict(trial, play_job(job).conduct[trial.seat])
    assert (fault in said[0], fix in said[1]) == (True, True), said
