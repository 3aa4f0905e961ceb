"""This module wraps an earlier release's expert as a bot. Run by that release, it serves moves."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from vabanque import HouseBot, Move, Turn

_SENT = ("game", "players", "options", "seat", "step", "view", "private", "legal", "events")


class OldExpert:
    """This bot gets its moves from an earlier release's expert, in a subprocess.

    This process waits while the subprocess thinks, so the two need only one core.
    """

    def __init__(self, python: Path, think_ms: int) -> None:
        self._child = _child(python, think_ms)

    def move(self, turn: Turn[Any, Any]) -> Move:
        assert self._child.stdin
        assert self._child.stdout
        fields = {name: getattr(turn, name) for name in _SENT}
        print(json.dumps([fields, turn.rng.getrandbits(64)]), file=self._child.stdin, flush=True)
        move: Move = json.loads(self._child.stdout.readline())
        return move


@cache
def _child(python: Path, think_ms: int) -> "subprocess.Popen[str]":
    command = [str(python), "-P", __file__, str(think_ms)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


if __name__ == "__main__":
    expert = HouseBot("expert", think_ms=int(sys.argv[1]))
    for line in sys.stdin:
        fields, seed = json.loads(line)
        print(json.dumps(expert.move(Turn(**fields, rng=Random(seed)))), flush=True)
