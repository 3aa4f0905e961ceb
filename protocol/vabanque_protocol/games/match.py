"""This module keeps the mutable state of one game in progress, on top of the pure rules."""

from typing import Literal, NamedTuple

from ..errors import Code, Refusal, illegal_move
from ..text import listing
from . import Setup
from .base import Deals, Event, Move, TimeoutEvent, winners


class Played(NamedTuple):
    """This is one move in a game's history."""

    seat: int
    move: Move
    timeout: bool = False  # the referee made it for a late seat
    stand_in: bool = False  # a house bot held the seat in a player's place

    @property
    def is_by_player(self) -> bool:
        return not self.timeout and not self.stand_in


class Outcome(NamedTuple):
    """An outcome is the result of a game. An abandoned game has scores but no winners."""

    reason: Literal["finished", "abandoned"]
    scores: list[int]
    winners: list[int]


class Match:
    """A match is a game in progress (deals, moves and position), which accepts only legal moves."""

    def __init__(self, setup: Setup, deals: Deals) -> None:
        """Start the game, or raise `Refusal` if the deals do not fit it."""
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
        """The result that the game would have if play stopped now."""
        scores = self.game.scores(self.position)
        if self.to_move:
            return Outcome("abandoned", scores, [])
        return Outcome("finished", scores, winners(scores))

    def play(
        self, seat: int, move: Move, timeout: bool = False, stand_in: bool = False
    ) -> list[Event]:
        """Make a move and return its events, or raise `Refusal` and change nothing."""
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
        self.moves.append(Played(seat, move, timeout, stand_in))
        if stand_in:  # a field, since released clients count the events
            events = [{**events[0], "stand_in": True}, *events[1:]]
        if timeout:
            return [TimeoutEvent(kind="timeout", seat=seat), *events]
        return list(events)
