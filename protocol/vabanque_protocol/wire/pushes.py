"""Encodes `update`, `turn` and `game_over`: the one way by which a position reaches the wire.

A msgpack map is its size and then its entries. So what all receivers share is packed once a move,
what is a seat's own is packed when it changes, and a frame is those parts joined.
"""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from ..games.base import Event, Move
from ..games.match import Match
from ..validation import Map
from .framing import array_header, entries, map_header, pack

R = TypeVar("R")

_UPDATE, _TURN, _GAME_OVER = (entries({"type": kind}) for kind in ("update", "turn", "game_over"))
_EVENTS = pack("events")

# By the id of a tuple of legal moves. The tuple is kept too, so that the id stays its own.
_legal_entries: dict[int, tuple[Sequence[Move], bytes]] = {}
_LEGAL_CACHED = 256


class Receiver:
    """Owns how many events one connection has been told. A watcher has no seat."""

    __slots__ = ("seat", "told", "wants_updates")

    def __init__(self, seat: int | None, wants_updates: bool = True) -> None:
        self.seat = seat
        self.wants_updates = wants_updates
        self.told = 0


class Pushes:
    """Owns a match's packed event history and private parts, and makes its frames.

    `match` is None for a room that never started. Call `add_events` after each move.
    """

    def __init__(self, room: str, game: str, match: Match | None) -> None:
        self._match = match
        self._room = entries({"room": room, "game": game})
        self._history = bytearray()
        self._offsets = array("I", [0])  # where each event begins in the history
        self._private: dict[int, bytes] = {}  # by seat
        self._own_cards: Sequence[object] = ()  # from which those were made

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
        """Hands each receiver's frame for the position as it now is to one of the two functions."""
        fields = _shared_fields(self._match, ended, ms_left)
        shared = self._room + entries(fields)
        size = len(fields) + 4  # with `type`, `room`, `game` and `events`
        live = None if ended else self._match
        if live:
            self._pack_private(live)
        update = map_header(size + 2) + _UPDATE + shared
        count, told, events = len(self._offsets) - 1, -1, b""
        for key, receiver in receivers.items():
            seat, deliver = receiver.seat, send
            if not live:
                own = b"" if seat is None else entries({"seat": seat})
                start = map_header(size + bool(own)) + _GAME_OVER + shared + own
            elif seat is not None and seat in live.to_move:
                own = self._private[seat] + _legal_entry(live.game.legal(live.position, seat))
                start = map_header(size + 3) + _TURN + shared + own
            elif not receiver.wants_updates:
                continue
            elif seat is None:
                start, deliver = map_header(size) + _UPDATE + shared, send_update
            else:
                start, deliver = update + self._private[seat], send_update
            if receiver.told != told:  # nearly everyone was told as much as the one before
                told = receiver.told
                events = _EVENTS + array_header(count - told) + self._history[self._offsets[told] :]
            receiver.told = count
            deliver(key, (len(start) + len(events)).to_bytes(4) + start + events)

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
    """A game that gives the same tuple again has it packed only once."""
    if known := _legal_entries.get(id(legal)):
        return known[1]
    entry = entries({"legal": legal})
    if type(legal) is tuple and len(_legal_entries) < _LEGAL_CACHED:
        _legal_entries[id(legal)] = legal, entry
    return entry
