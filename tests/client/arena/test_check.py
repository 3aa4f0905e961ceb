import shlex
import shutil
import sys

import pytest

from tests.helpers.arena import CHOICE, program
from tests.helpers.processes import ROOT, run
from vabanque_client.arena.entrants import read_entrants
from vabanque_client.arena.play import conformance
from vabanque_client.arena.play.game import play_job
from vabanque_client.arena.play.job import JobSettings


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
    trial, job = next(conformance.trials(bad, ["riffifi"], JobSettings(start_ms=30_000), set()))
    said = conformance.verdict(trial, play_job(job).conduct[trial.seat])
    assert (fault in said[0], fix in said[1]) == (True, True), said
