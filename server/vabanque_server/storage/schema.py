"""A room as the store holds it. A change here needs a new schema version."""

import json
from typing import Any

from attrs import frozen

from vabanque_protocol.validation import Map, mapping, structure, unstructure


@frozen
class SavedSeat:
    name: str | None = None
    player: str | None = None
    bot: str | None = None
    freed: bool = False


@frozen
class SavedRoom:
    game: str
    players: int
    options: Map
    turn_ms: int
    seats: list[SavedSeat]
    lock: str | None = None
    creator: str | None = None  # none for a room that `play` opened
    rematch_of: str | None = None
    deals: list[Any] | None = None  # none before the start
    paused_at: int | None = None  # Unix time

    def dumps(self) -> str:
        return json.dumps(unstructure(self), separators=(",", ":"))

    @classmethod
    def loads(cls, text: str) -> "SavedRoom":
        return structure(cls, mapping("room", json.loads(text)))
