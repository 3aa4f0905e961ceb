"""Entrants for the arena's tests."""

import shlex
import sys
from pathlib import Path

from tests.helpers.processes import ROOT
from vabanque_client.arena.play.job import Entrant

EXAMPLE = (ROOT / "examples" / "bot.py").read_text()
CHOICE = 'return random.choice(turn["legal"])'
SHORT = ["--game", "riffifi", "--players", 3, "--option", "rounds=1"]
RANDOM = Entrant("random", "random")


def program(label, old="", new=""):
    """The example bot, with one line changed."""
    assert old in EXAMPLE
    Path(f"{label}.py").write_text(EXAMPLE.replace(old, new) if old else EXAMPLE)
    return f"{label}={shlex.quote(sys.executable)} {label}.py {{address}} {{room}}"
