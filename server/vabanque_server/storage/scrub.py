"""This module overwrites the unused bytes of a database file, where deleted text lingers.

SQLite's own way is `VACUUM`, which stalls play and needs room for a second copy. Its
`secure_delete` does nothing for what was deleted earlier. So this follows the file format,
https://www.sqlite.org/fileformat2.html, and changes only bytes that SQLite never reads. A write
that is cut short therefore does no harm.
"""

import os
import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from .errors import StoreError

_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}  # by the first byte of a b-tree's page
_TABLE_LEAF = 13
# From this many pages on, an overflow page can begin with the same byte as a b-tree's.
_MOST_PAGES = 2**25
_LOCK_BYTE = 2**30  # its page holds no data, and Windows refuses to read it


class _Span(NamedTuple):
    """A span is a range of bytes within one page."""

    page: int
    start: int
    end: int


def scrub(file: BinaryIO, first: int, count: int) -> bool:
    """Zero the unused bytes of `count` pages, and return whether more pages follow.

    The caller must hold the write lock, with an empty write-ahead log. Raises `OSError`, or
    `StoreError` before any write if a page is malformed.
    """
    try:
        pages = _Pages(file)
        numbers = range(first, min(first + count, pages.count + 1))
        spans = list(pages.unused(numbers))
    except (struct.error, IndexError):
        raise _malformed() from None
    if sum(map(pages.zero, spans)):
        os.fsync(file.fileno())  # now, or the next checkpoint would wait for all of it
    return numbers.stop <= pages.count


class _Pages:
    """This class reads a database file by page. Pages count from 1."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        file.seek(0)
        header = file.read(100)
        size, reserved = struct.unpack_from(">H2xB", header, 16)
        self._size: int = 65536 if size == 1 else size
        self._usable: int = self._size - reserved
        self.count = file.seek(0, os.SEEK_END) // self._size
        self._first_trunk, self._free_count, auto_vacuum = struct.unpack_from(">II12xI", header, 32)
        if auto_vacuum or self.count >= _MOST_PAGES:
            raise StoreError("the database uses auto_vacuum, or is larger than can be cleared.")

    def unused(self, numbers: range) -> Iterator[_Span]:
        free = dict(self._free_pages(numbers))
        for number in numbers:
            if number in free:
                yield _Span(number, free[number], self._usable)
            elif number not in (1, _LOCK_BYTE // self._size + 1):  # the first holds the schema
                page = self._read(number)
                if page[0] in _HEADER_BYTES:
                    yield from self._unused_in_tree(number, page)

    def zero(self, span: _Span) -> bool:
        """Overwrite a span, and return whether it held anything."""
        position, zeros = (span.page - 1) * self._size + span.start, bytes(span.end - span.start)
        self._file.seek(position)
        if self._file.read(len(zeros)) == zeros:
            return False
        self._file.seek(position)
        if self._file.write(zeros) != len(zeros):
            raise OSError("a write was cut short")
        return True

    def _read(self, number: int) -> bytes:
        _require(1 < number <= self.count)
        self._file.seek((number - 1) * self._size)
        return self._file.read(self._usable)

    def _free_pages(self, wanted: range) -> Iterator[tuple[int, int]]:
        """Yield the wanted pages of the freelist, each with the offset from which it is unused."""
        trunk, left = self._first_trunk, self._free_count
        while trunk:
            page = self._read(trunk)
            following, count = struct.unpack_from(">II", page)
            leaves = struct.unpack_from(f">{count}I", page, 8)
            if trunk in wanted:
                yield trunk, 8 + 4 * count
            yield from ((leaf, 0) for leaf in leaves if leaf in wanted)
            trunk, left = following, left - count - 1
            _require(left >= 0)
        _require(left == 0)

    def _unused_in_tree(self, number: int, page: bytes) -> Iterator[_Span]:
        """Yield the gap before a page's cells, its freeblocks, and its rows' overflow tails."""
        block, count, content = struct.unpack_from(">HHH", page, 1)
        header, content = _HEADER_BYTES[page[0]], content or 65536
        cells = struct.unpack_from(f">{count}H", page, header)
        _require(header + 2 * count <= content <= min(cells, default=self._usable))
        yield _Span(number, header + 2 * count, content)
        end = content
        while block:
            following, size = struct.unpack_from(">HH", page, block)
            _require(end <= block and 4 <= size <= self._usable - block)
            end = block + size
            _require(not any(block <= cell < end for cell in cells))
            yield _Span(number, block + 4, end)
            block = following
        if page[0] == _TABLE_LEAF:  # no index has keys that overflow
            for cell in cells:
                if page[cell] & 0x80:  # the row has more than 127 bytes
                    yield from self._overflow_tail(page, cell)

    def _overflow_tail(self, page: bytes, cell: int) -> Iterator[_Span]:
        """Yield what a row leaves unused of its last overflow page."""
        length, at = _varint(page, cell)
        most, least = self._usable - 35, (self._usable - 12) * 32 // 255 - 23
        whole_pages, rest = divmod(length - least, self._usable - 4)
        if length <= most or least + rest <= most:  # the rest is in the cell itself
            return
        _require(whole_pages < self.count)
        (number,) = struct.unpack_from(">I", page, _varint(page, at)[1] + least)
        for _ in range(whole_pages):
            number = int.from_bytes(self._read(number)[:4])
        _require(self._read(number)[:4] == bytes(4))
        yield _Span(number, 4 + rest, self._usable)


def _varint(page: bytes, start: int) -> tuple[int, int]:
    """Return a variable-length integer below 2**56, and the offset after it."""
    value = 0
    for at in range(start, start + 8):
        value = value << 7 | page[at] & 0x7F
        if page[at] < 0x80:
            return value, at + 1
    raise _malformed()


def _require(holds: bool) -> None:
    if not holds:
        raise _malformed()


def _malformed() -> StoreError:
    return StoreError("the database is damaged. Start the server once with --repair.")
