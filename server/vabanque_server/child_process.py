"""This module supervises a child process, which it starts on first need and replaces if it fails.

The child exits when its standard input closes. Any output shows that it is alive, so an idle one
writes a heartbeat every second.
"""

import logging
import subprocess
import sys
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any, ClassVar

import trio

from vabanque_protocol.errors import Refusal

log = logging.getLogger(__name__)

_LONGEST_WAIT = 10
_SILENCE_AT_START = 30  # the first heartbeat must wait for imports from a cold disk

# A group of its own, so that the host's Ctrl-C reaches the server alone.
_OPTIONS: dict[str, Any]
if sys.platform == "win32":
    _OPTIONS = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    _OPTIONS["creationflags"] |= subprocess.BELOW_NORMAL_PRIORITY_CLASS
else:
    # Not a session: Linux may share the CPU evenly between those, whatever their priority.
    _OPTIONS = {"process_group": 0}


class ChildProcess(ABC):
    """This supervisor runs a module as a subprocess. A subclass says what passes between them."""

    title: ClassVar[str]  # for the log
    module: ClassVar[str]
    silence: ClassVar[int]  # the seconds without output that mean a hang

    @abstractmethod
    async def wait_until_needed(self) -> None: ...

    @abstractmethod
    async def write_to(self, stdin: trio.abc.SendStream) -> None:
        """Send a new child its work, until cancelled."""

    def receive(self, output: bytes) -> None:  # noqa: B027
        """Handle the child's output, or raise `Refusal` to have the child replaced."""

    def note_failure(self) -> None:  # noqa: B027
        """Handle the loss of a child, or the failure to start one."""

    async def run(self) -> None:
        await self.wait_until_needed()
        wait = 0.1
        while True:
            began = trio.current_time()
            try:
                outcome = await self._run_once()
            except OSError as error:
                outcome = f"did not start ({error.strerror})"
            lasted = trio.current_time() - began > _LONGEST_WAIT
            wait = 0.1 if lasted else min(2 * wait, _LONGEST_WAIT)
            log.warning("%s %s. Starting it again.", self.title, outcome)
            self.note_failure()
            await trio.sleep(wait)

    async def _run_once(self) -> str:
        """Run the process until it fails, and describe how it ended."""
        command = (
            sys.executable,
            "-P",
            "-m",
            self.module,
        )  # -P: no imports from the working folder
        process = await trio.lowlevel.open_process(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **_OPTIONS
        )
        assert process.stdin and process.stdout
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._write_until_broken, process.stdin)
                fault = await self._listen(process.stdout)
                nursery.cancel_scope.cancel()
            with trio.move_on_after(0.5):  # its pipe closes a moment before it is gone
                await process.wait()
            status = process.returncode
            return f"{fault}, and was killed" if status is None else f"stopped with status {status}"
        finally:
            process.kill()
            with trio.CancelScope(shield=True):
                await process.stdin.aclose()
                await process.stdout.aclose()
                await process.wait()

    async def _write_until_broken(self, stdin: trio.abc.SendStream) -> None:
        with suppress(trio.BrokenResourceError):
            await self.write_to(stdin)

    async def _listen(self, stdout: trio.abc.ReceiveStream) -> str:
        """Pass the child's output on until it ends or is at fault. Return the fault."""
        # Waits are counted, not the clock read, so that a sleep of the whole machine costs one.
        waits_left = _SILENCE_AT_START
        while waits_left:
            waits_left -= 1
            with trio.move_on_after(1):
                if not (output := await stdout.receive_some()):
                    break
                try:
                    self.receive(bytes(output))
                except Refusal:
                    return "wrote something unreadable"
                waits_left = self.silence
        return "hung"
