"""This module gives the plain front end on a terminal the full screen's line-editing keys."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

import trio
from prompt_toolkit.layout import BufferControl, Layout, Window
from prompt_toolkit.output import DummyOutput

from ..shell import Shell
from .editor import LineEditor
from .guest import run_application
from .plain import PlainOutput, feed_shell


class PlainEditor(LineEditor):
    """This plain front end has line editing. It lets prompt_toolkit read keys, but not draw."""

    def __init__(
        self,
        shell: Shell,
        output: PlainOutput,
        busy: Callable[[], bool],
        interrupt: Callable[[str], None],
    ) -> None:
        super().__init__(shell, interrupt)
        self._output = output
        self._busy = busy
        self._send, self._lines = trio.open_memory_channel[str](math.inf)
        layout = Layout(Window(BufferControl(self._buffer)))
        self._app = self._application(layout, output=DummyOutput())
        self._app.after_render += lambda _: self._show()

    async def run(self) -> None:
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(run_application, self._app, self._shell.quit)
                await feed_shell(self._shell, self._output, self._busy, self._lines.receive)
        finally:
            self._clear()
            self._show()

    def _enter(self) -> None:
        self._output.typed_line.end(self._visible_text())
        self._send.send_nowait(self._buffer.text)
        self._clear()

    def _terminal_restored(self) -> AbstractContextManager[None]:
        return self._output.typed_line.hidden()

    def _show(self) -> None:
        with suppress(OSError):  # the terminal is gone, as the input will show
            self._output.typed_line.show(self._visible_text(), self._buffer.cursor_position)

    def _visible_text(self) -> str:
        text = self._buffer.text
        return "*" * len(text) if self._secret else text
