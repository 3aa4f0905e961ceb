"""Encodes `update`, `turn` and `game_over`: the one way by which a position reaches the wire.

A msgpack map is its size and then its entries, so what all receivers share is packed once and
joined to what is each seat's own.
"""

from collections.abc import Sequence
from typing import Any

from ..games.match import Match
from .framing import pack, with_length

_UPDATE, _TURN, _GAME_OVER = (pack("type") + pack(t) for t in ("update", "turn", "game_over"))
_EVENTS = pack("events")


def _entries(fields: dict[str, Any]) -> bytes:
    return pack(fields)[1:]  # a map of up to 15 entries has a one-byte header


def events_entry(events: Sequence[bytes]) -> bytes:
    """The `events` field, from events that are packed already."""
    # An array of zeros is its header and then a byte each.
    header = pack([0] * len(events))[: -len(events) or None]
    return b"".join((_EVENTS, header, *events))


class Pushes:
    """The pushes for one settled position. `match` is None for a room that never started."""

    def __init__(
        self, room: str, game: str, match: Match | None, ended: bool, ms_left: int | None
    ) -> None:
        shared: dict[str, Any] = {"room": room, "game": game, "step": match.step if match else 0}
        if match:
            shared["view"] = match.game.view(match.position)
        if match and not ended:
            shared["to_move"] = match.to_move
            if ms_left is not None:
                shared["ms_left"] = ms_left
        elif match:
            outcome = match.outcome
            shared["reason"] = outcome.reason
            # The order of the fields is part of the bytes, which stay as they have always been.
            if outcome.reason == "finished":
                shared |= {"scores": outcome.scores, "winners": outcome.winners}
            else:
                shared |= {"winners": outcome.winners, "scores": outcome.scores}
        else:
            shared |= {"reason": "abandoned", "winners": []}
        self._live = None if ended else match
        self._shared = _entries(shared)
        self._size = len(shared) + 2  # with `type` and `events`

    def is_update(self, seat: int | None) -> bool:
        return self._live is not None and seat not in self._live.to_move

    def frame(self, seat: int | None, events: bytes) -> bytes:
        """The frame for a seat, or for a watcher, with an `events_entry`."""
        match = self._live
        kind = _UPDATE if match else _GAME_OVER
        own: dict[str, Any] = {}
        if seat is not None:
            own["seat"] = seat
            if match:
                own["private"] = match.game.private(match.position, seat)
                if seat in match.to_move:
                    kind, own["legal"] = _TURN, match.game.legal(match.position, seat)
        header = (0x80 + self._size + len(own)).to_bytes()
        return with_length(b"".join((header, kind, self._shared, _entries(own), events)))
