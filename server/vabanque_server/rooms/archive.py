"""Ended games, replayed from the store when someone asks for one."""

from collections import OrderedDict
from collections.abc import Iterator

from vabanque_protocol.errors import Code, Refusal

from ..clients.background import Postponed, Retry
from ..clients.client import Client
from ..clients.scheduler import Scheduler
from ..storage.errors import StoreError
from ..storage.store import Store
from .config import RoomConfig
from .game import RoomGame

_CACHED = 16
_MOVES_AT_ONCE = 100


class Archive:
    """Owns the last few replays. An ended room keeps none, so looking at many costs no memory."""

    def __init__(self, store: Store, scheduler: Scheduler) -> None:
        self._store = store
        self._scheduler = scheduler
        self._games: OrderedDict[str, RoomGame | Refusal | None] = OrderedDict()

    def prepare(self, code: str, client: Client) -> None:
        """Raises `Postponed` until `game` is quick. Others are served during a long replay."""
        if code in self._games:
            return
        steps = self._replay(code)

        def go_on(retry: Retry) -> None:
            if next(steps, False):
                self._scheduler.defer(client.address, lambda: go_on(retry))
            else:
                retry()

        raise Postponed(go_on)

    def game(self, code: str) -> RoomGame | None:
        """None for a room that never started. Raises `Refusal`."""
        if code not in self._games:
            for _ in self._replay(code):
                pass
        self._games.move_to_end(code)
        game = self._games[code]
        if isinstance(game, Refusal):
            raise unreadable()
        return game

    def _replay(self, code: str) -> Iterator[bool]:
        """Yields between pieces of the work, and leaves the outcome in the cache."""
        game = None
        try:
            saved, moves = self._store.ended_game(code)
            if saved.deals is not None:
                game = RoomGame(code, RoomConfig.restored(saved).setup, saved.deals)
                for number, played in enumerate(moves):
                    if number % _MOVES_AT_ONCE == 0:
                        yield True
                    game.play(*played)
            self._games[code] = game
        except (StoreError, Refusal):
            self._games[code] = unreadable()
        if len(self._games) > _CACHED:
            self._games.popitem(last=False)


def unreadable() -> Refusal:
    return Refusal(Code.NO_SUCH_ROOM, "That game cannot be read from the store.")
