"""This module handles framing and timeouts for one connection to a server."""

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
_GRACE_PERIOD = 0.1


class Connection:
    """A connection to a server sends and receives whole frames over a `Stream`."""

    def __init__(self, stream: Stream, trace: Trace | None) -> None:
        self.stream = stream
        self._trace = trace
        self._frames = FrameReader.for_client()

    def send(self, frame: bytes) -> None:
        """Send a frame without waiting or raising. `receive` reports a broken stream."""
        if self._trace:
            self._trace("sent", unpack_map(frame[4:]))
        self.stream.send_nowait(frame)

    async def receive(self) -> Map:
        """Return the next message.

        Raise `OSError` on close or timeout, `Refusal` on a bad frame.
        """
        await trio.lowlevel.checkpoint_if_cancelled()
        while (message := self._frames.read()) is None:
            # Twice, since time also passes while this process is stopped or a bot thinks.
            data = await self._receive_within(SILENCE)
            if data is None:
                data = await self._receive_within(_GRACE_PERIOD)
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
    """Trace a message as a JSON line on standard error, with tokens and passwords hidden."""
    shown = {
        str(key): "(hidden)" if value and key in ("token", "password", "link") else value
        for key, value in message.items()
    }
    line = json.dumps({**labels, direction: shown}, default=repr, skipkeys=True)
    line = json.dumps(json.loads(line, parse_constant=str))  # JSON has no NaN or Infinity
    sys.stderr.write(f"{line}\n")
