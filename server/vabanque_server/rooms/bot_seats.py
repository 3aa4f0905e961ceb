"""Keeps the server's house bots in step with one room's seats."""

from vabanque_protocol.wire.messages import RoomStatus

from ..clients.client import Client
from .house_bots import HouseBots
from .seats import Seats


def update_house_bots(
    house_bots: HouseBots, code: str, seats: Seats, state: RoomStatus, address: str | None
) -> list[Client]:
    """A bot counts from its reservation, but not in a pause. It connects while play runs.

    Returns the clients of those that were dismissed.
    """
    dismissed = []
    for seat in seats:
        counts = seat.bot is not None and state in ("waiting", "playing")
        if counts and not seat.bot_is_counted and house_bots.usage.allows(address):
            seat.bot_is_counted = True
            house_bots.usage.add(address)
        elif seat.bot_is_counted and not counts:
            seat.bot_is_counted = False
            house_bots.usage.remove(address)
        strategy = seat.bot if seat.bot_is_counted and state == "playing" else None
        if strategy and not seat.token:
            seat.token = house_bots.grant(code, seat.number, strategy, address)
        elif seat.token and not strategy:
            if seat.token.client:
                dismissed.append(seat.token.client)
            house_bots.revoke(seat.token)
            seat.token = None
    return dismissed
