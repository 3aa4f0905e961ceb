import shutil
import sys
from pathlib import Path

import pytest

from tests.helpers.processes import ROOT
from tests.helpers.runner import play, running
from tests.test_docs import PROTOCOL, blocks
from vabanque_client.arena import conformance
from vabanque_client.arena.play.conduct import Conduct
from vabanque_client.arena.play.job import (
    Entrant,
    GameJob,
    JobSettings,
    Outcome,
    StandingResult,
    StandingTrial,
)
from vabanque_protocol.wire.requests import Terms

SOURCE = blocks(PROTOCOL.split("\n## Standing bots")[1], "python")[0]
ERROR = 'elif message["type"] == "error":'
SETTINGS = JobSettings(20_000, 30_000)


@pytest.fixture(scope="module")
def runner():
    with running() as runner:
        yield runner


def standing(old="", new=""):
    """The standing bot of PROTOCOL.md, with one line changed."""
    assert old in SOURCE
    Path("ann").mkdir(exist_ok=True)
    Path("ann/bot.py").write_text(SOURCE.replace(old, new) if old else SOURCE)
    return Entrant.of_command("ann", [sys.executable, "bot.py", "{address}"], Path("ann"))


def trials(runner, entrant):
    return runner.try_standing(GameJob("riffifi", {"rounds": 1}, [entrant], SETTINGS), 3)


def test_a_standing_bot_is_seated_in_each_game_and_keeps_its_own_token(runner):
    ladder = 'send(type="create", id=7, game="riffifi", players=3); stream ='
    entrant = standing("stream =", ladder)
    Path("ann/token.txt").write_text("from its real server")
    for conduct in play(runner, entrant, entrant).conduct[:2]:
        assert (conduct.fault, conduct.moves, conduct.terms) == (None, 13, Terms()), conduct.log
        assert "rate_limited The arena has no ladder." in conduct.log
    assert Path("ann/token.txt").read_text() == "from its real server"


@pytest.mark.slow
def test_our_standing_bot_saves_no_token_of_the_arenas(runner, tmp_path):
    bot = ["{address}", "--stay", "--strategy", "random"]
    home = tmp_path / "own home"
    run = f"import os, runpy; os.environ['VABANQUE_HOME'] = {str(home)!r}; "
    run += "runpy.run_module('vabanque_client.bots.launch', run_name='__main__')"
    entrant = Entrant.of_command("ours", [sys.executable, "-c", run, *bot], Path())
    conduct = play(runner, entrant).conduct[0]
    assert (conduct.fault, conduct.moves) == (None, 13), conduct.log
    assert not home.exists()


def test_wrong_terms_are_named(runner):
    entrant = standing("stand={})", 'stand={"at_once": 0}); server.recv(1); sys.exit()')
    assert "at_once" in play(runner, entrant).conduct[0].fault.text


def test_the_check_keeps_to_a_bots_terms():
    jobs, terms = [], Terms(["riffifi"], [4, 6], least_turn_ms=2500)

    def play(job):
        jobs.append((job.game, len(job.entrants), job.settings.turn_ms))
        return Outcome(None, [Conduct(took_seat=True, lingered=True, terms=terms)])

    def check(*narrowed):
        check = conformance.Check(standing(), conformance.sizes(*narrowed), JobSettings())
        return list(check.run(play, lambda *_: StandingResult([StandingTrial.REMATCH], Conduct())))

    lines = check(None, None)
    assert lines[0] == "ok    riffifi for 4"
    assert lines[-2:] == ["ok    standing, a rematch", "ann passes every check."]
    assert set(jobs[1:]) == {("riffifi", 4, 2500)}
    assert check("vabanque", None)[0].startswith("FAIL  its terms")


@pytest.mark.slow
def test_the_example_passes_every_trial(runner):
    script, node = ROOT / "examples" / "standing_bot.js", shutil.which("node")
    if not (node and script.with_name("node_modules").exists()):
        pytest.skip("needs Node.js, and `npm install` in examples/")
    result = trials(runner, Entrant.of_command("js", [node, str(script), "{address}"], Path()))
    assert (result.tried, result.conduct.fault) == (list(StandingTrial), None)


@pytest.mark.slow
@pytest.mark.heavy
@pytest.mark.parametrize(
    ("old", "new", "trial", "fault"),
    [
        (ERROR, f'elif "winners" in message: sys.exit()\n            {ERROR}', "REMATCH", "exited"),
        ('("replaced",', '("kicked",', "LOST_SEAT", "exited"),
        ("token=token, ", "", "LOST_CONNECTION", "without its token"),
        ('"replaced", ', "", "REPLACED", "connected again"),
    ],
)
def test_a_standing_bots_mistake_fails_its_own_trial(runner, old, new, trial, fault):
    result = trials(runner, standing(old, new))
    assert (result.tried[-1].name, fault in result.conduct.fault.text) == (trial, True)
