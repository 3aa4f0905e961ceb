import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.helpers.arena import CHOICE, RANDOM, START, program
from tests.helpers.processes import ROOT, linux_only, run
from tests.helpers.runner import raw, running, write_class
from vabanque_client.arena import conformance
from vabanque_client.arena.play.conduct import Conduct, Fault, FaultKind
from vabanque_client.arena.play.job import PLAIN_FRAMES, JobSettings, Outcome
from vabanque_protocol.games import GAMES

# It keeps the token of its `welcome`, and starts over with that when the connection closes.
RESUMES = """\
    token, pack, unpack = [None], msgpack.packb, msgpack.unpackb
    msgpack.packb = lambda sent: pack(sent | {"token": token[-1]} if "name" in sent else sent)
    msgpack.unpackb = lambda b: token.append(unpack(b).get("token", token[-1])) or unpack(b)
    try: main(*sys.argv[1:])
    except (SystemExit, OSError): main(*sys.argv[1:])
"""
NO_RESUMING = (
    "note  It does not resume after a lost connection. The arena never needs that; "
    "for other servers, see Resuming in PROTOCOL.md."
)


@pytest.fixture(scope="module")
def runner():
    with running() as runner:
        yield runner


def check(runner, entrant, turn_ms=20_000):
    trials = conformance.Check(entrant, [("vabanque", 3)], JobSettings(turn_ms, 30_000))
    return list(trials.run(runner.play, runner.try_standing))


@pytest.mark.parametrize(
    ("example", "flags", "trials"), [("bot.py", [], 15), ("bot.js", ["--players", 5], 10)]
)
@pytest.mark.slow
def test_the_examples_are_short_and_pass_the_check(example, flags, trials):
    path = ROOT / "examples" / example
    runner = sys.executable if example == "bot.py" else shutil.which("node")
    if example == "bot.js" and not (runner and path.with_name("node_modules").exists()):
        pytest.skip("needs Node.js, and `npm install` in examples/")
    assert len(path.read_text().splitlines()) < 60
    entrant = f"it={shlex.join([runner, str(path)])} {{address}} {{room}} {{seat}}"
    result = run("vabanque-arena", "--check", entrant, "--turn-ms", 20_000, *flags)
    assert (result.returncode, result.stdout.count("ok  "), result.stderr) == (0, trials, "")
    assert [line for line in result.stdout.splitlines() if "note" in line] == [NO_RESUMING]


@pytest.mark.slow
def test_the_check_plays_every_table_size_and_turns_every_switch_on(runner):
    played = []

    def play(job):
        if job.settings.delivery == PLAIN_FRAMES:
            played.append(runner.play(job))
        return played[-1]

    trials = conformance.Check(RANDOM, conformance.sizes(None, None), JobSettings(20_000))
    assert list(trials.run(play, None))[-1] == "random passes every check."
    for name, game in GAMES.items():
        records = [outcome.record for outcome in played if outcome.record.game == name]
        assert [record.players for record in records] == list(game.player_counts)
        assert not any(value is False for value in records[-1].options.values())


@pytest.mark.slow
def test_the_check_names_what_a_bot_gets_wrong(runner):
    turn = '        if message["type"] == "turn"'
    strict = (
        '        assert message["type"] in "welcome joined room turn game_over"\n'
        '        assert "later" not in message.get("view", {})\n'
    )
    entrant, script = raw(turn, strict + turn), Path("raw.py")
    script.write_text(script.read_text().replace('makefile("rb")', 'makefile("rb", 0)'))
    lines = check(runner, entrant)
    failed = [line[6:].partition(":")[0] for line in lines if "FAIL" in line]
    trials = ["split frames", "unknown fields", "unknown message types", "heartbeats"]
    assert [trial for trial in failed if trial != "long frames"] == [*trials, "a late move"]
    assert "".join(lines).count("Fix: ") == len(failed)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "fault", "fix"),
    [
        ('message.get("scores")', 'message["score"]', "status 1 on `game_over`", "exit 0"),
        (CHOICE, "print('x' * 200_000); " + CHOICE, "flooded", "Print less"),
        (START, "    pass", "never connected", "Connect to {address}"),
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
def test_the_fix_fits_the_fault(runner, old, new, fault, fix):
    said = check(runner, raw(old, new), turn_ms=1000)
    assert (fault in said[0], fix in said[1]) == (True, True), said


def test_a_class_that_loops_is_shown_its_stack(runner):
    source = "class Bot:\n    def move(self, turn):\n        __import__('time').sleep(99)\n"
    said = "\n".join(check(runner, write_class("loop", source), turn_ms=500))
    assert ('bot.py", line 3, in move' in said, "endless loop" in said) == (True, True), said


def test_a_class_that_fails_now_and_then_is_not_told_how_to_read_frames():
    def play(job):
        crash = Fault(FaultKind.EXITED, "it exited")
        is_plain = job.settings.delivery == PLAIN_FRAMES
        return Outcome(None, [Conduct(None if is_plain else crash, took_seat=True)])

    trials = conformance.Check(write_class("ann", ""), [("vabanque", 3)], JobSettings())
    fixes = [line for line in trials.run(play, None) if "Fix:" in line]
    assert ["`turn.legal`" in fix for fix in fixes] == [True] * 8
    assert [fix for fix in fixes if "frame" in fix] == []
    assert sum("Later versions" in fix for fix in fixes) == 2  # fields and events reach `move`


@linux_only
@pytest.mark.slow
def test_writing_length_and_body_apart_gets_a_note(runner):
    apart = raw('4, "big") + body)', '4, "big")); server.sendall(body)')
    lines = check(runner, apart)
    assert (lines[-1], "TCP_NODELAY" in "".join(lines)) == ("raw passes every check.", True)


@pytest.mark.slow
@pytest.mark.heavy
def test_many_entrants_at_one_size_with_notes_on_resuming():
    ours = program("ours", START, RESUMES)
    touchy = program("touchy", 'message.get("id") == "join"', "True")
    Path("broken.py").write_text("class Bot(:")
    flags = ["--check", "--game", "vabanque", "--players", 3, "--jobs", 2, "--turn-ms", 20_000]
    result = run("vabanque-arena", *flags, "--start-ms", 30_000, ours, touchy, "broken.py:Bot")
    lines = result.stdout.splitlines()
    assert {line for line in lines if "vabanque for" in line} == {"ok    vabanque for 3"}
    assert {"touchy fails: a late move.", "ours passes every check.", NO_RESUMING} <= set(lines)
    assert "note  It resumes after a lost connection." in lines
    assert (result.returncode, "SyntaxError" in result.stdout) == (1, True)


def test_a_size_that_no_game_has_is_refused():
    result = run("vabanque-arena", "--check", "--game", "riffifi", "--players", 6, "random")
    assert (result.returncode, "must be 3, 4 or 5 for riffifi" in result.stderr) == (2, True)
