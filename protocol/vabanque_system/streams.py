"""This module gives portable access to standard input, output and error.

`read` and `write` bypass the stream's buffer, whose lock a blocked thread would hold at exit. They
avoid the bare descriptor, for which a Windows console uses its code page (PEP 528).
"""

import io
import os
import sys
from contextlib import suppress
from functools import cache
from typing import Any, TextIO

from .parent_pipe import take_from_stdin

_AT_ONCE = 4096


def prepare() -> None:
    """Make pipes use UTF-8, and closed streams the null device. Every command calls this first."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            setattr(sys, name, _open_null(number))
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(
                encoding=None if is_chosen else "utf-8",
                errors="backslashreplace" if name == "stderr" else "replace",
                line_buffering=True,
            )


def is_terminal(stream: TextIO) -> bool:
    """Return whether the stream is a terminal that has not hung up."""
    if sys.platform == "win32":  # where `isatty` is true of the null device too
        return stream.isatty() and not isinstance(_raw(stream), io.FileIO)
    return stream.isatty()


def has_unicode() -> bool:
    """Return whether standard output can show more than ASCII."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LANG"))), "")
    return (
        "utf" in (sys.stdout.encoding or "").lower()
        and locale not in ("C", "POSIX")
        and not os.environ.get("TERM", "").startswith("vt")
    )


def read() -> bytes:
    """Block until standard input has data, and return it undecoded. Return b"" at end of file."""
    with suppress(OSError):
        while is_terminal(sys.stdin):
            data = _raw(sys.stdin).read(_AT_ONCE)
            # Ctrl-C makes a Windows console return nothing (CPython's issue 130323).
            if data or sys.platform != "win32":
                return data or b""
        return os.read(_piped_input(), _AT_ONCE)
    return b""


def write(stream: TextIO, text: str) -> None:
    """Write without buffering, and ignore a closed pipe, so that no flush can fail at exit."""
    data = text.encode(stream.encoding, "replace")
    with suppress(OSError):
        while data and (written := _raw(stream).write(data)):
            data = data[written:]


@cache
def _piped_input() -> int:
    return take_from_stdin()


def _raw(stream: TextIO) -> Any:
    return getattr(stream.buffer, "raw", stream.buffer)  # `python -u` has no buffer


def _open_null(number: int) -> TextIO:
    """Open the null device as this descriptor, which the next file opened would otherwise get."""
    null = os.open(os.devnull, os.O_RDWR)
    if null != number:
        os.dup2(null, number)
        os.close(null)
    os.set_inheritable(number, True)
    return open(number, "w" if number else "r", encoding="utf-8", closefd=False)
