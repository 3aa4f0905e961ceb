"""This module decodes a connection's bytes, without I/O: TLS or none, then frames or HTTP."""

import re
import ssl
from enum import Enum, auto
from http import HTTPStatus

from websockets.exceptions import SecurityError
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from vabanque_protocol import limits
from vabanque_protocol.errors import Code
from vabanque_protocol.wire.framing import FrameReader, frame

from .site import WEBSOCKET_PATH, Site, path_of, sentence
from .tls import FIRST_BYTE, Tls
from .websocket import SILENT, WebSocket
from .websocket_output import as_websocket_frame

# A frame begins with 0. A wrong length may begin with a capital, but hardly with four.
_HTTP_METHOD = re.compile(rb"[A-Z]{3}[A-Z ]")
_HEAD_ENDS = re.compile(rb"\n\r?\n")


class Protocol(Enum):
    """These are the states of a channel, as it learns what its peer speaks."""

    UNKNOWN = auto()  # too few bytes have come, since the start or since the TLS handshake
    HANDSHAKE = auto()  # of TLS
    HTTP = auto()  # a request has begun
    ANSWERED = auto()  # it has had its response, and one is all that a connection gets
    FRAMES = auto()
    WEBSOCKET = auto()


class Channel:
    """A channel is the chain of layers between one socket and the referee.

    Each method that returns bytes returns what must now be written to the socket. A refusal that
    is sent before the peer's protocol is known waits, and is then given in that protocol.
    """

    __slots__ = (
        "_context",
        "_frames",
        "_input",
        "_is_open",
        "_is_remote",
        "_searched",
        "_site",
        "has_ended",
        "protocol",
        "tls",
        "waiting",
        "websocket",
    )

    def __init__(
        self, frames: FrameReader, context: ssl.SSLContext, site: Site | None, is_remote: bool
    ) -> None:
        self.protocol = Protocol.UNKNOWN
        self.has_ended = False  # a layer will carry no more input, though the socket may be open
        self._is_open = False  # for FRAMES and WEBSOCKET; every move asks, and an enum is slow
        self.tls: Tls | None = None
        self.websocket: WebSocket | None = None
        self.waiting = b""  # the frame of that refusal
        self._input = b""
        self._searched = 0  # how much of a request is known to hold no end of its head
        self._frames = frames
        self._context = context
        self._site = site
        self._is_remote = is_remote

    @property
    def is_settled(self) -> bool:
        """Whether it is known how to send to the peer."""
        return self._is_open or self.protocol is Protocol.ANSWERED

    def feed(self, data: bytes) -> None:
        """Buffer bytes from the socket. The costly work on them is left to `parse`."""
        if self.tls:
            self.tls.feed(data)
        elif self.websocket:
            self._input += data
        elif self._is_open:
            self._frames.feed(data)
        elif self.protocol is Protocol.UNKNOWN and not self._input and data[0] == FIRST_BYTE:
            self.protocol, self.tls = Protocol.HANDSHAKE, Tls(self._context)
            self.tls.feed(data)
        else:
            self._input += data

    def parse(self) -> bytes:
        """Pass the buffered bytes up the chain, as far as the reader of messages."""
        tls, output = self.tls, b""
        if tls and tls.has_input:
            self._input += tls.decrypt()
            output = tls.take_output()
            self.has_ended |= tls.ended
            if (
                not self._is_open
                and self.protocol is Protocol.HANDSHAKE
                and (tls.ready or tls.ended)
            ):
                self.protocol = Protocol.UNKNOWN
        if not self._input:
            return output
        if not self._is_open:
            if self.protocol is Protocol.UNKNOWN:
                output += self._detect_protocol()
            if self.protocol is Protocol.HTTP:
                output += self._read_request()
        if websocket := self.websocket:
            data, self._input = self._input, b""
            if pongs := websocket.receive(data):
                output += self._encrypt(pongs)
            self.has_ended |= websocket.ended
        elif self._is_open:
            self._frames.feed(self._input)
            self._input = b""
        return output

    def encode(self, frames: bytes) -> bytes:
        """Pass output down the chain. For a WebSocket it is in that protocol's frames already."""
        if self._is_open:
            return self.tls.encrypt(frames) if self.tls else frames
        if self.protocol is not Protocol.ANSWERED:
            self.waiting += frames
        return b""

    def stop_waiting(self) -> bytes:
        """Send a waiting refusal now. A peer that has said nothing gets it as a frame."""
        if self.protocol is Protocol.HTTP and self.waiting:
            return self._answer(self._refusal_as_response())
        return self._use_frames() if self.protocol is Protocol.UNKNOWN else b""

    def close(self) -> bytes:
        """End each layer properly."""
        output = self._encrypt(self.websocket.close()) if self.websocket else b""
        if self.tls:
            self.tls.close()
            output += self.tls.take_output()
        return output

    def _encrypt(self, data: bytes) -> bytes:
        return self.tls.encrypt(data) if self.tls else data

    def _detect_protocol(self) -> bytes:
        if self._site and _HTTP_METHOD.match(self._input + b"AAA"):
            if len(self._input) >= 4:
                self.protocol = Protocol.HTTP
            return b""
        return self._use_frames()

    def _use_frames(self) -> bytes:
        self.protocol, waiting, self.waiting = Protocol.FRAMES, self.waiting, b""
        self._is_open = True
        return self._encrypt(waiting)

    def _read_request(self) -> bytes:
        """Answer the HTTP request once its head is whole, or open a WebSocket for it."""
        assert self._site
        end = _HEAD_ENDS.search(self._input, self._searched, limits.REQUEST_BYTES)
        if end is None:
            self._searched = len(self._input) - 2
            return b"" if len(self._input) < limits.REQUEST_BYTES else self._answer(_too_long())
        http = ServerProtocol(logger=SILENT)
        http.receive_data(self._input[: end.end()])
        self._input = self._input[end.end() :]
        request = next(iter(http.events_received()), None)
        if isinstance(http.handshake_exc, SecurityError):  # one line, or the number of lines
            return self._answer(_too_long())
        if not isinstance(request, Request):
            advice = "This server takes only GET requests in HTTP/1, without a body"
            return self._answer(sentence(HTTPStatus.BAD_REQUEST, f"{advice}."))
        response = self._site.refusal(request, is_exposed=self._is_remote and not self.tls)
        if response is None and path_of(request) == WEBSOCKET_PATH:
            response = http.accept(request)
            if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
                return self._open_websocket(response)
        if self.waiting:
            response = self._refusal_as_response()
        response = response or self._site.respond(request, is_encrypted=self.tls is not None)
        if request.method == "HEAD":
            response.body = b""
        return self._answer(response)

    def _open_websocket(self, response: Response) -> bytes:
        self.protocol, self.websocket = Protocol.WEBSOCKET, WebSocket()
        self._is_open = True
        # A page cannot read a failed handshake, so a refusal follows it as a message.
        refusal = as_websocket_frame(frame(self._take_refusal())) if self.waiting else b""
        return self._encrypt(response.serialize() + refusal)

    def _answer(self, response: Response) -> bytes:
        self.protocol, self._input, self.waiting = Protocol.ANSWERED, b"", b""
        self.has_ended = True
        return self._encrypt(response.serialize())

    def _refusal_as_response(self) -> Response:
        error = self._take_refusal()
        if error["code"] == Code.HELLO_FIRST:
            return sentence(HTTPStatus.REQUEST_TIMEOUT, "The request took too long. Try again.")
        return sentence(HTTPStatus.SERVICE_UNAVAILABLE, error["message"])

    def _take_refusal(self) -> dict[str, str]:
        reader = FrameReader()
        reader.feed(self.waiting)
        self.waiting = b""
        error = reader.read()
        assert error
        return error


def _too_long() -> Response:
    status = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE
    return sentence(status, "The request is too long. Clear your cookies.")
