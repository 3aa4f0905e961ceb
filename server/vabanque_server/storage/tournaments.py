"""This module defines the stored form of a tournament, and reads and writes its table."""

import json
from collections.abc import Iterator
from contextlib import suppress

from attrs import Factory, define

from vabanque_protocol.validation import Map, mapping, structure, unstructure
from vabanque_protocol.wire.messages import TournamentSummary

from .errors import StoreError, reading
from .schema import NOBODY
from .store import Store

_SAVE = (
    "INSERT INTO tournaments VALUES (?, ?, ?, ?) ON CONFLICT (code) DO UPDATE SET "
    "ended = excluded.ended, summary = excluded.summary, tournament = excluded.tournament"
)


@define(eq=False)
class Entrant:
    """An entrant is a player who has joined a tournament, even if they now sit out."""

    player: str
    name: str
    lot: int  # drawn when they join, so that the order of arrival decides nothing
    is_out: bool = False
    is_program: bool = False
    first_holder: str | None = None  # if the place was given away; they may take it back
    sizes: list[int] | None = None  # the only table sizes that a standing bot plays


@define
class Table:
    """A table is one game of a round. Its entrants have the first seats, and bots the rest."""

    room: str
    entrants: list[int]  # their numbers in the tournament's list
    bots: int = 0
    points: list[int] | None = None  # by seat, once the game has ended; empty if it was voided


@define(kw_only=True)
class SavedTournament:
    """A saved tournament is all that there is to one, apart from its rooms."""

    game: str
    rounds: int
    players: int
    final: bool
    options: Map  # only those that the organiser gave, since defaults depend on a table's size
    turn_ms: int
    rated: bool
    break_ms: int
    title: str | None = None
    lock: str | None = None
    organiser: str
    organiser_name: str
    address: str | None = None  # of whoever created it, until it ends
    entrants: list[Entrant] = Factory(list)
    removed: list[str] = Factory(list)  # the players who may not join again
    tables: list[list[Table]] = Factory(list)  # by round
    active_at: int = 0  # by the `Calendar`: its creation, or a round's start or end
    next_round_at: int | None = None  # by the `Calendar`, during a break that ends by itself
    ended: int | None = None  # Unix time

    def mentions(self, player: str) -> bool:
        holders = (holder for each in self.entrants for holder in (each.player, each.first_holder))
        return player in (self.organiser, *self.removed, *holders)

    def erase(self, player: str, name: str) -> None:
        """Put `name` in one player's place, and keep no id of theirs."""
        for entrant in self.entrants:
            if entrant.player == player:
                entrant.player, entrant.name, entrant.is_out = NOBODY, name, True
            if entrant.first_holder == player:
                entrant.first_holder = None
        if self.organiser == player:
            self.organiser, self.organiser_name = NOBODY, name
        self.removed = [other for other in self.removed if other != player]

    def dumps(self) -> str:
        return json.dumps(unstructure(self), separators=(",", ":"))

    @classmethod
    def loads(cls, text: str) -> "SavedTournament":
        """Parse a stored tournament. Raises `StoreError`."""
        with reading():
            saved = structure(cls, mapping("tournament", json.loads(text)))
            numbers = {n for tables in saved.tables for table in tables for n in table.entrants}
            if not numbers <= set(range(len(saved.entrants))):
                raise ValueError("a table seats someone who has not entered")
            if not all(tables and all(t.entrants for t in tables) for tables in saved.tables):
                raise ValueError("a round or a table is empty")
            return saved


class TournamentStore:
    """This repository reads and writes tournaments. Writes wait for the next commit."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def save(self, saved: SavedTournament, summary: TournamentSummary) -> None:
        text = json.dumps(unstructure(summary), separators=(",", ":"))
        self._store.write(_SAVE, summary.tournament, saved.ended, text, saved.dumps())

    def delete(self, code: str) -> None:
        self._store.write("DELETE FROM tournaments WHERE code = ?", code)

    def find(self, code: str) -> SavedTournament | None:
        rows = self._store.rows("SELECT tournament FROM tournaments WHERE code = ?", code)
        return SavedTournament.loads(rows[0][0]) if rows else None

    def unfinished(self) -> list[str]:
        query = "SELECT code FROM tournaments WHERE ended IS NULL ORDER BY rowid"
        return [code for (code,) in self._store.rows(query)]

    def last_ended(self, count: int) -> Iterator[TournamentSummary]:
        query = "SELECT summary FROM tournaments WHERE ended NOT NULL ORDER BY ended DESC LIMIT ?"
        for (text,) in self._store.rows(query, count):
            with suppress(StoreError), reading():
                yield structure(TournamentSummary, mapping("summary", json.loads(text)))
