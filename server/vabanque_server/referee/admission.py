"""This module admits connections, greets and resumes players, and disconnects them."""

import logging

from attrs import field, frozen

from vabanque_protocol import PROTOCOL, limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.text import isolate
from vabanque_protocol.validation import RequestId
from vabanque_protocol.wire.messages import Error, Pong, Welcome
from vabanque_protocol.wire.requests import Hello, Ping

from ..clients.client import Client
from ..clients.members import Members
from ..clients.names import HOST
from ..clients.outbox import Outbox
from ..clients.players import Player, Players, token_hash
from ..clock import Clock
from ..quota import CountQuota, RateQuota
from ..rooms.house_bots import HouseBots
from ..rooms.lobby import Lobby
from ..rooms.seats import BotToken
from ..settings import Settings
from ..standing.registry import StandingBots
from ..tournaments.registry import Tournaments
from .newcomers import Newcomers
from .screening import full, is_host_key

log = logging.getLogger(__name__)

# Past the limit a connection is still heard out, since it may be a house bot or a resume.
NEWCOMERS = 1000
# However low an address's limit is, it may have this many: each browser loads six files at once.
_PAGE_REQUESTS = 32


@frozen
class Admission:
    """This registry holds the connected clients, and binds each to its player or house bot."""

    _settings: Settings
    _clock: Clock
    _outbox: Outbox
    _players: Players
    _members: Members
    _house_bots: HouseBots
    _lobby: Lobby
    _tournaments: Tournaments
    _standing: StandingBots
    _screens: CountQuota
    _new_tokens: RateQuota
    _fingerprint: str
    clients: set[Client] = field(factory=set, init=False)
    _newcomers: Newcomers = field(factory=Newcomers, init=False)
    _players_at: dict[str, set[Client]] = field(factory=dict, init=False)

    def accept(self, client: Client) -> None:
        """Register a new connection. Past a limit, an older one without a `hello` makes way."""
        settings, newcomers = self._settings, self._newcomers
        self.clients.add(client)
        newcomers.add(client)
        client.last_sent = self._clock.now()
        client.deadline = client.last_sent + limits.HELLO_TIME
        most = settings.connections + len(self._house_bots.tokens) + NEWCOMERS
        share = max(settings.connections_per_address, _PAGE_REQUESTS if settings.page_url else 0)
        if client.address and newcomers.count(client.address) > share:
            self.dismiss(newcomers.oldest_at(client.address), self._address_is_full())
        elif len(self.clients) > settings.sockets:
            self.free_descriptor()
        elif len(self.clients) > most and (oldest := newcomers.first_to_go()):
            self.dismiss(oldest, full(f"{settings.connections} connections"))

    def free_descriptor(self) -> bool:
        """Close a connection that has not said `hello`, at once. Tell whether there was one."""
        if oldest := self._newcomers.first_to_go():
            oldest.drop()
        return oldest is not None

    def greet(self, client: Client, hello: Hello, request_id: RequestId | None) -> None:
        """Serve a `hello` that has passed the screening."""
        client.updates, client.social = hello.updates, hello.social
        client.tournaments = hello.tournaments
        if is_host_key(self._settings, hello.token):
            self._newcomers.discard(client)
            client.is_host = True
            self._outbox.send(client, Welcome(PROTOCOL, HOST, hello.token, []).encode(request_id))
        elif bot_token := self._house_bots.tokens.get(hello.token):
            _check_not_given_up(client, bot_token.client)
            self._greet_house_bot(client, bot_token, request_id)
        elif hello.screen:
            self._greet_screen(client, hello, request_id)
        else:
            self._greet_player(client, hello, request_id)

    def ping(self, client: Client, _: Ping, request_id: RequestId | None) -> None:
        self._outbox.send(client, Pong().encode(request_id))

    def dismiss(self, client: Client, why: Refusal, successor: Client | None = None) -> None:
        self._outbox.send(client, Error(why.code, why.message).encode())
        self.release(client, successor)

    def release(self, client: Client, successor: Client | None = None) -> None:
        """Close a client and forget it. It may have gone, or been replaced, already."""
        self._outbox.close(client)
        if client not in self.clients:
            return
        self.clients.remove(client)
        self._uncount(client)
        self._tournaments.depart(client)
        if client.is_screen:
            self._screens.remove(client.address)
        player = self._players.find(client.player_id)
        if player and player.client is client:
            log.info("%s disconnected", isolate(player.name))
            self._standing.disconnected(player)
            self._players.go_offline(player)
        bot_token = self._house_bots.tokens.get(client.bot_token or "")
        if bot_token and bot_token.client is client:
            bot_token.client = None
        # Behind the successor's resume, so that no room pauses between and no clock starts afresh.
        self._lobby.depart(client, (successor or client).address)

    def _greet_player(self, client: Client, hello: Hello, request_id: RequestId | None) -> None:
        self._check_space_at_address(client, hello)
        token = hello.token
        if hello.stand and not (hello.link or self._members.find(self._players.id_of(token))):
            self._members.check_space(client.address)
        if hello.link or not token:
            self._new_tokens.spend(client.address)
            token = self._players.new_token()
        if member := self._members.of_code(hello.link):
            self._members.link(member, token_hash(token))
        player = self._players.get_or_add(self._players.id_of(token))
        older = player.client
        if not hello.link:
            _check_not_given_up(client, older)
        self._newcomers.discard(client)
        if client.address:
            self._players_at.setdefault(client.address, set()).add(client)
        self._players.go_online(player, client, hello.name)
        self._note_terms(client, player, hello)
        is_program = hello.program or hello.stand is not None
        self._players.mark(player, is_program)
        self._standing.connected(player)
        player.in_browser = client.is_websocket and not is_program
        log.info("%s connected from %s", isolate(player.name), client.address or "this machine")
        is_member = self._members.find(player.id) is not None
        renamed = player.name != hello.name and not is_member
        codes = [code for code, sits in player.rooms.items() if sits]
        welcome = Welcome(
            PROTOCOL,
            player.name,
            token,
            codes,
            renamed,
            self._fingerprint,
            is_member,
            self._settings.page_url,
            True if client.terms else None,
        )
        self._outbox.send(client, welcome.encode(request_id))
        self._lobby.resume(client, codes)
        self._tournaments.resume(client, player)
        if older:
            self.dismiss(older, _replaced(), client)

    def _note_terms(self, client: Client, player: Player, hello: Hello) -> None:
        """Make whoever asks a member and a standing bot, unless the name is someone else's."""
        if hello.stand and not self._members.find(player.id) and player.name == hello.name:
            self._members.register(player.id, player.name, client.address)
            log.info("%s is now a member", isolate(player.name))
        if member := self._members.find(player.id):
            client.terms, member.stands = hello.stand, hello.stand is not None

    def _greet_screen(self, client: Client, hello: Hello, request_id: RequestId | None) -> None:
        self._screens.check(client.address)
        self._screens.add(client.address)
        self._newcomers.discard(client)
        client.is_screen = True
        welcome = Welcome(
            PROTOCOL, hello.name, "", [], fingerprint=self._fingerprint, url=self._settings.page_url
        )
        self._outbox.send(client, welcome.encode(request_id))

    def _greet_house_bot(
        self, client: Client, token: BotToken, request_id: RequestId | None
    ) -> None:
        room, older = self._lobby.find(token.room), token.client
        self._newcomers.discard(client)
        client.bot_token, client.address, token.client = token.secret, token.address, client
        if older:
            self.dismiss(older, _replaced())
        seat = room.seats[token.seat]
        welcome = Welcome(PROTOCOL, room.seats.name(seat), token.secret, [room.code])
        self._outbox.send(client, welcome.encode(request_id))
        room.admit(client, None, seat, None)

    def _check_space_at_address(self, client: Client, hello: Hello) -> None:
        """Refuse a player past the address's limit, unless they replace a connection there."""
        there = self._players_at.get(client.address or "", ())
        if len(there) < self._settings.connections_per_address:
            return
        member = self._members.of_code(hello.link)
        player = self._players.find(member.id if member else self._players.id_of(hello.token))
        if player is None or player.client not in there:
            raise self._address_is_full()

    def _address_is_full(self) -> Refusal:
        return full(f"{self._settings.connections_per_address} connections from one address")

    def _uncount(self, client: Client) -> None:
        self._newcomers.discard(client)
        if client.address in self._players_at:
            self._players_at[client.address].discard(client)
            if not self._players_at[client.address]:
                del self._players_at[client.address]


def _check_not_given_up(client: Client, older: Client | None) -> None:
    """Refuse a connection attempt that its client has abandoned.

    After a stall, such attempts are read along with the live one, and would replace it.
    """
    if older and client.is_abandoned():
        raise _replaced()


def _replaced() -> Refusal:
    message = "You connected again elsewhere, so this connection closes."
    return Refusal(Code.REPLACED, message, closes=True)
