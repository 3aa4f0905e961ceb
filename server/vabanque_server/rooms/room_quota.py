"""The limits on opening a room: on unfinished rooms, and on the games that they leave behind."""

from vabanque_protocol.limits import DAY, Quota, Rate

from ..quota import Usage, address_at_limit, server_at_limit
from ..rate_limit import Limiters
from ..storage.store import Store
from .room import Room


class RoomQuota:
    """Owns the count of each address's rooms and stored games, and knows its deserted rooms."""

    def __init__(self, rooms: Quota, games: Quota, store: Store, limiters: Limiters) -> None:
        self._rooms = Usage("unfinished rooms", rooms)
        self._games = games
        self._games_today = limiters.new(Rate(games.per_address, games.per_address / DAY))
        self._store = store
        self._deserted: dict[str | None, dict[str, Room]] = {}

    def make_space(self, address: str | None) -> None:
        """At a limit on rooms, ends a deserted one. Raises `Refusal` if there is still no space."""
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
        self._rooms.check(address)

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
        if room.was_played:
            self._games_today.charge(room.config.address)
