"""This module authenticates a connection's first frame, in the order that PROTOCOL.md gives."""

import hmac

from attrs import frozen

from vabanque_protocol import PROTOCOL, limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.validation import Map, describe

from ..clients.client import Client
from ..clients.members import Members
from ..clients.players import Players
from ..clients.sanctions import Sanctions
from ..rooms.house_bots import HouseBots
from ..settings import Settings
from .passwords import Guesser, GuessLimiter, composed, guesser_of

# Normalizing takes quadratic time, so longer text is cut. No character decomposes into over four.
_LONGEST_PASSWORD = 4 * limits.PASSWORD_CHARACTERS


@frozen
class Screening:
    """The screening checks a `hello` for protocol, TLS, password, token, bans and space."""

    _settings: Settings
    _players: Players
    _members: Members
    _sanctions: Sanctions
    _house_bots: HouseBots
    _guesses: GuessLimiter

    def check(self, client: Client, message: Map) -> None:
        _check_is_hello(message)
        token = "" if message.get("token") is None else message["token"]
        if type(token) is str and is_host_key(self._settings, token):
            return
        if type(token) is str and token in self._house_bots.tokens:
            self._check_password(client, token, message.get("password"))
            return
        if self._settings.require_tls and client.address and not client.is_encrypted:
            advice = "Connect with TLS, as a current client does, or with the host's invitation"
            cause = "This server takes only encrypted connections"
            raise Refusal(Code.TLS_REQUIRED, f"{cause}. {advice}.", closes=True)
        self._check_password(client, token, message.get("password"))
        identity = self._identify(client, token, message.get("link"))
        self._sanctions.check_hello(identity, client.address)
        most = self._settings.connections
        if len(self._players.online) >= most and identity not in self._players.online:
            raise full(f"{most} connections")

    def _check_password(self, client: Client, token: object, given: object) -> None:
        wanted = composed(self._settings.password).encode()
        if not wanted:
            return
        offered = composed(given[: _LONGEST_PASSWORD + 1]).encode() if type(given) is str else b""
        if offered and self._guesses.count(
            self._guesser(client, token), hmac.compare_digest(offered, wanted)
        ):
            return
        cause = "That is not the server's password" if offered else "The server has a password"
        raise Refusal(Code.BAD_PASSWORD, f"{cause}. Ask its host for it.", closes=True)

    def _guesser(self, client: Client, token: object) -> Guesser:
        """Count a token's holder apart from strangers, whose guesses must not keep them out."""
        if type(token) is str and token in self._house_bots.tokens:
            return guesser_of(client, "server, for house bots")
        if type(token) is str and token and self._players.knows(token):
            return guesser_of(client, "server, for players", self._players.id_of(token))
        return guesser_of(client, "server")

    def _identify(self, client: Client, token: object, link: object) -> str | None:
        """Return the id of the player who connects, or None for someone new."""
        if link is not None and link != "":
            member = self._members.of_code(link if type(link) is str else "")
            # A wrong code closes its connection, so here all of loopback is one guesser.
            self._guesses.count(Guesser("link", client.address), member is not None, "codes")
            if member:
                return member.id
            advice = "Get a new one with `link` on your other device, or from the host"
            cause = "That link code is wrong, used or too old"
            raise Refusal(Code.BAD_TOKEN, f"{cause}. {advice}.", closes=True)
        if token == "":
            return None
        if type(token) is str and self._players.knows(token):
            return self._players.id_of(token)
        advice = "Say `hello` without one to start anew"
        raise Refusal(
            Code.BAD_TOKEN, f"This server does not know that token. {advice}.", closes=True
        )


def is_host_key(settings: Settings, token: str) -> bool:
    return hmac.compare_digest(token.encode(), settings.host_key.encode())


def full(what: str) -> Refusal:
    return Refusal(Code.SERVER_FULL, f"This server takes {what}. Try again later.", closes=True)


def _check_is_hello(message: Map) -> None:
    if message.get("type") != "hello":
        cause = f"its `type` is {describe(message.get('type'))}"
        if bytes in map(type, message):
            cause = "its keys are msgpack bin. Turn on your library's UTF-8 or str option"
        wanted = 'The first frame must be {type: "hello", protocol: 1, name: ...}'
        raise Refusal(Code.HELLO_FIRST, f"{wanted}, but {cause}.", closes=True)
    protocol = message.get("protocol")
    if protocol != PROTOCOL or protocol is True:
        raise Refusal(
            Code.UNSUPPORTED_PROTOCOL,
            f"This server speaks `protocol` {PROTOCOL}, but yours is {describe(protocol)}.",
            closes=True,
        )
