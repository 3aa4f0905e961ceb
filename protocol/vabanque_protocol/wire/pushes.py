"""This module encodes `update`, `turn` and `game_over`. No other sends a position or secrets.

A msgpack map is a field count followed by the fields. So the public fields are packed once a move,
each seat's secret fields are packed when they change, and a frame concatenates those parts.
"""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from ..games.base import Event, Move
from ..games.match import Match
from ..validation import Map
from .framing import array_header, entries, map_header, pack

R = TypeVar("R")
# This builds a push in another encoding. It is given packed fields without a map's header: the
# type, the public fields, the seat's own, `legal` and `events`. The seat's parts may be empty.
Splice = Callable[[bytes, bytes, bytes, bytes, bytes], bytes]

_UPDATE, _TURN, _GAME_OVER = (entries({"type": kind}) for kind in ("update", "turn", "game_over"))
_EVENTS = pack("events")

# How many fields each part of a push adds to the map's header.
_COMMON_FIELDS = len(("type", "room", "game", "events"))
_SEAT_FIELDS = len(("seat",))
_PRIVATE_FIELDS = len(("seat", "private"))
_TURN_FIELDS = len(("seat", "private", "legal"))

# Keyed by the id of a tuple of legal moves. Keeping the tuple stops its id from being reused.
_legal_entries: dict[int, tuple[Sequence[Move], bytes]] = {}
_LEGAL_CACHED = 256


class Receiver:
    """A receiver tracks a connection's seat in a room (None for a watcher) and the events sent."""

    __slots__ = ("seat", "splice", "told", "wants_updates")

    def __init__(
        self, seat: int | None, wants_updates: bool = True, splice: Splice | None = None
    ) -> None:
        self.seat = seat
        self.splice = splice
        self.wants_updates = wants_updates
        self.told = 0  # the number of events sent


class Pushes:
    """This encoder builds one room's pushes. It caches the packed events and each seat's secrets.

    `match` is None for a room that never started. Call `add_events` after each move.
    """

    def __init__(self, room: str, game: str, match: Match | None) -> None:
        self._match = match
        self._room = entries({"room": room, "game": game})
        self._history = bytearray()
        self._offsets = array("I", [0])  # where each event begins in the history
        self._private: dict[int, bytes] = {}  # by seat: its packed `seat` and `private` fields
        self._own_cards: Sequence[object] = ()  # the cache keys of `_private`

    @property
    def event_count(self) -> int:
        return len(self._offsets) - 1

    def add_events(self, events: Iterable[Event]) -> None:
        for event in events:
            self._history += pack(event)
            self._offsets.append(len(self._history))

    def send(
        self,
        receivers: Mapping[R, Receiver],
        ended: bool,
        ms_left: int | None,
        send: Callable[[R, bytes], None],
        send_update: Callable[[R, bytes], None],
    ) -> None:
        """Encode the position for each receiver. An `update` goes to `send_update`."""
        fields = _shared_fields(self._match, ended, ms_left)
        public, public_fields = self._room + entries(fields), _COMMON_FIELDS + len(fields)
        live = None if ended else self._match
        if live:
            self._pack_private(live)
        count, told, events = len(self._offsets) - 1, -1, b""
        for key, receiver in receivers.items():
            seat, deliver, legal = receiver.seat, send, b""
            if not live:
                kind = _GAME_OVER
                own, more = (b"", 0) if seat is None else (entries({"seat": seat}), _SEAT_FIELDS)
            elif seat is not None and seat in live.to_move:
                kind, own, more = _TURN, self._private[seat], _TURN_FIELDS
                legal = _legal_entry(live.game.legal(live.position, seat))
            elif not receiver.wants_updates:
                continue
            elif seat is None:  # a watcher gets no secrets
                kind, own, more, deliver = _UPDATE, b"", 0, send_update
            else:
                kind, own, more = _UPDATE, self._private[seat], _PRIVATE_FIELDS
                deliver = send_update
            if receiver.told != told:  # most receivers need the same events as the previous one
                told = receiver.told
                events = _EVENTS + array_header(count - told) + self._history[self._offsets[told] :]
            receiver.told = count
            if receiver.splice:
                deliver(key, receiver.splice(kind, public, own, legal, events))
            else:
                body = b"".join(
                    (map_header(public_fields + more), kind, public, own, legal, events)
                )
                deliver(key, len(body).to_bytes(4) + body)

    def _pack_private(self, match: Match) -> None:
        before = self._own_cards
        own_cards = self._own_cards = match.game.own_cards(match.position)
        if own_cards != before:
            for seat, cards in enumerate(own_cards):
                if not before or cards != before[seat]:
                    private = match.game.private(match.position, seat)
                    self._private[seat] = entries({"seat": seat, "private": private})


def _shared_fields(match: Match | None, ended: bool, ms_left: int | None) -> Map:
    if match is None:
        return {"step": 0, "reason": "abandoned", "winners": []}
    fields: Map = {"step": len(match.moves), "view": match.game.view(match.position)}
    if ended:
        return fields | match.outcome._asdict()
    fields["to_move"] = match.to_move
    if ms_left is not None:
        fields["ms_left"] = ms_left
    return fields


def _legal_entry(legal: Sequence[Move]) -> bytes:
    """Pack the `legal` field, from a cache if the game returns the same tuple again."""
    if known := _legal_entries.get(id(legal)):
        return known[1]
    entry = entries({"legal": legal})
    if type(legal) is tuple and len(_legal_entries) < _LEGAL_CACHED:
        _legal_entries[id(legal)] = legal, entry
    return entry
