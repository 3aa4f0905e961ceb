"""The tables, and a room as they hold it. Any change here needs a new migration."""

import json
from typing import Any

from attrs import frozen

from vabanque_protocol import STRATEGIES
from vabanque_protocol.validation import Map, mapping, structure, unstructure

APPLICATION_ID = 0x56424E51  # "VBNQ"

# The nth makes version n. One that has been released never changes.
MIGRATIONS = [
    f"""
    CREATE TABLE players (id TEXT PRIMARY KEY, created INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE rooms (code TEXT NOT NULL UNIQUE, room TEXT NOT NULL);
    -- Unindexed, so that one commit writes one page however many rooms moved.
    CREATE TABLE moves (code TEXT NOT NULL, move BLOB NOT NULL);
    CREATE TABLE ended (code TEXT NOT NULL UNIQUE, room TEXT NOT NULL, moves BLOB NOT NULL);
    PRAGMA application_id = {APPLICATION_ID};
    """,
    """
    CREATE TABLE server (name TEXT NOT NULL UNIQUE, value);
    -- Version 1 also kept the rooms in which nobody moved. Lists must not have to skip them.
    CREATE INDEX played ON ended (length(moves) > 1);
    """,
]


@frozen
class SavedSeat:
    """Who holds a seat, as stored."""

    name: str | None = None
    player: str | None = None
    bot: str | None = None
    freed: bool = False


@frozen
class SavedRoom:
    """All of a room but its moves, as stored."""

    game: str
    players: int
    options: Map
    turn_ms: int
    seats: list[SavedSeat]
    lock: str | None = None
    creator: str | None = None  # none for a room that `play` opened
    rematch_of: str | None = None
    deals: list[Any] | None = None  # none before the start
    paused_at: int | None = None  # by the `Calendar`; version 1 wrote a Unix time
    address: str | None = None  # of whoever opened it, until it ends

    def dumps(self) -> str:
        return json.dumps(unstructure(self), separators=(",", ":"))

    @classmethod
    def loads(cls, text: str) -> "SavedRoom":
        """Raises `ValueError`, `TypeError` or `Refusal`."""
        room = structure(cls, mapping("room", json.loads(text)))
        if len(room.seats) != room.players:
            raise ValueError("the seats do not fit the players")
        if any(seat.bot not in (None, *STRATEGIES) for seat in room.seats):
            raise ValueError("no such house bot")
        return room
