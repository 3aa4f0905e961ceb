"""What the server sends: replies and pushes."""

from collections.abc import Collection, Mapping
from typing import Any, Literal

from attrs import Factory, field

from ..validation import Map, RequestId, structure, unstructure
from .framing import Sendable, array_header, entries, map_header, pack, with_length
from .value import value_class

# A later server may send other words, so a client must not take these lists as complete.
RoomStatus = Literal["waiting", "playing", "paused", "ended"]
NoticeKind = Literal["left", "stand_in", "back", "freed", "taken", "rematch"]


class Message(Sendable):
    """A frame from the server."""

    __slots__ = ()


@value_class
class SeatInfo:
    """Who holds a seat, as everyone may know it."""

    seat: int
    open: bool
    connected: bool
    name: str | None = None
    bot: str | None = None
    stand_in: bool | None = None
    held_for: str | None = None


@value_class
class FormerHolder:
    """Who held a seat for the events before number `until`."""

    seat: int
    name: str
    until: int


@value_class
class Person:
    """Someone who is on, and where."""

    name: str
    member: bool
    room: str | None = None
    watching: bool | None = None


@value_class
class Welcome(Message):
    """The reply to `hello`: the player's name, token and rooms."""

    type = "welcome"
    protocol: int
    name: str
    token: str = field(repr=False)
    rooms: list[str]
    renamed: bool = False
    fingerprint: str | None = None
    member: bool = False


@value_class
class Joined(Message):
    """The room that the connection is now in, and its seat unless it watches."""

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


@value_class
class Ok(Message):
    """The reply to a request that has nothing to return."""

    type = "ok"


@value_class
class Pong(Message):
    """The reply to `ping`."""

    type = "pong"


@value_class
class Heartbeat(Message):
    """Shows a quiet connection that the server is still there."""

    type = "heartbeat"


@value_class
class Error(Message):
    """Why a request or a connection was refused."""

    type = "error"
    code: str
    message: str
    room: str | None = None
    step: int | None = None


@value_class
class RoomInfo(Message):
    """A room's settings, status and seats."""

    type = "room"
    room: str
    game: str
    players: int
    options: Map
    turn_ms: int
    state: RoomStatus
    locked: bool
    seats: list[SeatInfo]

    def packed(self) -> bytes:
        """As an item of a list of rooms."""
        return pack(unstructure(self))


@value_class
class RoomList(Message):
    """The reply to `list_rooms`."""

    type = "room_list"
    rooms: list[RoomInfo]
    total: int


@value_class
class LobbyChange(Message):
    """How the list of rooms has changed, for those who watch the lobby."""

    type = "lobby"
    rooms: list[RoomInfo]
    gone: list[str]
    total: int
    players: list[Person] | None = None
    online: int | None = None


def encode_with_rooms(
    message: RoomList | LobbyChange, rooms: Collection[bytes], request_id: RequestId | None = None
) -> bytes:
    """The message's frame, with these packed rooms in place of its own."""
    first: Map = {"type": message.type}
    if request_id is not None:
        first["id"] = request_id
    rest = unstructure(message)
    del rest["rooms"]
    start = map_header(len(first) + 1 + len(rest)) + entries(first) + pack("rooms")
    return with_length(b"".join((start, array_header(len(rooms)), *rooms, entries(rest))))


@value_class
class Chat(Message):
    """A line that someone said in a room."""

    type = "chat"
    room: str
    name: str
    text: str
    seat: int | None = None


@value_class
class Notice(Message):
    """News about a seat, with a sentence to show."""

    type = "notice"
    room: str
    kind: NoticeKind
    seat: int
    message: str


@value_class
class RecordReply(Message):
    """The reply to `get_record`: an ended game's record."""

    type = "record"
    room: str
    record: Map


@value_class
class Update(Message):
    """The position, for a watcher or a seat that is not to move."""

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
    """The position and the legal moves, for a seat that is to move."""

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
    """A room's last push. It has no view or scores if the game never started."""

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
    """The code with which another device becomes the same member."""

    type = "link_code"
    code: str = field(repr=False)
    ms_left: int


@value_class
class StandingsRow:
    """A member's or a house strategy's place in one game's standings."""

    name: str
    rating: int
    games: int
    wins: int
    provisional: bool
    bot: bool | None = None


@value_class
class StandingsReply(Message):
    """A page of one season's standings."""

    type = "standings"
    game: str
    season: int
    seasons: int
    total: int
    rows: list[StandingsRow]


@value_class
class RatingChange:
    """What a game did to the rating of whoever began it in a seat."""

    seat: int
    name: str
    rating: int
    change: int


@value_class
class PastGame:
    """An ended game. Of a locked one, only its players get the scores and what follows them."""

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


@value_class
class HistoryReply(Message):
    """A page of ended games, newest first."""

    type = "history"
    games: list[PastGame]
    more: bool


@value_class
class ResultReply(Message):
    """One ended game."""

    type = "result"
    result: PastGame


@value_class
class PlayerRating:
    """A player's standing in one game this season."""

    game: str
    rating: int
    place: int
    games: int
    wins: int
    provisional: bool
    chart: list[int]


@value_class
class PlayerReply(Message):
    """A player's page. `ahead`, `level` and `behind` compare them with whoever asked."""

    type = "player"
    name: str
    member: bool
    ratings: list[PlayerRating]
    games: list[PastGame]
    ahead: int
    level: int
    behind: int
    bot: bool | None = None


@value_class
class WhoReply(Message):
    """Who is on."""

    type = "who"
    players: list[Person]
    total: int


@value_class
class AdminReply(Message):
    """What a command of the host's did, in words."""

    type = "admin_result"
    text: str


@value_class
class LobbyChat(Message):
    """A line for everyone on the server."""

    type = "lobby_chat"
    name: str
    text: str


@value_class
class Invited(Message):
    """`name` asks you to a room."""

    type = "invited"
    room: str
    game: str
    name: str


@value_class
class Announcement(Message):
    """A line from the host."""

    type = "announcement"
    text: str


@value_class
class Watchers(Message):
    """Who watches a room."""

    type = "watchers"
    room: str
    names: list[str]
    total: int


Push = Update | YourTurn | GameOver

MESSAGES: dict[str, type[Message]] = {
    message.type: message
    for message in (
        *(Welcome, Joined, Ok, Pong, Error, RoomList, RecordReply),
        *(Update, YourTurn, GameOver, RoomInfo, LobbyChange, Chat, Notice, Heartbeat),
        *(LinkCode, StandingsReply, HistoryReply, ResultReply, PlayerReply, WhoReply, AdminReply),
        *(LobbyChat, Invited, Announcement, Watchers),
    )
}


def read_message(message: Mapping[str, Any]) -> Message | None:
    """Checks a frame's map; None for a type from a later version. Raises `Refusal`."""
    kind = message.get("type")
    if type(kind) is not str or kind not in MESSAGES:
        return None
    return structure(MESSAGES[kind], message)
