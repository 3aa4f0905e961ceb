"""This module fills a data folder with ended games in seconds, by copying a few played ones.

Any release's server can play them, since the table of ended games is the same in all.
"""

import itertools
import random
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from support.rig import Client, Server, close_all, drive, open_table, play_at_once

CODE_LETTERS = "CFGHJKLMPQRSTWXZ"


class Ended(NamedTuple):
    """This identifies an ended game by its room's code and its players' tokens."""

    room: str
    tokens: list[str]  # of its players


def play(data: Path, commands: Path, game: str, count: int, **options: int) -> list[Ended]:
    server = Server(str(data), commands=commands)
    try:
        tables = [open_table(server.port, game, 0, kinds=[Client], **options) for _ in range(count)]
        clients = [client for table in tables for client in table]
        drive(clients, play_at_once)
        close_all(clients)
    finally:
        server.kill()
    return [Ended(table[0].room, [c.welcome["token"] for c in table]) for table in tables]


def multiply(data: Path, played: list[Ended], total: int) -> list[Ended]:
    """Copy the games in turn, so the nth of the result has the players of the nth played."""
    games, taken = list(played), {game.room for game in played}
    copy = "INSERT INTO ended SELECT ?, room, moves FROM ended WHERE code = ?"
    with closing(sqlite3.connect(data / "vabanque.sqlite3")) as database, database:
        for original in itertools.islice(itertools.cycle(played), total - len(played)):
            code = new_code(taken)
            database.execute(copy, (code, original.room))
            taken.add(code)
            games.append(Ended(code, original.tokens))
    return games


def new_code(taken: set[str]) -> str:
    """Draw a code as the server does, so that short codes are as scarce as they would be."""
    drawn = ("".join(random.choices(CODE_LETTERS, k=4 + n // 3)) for n in itertools.count())
    return next(code for code in drawn if code not in taken)
