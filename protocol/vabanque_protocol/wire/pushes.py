"""Encodes `update`, `turn` and `game_over`: the one way by which a position reaches the wire.

A msgpack map is its size and then its entries. So what all receivers share is packed once a move,
what is a seat's own is packed when it changes, and a frame is those parts joined.
"""

from array import array
from collections.abc import Iterable, Sequence

from ..games.base import Event, Move
from ..games.match import Match
from ..validation import Map
from .framing import array_header, entries, map_header, pack

_UPDATE, _TURN, _GAME_OVER = (entries({"type": kind}) for kind in ("update", "turn", "game_over"))
_EVENTS = pack("events")

# By the id of a tuple of legal moves. The tuple is kept too, so that the id stays its own.
_legal_entries: dict[int, tuple[Sequence[Move], bytes]] = {}
_LEGAL_CACHED = 256


class Pushes:
    """Owns a match's packed event history and private parts, and makes its frames.

    `match` is None for a room that never started. After each move: `add_events`, then `prepare`.
    """

    def __init__(self, room: str, game: str, match: Match | None) -> None:
        self.event_count = 0
        self._match = match
        self._room = entries({"room": room, "game": game})
        self._history = bytearray()
        self._offsets = array("I", [0])  # where each event begins in the history
        self._private: dict[int, tuple[object, bytes]] = {}  # by seat, with the cards behind it
        self._live: Match | None = None
        self._shared, self._size = b"", 0
        self._told, self._events = -1, b""  # nearly everyone was told as much as the one before

    def add_events(self, events: Iterable[Event]) -> None:
        for event in events:
            self._history += pack(event)
            self._offsets.append(len(self._history))
            self.event_count += 1

    def prepare(self, ended: bool, ms_left: int | None) -> None:
        """Packs what every receiver is sent of the position as it now is."""
        fields = _shared_fields(self._match, ended, ms_left)
        self._live = None if ended else self._match
        self._shared = self._room + entries(fields)
        self._size = len(fields) + 4  # with `type`, `room`, `game` and `events`
        self._told = -1

    def is_update(self, seat: int | None) -> bool:
        return self._live is not None and seat not in self._live.to_move

    def frame(self, seat: int | None, told: int) -> bytes:
        """The frame for a seat, or for a watcher, that has been told this many events."""
        if told != self._told:
            news = self._history[self._offsets[told] :]
            self._told, self._events = told, _EVENTS + array_header(self.event_count - told) + news
        match = self._live
        if seat is None:
            kind, size, own = _UPDATE if match else _GAME_OVER, 0, b""
        elif match is None:
            kind, size, own = _GAME_OVER, 1, entries({"seat": seat})
        elif seat in match.to_move:
            legal = _legal_entry(match.game.legal(match.position, seat))
            kind, size, own = _TURN, 3, self._private_entries(match, seat) + legal
        else:
            kind, size, own = _UPDATE, 2, self._private_entries(match, seat)
        body = b"".join((map_header(self._size + size), kind, self._shared, own, self._events))
        return len(body).to_bytes(4) + body

    def release(self) -> None:
        """Lets go of the last `events` field, which may be the whole history over again."""
        self._told, self._events = -1, b""

    def _private_entries(self, match: Match, seat: int) -> bytes:
        cards = match.game.own_cards(match.position, seat)
        known = self._private.get(seat)
        if known is None or known[0] != cards:
            private = match.game.private(match.position, seat)
            known = self._private[seat] = cards, entries({"seat": seat, "private": private})
        return known[1]


def _shared_fields(match: Match | None, ended: bool, ms_left: int | None) -> Map:
    """Their order shows in the bytes, so keep it."""
    if match is None:
        return {"step": 0, "reason": "abandoned", "winners": []}
    fields: Map = {"step": len(match.moves), "view": match.game.view(match.position)}
    if ended:
        reason, scores, winners = match.outcome
        if reason == "finished":
            return fields | {"reason": reason, "scores": scores, "winners": winners}
        return fields | {"reason": reason, "winners": winners, "scores": scores}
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
