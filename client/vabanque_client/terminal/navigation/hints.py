"""The expert's advice in solo play. It is told what the player knows, and no more."""

from collections.abc import Callable

import trio

from ...bots.api import turn_of
from ...bots.strategies import advise
from ...bots.strategies.budget import Budget
from ..state.room import RoomState

_BUDGET = Budget(seconds=0.4)


async def give_hint(room: RoomState, say: Callable[[str], None]) -> None:
    push = room.turn
    if push is None:
        return
    room.skip()
    turn = turn_of(room.joined, push, room.events)
    advice = await trio.to_thread.run_sync(advise, "expert", turn, _BUDGET)
    if room.turn is push:
        say(f"Hint: {room.board.command(advice.move)}. {advice.why}")
