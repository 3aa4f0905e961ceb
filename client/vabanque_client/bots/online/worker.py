"""This program runs an author's bot for `BotPool`, so that a crash or a hang ends only it.

Standard input brings pickles: the bot's file, class and source, and then one task at a time. A task
is a room, its turn, and the seconds allowed. Without a turn, that room's game is over. Each task is
answered by a JSON line on standard output. What the bot prints goes to standard error.
"""

import faulthandler
import json
import os
import pickle
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from vabanque_protocol.validation import Map
from vabanque_system import streams
from vabanque_system.parent_pipe import take_from_stdin

from .. import loading
from ..api import Bot, Turn
from ..offline import BotError, ask
from .watchdog import exit_after


class _Bots:
    """This holds a bot for each room, and makes the next one before any clock runs."""

    def __init__(self, file: Path, name: str, source: bytes) -> None:
        self._origin = file, name, source
        self._kind: type[Bot] | None = None
        self._by_room: dict[str, Bot] = {}
        self._spare: list[Bot] = []

    def serve(self, room: str, turn: Turn[Any, Any] | None) -> Map:
        if turn is None:
            self._by_room.pop(room, None)
            self._prepare()
            return {}
        if room not in self._by_room:
            self._prepare()
            self._by_room[room] = self._spare.pop()
        return {"move": ask(self._by_room[room], turn)}

    def _prepare(self) -> None:
        self._kind = self._kind or loading.load(*self._origin)
        self._spare = self._spare or [loading.instance_of(self._kind)]


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # only the parent handles Ctrl-C
    streams.prepare()
    faulthandler.enable()
    tasks, answers = os.fdopen(take_from_stdin(), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    with tasks, answers, suppress(EOFError, pickle.UnpicklingError, OSError):  # the parent is gone
        bots = _Bots(*pickle.load(tasks))
        while True:
            room, turn, seconds = pickle.load(tasks)
            try:
                with exit_after(seconds):
                    answer = bots.serve(room, turn)
            except BotError as error:
                answer = {"error": error.report()}
            except (loading.BotCrashed, loading.NoSuchBot) as error:
                answer = {"error": str(error)}
            answers.write(f"{json.dumps(answer)}\n".encode())


if __name__ == "__main__":
    main()
