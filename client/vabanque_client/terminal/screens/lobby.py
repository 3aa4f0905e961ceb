"""This module defines the lobby's screen."""

import re
from collections.abc import Callable

import trio
from attrs import define, field

from vabanque_protocol.text import fold, isolate
from vabanque_protocol.wire.messages import RoomInfo, TournamentSummary
from vabanque_protocol.wire.requests import Join, LobbySay, Watch

from ..arguments import chat_text, code_and_password, typed_room
from ..errors import UserError
from ..state.room import RoomState
from ..state.server import ServerState
from ..styled_text import Line, cell, clip, line, paragraphs, wrap
from .base import Command, Screen
from .people import online_line, own_ratings
from .qr_code import beside_code, page_line, reaches_phones
from .summaries import entry_line, room_line, tournament_line

_REFRESH = 1.0


@define(eq=False)
class LobbyScreen(Screen):
    """The lobby's screen lists a server's tournaments and rooms, who is online, and the chat."""

    _server: ServerState
    _create_room: Callable[[str], None]
    _create_tournament: Callable[[str], None]
    _show_room: Callable[[RoomState], None]
    _replay: Callable[[str], None]
    _show_log: Callable[[], None]
    _back: Callable[[], None]
    _tip: str
    _unicode: bool = True
    _refreshed: float = field(factory=trio.current_time, init=False)
    _picked: str = field(default="", init=False)  # a code, since rows move under the cursor
    _lists_requested: int = field(default=0, init=False)

    def __attrs_post_init__(self) -> None:
        self._list(history=False)

    def arrow_hint(self) -> str:
        return "↑↓ choose · Enter go"

    def title(self) -> str:
        address = self._server.public_address
        where = address.short if address else "Your games against bots"
        return f"{'Ended games' if self._server.lobby.history else 'Lobby'} · {where}"

    def corner(self) -> str:
        server = self._server
        if not server.session.online:
            return "CONNECTION LOST"
        name = isolate(server.name)
        return f"not encrypted · {name}" if server.session.unencrypted else name

    def draw(self, width: int, height: int) -> list[Line]:
        """Draw the lobby. A QR code takes the space of the rooms while there are none."""
        page = self._server.page
        is_empty = not (self._rooms() or self._tournaments() or self._server.lobby.history)
        if page and reaches_phones(page) and is_empty and self._unicode:
            rows = beside_code(page.url(), lambda left: self._draw(left, height, True), width)
            if 0 < len(rows) < height:
                return [[], *rows]
        return self._draw(width, height, False)

    def _draw(self, width: int, height: int, has_code: bool) -> list[Line]:
        rows = [text for _, text in self._items()]
        at = min(self.cursor_row, len(rows) - 1)
        spare = height - len(rows) - (8 if self._server.page else 7)
        below = self._below(width, height // 3 if has_code else max(height // 3, spare), has_code)
        room_for = max(1, height - 2 - len(below))
        first = max(0, at - room_for + 1)
        shown: list[Line] = [[]]
        for index, text in list(enumerate(rows))[first : first + room_for]:
            picked = index == at
            shown.append(
                line(" ▶ " if picked else "   ", "turn")
                + cell(text, min(width - 4, 120), "selected" if picked else "")
            )
        return [*shown, [], *below]

    def describe(self) -> list[str]:
        rooms = [" ".join(text.split()) for typed, text in self._items() if " " in typed]
        return [
            *rooms,
            self._footer(),
            self._for_browsers(),
            self._tip,
            online_line(self._server, 500),
        ]

    def content_key(self) -> object:
        return None if self._server.lobby.listing is None else (self, self._lists_requested)

    def prompt(self) -> Line:
        if invited := next(iter(self._server.people.invitations), None):
            return line(
                f"Type accept to join {isolate(invited.name)}, or create, join CODE or watch CODE."
            )
        more = " Or standings, player." if self._server.solo else " Or say TEXT, who, standings."
        if self._server.tournaments.exist:
            more = " Or tournament, say TEXT, who."
        return line(
            f"Type create, join CODE or watch CODE.{more if self._server.club.exists else ''}"
        )

    def commands(self) -> list[Command]:
        shared = [
            Command("tournament", "opens one, at once if told how", self._create_tournament),
            Command("say TEXT", "chats with the lobby", self._say),
            Command("log", "shows the lobby's chat", lambda _: self._show_log()),
        ]
        return [
            Command("create", "opens a room, at once if told how: create riffifi 4", self._create),
            Command(
                "join CODE", "enters a room or a tournament", lambda rest: self._enter(Join, rest)
            ),
            Command("watch CODE", "looks on", lambda rest: self._enter(Watch, rest)),
            Command("rooms", "lists the open rooms", lambda _: self._list(history=False)),
            Command("replay CODE", "steps through an ended game", self._open_record),
            *([] if self._server.solo else shared),
            Command("back", "leaves this server", lambda _: self._leave(), "escape"),
        ]

    def list_ended(self) -> None:
        """List the ended games, which is what `history` does on a server without a club."""
        self._list(history=True)

    def choices(self) -> list[list[str]]:
        return [[typed] for typed, _ in self._items()]

    def completions(self) -> list[str]:
        watchable = [f"watch {room.room}" for room in self._rooms() if room.state != "ended"]
        return super().completions() + watchable

    def set_shown(self, shown: bool) -> None:
        if shown:
            self._server.refresh_people()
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
        """Put the cursor back on its room after the list has changed."""
        codes = [typed.split()[-1] for typed, _ in self._items()]
        self.cursor = (codes.index(self._picked) if self._picked in codes else 0, 0)

    def _items(self) -> list[tuple[str, str]]:
        """List the rows, each as the line that Enter types for it and the text that it shows."""
        has_tournaments = self._server.tournaments.exist and not self._server.lobby.history
        return [
            ("create", "Create a room"),
            *((self._entry(summary), tournament_line(summary)) for summary in self._tournaments()),
            *((f"{self._verb(room)} {room.room}", self._summary(room)) for room in self._rooms()),
            *[("tournament", "Create a tournament")] * has_tournaments,
        ]

    def _tournaments(self) -> list[TournamentSummary]:
        return [] if self._server.lobby.history else self._server.tournaments.listed

    def _entry(self, summary: TournamentSummary) -> str:
        """Return a tournament's line. Going back to one's own must not enter one in it."""
        code = summary.tournament
        return f"watch {code}" if code in self._server.tournaments.followed else entry_line(summary)

    def _create(self, typed: str) -> None:
        word, _, rest = typed.partition(" ")
        if fold(word) == "tournament" and not self._server.solo:
            self._create_tournament(rest.strip())
        else:
            self._create_room(typed)

    def _rooms(self) -> list[RoomInfo]:
        return self._server.listed_rooms()

    def _summary(self, room: RoomInfo) -> str:
        known = self._server.rooms.get(room.room)
        return room_line(room, self._server.name, bool(known and known.turn))

    def _verb(self, room: RoomInfo) -> str:
        if room.state == "ended":
            return "replay"
        known = self._server.rooms.get(room.room)
        mine = known is not None and known.roster.me is not None
        return "join" if mine or self._server.may_take(room.seats, room.tournament) else "watch"

    def _below(self, width: int, chat_rows: int, has_code: bool) -> list[Line]:
        """Draw the footer, who is on, and the latest chat."""
        width = min(width - 4, 120)
        footer = self._footer()
        # Beside a code, each sentence gets a row, so that no command is wrapped.
        rows = paragraphs(re.split(r"(?<=\.) ", footer) if has_code else [footer], width, "faint")
        if self._server.page:
            rows += paragraphs([self._for_browsers(has_code)], width)
        if self._tip:
            rows += paragraphs([self._tip], width)
        if online := online_line(self._server, 2 * width - 40):
            rows += clip(wrap(line(online), width), 2, width)
        chat: list[Line] = []
        for entry in reversed(list(self._server.people.log)):
            if len(chat) >= chat_rows:
                break
            chat[:0] = clip(wrap(entry, width, indent=2), chat_rows - len(chat), width)
        if chat:
            rows += [[], *chat]
        return [line("   ") + row for row in rows]

    def _say(self, typed: str) -> None:
        self._server.club.require()
        self._server.send(LobbySay(chat_text(typed)))

    def _footer(self) -> str:
        server, listing = self._server, self._server.lobby.listing
        if listing and listing.total > len(self._rooms()):
            return f"{listing.total} rooms in all. Any can be joined by its code."
        none = ""
        if not self._rooms():
            none = "No ended games. " if server.lobby.history else "No rooms yet. "
            programs = {row.name for row in server.programs.rows}
            if server.people.total > 1 + len(programs) and not server.solo:
                none = "People are on: create a room, and invite them. "
            elif programs:
                none = "Programs are on: type create, and pick one. "
        address = server.public_address
        return none + (
            f"Others come by typing: vabanque {address.short}" if address else own_ratings(server)
        )

    def _for_browsers(self, has_code: bool = False) -> str:
        page = self._server.page
        if page is None:
            return ""
        offers_code = reaches_phones(page) and not has_code
        return page_line(page) + ("  Type qr for its QR code." if offers_code else "")

    def _list(self, history: bool) -> None:
        self._lists_requested += 1
        self._server.lobby.choose(history)

    def _leave(self) -> None:
        if self._server.lobby.history:
            self._list(history=False)
        else:
            self._back()

    def _enter(self, kind: type[Join] | type[Watch], rest: str) -> None:
        code, password = code_and_password(rest, kind.type)
        room = self._server.rooms.get(code)
        if room and not room.over and (kind is Watch or room.roster.me is not None):
            self._show_room(room)
        else:
            self._server.send(kind(code, password=password))

    def _open_record(self, rest: str) -> None:
        if not rest:
            raise UserError("Give the game's code too; history lists them. Such as: replay KXQP")
        self._replay(typed_room(rest))
