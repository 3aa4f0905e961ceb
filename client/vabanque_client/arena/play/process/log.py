"""This module captures an entrant's output in one game, truncated and marked with the step."""

import re
from collections import deque
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from vabanque_protocol.text import printable

END_SIZE = 32 * 1024  # the bytes kept of the start, and of the end
_ERROR_BYTES, _ERROR_LINES, _ERROR_WIDTH = 16 * 1024, 20, 300
_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*)$', re.MULTILINE)
_OURS = re.compile(r"^<frozen|[/\\](trio|vabanque_client|importlib)[/\\]|runpy\.py$")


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

    def add(self, data: bytes, is_error: bool) -> None:
        self.written += len(data)
        if is_error:
            self._errors += data
            del self._errors[:-_ERROR_BYTES]
        # Buffer a partial line, so that the other stream cannot cut it in two.
        mark = f"[{self.moment}, stderr]" if is_error else f"[{self.moment}]"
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
        """Parse a `faulthandler` dump, and log the author's frames of the main thread."""
        text = dump.decode(errors="replace").replace("\r", "")
        threads = text.partition("C stack trace")[0]  # which Python 3.14 adds
        frames = _FRAME.findall(threads.split("(most recent call first)")[-1])
        while frames and _OURS.search(frames[-1][0]):
            frames.pop()
        if frames:
            lines = [f'  File "{file}", line {line}, in {name}\n' for file, line, name in frames]
            if not self._errors.endswith(b"\n") and self._errors:
                self.add(b"\n", is_error=True)
            heading = "It was stopped here (most recent call last):\n"
            self.add("".join([heading, *reversed(lines)]).encode(), is_error=True)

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
        return f"{head[:END_SIZE].rstrip()}\n{gap}\n{tail[-END_SIZE:]}"

    def error_output(self) -> str:
        lines = _lines(bytes(self._errors))[-_ERROR_LINES:]
        return "\n".join(line[:_ERROR_WIDTH] for line in lines)


def _marked(pieces: Iterable[_Piece]) -> str:
    return "".join(
        f"{mark} {line}\n"
        for mark, run in groupby(pieces, lambda piece: piece.mark)
        for line in _lines(b"".join(piece.data for piece in run))
    )


def _lines(data: bytes) -> list[str]:
    return [printable(line) for line in data.decode(errors="replace").expandtabs().splitlines()]
