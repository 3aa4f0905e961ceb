"""The tokens by which house bots take their seats. They live in memory alone."""

import secrets
from collections.abc import Callable

from attrs import Factory, define, field

from vabanque_protocol.errors import Code
from vabanque_protocol.limits import Quota
from vabanque_protocol.wire.messages import Error

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..quota import Usage

_DISMISSED = Error(Code.REPLACED, "This seat needs no house bot now.").encode()


@define(eq=False)
class BotToken:
    """Opens one seat and nothing else, and knows the client that came with it."""

    room: str
    seat: int
    strategy: str
    address: str | None  # of whoever opened the room, and so pays for it
    secret: str = field(default=Factory(lambda: secrets.token_hex(16)), repr=False)
    client: Client | None = None


class HouseBots:
    """Owns the tokens that are out. It calls `wake` when the bot process has news to fetch."""

    def __init__(self, quota: Quota, outbox: Outbox, wake: Callable[[], None]) -> None:
        self.tokens: dict[str, BotToken] = {}
        self.new_tokens: dict[str, BotToken] = {}  # those that the bot process has yet to get
        self.usage = Usage("house bots", quota)  # from a seat's reservation on
        self.needed = False
        self._outbox = outbox
        self._wake = wake

    def expect_work(self) -> None:
        """Has the bot process started, which takes a moment, before its first turn."""
        self.needed = True
        self._wake()

    def grant(self, code: str, seat: int, strategy: str, address: str | None) -> BotToken:
        token = BotToken(code, seat, strategy, address)
        self.tokens[token.secret] = self.new_tokens[token.secret] = token
        self.expect_work()
        return token

    def revoke(self, token: BotToken) -> None:
        del self.tokens[token.secret]
        self.new_tokens.pop(token.secret, None)
        if token.client:
            self._outbox.send(token.client, _DISMISSED)
            self._outbox.close(token.client)
