"""This module replays ended games from the store, when someone asks for one."""

from collections import OrderedDict
from collections.abc import Iterator

from attrs import field, frozen

from vabanque_protocol.errors import Code, Refusal

from ..clients.background import Postponed, Retry
from ..clients.client import Client
from ..clients.scheduler import Scheduler
from ..storage.errors import StoreError
from ..storage.store import Store
from .config import RoomConfig
from .turns import RoomGame

_CACHED = 16
_MOVES_AT_ONCE = 100


@frozen
class Archive:
    """The archive caches the last few replayed games, since an ended room keeps none."""

    _store: Store
    _scheduler: Scheduler
    _games: OrderedDict[str, RoomGame | None] = field(factory=OrderedDict, init=False)

    def prepare(self, code: str, client: Client) -> None:
        """Raise `Postponed` until the game is cached. Others are served during the replay.

        A failed read is a `Refusal` for this request alone. The next one reads again.
        """
        if code in self._games:
            return
        if code in client.unreadable:
            raise unreadable()
        steps = self._replay(code)

        def replay_more(retry: Retry) -> None:
            if next(steps, False):
                self._scheduler.defer(client.address, lambda: replay_more(retry))
                return
            if code not in self._games:
                client.unreadable += (code,)
            retry()

        raise Postponed(replay_more)

    def game(self, code: str) -> RoomGame | None:
        """Return the game, or None if the room never started. Raises `Refusal`."""
        if code not in self._games:
            for _ in self._replay(code):
                pass
        if code not in self._games:
            raise unreadable()
        self._games.move_to_end(code)
        return self._games[code]

    def _replay(self, code: str) -> Iterator[bool]:
        """Replay a game into the cache if it can be read, yielding between pieces of the work."""
        game = None
        try:
            saved, moves = self._store.ended_game(code)
            if saved.deals is not None:
                game = RoomGame(code, RoomConfig.restored(saved).setup, saved.deals)
                for number, played in enumerate(moves):
                    if number % _MOVES_AT_ONCE == 0:
                        yield True
                    game.play(*played)
        except (StoreError, Refusal):
            return
        self._games[code] = game
        if len(self._games) > _CACHED:
            self._games.popitem(last=False)


def unreadable() -> Refusal:
    return Refusal(Code.NO_SUCH_ROOM, "That game cannot be read from the store.")
