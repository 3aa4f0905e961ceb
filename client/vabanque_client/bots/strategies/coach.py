"""This module defines the interface through which hints and reviews explain a game's moves."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from vabanque_protocol.games.base import Move

from ...engine.base import Engine
from ...engine.layout import Array
from .playouts import Playouts

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven")


class Remark(NamedTuple):
    """A remark is one true sentence about a move."""

    topic: str
    worth: float  # roughly, in the game's score: above 0 it speaks for the move, below against
    text: str


class Coach(ABC):
    """A coach explains the moves of one turn to the seat to move. Each game has a subclass."""

    def __init__(self, playouts: Playouts, names: Sequence[str]) -> None:
        self.playouts = playouts
        self.turn = turn = playouts.turn
        self.names = names
        self.rivals = [seat for seat in range(turn.players) if seat != turn.seat]

    @abstractmethod
    def chances(self, engine: Engine) -> Array:
        """Return the chances of winning between rounds, as [games, seats], given equal skill."""

    @property
    @abstractmethod
    def spread(self) -> float:
        """The lead that multiplies the odds of winning by e, in a level game."""

    def level_worth(self, lead: float) -> float:
        """Convert extra lead into the chance of winning that it adds in a level game."""
        share = 1 / self.turn.players
        return lead / self.spread * share * (1 - share)

    @abstractmethod
    def remarks(self, move: Move) -> list[Remark]:
        """List the arguments for and against a move."""

    @abstractmethod
    def gain(self, move: Move, lead: float) -> str:
        """Return a sentence that says how much the better move gains by the round's end."""

    def alternatives(self, played: Move) -> list[Move]:
        """Return the moves that the played move is compared with, itself included."""
        return self.turn.legal

    def is_hidden(self, move: Move) -> bool:
        """Return whether rivals must guess at the move, so that good players vary it."""
        return False


def spelled_out(count: int, thing: str) -> str:
    """Write a count in words, as in "no rival", "one rival" and "two rivals"."""
    number = _NUMBERS[count] if count < len(_NUMBERS) else count
    return f"{number} {thing}{'s' if count > 1 else ''}"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
