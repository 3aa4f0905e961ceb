"""This module draws a room whose seats are not all taken."""

from vabanque_protocol.text import isolate
from vabanque_protocol.wire.endpoint import invitation

from ...settings import LEVEL_OF
from ...state.room import RoomState
from ...state.server import ServerState
from ...styled_text import Line, cell, columns, indented, line, wrap
from ..qr_code import beside_code, page_line, reaches_phones
from ..summaries import option_labels

_LOG_ROWS = 2


def waiting(
    room: RoomState, server: ServerState, tip: str, width: int, height: int, with_code: bool
) -> list[Line]:
    """Draw the seats and the ways in. The QR code stands beside them if that leaves a log."""
    address = None if room.kicked else server.public_address
    page = None if room.kicked else server.page
    invite = [] if room.kicked else invitation_rows(server, room.code, width)
    ways = [page_line(page, room.code)] if page else []
    if address and page and with_code and reaches_phones(page):
        texts = [*ways, f"Others type: vabanque {address.short}", f"   and then: join {room.code}"]
        rows = beside_code(
            page.url(room.code),
            lambda left: [*_table(room, left), [], *indented([*texts, tip], left + 2)],
            width,
        )
        if rows and len(rows) + len(invite) <= height - _LOG_ROWS:
            return rows + invite
    if reaches_phones(page):
        ways[0] += "  Type qr for its QR code."
    if address:
        ways.append(f"Others type: vabanque {address.short}")
        ways.append(f"   and then: join {room.code}  (and the password, if there is one)")
    parts = [
        _table(room, width),
        invite,
        indented(ways, width + 2),
        indented([tip] * bool(tip), width + 2),
    ]
    return [[], *(row for part in parts if part for row in (*part, []))]


def _table(room: RoomState, width: int) -> list[Line]:
    joined, board = room.joined, room.board
    about = [f"{joined.players} players", *option_labels(room.info())]
    rows = [*indented([f"{board.title}: {board.pitch}.", f"{', '.join(about)}."], width + 2), []]
    for seat in room.seats:
        level = f"({LEVEL_OF.get(seat.bot, seat.bot)} bot)" if seat.bot else ""
        name = f"{room.roster.names[seat.seat]} {level or room.roster.label(seat.seat)}"
        if seat.held_for:
            name = f"(held for {isolate(seat.held_for)})"
        shown = cell(name, min(60, width - 6), "faint" if seat.open else "")
        rows.append(line(f"  {seat.seat + 1}. ") + shown)
    if room.watchers.total:
        names = ", ".join(map(isolate, room.watchers.names))
        rows.append(cell(f"  Watching: {names}", min(width, 120), "faint"))
    return rows


def invitation_rows(server: ServerState, code: str, width: int) -> list[Line]:
    """Draw the invitation to a code, and never truncate it. A wrapped one can still be pasted."""
    address, key = server.public_address, server.session.fingerprint
    if not (address and key):
        return []
    text = invitation(address, key, code)
    indent = min(2, max(0, width - columns(text)))
    heading = line("  Pass this invitation on. It goes wherever an address does:")
    return [heading, *wrap(line(" " * indent + text, "strong"), width)]
