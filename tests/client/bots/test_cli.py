"""`vabanque-bot` names flags that do not fit together, and says that it is a program."""

import re
import subprocess

import pytest

from tests.helpers.processes import command, kill, start
from vabanque_client.bots import cli

INVITATION = "vabanque://127.0.0.1:1/KXQP#" + "5f" * 16


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([INVITATION, "--room", "ZZZZ"], "The invitation is to room KXQP"),
        ([INVITATION, "--games", "2"], "An invitation to a room goes without"),
        (["127.0.0.1:1", "--room", "KXQP", "--players", "3"], "--room goes without"),
        (["127.0.0.1:1", "--room", " "], "--room needs a room's code"),
        (["127.0.0.1:1", "--tournament", "KXQP", "--seat", "0"], "--tournament goes without"),
        (["127.0.0.1:1", "--tournament", " "], "--tournament needs"),
        ([INVITATION, "--tournament", "ZZZZ"], "--tournament names another"),
        (["127.0.0.1:1", "--seat", "0"], "go with --room"),
        (["127.0.0.1:1", "--players", "7"], "from 3 to 6"),
        ([INVITATION, "--stay"], "--stay goes without a room"),
        (["127.0.0.1:1", "--stay", "--game", "chess"], "--game must be vabanque or riffifi"),
        (["127.0.0.1:1", "--stay", "--game", "riffifi", "--players", "6"], "must be 3, 4 or 5"),
        (["127.0.0.1:1", "--stay", "--rest", "5"], "--rest goes with --ladder"),
        (["127.0.0.1:1", "--ladder"], "go with --stay"),
        (["127.0.0.1:1", "--fill", "clever"], "invalid choice"),
        (["127.0.0.1:1", "--strategy", "Mine.py"], "class too: Mine.py:MyBot"),
        (["127.0.0.1:1", "--strategy", "clever"], "expert or FILE.py:CLASS"),
    ],
)
def test_a_wrong_flag_is_named_before_connecting(arguments, cause, capsys, monkeypatch):
    monkeypatch.setattr(cli.streams, "prepare", lambda: None)  # it would alter pytest's streams
    with pytest.raises(SystemExit) as stopped:
        cli.main(arguments)
    assert stopped.value.code == 2
    assert cause in capsys.readouterr().err


def test_the_bot_says_that_it_is_a_program(server, connect):
    ann = connect(server.port).hello()
    code = ann.ask("create", game="vabanque", players=3)["room"]
    words = [command("vabanque-bot"), server.address, "--room", code, "--strategy", "random"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as bot:
        try:
            room = ann.until(lambda m: m["type"] == "room" and m["seats"][1].get("name"))
        finally:
            bot.kill()
    assert [seat.get("program") for seat in room["seats"][:2]] == [None, True]


@pytest.mark.slow
@pytest.mark.parametrize("by_url", [False, True])
def test_the_bot_plays_a_tournament_through_a_restart(server, connect, by_url):
    ann = connect(server.port)
    token = ann.ask("hello", protocol=1, name="Ann")["token"]
    settings = {"game": "riffifi", "rounds": 2, "players": 3, "options": {"rounds": 1}}
    code = ann.ask("create_tournament", **settings)["tournament"]
    where = (
        [f"http://{server.address}/{code}"] if by_url else [server.address, "--tournament", code]
    )
    bot = start("vabanque-bot", *where, "--strategy", "random")

    def sees(round):
        def is_ready(news):
            rows = news.get("standings", [])
            is_waiting = (news.get("state"), news.get("round")) == ("waiting", round)
            return is_waiting and rows and not rows[0].get("away")

        if not is_ready(ann.ask("watch_tournament", tournament=code)):
            ann.until(is_ready)

    try:
        sees(0)
        ann.ask("start_round", tournament=code)
        sees(1)
        server.restart()
        ann = connect(server.port).hello(token=token)
        sees(1)
        ann.ask("start_round", tournament=code)
        said = bot.stdout.read()
        assert bot.wait() == 0
    finally:
        kill(bot)
        bot.stdout.close()
    assert said.count("riffifi for 3, at seat") == 2
    assert re.search(r"has ended\.\n1\. random \(this bot\): \d+ points in 2 games\n$", said)


def test_a_bot_that_is_removed_from_a_tournament_stops(server, connect):
    ann = connect(server.port).hello()
    code = ann.ask("create_tournament", game="riffifi", rounds=1)["tournament"]
    bot = start("vabanque-bot", server.address, "--tournament", code, "--strategy", "random")
    try:
        ann.until(lambda news: news.get("standings"))
        ann.ask("remove_entrant", tournament=code, name="random")
        assert bot.wait() == 1
    finally:
        kill(bot)
        bot.stdout.close()
