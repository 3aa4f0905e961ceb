"""This module draws what rooms and replays share: the log under the board, and the final scores."""

from collections.abc import Collection, Iterable, Sequence

from vabanque_protocol.text import isolate, listing
from vabanque_protocol.wire.messages import GameOver, RatingChange

from ...boards.base import Board
from ...state.log import is_chat
from ...state.room import RoomState
from ...styled_text import Line, cell, clip, indented, line, wrap
from .rounds import by_round


def with_log(top: list[Line], log: Iterable[Line], width: int, height: int) -> list[Line]:
    """Fill the height with the log's last lines. Chat gets a third, and any unused rows."""
    if len(top) > height:
        top = [row for row in top if row]
    space = height - len(top)
    if space <= 0:
        return top
    if space > 6:
        top, space = [*top, line("─" * width, "faint")], space - 1
    entries = list(log)
    own = [entry for entry in entries if not is_chat(entry)][-space:]
    unused = space - sum(len(wrap(entry, width, indent=2)) for entry in own)
    for_chat = max(unused, space // 3, min(1, space - 1))
    rows: list[Line] = []
    for entry in reversed(entries):
        if len(rows) >= space:
            break
        most = min(space - len(rows), for_chat if is_chat(entry) else space)
        if most:
            said = clip(wrap(entry, width, indent=2), most, width)
            rows[:0] = said
            for_chat -= len(said) if is_chat(entry) else 0
    return top + rows


def verdict(board: Board, winners: Sequence[int]) -> str:
    roster = board.roster
    if not winners:
        return "Game over: it was abandoned, so nobody wins."
    if len(winners) == 1:
        return f"Game over. {roster.does(winners[0], 'win')}!"
    return f"Game over. A shared win for {listing(map(roster.who, winners), 'and')}!"


def results(
    board: Board,
    scores: Sequence[int],
    winners: Sequence[int],
    ratings: Sequence[RatingChange] = (),
    forfeited: Collection[int] = (),
    spoken: bool = False,
) -> list[Line]:
    """Draw the final scores. The board must have seen every event.

    `spoken` is for the plain mode.
    """
    roster = board.roster
    said = "Game over: all forfeited, so nobody wins." if forfeited and not winners else ""
    rows = [[], line(f"  {said or verdict(board, winners)}", "turn"), []]
    changes = {rated.seat: f"  {_rating(rated)}" for rated in ratings}
    merits = [(seat not in forfeited, score) for seat, score in enumerate(scores)]
    for seat in sorted(range(len(scores)), key=merits.__getitem__, reverse=True):
        place = 1 + sum(merit > merits[seat] for merit in merits)
        name = cell(f"{roster.names[seat]} {roster.label(seat)}", 31, f"seat{seat}")
        score = board.score(scores[seat])
        if seat in forfeited:
            rows.append(line("     ") + name + line(f"{'forfeit':>11} ({score} not counted)"))
        else:
            rows.append(
                line(f"  {place}. ")
                + name
                + line(f"{score:>11}", "strong")
                + line(f"{'winner' * (seat in winners):>7}", "turn")
                + line(changes.get(seat, ""))
            )
    return [*rows, [], *by_round(board, winners, forfeited, spoken)]


def room_results(room: RoomState, over: GameOver, width: int, spoken: bool = False) -> list[Line]:
    """Draw a room's results, with rating changes and a rematch's tally once they are known."""
    result = room.result
    beside, notes = [], []
    for rated in (result.ratings or []) if result else []:
        seat = room.seats[rated.seat]
        if over.scores and rated.name in (seat.name, seat.bot):
            beside.append(rated)
        else:
            notes.append(
                f"{isolate(rated.name)}, who began in seat {rated.seat + 1}: {_rating(rated)}."
            )
    if len({rated.name for rated in beside}) < len(beside):
        notes.append("Bots of one level share one rating.")
    if room.rated is False:
        notes.append("This game was unrated, so no rating changes.")
    if result and result.series_wins:
        wins = sorted(enumerate(result.series_wins), key=lambda pair: -pair[1])
        tally = ", ".join(f"{room.roster.short(seat, 24)} {count}" for seat, count in wins)
        notes.insert(0, f"Wins after {result.series_games} games: {tally}.")
    rows = results(room.board, over.scores or [], over.winners, beside, spoken=spoken)
    return rows + indented(notes, width)


def _rating(rated: RatingChange) -> str:
    return f"rating {rated.rating} {rated.change:+}"
