"""This module decides who may free a seat, and when."""

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal

from ..clients.players import Player
from ..rooms.room import Room
from ..rooms.seats import Seat


def check_may_free(
    room: Room, seat: Seat, asker: Player, creator: Player | None, hands_on: bool
) -> None:
    """Raise `Refusal` unless one of the rules of `free_seat` in PROTOCOL.md applies."""
    if asker is not creator and not _may_act_for_creator(room, seat, asker, creator):
        raise Refusal(Code.NOT_ALLOWED, "Only the room's creator may free this seat.")
    if room.ended:
        raise Refusal(Code.NOT_ALLOWED, "This room has ended.")
    if seat.is_open and (hands_on or seat.hold):  # only whom it is held for changes
        return
    if seat.is_open:
        raise Refusal(Code.NOT_ALLOWED, "That seat is free already.")
    # Before the start: any seat.
    if room.state == "waiting":
        return
    # After it: that of a player who is disconnected, or keeps the table waiting.
    if seat.player and (not seat.player.client or room.is_overdue(seat)):
        return
    raise Refusal(
        Code.NOT_ALLOWED,
        "After the start, a seat can be freed only if its player is disconnected "
        f"or has kept the table waiting for {limits.FREE_SEAT_AFTER // 60} minutes.",
    )


def _may_act_for_creator(room: Room, seat: Seat, asker: Player, creator: Player | None) -> bool:
    """Tell whether a player may step in, as the creator is absent or in the way."""
    if room.state == "waiting" or not room.seats.of(asker.id):
        return False
    if creator and creator is not seat.player and creator.client in room.subscribers.clients:
        # Or a creator could have a friend stall a game until their rivals give up.
        return room.stalled_by(seat) >= limits.ANYONE_FREES_AFTER
    return room.is_overdue(seat)
