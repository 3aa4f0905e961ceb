"""One game under way: its deals, its moves so far and the position that they lead to."""

from typing import Literal, NamedTuple

from ..errors import Code, Refusal, illegal_move
from ..text import listing
from . import Setup
from .base import Deals, Event, Move, TimeoutEvent, winners


class Played(NamedTuple):
    """A move that was made, and whether the clock made it for its seat."""

    seat: int
    move: Move
    timeout: bool = False


class Outcome(NamedTuple):
    """How a game came out. An abandoned game has scores but no winners."""

    reason: Literal["finished", "abandoned"]
    scores: list[int]
    winners: list[int]


class Match:
    """Owns a game's current position and its moves, and lets only legal moves change them."""

    def __init__(self, setup: Setup, deals: Deals) -> None:
        """Raises `Refusal` if the deals do not fit the game."""
        self.game = setup.game
        self.deals = deals
        self.moves: list[Played] = []
        self.position, opening = self.game.start(setup.players, setup.options, deals)
        self.opening = list(opening)
        self.to_move = self.game.to_move(self.position)

    @property
    def step(self) -> int:
        return len(self.moves)

    @property
    def outcome(self) -> Outcome:
        """The result if play stops here."""
        scores = self.game.scores(self.position)
        if self.to_move:
            return Outcome("abandoned", scores, [])
        return Outcome("finished", scores, winners(scores))

    def play(self, seat: int, move: Move, timeout: bool = False) -> list[Event]:
        """Makes a move and returns its events, or raises `Refusal` and changes nothing."""
        if seat not in self.to_move:
            whose = f"Seat {listing(self.to_move, 'and')} is" if self.to_move else "Nobody is"
            raise Refusal(
                Code.NOT_YOUR_TURN, f"{whose} to move, not seat {seat}. Wait for a `turn`."
            )
        try:
            move = self.game.check_move(self.position, seat, move)
        except Refusal as refusal:
            raise illegal_move(f"{refusal.message} Send one of `legal`.") from None
        self.position, events = self.game.play(self.position, seat, move)
        self.to_move = self.game.to_move(self.position)
        self.moves.append(Played(seat, move, timeout))
        if timeout:
            return [TimeoutEvent(kind="timeout", seat=seat), *events]
        return list(events)
