"""The plain front end works line by line, for screen readers and pipes."""

import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress

import trio
from attrs import define, field

from vabanque_protocol.text import printable
from vabanque_system import qr, streams

from .. import theme
from ..screens.base import Command, Screen
from ..screens.qr_code import QrPage
from ..shell import LONGEST_LINE, Output, Shell
from ..styled_text import text_of
from .escapes import without_keys
from .typed_line import TypedLine


class PlainOutput(Output):
    """This `Output` prints lines, and describes a screen again only when it has changed."""

    def __init__(self, unicode: bool) -> None:
        self.typed_line = TypedLine()
        self._unicode = unicode
        self._content_key: object = None
        self._change = trio.Event()

    def changed(self, shell: Shell) -> None:
        self._change.set()
        if shell.page:
            page, shell.page = shell.page, None
            if isinstance(page, QrPage):
                self._print_code(page.url)
            self._print(*page.describe())
        content_key = shell.screen.content_key()
        if content_key is not None and content_key != self._content_key:
            self._content_key = content_key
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
        heading = title if title.endswith("?") else f"{title}."
        with self.typed_line.hidden():
            print(bell)
            self._print(heading, *screen.describe(), text_of(screen.prompt()))

    def _print_code(self, url: str) -> None:
        rows = qr.printable_rows(url, self._unicode) or ["A QR code cannot be drawn here."]
        with self.typed_line.hidden():
            print(*rows, sep="\n", flush=True)

    def _print(self, *lines: str) -> None:
        with self.typed_line.hidden():
            for text in map(printable, filter(None, lines)):
                print(text if self._unicode else theme.to_ascii(text), flush=True)


async def feed_shell(
    shell: Shell,
    output: PlainOutput,
    busy: Callable[[], bool],
    read_line: Callable[[], Awaitable[str | None]],
) -> None:
    """Pass each line to the shell when it is ready, until `read_line` returns None."""

    async def settle(typed: str) -> None:
        """Wait for the previous line's effects, since a pipe's lines arrive all at once."""
        while busy() or (shell.piped and not shell.screen.is_ready_for(typed)):
            await output.wait_for_change()

    while True:
        await settle("")
        shell.changed()
        typed = await read_line()
        await settle(typed or "")
        failure = shell.screen.pipe_error(typed or "")
        if typed is None or (failure and shell.piped):
            shell.quit(failure)
            return
        if not shell.enter(typed):
            output.echo(text_of(shell.screen.prompt()))


@define(eq=False)
class PlainReader:
    """This plain front end reads input that arrives in whole lines: a pipe, or a dumb terminal."""

    _shell: Shell
    _output: PlainOutput
    _busy: Callable[[], bool]
    _interrupt: Callable[[str], None]
    _unread: bytes = field(default=b"", init=False)

    async def run(self) -> None:
        await feed_shell(self._shell, self._output, self._busy, self._read_line)

    async def _read_line(self) -> str | None:
        while b"\n" not in self._unread:
            with _without_echo() if self._shell.screen.secret else nullcontext():
                data = await trio.to_thread.run_sync(streams.read, abandon_on_cancel=True)
            if data:
                self._unread = self._unread[: 8 * LONGEST_LINE] + data
            elif streams.is_terminal(sys.stdin):  # Ctrl-D, after which more can come
                if not self._unread:
                    self._interrupt("Ctrl-D")
            elif self._unread:
                self._unread += b"\n"
            else:
                return None
        data, _, self._unread = self._unread.partition(b"\n")
        typed = data.decode(sys.stdin.encoding, "replace").strip("\r\ufeff")
        return without_keys(typed) if streams.is_terminal(sys.stdin) else typed


@contextmanager
def _without_echo() -> Iterator[None]:
    """Turn the terminal's echo off. This does nothing on Windows, or without a terminal."""
    if sys.platform == "win32" or not streams.is_terminal(sys.stdin):
        yield
    else:
        import termios

        before, quiet = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
        quiet[3] = quiet[3] & ~termios.ECHO | termios.ECHONL  # the local modes; Enter still shows
        termios.tcsetattr(sys.stdin, termios.TCSANOW, quiet)
        try:
            yield
        finally:
            with suppress(termios.error):  # the terminal has hung up
                termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
