"""This module converts the referee's msgpack to WebSocket frames of JSON.

Unpacking is most of the cost, so whatever many receivers share is converted once.
"""

import struct
import threading
from functools import lru_cache

import msgpack
import orjson

_WHOLE_TEXT = 0x81  # a frame's first byte, by RFC 6455, section 5.2


class _Unpacker(threading.local):
    """This keeps a streaming unpacker per thread, since creating one costs more than a push."""

    def __init__(self) -> None:
        self.stream = msgpack.Unpacker(use_list=False)


_unpacker = _Unpacker()


def as_websocket_frame(frame: bytes) -> bytes:
    """Convert one of the protocol's frames. What `splice_push` has built is passed on as it is."""
    return frame if frame[0] == _WHOLE_TEXT else _convert_frame(frame)


def splice_push(kind: bytes, public: bytes, own: bytes, legal: bytes, events: bytes) -> bytes:
    """Build a push from its packed parts. This is a `Splice`."""
    start, end = _own(kind, own, legal)
    return _with_header(start + _shared(public, events) + end)


@lru_cache(4)  # it changes with each move
def _shared(public: bytes, events: bytes) -> bytes:
    return _members(public + events)


@lru_cache(4096)  # hands and legal moves are small, and come again
def _own(kind: bytes, own: bytes, legal: bytes) -> tuple[bytes, bytes]:
    """Return the JSON before the shared part, and that after it."""
    return b"{" + _members(kind)[1:], _members(own) + _legal(legal) + b"}"


@lru_cache(4)  # a room or the lobby is sent the same frame, one client after the other
def _convert_frame(frame: bytes) -> bytes:
    return _with_header(orjson.dumps(msgpack.unpackb(frame[4:], use_list=False)))


def _members(packed: bytes) -> bytes:
    """Convert packed keys and values to members of a JSON object, with a comma before each."""
    stream = _unpacker.stream
    stream.feed(packed)
    fields = dict(zip(stream, stream, strict=True))
    return b"," + orjson.dumps(fields)[1:-1] if fields else b""


_legal = lru_cache(512)(_members)


def _with_header(text: bytes) -> bytes:
    """Frame the text. The library's `Frame.serialize` would cost more than the rest of a push."""
    if (size := len(text)) < 126:
        return struct.pack("!BB", _WHOLE_TEXT, size) + text
    if size < 2**16:
        return struct.pack("!BBH", _WHOLE_TEXT, 126, size) + text
    return struct.pack("!BBQ", _WHOLE_TEXT, 127, size) + text
