"""This module is the routing table from each request to its handler."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeVar

from vabanque_protocol.validation import RequestId
from vabanque_protocol.wire import requests
from vabanque_protocol.wire.requests import Request

from ..clients.client import Client
from .admin_requests import AdminRequests
from .admission import Admission
from .advice_requests import AdviceRequests
from .club_requests import ClubRequests
from .room_requests import RoomRequests
from .social_requests import SocialRequests
from .tournament_requests import TournamentRequests

R = TypeVar("R", bound=Request)

Role = Literal["newcomer", "player", "house bot", "host", "screen"]
Handler = Callable[[Client, R, RequestId | None], None]


class Route(NamedTuple):
    """A route names a request's handler, and the roles that may send it."""

    handler: Handler[Any]
    roles: tuple[Role, ...]


def role_of(client: Client) -> Role:
    if client.player_id:
        return "player"
    if client.is_screen:
        return "screen"
    if client.is_host:
        return "host"
    return "house bot" if client.bot_token else "newcomer"


def routes(
    admission: Admission,
    rooms: RoomRequests,
    advice: AdviceRequests,
    social: SocialRequests,
    club: ClubRequests,
    tournaments: TournamentRequests,
    admin: AdminRequests,
) -> dict[type[Request], Route]:
    table: dict[type[Request], Route] = {}

    def add(kind: type[R], handler: Handler[R], *roles: Role) -> None:
        table[kind] = Route(handler, roles)

    add(requests.Hello, admission.greet, "newcomer")
    add(requests.Ping, admission.ping, "player", "house bot", "host", "screen")
    add(requests.MakeMove, rooms.move, "player", "house bot")
    add(requests.Create, rooms.create, "player")
    add(requests.Join, rooms.join, "player")
    add(requests.Play, rooms.play, "player")
    add(requests.Watch, rooms.watch, "player", "screen")
    add(requests.AddBot, rooms.add_bot, "player")
    add(requests.Leave, rooms.leave, "player", "screen")
    add(requests.ListRooms, rooms.list_rooms, "player")
    add(requests.WatchLobby, rooms.watch_lobby, "player", "screen")
    add(requests.GetRecord, rooms.get_record, "player")
    add(requests.FreeSeat, rooms.free_seat, "player")
    add(requests.Rematch, rooms.rematch, "player")
    add(requests.Kick, rooms.kick, "player")
    add(requests.SetRated, rooms.set_rated, "player")
    add(requests.Pause, rooms.pause, "player")
    add(requests.StandIn, rooms.stand_in, "player")
    add(requests.GetHint, advice.hint, "player")
    add(requests.GetReview, advice.review, "player")
    add(requests.GetReplay, advice.get_replay, "player")
    add(requests.ReplayRecord, advice.replay_record, "player")
    add(requests.Say, social.say, "player")
    add(requests.LobbySay, social.lobby_say, "player")
    add(requests.Invite, social.invite, "player")
    add(requests.Who, social.who, "player")
    add(requests.ListPrograms, social.list_programs, "player")
    add(requests.Register, club.register, "player")
    add(requests.Link, club.link, "player")
    add(requests.Standings, club.standings, "player")
    add(requests.History, club.history, "player")
    add(requests.GetResult, club.get_result, "player", "screen")
    add(requests.GetPlayer, club.get_player, "player")
    add(requests.CreateTournament, tournaments.create, "player")
    add(requests.JoinTournament, tournaments.join, "player")
    add(requests.LeaveTournament, tournaments.leave, "player")
    add(requests.WatchTournament, tournaments.watch, "player", "screen")
    add(requests.ListTournaments, tournaments.list, "player", "screen")
    add(requests.StartRound, tournaments.start_round, "player")
    add(requests.AddRound, tournaments.add_round, "player")
    add(requests.FinishTournament, tournaments.finish, "player")
    add(requests.PauseTournament, tournaments.pause, "player")
    add(requests.RemoveEntrant, tournaments.remove, "player")
    add(requests.GivePlace, tournaments.give_place, "player")
    add(requests.FinishGame, tournaments.finish_game, "player")
    add(requests.Admin, admin.admin, "host")
    return table
