"""This module shows the start screen, from which the player runs, finds or types a server."""

from vabanque_protocol.errors import Refusal
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import Endpoint

from ...net.discovery import broadcast_addresses, find_servers
from ..arguments import check_name
from ..boards import BOARDS
from ..errors import UserError
from ..screens.base import Command
from ..screens.found import describe_server
from ..screens.menu import Menu
from ..screens.questions import Ask
from ..settings import Profile
from ..shell import Shell
from .connection import Connector
from .learning import LessonNavigator
from .own_server import is_newcomer

_HOW_TO_TYPE = (
    "The host's screen shows an invitation, and an address such as 192.168.1.20 or "
    "192.168.1.20:7600. Type it here, or paste it."
)


class StartNavigator:
    """The top navigator shows the start menu, whose choices lead to a `Connector`."""

    def __init__(
        self, shell: Shell, profile: Profile, password: str, allow_unencrypted: bool, link: str = ""
    ) -> None:
        self._shell = shell
        self._profile = profile
        self.connector = Connector(
            shell, profile, password, allow_unencrypted, link, self.start_screen
        )
        self._lessons = LessonNavigator(shell, profile, self.connector.play_solo, self.start_screen)

    def start_screen(self) -> None:
        self.connector.close()
        settings, connector = self._profile.settings, self.connector
        recent = map(Address.parse, settings.servers)
        items = [
            Command("play", "Play against bots now", lambda _: connector.play_solo()),
            Command("host", "Host a game for the LAN", connector.host),
            Command("find", "Find a game on the LAN", lambda _: connector.start(self._find)),
            Command("connect", "Type an address", self._ask_address),
            *(self._item(address, f"Go back to {address.short}") for address in recent),
            Command("name", f"Change your name ({settings.name})", self._ask_name),
            Command("learn", "Learn to play", self._lessons.learn),  # last: no other number moves
        ]
        games = [f"{board.title}: {board.pitch}." for board in BOARDS.values()]
        intro = ["Board games of hidden cards. You need not know their rules.", "", *games]
        first = len(items) if is_newcomer(self._profile) else None
        if first:
            intro += ["", "First time? Press Enter, or type learn, for a short guided game."]
        self._shell.show(Menu("Vabanque", intro, items, other=self._ask_address, first=first))

    def _item(self, address: Address, words: str) -> Command:
        return Command(str(address), words, lambda _: self.connector.go_to(Endpoint(address)))

    def _ask_address(self, typed: str) -> None:
        if not typed:
            self._shell.show(Ask("Address", _HOW_TO_TYPE, self._ask_address, self.start_screen))
            return
        try:
            self.connector.go_to(Endpoint.parse(typed.strip().removeprefix("vabanque ")))
        except ValueError as error:
            raise UserError(str(error)) from None

    def _ask_name(self, typed: str) -> None:
        if not typed:
            self._shell.show(Ask("Name", "What is your name?", self._ask_name, self.start_screen))
            return
        try:
            self._profile.settings.name = check_name("name", typed)
        except Refusal as refusal:
            raise UserError(refusal.message.replace("`name`", "A name")) from None
        self._profile.save()
        self.start_screen()

    async def _find(self) -> None:
        self._shell.say("Looking for servers.")
        found = await find_servers(broadcast_addresses())
        self._shell.clear_note()
        if not found:
            question = f"No server answered; some networks block the search. {_HOW_TO_TYPE}"
            self._shell.show(Ask("Find a game", question, self._ask_address, self.start_screen))
            return
        knows = self._profile.known.knows
        items = [
            self._item(address, describe_server(address, answer, knows(answer.fingerprint)))
            for address, answer in found.items()
        ]
        intro = ["These servers answered. A known one's key is checked as you connect."]
        self._shell.show(Menu("Find a game", intro, items, self.start_screen, self._ask_address))
