"""This module limits the number of unfinished rooms, and of stored games."""

from vabanque_protocol.limits import DAY, Quota, Rate

from ..quota import CountQuota, address_at_limit, server_at_limit
from ..rate_limit import Limiters
from ..storage.store import Store
from .room import Room


class RoomQuota:
    """This quota counts each address's rooms and games, and tracks its deserted rooms."""

    def __init__(self, rooms: Quota, games: Quota, store: Store, limiters: Limiters) -> None:
        self._rooms = CountQuota("unfinished rooms", rooms)
        self._games = games
        self._games_today = limiters.new(Rate(games.per_address, games.per_address / DAY))
        self._store = store
        self._deserted: dict[str | None, dict[str, Room]] = {}

    @property
    def has_space_to_spare(self) -> bool:
        """Whether under half of the games that may be kept are there."""
        return 2 * self._store.games_kept < self._games.total

    def make_space(self, address: str | None, count: int = 1) -> None:
        """End a deserted room if a limit is reached. Raise `Refusal` if that is not enough."""
        if address and not self._games_today.allows(address):
            raise address_at_limit(self._games.per_address, "ended games kept in a day")
        if self._store.games_kept >= self._games.total:
            raise server_at_limit(self._games.total, "ended games to be kept")
        if not self._rooms.allows(address):
            deserted = self._deserted.get(address)
            if not deserted and self._rooms.address_allows(address):
                deserted = next(iter(self._deserted.values()), None)
            if deserted:
                next(iter(deserted.values())).end()
        self._rooms.check(address, count)

    def opened(self, room: Room) -> None:
        self._rooms.add(room.config.address)

    def changed(self, room: Room) -> None:
        address = room.config.address
        deserted = self._deserted.setdefault(address, {})
        if room.is_deserted and not room.ended:
            deserted[room.code] = room
        else:
            deserted.pop(room.code, None)
        if not deserted:
            del self._deserted[address]

    def ended(self, room: Room) -> None:
        self._rooms.remove(room.config.address)
        self.changed(room)
        if room.is_kept:
            self._games_today.charge(room.config.address)
