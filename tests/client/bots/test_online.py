"""`vabanque-bot` stays on, follows rematches, keeps a pace, and holds nobody up when it fails."""

import math
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from tests.helpers.processes import children, ends, kill, linux_only, start
from tests.test_docs import PROTOCOL, blocks
from vabanque import Position
from vabanque_client.bots.online.watchdog import time_allowed

SHORT = {"game": "riffifi", "players": 3, "options": {"rounds": 1}}
QUEUE = ["--game", "riffifi", "--players", "3", "--option", "rounds=1"]
# It fails where a game has two rounds, and in the way that the environment names.
FRAIL = """
import os, re, time

class Frail:
    def move(self, turn):
        print("thinking")
        if turn.options["rounds"] == 2:
            eval(os.environ["FAILURE"])
        return turn.legal[0]
"""


@pytest.fixture
def bot(server, tmp_path):
    """Starts `vabanque-bot`, whose standard error is then in `bot.errors`."""
    with ExitStack() as stack:

        def begin(*flags, name="Deep", strategy="random"):
            errors = stack.enter_context(begin.errors.open("a"))
            words = server.address, "--name", name, "--strategy", strategy, *flags
            process = start("vabanque-bot", *words, stderr=errors)
            stack.callback(process.stdout.close)
            stack.callback(kill, process)
            if "--stay" in flags:
                until(process, "takes invitations")
            return process

        begin.errors = tmp_path / "errors.txt"
        yield begin


@pytest.fixture
def frail(tmp_path, monkeypatch):
    def write(failure):
        (tmp_path / "frail.py").write_text(FRAIL)
        monkeypatch.setenv("FAILURE", failure)
        return f"{tmp_path / 'frail.py'}:Frail"

    return write


def until(process, words):
    return next(line for line in process.stdout if words in line)


def invite(host, **settings):
    """A game of the host, Deep and the house."""
    code = host.ask("create", **SHORT | settings)["room"]
    assert host.ask("invite", room=code, name="Deep")["type"] == "ok"
    host.ask("add_bot", room=code, strategy="random")
    return code


def names(host, code):
    return host.ask("get_result", room=code)["result"]["names"]


def play_until_left(person):
    while (push := person.expect("turn", "notice"))["type"] == "turn":
        person.send(type="move", room=push["room"], step=push["step"], move=push["legal"][0])
    return push["kind"]


def test_a_standing_bot_plays_on_through_restarts_and_follows_a_rematch(server, connect, bot):
    deep, ann = bot("--stay"), connect(server.port).hello()
    code = invite(ann)
    server.restart()
    until(deep, "takes invitations")
    kill(deep)
    bot("--stay")
    ann = connect(server.port).hello(token=ann.token)
    ann.play_to_the_end()
    rematch = ann.ask("rematch", room=code)["room"]
    assert not any(event.get("stand_in") for event in ann.play_to_the_end()["events"])
    assert names(ann, rematch)[:2] == ["Ann", "Deep"]
    assert ann.ask("get_player", name="Deep")["ratings"][0]["games"] == 2


def test_the_flags_are_its_terms_and_a_taken_name_stops_it(server, connect, bot):
    bot("--stay", "--game", "riffifi", "--players", "4", "--players", "5", "--at-once", "2")
    ann = connect(server.port).hello()
    code = ann.ask("create", **SHORT)["room"]
    assert "only at tables of 4 or 5" in ann.ask("invite", room=code, name="Deep")["message"]
    rooms = [ann.ask("create", game="riffifi", players=4)["room"] for _ in range(2)]
    assert [ann.ask("invite", room=room, name="Deep")["type"] for room in rooms] == ["ok", "error"]
    with pytest.raises(StopIteration):
        bot("--stay", name="Ann")
    assert ann.ask("list_programs", game="vabanque")["programs"] == []


@pytest.mark.parametrize(
    ("failure", "said"),
    [
        ("1 / 0", "ZeroDivisionError"),
        pytest.param("re.match('(a*)*b', 'a' * 99)", "within 3 s", marks=pytest.mark.slow),
        pytest.param("os._exit(7)", "status 7", marks=pytest.mark.slow),
    ],
)
def test_a_standing_bot_leaves_only_the_game_in_which_it_fails(
    server, connect, bot, frail, tmp_path, failure, said
):
    deep = bot("--stay", "--hang-after", "3", strategy=frail(failure))
    (tmp_path / "frail.py").write_text("Its author is editing it")
    ann, ben = connect(server.port).hello(), connect(server.port).hello("Ben")
    sound, doomed = invite(ann), invite(ben, options={"rounds": 2})
    assert play_until_left(ben) == "left"
    assert doomed in until(deep, "left, since")
    ann.play_to_the_end()
    assert names(ann, sound)[1] == "Deep"
    errors = bot.errors.read_text()
    assert said in errors
    assert "The turn: riffifi, step 1, seat 1" in errors
    assert 'frail.py", line 8' in errors or "status" in said


@pytest.mark.slow
def test_a_standing_bot_stays_in_a_tournament_in_which_it_fails(server, connect, bot, frail):
    deep, ann = bot("--stay", strategy=frail("1 / 0")), connect(server.port).hello()
    settings = SHORT | {"options": {"rounds": 2}, "rounds": 2}
    code = ann.ask("create_tournament", **settings)["tournament"]
    ann.ask("invite", tournament=code, name="Deep")
    ann.ask("start_round", tournament=code)
    news = ann.until(lambda news: (news.get("state"), news.get("round")) == ("waiting", 1))
    assert not news["standings"][0].get("out")
    ann.ask("start_round", tournament=code)
    assert "place 1, with 0 points" in until(deep, "place")


@linux_only
@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_bot_leaves_no_worker(bot, frail, number):
    deep = bot("--stay", strategy=frail(""))
    (worker,) = children(deep.pid)
    os.kill(deep.pid, number)
    assert deep.wait(30) in (130, -signal.SIGTERM)
    assert ends(worker)
    assert bot.errors.read_text() == ""


@pytest.mark.slow
def test_standing_bots_meet_on_the_ladder(server, connect, bot):
    for name in "Deep", "Blue":
        bot("--stay", "--fill", "greedy", "--rest", "1", "--game", "riffifi", name=name)
    ann, deadline = connect(server.port).hello(), time.monotonic() + 200
    while not any({"Deep", "Blue"} < set(game["names"]) for game in ann.ask("history")["games"]):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    rows = ann.ask("standings", game="riffifi", program=True)["rows"]
    assert {row["name"] for row in rows} == {"Deep", "Blue", "greedy"}


@pytest.mark.parametrize(
    ("failure", "said"),
    [
        ("1 / 0", "ZeroDivisionError"),
        pytest.param("time.sleep(999)", "within 1 s", marks=pytest.mark.slow),
    ],
)
def test_a_guest_that_fails_leaves_its_table_to_a_house_bot(
    server, connect, bot, frail, failure, said
):
    ann = connect(server.port).hello()
    code = ann.ask("play", **SHORT | {"options": {"rounds": 2}})["room"]
    ann.ask("add_bot", room=code, strategy="random")
    deep = bot(*QUEUE, "--option", "rounds=2", "--hang-after", "1", strategy=frail(failure))
    assert play_until_left(ann) == "left"
    assert deep.wait(30) == 1
    errors = bot.errors.read_text()
    assert all(part in errors for part in (said, 'frail.py", line 8', "The turn: riffifi"))


def test_a_hang_is_judged_by_the_clock_and_the_flag():
    turn = Position.start("riffifi", 3).turn()
    timed = type("Timed", (), {"ms_left": 5000})
    allowed = [time_allowed(each, most) for each in (turn, timed) for most in (20, 3, 0)]
    assert allowed == [20, 3, math.inf, 7, 3, math.inf]


@pytest.mark.parametrize("rest", ["0", pytest.param("999", marks=pytest.mark.slow)])
def test_a_queueing_bot_follows_a_rematch(server, connect, bot, rest):
    ann = connect(server.port).hello()
    code = ann.ask("play", **SHORT)["room"]
    ann.ask("add_bot", room=code, strategy="random")
    deep = bot(*QUEUE, "--games", "2", "--rest", rest)
    ann.play_to_the_end()
    until(deep, "scores")
    if rest == "0":
        until(deep, "for 3, at seat")  # it waits elsewhere
    rematch = ann.ask("rematch", room=code)["room"]
    ann.play_to_the_end()
    assert names(ann, rematch)[2] == "Deep"
    assert deep.wait(30) == 0


@pytest.mark.slow
def test_a_bot_that_is_kicked_from_a_rematch_queues_again(server, connect, bot):
    ann, ben = connect(server.port).hello(), connect(server.port).hello("Ben")
    code = ann.ask("play", **SHORT)["room"]
    ben.ask("play", **SHORT)
    deep = bot(*QUEUE, "--games", "2", "--rest", "999")
    until(deep, "at seat")
    ben.ask("leave", room=code)
    ann.play_to_the_end()
    rematch = ann.ask("rematch", room=code)["room"]
    until(deep, rematch)
    ann.ask("kick", room=rematch, name="Deep")
    assert rematch not in until(deep, "for 3, at seat")


def test_a_waiting_bot_gets_house_rivals_and_rests_between_games(server, connect, bot):
    deep = bot(*QUEUE, "--games", "2", "--fill", "greedy", "--rest", "999")
    until(deep, "scores")
    ann = connect(server.port).hello()
    assert len(ann.ask("history", name="greedy")["games"]) == 1
    assert ann.ask("play", **SHORT)["seat"] == 0


@pytest.mark.slow
def test_the_protocols_standing_bot_can_be_invited(server, connect, tmp_path):
    source = blocks(PROTOCOL.split("\n## Standing bots")[1], "python")[0].replace("My bot", "Deep")
    ann = connect(server.port).hello(social=True)
    ann.ask("watch_lobby")
    with subprocess.Popen([sys.executable, "-c", source, server.address], cwd=tmp_path) as process:
        try:
            ann.until(lambda news: len(news.get("players") or ()) == 2)
            code = invite(ann)
            ann.play_to_the_end()
        finally:
            process.kill()
    assert names(ann, code)[1] == "Deep"
    assert (tmp_path / "token.txt").read_text()
