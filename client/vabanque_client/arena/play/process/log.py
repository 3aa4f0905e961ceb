"""This module captures an entrant's output in one game, truncated and marked with the step."""

import re
from collections import deque
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from vabanque_protocol.text import printable

from ..crashes import STOPPED, traceback_in
from .stacks import read_stack

END_SIZE = 32 * 1024  # the bytes kept of the start, and of the end
_ERROR_BYTES = 256 * 1024  # enough for the 1,024 frames of Java's stack overflow
_ERROR_LINES, _ERROR_WIDTH, _PRINTED_LINES = 20, 300, 10
_OUR_OPTIONS = re.compile(rb"\APicked up JAVA_TOOL_OPTIONS: .*\n")  # Java repeats them as it starts


class _Piece(NamedTuple):
    """A piece is a chunk of output, with the prefix for its lines."""

    mark: str
    data: bytes


class OutputLog:
    """This bounded buffer keeps the start and end of a program's output, and its stderr's end."""

    def __init__(self) -> None:
        self.moment = "start"  # the prefix for the next lines
        self.written = 0
        self._head: list[_Piece] = []
        self._tail: deque[_Piece] = deque()
        self._unended: dict[bool, _Piece] = {}
        self._kept = self._tail_bytes = 0
        self._is_cut = False
        self._errors = bytearray()
        self._printed = _Piece("", b"")  # the end of its standard output, since the last turn
        self._printed_last = False

    def add(self, data: bytes, is_error: bool) -> None:
        self.written += len(data)
        if not (data := _OUR_OPTIONS.sub(b"", data)):
            return
        mark = f"[{self.moment}, stderr]" if is_error else f"[{self.moment}]"
        self._printed_last = not is_error
        if is_error:
            self._errors += data
            del self._errors[:-_ERROR_BYTES]
        else:
            earlier = self._printed.data if self._printed.mark == mark else b""
            self._printed = _Piece(mark, (earlier + data)[-END_SIZE:])
        # Buffer a partial line, so that the other stream cannot cut it in two.
        begun = self._unended.pop(is_error, None)
        if begun and begun.mark == mark:
            data = begun.data + data
        elif begun:
            self._keep(*begun)
        end = len(data) if len(data) > END_SIZE else data.rfind(b"\n") + 1
        self._keep(mark, data[:end])
        if data[end:]:
            self._unended[is_error] = _Piece(mark, data[end:])

    def _keep(self, mark: str, data: bytes) -> None:
        room = max(0, END_SIZE - self._kept)
        self._kept += len(data)
        if room and data:
            self._head.append(_Piece(mark, data[:room]))
        if rest := data[room:]:
            self._tail.append(_Piece(mark, rest))
            self._tail_bytes += len(rest)
        while self._tail and self._tail_bytes - len(self._tail[0].data) >= END_SIZE:
            self._tail_bytes -= len(self._tail.popleft().data)
            self._is_cut = True

    def add_stack(self, dump: bytes) -> None:
        """Log the stack that a hung program wrote when it was asked."""
        if frames := read_stack(dump):
            if not self._errors.endswith(b"\n") and self._errors:
                self.add(b"\n", is_error=True)
            order = "last" if frames[0].startswith("  File") else "first"
            lines = [f"{STOPPED} (most recent call {order}):", *frames, ""]
            self.add("\n".join(lines).encode(), is_error=True)

    def text(self) -> str:
        while self._unended:
            self._keep(*self._unended.popitem()[1])
        if self._is_cut:
            head, tail = _marked(self._head), _marked(self._tail)
        else:
            head = tail = _marked([*self._head, *self._tail])
            if len(head) <= 2 * END_SIZE:
                return head
        gap = f"[output is left out here: it wrote {self.written:,} bytes in all]"
        head, tail = head[:END_SIZE], tail[-END_SIZE:]
        # Half a line would read as the end of a traceback that spans the gap.
        head, tail = head.rpartition("\n")[0] or head, tail.partition("\n")[2] or tail
        return f"{head}\n{gap}\n{tail}"

    def error_output(self) -> str:
        """Return the end of its stderr, and what else it printed just before it failed."""
        errors = [line[:_ERROR_WIDTH] for line in _lines(bytes(self._errors))]
        crash = traceback_in(errors)
        whole = crash.traceback.splitlines() if crash else []
        if len(whole) > 2 * _ERROR_LINES + 1:  # some languages put the cause first, and some last
            gap = f"  [{len(whole) - 2 * _ERROR_LINES:,} lines are left out here]"
            errors = [*whole[:_ERROR_LINES], gap, *whole[-_ERROR_LINES:]]
        else:
            errors = errors[-max(_ERROR_LINES, len(whole)) :]
        is_fresh = self._printed.mark == f"[{self.moment}]" != "[end]"
        printed = _lines(self._printed.data)[-_PRINTED_LINES:] if is_fresh else []
        lines = errors + printed if self._printed_last and not crash else printed + errors
        return "\n".join(line[:_ERROR_WIDTH] for line in lines)


def _marked(pieces: Iterable[_Piece]) -> str:
    return "".join(
        f"{mark} {line}\n"
        for mark, run in groupby(pieces, lambda piece: piece.mark)
        for line in _lines(b"".join(piece.data for piece in run))
    )


def _lines(data: bytes) -> list[str]:
    return [printable(line) for line in data.decode(errors="replace").expandtabs().splitlines()]
