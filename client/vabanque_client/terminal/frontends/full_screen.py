"""This module implements the full-screen front end."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from prompt_toolkit.application import get_app_or_none
from prompt_toolkit.filters import Condition, has_completions
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import (
    AnyContainer,
    BufferControl,
    ConditionalContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    Window,
)
from prompt_toolkit.layout.processors import (
    AfterInput,
    BeforeInput,
    ConditionalProcessor,
    PasswordProcessor,
)
from prompt_toolkit.styles import Style
from prompt_toolkit.widgets import CompletionsToolbar

from vabanque_protocol.text import printable

from .. import theme
from ..shell import Output, Shell
from ..styled_text import Line
from . import layout
from .editor import LineEditor
from .guest import run_application
from .output import aligned_output, restore_title, save_title

_ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_PAGES = {"pageup": (0, -1), "pagedown": (0, 1)}
_SHORTCUTS = ("c-f", "c-n", "c-o", "c-r", "c-t")


class FullScreenOutput(Output):
    """This `Output` asks the running prompt_toolkit application to redraw."""

    def changed(self, shell: Shell) -> None:
        if app := get_app_or_none():
            app.invalidate()


class FullScreen(LineEditor):
    """The full-screen front end is a prompt_toolkit application with its layout and shortcuts."""

    def __init__(self, shell: Shell, unicode: bool, interrupt: Callable[[str], None]) -> None:
        super().__init__(shell, interrupt)
        self._unicode = unicode
        self._my_turn: bool | None = None
        self._app = self._application(
            self._layout(),
            style=Style.from_dict(theme.STYLES),
            full_screen=True,
            output=aligned_output(),
            after_render=lambda _: self._signal_turn(),
        )

    async def run(self) -> None:
        """Show the shell until cancelled, and always restore the terminal."""
        save_title(self._app.output)
        try:
            await run_application(self._app, self._shell.quit)
        finally:
            with suppress(OSError):
                restore_title(self._app.output)

    def _layout(self) -> Layout:
        shell = self._shell

        def body() -> StyleAndTextTuples:
            rows, width = self._app.output.get_size()
            lines = layout.above_input(shell, width, rows)
            return self._shown([part for row in lines for part in (*row, ("", "\n"))][:-1])

        def toolbar() -> StyleAndTextTuples:
            width = self._app.output.get_size().columns
            return self._shown(layout.toolbar(shell, width, bool(self._buffer.text)))

        def chosen() -> StyleAndTextTuples:
            text = "" if self._buffer.text or shell.top.selected.isdigit() else shell.top.selected
            if not text:
                return []
            return [("class:strong", printable(text)), ("class:faint", "  (Enter)")]

        hidden = ConditionalProcessor(PasswordProcessor(), Condition(lambda: shell.top.secret))
        typed = BufferControl(self._buffer, [hidden, BeforeInput("> "), AfterInput(chosen)])
        rows: list[AnyContainer] = [
            Window(FormattedTextControl(body)),
            # Never keep a scroll offset, which would hide the prompt after a long line.
            Window(typed, height=1, get_horizontal_scroll=lambda _: 0),
            ConditionalContainer(Window(FormattedTextControl(toolbar), height=1), ~has_completions),
            CompletionsToolbar(),
        ]
        return Layout(HSplit(rows), focused_element=typed)

    def _shown(self, parts: Line) -> StyleAndTextTuples:
        return [(style, text if self._unicode else theme.to_ascii(text)) for style, text in parts]

    def _bind_keys(self) -> None:
        """Bind the screen's keys for an empty line only, so that editing starts no rematch."""
        super()._bind_keys()
        shell, empty = self._shell, self._empty
        unused = empty | Condition(lambda: self._refused)
        for key, (down, right) in (_ARROWS | _PAGES).items():
            self._bind(key, partial(self._arrow, down, right), filter=unused if down else empty)
        for key in _SHORTCUTS:
            self._bind(key, partial(self._run_shortcut, key), filter=empty)
        asking = Condition(lambda: shell.top.takes_any_text)
        self._bind("?", lambda: shell.enter("?"), filter=unused & ~asking)

    def _arrow(self, down: int, right: int) -> None:
        self._clear()
        self._shell.top.arrow(down, right)

    def _enter(self) -> None:
        if self._shell.enter(self._buffer.text) or self._secret:
            self._clear()
        self._refused = bool(self._buffer.text)

    def _escape(self) -> None:
        if self._shell.top.takes_any_text:
            self._clear()
        if not self._run_shortcut("escape"):
            super()._escape()

    def _run_shortcut(self, key: str) -> bool:
        """Run the command that has this shortcut, and return whether there is one."""
        command = layout.shortcuts(self._shell, bool(self._buffer.text)).get(key)
        if command:
            self._shell.attempt(partial(command.run, ""))
        return command is not None

    @contextmanager
    def _terminal_restored(self) -> Iterator[None]:
        restore_title(self._app.output)
        yield
        save_title(self._app.output)
        self._my_turn = None  # so that the title is set again

    def _signal_turn(self) -> None:
        my_turn, output = self._shell.screen.my_turn, self._app.output
        if my_turn != self._my_turn:
            self._my_turn = my_turn
            output.set_title("Your turn - Vabanque" if my_turn else "Vabanque")
            if my_turn:
                output.bell()
            output.flush()
