"""This module erases a forgotten player from the database, in steps of a few milliseconds."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from .club import ClubStore
from .errors import StoreError, reading
from .schema import GameResult, SavedRoom
from .store import Store
from .tournaments import SavedTournament

# A step is called until it returns false. After a `StoreError` it can be called again.
Step = Callable[[], bool]

_READ_AT_ONCE = 1000
_REWRITTEN_AT_ONCE = 20  # which also bounds the room that a step needs in the write-ahead log
_DELETED_AT_ONCE = 200
_PAGES_AT_ONCE = 256
_ANY_NAME = re.compile(r'(name":")(?:[^"\\]|\\.)*')


def erase_rows(store: Store, club: ClubStore, player: str, name: str) -> Iterator[Step]:
    """Yield the steps that put `name` in a player's place in every game, and delete their rows."""

    def room_without(text: str) -> str:
        with suppress(StoreError), reading():
            return SavedRoom.loads(text).without(player, name).dumps()
        return _ANY_NAME.sub(rf"\g<1>{name}", text)  # in a corrupt row, any name may be theirs

    def result_without(text: str) -> str | None:
        with suppress(StoreError), reading():
            return GameResult.loads(text).without(player, name).dumps()
        return None  # a replay gives it again

    def tournament_without(text: str) -> str:
        with suppress(StoreError):
            saved = SavedTournament.loads(text)
            saved.erase(player, name)
            return saved.dumps()
        return _ANY_NAME.sub(rf"\g<1>{name}", text)

    yield _rewriter(store, "tournaments", "tournament", player, tournament_without)
    yield _rewriter(store, "rooms", "room", player, room_without)
    yield _rewriter(store, "ended", "room", player, room_without)
    yield _rewriter(store, "results", "result", player, result_without)
    yield lambda: club.delete_some_rows(player, _DELETED_AT_ONCE)


def erase_unused_bytes(store: Store) -> Iterator[Step]:
    """Yield the steps that clear the file and its write-ahead log of all deleted text."""
    # Twice, since play between two steps can move old bytes to a page that has had its turn.
    yield _scrubber(store)
    yield _scrubber(store)


def _rewriter(
    store: Store, table: str, column: str, player: str, rewrite: Callable[[str], str | None]
) -> Step:
    done = 0

    def step() -> bool:
        nonlocal done
        store.commit()  # so that the query sees every write
        following = f"SELECT rowid FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT ?"
        ((end,),) = store.rows(f"SELECT max(rowid) FROM ({following})", done, _READ_AT_ONCE)
        if end is None:
            return False
        rows = store.rows(
            f"SELECT rowid, CAST({column} AS TEXT) FROM {table} WHERE rowid > ? AND rowid <= ? "
            f"AND instr({column}, ?) ORDER BY rowid LIMIT ?",
            *(done, end, player, _REWRITTEN_AT_ONCE),
        )
        update = f"UPDATE {table} SET {column} = ? WHERE rowid = ?"
        store.write_now([(update, (rewrite(text), rowid)) for rowid, text in rows])
        done = rows[-1][0] if len(rows) == _REWRITTEN_AT_ONCE else end
        return True

    return step


def _scrubber(store: Store) -> Step:
    page = 1

    def step() -> bool:
        nonlocal page
        has_more = store.scrub(page, _PAGES_AT_ONCE)
        page += _PAGES_AT_ONCE
        return has_more

    return step
