"""This module defines the tables and the stored JSON. Any change here needs a new migration."""

import json
from typing import Any

from attrs import Factory, define, evolve, frozen

from vabanque_protocol import STRATEGIES
from vabanque_protocol.validation import Map, mapping, structure, unstructure

DATABASE = "vabanque.sqlite3"
APPLICATION_ID = 0x56424E51  # "VBNQ"
BOT_PREFIX = "bot:"
NOBODY = "forgotten"  # in place of a forgotten player's id
# Of a row in `results`. Inside a name the quotes would be escaped, and damaged JSON cannot fail it.
IS_LADDER = """ifnull(instr(result, '"ladder":true'), 0) > 0"""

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

    CREATE TABLE members (
        id TEXT NOT NULL UNIQUE, name TEXT NOT NULL, address TEXT, registered REAL NOT NULL,
        has_played INTEGER NOT NULL
    );
    CREATE TABLE member_tokens (token TEXT NOT NULL UNIQUE, member TEXT NOT NULL);
    CREATE TABLE sanctions (kind TEXT NOT NULL, player TEXT NOT NULL, name TEXT, address TEXT);

    -- Version 1 kept no scores. Its games are replayed for them when they are first shown.
    CREATE TABLE results (id INTEGER PRIMARY KEY, code TEXT NOT NULL UNIQUE, result TEXT);
    INSERT INTO results SELECT rowid, code, NULL FROM ended WHERE length(moves) > 1;
    -- A `player` is a player's id, or "bot:" and a house strategy.
    CREATE TABLE result_players (
        player TEXT, result_id INTEGER, PRIMARY KEY (player, result_id)
    ) WITHOUT ROWID;
    INSERT OR IGNORE INTO result_players
        SELECT
            coalesce(json_extract(value, '$.player'), 'bot:' || json_extract(value, '$.bot')),
            ended.rowid
        FROM ended, json_each(CASE WHEN json_valid(room) THEN room END, '$.seats')
        WHERE length(moves) > 1 AND type = 'object'
        ORDER BY 1;

    CREATE TABLE ratings (
        season INTEGER, game TEXT, player TEXT, mu REAL, sigma REAL, rating INTEGER,
        games INTEGER, wins INTEGER, UNIQUE (season, game, player)
    );
    CREATE INDEX standings ON ratings (season, game, rating DESC, player);
    CREATE TABLE rating_history (
        season INTEGER, game TEXT, player TEXT, result_id INTEGER, rating INTEGER,
        PRIMARY KEY (season, game, player, result_id)
    ) WITHOUT ROWID;
    CREATE TABLE meetings (
        one TEXT, other TEXT, ahead INTEGER, level INTEGER, behind INTEGER, UNIQUE (one, other)
    );
    """,
    # Rooms gain `rated`, `stints` and `pause`, and moves a mark, which version 2 cannot read.
    f"""
    ALTER TABLE members ADD COLUMN is_program INTEGER NOT NULL DEFAULT 0;
    DROP INDEX standings;
    CREATE INDEX standings ON ratings (season, game, rating DESC, player, games);
    CREATE INDEX results_by_ladder ON results ({IS_LADDER});
    CREATE INDEX meetings_by_other ON meetings (other);
    CREATE INDEX tokens_by_member ON member_tokens (member);
    CREATE TABLE tournaments (
        code TEXT NOT NULL UNIQUE, ended INTEGER, summary TEXT NOT NULL, tournament TEXT NOT NULL
    );
    CREATE INDEX tournaments_by_end ON tournaments (ended);
    """,
]


@frozen
class SavedSeat:
    """A saved seat is the stored form of who holds a seat."""

    name: str | None = None
    player: str | None = None
    bot: str | None = None
    freed: bool = False
    starter: str | None = None  # who began the game in it: empty if erased; none in version 1
    held_for: str | None = None  # a player's id
    held_for_name: str | None = None
    program: bool | None = None
    pauses: int | None = None  # how many it has used
    browser: bool | None = None
    came: bool | None = None


@frozen
class SavedHolder:
    """A former holder had a seat for the events before number `until`. A bot has no id."""

    seat: int
    name: str
    until: int
    player: str | None = None


@frozen
class Stint:
    """A stint records that a member was shown a rated game at a seat, and how they lost that."""

    player: str
    seat: int
    left: bool = False
    until: int | None = None  # the step at which the seat was taken from them
    put_out: bool = False  # it was taken though they held nobody up


@frozen
class SavedPause:
    """A pause has frozen the turn's clock, at the request of one seat's player."""

    until: int  # by the `Calendar`
    waited_ms: int  # of the turn under way
    seat: int | None = None  # none for a tournament's organiser


@frozen
class Progress:
    """This records that a game had reached a step by a time on the `Calendar`."""

    step: int
    at: int


@frozen
class SavedRoom:
    """A saved room is the stored form of a room, without its moves."""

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
    kicked: list[str] | None = None
    former: list[SavedHolder] | None = None
    rated: bool = True
    creator_starts: bool = False
    pausable: bool = True
    stints: list[Stint] | None = None  # none before version 3
    pause: SavedPause | None = None
    progress: Progress | None = None
    tournament: str | None = None
    ladder: bool | None = None

    def without(self, player: str, name: str) -> "SavedRoom":
        """Return a copy with `name` in place of one player, and without their id."""
        seats = []
        for seat in self.seats:
            if seat.player == player:
                seat = evolve(seat, player=NOBODY, name=name)
            if seat.starter == player:
                seat = evolve(seat, starter="")
            if seat.held_for == player:
                seat = evolve(seat, held_for=None, held_for_name=None)
            seats.append(seat)
        former = [
            evolve(old, player=None, name=name) if old.player == player else old
            for old in self.former or []
        ]
        creator = NOBODY if self.creator == player else self.creator
        kicked = [other for other in self.kicked or [] if other != player]
        stints = self.stints and [stint for stint in self.stints if stint.player != player]
        return evolve(
            self,
            seats=seats,
            former=former or None,
            creator=creator,
            kicked=kicked or None,
            stints=stints,
        )

    def dumps(self) -> str:
        return json.dumps(unstructure(self), separators=(",", ":"))

    @classmethod
    def loads(cls, text: str) -> "SavedRoom":
        """Parse a stored room. Raises `ValueError`, `TypeError` or `Refusal`."""
        room = structure(cls, mapping("room", json.loads(text)))
        if len(room.seats) != room.players:
            raise ValueError("the seats do not fit the players")
        if any(seat.bot not in (None, *STRATEGIES) for seat in room.seats):
            raise ValueError("no such house bot")
        pauser = (room.pause and room.pause.seat) or 0
        seats = [pauser, *(stint.seat for stint in room.stints or [])]
        if not all(0 <= seat < room.players for seat in seats):
            raise ValueError("no such seat")
        return room


@frozen
class SavedChange:
    """A saved change is what one game did to one rating."""

    seat: int
    player: str
    name: str
    rating: int
    change: int


@define(kw_only=True)
class GameResult:
    """A result says how a game ended. The ratings and the history read nothing else."""

    game: str
    reason: str
    locked: bool
    names: list[str]
    holders: list[str]  # by seat, at the end
    earlier: list[str]  # others who had a seat in it
    scores: list[int]
    winners: list[int]
    series_games: int = 1  # with the games that it is a rematch of
    series_wins: list[int]
    changes: list[SavedChange] = Factory(list)
    ended: int | None = None  # Unix time
    rated: bool = True
    ladder: bool | None = None

    def without(self, player: str, name: str) -> "GameResult":
        seats = zip(self.holders, self.names, strict=True)
        return evolve(
            self,
            names=[name if holder == player else old for holder, old in seats],
            holders=[NOBODY if holder == player else holder for holder in self.holders],
            earlier=[other for other in self.earlier if other != player],
            changes=[change for change in self.changes if change.player != player],
        )

    def dumps(self) -> str:
        return json.dumps(unstructure(self), separators=(",", ":"))

    @classmethod
    def loads(cls, text: str) -> "GameResult":
        """Parse a stored result. Raises `ValueError`, `TypeError` or `Refusal`."""
        return structure(cls, mapping("result", json.loads(text)))
