"""This module echoes the line being typed in plain mode, using no control code but backspace."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..styled_text import columns, head


class TypedLine:
    """This class shows plain mode's input line. It writes only changes, for a screen reader."""

    def __init__(self) -> None:
        self._shown, self._cursor = "", 0
        self._start = 0  # backspace cannot climb a row, so a long line scrolls sideways

    def show(self, text: str, cursor: int) -> None:
        width = max(shutil.get_terminal_size().columns - 1, 4)
        if columns(text) <= width:
            self._start = 0
        elif cursor < self._start or columns(text[self._start : cursor]) > width:
            self._start = max(0, cursor - width // 4)
        self._change(head(text[self._start :], width), cursor - self._start)

    def end(self, text: str) -> None:
        """Print the whole text, and start a new row."""
        self._change(text, len(text))
        self._shown, self._cursor = "", 0
        print(flush=True)

    @contextmanager
    def hidden(self) -> Iterator[None]:
        shown, cursor = self._shown, self._cursor
        self._change("", 0)
        yield
        self._change(shown, cursor)

    def _change(self, new: str, cursor: int) -> None:
        old, at, sent = self._shown, self._cursor, ""
        if new != old:
            same = next((n for n, c in enumerate(old) if c != new[n : n + 1]), len(old))
            while 0 < same < len(old) and not columns(old[same]):  # an accent goes with its letter
                same -= 1
            spare = max(0, columns(old) - columns(new))
            sent = _move(old, at, same) + new[same:] + " " * spare + "\b" * spare
            at = len(new)
        self._shown, self._cursor = new, cursor
        if sent := sent + _move(new, at, cursor):
            sys.stdout.write(sent)
            sys.stdout.flush()


def _move(text: str, start: int, end: int) -> str:
    return text[start:end] + "\b" * columns(text[end:start])
