"""This module implements `who`, `accept`, `ignore` and `link`, which work anywhere on a server."""

from collections.abc import Callable
from functools import partial

from attrs import define

from vabanque_protocol.text import isolate, listing, printable, quote
from vabanque_protocol.wire.messages import LinkCode, ProgramList, WhoReply
from vabanque_protocol.wire.requests import Link, ListPrograms, Who

from ..arguments import link_code, typed_name
from ..boards import BOARDS
from ..errors import UserError
from ..screens.base import Command
from ..screens.people import programs_page, who_page
from ..shell import Shell
from ..state.club import HOW_TO_LINK
from ..state.people import name_key
from ..state.programs import Place
from ..state.server import ServerState
from ..styled_text import Line, line

_HOW_TO_PICK = (
    "For a game at once, type create GAME bots=NAME in the lobby. In a waiting room, type "
    "bot NAME. In a tournament, type invite NAME."
)


@define(eq=False)
class PeopleCommands:
    """These commands about people, such as `who`, work on all of a server's screens."""

    _server: ServerState
    _shell: Shell
    _use_code: Callable[[str], None]

    def commands(self) -> list[Command]:
        if self._server.solo:
            return []
        invited = bool(self._server.people.invitations)
        return [
            Command("accept", "follows an invitation; or accept NAME", self._accept, None, invited),
            Command("who", "lists who is on, and where", lambda _: self._who()),
            Command("programs", "lists the bots that you can pick", lambda _: self._programs()),
            Command("ignore [NAME]", "hides someone's chat and invitations", self._ignore),
            Command("unignore NAME", "shows them again", self._unignore),
            Command("link [CODE]", "gives a code for your other device, or enters one", self.link),
        ]

    def link(self, typed: str) -> None:
        self._server.club.require()
        if typed:
            self._use_code(link_code(typed))
        elif self._server.club.member:
            self._server.send(Link(), self._show_code)
        else:
            raise UserError(f"Here your name is not registered to you. {HOW_TO_LINK}")

    def _show_code(self, reply: LinkCode) -> None:
        address, minutes = self._server.public_address, round(reply.ms_left / 60_000)
        assert address
        text = [
            [],
            line("Your link code is ") + line(reply.code, "strong"),
            [],
            line("On your other device, type:"),
            line(f"  vabanque {address.short} --link {reply.code}", "strong"),
            line("Or, if it is in this server's lobby already:"),
            line(f"  link {reply.code}", "strong"),
            [],
            line(
                f"The code is good once, for {minutes} minutes. Whoever enters it is "
                f"{isolate(self._server.name)} here, so show it to nobody else. Both devices stay "
                "yours, and one can be on at a time."
            ),
        ]
        self._shell.show_page("Link another device", text)

    def _who(self) -> None:
        def received(reply: WhoReply) -> None:
            self._server.people.set_online(reply.players, reply.total)
            rows = who_page(reply, self._server, self._shell.shown_room)
            room = self._server.rooms.get(self._shell.shown_room or "")
            if room and room.watchers.total and not room.over:
                names = ", ".join(map(isolate, room.watchers.names))
                rows = [line(f"Watching this room ({room.watchers.total}): {names}"), [], *rows]
            self._shell.show_page(f"Who is on · {reply.total:,}", rows)

        self._server.club.require()
        self._server.send(Who(), received)

    def _programs(self) -> None:
        self._server.programs.require()
        shown = self._shell.screen.programs_for
        places = [shown] if shown else [Place(game) for game in BOARDS]
        text: list[Line] = []

        def received(place: Place, reply: ProgramList) -> None:
            text.extend([*programs_page(place.game, reply), []])
            if place is places[-1]:
                self._shell.show_page("Programs that are on", [*text, line(_HOW_TO_PICK)])

        for place in places:
            self._server.send(ListPrograms(*place), partial(received, place))

    def _accept(self, typed: str) -> None:
        invitations = self._server.people.invitations
        if not invitations:
            raise UserError("Nobody has invited you. In the lobby, join CODE enters a room.")
        for news in invitations:
            if name_key(typed) in ("", name_key(news.name), name_key(news.room)):
                self._server.follow_invitation(news.room)
                self._server.people.drop_invitations(news.room)
                return
        names = listing(isolate(news.name) for news in invitations[:3])
        raise UserError(f"Type accept, alone or with who invited you: {names}.")

    def _ignore(self, typed: str) -> None:
        if not typed:
            self._shell.show_page("Ignored", [line(self._ignored_names("Type ignore NAME."))])
            return
        name = typed_name(typed, "ignore")
        if name_key(name) == name_key(self._server.name):
            raise UserError("That is you. Type ignore and another's name; who lists them.")
        self._server.people.ignored.add(name)
        done = f"You ignore {isolate(name)} from now on; unignore NAME undoes that."
        self._shell.say(done if self._is_near(name) else f"{done} Is it spelled as who lists it?")

    def _unignore(self, typed: str) -> None:
        if typed not in self._server.people.ignored:
            cause = f"You do not ignore {quote(printable(typed))}." if typed else "Give a name too."
            raise UserError(f"{cause} {self._ignored_names('')}".strip())
        self._server.people.ignored.remove(typed)
        self._shell.say(f"You hear {isolate(typed)} again.")

    def _ignored_names(self, if_none: str) -> str:
        names = listing(map(isolate, self._server.people.ignored.names), "and")
        return f"You ignore {names}." if names else f"You ignore nobody. {if_none}"

    def _is_near(self, name: str) -> bool:
        names = [person.name for person in self._server.people.online]
        for room in self._server.rooms.values():
            names += [*room.watchers.names, *(seat.name or "" for seat in room.seats)]
        return name_key(name) in map(name_key, names)
