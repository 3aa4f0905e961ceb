"""This module defines the terminal's interface to a game: narration, drawing and typed moves."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from attrs import Factory, define, frozen

from vabanque_protocol.games.base import TimeoutEvent
from vabanque_protocol.text import fold, isolate, visible

from ..styled_text import Line, columns, head, shorten
from .lesson import Lesson

V = TypeVar("V")  # a game's view
S = TypeVar("S")  # what one seat alone sees
E = TypeVar("E")  # its events
M = TypeVar("M")  # its moves


@frozen
class GameScene(Generic[V, S]):
    """A scene is one moment of a game as it is shown: a view, and the sentences that lead to it."""

    view: V
    to_move: Sequence[int] = ()
    known: Mapping[int, S] = Factory(dict)  # `private` by seat: one's own, or in a replay all
    words: Sequence[str] = ()
    recap: Sequence[str] = ()  # stays in view, where the log would scroll it away
    hold: float = 0.0  # seconds that a person needs to follow it
    hidden: Collection[str] = ()  # the terms that a lesson has yet to explain


@define
class Roster:
    """A roster holds the names of a table's players, and words them ("you", "Ann's")."""

    names: list[str]
    me: int | None = None
    notes: dict[int, str] = Factory(dict)  # such as "away"

    def who(self, seat: int) -> str:
        return "you" if seat == self.me else self.names[seat]

    def whose(self, seat: int, first: bool = False) -> str:
        return ("Your" if first else "your") if seat == self.me else f"{self.names[seat]}'s"

    def does(self, seat: int, verb: str) -> str:
        return f"You {verb}" if seat == self.me else f"{self.names[seat]} {verb}s"

    def label(self, seat: int) -> str:
        note = "you" if seat == self.me else self.notes.get(seat)
        return f"({note})" if note else ""

    def short(self, seat: int, width: int) -> str:
        """Shorten a name to a width, keeping its last letter if another name begins alike."""
        name, cut = self.names[seat], [shorten(name, width) for name in self.names]
        if cut[seat] == name or cut.count(cut[seat]) == 1:
            return cut[seat]
        end = visible(name)[-1:]
        return isolate(shorten(name, width - columns(end)) + end)

    def tag(self, seat: int, width: int) -> str:
        """Return an abbreviation of the name that no other seat shares."""
        if seat == self.me:
            return "You"
        tags = [head(visible(name).replace(" ", ""), width) for name in self.names]
        if ["you", *map(fold, tags)].count(fold(tags[seat])) == 1:
            return isolate(tags[seat])
        alike = [other for other, tag in enumerate(tags) if fold(tag) == fold(tags[seat])]
        ends = {other: visible(self.names[other])[-1:] for other in alike}
        end = ends[seat] if len(set(ends.values())) == len(alike) > 1 else str(seat + 1)
        return isolate(head(tags[seat], width - columns(end)) + end)


def squashed(typed: str) -> str:
    return fold(typed).replace(" ", "")


class GameBoard(ABC, Generic[V, S, E, M]):
    """A board presents one game: it words its events, draws it, and parses typed moves.

    `scenes` must be given every event from the game's start, once and in order.
    """

    title: ClassVar[str]
    pitch: ClassVar[str]
    rules: ClassVar[Mapping[str, str]]  # by heading
    lesson: ClassVar[Lesson]
    option_words: ClassVar[Mapping[str, str]]
    option_values: ClassVar[Mapping[str, Sequence[int]]] = {}  # of those that are numbers
    verbs: ClassVar[tuple[str, ...]]  # how typed moves begin

    def __init__(self, roster: Roster, options: Mapping[str, Any]) -> None:
        self.roster = roster
        self.options = options
        self.won_by_round: dict[int, list[int]] = {}  # by seat, for each round that has ended
        self._is_late = False  # whether the next move is the referee's

    @abstractmethod
    def scenes(self, events: Sequence[E], settled: GameScene[V, S]) -> list[GameScene[V, S]]:
        """Turn events into the scenes that narrate them. The last one shows `settled`."""

    @abstractmethod
    def goal(self, scene: GameScene[V, S]) -> str:
        """Return the game's goal, which the plain mode prints before the first scene."""

    @abstractmethod
    def heading(self, scene: GameScene[V, S]) -> str: ...

    @abstractmethod
    def draw(self, scene: GameScene[V, S], width: int, height: int, chosen: M | None) -> list[Line]:
        """Draw a scene with the game's goal, and leave some height for the log if possible."""

    @abstractmethod
    def describe(self, scene: GameScene[V, S]) -> list[str]:
        """Describe the position in sentences, for the plain mode."""

    @abstractmethod
    def ask(self, scene: GameScene[V, S], legal: Sequence[M]) -> str:
        """Return the prompt: what the player can do now, and how to type it."""

    @abstractmethod
    def command(self, move: M) -> str: ...

    @abstractmethod
    def spellings(self, move: M, scene: GameScene[V, S]) -> list[str]:
        """Return the other ways in which a move may be typed."""

    @abstractmethod
    def help_now(self, scene: GameScene[V, S]) -> list[str]:
        """Return the headings of `rules` that matter at this moment."""

    @abstractmethod
    def why_not(self, typed: str, scene: GameScene[V, S]) -> str:
        """Explain why a line that begins like a move is illegal. `typed` is `squashed`."""

    def score(self, score: int) -> str:
        return f"{score:,}"

    def read_move(self, typed: str, scene: GameScene[V, S], legal: Sequence[M]) -> M | None:
        for move in legal:
            if squashed(typed) in map(squashed, [self.command(move), *self.spellings(move, scene)]):
                return move
        return None

    def timed_out(self, event: TimeoutEvent) -> str:
        self._is_late = True
        whose = self.roster.whose(event["seat"], first=True)
        return f"{whose} time ran out, so the referee moves at random."

    def is_by_player(self, event: Mapping[str, Any]) -> bool:
        """Return whether the move that is about to be narrated is its player's own."""
        return not (self._is_late or event.get("stand_in"))

    def narrate_move(self, event: Mapping[str, Any], verb: str, rest: str, played: str = "") -> str:
        """Say who made a move. `played` words it after "played", where `rest` does not fit."""
        roster, seat = self.roster, event["seat"]
        if self.is_by_player(event):
            return f"{roster.does(seat, verb)} {rest}."
        if self._is_late:
            self._is_late = False
            return f"For {roster.who(seat)}, the referee {verb}s {rest}."
        if seat == roster.me:
            return f"While you were away, the bot played {played or rest}."
        return f"{roster.whose(seat)} stand-in {verb}s {rest}."


# For code that shows any game, and only passes views, events and moves on.
Scene = GameScene[Any, Any]
Board = GameBoard[Any, Any, Any, Any]
