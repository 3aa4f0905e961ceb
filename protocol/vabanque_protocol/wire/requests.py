"""This module defines a class for each client request, listed in `REQUESTS` by its `type`."""

from collections.abc import Mapping
from typing import Annotated, Any

from attrs import Factory, field

from .. import PROTOCOL, STRATEGIES, limits
from ..errors import Code, Refusal, bad_request
from ..games import GAMES
from ..text import listing, quote
from ..validation import Check, Map, RequestId, between, line, one_of, structure, wrong
from .framing import Sendable
from .value import value_class


def _secret(name: str, value: str) -> str:
    if len(value) > limits.PASSWORD_CHARACTERS:
        raise bad_request(f"`{name}` must have at most {limits.PASSWORD_CHARACTERS} characters.")
    return value


def _short(name: str, value: str) -> str:
    if len(value) > 4 * limits.CHAT_CHARACTERS:
        raise bad_request(f"`{name}` is too long. Keep to {limits.CHAT_CHARACTERS} characters.")
    return value


def _qr_text(name: str, value: str) -> str:
    if len(value) > limits.QR_PREFIX_CHARACTERS or not value.isascii():
        raise bad_request(f"`{name}` must be up to {limits.QR_PREFIX_CHARACTERS} ASCII characters.")
    return value


def _clock(name: str, value: int) -> int:
    if value and not limits.SHORTEST_TURN_MS <= value <= limits.INTEGER:
        wanted = f"0 for no clock, or {limits.SHORTEST_TURN_MS} to {limits.INTEGER}"
        raise wrong(name, wanted, value)
    return value


def room_code(typed: str) -> str:
    """Normalize a typed room code to upper case without spaces."""
    return "".join(typed.split()).upper()


RoomCode = Annotated[str, lambda _, value: room_code(value)]
Name = Annotated[str, line(limits.NAME_CHARACTERS)]
ChatText = Annotated[str, line(limits.CHAT_CHARACTERS)]
Secret = Annotated[str, _secret]
Strategy = Annotated[str, lambda name, value: one_of(name, value, STRATEGIES)]


def _from(least: int, most: int = limits.INTEGER) -> Check:
    return lambda name, value: between(name, value, least, most)


_SIZES = [size for game in GAMES.values() for size in game.player_counts]


@value_class
class Terms:
    """The terms say which invitations a standing bot takes. An empty list allows all."""

    games: list[Annotated[str, lambda name, value: one_of(name, value, [*GAMES])]] = Factory(list)
    players: list[Annotated[int, _from(min(_SIZES), max(_SIZES))]] = Factory(list)
    least_turn_ms: Annotated[int, _from(0)] = limits.LEAST_TURN_MS
    at_once: Annotated[int, _from(1, limits.MOST_AT_ONCE)] = limits.AT_ONCE
    share: Annotated[int, _from(1, limits.MOST_AT_ONCE)] = limits.SHARE
    ladder_ms: Annotated[int, _from(0)] | None = None


class Request(Sendable):
    """This is the base class of all requests. A field's annotation is also its validation."""

    __slots__ = ()


@value_class
class Hello(Request):
    """This request, the first on a connection, identifies the player."""

    type = "hello"
    name: Name
    protocol: int = PROTOCOL
    token: Secret = field(default="", repr=False)
    password: Secret = field(default="", repr=False)
    updates: bool = True
    link: Secret = field(default="", repr=False)
    social: bool = False
    program: bool = False
    tournaments: bool = False
    screen: bool = False
    stand: Terms | None = None


@value_class
class Create(Request):
    """This request creates a room."""

    type = "create"
    game: str
    players: int
    options: Map = Factory(dict)
    turn_ms: Annotated[int, _clock] = 0
    password: Secret = field(default="", repr=False)
    sit: bool = True
    rated: bool = True
    creator_starts: bool = False
    pausable: bool = True


@value_class
class Join(Request):
    """This request takes a seat in a room, or returns to one."""

    type = "join"
    room: RoomCode
    seat: int | None = None
    password: Secret = field(default="", repr=False)


@value_class
class Play(Request):
    """This request takes a seat in any open room with these settings, or else in a new one."""

    type = "play"
    game: str
    players: int
    options: Map = Factory(dict)


@value_class
class Watch(Request):
    """This request enters a room as a watcher, without a seat."""

    type = "watch"
    room: RoomCode
    password: Secret = field(default="", repr=False)


@value_class
class AddBot(Request):
    """This request puts a house bot in an open seat."""

    type = "add_bot"
    room: RoomCode
    strategy: Strategy | None = None
    seat: int | None = None


@value_class
class MakeMove(Request):
    """This request makes a move, in answer to the `turn` with the same `step`."""

    type = "move"
    room: RoomCode
    step: int
    move: Map


@value_class
class Leave(Request):
    """This request leaves a room."""

    type = "leave"
    room: RoomCode


@value_class
class Ping(Request):
    """This request asks for a `pong`, to test the connection."""

    type = "ping"


@value_class
class ListRooms(Request):
    """This request asks for the list of rooms."""

    type = "list_rooms"
    ended: bool = False


@value_class
class WatchLobby(Request):
    """This request subscribes to the `lobby` pushes, or unsubscribes."""

    type = "watch_lobby"
    on: bool = True


@value_class
class Say(Request):
    """This request sends a line of chat to a room."""

    type = "say"
    room: RoomCode
    text: ChatText


@value_class
class GetRecord(Request):
    """This request asks for the record of an ended game."""

    type = "get_record"
    room: RoomCode
    password: Secret = field(default="", repr=False)


@value_class
class GetHint(Request):
    """This request asks for the expert's move in the player's own turn."""

    type = "hint"
    room: RoomCode
    step: int


@value_class
class GetReview(Request):
    """This request asks for a review of one seat, in an ended game or else the uploaded record."""

    type = "review"
    seat: int
    room: RoomCode | None = None
    password: Secret = field(default="", repr=False)


@value_class
class GetReplay(Request):
    """This request asks for a page of the steps of an ended game, or else the uploaded record."""

    type = "get_replay"
    room: RoomCode | None = None
    password: Secret = field(default="", repr=False)
    start: int = 0


@value_class
class ReplayRecord(Request):
    """This request uploads a piece of a saved record's text."""

    type = "replay_record"
    text: str = field(repr=False)
    piece: int = 0
    more: bool = False


@value_class
class FreeSeat(Request):
    """This request takes a seat from its player, so that someone else can have it."""

    type = "free_seat"
    room: RoomCode
    seat: int
    to: Name | None = None


@value_class
class Rematch(Request):
    """This request creates or joins the room that follows an ended one."""

    type = "rematch"
    room: RoomCode


@value_class
class Kick(Request):
    """This request removes someone from a room permanently."""

    type = "kick"
    room: RoomCode
    name: Name


@value_class
class SetRated(Request):
    """This request chooses whether a waiting room's game will be rated."""

    type = "set_rated"
    room: RoomCode
    rated: bool


@value_class
class Pause(Request):
    """This request pauses a game, or ends its pause."""

    type = "pause"
    room: RoomCode
    on: bool = True


@value_class
class StandIn(Request):
    """This request has a house bot play for an absent player, until they return."""

    type = "stand_in"
    room: RoomCode
    seat: int


@value_class
class Register(Request):
    """This request makes the player a member under their current name."""

    type = "register"


@value_class
class Link(Request):
    """This request asks for a code with which another device signs in as the same member."""

    type = "link"
    qr_prefix: Annotated[str, _qr_text] = ""


@value_class
class Standings(Request):
    """This request asks for a page of a game's standings."""

    type = "standings"
    game: str
    season: int | None = None
    start: int = 0
    provisional: bool | None = None
    program: bool | None = None


@value_class
class History(Request):
    """This request asks for a page of ended games."""

    type = "history"
    name: Name | None = None
    before: RoomCode | None = None
    ladder: bool | None = None


@value_class
class GetResult(Request):
    """This request asks for the result of an ended game, with its rating changes."""

    type = "get_result"
    room: RoomCode


@value_class
class GetPlayer(Request):
    """This request asks for a player's ratings and recent games."""

    type = "get_player"
    name: Name


@value_class
class Who(Request):
    """This request asks for the list of players who are online."""

    type = "who"


@value_class
class LobbySay(Request):
    """This request sends a line of chat to everyone on the server."""

    type = "lobby_say"
    text: ChatText


@value_class
class Invite(Request):
    """This request invites an online player to a room, or else to a tournament."""

    type = "invite"
    name: Name
    room: RoomCode | None = None
    tournament: RoomCode | None = None


@value_class
class ListPrograms(Request):
    """This request asks which standing bots are on, and whether they would come to a place."""

    type = "list_programs"
    game: str
    room: RoomCode | None = None
    tournament: RoomCode | None = None


@value_class
class CreateTournament(Request):
    """This request opens a tournament, with its sender as the organiser."""

    type = "create_tournament"
    game: str
    rounds: Annotated[int, _from(1, limits.TOURNAMENT_ROUNDS)]
    players: int = 4
    final: bool = False
    name: Annotated[str, line(limits.TITLE_CHARACTERS)] | None = None
    options: Map = Factory(dict)
    turn_ms: Annotated[int, _clock] = 0
    rated: bool = True
    break_ms: Annotated[int, _from(0, 1000 * limits.DAY)] = 0
    password: Secret = field(default="", repr=False)


@value_class
class JoinTournament(Request):
    """This request enters a tournament, from its next round on."""

    type = "join_tournament"
    tournament: RoomCode
    password: Secret = field(default="", repr=False)


@value_class
class LeaveTournament(Request):
    """This request sits out of a tournament's further rounds."""

    type = "leave_tournament"
    tournament: RoomCode


@value_class
class WatchTournament(Request):
    """This request starts or stops following a tournament."""

    type = "watch_tournament"
    tournament: RoomCode
    password: Secret = field(default="", repr=False)
    on: bool = True


@value_class
class ListTournaments(Request):
    """This request asks for the unfinished tournaments, or the last ended."""

    type = "list_tournaments"
    ended: bool = False
    watch: bool = False


@value_class
class StartRound(Request):
    """This request seats a tournament's next round, and starts its games."""

    type = "start_round"
    tournament: RoomCode


@value_class
class AddRound(Request):
    """This request gives a tournament one round more."""

    type = "add_round"
    tournament: RoomCode


@value_class
class FinishTournament(Request):
    """This request makes the last round that was started the final one."""

    type = "finish_tournament"
    tournament: RoomCode


@value_class
class PauseTournament(Request):
    """This request pauses all tables or holds a break, or goes on."""

    type = "pause_tournament"
    tournament: RoomCode
    on: bool = True


@value_class
class RemoveEntrant(Request):
    """This request puts a player out of a tournament for good."""

    type = "remove_entrant"
    tournament: RoomCode
    name: Name


@value_class
class GivePlace(Request):
    """This request gives an entrant's points and seat to their new token."""

    type = "give_place"
    tournament: RoomCode
    name: Name
    to: Name


@value_class
class FinishGame(Request):
    """This request has house bots play a tournament's game to its end."""

    type = "finish_game"
    room: RoomCode


@value_class
class Admin(Request):
    """This request runs one of the host's `vabanque-admin` commands."""

    type = "admin"
    command: str
    argument: Annotated[str, _short] = ""


REQUESTS: dict[str, type[Request]] = {
    request.type: request
    for request in (
        *(Hello, Create, Join, Play, Watch, AddBot, MakeMove, Leave, Ping),
        *(ListRooms, WatchLobby, Say, GetRecord, FreeSeat, Rematch, Kick, SetRated, Pause, StandIn),
        *(GetHint, GetReview, GetReplay, ReplayRecord),
        *(Register, Link, Standings, History, GetResult, GetPlayer, Who, LobbySay, Invite, Admin),
        *(CreateTournament, JoinTournament, LeaveTournament, WatchTournament, ListTournaments),
        *(StartRound, AddRound, FinishTournament, PauseTournament),
        *(RemoveEntrant, GivePlace, FinishGame, ListPrograms),
    )
}


def read_request(message: Mapping[str, Any]) -> Request:
    """Parse a frame's map into a request, or raise `Refusal`."""
    kind = message.get("type")
    if kind == "move":  # nearly every request is a good move, and this halves its cost
        room, step, move = message.get("room"), message.get("step"), message.get("move")
        if type(room) is str and type(step) is int and type(move) is dict:
            return MakeMove(room_code(room), step, move)
    if type(kind) is not str:
        raise wrong("type", 'a string such as "ping"', kind)
    if kind not in REQUESTS:
        raise Refusal(Code.UNKNOWN_TYPE, f"No request is called {quote(kind)}. {_KNOWN}")
    return structure(REQUESTS[kind], message)


_KNOWN = f"`type` must be {listing(REQUESTS)}."


def read_id(message: Mapping[str, Any]) -> RequestId | None:
    """Return the request's `id`, if any. Raise `Refusal` for one that cannot be echoed."""
    value = message.get("id")
    if value is None or (type(value) is str and len(value) <= limits.ID_CHARACTERS):
        return value
    try:
        return between("id", value, -limits.ID_INTEGER, limits.ID_INTEGER)
    except Refusal:
        wanted = f"an integer up to 2^53 or a string of up to {limits.ID_CHARACTERS} characters"
        raise wrong("id", wanted, value) from None
