"""This module sends one command to the running server that uses a data folder."""

import socket
import ssl
from pathlib import Path

from vabanque_protocol.errors import Refusal
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import fingerprint
from vabanque_protocol.wire.framing import FrameReader
from vabanque_protocol.wire.messages import AdminReply, Error, read_message
from vabanque_protocol.wire.requests import Admin, Hello

from ..data_folder import ACCESS_FILE, HostAccess
from .errors import AdminError

_CONNECT_SECONDS = 5
_REPLY_SECONDS = 120  # `forget` rewrites the whole database before it answers


def ask(folder: Path, command: str, argument: str) -> str:
    """Send the command and return the server's answer. Raises `AdminError`."""
    access, address = _read_access(folder)
    doubt = "Nothing was done."
    try:
        with _connect(address) as connection:
            if fingerprint(connection.getpeercert(binary_form=True) or b"") != access.fingerprint:
                raise AdminError(
                    f"Another server answers at {address}, not the one that uses {folder}. "
                    "Run this on that server's machine, or restart that server."
                )
            doubt = "The command may have been carried out."
            connection.settimeout(_REPLY_SECONDS)
            hello = Hello("host", token=access.key)
            connection.sendall(hello.encode() + Admin(command, argument).encode())
            return _read_reply(connection)
    except (OSError, Refusal):
        raise AdminError(
            f"The server at {address} does not answer. {doubt} "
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


def _read_reply(connection: ssl.SSLSocket) -> str:
    frames = FrameReader.for_client()
    while data := connection.recv(65536):
        frames.feed(data)
        while (frame := frames.read()) is not None:
            message = read_message(frame)
            if isinstance(message, Error):
                raise AdminError(message.message)
            if isinstance(message, AdminReply):
                return message.text
    raise ConnectionResetError
