"""This module handles the requests that reach other people: chat, invitations, who is on."""

import math

from attrs import evolve, frozen

from vabanque_protocol import STRATEGIES, limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.games import GAMES
from vabanque_protocol.text import isolate
from vabanque_protocol.validation import RequestId, one_of, string
from vabanque_protocol.wire import requests
from vabanque_protocol.wire.messages import (
    Chat,
    Invited,
    LobbyChat,
    Ok,
    ProgramList,
    ProgramRow,
    TournamentInvitation,
    WhoReply,
)

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..clients.players import Players
from ..clients.sanctions import Sanctions
from ..club.results import Results
from ..quota import RateQuota
from ..rate_limit import Limiter
from ..rooms.lobby import Lobby
from ..rooms.room import Room
from ..standing.registry import Place, StandingBots, has_place
from ..storage.schema import BOT_PREFIX
from ..tournaments.organising import Organising
from ..tournaments.registry import Tournaments
from ..tournaments.tournament import Tournament

Id = RequestId | None


@frozen
class SocialRequests:
    """These handlers serve chat, invitations and who is on. An invitation counts as chat."""

    _outbox: Outbox
    _players: Players
    _sanctions: Sanctions
    _lobby: Lobby
    _tournaments: Tournaments
    _organising: Organising
    _standing: StandingBots
    _results: Results
    _chat_by_player: Limiter
    _chat: RateQuota

    def say(self, client: Client, request: requests.Say, request_id: Id) -> None:
        player, room = self._players.of(client), self._lobby.find(request.room)
        subscriber = room.subscribers.clients.get(client)
        if subscriber is None:
            raise Refusal(Code.NOT_SEATED, "You are not in this room. `join` or `watch` it first.")
        self._allow_chat(client, request.text, request_id)
        room.subscribers.tell(Chat(room.code, player.name, request.text, subscriber.seat))

    def lobby_say(self, client: Client, request: requests.LobbySay, request_id: Id) -> None:
        self._allow_chat(client, request.text, request_id)
        data = LobbyChat(self._players.of(client).name, request.text).encode()
        for player in self._players.online.values():
            if player.client and player.client.social:
                self._outbox.send(player.client, data)

    def invite(self, client: Client, request: requests.Invite, request_id: Id) -> None:
        if request.tournament is not None:
            self._invite_to_tournament(client, request.tournament, request.name, request_id)
            return
        room = self._own_room(client, string("room", request.room))
        player, guest = self._players.of(client), self._players.online_named(request.name)
        if not (guest.client and (guest.client.social or guest.client.terms)):
            advice = f"Tell them the room's code, {room.code}"
            raise Refusal(
                Code.NOT_ALLOWED,
                f"The program of {isolate(guest.name)} shows no invitations. {advice}.",
            )
        if guest.id in room.access.kicked:
            raise Refusal(Code.NOT_ALLOWED, f"{isolate(guest.name)} was kicked out of this room.")
        if guest.client.terms:
            self._standing.check_invitation(guest, room, player)
            self._allow_chat(client, room.code, request_id)
            self._standing.seat(guest, room, player)
            return
        self._allow_chat(client, room.code, request_id)
        room.access.invite(guest.id)
        news = Invited(room.code, room.config.setup.game.name, player.name)
        self._outbox.send(guest.client, news.encode())

    def who(self, client: Client, _: requests.Who, request_id: Id) -> None:
        reply = WhoReply(self._lobby.people(limits.PLAYERS_LISTED), len(self._players.online))
        self._outbox.send(client, reply.encode(request_id))

    def list_programs(self, client: Client, request: requests.ListPrograms, request_id: Id) -> None:
        game, player = one_of("game", request.game, list(GAMES)), self._players.of(client)
        place: Place | None = None
        if request.tournament is not None:
            place = self._own_tournament(client, request.tournament)
        elif request.room is not None:
            place = self._own_room(client, request.room)
        bots = [
            bot for bot in self._standing.playing(game) if not (place and has_place(bot, place))
        ]
        bots.sort(key=lambda bot: -self._results.standing(game, bot.id).rating)
        programs = [
            evolve(
                self._row(game, bot.id, bot.name),
                declines=self._standing.refusal(bot, place, player) if place else None,
            )
            for bot in bots[: limits.PROGRAMS_LISTED]
        ]
        house = [self._row(game, f"{BOT_PREFIX}{name}", name) for name in STRATEGIES]
        self._outbox.send(client, ProgramList(programs, house).encode(request_id))

    def _row(self, game: str, key: str, name: str) -> ProgramRow:
        row = self._results.standing(game, key)
        return ProgramRow(name, row.rating, row.games, row.games < limits.PROVISIONAL_GAMES)

    def _own_room(self, client: Client, code: str) -> Room:
        room = self._lobby.find(code)
        if room.ended or not room.belongs_to(client.player_id):
            raise Refusal(Code.NOT_SEATED, "You can invite only to an unfinished room of yours.")
        return room

    def _own_tournament(self, client: Client, code: str) -> Tournament:
        tournament, player = self._tournaments.find(code), self._players.of(client)
        if code not in player.tournaments or player.id in tournament.saved.removed:
            raise Refusal(
                Code.NOT_SEATED, "You can invite only to an unfinished tournament of yours."
            )
        return tournament

    def _invite_to_tournament(self, client: Client, code: str, name: str, request_id: Id) -> None:
        tournament = self._own_tournament(client, code)
        player, guest = self._players.of(client), self._players.online_named(name)
        if not (guest.client and (guest.client.tournaments or guest.client.terms)):
            cause = f"The program of {isolate(guest.name)} shows no invitations to tournaments"
            raise Refusal(Code.NOT_ALLOWED, f"{cause}. Tell them its code, {code}.")
        if guest.id in tournament.saved.removed:
            raise Refusal(
                Code.NOT_ALLOWED, f"{isolate(guest.name)} was removed from this tournament."
            )
        if guest.client.terms:
            self._standing.check_invitation(guest, tournament, player)
            self._organising.check_may_enter(tournament, guest)
            self._allow_chat(client, code, request_id)
            self._tournaments.follow(guest.client, tournament)
            self._organising.enter(tournament, guest)
            return
        self._allow_chat(client, code, request_id)
        tournament.invitations.invite(guest.id)
        self._outbox.send(
            guest.client, TournamentInvitation(code, tournament.saved.game, player.name).encode()
        )

    def _allow_chat(self, client: Client, text: str, request_id: Id) -> None:
        """Count one line of chat and reply `ok`, or raise `Refusal`."""
        player = self._players.of(client)
        self._sanctions.check_chat(player.id)
        if not self._chat_by_player.allows(player.id):
            rate = limits.CHAT_LINES.per_second
            raise Refusal(Code.RATE_LIMITED, f"Too much chat. Keep to {rate:g} lines a second.")
        # By size, or one address could fill everyone's buffers and have slow readers dropped.
        self._chat.spend(client.address, math.ceil(len(text.encode()) / limits.CHAT_LINE_BYTES))
        self._chat_by_player.spend(player.id)
        self._outbox.send(client, Ok().encode(request_id))
