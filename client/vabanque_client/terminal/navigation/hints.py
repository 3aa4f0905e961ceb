"""The expert's advice in solo play. It is told what the player knows, and no more."""

from collections.abc import Callable

import trio

from ...bots.api import turn_of
from ...bots.strategies import advise
from ...bots.strategies.budget import Budget
from ..state.room import RoomState

_EFFORT = Budget(seconds=0.4)


async def give_hint(table: RoomState, say: Callable[[str], None]) -> None:
    push = table.turn
    if push is None:
        return
    table.skip()
    turn = turn_of(table.joined, push, table.story)
    advice = await trio.to_thread.run_sync(advise, "expert", turn, _EFFORT)
    if table.turn is push:
        say(f"Hint: {table.board.command(advice.move)}. {advice.why}")
