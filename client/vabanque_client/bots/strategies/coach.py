"""This module defines the interface through which hints and reviews explain a game's moves."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from vabanque_protocol.games.base import Move, View

from ...engine.base import Engine
from ...engine.layout import Array
from .playouts import Playouts

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")

Argument = tuple[str, float, str]  # the fields of a `Remark`


class Remark(NamedTuple):
    """A remark is one true clause about a move. It never begins with a player's name."""

    topic: str
    worth: float  # roughly, in the game's score: above 0 it speaks for the move, below against
    text: str


class Coach(ABC):
    """A coach explains the moves of one turn to the seat to move. Each game has a subclass."""

    phases: ClassVar[Sequence[str]]  # of a round, in the order of play
    # By a merit's topic, the other topics of flaws that say the opposite.
    opposites: ClassVar[Mapping[str, Sequence[str]]] = {}

    def __init__(self, playouts: Playouts, names: Sequence[str]) -> None:
        self.playouts = playouts
        self.turn = turn = playouts.turn
        self.names = names
        self.rivals = [(turn.seat + left) % turn.players for left in range(1, turn.players)]
        root = playouts.root  # its order of moves does not depend on how the turn was made
        self.moves = [dict(root.moves[action]) for action in root.mask()[0].nonzero()[0]]

    @classmethod
    def phase(cls, view: View) -> str:
        """Return which of `phases` a position is in."""
        return str(view["phase"])

    @abstractmethod
    def chances(self, engine: Engine) -> Array:
        """Return the chances of winning between rounds, as [games, seats], given equal skill."""

    @property
    @abstractmethod
    def spread(self) -> float:
        """The lead that multiplies the odds of winning by e, in a level game."""

    @property
    def level_worth(self) -> float:
        """The chance of winning that one point of lead adds in a level game."""
        share = 1 / self.turn.players
        return share * (1 - share) / self.spread

    @property
    @abstractmethod
    def effort(self) -> float:
        """The work that a search of this turn gets, beside its importance. 1 is usual."""

    @abstractmethod
    def arguments(self, move: Move) -> Iterator[Argument]:
        """Yield what speaks for and against a move. At least one speaks for it."""

    def remarks(self, move: Move) -> list[Remark]:
        return [Remark(*argument) for argument in self.arguments(move)]

    @abstractmethod
    def name(self, move: Move) -> str:
        """Name a move as the subject of a sentence, as in "red 4" or "walking to C"."""

    @abstractmethod
    def amount(self, points: float) -> str:
        """Write a rounded score with its unit."""

    def kind(self, move: Move) -> str:
        """Return a move's kind. Moves are compared only within one, and any kind may come first."""
        return ""

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(map(self.kind, self.moves)))

    def moves_of(self, kind: str) -> list[Move]:
        return [move for move in self.moves if self.kind(move) == kind]

    def is_hidden(self, move: Move) -> bool:
        """Return whether rivals must guess at the move, so that good players vary it."""
        return False


def spelled_out(count: int, thing: str) -> str:
    """Write a count in words, as in "no rival", "one rival" and "two rivals"."""
    number = _NUMBERS[count] if count < len(_NUMBERS) else count
    return f"{number} {thing}{'s' if count > 1 else ''}"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
