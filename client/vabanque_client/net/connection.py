"""One connection to a server, as frames."""

import json
import sys
from collections.abc import Callable

import trio

from vabanque_protocol import limits
from vabanque_protocol.validation import Map
from vabanque_protocol.wire.framing import FrameReader, unpack_map

from .streams import Stream

Trace = Callable[[str, Map], None]

SILENCE = 3 * limits.HEARTBEAT
_LAST_LOOK = 0.1


class Connection:
    """Owns one stream, and the bytes from it that are not yet a whole frame."""

    def __init__(self, stream: Stream, trace: Trace | None) -> None:
        self.stream = stream
        self._trace = trace
        self._frames = FrameReader.for_client()

    def send(self, frame: bytes) -> None:
        """Never waits or raises: if the stream is broken, `receive` finds that."""
        if self._trace:
            self._trace("sent", unpack_map(frame[4:]))
        self.stream.send_nowait(frame)

    async def receive(self) -> Map:
        """Raises `OSError` for a connection that is closed or silent, `Refusal` for a bad frame."""
        await trio.lowlevel.checkpoint_if_cancelled()
        while (message := self._frames.read()) is None:
            # Twice, since time also passes while this process is stopped or a bot thinks.
            data = await self._receive_within(SILENCE)
            if data is None:
                data = await self._receive_within(_LAST_LOOK)
            if data is None:
                raise TimeoutError("the server has gone silent")
            if not data:
                raise ConnectionError("the server closed the connection")
            self._frames.feed(data)
        if self._trace:
            self._trace("received", message)
        return message

    def close(self) -> None:
        self.stream.close()

    async def _receive_within(self, seconds: float) -> bytes | None:
        with trio.move_on_after(seconds):
            return await self.stream.receive_some()
        return None


def print_frame(direction: str, message: Map, **labels: object) -> None:
    """A `Trace` that writes JSON lines to standard error, without tokens and passwords."""
    shown = {
        str(key): "(hidden)" if value and key in ("token", "password", "link") else value
        for key, value in message.items()
    }
    line = json.dumps({**labels, direction: shown}, default=repr, skipkeys=True)
    line = json.dumps(json.loads(line, parse_constant=str))  # JSON has no NaN or Infinity
    sys.stderr.write(f"{line}\n")
