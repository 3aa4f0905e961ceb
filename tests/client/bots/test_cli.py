"""`vabanque-bot` names flags that do not fit together, and says that it is a program."""

import subprocess

import pytest

from tests.helpers.processes import command
from vabanque_client.bots import cli

INVITATION = "vabanque://127.0.0.1:1/KXQP#" + "5f" * 16


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([INVITATION, "--room", "ZZZZ"], "The invitation is to room KXQP"),
        ([INVITATION, "--games", "2"], "An invitation to a room goes without"),
        (["127.0.0.1:1", "--room", "KXQP", "--players", "3"], "--room goes without"),
        (["127.0.0.1:1", "--room", " "], "--room needs a room's code"),
        (["127.0.0.1:1", "--seat", "0"], "go with --room"),
        (["127.0.0.1:1", "--players", "7"], "from 3 to 6"),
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
