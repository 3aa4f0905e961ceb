"""This module plays one game by action numbers."""

import copy
import itertools
import operator
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Event, winners
from vabanque_protocol.text import listing

from ..bots.api import Position, new_match, new_position
from ..bots.arguments import Seed, wrong
from ..bots.history import History
from ..engine import engine_of
from ..engine.layout import Array
from .encoding import mask_of

_INT8 = np.dtype(np.int8)


class Episode:
    """An episode plays one game by the referee's rules, while an observer follows its events.

    For a single game that is several times as fast as an engine.
    """

    def __init__(self, setup: Setup, seed: Seed) -> None:
        """Deal as `Position.start` does."""
        match, engine = new_match(setup, seed), engine_of(setup.game.name)
        self.setup, self.seed, self.moves = setup, seed, engine.moves
        self.events: list[Event] = list(match.opening)
        self.step = 0
        self._observer = engine.observer(setup)
        self._unread = list(match.opening)  # a search makes many moves, and observes none
        self.go_to(match.position)

    def __deepcopy__(self, memo: object) -> Self:
        twin = copy.copy(self)  # all else is replaced, and never changed
        twin._observer = self._observer.copy()
        twin.events, twin._unread = list(self.events), list(self._unread)
        return twin

    @property
    def position(self) -> Position:
        history = History(list(self.events), self.step)
        return new_position(self.setup, self.rules_position, history, self.seed)

    @property
    def legal(self) -> list[int]:
        return list(itertools.compress(itertools.count(), self._mask))

    def go_to(self, rules_position: Any) -> None:
        """Replace the position with one that fits the events so far."""
        game = self.setup.game
        seats = game.to_move(rules_position)
        self.rules_position = rules_position
        self.to_move = seats[0] if seats else None
        self._mask = mask_of(game.name, game.legal(rules_position, seats[0]) if seats else ())

    def play(self, action: object) -> Sequence[Event]:
        """Play an action and return its events, or raise `ValueError` and change nothing."""
        if self.to_move is None:
            raise ValueError("The game is over.")
        number = action if type(action) is int else action_number(action)
        if not (0 <= number < len(self._mask) and self._mask[number]):
            raise ValueError(
                f"Action {number} is not legal for seat {self.to_move}. "
                f"Its mask allows {self.legal}."
            )
        after, events = self.setup.game.play(self.rules_position, self.to_move, self.moves[number])
        self.events += events
        self._unread += events
        self.step += 1
        self.go_to(after)
        return events

    def observation(self, seat: int) -> Array:
        observer = self._observer
        observer.follow(self._unread)
        self._unread = []
        if seat in observer.untold:
            observer.set_private(seat, self.setup.game.private(self.rules_position, seat))
        return observer.cached_observation(seat)

    def picture(self, seats: Iterable[int]) -> str:
        """Render the view as text, with the secrets of these seats alone."""
        game, position = self.setup.game, self.rules_position
        known = {seat: game.private(position, seat) for seat in seats}
        lines = engine_of(game.name).picture(game.view(position), known)
        if self.to_move is not None:
            lines.append(f"Seat {self.to_move} is to move.")
        else:
            lines.append(f"Won by seat {listing(winners(game.scores(position)), 'and')}.")
        return "\n".join(lines)

    def mask(self, seat: int) -> Array:
        """Return the seat's legal actions as int8, which Gymnasium's `sample` needs."""
        mask = bytearray(self._mask if seat == self.to_move else len(self._mask))
        return np.frombuffer(mask, _INT8)

    def rewards(self) -> list[float]:
        """Return each seat's share of the win, which is 0 until the game ends."""
        best = winners(self.setup.game.scores(self.rules_position)) if self.to_move is None else []
        return [1 / len(best) if seat in best else 0.0 for seat in range(self.setup.players)]


def action_number(action: Any) -> int:
    """Convert any library's integer to an int. Reject bools and floats, as a `Batch` does."""
    try:
        if not isinstance(action, bool | np.bool_):
            return operator.index(action)
    except TypeError:
        pass
    raise wrong("action", "an integer", action)
