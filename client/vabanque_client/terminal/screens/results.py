"""What a room and a replay both show: the log under the board, and who won."""

from collections.abc import Iterable, Sequence

from vabanque_protocol.text import listing

from ..boards.base import Board
from ..styled_text import Line, cell, line, wrap


def with_log(top: list[Line], log: Iterable[Line], width: int, height: int) -> list[Line]:
    """Fills the height with the log's last lines."""
    space = height - len(top)
    if space <= 0:
        return top
    if space > 6:
        top, space = [*top, line("─" * width, "faint")], space - 1
    rows = [row for entry in list(log)[-height:] for row in wrap(entry, width, indent=2)]
    return top + rows[-space:]


def verdict(board: Board, winners: Sequence[int]) -> str:
    roster = board.roster
    if not winners:
        return "Game over: it was abandoned, so nobody wins."
    if len(winners) == 1:
        return f"Game over. {roster.does(winners[0], 'win')}!"
    return f"Game over. A shared win for {listing(map(roster.who, winners), 'and')}!"


def results(board: Board, scores: Sequence[int], winners: Sequence[int]) -> list[Line]:
    roster = board.roster
    rows = [[], line(f"  {verdict(board, winners)}", "turn"), []]
    for seat in sorted(range(len(scores)), key=lambda seat: -scores[seat]):
        place = 1 + sum(score > scores[seat] for score in scores)
        rows.append(
            line(f"  {place}. ")
            + cell(f"{roster.names[seat]} {roster.label(seat)}", 32, f"seat{seat}")
            + line(f"{board.score(scores[seat]):>12}", "strong")
            + line("  winner" if seat in winners else "", "turn")
        )
    return [*rows, []]
