"""Entrants for the arena's tests."""

import shlex
import sys
from pathlib import Path

from tests.helpers.processes import ROOT
from vabanque_client.arena.play.job import Entrant
from vabanque_protocol.games import GAMES

EXAMPLE = (ROOT / "examples" / "bot.py").read_text(encoding="utf-8")
CHOICE = 'return random.choice(turn["legal"])'
START = "    main(*sys.argv[1:])"
SHORT = ["--game", "riffifi", "--players", 3, "--option", "rounds=1"]
SEAT_COUNTS = sorted({count for game in GAMES.values() for count in game.player_counts})
RANDOM = Entrant("random", "random")


def write_example(path, old, new):
    """The example bot, with one line changed."""
    assert old in EXAMPLE
    path.write_text(EXAMPLE.replace(old, new) if old else EXAMPLE, encoding="utf-8")


def program(label, old="", new=""):
    """A changed example bot, as it is typed."""
    write_example(Path(f"{label}.py"), old, new)
    return f"{label}={shlex.quote(sys.executable)} {label}.py {{address}} {{room}}"
