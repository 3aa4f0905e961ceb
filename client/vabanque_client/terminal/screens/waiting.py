"""Draws a room whose seats are not all taken."""

from ..settings import LEVELS
from ..state.room import RoomState
from ..styled_text import Line, cell, line
from .lobby import option_labels

_LEVEL_OF = {strategy: level for level, strategy in LEVELS.items()}


def waiting(room: RoomState, invitation: str) -> list[Line]:
    joined, board = room.joined, room.board
    about = [
        f"{joined.players} players",
        *option_labels(joined.game, joined.options, joined.turn_ms),
    ]
    rows = [[], line(f"  {board.title}: {board.pitch}."), line(f"  {', '.join(about)}."), []]
    for seat in room.seats:
        level = f"({_LEVEL_OF.get(seat.bot, seat.bot)} bot)" if seat.bot else ""
        name = f"{room.roster.names[seat.seat]} {level or room.roster.label(seat.seat)}"
        rows.append(line(f"  {seat.seat + 1}. ") + cell(name, 60, "faint" if seat.open else ""))
    if invitation:
        rows += [[], line(f"  Others type: vabanque {invitation}")]
        rows += [line(f"     and then: join {room.code}  (and the password, if there is one)")]
    return [*rows, []]
