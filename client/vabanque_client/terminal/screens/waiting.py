"""Draws a room whose seats are not all taken."""

from ..settings import LEVELS
from ..state.room import RoomState
from ..styled_text import Line, cell, line
from .lobby import terms

_LEVEL_OF = {strategy: level for level, strategy in LEVELS.items()}


def waiting(table: RoomState, invitation: str) -> list[Line]:
    joined, board = table.joined, table.board
    about = [f"{joined.players} players", *terms(joined.game, joined.options, joined.turn_ms)]
    rows = [[], line(f"  {board.title}: {board.pitch}."), line(f"  {', '.join(about)}."), []]
    for seat in table.seats:
        level = f"({_LEVEL_OF.get(seat.bot, seat.bot)} bot)" if seat.bot else ""
        name = f"{table.company.names[seat.seat]} {level or table.company.label(seat.seat)}"
        rows.append(line(f"  {seat.seat + 1}. ") + cell(name, 60, "faint" if seat.open else ""))
    if invitation:
        rows += [[], line(f"  Others type: vabanque {invitation}")]
        rows += [line(f"     and then: join {table.code}  (and the password, if there is one)")]
    return [*rows, []]
