"""Hiding a typed password when the terminal's driver reads the line."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from vabanque_system import streams


@contextmanager
def without_echo() -> Iterator[None]:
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
