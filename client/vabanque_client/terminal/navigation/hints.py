"""This module gets hints from the expert, which sees only what the seat to move knows."""

from collections.abc import Callable
from typing import Any

import trio

from vabanque_protocol.text import listing

from ...bots.api import Turn, turn_of
from ...bots.strategies import strategies_of
from ...review.api import chance_in_words
from ...review.hints import hint
from ..boards import title_of
from ..boards.base import Board
from ..errors import UserError
from ..screens.review.words import names_in_reasons
from ..state.recorded import RecordedGame
from ..state.room import RoomState


def require_expert(game: str) -> None:
    if "expert" not in strategies_of(game):
        raise UserError(f"{title_of(game)} has no expert yet, so it has no hints or reviews.")


async def give_hint(room: RoomState, say: Callable[[str], None]) -> None:
    """Show the expert's move for the player's turn. Only games against bots offer this."""
    push = room.turn
    if push is None:
        return
    room.skip()
    advice = await _advice(turn_of(room.joined, push, room.events), room.board)
    if room.turn is push:
        say(f"Hint: {advice}")


async def recorded_hint(game: RecordedGame, moves: int) -> str:
    """Return a hint for the turn after this many moves, and the move that was played."""
    turn, board, made = game.positions.turn(moves), game.board, game.record.moves[moves:]
    name = names_in_reasons(board)[turn.seat]
    played = "The game stopped here."
    if made:
        by = " by the referee" if made[0].timeout else " by a stand-in" * bool(made[0].stand_in)
        played = f"Played{by}: {board.command(made[0].move)}."
    return f"Hint for {name}: {await _advice(turn, board)} {played}"


async def _advice(turn: Turn[Any, Any], board: Board) -> str:
    require_expert(turn.game)
    found = await trio.to_thread.run_sync(
        hint, turn, names_in_reasons(board), abandon_on_cancel=True
    )
    # `found.text` names no commands, and may be too long for the smallest window.
    fine = f" Fine too: {listing(map(board.command, found.fine))}." if found.fine else ""
    chance = chance_in_words(found.chance).capitalize()
    return f"{board.command(found.move)}. {found.reason}{fine} {chance} to win."
