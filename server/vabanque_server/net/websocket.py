"""This module is the WebSocket layer of a channel: messages travel as JSON text. It does no I/O."""

import logging
from typing import Any

import orjson
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import Protocol, Side, State

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.validation import Map

# The library would log a line for every connection.
SILENT = logging.Logger(__name__, logging.CRITICAL)

_OPEN, _TEXT = State.OPEN, (Opcode.TEXT, Opcode.CONT)  # looking a member up is slow
_SHAPE = "Each WebSocket message is text that holds one JSON object."


class WebSocket:
    """This is the server's side of an open WebSocket. The referee reads it as it does frames."""

    __slots__ = ("_farewell", "_fragments", "_messages", "_protocol", "_unparsed", "ended")

    def __init__(self) -> None:
        self._protocol = Protocol(Side.SERVER, max_size=limits.REQUEST_BYTES, logger=SILENT)
        self.ended = False
        self._messages: list[bytes | Refusal] = []
        self._fragments: bytes | None = None
        self._unparsed = 0  # the bytes of a frame that has come only in part
        self._farewell = b""  # the library's closing frame, kept until our last message is sent

    @property
    def waiting(self) -> int:
        """How much has come and is not read yet. An unfinished message counts."""
        return len(self._messages) + self._unparsed + (self._fragments is not None)

    def receive(self, data: bytes) -> bytes:
        """Parse bytes into messages. Return the answers to any pings."""
        if self.ended:
            return b""
        protocol = self._protocol
        protocol.receive_data(data)
        self._unparsed += len(data)
        for frame in protocol.events_received():
            assert isinstance(frame, Frame)
            self._take(frame)
        output = b"".join(protocol.data_to_send())
        if protocol.state is _OPEN:
            return output
        self.ended = True
        self._farewell, self._unparsed, self._fragments = output, 0, None
        if protocol.close_sent and protocol.close_sent.code == CloseCode.MESSAGE_TOO_BIG:
            self._messages.append(_bad_frame(f"The most is {limits.REQUEST_BYTES} bytes."))
        elif protocol.parser_exc:
            self._messages.append(_bad_frame("This is not a valid WebSocket frame."))
        return b""

    def read(self) -> Map | None:
        """Return the next message, or None until one has come. Raises `Refusal`."""
        if not self._messages:
            return None
        message = self._messages.pop(0)
        if isinstance(message, Refusal):
            raise message
        return read_json(message)

    def close(self) -> bytes:
        """Return the closing frame, the first time."""
        if not self.ended:
            self.ended = True
            self._protocol.send_close(CloseCode.NORMAL_CLOSURE)
        farewell, self._farewell = self._farewell, b""
        return farewell + b"".join(self._protocol.data_to_send())

    def _take(self, frame: Frame) -> None:
        size = len(frame.data)
        self._unparsed -= size + (6 if size < 126 else 8)  # with its header and mask
        if frame.opcode in _TEXT:
            text = (self._fragments or b"") + frame.data
            self._fragments = None if frame.fin else text
            if frame.fin:
                self._messages.append(text)
        elif frame.opcode is Opcode.BINARY:
            self._messages.append(_bad_frame("This message is binary."))


def read_json(text: bytes) -> Map:
    """Parse one JSON object within the limits of a frame, or raise `Refusal`."""
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError:
        raise _bad_frame("The message is not JSON in UTF-8.") from None
    if type(value) is not dict:
        raise _bad_frame("The message holds a JSON value that is not an object.")
    # A move is too short, and has too few brackets, to need the slow check.
    if (
        len(text) > limits.REQUEST_ITEMS
        or text.count(b"{") + text.count(b"[") > limits.REQUEST_DEPTH
    ):
        _check_limits(value, limits.REQUEST_DEPTH)
    return value


def _check_limits(container: Map | list[Any], levels: int) -> None:
    if not levels:
        raise _bad_frame(f"The message is nested more than {limits.REQUEST_DEPTH} levels deep.")
    if len(container) > limits.REQUEST_ITEMS:
        raise _bad_frame(f"An array or object has more than {limits.REQUEST_ITEMS} items.")
    for item in container.values() if isinstance(container, dict) else container:
        if type(item) is dict or type(item) is list:
            _check_limits(item, levels - 1)


def _bad_frame(cause: str) -> Refusal:
    return Refusal(Code.BAD_FRAME, f"{cause} {_SHAPE}", closes=True)
