"""This module runs the terminal's own server, for solo play or for the LAN."""

from collections.abc import Callable
from functools import partial

import trio

from vabanque_protocol import DEFAULT_PORT
from vabanque_protocol.wire.status import Failure

from ...net.local_server import PRIVATE, LocalServer, ServerFailed
from ...net.trust import Trust
from ..errors import UserError
from ..settings import Profile

# Each solo game that runs at once on this machine needs a data folder of its own.
_SOLO_FOLDERS = [f"solo-{number}" for number in range(1, 9)]
HOST_FOLDER = "server"
_CHECK_EVERY = 0.2
_MAX_RESTARTS, _RESTART_WINDOW = 5, 30


def is_newcomer(profile: Profile) -> bool:
    """Return whether the player has neither run a server nor visited one."""
    folders = (profile.folder / name for name in (_SOLO_FOLDERS[0], HOST_FOLDER))
    return not profile.settings.servers and not any(folder.exists() for folder in folders)


class OwnServer:
    """This class supervises the terminal's own server, and restarts the subprocess if it dies."""

    def __init__(self, profile: Profile, folder: str, *flags: str, password: str = "") -> None:
        """Start the server and block until it listens, or raise `ServerFailed`."""
        self.hosted = profile.folder / folder if folder == HOST_FOLDER else None
        self._launch = partial(LocalServer, profile.folder / folder, *flags, password=password)
        self._process = process = self._launch()
        self._stopped = False
        self.url = process.url
        self.public_address = process.lan_address if self.hosted else None
        label, name = "" if self.hosted else folder, profile.settings.name
        self.trust = Trust.of_own(process.address, process.fingerprint, profile.known, name, label)

    @classmethod
    def solo(cls, profile: Profile) -> "OwnServer":
        """Start a private server in a free solo folder, or raise `UserError`. This blocks."""
        name = profile.settings.name
        for folder in sorted(_SOLO_FOLDERS, key=lambda at: -profile.known.last_used(at, name)):
            try:
                return cls(profile, folder, *PRIVATE)
            except ServerFailed as failure:
                cause = str(failure)
                if failure.reason != Failure.FOLDER_IN_USE:
                    break
        raise UserError(cause)

    @classmethod
    def for_lan(cls, profile: Profile, port: str, password: str) -> "OwnServer":
        """Start a server for the LAN, or raise `UserError`. This blocks."""
        port = port or str(DEFAULT_PORT)
        if not (port.isdecimal() and len(port) <= 5 and 0 < int(port) < 2**16):
            raise UserError("Type host, or host and a port from 1 to 65535.")
        try:
            return cls(profile, HOST_FOLDER, "--port", port, password=password)
        except ServerFailed as failure:
            if failure.reason == Failure.PORT_IN_USE:
                advice = "Stop what uses it, or type: host 7600."
                raise UserError(f"Port {int(port)} is already in use. {advice}") from None
            raise UserError(str(failure)) from None

    async def keep_running(self, give_up: Callable[[], None]) -> None:
        """Restart the server until `stop`. If that fails, call `give_up` and raise `UserError`."""
        deaths: list[float] = []
        while not self._stopped:
            if not self._process.running:
                now = trio.current_time()
                deaths = [now, *(then for then in deaths if now - then < _RESTART_WINDOW)]
                try:
                    if len(deaths) > _MAX_RESTARTS:
                        raise ServerFailed("It stops again each time.")
                    await self._restart()
                except ServerFailed as failure:
                    if self._stopped:
                        return
                    give_up()
                    said = "The server stopped, and cannot be started again. Its games are kept."
                    raise UserError(f"{said} {failure}") from None
            await trio.sleep(_CHECK_EVERY)

    def stop(self) -> None:
        self._stopped = True
        self._process.stop()

    async def _restart(self) -> None:
        """Restart on the same port, to which every session is trying to reconnect."""
        dead = self._process
        dead.stop()
        self._process = await trio.to_thread.run_sync(
            self._launch, "--port", str(dead.address.port)
        )
        if self._stopped:
            self._process.stop()
