"""This module encodes and decodes frames: a 4-byte big-endian length, then a msgpack map."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, NoReturn

import msgpack

from .. import limits
from ..errors import Code, Refusal
from ..validation import Map, RequestId, unstructure

_SHAPE = "A frame is a 4-byte big-endian length, then that many bytes holding one msgpack map."
_NON_CONTAINER_BYTES = bytes([*range(0x80), *range(0xA0, 0xDC), *range(0xE0, 0x100)])
_HTTP_VERBS = (b"GET ", b"POST", b"HEAD", b"PUT ", b"OPTI", b"DELE", b"CONN", b"PATC", b"HTTP")


class _Packer(threading.local):
    """This keeps a msgpack packer per thread, since creating one costs more than packing a move."""

    def __init__(self) -> None:
        packer = msgpack.Packer()
        self.pack: Callable[[object], bytes] = packer.pack
        self.array_header: Callable[[int], bytes] = packer.pack_array_header
        self.map_header: Callable[[int], bytes] = packer.pack_map_header


_packer = _Packer()


def pack(value: object) -> bytes:
    return _packer.pack(value)


def array_header(items: int) -> bytes:
    return _packer.array_header(items)


@cache  # only a few sizes occur, and every push needs some
def map_header(entries: int) -> bytes:
    return _packer.map_header(entries)


def entries(fields: Map) -> bytes:
    """Pack a map's keys and values without the map header, so that parts can be concatenated."""
    return _packer.pack(fields).removeprefix(map_header(len(fields)))


def with_length(body: bytes) -> bytes:
    return len(body).to_bytes(4) + body


def frame(message: Map) -> bytes:
    return with_length(pack(message))


class Sendable:
    """This is the base of the attrs classes sent as one frame: requests and server messages."""

    __slots__ = ()
    type: ClassVar[str]

    def encode(self, request_id: RequestId | None = None) -> bytes:
        numbered = {} if request_id is None else {"id": request_id}
        return frame({"type": self.type, **numbered, **unstructure(self)})


class FrameReader:
    """This parser turns bytes into frames incrementally. It cannot continue after a `Refusal`."""

    __slots__ = ("_buffer", "_max_bytes", "_max_items")

    def __init__(
        self, max_bytes: int = limits.REQUEST_BYTES, max_items: int = limits.REQUEST_ITEMS
    ) -> None:
        self._buffer = bytearray()
        self._max_bytes = max_bytes
        self._max_items = max_items

    @classmethod
    def for_client(cls) -> "FrameReader":
        return cls(limits.SERVER_FRAME_BYTES, max_items=2**16)

    @property
    def waiting(self) -> int:
        """The number of buffered bytes that have not been parsed yet."""
        return len(self._buffer)

    def feed(self, data: bytes | bytearray) -> None:
        self._buffer += data

    def read(self) -> Map | None:
        """Return the next frame's map, or None if the frame is still incomplete."""
        buffer = self._buffer
        if len(buffer) < 4:
            return None
        length = int.from_bytes(buffer[:4])
        if not 0 < length <= self._max_bytes:
            _refuse(_diagnose(bytes(buffer[:4]), self._max_bytes))
        if len(buffer) < 4 + length:
            return None
        body = buffer[4 : 4 + length]
        del buffer[: 4 + length]
        return unpack_map(body, self._max_items)


def unpack_map(body: bytes | bytearray, max_items: int = limits.REQUEST_ITEMS) -> Map:
    """Parse one msgpack map within the size and depth limits, or raise `Refusal`."""
    try:
        # `unpackb` already limits strings to the length of the body.
        value = msgpack.unpackb(
            body,
            strict_map_key=False,
            ext_hook=_read_ext,
            max_array_len=max_items,
            max_map_len=max_items,
            max_ext_len=1,  # this also stops timestamps, which bypass the hook
        )
    except (ValueError, TypeError, RecursionError, msgpack.UnpackException) as error:
        _refuse(_explain(error, body, max_items))
    if type(value) is not dict:
        _refuse("The frame holds a msgpack value that is not a map.")
    # Each level of nesting needs an array or map byte. A move has too few to need the slow check.
    if len(body.translate(None, _NON_CONTAINER_BYTES)) > limits.REQUEST_DEPTH:
        _check_depth(value, limits.REQUEST_DEPTH)
    return value


def _check_depth(container: Map | list[Any], levels: int) -> None:
    if not levels:
        _refuse(f"The frame is nested more than {limits.REQUEST_DEPTH} levels deep.")
    for item in container.values() if isinstance(container, dict) else container:
        if type(item) is dict or type(item) is list:
            _check_depth(item, levels - 1)


def _refuse(cause: str) -> NoReturn:
    raise Refusal(Code.BAD_FRAME, f"{cause} {_SHAPE}", closes=True) from None


def _read_ext(code: int, data: bytes) -> None:
    """Read the ext that JavaScript's msgpackr writes for `undefined` as nil. Reject all others."""
    if (code, data) != (0, b"\0"):
        raise ValueError("max_ext_len")


def _diagnose(header: bytes, max_bytes: int) -> str:
    """Name the common mistake that best explains an impossible frame length."""
    if header in _HTTP_VERBS:
        return "This looks like HTTP, but this port speaks the Vabanque protocol."
    if header.lstrip()[:1] in (b"{", b"["):
        json = "This looks like JSON, but frames are msgpack."
        if any(header[2:]):  # else it is as likely a little-endian length
            return json
    if not any(header):
        return "The length is 0."
    if 0 < int.from_bytes(header, "little") <= max_bytes:
        return f"The length reads as {int.from_bytes(header)}: it looks little-endian."
    if header[0] >> 4 == 8 or header[0] in (0xDE, 0xDF):
        return "This looks like a msgpack map whose length prefix is missing."
    return f"The length is {int.from_bytes(header)} bytes; the most is {max_bytes}."


def _explain(error: Exception, body: bytes | bytearray, max_items: int) -> str:
    if body.startswith(b"{"):
        return "The frame's body looks like JSON, not msgpack."
    if isinstance(error, msgpack.ExtraData):
        return "Bytes are left over after the first msgpack value: the length is too great."
    if isinstance(error, UnicodeDecodeError):
        return "A string in the frame is not UTF-8."
    if isinstance(error, msgpack.StackError | RecursionError):
        return f"The frame is nested more than {limits.REQUEST_DEPTH} levels deep."
    if "max_ext_len" in str(error) or "timestamp" in str(error):
        return (
            "The frame holds a msgpack ext value, such as a timestamp or one of msgpackr's records"
            " (turn those off with `useRecords: false`); none is allowed."
        )
    if "max_array_len" in str(error) or "max_map_len" in str(error):
        return f"An array or map in the frame has more than {max_items} items."
    return "The frame's body is not msgpack, or is cut short by too small a length."
