"""This module defines the `Game` interface, which each game implements, and the types it uses."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import Any, Generic, Literal, NamedTuple, TypedDict, TypeVar

P = TypeVar("P")
V = TypeVar("V")
S = TypeVar("S")
E = TypeVar("E")

# Moves, events and views are maps, as on the wire. Each game has TypedDicts for them in events.py
# and views.py.
Move = Mapping[str, Any]
Event = Mapping[str, Any]
View = Mapping[str, Any]
Options = dict[str, Any]
Deals = list[Any]


class TimeoutEvent(TypedDict):
    """This event, in any game, says that a seat timed out and the next move was made for it."""

    kind: Literal["timeout"]
    seat: int


class Knowledge(NamedTuple, Generic[V, S, E]):
    """This is all that the seat to move knows: the view, its own secrets and the event history."""

    options: Mapping[str, Any]
    seat: int
    view: V
    private: S
    events: Sequence[E]


class Game(ABC, Generic[P]):
    """This interface defines a game's rules, as pure functions of an immutable position `P`.

    A position contains every secret, so it is never sent. Clients get `view` and `private`.
    """

    name: str
    player_counts: range

    @abstractmethod
    def default_options(self, players: int) -> Options: ...

    @abstractmethod
    def check_options(self, players: int, options: Options) -> Options:
        """Validate the values of a full set of options, or raise `Refusal`."""

    def shuffle(self, players: int, options: Options, rng: Random) -> Deals:
        """Draw all of a game's randomness before it starts."""
        return []

    @abstractmethod
    def start(self, players: int, options: Options, deals: Deals) -> tuple[P, Sequence[Event]]:
        """Return the first position and its events. Raise `Refusal` for impossible deals."""

    @abstractmethod
    def to_move(self, position: P) -> tuple[int, ...]:
        """Return the seats that must move, or none once the game is over."""

    @abstractmethod
    def legal(self, position: P, seat: int) -> Sequence[Move]:
        """Return the legal moves of a seat that is to move. They are cached: do not mutate them."""

    @abstractmethod
    def check_move(self, position: P, seat: int, move: Move) -> Move:
        """Return the legal move that an untrusted map stands for, or raise `Refusal`."""

    @abstractmethod
    def play(self, position: P, seat: int, move: Move) -> tuple[P, Sequence[Event]]:
        """Apply a legal move and all that it triggers. Return the position and public events."""

    @abstractmethod
    def view(self, position: P) -> View:
        """Return the public part of the position."""

    @abstractmethod
    def private(self, position: P, seat: int) -> View:
        """Return the part of the position that only this seat may see."""

    @abstractmethod
    def own_cards(self, position: P) -> Sequence[object]:
        """Return a cache key for each seat's `private`: while it is equal, so is `private`."""

    def key(self, position: P) -> Hashable:
        """Return a key that is equal for positions with the same view, secrets and future."""
        return position

    @abstractmethod
    def scores(self, position: P) -> list[int]: ...

    @abstractmethod
    def imagine(self, known: Knowledge[Any, Any, Any], rng: Random) -> P:
        """Sample a position uniformly from those that fit what the seat knows."""


def winners(scores: Sequence[int]) -> list[int]:
    return [seat for seat, score in enumerate(scores) if score == max(scores)]


def replaced(items: tuple[P, ...], index: int, item: P) -> tuple[P, ...]:
    changed = list(items)  # twice as fast as slices
    changed[index] = item
    return tuple(changed)
