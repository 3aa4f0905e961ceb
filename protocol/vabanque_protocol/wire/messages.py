"""This module defines server messages: replies to requests, and pushes, which come unasked."""

from collections.abc import Collection, Mapping
from typing import Any, Literal

from attrs import Factory, field

from ..validation import Map, RequestId, structure, unstructure
from .framing import Sendable, array_header, entries, map_header, pack, with_length
from .value import value_class

# A later server may send other values, so a client must not take these lists as complete.
RoomStatus = Literal["waiting", "playing", "paused", "ended"]
TournamentStatus = Literal["waiting", "playing", "ended"]
NoticeKind = Literal["left", "stand_in", "back", "freed", "taken", "rematch", "paused", "resumed"]


class Message(Sendable):
    """This is the base class of all messages from the server."""

    __slots__ = ()


@value_class
class SeatInfo:
    """This is the public state of one seat in a room."""

    seat: int
    open: bool
    connected: bool
    name: str | None = None
    bot: str | None = None
    stand_in: bool | None = None
    held_for: str | None = None
    program: bool | None = None
    browser: bool | None = None


@value_class
class FormerHolder:
    """This is an earlier player of a seat, who held it for the events before index `until`."""

    seat: int
    name: str
    until: int


@value_class
class Person:
    """A person is a player who is online, and the room that they are in."""

    name: str
    member: bool
    room: str | None = None
    watching: bool | None = None
    program: bool | None = None


@value_class
class Welcome(Message):
    """This reply to `hello` gives the player's name, token and rooms."""

    type = "welcome"
    protocol: int
    name: str
    token: str = field(repr=False)
    rooms: list[str]
    renamed: bool = False
    fingerprint: str | None = None
    member: bool = False
    url: str | None = None
    standing: bool | None = None


@value_class
class Joined(Message):
    """This message says that the client has entered a room. `seat` is None for a watcher."""

    type = "joined"
    room: str
    game: str
    players: int
    options: Map
    turn_ms: int
    seats: list[SeatInfo] = Factory(list)
    seat: int | None = None
    creator: bool | None = None
    former: list[FormerHolder] | None = None
    rated: bool | None = None  # absent from releases before 1.2
    tournament: str | None = None


@value_class
class Ok(Message):
    """This reply answers a request that has nothing to return."""

    type = "ok"


@value_class
class Pong(Message):
    """This reply answers `ping`."""

    type = "pong"


@value_class
class Heartbeat(Message):
    """This push tells an idle client that the server is still alive."""

    type = "heartbeat"


@value_class
class Error(Message):
    """This message says why a request or a connection was refused."""

    type = "error"
    code: str
    message: str
    room: str | None = None
    step: int | None = None
    seat: int | None = None


@value_class
class RoomInfo(Message):
    """This push gives a room's settings, status and seats. Room lists hold these too."""

    type = "room"
    room: str
    game: str
    players: int
    options: Map
    turn_ms: int
    state: RoomStatus
    locked: bool
    seats: list[SeatInfo]
    rated: bool | None = None
    creator_starts: bool | None = None
    paused_by: str | None = None
    tournament: str | None = None
    starter: str | None = None

    def packed(self) -> bytes:
        """Serialize the room as an item for `encode_with_rooms`."""
        return pack(unstructure(self))


@value_class
class RoomList(Message):
    """This reply to `list_rooms` lists the rooms."""

    type = "room_list"
    rooms: list[RoomInfo]
    total: int


@value_class
class LobbyChange(Message):
    """This push carries changes to the room list, for clients that sent `watch_lobby`."""

    type = "lobby"
    rooms: list[RoomInfo]
    gone: list[str]
    total: int
    players: list[Person] | None = None
    online: int | None = None


def encode_with_rooms(
    message: RoomList | LobbyChange, rooms: Collection[bytes], request_id: RequestId | None = None
) -> bytes:
    """Encode the message as a frame, with these already packed rooms as its `rooms`."""
    numbered = {} if request_id is None else {"id": request_id}
    first, rest = {"type": message.type, **numbered}, unstructure(message)
    header = map_header(len(first) + len(rest))
    del rest["rooms"]
    start = header + entries(first) + pack("rooms") + array_header(len(rooms))
    return with_length(b"".join((start, *rooms, entries(rest))))


@value_class
class Chat(Message):
    """This push carries a line of chat in a room."""

    type = "chat"
    room: str
    name: str
    text: str
    seat: int | None = None


@value_class
class Notice(Message):
    """This push says that something happened to a seat, with a sentence to display."""

    type = "notice"
    room: str
    kind: NoticeKind
    seat: int
    message: str
    rematch: str | None = None  # the new room's code


@value_class
class RecordReply(Message):
    """This reply to `get_record` holds an ended game's record."""

    type = "record"
    room: str
    record: Map


@value_class
class ReplayStep:
    """This is a position of an ended game, the events that led to it, and the move made in it."""

    step: int
    to_move: list[int]
    events: list[Map]
    view: Map
    private: list[Map]
    move: Map | None = None
    timeout: bool | None = None
    stand_in: bool | None = None


@value_class
class ReplayReply(Message):
    """This reply to `get_replay` holds an ended game's facts, and a page of its steps."""

    type = "replay"
    game: str
    players: int
    options: Map
    names: list[str]
    reason: str
    scores: list[int]
    winners: list[int]
    start: int
    total: int
    steps: list[ReplayStep]
    forfeits: list[Map] | None = None
    room: str | None = None


@value_class
class HintPush(Message):
    """This push carries the hint that a player asked for."""

    type = "hint"
    room: str
    step: int
    move: Map
    text: str
    chance: int
    fine: list[Map]


@value_class
class MoveReview:
    """This is the judgement of one move. Its chances are in units of 1 / `limits.CERTAIN`."""

    step: int
    played: Map
    best: Map
    loss: int
    level_loss: int
    chance: int
    reason: str
    points: int  # in tenths of the game's score
    points_text: str


@value_class
class ReviewPush(Message):
    """This push carries the review that a player asked for."""

    type = "review"
    seat: int
    moves: list[MoveReview]
    start: int
    result: int
    skipped: list[int]
    worst: list[int]
    summary: list[str]
    room: str | None = None


@value_class
class ReviewProgress(Message):
    """This push says how far a review has come, or its place in the queue."""

    type = "review_progress"
    seat: int
    done: int
    total: int
    place: int
    room: str | None = None


@value_class
class Update(Message):
    """This push carries the position, for a watcher or a seat that is not to move."""

    type = "update"
    room: str
    game: str
    step: int
    to_move: list[int]
    events: list[Map]
    view: Map
    ms_left: int | None = None
    seat: int | None = None
    private: Map | None = None


@value_class
class YourTurn(Message):
    """This push carries the position and the legal moves, for a seat that is to move."""

    type = "turn"
    room: str
    game: str
    step: int
    to_move: list[int]
    events: list[Map]
    view: Map
    seat: int
    private: Map
    legal: list[Map]
    ms_left: int | None = None


@value_class
class GameOver(Message):
    """This push ends a game. It has no view or scores if the game never started."""

    type = "game_over"
    room: str
    game: str
    step: int
    reason: str
    events: list[Map]
    winners: list[int]
    view: Map | None = None
    scores: list[int] | None = None
    seat: int | None = None


@value_class
class LinkCode(Message):
    """This reply to `link` gives a code with which another device signs in as the same member."""

    type = "link_code"
    code: str = field(repr=False)
    ms_left: int
    qr: list[str] | None = field(default=None, repr=False)


@value_class
class StandingsRow:
    """This is a row of the standings, for a member or a house strategy."""

    name: str
    rating: int
    games: int
    wins: int
    provisional: bool
    bot: bool | None = None
    program: bool | None = None


@value_class
class StandingsReply(Message):
    """This reply to `standings` holds a page of one season's standings."""

    type = "standings"
    game: str
    season: int
    seasons: int
    total: int
    rows: list[StandingsRow]


@value_class
class RatingChange:
    """This is the change that a game made to the rating of the player who began it in a seat."""

    seat: int
    name: str
    rating: int
    change: int


@value_class
class PastGame:
    """This summarizes an ended game. If it was locked, only its players get the results."""

    room: str
    game: str
    names: list[str]
    reason: str
    locked: bool
    ended: str | None = None
    scores: list[int] | None = None
    winners: list[int] | None = None
    ratings: list[RatingChange] | None = None
    series_games: int | None = None
    series_wins: list[int] | None = None
    rated: bool | None = None


@value_class
class HistoryReply(Message):
    """This reply to `history` holds a page of ended games, newest first."""

    type = "history"
    games: list[PastGame]
    more: bool


@value_class
class ResultReply(Message):
    """This reply to `get_result` holds the summary of one ended game."""

    type = "result"
    result: PastGame


@value_class
class PlayerRating:
    """This is a player's rating and rank in one game, for the current season."""

    game: str
    rating: int
    place: int
    games: int
    wins: int
    provisional: bool
    chart: list[int]


@value_class
class PlayerReply(Message):
    """This answers `get_player`. `ahead`, `level` and `behind` compare them with the requester."""

    type = "player"
    name: str
    member: bool
    ratings: list[PlayerRating]
    games: list[PastGame]
    ahead: int
    level: int
    behind: int
    bot: bool | None = None
    program: bool | None = None


@value_class
class WhoReply(Message):
    """This reply to `who` lists the players who are online."""

    type = "who"
    players: list[Person]
    total: int


@value_class
class ProgramRow:
    """This is a standing bot or a house strategy, with its rating in one game."""

    name: str
    rating: int
    games: int
    provisional: bool
    declines: str | None = None


@value_class
class ProgramList(Message):
    """This reply to `list_programs` lists the bots that a player can pick."""

    type = "program_list"
    programs: list[ProgramRow]
    house: list[ProgramRow]


@value_class
class AdminReply(Message):
    """This reply to `admin` holds the command's output as text."""

    type = "admin_result"
    text: str
    next: str | None = None  # the `argument` that asks for a list's next page


@value_class
class LobbyChat(Message):
    """This push carries a line of chat for everyone on the server."""

    type = "lobby_chat"
    name: str
    text: str


@value_class
class Invited(Message):
    """This push says that the player `name` invites this client to a room."""

    type = "invited"
    room: str
    game: str
    name: str


@value_class
class Announcement(Message):
    """This push carries an announcement from the host."""

    type = "announcement"
    text: str


@value_class
class Watchers(Message):
    """This push lists a room's watchers."""

    type = "watchers"
    room: str
    names: list[str]
    total: int


@value_class
class TableInfo:
    """A table is one game of a tournament's round. It has `points` once it has ended."""

    room: str
    names: list[str]
    points: list[int] | None = None


@value_class
class TournamentRow:
    """A row is one entrant's place in a tournament's standings."""

    name: str
    points: int
    games: int
    place: int
    wins: int
    out: bool | None = None
    away: bool | None = None
    program: bool | None = None
    removed: bool | None = None
    declines: str | None = None


@value_class
class TournamentInfo(Message):
    """This message gives a tournament's settings, its last round and its standings."""

    type = "tournament"
    tournament: str
    game: str
    rounds: int
    state: TournamentStatus
    round: int
    tables: list[TableInfo]
    standings: list[TournamentRow]
    players: int
    final: bool
    options: Map
    turn_ms: int
    break_ms: int
    rated: bool
    locked: bool
    organiser: str
    paused: bool
    name: str | None = None
    ms_left: int | None = None


@value_class
class TournamentSummary:
    """A summary is a tournament as the lists show it. It names no player."""

    tournament: str
    game: str
    rounds: int
    state: TournamentStatus
    round: int
    entrants: int
    locked: bool
    name: str | None = None
    ended: str | None = None


@value_class
class TournamentList(Message):
    """This message lists tournaments, newest first."""

    type = "tournament_list"
    tournaments: list[TournamentSummary]


@value_class
class TournamentInvitation(Message):
    """This push says that `name` asks you to a tournament."""

    type = "tournament_invited"
    tournament: str
    game: str
    name: str


Push = Update | YourTurn | GameOver

MESSAGES: dict[str, type[Message]] = {
    message.type: message
    for message in (
        *(Welcome, Joined, Ok, Pong, Error, RoomList, RecordReply),
        *(Update, YourTurn, GameOver, RoomInfo, LobbyChange, Chat, Notice, Heartbeat),
        *(LinkCode, StandingsReply, HistoryReply, ResultReply, PlayerReply, WhoReply, AdminReply),
        *(ReplayReply, HintPush, ReviewPush, ReviewProgress),
        *(LobbyChat, Invited, Announcement, Watchers, ProgramList),
        *(TournamentInfo, TournamentList, TournamentInvitation),
    )
}


def read_message(message: Mapping[str, Any]) -> Message | None:
    """Parse a frame's map, or raise `Refusal`. Return None for an unknown message type."""
    kind = message.get("type")
    if type(kind) is not str or kind not in MESSAGES:
        return None
    return structure(MESSAGES[kind], message)
