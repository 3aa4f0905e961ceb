"""This module draws an address as a QR code in a terminal.

The ink is the code's light modules, so it still reads on a dark terminal without colours.
"""

import os
import re
import sys
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from . import streams

_BORDER = 2  # of the standard's four, so that a room's code fits beside its seats in 24 rows
_HALVES = {(0, 0): "█", (0, 1): "▀", (1, 0): "▄", (1, 1): " "}  # by whether each half is dark
# Themes change the first sixteen colours, but not these.
_WHITE_ON_BLACK = "\x1b[38;5;231;48;5;16m"
_REVERSE, _NOT_REVERSE, _RESET = "\x1b[7m", "\x1b[27m", "\x1b[0m"
_VIRTUAL_TERMINAL_PROCESSING = 4


class Run(NamedTuple):
    """A run is a part of a row, to be shown in white on black, or the reverse."""

    text: str
    is_reversed: bool


@lru_cache(8)
def rows(text: str, compact: bool) -> list[list[Run]]:
    """Return the code's rows: with half blocks if `compact`, or else twice as large, in ASCII."""
    import segno  # most runs draw no code, and should not wait for this

    matrix = list(segno.make_qr(text).matrix_iter(border=_BORDER))
    if not compact:
        matrix = [[dark for dark in row for _ in range(2)] for row in matrix for _ in range(2)]
    pairs = zip_longest(matrix[::2], matrix[1::2], fillvalue=matrix[0])
    return [_runs("".join(_HALVES[cell] for cell in zip(*pair, strict=True))) for pair in pairs]


def printable_rows(text: str, unicode: bool) -> list[str]:
    """Return the code with its escape sequences, or nothing if standard output cannot show it."""
    if not (streams.is_terminal(sys.stdout) and _enable_escapes()):
        return []
    drawn, columns = rows(text, unicode), os.get_terminal_size(sys.stdout.fileno()).columns or 80
    if sum(len(run.text) for run in drawn[0]) > columns:
        return []
    colours = "" if os.environ.get("NO_COLOR") else _WHITE_ON_BLACK
    return [f"{colours}{''.join(map(_escaped, row))}{_RESET}" for row in drawn]


def _runs(row: str) -> list[Run]:
    """Turn full blocks into reversed spaces, since many fonts leave gaps around a block."""
    parts = re.findall("█+|[^█]+", row)
    return [Run(part.replace("█", " "), "█" in part) for part in parts]


def _escaped(run: Run) -> str:
    return f"{_REVERSE}{run.text}{_NOT_REVERSE}" if run.is_reversed else run.text


def _enable_escapes() -> bool:
    """Return whether the terminal obeys escape sequences. A Windows console must be asked to."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt
        from ctypes import wintypes

        kernel, mode = ctypes.windll.kernel32, wintypes.DWORD()
        console = wintypes.HANDLE(msvcrt.get_osfhandle(sys.stdout.fileno()))
        return bool(
            kernel.GetConsoleMode(console, ctypes.byref(mode))
            and kernel.SetConsoleMode(console, mode.value | _VIRTUAL_TERMINAL_PROCESSING)
        )
    return os.environ.get("TERM", "") not in ("", "dumb", "unknown")
