"""The interface behind which every game's rules stand."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

P = TypeVar("P")

# Moves, events and views are maps, as on the wire. Each game types its own.
Move = Mapping[str, Any]
Event = Mapping[str, Any]
View = Mapping[str, Any]
Options = dict[str, Any]
Deals = list[Any]


class Knowledge(NamedTuple):
    """What the seat to move has been sent."""

    options: Mapping[str, Any]
    seat: int
    view: View
    private: View
    events: Sequence[Event]


class Game(ABC, Generic[P]):
    """Pure rules over an immutable position `P`, which holds secrets and has no wire form."""

    name: str
    player_counts: range

    @abstractmethod
    def default_options(self, players: int) -> Options: ...

    @abstractmethod
    def check_options(self, players: int, options: Options) -> Options:
        """Checks the values of a full set of options. Raises `Refusal`."""

    def shuffle(self, players: int, options: Options, rng: Random) -> Deals:
        """All of a game's chance, drawn before its start."""
        return []

    @abstractmethod
    def start(self, players: int, options: Options, deals: Deals) -> tuple[P, list[Event]]:
        """Raises `Refusal` for deals that `shuffle` could not have made."""

    @abstractmethod
    def to_move(self, position: P) -> tuple[int, ...]:
        """Empty once the game is over."""

    @abstractmethod
    def legal(self, position: P, seat: int) -> Sequence[Move]:
        """The moves of a seat that is to move. They are shared: do not change them."""

    @abstractmethod
    def check_move(self, position: P, seat: int, move: Move) -> Move:
        """The one of `legal` that a stranger's map means. Raises `Refusal`."""

    @abstractmethod
    def play(self, position: P, seat: int, move: Move) -> tuple[P, list[Event]]:
        """The next settled position after one of `legal`, and what everyone saw happen."""

    @abstractmethod
    def view(self, position: P) -> View:
        """What everyone may see."""

    @abstractmethod
    def private(self, position: P, seat: int) -> View:
        """What one seat alone may see."""

    @abstractmethod
    def scores(self, position: P) -> list[int]: ...

    @abstractmethod
    def imagine(self, known: Knowledge, rng: Random) -> P:
        """One of the positions that would have sent this, each as likely."""


def winners(scores: Sequence[int]) -> list[int]:
    return [seat for seat, score in enumerate(scores) if score == max(scores)]


def replaced(items: tuple[P, ...], index: int, item: P) -> tuple[P, ...]:
    return (*items[:index], item, *items[index + 1 :])
