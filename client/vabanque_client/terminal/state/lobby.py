"""This module tracks a server's room list, pushed while shown or polled from an older server."""

from vabanque_protocol.wire.messages import LobbyChange, RoomInfo, RoomList
from vabanque_protocol.wire.requests import ListRooms, WatchLobby

from ...net.session import Session


class LobbyState:
    """This class keeps a server's list of rooms current, by a subscription or else by polling."""

    def __init__(self, session: Session) -> None:
        self.listing: RoomList | None = None
        self.history = False  # whether `listing` holds ended games
        self._session = session
        self._shown = False
        self._can_watch = True
        self._watching = False

    def choose(self, history: bool) -> None:
        self.listing, self.history = None, history
        self._ask()

    def show(self, shown: bool) -> None:
        self._shown = shown
        self._ask()

    def connected(self) -> None:
        """Subscribe again on each new connection, which may reach an upgraded server."""
        self._can_watch, self._watching = True, False
        self._ask()

    def watch_refused(self) -> None:
        if self._watching:
            self._can_watch = self._watching = False
            self._ask()

    def poll(self) -> None:
        if not self._watching and not self._session.busy:
            self._session.send(ListRooms(self.history))

    def apply(self, change: LobbyChange) -> None:
        if self.listing is None or not self._watching:
            return  # it was sent before the server saw our last request
        known = {room.room: room for room in self.listing.rooms}
        rooms = {room.room: room for room in change.rooms if room.room not in known} | known
        rooms.update((room.room, room) for room in change.rooms)
        for code in change.gone:
            rooms.pop(code, None)
        waiting_first = sorted(rooms.values(), key=lambda room: room.state != "waiting")
        self.listing = RoomList(waiting_first, change.total)

    def rooms(self, own: list[RoomInfo]) -> list[RoomInfo]:
        """List the rooms, the player's own first. A pushed list is shared, and may lack those."""
        if self.listing is None or self.history:
            return self.listing.rooms if self.listing else []
        return list({room.room: room for room in (*own, *self.listing.rooms)}.values())

    def _ask(self) -> None:
        watch = self._shown and self._can_watch and not self.history
        if watch or self._watching:
            self._session.send(WatchLobby(on=watch))
        if self._shown and not watch:
            self._session.send(ListRooms(self.history))
        self._watching = watch
