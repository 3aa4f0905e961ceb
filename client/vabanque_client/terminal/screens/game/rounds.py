"""This module shows an ended game's score by round, and the round that decided it."""

from collections.abc import Collection, Sequence

from vabanque_protocol.text import listing

from ...boards.base import Board
from ...styled_text import Line, line, paragraphs, width_of

_WIDTH = 72  # that of the smallest window
_MAX_ROUNDS_DOWN = 5  # more rounds than this run across


def deciding_round(
    won: Sequence[Sequence[int]], winners: Sequence[int], forfeited: Collection[int] = ()
) -> int | None:
    """Return the round since which the winners, and only they, have been ahead."""
    for number in range(len(won), 0, -1):
        totals = _totals(won[:number], forfeited)
        if [seat for seat in totals if totals[seat] == max(totals.values())] != list(winners):
            return number + 1 if number < len(won) else None
    return 1 if won and winners else None


def by_round(
    board: Board, winners: Sequence[int], forfeited: Collection[int], spoken: bool
) -> list[Line]:
    """Draw the scores by round as a table, or if `spoken` as a sentence for each round."""
    won, who = list(board.won_by_round.values()), board.roster.who
    if not won:
        return []
    decided = deciding_round(won, winners, forfeited)
    said = [_decision(board, won, decided, winners, forfeited)] if decided else []
    if spoken:
        gains = (", ".join(f"{who(seat)} {n:,}" for seat, n in enumerate(row)) for row in won)
        rounds = [f"Round {number}: {text}." for number, text in enumerate(gains, start=1)]
        return list(map(line, rounds + said))
    words = [line("  ") + row for row in paragraphs(said, _WIDTH - 2)]
    return [*words, *_table(board, won, decided), []]


def _totals(won: Sequence[Sequence[int]], forfeited: Collection[int]) -> dict[int, int]:
    by_seat = enumerate(zip(*won, strict=True))
    return {seat: sum(gains) for seat, gains in by_seat if seat not in forfeited}


def _decision(
    board: Board,
    won: Sequence[Sequence[int]],
    number: int,
    winners: Sequence[int],
    forfeited: Collection[int],
) -> str:
    def who(seat: int) -> str:
        return "you" if seat == board.roster.me else board.roster.short(seat, 16)

    totals = _totals(won[:number], forfeited)
    best, others = totals[winners[0]], [seat for seat in totals if seat not in winners]
    if len(totals) == 1:
        return "No round decided it: all the others forfeited."
    opening = f"{'Forfeits aside, round' if forfeited else 'Round'} {number} decided it:"
    if len(winners) > 1:
        level = listing(map(who, winners), "and") if len(winners) < 4 else "the winners"
        return f"{opening} it left {level} level at the top."
    second = max(others, key=totals.__getitem__)
    lead = f"{board.score(best - totals[second])} ahead of {who(second)}"
    kept = ", a lead that was never lost" if number < len(won) else ""
    return f"{opening} it left {who(winners[0])} {lead}{kept}."


def _table(board: Board, won: Sequence[Sequence[int]], decided: int | None) -> list[Line]:
    roster, down = board.roster, len(won) <= _MAX_ROUNDS_DOWN
    names = [
        line("You" if seat == roster.me else roster.short(seat, 9), f"seat{seat}")
        for seat in range(len(won[0]))
    ]
    grid = [[line("Round", "faint"), *names]]
    for number, gains in enumerate(won, start=1):
        marked = number == decided
        grid.append(
            [
                line(f"{'▶' * marked}{number}", "turn" if marked else "faint"),
                *(line(f"{gain:,}", "strong" if marked else "") for gain in gains),
            ]
        )
    return _aligned(grid if down else [list(row) for row in zip(*grid, strict=True)])


def _aligned(grid: list[list[Line]]) -> list[Line]:
    """Right-align a grid's cells, with columns as far apart as the width allows."""
    widths = [max(width_of(cell) for cell in column) for column in zip(*grid, strict=True)]
    spare = _WIDTH - sum(widths)
    gap = max(1, min(3, (spare - 2) // (len(widths) - 1)))
    gaps = [max(0, min(2, spare - gap * (len(widths) - 1))), *[gap] * (len(widths) - 1)]
    return [
        [
            part
            for cell, width, before in zip(row, widths, gaps, strict=True)
            for part in line(" " * (before + width - width_of(cell))) + cell
        ]
        for row in grid
    ]
