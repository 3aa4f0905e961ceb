"""The interface behind which every game's rules stand."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import Any, Generic, Literal, NamedTuple, TypedDict, TypeVar

P = TypeVar("P")
V = TypeVar("V")
S = TypeVar("S")
E = TypeVar("E")

# Moves, events and views are maps, as on the wire. Each game types its own, in its events.py
# and views.py.
Move = Mapping[str, Any]
Event = Mapping[str, Any]
View = Mapping[str, Any]
Options = dict[str, Any]
Deals = list[Any]


class TimeoutEvent(TypedDict):
    """In every game: a seat's time ran out, so the move that follows was made for it."""

    kind: Literal["timeout"]
    seat: int


class Knowledge(NamedTuple, Generic[V, S, E]):
    """What the seat to move has been sent: the view, its own secrets and the event history."""

    options: Mapping[str, Any]
    seat: int
    view: V
    private: S
    events: Sequence[E]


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
    def start(self, players: int, options: Options, deals: Deals) -> tuple[P, Sequence[Event]]:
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
    def play(self, position: P, seat: int, move: Move) -> tuple[P, Sequence[Event]]:
        """The next settled position after one of `legal`, and what everyone saw happen."""

    @abstractmethod
    def view(self, position: P) -> View:
        """What everyone may see."""

    @abstractmethod
    def private(self, position: P, seat: int) -> View:
        """What one seat alone may see."""

    @abstractmethod
    def own_cards(self, position: P) -> Sequence[object]:
        """By seat, all that its `private` is made from. While this is equal, so is that."""

    def key(self, position: P) -> Hashable:
        """Equal for two positions with the same view, the same secrets and the same future."""
        return position

    @abstractmethod
    def scores(self, position: P) -> list[int]: ...

    @abstractmethod
    def imagine(self, known: Knowledge[Any, Any, Any], rng: Random) -> P:
        """One of the positions that would have sent this, each as likely."""


def winners(scores: Sequence[int]) -> list[int]:
    return [seat for seat, score in enumerate(scores) if score == max(scores)]


def replaced(items: tuple[P, ...], index: int, item: P) -> tuple[P, ...]:
    changed = list(items)  # twice as fast as slices
    changed[index] = item
    return tuple(changed)
