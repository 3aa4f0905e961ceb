"""This module leaves the game of a bot that raises or hangs, so that its table plays on."""

import faulthandler
import math
import os
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import trio

from vabanque_protocol.games.base import Move
from vabanque_protocol.wire.requests import Leave
from vabanque_system import streams

from ...net.errors import SessionError
from ...net.session import Session
from ..api import Turn
from ..offline import BotError, ask
from .runner import Policy

STANDING_HANG_AFTER = 20
_HANG_AFTER = 60  # for any other bot, where there is no clock
_PAST_THE_CLOCK = 2  # seconds; a bot that is only a little late loses just that move
_TIME_TO_LEAVE = 3


def time_allowed(turn: Turn[Any, Any], most: float) -> float:
    """Return the seconds after which a move counts as hung. With `most` 0, it never does."""
    if not most:
        return math.inf
    return most if turn.ms_left is None else min(most, turn.ms_left / 1000 + _PAST_THE_CLOCK)


def hang_error(seconds: float, turn: Turn[Any, Any]) -> BotError:
    advice = "If it only needs longer, give --hang-after and keep to the clock."
    return BotError(f"The bot's move did not return within {seconds:.0f} s. {advice}", turn)


def left_line(room: str) -> str:
    return f"Room {room}: left, since the bot failed. A house bot plays on."


@contextmanager
def exit_after(seconds: float) -> Iterator[None]:
    """Print the stack and exit if the block takes longer, even in C code that holds the GIL."""
    if seconds == math.inf:
        yield
        return
    faulthandler.dump_traceback_later(min(seconds, threading.TIMEOUT_MAX / 2), file=2, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


class Watchdog:
    """The watchdog supervises a bot that thinks on the main thread. A failure ends the process."""

    def __init__(self, session: Session, hang_after: float | None) -> None:
        self._session = session
        self._hang_after = hang_after
        self._ending = threading.Lock()  # whoever holds it may use the session

    async def supervise(self, policy: Policy, room: str, turn: Turn[Any, Any]) -> Move:
        """Return the policy's move, or leave the room and raise `BotError`."""
        try:
            with self._watching(room, turn):
                return await policy(turn)
        except BotError:
            with trio.move_on_after(_TIME_TO_LEAVE), suppress(SessionError):
                await self._session.ask(Leave(room))
            _print(left_line(room))
            raise

    @contextmanager
    def _watching(self, room: str, turn: Turn[Any, Any]) -> Iterator[None]:
        usual = _HANG_AFTER if turn.ms_left is None else math.inf  # it may use all of a clock
        seconds = time_allowed(turn, usual if self._hang_after is None else self._hang_after)
        interval = min(seconds, threading.TIMEOUT_MAX / 2)
        timer = threading.Timer(interval, self._give_up, (room, hang_error(seconds, turn)))
        timer.start()
        try:
            with exit_after(seconds + _TIME_TO_LEAVE):
                yield
        finally:
            with self._ending:
                timer.cancel()

    def _give_up(self, room: str, error: BotError) -> None:
        with self._ending:
            if (stack := _authors_stack()) is None:  # it has returned just now
                return
            try:
                self._session.send(Leave(room))
                _print(f"{left_line(room)}\nTraceback (most recent call last):\n{stack}{error}")
                time.sleep(_TIME_TO_LEAVE / 6)  # an exit may discard what is not yet sent
            finally:
                os._exit(1)


def _authors_stack() -> str | None:
    """Format the main thread's calls from `move` on, or return None if it is not in `move`."""
    calls = list(traceback.walk_stack(sys._current_frames()[threading.main_thread().ident or 0]))
    for depth, (frame, _) in reversed(list(enumerate(calls))):
        if frame.f_code is ask.__code__:
            return "".join(traceback.StackSummary.extract(reversed(calls[:depth])).format())
    return None


def _print(text: str) -> None:
    streams.write(sys.stderr, f"{text}\n")
