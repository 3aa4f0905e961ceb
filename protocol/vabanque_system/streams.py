"""The standard streams, alike on every system.

`read` and `write` go below the stream's buffer, whose lock a blocked thread would hold at exit.
They do not use the bare descriptor: a Windows console takes that in its code page (PEP 528).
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
    """Every command calls this first. A closed stream becomes the null device, a pipe UTF-8."""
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
    """False too once the terminal has hung up."""
    if sys.platform == "win32":  # where `isatty` is true of the null device too
        return stream.isatty() and not isinstance(_raw(stream), io.FileIO)
    return stream.isatty()


def read() -> bytes:
    """Waits for some of standard input, in that stream's encoding. Nothing means its end."""
    with suppress(OSError):
        while is_terminal(sys.stdin):
            data = _raw(sys.stdin).read(_AT_ONCE)
            # Ctrl-C makes a Windows console return nothing (CPython's issue 130323).
            if data or sys.platform != "win32":
                return data or b""
        return os.read(_piped_input(), _AT_ONCE)
    return b""


def write(stream: TextIO, text: str) -> None:
    """Drops what a closed pipe does not take, and leaves nothing that could fail again at exit."""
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
    """Under the stream's own number, or the next file opened would get it, and children too."""
    null = os.open(os.devnull, os.O_RDWR)
    if null != number:
        os.dup2(null, number)
        os.close(null)
    os.set_inheritable(number, True)
    return open(number, "w" if number else "r", encoding="utf-8", closefd=False)
