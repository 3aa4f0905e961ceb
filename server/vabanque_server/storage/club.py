"""This module queries the tables of results and ratings, a page at a time and through indexes."""

import json
from contextlib import suppress
from typing import NamedTuple

from vabanque_protocol.games import GAMES
from vabanque_protocol.limits import PROVISIONAL_GAMES

from .errors import StoreError, reading
from .schema import BOT_PREFIX, IS_LADDER, GameResult
from .store import Store

_NEWEST = 2**62
_IS_PROVISIONAL = f"games < {PROVISIONAL_GAMES}"
_IS_PROGRAM = f"player GLOB '{BOT_PREFIX}*' OR player IN (SELECT id FROM members WHERE is_program)"
_LISTED = "IN (SELECT value FROM json_each(?))"
# It names every season and game, since the indexes begin with those.
_RATINGS_OF = f"season {_LISTED} AND game {_LISTED} AND player {_LISTED}"


class Standing(NamedTuple):
    """A standing is one player's rating and totals in one game and season."""

    mu: float
    sigma: float
    rating: int
    games: int
    wins: int


class Only(NamedTuple):
    """This filter keeps the standings to one kind of row, or to the rest. None keeps both."""

    provisional: bool | None = None
    program: bool | None = None  # the house's strategies count as programs

    def sql(self) -> str:
        tests = zip(self, (_IS_PROVISIONAL, _IS_PROGRAM), strict=True)
        return " ".join(f"AND ({test}) = {want:d}" for want, test in tests if want is not None)


class ClubStore:
    """This repository reads and writes results and ratings. Writes wait for the next commit."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.season: int = store.value("season") or 1
        self._last_result: int = store.rows("SELECT max(id) FROM results")[0][0] or 0

    def new_season(self) -> int:
        self.season += 1
        self._store.set_value("season", self.season)
        return self.season

    def next_result(self) -> int:
        self._last_result += 1
        return self._last_result

    def add_result(self, number: int, code: str, result: GameResult) -> None:
        write = self._store.write
        write("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", number, code, result.dumps())
        for player in {*result.holders, *result.earlier}:
            write("INSERT OR IGNORE INTO result_players VALUES (?, ?)", player, number)

    def fill_in_result(self, code: str, result: GameResult | None) -> None:
        text = result.dumps() if result else None
        self._store.write("UPDATE results SET result = ? WHERE code = ?", text, code)

    def set_standing(self, game: str, player: str, standing: Standing, result: int) -> None:
        write, key = self._store.write, (self.season, game, player)
        write("INSERT OR REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *key, *standing)
        values = *key, result, standing.rating
        write("INSERT OR REPLACE INTO rating_history VALUES (?, ?, ?, ?, ?)", *values)

    def add_meeting(self, one: str, other: str, score: float, others_score: float) -> None:
        """Count one head-to-head result. `one` must sort before `other`."""
        self._store.write(
            "INSERT INTO meetings VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
            "ahead = ahead + excluded.ahead, level = level + excluded.level, "
            "behind = behind + excluded.behind",
            *(one, other, score > others_score, score == others_score, score < others_score),
        )

    def result(self, code: str) -> GameResult | None:
        rows = self._store.rows("SELECT result FROM results WHERE code = ?", code)
        return _result(rows[0][0]) if rows else None

    def result_number(self, code: str) -> int | None:
        rows = self._store.rows("SELECT id FROM results WHERE code = ?", code)
        return rows[0][0] if rows else None

    def history(
        self, player: str | None, before: int | None, count: int, ladder: bool | None
    ) -> list[tuple[str, GameResult | None]]:
        """Return games, newest first. One of version 1 has no result until it is filled in."""
        limits = before or _NEWEST, count
        if player is None:
            only = "" if ladder is None else f"AND ({IS_LADDER}) = {ladder:d}"
            query = f"SELECT code, result FROM results WHERE id < ? {only} ORDER BY id DESC LIMIT ?"
            rows = self._store.rows(query, *limits)
        else:
            query = (
                "SELECT code, result FROM result_players CROSS JOIN results ON id = result_id "
                "WHERE player = ? AND result_id < ? ORDER BY result_id DESC LIMIT ?"
            )
            rows = self._store.rows(query, player, *limits)
        return [(code, _result(text)) for code, text in rows]

    def all_standings(self) -> dict[tuple[str, str], Standing]:
        """Return this season's standings, by game and player."""
        rows = self._store.rows("SELECT * FROM ratings WHERE season = ?", self.season)
        return {(game, player): Standing(*rest) for _, game, player, *rest in rows}

    def standings(
        self, season: int, game: str, start: int, count: int, only: Only
    ) -> list[tuple[str, Standing]]:
        query = (
            f"SELECT * FROM ratings WHERE season = ? AND game = ? {only.sql()} "
            "ORDER BY rating DESC, player LIMIT ? OFFSET ?"
        )
        rows = self._store.rows(query, season, game, count, start)
        return [(player, Standing(*rest)) for _, _, player, *rest in rows]

    def standing(self, game: str, player: str) -> Standing | None:
        query = "SELECT * FROM ratings WHERE season = ? AND game = ? AND player = ?"
        rows = self._store.rows(query, self.season, game, player)
        return Standing(*rows[0][3:]) if rows else None

    def count_above(self, season: int, game: str, only: Only, rating: int = -_NEWEST) -> int:
        query = "SELECT count(*) FROM ratings WHERE season = ? AND game = ? AND rating > ?"
        return int(self._store.rows(f"{query} {only.sql()}", season, game, rating)[0][0])

    def last_ratings(self, game: str, player: str, count: int) -> list[int]:
        """Return a player's latest ratings, oldest first."""
        query = (
            "SELECT rating FROM rating_history WHERE season = ? AND game = ? AND player = ? "
            "ORDER BY result_id DESC LIMIT ?"
        )
        rows = self._store.rows(query, self.season, game, player, count)
        return [rating for (rating,) in reversed(rows)]

    def meetings(self, one: str, other: str) -> tuple[int, int, int]:
        """Return how often `one` came ahead of `other`, level, and behind."""
        query = "SELECT ahead, level, behind FROM meetings WHERE one = ? AND other = ?"
        rows = self._store.rows(query, *sorted((one, other)))
        ahead, level, behind = rows[0] if rows else (0, 0, 0)
        return (ahead, level, behind) if one < other else (behind, level, ahead)

    def delete_ratings(self, players: list[str]) -> None:
        """Delete players' ratings of every season."""
        self._store.write(f"DELETE FROM ratings WHERE {_RATINGS_OF}", *self._ratings_of(players))

    def delete_past(self, players: list[str]) -> None:
        """Delete the rating history and the meetings of players who have few of them."""
        write, ids = self._store.write, json.dumps(players)
        write(f"DELETE FROM rating_history WHERE {_RATINGS_OF}", *self._ratings_of(players))
        write(f"DELETE FROM meetings WHERE one {_LISTED} OR other {_LISTED}", ids, ids)

    def delete_some_rows(self, player: str, most: int) -> bool:
        """Commit the deletion of some of a player's past. Return false if none was left."""
        history = "season, game, player, result_id"
        for table, key, where, values in (
            ("rating_history", history, _RATINGS_OF, self._ratings_of([player])),
            ("result_players", "player, result_id", "player = ?", (player,)),
            ("meetings", "rowid", "one = ? OR other = ?", (player, player)),
        ):
            query = f"SELECT {key} FROM {table} WHERE {where} LIMIT ?"
            if rows := self._store.rows(query, *values, most):
                delete = f"DELETE FROM {table} WHERE ({key}) = (?{', ?' * key.count(',')})"
                self._store.write_now([(delete, row) for row in rows])
                return True
        return False

    def _ratings_of(self, players: list[str]) -> tuple[str, ...]:
        return tuple(map(json.dumps, ([*range(1, self.season + 1)], [*GAMES], players)))


def _result(text: str | None) -> GameResult | None:
    """Parse a stored result. Return None if it is missing or corrupt; a replay then gives it."""
    with suppress(StoreError), reading():
        return None if text is None else GameResult.loads(text)
    return None
