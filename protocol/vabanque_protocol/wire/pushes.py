"""Encodes `update`, `turn` and `game_over`: the one way by which a position reaches the wire.

A msgpack map is its size and then its entries, so what all receivers share is packed once and
joined to what is each seat's own.
"""

from collections.abc import Sequence

from ..games.match import Match
from ..validation import Map
from .framing import array_header, map_header, pack, with_length

_UPDATE, _TURN, _GAME_OVER = (pack("type") + pack(t) for t in ("update", "turn", "game_over"))
_EVENTS = pack("events")


def _entries(fields: Map) -> bytes:
    """A packed map without its header."""
    return pack(fields).removeprefix(map_header(len(fields)))


def events_entry(events: Sequence[bytes]) -> bytes:
    """The `events` field, from events that are packed already."""
    return b"".join((_EVENTS, array_header(len(events)), *events))


def _shared_fields(
    room: str, game: str, match: Match | None, ended: bool, ms_left: int | None
) -> Map:
    """What every receiver is sent. Their order shows in the bytes, so keep it."""
    if match is None:
        return {"room": room, "game": game, "step": 0, "reason": "abandoned", "winners": []}
    view = match.game.view(match.position)
    fields: Map = {"room": room, "game": game, "step": match.step, "view": view}
    if ended:
        reason, scores, winners = match.outcome
        if reason == "finished":
            return fields | {"reason": reason, "scores": scores, "winners": winners}
        return fields | {"reason": reason, "winners": winners, "scores": scores}
    fields["to_move"] = match.to_move
    if ms_left is not None:
        fields["ms_left"] = ms_left
    return fields


class Pushes:
    """The pushes for one settled position. `match` is None for a room that never started."""

    def __init__(
        self, room: str, game: str, match: Match | None, ended: bool, ms_left: int | None
    ) -> None:
        shared = _shared_fields(room, game, match, ended, ms_left)
        self._live = None if ended else match
        self._shared = _entries(shared)
        self._size = len(shared) + 2  # with `type` and `events`

    def is_update(self, seat: int | None) -> bool:
        return self._live is not None and seat not in self._live.to_move

    def frame(self, seat: int | None, events: bytes) -> bytes:
        """The frame for a seat, or for a watcher, with an `events_entry`."""
        match = self._live
        kind = _UPDATE if match else _GAME_OVER
        own: Map = {}
        if seat is not None:
            own["seat"] = seat
            if match:
                own["private"] = match.game.private(match.position, seat)
                if seat in match.to_move:
                    kind, own["legal"] = _TURN, match.game.legal(match.position, seat)
        # `_entries`, written out: this runs for every receiver of every move.
        size = len(own)
        entries = pack(own).removeprefix(map_header(size))
        header = map_header(self._size + size)
        return with_length(b"".join((header, kind, self._shared, entries, events)))
