"""Runs the one process that plays all house seats, and starts it again if it dies.

It is told of each seat by a JSON line on its standard input, and exits when that closes.
"""

import json
import logging
import subprocess
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

import trio

from vabanque_protocol.wire.address import Address

from .rooms.house_bots import HouseBots

log = logging.getLogger(__name__)

# -P keeps the working folder off the import path.
_COMMAND = (sys.executable, "-P", "-m", "vabanque_client.bots.house_process")
_LONGEST_WAIT = 10


class BotProcess:
    """Owns the child process. `wait_for_news` returns when the house bots' tokens have changed."""

    def __init__(
        self,
        house_bots: HouseBots,
        address: Address,
        password: str,
        wait_for_news: Callable[[], Awaitable[None]],
    ) -> None:
        self._house_bots = house_bots
        self._greeting = {"address": str(address), "password": password}
        self._wait_for_news = wait_for_news

    async def run(self) -> None:
        while not self._house_bots.needed:
            await self._wait_for_news()
        wait = 0.1
        while True:
            began = trio.current_time()
            try:
                outcome = f"stopped with status {await self._run_once()}"
            except OSError as error:
                outcome = f"did not start ({error.strerror})"
            lasted = trio.current_time() - began > _LONGEST_WAIT
            wait = 0.1 if lasted else min(2 * wait, _LONGEST_WAIT)
            log.warning("The house bots' process %s. Starting it again.", outcome)
            await trio.sleep(wait)

    async def _run_once(self) -> int:
        # In a session of its own, so that the host's Ctrl-C reaches the server alone.
        process = await trio.lowlevel.open_process(
            _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True
        )
        assert process.stdin
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._hand_out_tokens, process.stdin)
                status = await process.wait()
                nursery.cancel_scope.cancel()
            return status
        finally:
            process.kill()
            with trio.CancelScope(shield=True):
                await process.stdin.aclose()
                await process.wait()

    async def _hand_out_tokens(self, stdin: trio.abc.SendStream) -> None:
        lines, handed = [self._greeting], set[str]()
        with suppress(trio.BrokenResourceError):
            while True:
                tokens = self._house_bots.tokens
                lines += [
                    {"token": token, "strategy": tokens[token].strategy}
                    for token in tokens.keys() - handed
                ]
                handed = set(tokens)
                await stdin.send_all("".join(f"{json.dumps(line)}\n" for line in lines).encode())
                lines = []
                await self._wait_for_news()
