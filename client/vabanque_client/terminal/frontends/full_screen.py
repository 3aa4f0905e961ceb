"""The full-screen front end: prompt_toolkit, with Trio as a guest in its asyncio loop.

Both run on one thread, so a key handler may call into Trio's world directly.
"""

import asyncio
import contextvars
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import trio
from prompt_toolkit import Application
from prompt_toolkit.application import get_app_or_none
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, has_completions
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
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

from vabanque_protocol.text import fold, has_control, printable

from .. import theme
from ..boards.base import squashed
from ..shell import LONGEST_LINE, Output, Shell
from ..styled_text import Line
from . import layout
from .output import aligned_output, restore_title, save_title

_ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_PAGES = {"pageup": (0, -1), "pagedown": (0, 1)}
_SHORT_CUTS = ("escape", "c-f", "c-n", "c-o", "c-r", "c-t")


class FullScreenOutput(Output):
    """Asks the running application, if there is one, to draw again. It owns nothing."""

    def changed(self, shell: Shell) -> None:
        if app := get_app_or_none():
            app.invalidate()


class FullScreen(Completer):
    """Owns the prompt_toolkit application: its layout, its keys and the line being typed."""

    def __init__(self, shell: Shell, unicode: bool, interrupt: Callable[[], None]) -> None:
        self._interrupt = interrupt
        self._shell = shell
        self._unicode = unicode
        self._my_turn: bool | None = None
        self._refused: Document | None = None
        self._buffer = Buffer(
            completer=self,
            complete_while_typing=True,
            multiline=False,
            on_text_changed=self._forget_refusal,
        )
        self._app: Application[None] = Application(
            self._layout(),
            Style.from_dict(theme.STYLES),
            key_bindings=self._keys(),
            full_screen=True,
            output=aligned_output(),
            after_render=lambda _: self._signal_turn(),
        )
        self._app.ttimeoutlen = 0.05

    async def run(self) -> None:
        """Shows the shell until cancelled, and always gives the terminal back as it was."""
        loop, app = asyncio.get_running_loop(), self._app
        errors: list[BaseException] = []
        done = trio.Event()

        def fail(_: object, context: dict[str, Any]) -> None:
            errors.append(context.get("exception") or RuntimeError(context["message"]))
            self._shell.quit()

        async def show() -> None:
            try:
                await app.run_async(set_exception_handler=False)
            except EOFError:
                self._shell.quit()
            except Exception as error:
                fail(loop, {"exception": error})

        loop.set_exception_handler(fail)
        save_title(app.output)
        # Created here, the task would inherit Trio's context.
        task = loop.create_task(show(), context=contextvars.Context())
        task.add_done_callback(lambda _: done.set())
        try:
            await done.wait()
        finally:
            if app.is_running and not app.is_done:
                app.exit()
            else:
                task.cancel()
            with trio.CancelScope(shield=True):
                await done.wait()
            with suppress(OSError):
                app.renderer.reset()  # if the very first drawing failed, nothing else has
                restore_title(app.output)
            if errors:
                raise errors[0]

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterable[Completion]:
        shell, typed = self._shell, document.text
        if shell.top.takes_any_text or not typed.strip():
            return
        words = [f"{c.word} " if c.needs_argument else c.word for c in shell.commands()]
        for text in dict.fromkeys([*shell.screen.completions(), *words]):
            if squashed(text).startswith(squashed(typed)) and fold(text) != fold(typed):
                yield Completion(printable(text), -len(typed))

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
            # Or it would stay scrolled after a long line, with the prompt's mark out of view.
            Window(typed, height=1, get_horizontal_scroll=lambda _: 0),
            ConditionalContainer(Window(FormattedTextControl(toolbar), height=1), ~has_completions),
            CompletionsToolbar(),
        ]
        return Layout(HSplit(rows), focused_element=typed)

    def _shown(self, parts: Line) -> StyleAndTextTuples:
        return [(style, text if self._unicode else theme.to_ascii(text)) for style, text in parts]

    def _keys(self) -> KeyBindings:
        keys, shell, buffer = KeyBindings(), self._shell, self._buffer
        refused = Condition(lambda: self._refused is not None and buffer.document == self._refused)
        empty = Condition(lambda: not buffer.text)

        def bind(key: str, action: Callable[[], object], **more: Any) -> None:
            def handle(_: KeyPressEvent) -> None:
                action()

            keys.add(key, **more)(handle)

        for key, (down, right) in (_ARROWS | _PAGES).items():
            bind(key, partial(self._arrow, down, right), filter=empty | refused if down else empty)
        for key in _SHORT_CUTS:
            bind(key, partial(self._short_cut, key), eager=True)
        bind("enter", self._enter)
        bind("c-u", buffer.reset)
        bind("c-c", self._interrupt)
        bind("<sigint>", self._interrupt)
        asking = Condition(lambda: shell.top.takes_any_text)
        bind("?", lambda: shell.enter("?"), filter=(empty | refused) & ~asking)

        @keys.add("<any>", filter=refused)
        def _(event: KeyPressEvent) -> None:
            """A refused line stays to be corrected, but a new word starts a new line."""
            if event.data.isalnum() and not buffer.text.endswith(" "):
                buffer.reset()
            if not has_control(event.data):
                buffer.insert_text(event.data)

        @keys.add("<bracketed-paste>")
        def _(event: KeyPressEvent) -> None:
            buffer.insert_text(printable(" ".join(event.data.split()))[: LONGEST_LINE + 1])

        return keys

    def _forget_refusal(self, _: Buffer) -> None:
        self._refused = None

    def _arrow(self, down: int, right: int) -> None:
        self._buffer.reset()
        self._shell.top.arrow(down, right)

    def _enter(self) -> None:
        buffer = self._buffer
        buffer.complete_state = None
        if self._shell.enter(buffer.text) or self._shell.top.secret:
            buffer.reset()
        self._refused = buffer.document if buffer.text else None

    def _short_cut(self, key: str) -> None:
        shell = self._shell
        if command := next((c for c in shell.commands() if c.key == key), None):
            if shell.top.takes_any_text:
                self._buffer.reset()  # or half a password would show on the next screen
            shell.attempt(lambda: command.run(""))

    def _signal_turn(self) -> None:
        my_turn, output = self._shell.screen.my_turn, self._app.output
        if my_turn != self._my_turn:
            self._my_turn = my_turn
            output.set_title("Your turn - Vabanque" if my_turn else "Vabanque")
            if my_turn:
                output.bell()
            output.flush()


def run_as_guest(main: Callable[[], Awaitable[None]]) -> None:
    """`trio.run`, but inside an asyncio loop."""

    async def host() -> None:
        loop = asyncio.get_running_loop()
        outcome: asyncio.Future[Any] = loop.create_future()
        trio.lowlevel.start_guest_run(
            main,
            run_sync_soon_threadsafe=loop.call_soon_threadsafe,
            run_sync_soon_not_threadsafe=loop.call_soon,
            done_callback=outcome.set_result,
            host_uses_signal_set_wakeup_fd=True,
        )
        (await outcome).unwrap()

    asyncio.run(host())
