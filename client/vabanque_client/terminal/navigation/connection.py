"""This module connects to a server and leaves it, handling its key, password and session's end."""

import copy
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial

import trio
from attrs import define, field

from vabanque_protocol.errors import Code
from vabanque_protocol.text import isolate
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import Endpoint, invitation

from ...net.errors import KeyChanged, NeedsConsent, SessionError
from ...net.session import Session
from ...net.trust import Trust
from ..errors import UserError
from ..screens.base import Command
from ..screens.menu import Menu
from ..screens.questions import Ask, Consent
from ..settings import Profile
from ..shell import Shell
from .own_server import OwnServer
from .server import ServerNavigator
from .stop_hosting import WARNING, StopGuard


@define(eq=False)
class Connector:
    """The connector opens and closes the terminal's session, and any server that it runs.

    It asks for passwords and consent, and gives each session a `ServerNavigator`.
    """

    _shell: Shell
    _profile: Profile
    _password: str
    _allow_unencrypted: bool
    _link: str  # from the command line, until it is used
    _start_screen: Callable[[], None]

    navigator: ServerNavigator | None = field(default=None, init=False)
    _own: OwnServer | None = field(default=None, init=False)
    _warned: bool = field(default=False, init=False)
    _linking: bool = field(default=False, init=False)
    _scope: trio.CancelScope = field(factory=trio.CancelScope, init=False)
    _guard: StopGuard = field(init=False)

    def __attrs_post_init__(self) -> None:
        self._guard = StopGuard(self._shell)
        self._shell.server_commands = lambda: self.navigator.commands() if self.navigator else []

    @property
    def busy(self) -> bool:
        server = self.navigator and self.navigator.server
        restarting = server and self._own and not server.session.online
        return bool(self._shell.jobs or restarting or (server and server.busy))

    def close(self) -> None:
        self._scope.cancel()
        if self._own:
            self._own.stop()
        self.navigator = self._own = None
        self._link = ""  # it must not go to another server

    def start(self, job: Callable[..., Awaitable[None]], *arguments: object) -> None:
        if not self._shell.jobs:  # else Enter was pressed twice
            self._shell.spawn(partial(job, *arguments))

    def go_to(self, endpoint: Endpoint, or_quit: bool = False) -> None:
        trust = self._trust(endpoint, self._allow_unencrypted)
        self.start(self._connect, trust, self._password, or_quit)

    def play_solo(self, first_game: str = "") -> None:
        """Start solo play. `first_game` is a line for the new-game form, which is then skipped."""
        self.start(self._run_own, partial(OwnServer.solo, self._profile), "", first_game)

    def host(self, port: str) -> None:
        launch = partial(OwnServer.for_lan, self._profile, port, self._password)
        self.start(self._run_own, launch, self._password)

    def quit_warning(self) -> str:
        if self._hosting:
            return WARNING
        if self.navigator and self.navigator.playing:
            return "You are in a game. Your seat is kept until you come back."
        return ""

    def guard_stop(self, stop: Callable[[], None], otherwise: Callable[[], None]) -> None:
        """Call `stop` once a host with guests confirms it. For anyone else, call `otherwise`."""
        if self._hosting and not self._shell.piped:  # a script needs no confirmation
            session = self.navigator.server.session if self.navigator else None
            self._shell.spawn(partial(self._guard.ask, session, stop, otherwise))
        else:
            otherwise()

    @property
    def _hosting(self) -> bool:
        return self._own is not None and self._own.hosted is not None

    def _trust(self, endpoint: Endpoint, allow_unencrypted: bool = False) -> Trust:
        known, name = self._profile.known, self._profile.settings.name
        return Trust(endpoint, known, name, allow_unencrypted=allow_unencrypted)

    async def _run_own(
        self, launch: Callable[[], OwnServer], password: str, first_game: str = ""
    ) -> None:
        self._shell.say("Starting the server.")
        self._own = own = await trio.to_thread.run_sync(launch)
        self._shell.spawn(partial(own.keep_running, self._start_screen), waited_for=False)
        await self._open_session(own.trust, password, own.public_address, first_game=first_game)

    async def _connect(self, trust: Trust, password: str, or_quit: bool) -> None:
        address = trust.endpoint.address
        self._shell.say(f"Connecting to {address}.")
        try:
            await self._open_session(trust, password, address, self._link)
        except _ConnectFailed as refusal:
            error = refusal.error
            back = partial(self._shell.quit, str(error)) if or_quit else self._start_screen
            if isinstance(error, NeedsConsent):
                self._ask_consent(error, address, back, or_quit)
                return
            if error.code == Code.BAD_PASSWORD and not (or_quit and password):
                answered = partial(self.start, partial(self._connect, or_quit=False), trust)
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
        agreed = partial(self.start, self._connect, trust, self._password, or_quit)
        self._shell.clear()
        self._shell.show(Consent(title, text, word, agreed, back, str(error)))

    async def _open_session(
        self,
        trust: Trust,
        password: str,
        public: Address | None,
        link: str = "",
        first_game: str = "",
    ) -> None:
        """Open a session. It replaces the current one only if the server accepts it."""
        endpoint, profile, shell = trust.endpoint, self._profile, self._shell
        name, first = profile.settings.name, self.navigator is None
        session = Session(
            endpoint.address,
            name,
            trust=trust,
            password=password,
            social=True,
            tournaments=True,
            link=link,
        )
        try:
            await session.connect()
        except SessionError as error:
            if first and self._own and not self._hosting:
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
            partial(self.start, self._link_device, trust, password, public),
            endpoint.room if first else None,
            self._own.hosted if self._own else None,
            first_game=first_game,
        )
        self._scope, self._warned = trio.CancelScope(), False
        again = partial(self.start, self._open_session, trust, password, public)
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
                self._ask_consent(error, session.address, self._start_screen, or_quit=False)
            except SessionError as error:
                if self._linking and error.code == Code.REPLACED:
                    return  # the code was this player's own
                if self._hosting:
                    self._keep_hosting(again)
                else:
                    self._start_screen()
                raise UserError(str(error)) from None

    def _keep_hosting(self, again: Callable[[], None]) -> None:
        """Keep the server running for the guests after the host's own session has ended."""
        self.navigator = None
        items = [
            Command("lobby", "Go back to the lobby", lambda _: again()),
            Command("stop", "Stop hosting", lambda _: self._leave()),
        ]
        self._shell.show(Menu("Hosting", ["Your server still runs for the others."], items))

    def _leave(self) -> None:
        self.guard_stop(self._start_screen, self._leave_without_guests)

    def _leave_without_guests(self) -> None:
        if self._hosting and not self._warned:
            self._warned = True
            self._shell.say(f"{WARNING} Do it again to stop hosting.", problem=True)
        else:
            self._start_screen()


class _ConnectFailed(UserError):
    """This exception reports a failure to connect, and wraps its `SessionError`."""

    def __init__(self, error: SessionError) -> None:
        super().__init__(str(error))
        self.error = error
