"""This module issues the tokens with which house bots take their seats."""

from collections.abc import Callable

from vabanque_protocol.errors import Code
from vabanque_protocol.limits import Quota
from vabanque_protocol.wire.messages import Error, RoomStatus

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..quota import CountQuota
from .config import RoomConfig
from .seats import BotToken, Seats

_DISMISSED = Error(Code.REPLACED, "This seat needs no house bot now.").encode()


class HouseBots:
    """This registry holds the house bots' tokens, in memory alone.

    It calls `wake` when there are new tokens for the bot process to fetch.
    """

    def __init__(self, quota: Quota, outbox: Outbox, wake: Callable[[], None]) -> None:
        self.tokens: dict[str, BotToken] = {}
        self.new_tokens: dict[str, BotToken] = {}  # those that the bot process has yet to get
        self.usage = CountQuota("house bots", quota)  # from a seat's reservation on
        self.needed = False
        self._outbox = outbox
        self._wake = wake

    def expect_work(self) -> None:
        """Start the bot process early, since that takes a moment."""
        self.needed = True
        self._wake()

    def update(
        self, code: str, seats: Seats, state: RoomStatus, is_paused: bool, config: RoomConfig
    ) -> list[Client]:
        """Grant and revoke tokens to match a room's seats. Return the dismissed bots' clients.

        A bot counts towards the limit from its reservation on, unless its room is idle. It is
        connected only while the game runs.
        """
        dismissed, address = [], config.address
        for seat in seats:
            counts = seat.bot is not None and state in ("waiting", "playing")
            if counts and not seat.bot_is_counted and self.usage.allows(address):
                seat.bot_is_counted = True
                self.usage.add(address)
            elif seat.bot_is_counted and not counts:
                seat.bot_is_counted = False
                self.usage.remove(address)
            strategy = (
                seat.bot if seat.bot_is_counted and state == "playing" and not is_paused else None
            )
            if strategy and not seat.token:
                seat.token = self._grant(code, seat.number, strategy, config)
            elif seat.token and not strategy:
                if seat.token.client:
                    dismissed.append(seat.token.client)
                self._revoke(seat.token)
                seat.token = None
        return dismissed

    def _grant(self, code: str, seat: int, strategy: str, config: RoomConfig) -> BotToken:
        token = BotToken(code, seat, strategy, config.address, config.ladder)
        self.tokens[token.secret] = self.new_tokens[token.secret] = token
        self.expect_work()
        return token

    def _revoke(self, token: BotToken) -> None:
        del self.tokens[token.secret]
        self.new_tokens.pop(token.secret, None)
        if token.client:
            self._outbox.send(token.client, _DISMISSED)
            self._outbox.close(token.client)
