"""Who gets in: counts connections, judges `hello`, resumes players and releases them."""

import hmac
from collections import Counter

from vabanque_protocol import PROTOCOL, limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.validation import Map, RequestId, describe
from vabanque_protocol.wire.messages import Error, Pong, Welcome
from vabanque_protocol.wire.requests import Hello, Ping

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..clients.players import Players, player_id
from ..clock import Clock
from ..quota import UsageRate
from ..rooms.house_bots import BotToken, HouseBots
from ..rooms.lobby import Lobby
from ..settings import Settings
from .passwords import Guesses

# Past the limit a connection is still heard out, since it may be a house bot or a resume.
NEWCOMERS = 1000

_REPLACED = Error(Code.REPLACED, "You connected again elsewhere, so this connection closes.")


class Admission:
    """Owns the set of connected clients, and which player or house bot each one is."""

    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        outbox: Outbox,
        players: Players,
        house_bots: HouseBots,
        lobby: Lobby,
        guesses: Guesses,
        new_tokens: UsageRate,
        fingerprint: str | None,
    ) -> None:
        self.clients: set[Client] = set()
        self._settings = settings
        self._clock = clock
        self._outbox = outbox
        self._players = players
        self._bot_tokens = house_bots.tokens
        self._lobby = lobby
        self._guesses = guesses
        self._new_tokens = new_tokens
        self._fingerprint = fingerprint
        self.online = 0
        self._by_address: Counter[str] = Counter()

    def accept(self, client: Client) -> None:
        """Raises `Refusal`; the client must be released all the same."""
        settings = self._settings
        self.clients.add(client)
        client.last_sent = self._clock.now()
        client.due = client.last_sent + limits.HELLO_TIME
        if client.address:
            self._by_address[client.address] += 1
            if self._by_address[client.address] > settings.connections_per_address:
                raise _full(f"{settings.connections_per_address} connections from one address")
        if len(self.clients) > settings.connections + len(self._bot_tokens) + NEWCOMERS:
            raise _full(f"{settings.connections} connections")

    def screen(self, client: Client, message: Map) -> None:
        """Raises the refusals of a first frame that close a connection, in the protocol's order."""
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
        token = "" if message.get("token") is None else message["token"]
        is_house_bot = type(token) is str and token in self._bot_tokens
        if (
            self._settings.require_tls
            and client.address
            and not (client.is_encrypted or is_house_bot)
        ):
            advice = "Connect with TLS, as a current client does, or with the host's invitation"
            raise Refusal(
                Code.TLS_REQUIRED,
                f"This server takes only encrypted connections. {advice}.",
                closes=True,
            )
        self._check_password(client, message.get("password"))
        if is_house_bot:
            return
        if type(token) is not str or (token and not self._players.knows(token)):
            raise Refusal(
                Code.BAD_TOKEN,
                "This server does not know that token. Say `hello` without one to start anew.",
                closes=True,
            )
        player = self._players.find(player_id(token))
        if self.online >= self._settings.connections and not (player and player.client):
            raise _full(f"{self._settings.connections} connections")

    def greet(self, client: Client, hello: Hello, request_id: RequestId | None) -> None:
        """Serves a `hello` that has passed `screen`."""
        bot_token = self._bot_tokens.get(hello.token)
        holder = bot_token or self._players.find(player_id(hello.token))
        # After a stall, attempts that a client gave up are read along with its live one.
        if holder and holder.client and client.is_abandoned():
            raise Refusal(Code.REPLACED, _REPLACED.message, closes=True)
        client.updates = hello.updates
        if bot_token:
            self._greet_house_bot(client, bot_token, request_id)
        else:
            self._greet_player(client, hello, request_id)

    def ping(self, client: Client, _: Ping, request_id: RequestId | None) -> None:
        self._outbox.send(client, Pong().encode(request_id))

    def release(self, client: Client, successor: Client | None = None) -> None:
        """Closes the client and forgets it. It may have gone, or been replaced, already."""
        self._outbox.close(client)
        if client not in self.clients:
            return
        self.clients.remove(client)
        self._uncount(client)
        player = self._players.find(client.player_id)
        if player and player.client is client:
            player.client = None
            self.online -= 1
        bot_token = self._bot_tokens.get(client.bot_token or "")
        if bot_token and bot_token.client is client:
            bot_token.client = None
        # Behind the successor's resume, so that no room pauses between and no clock starts afresh.
        self._lobby.depart(client, (successor or client).address)
        if player:
            self._players.forget_if_idle(player)

    def _check_password(self, client: Client, given: object) -> None:
        wanted = self._settings.password.encode()
        offered = given.encode() if type(given) is str else b""
        if not wanted:
            return
        if offered and self._guesses.is_right(client, lambda: hmac.compare_digest(offered, wanted)):
            return
        cause = "That is not the server's password" if offered else "The server has a password"
        raise Refusal(Code.BAD_PASSWORD, f"{cause}. Ask its host for it.", closes=True)

    def _greet_player(self, client: Client, hello: Hello, request_id: RequestId | None) -> None:
        if not hello.token:
            self._new_tokens.spend(client.address)
        token = hello.token or self._players.new_token()
        player = self._players.bring_in(player_id(token))
        self._players.rename(player, hello.name)
        older, player.client, client.player_id = player.client, client, player.id
        if older:
            self._close_replaced(older)
        else:
            self.online += 1
        codes = [code for code, sits in player.rooms.items() if sits]
        welcome = Welcome(
            PROTOCOL, player.name, token, codes, player.name != hello.name, self._fingerprint
        )
        self._outbox.send(client, welcome.encode(request_id))
        self._lobby.resume(client, codes)
        if older:
            self.release(older, client)

    def _greet_house_bot(
        self, client: Client, token: BotToken, request_id: RequestId | None
    ) -> None:
        room, older = self._lobby.find(token.room), token.client
        self._uncount(client)
        client.bot_token, client.address, token.client = token.secret, token.address, client
        if older:
            self._close_replaced(older)
            self.release(older)
        seat = room.seats[token.seat]
        welcome = Welcome(PROTOCOL, room.seats.name(seat), token.secret, [room.code])
        self._outbox.send(client, welcome.encode(request_id))
        room.admit(client, None, seat, None)

    def _close_replaced(self, older: Client) -> None:
        self._outbox.send(older, _REPLACED.encode())
        self._outbox.close(older)

    def _uncount(self, client: Client) -> None:
        if client.address and not client.bot_token:
            self._by_address[client.address] -= 1
            if not self._by_address[client.address]:
                del self._by_address[client.address]


def _full(what: str) -> Refusal:
    return Refusal(Code.SERVER_FULL, f"This server takes {what}. Try again later.", closes=True)
