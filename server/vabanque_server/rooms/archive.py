"""Ended games, replayed from the store when someone asks for one."""

from collections import OrderedDict

from vabanque_protocol.errors import Code, Refusal

from ..storage.store import Store, StoreError
from .config import RoomConfig
from .game import RoomGame

_CACHED = 16


class Archive:
    """Owns the last few replays. An ended room keeps none, so looking at many costs no memory."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._games: OrderedDict[str, RoomGame] = OrderedDict()

    def game(self, code: str) -> RoomGame | None:
        """None for a room that never started. Raises `Refusal`."""
        if code not in self._games:
            try:
                saved, moves = self._store.ended_game(code)
                if saved.deals is None:
                    return None
                setup = RoomConfig.restored(saved).setup
                self._games[code] = RoomGame(code, setup, saved.deals, moves)
            except (StoreError, Refusal):
                raise unreadable() from None
            if len(self._games) > _CACHED:
                self._games.popitem(last=False)
        self._games.move_to_end(code)
        return self._games[code]


def unreadable() -> Refusal:
    return Refusal(Code.NO_SUCH_ROOM, "That game cannot be read from the store.")
