"""The running server: its tasks, under one nursery."""

import socket

import trio

from vabanque_protocol.wire.address import Address

from .bot_process import BotProcess
from .net.event_loop import EventLoop
from .net.listener import EVERYWHERE, accept_from
from .referee.dispatch import Referee


async def serve(referee: Referee, listeners: list[socket.socket]) -> None:
    """Runs until cancelled. The caller closes the listeners and the store."""
    venue, pump = referee.venue, EventLoop(referee)
    host, port = listeners[0].getsockname()[:2]
    own = Address({EVERYWHERE: "127.0.0.1", "::": "::1"}.get(host, host), port)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(pump.run)
        nursery.start_soon(BotProcess(venue.house, own, venue.settings.password).run)
        for listener in listeners:
            nursery.start_soon(accept_from, listener, pump, nursery)
