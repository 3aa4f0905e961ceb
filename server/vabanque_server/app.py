"""Builds the server's parts, gives each what it uses, and runs them."""

import logging
import socket
from random import Random, SystemRandom

import trio

from vabanque_protocol import limits
from vabanque_protocol.wire.address import Address

from .bot_process import BotProcess
from .clients.outbox import Outbox
from .clients.players import Players
from .clock import Clock
from .net.event_loop import EventLoop
from .net.listener import EVERYWHERE, accept_from, raise_descriptor_limit
from .net.wakeup import Wakeup
from .rate_limit import Limiters
from .referee.admission import NEWCOMERS, Admission
from .referee.dispatch import Referee
from .referee.passwords import Guesses
from .referee.room_requests import RoomRequests
from .referee.routes import routes
from .rooms.house_bots import HouseBots
from .rooms.lobby import Lobby
from .rooms.services import RoomServices
from .settings import Settings
from .storage.store import Store

log = logging.getLogger(__name__)

_OWN_FILES = 32


class App:
    """Owns every part of one server. The caller closes the store."""

    def __init__(
        self, store: Store, clock: Clock, settings: Settings, rng: Random | None = None
    ) -> None:
        self._clock = clock
        self._settings = settings
        self._work, self._bot_news = Wakeup(), Wakeup()
        outbox, limiters = Outbox(self._work.set), Limiters(clock)
        self.players = players = Players(store)
        self.house_bots = house_bots = HouseBots(outbox, self._bot_news.set)
        # Deals and late players' moves must be beyond any client's guess.
        services = RoomServices(store, clock, settings, rng or SystemRandom(), outbox, house_bots)
        self.lobby = lobby = Lobby(services, players)
        guesses = Guesses(limiters.new(limits.WRONG_PASSWORDS))
        self.admission = Admission(settings, clock, outbox, players, house_bots, lobby, guesses)
        chat = limiters.new(limits.CHAT_LINES)
        rooms = RoomRequests(outbox, players, house_bots, lobby, guesses, chat)
        self.routes = routes(self.admission, rooms)
        self.referee = Referee(self.routes, self.admission, lobby, store, clock, outbox, limiters)

    async def serve(self, listeners: list[socket.socket]) -> None:
        """Runs until cancelled. The caller closes the listeners."""
        loop = EventLoop(self.referee, self._clock, self._work)
        host, port = listeners[0].getsockname()[:2]
        own = Address({EVERYWHERE: "127.0.0.1", "::": "::1"}.get(host, host), port)
        bots = BotProcess(self.house_bots, own, self._settings.password, self._bot_news.wait)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(loop.run)
            nursery.start_soon(bots.run)
            for listener in listeners:
                nursery.start_soon(accept_from, listener, loop, nursery)


def capacity(wanted: int) -> int:
    """How many of the wanted connections the system's limit on open files allows."""
    needed = wanted + limits.HOUSE_BOTS + NEWCOMERS + _OWN_FILES
    allowed = raise_descriptor_limit(needed)
    players = min(wanted, max(1, allowed - _OWN_FILES - min(allowed // 8, 200)))
    if players < wanted:
        log.warning("The system allows %d open files: room for %d players.", allowed, players)
    return players
