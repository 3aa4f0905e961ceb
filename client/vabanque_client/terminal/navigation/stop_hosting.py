"""This module asks a host to confirm before their guests' games are paused."""

from collections.abc import Callable
from functools import partial

import trio
from attrs import define, field

from vabanque_protocol.wire.messages import WhoReply
from vabanque_protocol.wire.requests import Who

from ...net.session import Session
from ..errors import UserError
from ..screens.questions import Consent
from ..shell import Shell

WARNING = "You are the host: everyone's games will pause until you host again."
_WORD = "stop"
_ANSWER_TIME = 2


@define(eq=False)
class StopGuard:
    """This guard has a host confirm stopping the server. It takes a typed word, and never a key."""

    _shell: Shell
    _question: Consent | None = field(default=None, init=False)

    async def ask(
        self, session: Session | None, stop: Callable[[], None], if_no_guests: Callable[[], None]
    ) -> None:
        shell, guests = self._shell, await _count_guests(session) if session else None
        if shell.screen is self._question:
            raise UserError(f"Only the word {_WORD} goes on.")
        if guests == 0:
            if_no_guests()
            return
        who = {None: "Others may be", 1: "One guest is"}.get(guests, f"{guests} guests are")
        text, back = [f"{who} on your server.", WARNING], partial(shell.show, shell.screen)
        self._question = Consent("Stop hosting?", text, _WORD, stop, back, unanswered="")
        self._question.keys_can_quit = False
        shell.clear()
        shell.show(self._question)


async def _count_guests(session: Session) -> int | None:
    """Ask how many guests are on, since a room is not told. Return None after a timeout."""
    send, receive = trio.open_memory_channel[WhoReply](1)
    if session.send(Who(), send.send_nowait):
        with trio.move_on_after(_ANSWER_TIME):
            return (await receive.receive()).total - 1
    return None
