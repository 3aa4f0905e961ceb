"""Navigation from the start screen to a server: one's own, one found, or one typed."""

import copy
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial

import trio

from vabanque_protocol import DEFAULT_PORT
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.text import isolate
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import Endpoint, invitation
from vabanque_protocol.wire.status import Failure

from ...net.discovery import broadcast_addresses, find_servers
from ...net.errors import KeyChanged, NeedsConsent, SessionError
from ...net.local_server import PRIVATE, LocalServer, ServerFailed
from ...net.session import Session
from ...net.trust import Trust
from ..boards import BOARDS
from ..errors import UserError
from ..screens.ask import Ask
from ..screens.base import Command
from ..screens.consent import Consent
from ..screens.found import describe_server
from ..screens.menu import Menu
from ..settings import Profile, check_name
from ..shell import Shell
from .server import ServerNavigator

# Each solo game that runs at once on this machine needs a data folder of its own.
_SOLO_FOLDERS = 8
_HOST_FOLDER = "server"
_HOW_TO_TYPE = (
    "The host's screen shows an invitation, and an address such as 192.168.1.20 or "
    "192.168.1.20:7600. Type it here, or paste it."
)


class StartNavigator:
    """Owns the start menu, any server that it has started, and the current `ServerNavigator`."""

    def __init__(
        self, shell: Shell, profile: Profile, password: str, allow_unencrypted: bool, link: str = ""
    ) -> None:
        self.navigator: ServerNavigator | None = None
        self._shell = shell
        self._profile = profile
        self._password = password
        self._allow_unencrypted = allow_unencrypted
        self._local_server: LocalServer | None = None
        self._link = link  # from the command line, until it is used
        self._hosting = self._warned = self._linking = False
        self._scope = trio.CancelScope()
        shell.server_commands = lambda: self.navigator.commands() if self.navigator else []

    @property
    def busy(self) -> bool:
        return self._shell.jobs > 0 or (self.navigator is not None and self.navigator.server.busy)

    def close(self) -> None:
        self._scope.cancel()
        self.navigator = None
        if self._local_server:
            self._local_server.stop()
        self._local_server, self._hosting = None, False

    def start_screen(self) -> None:
        self.close()
        self._link = ""  # it must not go to another server
        settings = self._profile.settings
        recent = map(Address.parse, settings.servers)
        items = [
            Command("play", "Play against bots now", lambda _: self._start(self._solo)),
            Command("host", "Host a game for the LAN", lambda port: self._start(self._host, port)),
            Command("find", "Find a game on the LAN", lambda _: self._start(self._find)),
            Command("connect", "Type an address", self._ask_address),
            *(self._item(address, f"Go back to {address.short}") for address in recent),
            Command("name", f"Change your name ({settings.name})", self._ask_name),
        ]
        games = [f"{board.title}: {board.pitch}." for board in BOARDS.values()]
        intro = ["Two board games of hidden cards. You need not know either.", "", *games]
        self._shell.show(Menu("Vabanque", intro, items, other=self._ask_address))

    def go_to(self, endpoint: Endpoint, or_quit: bool = False) -> None:
        trust = self._trust(endpoint, self._allow_unencrypted)
        self._start(self._connect, trust, self._password, or_quit)

    def _trust(self, endpoint: Endpoint, allow_unencrypted: bool = False) -> Trust:
        known, name = self._profile.known, self._profile.settings.name
        return Trust(endpoint, known, name, allow_unencrypted=allow_unencrypted)

    def _own_trust(self, server: LocalServer, label: str = "") -> Trust:
        known, name = self._profile.known, self._profile.settings.name
        return Trust.of_own(server.address, server.fingerprint, known, name, label)

    def _start(self, job: Callable[..., Awaitable[None]], *arguments: object) -> None:
        if not self._shell.jobs:  # else Enter was pressed twice
            self._shell.spawn(partial(job, *arguments))

    def _item(self, address: Address, words: str) -> Command:
        return Command(str(address), words, lambda _: self.go_to(Endpoint(address)))

    def _ask_address(self, typed: str) -> None:
        if not typed:
            self._shell.show(Ask("Address", _HOW_TO_TYPE, self._ask_address, self.start_screen))
            return
        try:
            self.go_to(Endpoint.parse(typed.strip().removeprefix("vabanque ")))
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

    async def _solo(self) -> None:
        profile = self._profile
        folders = [f"solo-{number}" for number in range(1, _SOLO_FOLDERS + 1)]
        folders.sort(key=lambda folder: -profile.known.last_used(folder, profile.settings.name))
        for folder in folders:
            try:
                server = await self._start_server(folder, *PRIVATE)
                break
            except ServerFailed as failure:
                if failure.reason != Failure.FOLDER_IN_USE or folder == folders[-1]:
                    raise UserError(str(failure)) from None
        await self._open_session(self._own_trust(server, folder), "", None)

    async def _host(self, port: str) -> None:
        port = port or str(DEFAULT_PORT)
        if not (port.isdecimal() and len(port) <= 5 and 0 < int(port) < 2**16):
            raise UserError("Type host, or host and a port from 1 to 65535.")
        try:
            server = await self._start_server(_HOST_FOLDER, "--port", port, password=self._password)
        except ServerFailed as failure:
            if failure.reason == Failure.PORT_IN_USE:
                advice = "Stop what uses it, or type: host 7600."
                raise UserError(f"Port {int(port)} is already in use. {advice}") from None
            raise UserError(str(failure)) from None
        self._hosting = True
        await self._open_session(self._own_trust(server), self._password, server.lan_address)

    async def _start_server(self, folder: str, *flags: str, password: str = "") -> LocalServer:
        """Raises `ServerFailed`."""
        self._shell.say("Starting the server.")
        start = partial(LocalServer, self._profile.folder / folder, *flags, password=password)
        self._local_server = await trio.to_thread.run_sync(start)
        return self._local_server

    async def _connect(self, trust: Trust, password: str, or_quit: bool) -> None:
        address = trust.endpoint.address
        self._shell.say(f"Connecting to {address}.")
        try:
            await self._open_session(trust, password, address, self._link)
        except _ConnectFailed as refusal:
            error = refusal.error
            back = partial(self._shell.quit, str(error)) if or_quit else self.start_screen
            if isinstance(error, NeedsConsent):
                self._ask_consent(error, address, back, or_quit)
                return
            if error.code == Code.BAD_PASSWORD and not (or_quit and password):
                answered = partial(self._start, partial(self._connect, or_quit=False), trust)
                question = f"What is the password of {address.short}?"
                self._shell.show(Ask("Password", question, answered, back, secret=True))
            elif or_quit:
                self._shell.quit(str(error))
                return
            raise
        self._link = ""
        self._profile.save(visited=address)

    def _ask_consent(
        self, error: NeedsConsent, address: Address, back: Callable[[], None], or_quit: bool
    ) -> None:
        if isinstance(error, KeyChanged):
            title, word = "A different key", "trust"
            text = [error.change, "", invitation(address, error.fingerprint)]
            trust = self._trust(Endpoint(address, error.fingerprint))
        else:
            title, word = "No longer encrypted", "unencrypted"
            text = [error.change, "", "Others on the network could read your cards and passwords."]
            trust = self._trust(Endpoint(address), allow_unencrypted=True)
        # Never a password that was typed for the server that was here before.
        agreed = partial(self._start, self._connect, trust, self._password, or_quit)
        self._shell.clear()
        self._shell.show(Consent(title, text, word, agreed, back, str(error)))

    async def _open_session(
        self, trust: Trust, password: str, public: Address | None, link: str = ""
    ) -> None:
        """Takes the place of the current session, if there is one and this one is let in."""
        endpoint, profile, shell = trust.endpoint, self._profile, self._shell
        name, first = profile.settings.name, self.navigator is None
        session = Session(
            endpoint.address, name, trust=trust, password=password, social=True, link=link
        )
        try:
            await session.connect()
        except SessionError as error:
            if first and not self._hosting:
                self.close()
            raise _ConnectFailed(error) from None
        self._scope.cancel()
        shell.clear_note()
        if link:
            profile.settings.name = session.name
            profile.save()
            shell.say(f"Linked: on this device you are {isolate(session.name)} from now on.")
        self.navigator = ServerNavigator(
            session,
            shell,
            profile,
            public,
            self._leave,
            partial(self._start, self._link_device, trust, password, public),
            endpoint.room if first else None,
            profile.folder / _HOST_FOLDER if self._hosting else None,
        )
        self._scope, self._warned = trio.CancelScope(), False
        again = partial(self._start, self._open_session, trust, password, public)
        shell.spawn(
            partial(self._run_session, self.navigator, self._scope, again), waited_for=False
        )

    async def _link_device(
        self, trust: Trust, password: str, public: Address | None, code: str
    ) -> None:
        self._linking = True
        try:
            await self._open_session(copy.copy(trust), password, public, code)
        finally:
            self._linking = False

    async def _run_session(
        self, navigator: ServerNavigator, scope: trio.CancelScope, again: Callable[[], None]
    ) -> None:
        session = navigator.server.session
        with scope, closing(session):
            try:
                await navigator.server.run()
            except NeedsConsent as error:
                self.close()
                self._ask_consent(error, session.address, self.start_screen, or_quit=False)
            except SessionError as error:
                if self._linking and error.code == Code.REPLACED:
                    return  # the code was this player's own
                if self._hosting:
                    self._keep_hosting(again)
                else:
                    self.start_screen()
                raise UserError(str(error)) from None

    def _keep_hosting(self, again: Callable[[], None]) -> None:
        """The host's own session is over, which must not stop everyone's games."""
        self.navigator = None
        items = [
            Command("lobby", "Go back to the lobby", lambda _: again()),
            Command("stop", "Stop hosting", lambda _: self._leave()),
        ]
        self._shell.show(Menu("Hosting", ["Your server still runs for the others."], items))

    def _leave(self) -> None:
        if self._hosting and not self._warned:
            self._warned = True
            raise UserError(f"{self.quit_warning()} Do it again to stop hosting.")
        self.start_screen()

    def quit_warning(self) -> str:
        if self._hosting:
            return "You are the host: everyone's games will pause until you host again."
        if self.navigator and self.navigator.playing:
            return "You are in a game. Your seat is kept until you come back."
        return ""


class _ConnectFailed(UserError):
    """A `SessionError` from connecting."""

    def __init__(self, error: SessionError) -> None:
        super().__init__(str(error))
        self.error = error
