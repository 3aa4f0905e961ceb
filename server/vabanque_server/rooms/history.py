"""This module lists ended games for `history` and `get_result`."""

import datetime

from attrs import field, frozen

from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.text import quote
from vabanque_protocol.wire.messages import PastGame, RatingChange

from ..clients.client import Client
from ..club.results import unrated_result
from ..storage.club import ClubStore
from ..storage.schema import GameResult
from ..storage.store import Store
from .archive import Archive

_CACHED = 1000


@frozen
class GameHistory:
    """The history reads stored results, and replays version 1's games, which have none."""

    _store: Store
    _club: ClubStore
    _archive: Archive
    _replayed: dict[str, GameResult | None] = field(factory=dict, init=False)

    def page(
        self,
        client: Client,
        player: str | None,
        before: str | None,
        count: int,
        ladder: bool | None = None,
    ) -> tuple[list[PastGame], bool]:
        """Return a page of games, and whether older ones follow.

        Raises `Refusal` or `Postponed`.
        """
        rows = self._club.history(
            player, self._number(before) if before else None, count + 1, ladder
        )
        games = [
            _as_seen_by(client, code, result)
            for code, stored in rows[:count]
            if (result := stored or self._replay_result(client, code))
        ]
        return games, len(rows) > count

    def game(self, client: Client, code: str) -> PastGame:
        self._number(code)
        result = self._club.result(code) or self._replay_result(client, code)
        if result is None:
            raise _no_such_game(code)
        return _as_seen_by(client, code, result)

    def clear(self) -> None:
        self._replayed.clear()

    def _number(self, code: str) -> int:
        if number := self._club.result_number(code):
            return number
        raise _no_such_game(code)

    def _replay_result(self, client: Client, code: str) -> GameResult | None:
        """Compute a result by replaying its game. Return None if that cannot be read."""
        if code not in self._replayed:
            try:
                self._archive.prepare(code, client)
                game = self._archive.game(code)
            except Refusal:
                return None
            room = self._store.ended_room(code) if game else None
            result = unrated_result(room, game.match.outcome) if room and game else None
            if result:
                self._club.fill_in_result(code, result)
            self._replayed[code] = result
            if len(self._replayed) > _CACHED:
                del self._replayed[next(iter(self._replayed))]
        return self._replayed[code]


def _as_seen_by(client: Client, code: str, result: GameResult) -> PastGame:
    ended = None if result.ended is None else utc_time(result.ended)
    public = code, result.game, result.names, result.reason, result.locked, ended
    rated = result.rated and ended is not None  # release 1.0.0 kept neither dates nor ratings
    if result.locked and client.player_id not in (*result.holders, *result.earlier):
        return PastGame(*public, rated=rated)
    is_series = result.series_games > 1
    return PastGame(
        *public,
        scores=result.scores,
        winners=result.winners,
        ratings=[RatingChange(c.seat, c.name, c.rating, c.change) for c in result.changes] or None,
        series_games=result.series_games if is_series else None,
        series_wins=result.series_wins if is_series else None,
        rated=rated,
    )


def utc_time(seconds: int) -> str:
    """Format a Unix time as RFC 3339."""
    time = datetime.datetime(1970, 1, 1) + datetime.timedelta(seconds=seconds)
    return f"{time.isoformat()}Z"


def _no_such_game(code: str) -> Refusal:
    advice = "Give a `room` from `history`."
    return Refusal(Code.NO_SUCH_ROOM, f"No ended game has the code {quote(code)}. {advice}")
