"""Nobody pays for a library that they do not use."""

import subprocess
import sys

import pytest

from tests.helpers.processes import command

WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["gymnasium", "pettingzoo", "pyspiel"]))
from vabanque.env import *
Batch("riffifi", 1).observation
for use in ("aec('riffifi')", "one_seat('riffifi')", "import vabanque.env.gymnasium",
            "import vabanque.env.openspiel"):
    try:
        exec(use)
    except ImportError as error:
        print(error)
"""

BOT = "plain.py:Plain"
PLAIN_BOT = """
import sys
import vabanque

class Plain:
    def move(self, turn):
        assert "numpy" not in sys.modules
        return turn.imagine().legal[0]
"""


def test_a_missing_extra_gets_the_command_that_installs_it():
    said = subprocess.check_output([sys.executable, "-c", WITHOUT_EXTRAS], text=True)
    assert [line.rpartition("run: ")[2] for line in said.splitlines()] == [
        *['pip install ".[env]"'] * 3,
        'pip install ".[openspiel]"',
    ]


@pytest.mark.slow
def test_a_users_bot_plays_without_numpy(server, connect, tmp_path):
    (tmp_path / "plain.py").write_text(PLAIN_BOT)
    person = connect(server.port).hello()
    code = person.ask("create", game="riffifi", players=3, options={"rounds": 1})["room"]
    person.ask("add_bot", room=code, strategy="random")
    words = [command("vabanque-bot"), server.address, "--room", code, "--strategy", BOT]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.DEVNULL) as bot:
        person.play_to_the_end()
    assert bot.returncode == 0
