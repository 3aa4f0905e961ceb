"""A server's rooms."""

from collections.abc import Callable

import trio

from vabanque_protocol.text import isolate, printable
from vabanque_protocol.wire.messages import RoomInfo
from vabanque_protocol.wire.requests import Join, Watch, room_code

from ..boards import BOARDS
from ..errors import UserError
from ..state.room import RoomState
from ..state.server import ServerState
from ..styled_text import Line, cell, line
from .base import Command, Screen

_REFRESH = 1.0


def option_labels(game: str, options: dict[str, object], turn_ms: int) -> list[str]:
    words = BOARDS[game].option_words if game in BOARDS else {}
    said = [
        label.lower() if options[key] is True else f"{label.lower()}: {options[key]}"
        for key, label in words.items()
        if options.get(key)
    ]
    if turn_ms:
        said.append(f"{turn_ms / 1000:g} s a move")
    return said


class Lobby(Screen):
    """Lists a server's rooms. It owns the choice among them, and when the list is refreshed."""

    def __init__(
        self,
        server: ServerState,
        create: Callable[[str], None],
        show_room: Callable[[RoomState], None],
        replay: Callable[[str], None],
        back: Callable[[], None],
    ) -> None:
        self._server = server
        self._create = create
        self._show_room = show_room
        self._replay = replay
        self._back = back
        self._refreshed = trio.current_time()
        self._picked = ""  # kept by its words, since the list changes under the cursor
        self._list(history=False)

    def arrows(self) -> str:
        return "↑↓ choose · Enter go"

    def title(self) -> str:
        address = self._server.public_address
        where = address.short if address else "Your games against bots"
        return f"{'Ended games' if self._server.lobby.history else 'Lobby'} · {where}"

    def corner(self) -> str:
        server = self._server
        if not server.session.online:
            return "CONNECTION LOST"
        return f"not encrypted · {server.name}" if server.session.unencrypted else server.name

    def draw(self, width: int, height: int) -> list[Line]:
        rooms, at = self._rooms(), (self.cursor or (0, 0))[0]
        rows = ["Create a room", *map(_summary, rooms)]
        room_for = max(1, height - 4)
        first = max(0, min(at, len(rooms)) - room_for + 1)
        shown: list[Line] = [[]]
        for index, text in list(enumerate(rows))[first : first + room_for]:
            picked = index == min(at, len(rooms))
            shown.append(
                line(" ▶ " if picked else "   ", "turn")
                + cell(text, min(width - 4, 120), "selected" if picked else "")
            )
        return [*shown, [], line(f"   {self._footer()}", "faint")]

    def describe(self) -> list[str]:
        return [*(" ".join(_summary(room).split()) for room in self._rooms()), self._footer()]

    def moment(self) -> object:
        return None if self._server.lobby.listing is None else (self, self._asked)

    def prompt(self) -> Line:
        return line("Type create, join CODE or watch CODE.")

    def commands(self) -> list[Command]:
        return [
            Command("create", "opens a room, at once if told how: create riffifi 4", self._create),
            Command("join CODE", "takes a seat", lambda rest: self._enter(Join, rest)),
            Command("watch CODE", "looks on", lambda rest: self._enter(Watch, rest)),
            Command("rooms", "lists the open rooms", lambda _: self._list(history=False)),
            Command("history", "lists ended games", lambda _: self._list(True), in_toolbar=True),
            Command("replay CODE", "steps through an ended game", self._open_record),
            Command("back", "leaves this server", lambda _: self._leave(), "escape"),
        ]

    def choices(self) -> list[list[str]]:
        return [["create"], *([f"{self._verb(room)} {room.room}"] for room in self._rooms())]

    def completions(self) -> list[str]:
        watchable = [f"watch {room.room}" for room in self._rooms() if room.state != "ended"]
        return super().completions() + watchable

    def set_shown(self, shown: bool) -> None:
        self._server.lobby.show(shown)

    def tick(self) -> bool:
        if trio.current_time() - self._refreshed > _REFRESH:
            self._refreshed = trio.current_time()
            self._server.lobby.poll()
        return False

    def arrow(self, down: int, right: int) -> None:
        super().arrow(down, right)
        self._picked = self.selected.split()[-1]

    def keep_cursor(self) -> None:
        """After a new list, puts the cursor back on the room that it was on."""
        codes = [room.room for room in self._rooms()]
        self.cursor = (codes.index(self._picked) + 1 if self._picked in codes else 0, 0)

    def _rooms(self) -> list[RoomInfo]:
        return self._server.listed_rooms()

    def _verb(self, room: RoomInfo) -> str:
        if room.state == "ended":
            return "replay"
        known = self._server.rooms.get(room.room)
        mine = known is not None and known.roster.me is not None
        return "join" if mine or any(seat.open for seat in room.seats) else "watch"

    def _footer(self) -> str:
        server, listing = self._server, self._server.lobby.listing
        if listing and listing.total > len(self._rooms()):
            return f"{listing.total} rooms in all. Any can be joined by its code."
        none = ""
        if not self._rooms():
            none = "No ended games. " if server.lobby.history else "No rooms yet. "
        address = server.public_address
        return none + (f"Others come by typing: vabanque {address.short}" if address else "")

    def _list(self, history: bool) -> None:
        self._asked = object()
        self._server.lobby.choose(history)

    def _leave(self) -> None:
        if self._server.lobby.history:
            self._list(history=False)
        else:
            self._back()

    def _enter(self, kind: type[Join] | type[Watch], rest: str) -> None:
        code, _, password = rest.partition(" ")
        if not code:
            raise UserError(f"Give the room's code too, such as: {kind.type} KXQP")
        if len(code) < 4:  # spelled out: K X Q P
            code, password = rest, ""
        code = room_code(printable(code))[:64]
        room = self._server.rooms.get(code)
        if room and not room.over and (kind is Watch or room.roster.me is not None):
            self._show_room(room)
        else:
            self._server.send(kind(code, password=password.strip()))

    def _open_record(self, rest: str) -> None:
        if not rest:
            raise UserError("Give the game's code too; history lists them. Such as: replay KXQP")
        self._replay(room_code(printable(rest))[:64])


def _summary(room: RoomInfo) -> str:
    title = BOARDS[room.game].title if room.game in BOARDS else room.game
    seats = f"{sum(not seat.open for seat in room.seats)}/{room.players}"
    notes = option_labels(room.game, room.options, room.turn_ms)
    if room.locked:
        notes.insert(0, "locked")
    names = ", ".join(isolate(seat.name) for seat in room.seats if seat.name)
    about = f"({', '.join(notes)}) " if notes else ""
    return printable(f"{room.room:5} {title:9} {seats} {room.state:8} {about}{names}")
