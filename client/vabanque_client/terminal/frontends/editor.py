"""This module defines the line editor and its key bindings."""

import os
import re
import signal
import sys
from abc import abstractmethod
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import partial
from itertools import islice
from typing import Any

from prompt_toolkit import Application
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.buffer import Buffer, CompletionState
from prompt_toolkit.clipboard import InMemoryClipboard
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPress, KeyPressEvent
from prompt_toolkit.key_binding.bindings.named_commands import get_by_name
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout

from vabanque_protocol.text import fold, has_control, printable

from ..boards.base import squashed
from ..shell import LONGEST_LINE, Shell
from .escapes import AFTER_ESCAPE

# By readline's names.
_EDITS = {
    "beginning-of-line": ["home", "c-a"],
    "end-of-line": ["end", "c-e"],
    "backward-char": ["left", "c-b"],
    "forward-char": ["right", "c-f"],
    "backward-word": ["c-left"],
    "forward-word": ["c-right"],
    "backward-delete-char": ["backspace"],
    "delete-char": ["delete", "c-d"],
    "kill-line": ["c-k"],
    "kill-word": ["c-delete"],
    "unix-line-discard": ["c-u"],
    "unix-word-rubout": ["c-w"],
    "yank": ["c-y"],
    "transpose-chars": ["c-t"],
    "clear-screen": ["c-l"],
}
_ALT_EDITS: dict[str, str] = {
    "b": "backward-word",
    Keys.Left: "backward-word",
    "f": "forward-word",
    Keys.Right: "forward-word",
    Keys.Backspace: "backward-kill-word",
    "d": "kill-word",
    "c": "capitalize-word",
    "l": "downcase-word",
    "u": "uppercase-word",
}
_LONGEST_SEQUENCE = 256
_ESCAPE_TIME = 0.05  # an Escape that nothing follows so soon is the Esc key


class LineEditor(Completer):
    """This base class gives interactive front ends line editing, history and readline's keys."""

    def __init__(self, shell: Shell, interrupt: Callable[[str], None]) -> None:
        self._shell = shell
        self._interrupt = interrupt
        self._buffer = Buffer(completer=self, complete_while_typing=True, multiline=False)
        self._clipboard = InMemoryClipboard(max_size=1)
        self._keys = KeyBindings()
        self._empty = Condition(lambda: not self._buffer.text)
        self._secret = False
        self._refused = False  # the line is one that the shell refused, and is not yet touched
        self._steps_back, self._draft = 0, ""  # in the history, and what was typed before
        self._bind_keys()

    @abstractmethod
    def _enter(self) -> None: ...

    @abstractmethod
    def _terminal_restored(self) -> AbstractContextManager[None]:
        """Return a context manager that restores the terminal between Ctrl-Z and `fg`."""

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterable[Completion]:
        shell, typed = self._shell, document.text
        if shell.top.takes_any_text or not typed.strip() or not document.is_cursor_at_the_end:
            return
        words = [f"{c.word} " if c.needs_argument else c.word for c in shell.commands()]
        for text in dict.fromkeys([*shell.screen.completions(), *words]):
            if squashed(text).startswith(squashed(typed)) and fold(text) != fold(typed):
                yield Completion(printable(text), -len(typed))

    def _application(self, layout: Layout, **more: Any) -> Application[None]:
        app: Application[None] = Application(
            layout, key_bindings=self._keys, clipboard=self._clipboard, **more
        )
        app.ttimeoutlen = _ESCAPE_TIME
        app.before_render += lambda _: self._forget_password()
        app.key_processor.before_key_press += lambda _: self._forget_password()
        return app

    def _bind(self, key: str, action: Callable[[], object], **more: Any) -> None:
        """Bind a key. If several of its bindings pass their filters, the last one runs."""

        def handle(_: KeyPressEvent) -> None:
            action()

        self._keys.add(key, eager=True, **more)(handle)

    def _bind_keys(self) -> None:
        # Being eager, `<any>` also keeps prompt_toolkit's own bindings from every other key.
        add, bind = partial(self._keys.add, eager=True), self._bind
        add("<any>", save_before=lambda event: not event.is_repeat)(self._type)
        add("<bracketed-paste>")(self._paste)
        add("escape")(self._escape_or_alt)
        add("c-_", save_before=lambda _: False)(partial(self._edit, "undo"))
        for name, keys in _EDITS.items():
            for key in keys:
                add(key)(partial(self._edit, name))
        for key, steps in {"up": 1, "c-p": 1, "down": -1, "c-n": -1}.items():
            bind(key, partial(self._recall, steps))
        bind("tab", partial(self._complete, self._buffer.complete_next))
        bind("s-tab", partial(self._complete, self._buffer.complete_previous))
        bind("c-g", self._buffer.cancel_completion)
        for key in ("enter", "c-j"):
            add(key)(self._end_line)
        bind("c-c", self._clear)
        bind("c-c", partial(self._interrupt, "Ctrl-C"), filter=self._empty)
        bind("c-d", partial(self._interrupt, "Ctrl-D"), filter=self._empty)
        if sys.platform == "win32":  # there, Ctrl-Z means end of input
            bind("c-z", partial(self._interrupt, "Ctrl-Z"), filter=self._empty)
        else:
            bind("c-z", partial(run_in_terminal, self._suspend))

    def _type(self, event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        if isinstance(key, Keys) or has_control(key):
            return
        # A refused line stays to be corrected, but a new word starts a new line.
        if self._refused and key.isalnum() and not self._buffer.text.endswith(" "):
            self._clear()
        self._insert(key)

    def _paste(self, event: KeyPressEvent) -> None:
        """Insert pasted text as one line, which only Enter sends."""
        text = re.sub(r"[\r\n\t]+", " ", event.data.strip("\r\n"))
        self._insert(printable(text))

    def _insert(self, text: str) -> None:
        self._refused = False
        # One more than the most, so that the shell refuses the line rather than take a part.
        if text := text[: max(0, LONGEST_LINE + 1 - len(self._buffer.text))]:
            self._buffer.insert_text(text)

    def _edit(self, name: str, event: KeyPressEvent) -> None:
        self._refused = False
        get_by_name(name).call(event)

    def _escape_or_alt(self, event: KeyPressEvent) -> None:
        """Tell the Esc key, which arrives alone, from an escape sequence such as Alt-B."""
        waiting = event.key_processor.input_queue
        rest = AFTER_ESCAPE.match("".join(map(_character, islice(waiting, _LONGEST_SEQUENCE))))
        if not rest:
            self._escape()
            return
        keys = [waiting.popleft().key for _ in rest[0]]
        if len(keys) == 1 and (name := _ALT_EDITS.get(keys[0]) or _ALT_EDITS.get(keys[0].lower())):
            self._edit(name, event)

    def _escape(self) -> None:
        if self._buffer.text:
            self._clipboard.set_text(self._buffer.text)
            self._clear()

    def _end_line(self, event: KeyPressEvent) -> None:
        waiting = event.key_processor.input_queue
        if event.data == "\r" and waiting and waiting[0].key == Keys.ControlJ:
            waiting.popleft()  # a pasted CRLF is one Enter
        self._buffer.complete_state = None
        self._enter()

    def _complete(self, step: Callable[[], None]) -> None:
        self._refused, buffer = False, self._buffer
        # At once, since the search that typing starts may not have run yet.
        if not buffer.complete_state and (
            found := list(self.get_completions(buffer.document, CompleteEvent()))
        ):
            buffer.complete_state = CompletionState(buffer.document, found)
        step()

    def _recall(self, steps: int) -> None:
        history, wanted = self._shell.history, self._steps_back + steps
        if 0 <= wanted <= len(history) and not self._shell.top.takes_any_text:
            if not self._steps_back:
                self._draft = self._buffer.text
            self._steps_back, self._refused = wanted, False
            self._buffer.reset(Document(history[-wanted] if wanted else self._draft))

    def _clear(self) -> None:
        self._buffer.reset()
        self._refused, self._steps_back, self._draft = False, 0, ""

    def _forget_password(self) -> None:
        """Clear a half-typed password, so that neither the next screen nor Ctrl-Y shows it."""
        was_secret, self._secret = self._secret, self._shell.top.secret
        if was_secret and not self._secret:
            self._clear()
            self._clipboard.set_text("")

    def _suspend(self) -> None:
        if sys.platform != "win32":
            with self._terminal_restored():
                os.kill(0, signal.SIGTSTP)  # the whole job, as the terminal's driver would


def _character(press: KeyPress) -> str:
    """Map a key press to one character, so that a regular expression can count keys."""
    if isinstance(press.key, Keys):
        return {Keys.Escape: "\x1b", Keys.ControlG: "\a"}.get(press.key, "\0")
    return press.key
