"""This module draws a room whose seats are not all taken."""

from vabanque_protocol.text import isolate
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import invitation

from ...settings import LEVEL_OF
from ...state.room import RoomState
from ...styled_text import Line, cell, columns, line, wrap
from ..lobby import option_labels


def waiting(room: RoomState, address: Address | None, key: str | None, width: int) -> list[Line]:
    joined, board = room.joined, room.board
    about = [f"{joined.players} players", *option_labels(room.info())]
    rows = [[], line(f"  {board.title}: {board.pitch}."), line(f"  {', '.join(about)}."), []]
    for seat in room.seats:
        level = f"({LEVEL_OF.get(seat.bot, seat.bot)} bot)" if seat.bot else ""
        name = f"{room.roster.names[seat.seat]} {level or room.roster.label(seat.seat)}"
        if seat.held_for:
            name = f"(held for {isolate(seat.held_for)})"
        rows.append(line(f"  {seat.seat + 1}. ") + cell(name, 60, "faint" if seat.open else ""))
    if room.watchers.total:
        names = ", ".join(map(isolate, room.watchers.names))
        rows.append(cell(f"  Watching: {names}", min(width, 120), "faint"))
    if address and key:
        rows += [[], line("  Pass this invitation on. It goes wherever an address does:")]
        rows += _wrap_invitation(invitation(address, key, room.code), width)
    if address:
        rows += [[], line(f"  Others type: vabanque {address.short}")]
        rows += [line(f"     and then: join {room.code}  (and the password, if there is one)")]
    return [*rows, []]


def _wrap_invitation(text: str, width: int) -> list[Line]:
    """Wrap an invitation, and never truncate it. A wrapped one can still be pasted."""
    indent = min(2, max(0, width - columns(text)))
    return wrap(line(" " * indent + text, "strong"), width)
