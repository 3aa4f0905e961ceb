"""This module sends one command to the running server that uses a data folder."""

import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from vabanque_protocol.errors import Refusal
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import fingerprint
from vabanque_protocol.wire.framing import FrameReader
from vabanque_protocol.wire.messages import AdminReply, Error, Message, Welcome, read_message
from vabanque_protocol.wire.requests import Admin, Hello

from ..clients.names import HOST
from ..data_folder import ACCESS_FILE, HostAccess
from .errors import AdminError

_Reply = TypeVar("_Reply", bound=Message)

_CONNECT_SECONDS = 5
_HELLO_SECONDS = 15
_REPLY_SECONDS = 120
_FORGET_SECONDS = 3600  # it reads the whole database before it answers


class _Session:
    """A session is the host's connection to a server."""

    def __init__(self, connection: ssl.SSLSocket) -> None:
        self._connection = connection
        self._frames = FrameReader.for_client()

    def ask(self, request: Hello | Admin, reply: type[_Reply], seconds: float) -> _Reply:
        """Send a request and wait for its reply. Raises `AdminError`, `OSError` or `Refusal`."""
        self._connection.settimeout(min(seconds, _REPLY_SECONDS))
        self._connection.sendall(request.encode())
        deadline = time.monotonic() + seconds  # since heartbeats come even while nothing works
        while time.monotonic() < deadline:
            while (frame := self._frames.read()) is not None:
                message = read_message(frame)
                if isinstance(message, Error):
                    raise AdminError(message.message)
                if isinstance(message, reply):
                    return message
            if not (data := self._connection.recv(65536)):
                raise ConnectionResetError
            self._frames.feed(data)
        raise TimeoutError


def answers(folder: Path) -> bool:
    """Tell whether the server that last wrote its address into a folder still runs."""
    try:
        with _session(folder):
            return True
    except AdminError:
        return False


def ask(folder: Path, command: str, argument: str) -> str:
    """Send the command and return the server's answer, with all pages. Raises `AdminError`."""
    seconds, doubt = _REPLY_SECONDS, "The command may have been carried out."
    if command == "forget":
        seconds, doubt = _FORGET_SECONDS, "If it has begun, it is finished at the next start."
    with _session(folder, doubt) as session:
        pages = [session.ask(Admin(command, argument), AdminReply, seconds)]
        while following := pages[-1].next:
            pages.append(session.ask(Admin(command, following), AdminReply, seconds))
    return "\n".join(page.text for page in pages if page.text)


@contextmanager
def _session(folder: Path, doubt: str = "") -> Iterator[_Session]:
    """Yield a session once it is welcomed, so that a stalled server gets no command for later."""
    access, address = _read_access(folder)
    outcome = "Nothing was done."
    another = AdminError(
        f"Another server answers at {address}, not the one that uses {folder}. "
        "Run this on that server's machine, or restart that server."
    )
    try:
        with _connect(address) as connection:
            if fingerprint(connection.getpeercert(binary_form=True) or b"") != access.fingerprint:
                raise another
            session = _Session(connection)
            if session.ask(Hello("host", token=access.key), Welcome, _HELLO_SECONDS).name != HOST:
                raise another  # it runs on a backup of this folder
            outcome = doubt
            yield session
    except (OSError, Refusal):
        raise AdminError(
            f"The server at {address} does not answer. {outcome} "
            "Look at its log, and try again or restart it."
        ) from None


def _read_access(folder: Path) -> tuple[HostAccess, Address]:
    path = folder / ACCESS_FILE
    try:
        access = HostAccess.loads(path.read_text(encoding="utf-8"))
        return access, Address.parse(access.address)
    except (OSError, ValueError, Refusal):
        raise AdminError(
            f"A server uses {folder}, but {path.name} there cannot be read. If it is starting, "
            "try again. If not, restart it with this release."
        ) from None


def _connect(address: Address) -> ssl.SSLSocket:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # the fingerprint decides
    with socket.create_connection(address, _CONNECT_SECONDS) as plain:
        return context.wrap_socket(plain)
