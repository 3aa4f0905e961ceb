"""This module gives a folder's ended games made-up members, results and ratings, in seconds.

It fills the tables in bulk. Through the server's own code, 100,000 games would take minutes.
"""

import itertools
import json
import random
import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from vabanque_server.clients.players import token_hash
from vabanque_server.storage.database import DATABASE
from vabanque_server.storage.schema import BOT_PREFIX
from vabanque_server.storage.store import Store

MEMBERS = 5000
GAME = "vabanque"  # of nine games in ten
BUSY = "Member 0"  # sits in every fifth game
STRATEGY = "steady"  # sits in every second game

_BOT = f"{BOT_PREFIX}{STRATEGY}"

Tables = defaultdict[str, list[tuple[object, ...]]]


def name(number: int) -> str:
    return f"Member {number}"


def token(number: int) -> str:
    return f"token of member {number}"


def add_club(data: Path) -> None:
    Store(data).close()  # migrates
    with closing(sqlite3.connect(data / DATABASE)) as database, database:
        database.execute("PRAGMA cache_size = -500000")
        database.execute("DELETE FROM result_players")
        tables = _tables(database.execute("SELECT rowid, code FROM ended").fetchall())
        for table, rows in tables.items():
            marks = ", ".join("?" * len(rows[0]))
            database.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({marks})", rows)


def seat_busy_member(data: Path) -> None:
    """Put the busy member into the stored rooms too, of the games whose results name them."""
    seat = "'$.seats[2].name', ?, '$.seats[2].player', ?"
    with closing(sqlite3.connect(data / DATABASE)) as database, database:
        update = f"UPDATE ended SET room = json_set(room, {seat}) WHERE rowid % 5 = 0"
        database.execute(update, (BUSY, token_hash(token(0))))


def _tables(games: list[tuple[int, str]]) -> Tables:
    names = {token_hash(token(number)): name(number) for number in range(MEMBERS)}
    busy, *others = names
    tables: Tables = defaultdict(list)
    tables["players"] = [(key, 0) for key in names]
    tables["members"] = [(key, member, None, 0, True, False) for key, member in names.items()]
    names[_BOT] = STRATEGY
    # Those who are asked for come last, where a place takes longest to count.
    ratings = {key: random.randrange(1000, 2000) for key in others} | {busy: 999, _BOT: 999}
    rated: set[tuple[str, str]] = set()
    pairs: set[tuple[str, str]] = set()
    for number, code in games:
        game = GAME if number % 10 != 3 else "riffifi"
        seats = [others[(3 * number + seat) % len(others)] for seat in range(4)]
        seats[2] = seats[2] if number % 5 else busy
        seats[3] = seats[3] if number % 2 else _BOT
        result = _result(game, [(key, names[key], ratings[key]) for key in seats])
        tables["results"].append((number, code, result))
        tables["result_players"] += [(key, number) for key in seats]
        tables["rating_history"] += [(1, game, key, number, ratings[key]) for key in seats]
        rated.update((game, key) for key in seats)
        pairs.update(itertools.combinations(sorted(seats), 2))
    tables["ratings"] = [(1, game, key, 25, 2, ratings[key], 80, 20) for game, key in rated]
    tables["meetings"] = [(*pair, 3, 0, 2) for pair in pairs]
    return tables


def _result(game: str, seats: list[tuple[str, str, int]]) -> str:
    """Return a made-up result, serialized as `GameResult.dumps` does it."""
    changes = [
        {"seat": seat, "player": key, "name": name, "rating": rating, "change": 12}
        for seat, (key, name, rating) in enumerate(seats)
    ]
    result = {
        "game": game,
        "reason": "finished",
        "locked": False,
        "names": [name for _, name, _ in seats],
        "holders": [key for key, _, _ in seats],
        "earlier": [],
        "scores": [350_000, 265_000, 190_000, 85_000],
        "winners": [0],
        "series_games": 1,
        "series_wins": [1, 0, 0, 0],
        "changes": changes,
        "ended": 1_800_000_000,
    }
    return json.dumps(result, separators=(",", ":"))
