"""The line-by-line front end, for screen readers and pipes."""

import sys
from collections.abc import Callable

import trio

from vabanque_protocol.text import printable
from vabanque_system import streams

from .. import theme
from ..screens.base import Command, Screen
from ..shell import LONGEST_LINE, Output, Shell
from ..styled_text import text_of


class PlainOutput(Output):
    """Owns standard output, and remembers what it last described so as not to repeat it."""

    def __init__(self, unicode: bool) -> None:
        self._unicode = unicode
        self._moment: object = None
        self._change = trio.Event()

    def changed(self, shell: Shell) -> None:
        self._change.set()
        if shell.page:
            page, shell.page = shell.page, None
            self._print(*page.describe())
        moment = shell.screen.moment()
        if moment is not None and moment != self._moment:
            self._moment = moment
            self._describe(shell.screen)

    def echo(self, text: str) -> None:
        self._print(text)

    def commands(self, shell: Shell) -> list[Command]:
        return [
            Command("board", "describes the screen again", lambda _: self._describe(shell.screen))
        ]

    async def wait_for_change(self) -> None:
        self._change = trio.Event()
        await self._change.wait()

    def _describe(self, screen: Screen) -> None:
        bell = "\a" if screen.my_turn and streams.is_terminal(sys.stdout) else ""
        clock = screen.corner() if screen.my_turn else ""
        title = ", ".join(filter(None, [screen.title().replace(" ·", ","), clock]))
        print(bell)
        self._print(f"{title}.", *screen.describe(), text_of(screen.prompt()))

    def _print(self, *lines: str) -> None:
        for text in map(printable, filter(None, lines)):
            print(text if self._unicode else theme.to_ascii(text), flush=True)


class Plain:
    """Owns standard input, and gives each line to the shell once it is ready for one."""

    def __init__(self, shell: Shell, output: PlainOutput, busy: Callable[[], bool]) -> None:
        self._shell = shell
        self._output = output
        self._busy = busy
        self._unread = b""

    async def run(self) -> None:
        shell = self._shell
        while True:
            await self._settle("")
            shell.changed()
            typed = await self._read_line()
            await self._settle(typed or "")
            failure = shell.screen.stops_pipe(typed or "")
            if typed is None or (failure and not streams.is_terminal(sys.stdin)):
                shell.quit(failure)
                return
            if not shell.enter(typed):
                self._output.echo(text_of(shell.screen.prompt()))

    async def _settle(self, typed: str) -> None:
        """A pipe's lines come all at once, so each waits for what the last one set off."""
        piped = not streams.is_terminal(sys.stdin)
        while self._busy() or (piped and not self._shell.screen.is_ready_for(typed)):
            await self._output.wait_for_change()

    async def _read_line(self) -> str | None:
        while b"\n" not in self._unread:
            data = await trio.to_thread.run_sync(streams.read, abandon_on_cancel=True)
            if not data and not self._unread:
                return None
            self._unread = self._unread[: 8 * LONGEST_LINE] + (data or b"\n")
        typed, _, self._unread = self._unread.partition(b"\n")
        return typed.decode(sys.stdin.encoding, "replace").strip("\r\ufeff")
