"""This module sums a room or a tournament up in one line, as the lists show it."""

from vabanque_protocol.text import counted, isolate, printable
from vabanque_protocol.wire.messages import RoomInfo, TournamentInfo, TournamentSummary

from ..boards import BOARDS, title_of
from ..durations import format_duration
from ..state.room import rated_word


def option_labels(room: RoomInfo | TournamentInfo) -> list[str]:
    options, words = room.options, BOARDS[room.game].option_words if room.game in BOARDS else {}
    said = [] if room.rated is None else [rated_word(room.rated)]
    said += [
        label.lower() if options[key] is True else f"{label.lower()}: {options[key]}"
        for key, label in words.items()
        if options.get(key)
    ]
    if room.turn_ms:
        said.append(f"{format_duration(room.turn_ms / 1000)} a move")
    return said


def room_line(room: RoomInfo, own_name: str, my_turn: bool) -> str:
    title = title_of(room.game)
    seats = f"{sum(not seat.open for seat in room.seats)}/{room.players}"
    notes = option_labels(room)
    if room.locked:
        notes.insert(0, "locked")
    if room.tournament:
        notes.insert(0, f"a table of {room.tournament}")
    if held := [seat.held_for for seat in room.seats if seat.held_for]:
        notes.insert(0, "a seat is held for you" if own_name in held else f"{len(held)} held")
    if room.paused_by:
        notes.insert(0, f"paused by {isolate(room.paused_by)}")
    names = ", ".join(
        isolate(seat.name) + (" (program)" if seat.program else "")
        for seat in room.seats
        if seat.name
    )
    state = "YOUR TURN" if my_turn else room.state
    about = f"({', '.join(notes)}) " if notes else ""
    return printable(f"{room.room:5} {title:9} {seats} {state:9} {about}{names}")


def tournament_line(summary: TournamentSummary) -> str:
    stage = f"round {summary.round} of {summary.rounds}"
    if summary.ended:
        stage = f"ended {summary.ended[:10]}"
    elif not summary.round:
        stage = f"waiting, {counted(summary.rounds, 'round')}"
    notes = ", ".join([stage, counted(summary.entrants, "player"), *["locked"] * summary.locked])
    what = f'tournament "{isolate(summary.name)}"' if summary.name else "tournament"
    return printable(f"{summary.tournament:5} {title_of(summary.game):9} {what} ({notes})")


def entry_line(summary: TournamentSummary) -> str:
    """Return the line that enters a tournament: `join` while a round is to come, or `watch`."""
    has_round_to_come = summary.state != "ended" and summary.round < summary.rounds
    return f"{'join' if has_round_to_come else 'watch'} {summary.tournament}"
