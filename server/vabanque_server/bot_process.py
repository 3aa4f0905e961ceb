"""This module tells the subprocess that plays all house bots of each seat, by a JSON line."""

import json
from collections.abc import Awaitable, Callable

import trio
from attrs import field, frozen

from vabanque_protocol.wire.address import Address

from .child_process import ChildProcess
from .rooms.house_bots import HouseBots
from .rooms.seats import BotToken


@frozen
class BotProcess(ChildProcess):
    """This supervisor hands the house bots' process its tokens. It writes only heartbeats."""

    title = "The house bots' process"
    module = "vabanque_client.bots.house_process"
    silence = 6

    _house_bots: HouseBots
    _address: Address
    _password: str = field(repr=False)
    _wait_for_news: Callable[[], Awaitable[None]]  # returns when the tokens have changed

    async def wait_until_needed(self) -> None:
        while not self._house_bots.needed:
            await self._wait_for_news()

    async def write_to(self, stdin: trio.abc.SendStream) -> None:
        greeting = {"address": str(self._address), "password": self._password}
        news = self._house_bots.new_tokens
        news.update(self._house_bots.tokens)  # a new process knows none
        await stdin.send_all(f"{json.dumps(greeting)}\n".encode())
        while True:
            lines = "".join(map(_line, news.values()))
            news.clear()
            if lines:
                await stdin.send_all(lines.encode())
            await self._wait_for_news()


def _line(token: BotToken) -> str:
    # All ladder games share one turn at thinking, so that they hardly delay those of people.
    payer = "ladder" if token.is_ladder else token.address
    seat = {"token": token.secret, "strategy": token.strategy, "payer": payer}
    return f"{json.dumps(seat)}\n"
