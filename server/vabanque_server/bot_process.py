"""This module supervises the subprocess that plays all house bots.

The child is told of each seat by a JSON line on its standard input, and exits when that closes. It
writes a heartbeat to its standard output every second.
"""

import json
import logging
import subprocess
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import trio
from attrs import field, frozen

from vabanque_protocol.wire.address import Address

from .rooms.house_bots import HouseBots
from .rooms.seats import BotToken

log = logging.getLogger(__name__)

# -P keeps the working folder off the import path.
_COMMAND = (sys.executable, "-P", "-m", "vabanque_client.bots.house_process")
_LONGEST_WAIT = 10
# Seconds without a heartbeat that mean a hang. The first must wait for imports from a cold disk.
_SILENCE, _SILENCE_AT_START = 6, 30

# A group of its own, so that the host's Ctrl-C reaches the server alone.
_OPTIONS: dict[str, Any]
if sys.platform == "win32":
    _OPTIONS = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    _OPTIONS["creationflags"] |= subprocess.BELOW_NORMAL_PRIORITY_CLASS
else:
    # Not a session: Linux may share the CPU evenly between those, whatever their priority.
    _OPTIONS = {"process_group": 0}


@frozen
class BotProcess:
    """This supervisor starts the house bots' process, and restarts it if it dies or hangs."""

    _house_bots: HouseBots
    _address: Address
    _password: str = field(repr=False)
    _wait_for_news: Callable[[], Awaitable[None]]  # returns when the tokens have changed

    async def run(self) -> None:
        while not self._house_bots.needed:
            await self._wait_for_news()
        wait = 0.1
        while True:
            began = trio.current_time()
            try:
                outcome = await self._run_once()
            except OSError as error:
                outcome = f"did not start ({error.strerror})"
            lasted = trio.current_time() - began > _LONGEST_WAIT
            wait = 0.1 if lasted else min(2 * wait, _LONGEST_WAIT)
            log.warning("The house bots' process %s. Starting it again.", outcome)
            await trio.sleep(wait)

    async def _run_once(self) -> str:
        """Run the process until it fails, and describe how it ended."""
        process = await trio.lowlevel.open_process(
            _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **_OPTIONS
        )
        assert process.stdin and process.stdout
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._hand_out_tokens, process.stdin)
                await _listen_until_silent(process.stdout)
                nursery.cancel_scope.cancel()
            with trio.move_on_after(0.5):  # its pipe closes a moment before it is gone
                await process.wait()
            status = process.returncode
            return "hung, and was killed" if status is None else f"stopped with status {status}"
        finally:
            process.kill()
            with trio.CancelScope(shield=True):
                await process.stdin.aclose()
                await process.stdout.aclose()
                await process.wait()

    async def _hand_out_tokens(self, stdin: trio.abc.SendStream) -> None:
        greeting = {"address": str(self._address), "password": self._password}
        news = self._house_bots.new_tokens
        news.update(self._house_bots.tokens)  # a new process knows none
        with suppress(trio.BrokenResourceError):
            await stdin.send_all(f"{json.dumps(greeting)}\n".encode())
            while True:
                lines = "".join(map(_line, news.values()))
                news.clear()
                if lines:
                    await stdin.send_all(lines.encode())
                await self._wait_for_news()


def _line(token: BotToken) -> str:
    seat = {"token": token.secret, "strategy": token.strategy, "payer": token.address}
    return f"{json.dumps(seat)}\n"


async def _listen_until_silent(heartbeats: trio.abc.ReceiveStream) -> None:
    # Waits are counted, not the clock read, so that a sleep of the whole machine costs only one.
    waits_left = _SILENCE_AT_START
    while waits_left:
        waits_left -= 1
        with trio.move_on_after(1):
            if not await heartbeats.receive_some():
                return
            waits_left = _SILENCE
