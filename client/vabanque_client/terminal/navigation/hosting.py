"""This module lets the host type the commands of `vabanque-admin` in their terminal."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from attrs import define

from vabanque_protocol.text import fold, isolate, listing, printable

from ...net.local_server import AdminFailed, run_admin
from ..arguments import typed_name, typed_room
from ..errors import UserError
from ..screens.base import Command
from ..shell import Shell
from ..state.people import name_key
from ..state.server import ServerState
from ..styled_text import line
from .questions import confirm

_WORDS = {
    "status": "shows how the server is doing",
    "who": "lists who is on, where, and from which address",
    "members": "lists the members",
    "rooms": "lists the unfinished rooms",
    "tournaments": "lists them with their organisers; or tournaments ended",
    "handover CODE NAME": "gives a tournament a new organiser",
    "kick NAME": "puts someone off the whole server for a minute",
    "mute NAME": "stops someone's chat",
    "ban NAME": "keeps someone and their address off the server",
    "pardon NAME": "ends a ban or a mute",
    "announce TEXT": "tells everyone who is on",
    "close ROOM": "ends a room or a tournament",
    "link NAME": "gives a member a link code; link alone gives yours",
    "forget NAME": "removes a member and their name for good",
    "season": "starts a new season",
    "export FILE": "writes the results as CSV",
    "backup FILE": "copies the server's data",
}
_USAGE = {usage.split()[0]: usage for usage in _WORDS}
_LINK_CODE = re.compile(r"(?i)([2-9b-df-hj-np-tv-xz]{4}[ -]?){2}")


@define(eq=False)
class HostCommands:
    """Each of these host's commands runs `vabanque-admin` on the hosted server's data folder."""

    _data: Path
    _server: ServerState
    _shell: Shell
    _own_link: Callable[[str], None]
    _list_tournaments: Callable[[str], None]

    def commands(self) -> list[Command]:
        special = {"kick": self._kick, "link": self._link, "tournaments": self._tournaments}
        return [
            *(
                Command(
                    usage, f"(host) {_WORDS[usage]}", special.get(word, partial(self._do, word))
                )
                for word, usage in _USAGE.items()
                if word != "rooms"  # the lobby's own word; the host's is `admin rooms`
            ),
            Command("admin WORD", "(host) means the host's word: admin kick NAME", self._admin),
        ]

    def _admin(self, typed: str) -> None:
        word, _, rest = typed.partition(" ")
        if fold(word) not in _USAGE:
            raise UserError(f"Type admin and then {listing(_USAGE)}.")
        self._do(fold(word), rest.strip())

    def _kick(self, typed: str) -> None:
        if self._shell.shown_room:  # in a room, kick is the creator's command
            raise UserError(
                "Only its creator can kick from this room. To put someone off the whole server, "
                "type admin kick NAME."
            )
        self._do("kick", typed)

    def _link(self, typed: str) -> None:
        if not typed or _LINK_CODE.fullmatch(typed):
            self._own_link(typed)
        else:
            self._do("link", typed)

    def _tournaments(self, typed: str) -> None:
        if typed:
            self._list_tournaments(typed)
        else:
            self._do("tournaments", "")

    def _do(self, word: str, typed: str) -> None:
        argument = self._argument(word, typed)
        run = partial(self._shell.spawn, partial(self._run, word, argument))
        if word == "forget":
            what = f"{isolate(argument)} loses their ratings and seats, and is named in no game."
            confirm(self._shell, word, f"{what} This cannot be undone.", run)
        elif word == "season":
            what = "Every rating starts afresh. This season's standings stay readable."
            confirm(self._shell, word, f"{what} This cannot be undone.", run)
        elif word == "close":
            what = f"Room {isolate(argument.upper())} ends, and any game in it is abandoned."
            if self._server.tournaments.knows(code := typed_room(argument)):
                what = f"Tournament {code} ends, and its unfinished games count for nobody."
            confirm(self._shell, word, f"{what} This cannot be undone.", run)
        else:
            run()

    def _argument(self, word: str, typed: str) -> str:
        wanted = _USAGE[word].partition(" ")[2]
        if bool(typed) != bool(wanted):
            raise UserError(f"Type {_USAGE[word]}{'' if wanted else ' alone'}.")
        if wanted == "FILE":
            try:
                return str(Path(printable(typed).strip("\"'")).expanduser())
            except RuntimeError:
                raise UserError("There is no such home folder. Give the file's path.") from None
        if wanted != "NAME":
            return printable(typed)
        name = typed_name(typed, word)
        if word in ("kick", "ban", "forget") and name_key(name) == name_key(self._server.name):
            raise UserError(f"That is you. Type {word} and another's name; who lists them.")
        return name

    async def _run(self, word: str, argument: str) -> None:
        try:
            lines = (await run_admin(self._data, word, argument)).splitlines()
        except AdminFailed as failure:
            raise UserError(str(failure).replace("`", "")) from None
        if word in ("status", "who", "members", "rooms", "tournaments", "link") or len(lines) > 1:
            self._shell.show_page(f"Host · {word}", [line(text) for text in lines])
        elif word != "announce":  # the host gets the announcement like everyone else
            self._shell.say(("Off the server: " if word == "kick" else "") + "".join(lines))
