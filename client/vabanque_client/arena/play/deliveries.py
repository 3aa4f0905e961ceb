"""The relay delivers frames plainly, or as networks and later protocol versions might."""

from typing import Any

import trio

from vabanque_protocol.errors import Code
from vabanque_protocol.validation import Map
from vabanque_protocol.wire.framing import frame

from ...net.connection import Trace
from .job import PLAIN_FRAMES


class Delivery:
    """A delivery writes frames to one entrant. This one changes nothing; subclasses vary them."""

    trial = PLAIN_FRAMES
    fix: str | None = None  # the advice for an entrant that fails on this delivery alone
    changes_turn = False  # whether even a class can tell, from the turn that it is given
    afterwards: "type[Delivery] | None" = None  # the delivery for later connections, if different

    def __init__(self, stream: trio.abc.SendStream, trace: Trace) -> None:
        self._stream = stream
        self._trace = trace

    async def send(self, message: Map) -> None:
        for each in self.rewrite(message):
            self._trace("received", each)
            await self.write(frame(each), each)

    def rewrite(self, message: Map) -> list[Map]:
        return [message]

    async def write(self, data: bytes, message: Map) -> None:
        await self._stream.send_all(data)


class SplitFrames(Delivery):
    """This delivery writes each frame in pieces."""

    trial = "split frames"
    fix = (
        "One read may bring part of a frame, even part of its length. "
        "Read until you have all 4 bytes of the length, then until you have the whole body."
    )

    async def write(self, data: bytes, message: Map) -> None:
        cuts = [1, 3, 5, len(data) // 2] if message.get("step", 0) < 12 else [len(data) // 2]
        for start, end in zip([0, *cuts], [*cuts, len(data)], strict=True):
            await self._stream.send_all(data[start:end])
            await trio.sleep(0.01 if len(cuts) > 1 else 0.001)


class JoinedFrames(Delivery):
    """This delivery buffers frames, and writes several at once."""

    trial = "joined frames"
    fix = (
        "One read may bring several frames. "
        "Handle every whole frame in your buffer before you read again, and keep the rest."
    )
    _room = _held = b""

    async def write(self, data: bytes, message: Map) -> None:
        if message["type"] == "room":
            self._room = data
        elif message["type"] == "update":
            self._held += data
        else:
            data, self._held = self._room + self._held + data + self._room, b""
            await self._stream.send_all(data)


class UnknownFields(Delivery):
    """This delivery adds a field to each message, view and event, and reverses their order."""

    trial = "unknown fields"
    fix = "Later versions add fields, at any depth and in any order. Ignore those you do not know."
    changes_turn = True

    def rewrite(self, message: Map) -> list[Map]:
        def grown(fields: Map) -> Map:
            return {"later": {"list": [1, "two", True]}, **dict(reversed(fields.items()))}

        inner: dict[str, Any] = {k: grown(message[k]) for k in ("view", "private") if k in message}
        if "events" in message:
            inner["events"] = [grown(event) for event in message["events"]]
        return [grown(message | inner)]


class UnknownTypes(Delivery):
    """This delivery adds a message of an unknown type beside each real one."""

    trial = "unknown message types"
    fix = "Later versions add pushes, which can come at any time. Skip a `type` you do not know."

    def rewrite(self, message: Map) -> list[Map]:
        news = {"type": "from_a_later_version", "detail": [1, 2]}
        return [message, news] if message["type"] == "welcome" else [news, message]


class UnknownEvents(Delivery):
    """This delivery adds an event of an unknown kind to each list of events."""

    trial = "unknown event kinds"
    fix = "Later versions add events, with any fields. Skip an event whose `kind` you do not know."
    changes_turn = True

    def rewrite(self, message: Map) -> list[Map]:
        if "events" not in message:
            return [message]
        return [message | {"events": [{"kind": "from_a_later_version"}, *message["events"]]}]


class Heartbeats(Delivery):
    """This delivery puts a heartbeat before each message."""

    trial = "heartbeats"
    fix = "A `heartbeat` can come between any two frames, and has no `room`. Skip it."

    def rewrite(self, message: Map) -> list[Map]:
        return [message] if message["type"] == "welcome" else [{"type": "heartbeat"}, message]


class LongFrames(Delivery):
    """This delivery pads `joined` until its length needs three bytes."""

    trial = "long frames"
    fix = "A frame may be up to 1 MiB. Use all 4 bytes of the length, and size your buffer by it."

    def rewrite(self, message: Map) -> list[Map]:
        return [message | {"later": "x" * 200_000} if message["type"] == "joined" else message]


class LateMove(Delivery):
    """This delivery adds the error that a move gets when it arrives after its timeout."""

    trial = "a late move"
    fix = (
        "A move that comes too late gets an `error` with the code `stale_step`. "
        "The game goes on: skip it, and wait for your next `turn`."
    )
    _turns = 0
    _first: Map

    def rewrite(self, message: Map) -> list[Map]:
        if message["type"] != "turn":
            return [message]
        self._turns += 1
        if self._turns != 2:
            self._first = message
            return [message]
        late = {"room": message["room"], "step": self._first["step"]}
        text = f"Step {late['step']} is over; the game is at step {message['step']}."
        return [{"type": "error", "code": Code.STALE_STEP.value, **late, "message": text}, message]


class LostConnection(Delivery):
    """This delivery closes the connection once, in place of the second turn."""

    trial = "a lost connection"
    afterwards = Delivery
    _turns = 0

    async def write(self, data: bytes, message: Map) -> None:
        self._turns += message["type"] == "turn"
        if self._turns == 2:
            raise trio.BrokenResourceError
        await super().write(data, message)


ODD_DELIVERIES = (
    SplitFrames,
    JoinedFrames,
    UnknownFields,
    UnknownTypes,
    UnknownEvents,
    Heartbeats,
    LongFrames,
    LateMove,
)
DELIVERIES = {each.trial: each for each in (Delivery, *ODD_DELIVERIES, LostConnection)}
