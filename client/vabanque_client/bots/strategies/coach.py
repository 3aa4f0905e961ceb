"""What hints and reviews need to be told of a game, beside the expert's model of it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from vabanque_protocol.games.base import Move

from ...engine.base import Engine
from ...engine.layout import Array
from .playouts import Playouts

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven")


class Remark(NamedTuple):
    """One true sentence about a move."""

    topic: str
    worth: float  # roughly, in the game's score: above 0 it speaks for the move, below against
    text: str


class Coach(ABC):
    """Owns one turn's playouts, and speaks of its moves to the seat that has the turn."""

    def __init__(self, playouts: Playouts, names: Sequence[str]) -> None:
        self.playouts = playouts
        self.turn = turn = playouts.turn
        self.names = names
        self.rivals = [seat for seat in range(turn.players) if seat != turn.seat]

    @abstractmethod
    def chances(self, engine: Engine) -> Array:
        """[games, seats]: of winning, between two rounds, if all play equally well from there."""

    @property
    @abstractmethod
    def spread(self) -> float:
        """The lead that multiplies the odds of winning by e, in a level game."""

    def level_worth(self, lead: float) -> float:
        """The chance of winning that so much more lead gives in a level game."""
        share = 1 / self.turn.players
        return lead / self.spread * share * (1 - share)

    @abstractmethod
    def remarks(self, move: Move) -> list[Remark]:
        """What speaks for and against a move."""

    @abstractmethod
    def gain(self, move: Move, lead: float) -> str:
        """Says that the better move gains this much on the rivals by the round's end."""

    def alternatives(self, played: Move) -> list[Move]:
        """The moves that a move is measured against, and itself."""
        return self.turn.legal

    def is_hidden(self, move: Move) -> bool:
        """Whether rivals must guess at the move, so that good players vary it."""
        return False


def spelled_out(count: int, thing: str) -> str:
    """As in "no rival", "one rival" and "two rivals"."""
    number = _NUMBERS[count] if count < len(_NUMBERS) else count
    return f"{number} {thing}{'s' if count > 1 else ''}"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
