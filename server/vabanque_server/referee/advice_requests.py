"""This module handles requests for hints, reviews and replays, and decides who may have them."""

from collections.abc import Iterable

import attrs

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.games.record import Record
from vabanque_protocol.text import isolate
from vabanque_protocol.validation import RequestId, between, unstructure
from vabanque_protocol.wire import requests
from vabanque_protocol.wire.framing import pack
from vabanque_protocol.wire.messages import Ok
from vabanque_protocol.wire.pushes import Receiver
from vabanque_protocol.wire.replay import replay_of

from ..advice.adviser import Adviser
from ..advice.job_queue import Subject
from ..advice.uploads import Uploads
from ..clients.client import Client
from ..clients.outbox import Outbox
from ..rooms.lobby import Lobby
from ..rooms.room import Room
from ..rooms.seats import Seat
from ..rooms.turns import RoomGame
from .room_requests import RoomRequests

Id = RequestId | None


@attrs.frozen
class AdviceRequests:
    """These handlers choose what the advice process sees: a seat's own turn, or an ended game."""

    _outbox: Outbox
    _lobby: Lobby
    _rooms: RoomRequests
    _adviser: Adviser
    _uploads: Uploads

    def hint(self, client: Client, request: requests.GetHint, request_id: Id) -> None:
        room = self._lobby.find(request.room)
        seat, game = _seat_alone_with_bots(room, client), room.turns.game
        if game is None or room.ended:
            raise Refusal(Code.STALE_STEP, "The game is over. Ask for its review.")
        if request.step != game.match.step:
            cause = f"The game is at step {game.match.step}"
            raise Refusal(Code.STALE_STEP, f"{cause}. A hint is for the `step` of your `turn`.")
        if seat.number not in game.match.to_move:
            raise Refusal(Code.NOT_YOUR_TURN, "It is not your turn. Ask for a hint when it is.")
        setup = room.config.setup
        task = {
            "turn": _turn_frame(game, seat.number),
            "players": setup.players,
            "options": setup.options,
            "names": _in_reasons(room.seats.names()),
        }
        subject = Subject(room.code, step=request.step)
        self._adviser.hints.submit(client, subject, pack(task), Ok().encode(request_id))

    def review(self, client: Client, request: requests.GetReview, request_id: Id) -> None:
        record = self._record(client, request.room, request.password)
        seat = between("seat", request.seat, 0, record.players - 1)
        task = {
            "record": unstructure(record),
            "seat": seat,
            "room": request.room,
            "names": _in_reasons(record.names),
        }
        subject = Subject(request.room, seat=seat)
        self._adviser.reviews.submit(client, subject, pack(task), Ok().encode(request_id))

    def get_replay(self, client: Client, request: requests.GetReplay, request_id: Id) -> None:
        record = self._record(client, request.room, request.password)
        start = between("start", request.start, 0, len(record.moves))
        page = attrs.evolve(replay_of(record, start, limits.REPLAY_STEPS), room=request.room)
        self._outbox.send(client, page.encode(request_id))

    def replay_record(self, client: Client, request: requests.ReplayRecord, request_id: Id) -> None:
        self._uploads.add_piece(client, request)
        self._outbox.send(client, Ok().encode(request_id))
        if request.piece == 0:  # or the old record's reviews would pass for the new one's
            cause = "This review has stopped, since you opened another record."
            self._adviser.reviews.withdraw(client, None, cause)

    def _record(self, client: Client, room: str | None, password: str) -> Record:
        if room is None:
            return self._uploads.record_of(client)
        return self._rooms.record_of(client, room, password)


def _seat_alone_with_bots(room: Room, client: Client) -> Seat:
    """Return the client's seat if the room allows it hints, or raise `Refusal`."""
    own = room.seats.of(client.player_id)
    if room.config.rated:
        raise Refusal(Code.NOT_ALLOWED, "A rated game has no hints. Play an unrated one.")
    others = [seat for seat in room.seats if seat is not own]
    # Once a seat has changed hands, another person may have played in it.
    if room.seats.former or any(seat.player or seat.is_open for seat in others):
        raise Refusal(Code.NOT_ALLOWED, "Hints are only for a game against house bots alone.")
    if own is None:
        raise Refusal(
            Code.NOT_SEATED, "You have no seat in this room, so there is nothing to hint."
        )
    return own


def _turn_frame(game: RoomGame, seat: int) -> bytes:
    """Encode the `turn` that the seat would get on resuming, with the whole event history."""
    frames: dict[int, bytes] = {}
    game.pushes.send({seat: Receiver(seat)}, False, None, frames.__setitem__, frames.__setitem__)
    return frames[seat]


def _in_reasons(names: Iterable[str]) -> list[str]:
    return list(map(isolate, names))
