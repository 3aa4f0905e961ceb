"""Keeps a terminal's driver from showing a password, where we do not read the keys ourselves."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from vabanque_system import streams


@contextmanager
def without_echo() -> Iterator[None]:
    """Does nothing on Windows, or if standard input is no terminal."""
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
