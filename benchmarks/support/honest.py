"""This module is the honest side of `fairness.py`: full-speed games, and a clock nobody answers."""

import selectors
import time
from collections.abc import Callable

from support.rig import Client, Message, close_all

TABLES = 50
TURN_MS = 1000
GRACE_MS = 50  # PROTOCOL.md, "Clocks and absence"


class Honest:
    """This runs the honest players of a scenario, and records the delays that they saw.

    It never blocks on one reply, since that would delay its reading of the others.
    """

    def __init__(self, port: int, source: str) -> None:
        self.begun = 0
        self.ended = 0
        self.waits: list[float] = []  # seconds from a move to the next `turn`
        self.late = 0.0  # seconds, of the worst time-out
        self.faults: set[str] = set()
        tables = [[Client(port, source=source) for _ in range(4)] for _ in range(TABLES + 1)]
        self._clients = [client for table in tables for client in table]
        self._guests = {table[0]: table[1:] for table in tables}
        self._timed, *self._hosts = self._guests
        self._moved: dict[str, float] = {}
        self._ticked: float | None = None

    def play(self, seconds: float, overtime: float, tick: Callable[[], None]) -> None:
        """Begin waves of games for `seconds`. The last of them has `overtime` more to end."""
        last_wave = time.monotonic() + seconds
        try:
            self._play(last_wave, last_wave + overtime, tick)
        except OSError:
            self.faults.add("an honest player was dropped")
        # What has not come by now has taken at least this long.
        now = time.monotonic()
        self.waits += [now - moved for moved in self._moved.values()]
        self._time_clock(now)
        close_all(self._clients)

    def _play(self, last_wave: float, deadline: float, tick: Callable[[], None]) -> None:
        self._timed.send(
            type="create", game="riffifi", players=4, options={"rounds": 20}, turn_ms=TURN_MS
        )
        with selectors.DefaultSelector() as selector:
            for client in self._clients:
                selector.register(client.socket, selectors.EVENT_READ, client)
            while (now := time.monotonic()) < deadline:
                if self.ended == self.begun:
                    if now > last_wave:
                        break
                    self._begin_wave()
                for key, _ in selector.select(0.01):
                    key.data.fill()
                    for message in key.data.buffered():
                        self._handle(key.data, message)
                tick()
        if self._ticked is None:
            self.faults.add("the timed game never began")

    def _begin_wave(self) -> None:
        self.begun += TABLES
        for host in self._hosts:
            host.send(type="create", game="vabanque", players=4)

    def _handle(self, client: Client, message: Message) -> None:
        kind, now = message["type"], time.monotonic()
        if kind == "error":
            self.faults.add(f"an honest player got {message['code']}")
        elif kind == "joined" and client in self._guests:
            client.room = message["room"]
            for guest in self._guests[client]:
                guest.send(type="join", room=client.room)
        elif kind == "turn" and message["room"] == self._timed.room:
            self._time_clock(now)
        elif kind == "turn":
            if moved := self._moved.get(message["room"]):
                self.waits.append(now - moved)
            self._moved[message["room"]] = now
            client.answer(message)
        elif kind == "game_over" and client in self._guests:
            self._moved.pop(message["room"], None)
            self.ended += message["reason"] == "finished"

    def _time_clock(self, now: float) -> None:
        if self._ticked is not None:
            self.late = max(self.late, now - self._ticked - (TURN_MS + GRACE_MS) / 1000)
        self._ticked = now
