"""This module defines the errors that prevent or end a session."""

import errno
import socket
import ssl
import sys
from collections.abc import Iterator

import trio

from vabanque_protocol.errors import Refusal
from vabanque_protocol.text import printable
from vabanque_protocol.wire.address import Address


class SessionError(Exception):
    """This error ends a session. Its text is a sentence for the user."""

    def __init__(self, sentence: str, code: str | None = None) -> None:
        super().__init__(printable(sentence))
        self.code = code


class Untrusted(SessionError):
    """The server is not the one that was expected, so retrying cannot help."""


class NeedsConsent(Untrusted):
    """The server has changed, and the user must decide whether to continue.

    `change` says what changed, and `how` says how to accept that on the command line.
    """

    def __init__(self, change: str, how: str) -> None:
        super().__init__(f"{change} {how}")
        self.change = change


class KeyChanged(NeedsConsent):
    """A known address presented a different key, which has this `fingerprint`."""

    def __init__(self, change: str, how: str, fingerprint: str) -> None:
        super().__init__(change, how)
        self.fingerprint = fingerprint


class EncryptionLost(NeedsConsent):
    """An address that used TLS before now answers without it."""


def why_not_connected(address: Address, error: BaseException) -> str:
    """Explain a failed attempt to connect, in a sentence for the user."""
    causes = list(_causes(error))
    if isinstance(error, Refusal | ssl.SSLError):
        return f"What answers at {address} is not a Vabanque server. Check the address and port."
    if isinstance(error, socket.gaierror | UnicodeError):
        return f"Cannot find a machine called {address.host}. Check the address."
    if any(isinstance(cause, ConnectionRefusedError) for cause in causes):
        return f"Cannot connect to {address}: no server is running there. Check the address."
    if isinstance(error, trio.TooSlowError):
        return f"No Vabanque server answers at {address}. Check the address and the firewall."
    cause = causes[-1]
    sentence = f"Cannot connect to {address}: {getattr(cause, 'strerror', None) or cause}."
    # That is all that macOS says to a program without this permission.
    if sys.platform == "darwin" and getattr(cause, "errno", None) == errno.EHOSTUNREACH:
        sentence += " Allow your terminal in System Settings, Privacy & Security, Local Network."
    return sentence


def _causes(error: BaseException) -> Iterator[BaseException]:
    yield error
    for cause in getattr(error, "exceptions", None) or filter(None, [error.__cause__]):
        yield from _causes(cause)
