"""Who gets in: counts connections, judges `hello`, resumes players and sees them out."""

import hmac
from collections import Counter

from vabanque_protocol import PROTOCOL, limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.validation import Map, RequestId, describe, structure
from vabanque_protocol.wire.messages import Error, Welcome
from vabanque_protocol.wire.requests import Hello, read_id

from ..clients.client import Client
from ..clients.players import player_id
from ..rooms.house_bots import BotToken
from ..rooms.services import RoomServices
from .passwords import Guesses

# Past the limit a connection is still heard out, since it may be a house bot or a resume.
STRANGERS = 1000

_REPLACED = Error(Code.REPLACED, "You connected again elsewhere, so this connection closes.")


class Admission:
    def __init__(self, venue: RoomServices, guesses: Guesses) -> None:
        self.links: set[Client] = set()
        self._venue = venue
        self._guesses = guesses
        self._online = 0
        self._by_address: Counter[str] = Counter()

    def arrive(self, link: Client) -> None:
        """Raises `Refusal`; the link must `go` all the same."""
        settings = self._venue.settings
        self.links.add(link)
        link.last_sent = self._venue.clock.now()
        link.due = link.last_sent + limits.HELLO_TIME
        if link.address:
            self._by_address[link.address] += 1
            if self._by_address[link.address] > settings.connections_per_address:
                raise _full(f"{settings.connections_per_address} connections from one address")
        if len(self.links) > settings.connections + len(self._venue.house.keys) + STRANGERS:
            raise _full(f"{settings.connections} connections")

    def greet(self, link: Client, message: Map, request_id: RequestId | None) -> None:
        token = self._judge(link, message)
        read_id(message)
        hello = structure(Hello, message)
        link.updates = hello.updates
        players, key = self._venue.players, self._venue.house.keys.get(token)
        holder = key or players.find(player_id(token))
        # After a stall, attempts that a client gave up are read along with its live one.
        if holder and holder.link and link.is_abandoned():
            raise Refusal(Code.REPLACED, _REPLACED.message, closes=True)
        if key:
            self._seat_house_bot(link, key, request_id)
            return
        token = token or players.new_token(self._venue.clock.wall())
        player = players.bring_in(player_id(token))
        players.rename(player, hello.name)
        older, player.link, link.player = player.link, link, player
        self._online += older is None
        self._replace(older)
        seats = [(room, seat) for room in player.rooms.values() if (seat := room.seats.of(player))]
        codes = [room.code for room, _ in seats]
        welcome = Welcome(PROTOCOL, player.name, token, codes, player.name != hello.name)
        self._venue.outbox.send(link, welcome.encode(request_id))
        for room, seat in seats:
            room.admit(link, seat, None)
        # Only now, so that no room pauses in between and a resume cannot reset a clock.
        if older:
            self.go(older)

    def go(self, link: Client) -> None:
        """Closes the link and forgets it. It may have gone, or been replaced, already."""
        self._venue.outbox.close(link)
        if link not in self.links:
            return
        self.links.remove(link)
        self._uncount(link)
        player = link.player
        if player and player.link is link:
            player.link = None
            self._online -= 1
        if link.key and link.key.link is link:
            link.key.link = None
        for room in list(link.rooms.values()):
            room.depart(link)
        if player:
            self._venue.players.forget_if_idle(player)

    def _judge(self, link: Client, message: Map) -> str:
        """The refusals that close a connection, in the protocol's order. Returns the token."""
        venue = self._venue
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
        self._check_password(link, message.get("password"))
        token = "" if message.get("token") is None else message["token"]
        if type(token) is str and token in venue.house.keys:
            return token
        if type(token) is not str or (token and not venue.players.knows(token)):
            raise Refusal(
                Code.BAD_TOKEN,
                "This server does not know that token. Say `hello` without one to start anew.",
                closes=True,
            )
        player = venue.players.find(player_id(token))
        if self._online >= venue.settings.connections and not (player and player.link):
            raise _full(f"{venue.settings.connections} connections")
        return token

    def _check_password(self, link: Client, given: object) -> None:
        wanted = self._venue.settings.password.encode()
        offered = given.encode() if type(given) is str else b""
        if wanted and not (
            offered and self._guesses.is_right(link, lambda: hmac.compare_digest(offered, wanted))
        ):
            cause = "That is not the server's password" if offered else "The server has a password"
            raise Refusal(Code.BAD_PASSWORD, f"{cause}. Ask its host for it.", closes=True)

    def _seat_house_bot(self, link: Client, key: BotToken, request_id: RequestId | None) -> None:
        room, older = key.room, key.link
        link.key, key.link = key, link
        self._uncount(link)
        if older:
            self._replace(older)
            self.go(older)
        seat = room.seats[key.seat]
        welcome = Welcome(PROTOCOL, room.seats.name(seat), key.token, [room.code])
        self._venue.outbox.send(link, welcome.encode(request_id))
        room.admit(link, seat, None)

    def _replace(self, older: Client | None) -> None:
        if older:
            self._venue.outbox.send(older, _REPLACED.encode())
            self._venue.outbox.close(older)

    def _uncount(self, link: Client) -> None:
        if link.address:
            self._by_address[link.address] -= 1
            if not self._by_address[link.address]:
                del self._by_address[link.address]
            link.address = None


def _full(what: str) -> Refusal:
    return Refusal(Code.SERVER_FULL, f"This server takes {what}. Try again later.", closes=True)
