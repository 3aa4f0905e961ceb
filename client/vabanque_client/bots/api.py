"""This module defines the bot API's types: `Bot`, the `Turn` that it is given, and `Position`."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar, cast

from attrs import field, frozen

from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.games.base import Event, Knowledge, Move, View, winners
from vabanque_protocol.games.match import Match
from vabanque_protocol.games.riffifi.views import RiffifiPrivate, RiffifiView
from vabanque_protocol.games.vabanque.views import VabanquePrivate, VabanqueView

from .arguments import Seed, check_integer, check_seed, check_setup, plain_map, wrong
from .history import History, copy_events

if TYPE_CHECKING:  # the messages are slow to import, and offline play needs none
    from vabanque_protocol.wire.messages import Joined, YourTurn

V = TypeVar("V")
S = TypeVar("S")


class Position:
    """A position is a game's complete state, with all secrets and the events that led to it.

    Immutable: `play` gives a new one. Get one from `Position.start`, `Turn.imagine` or
    `Record.position`. Two are equal if their options, view, secrets and deals to come are.
    """

    __slots__ = ("_history", "_position", "_seed", "_setup")

    _setup: Setup
    _position: Any  # the rules' own
    _history: History
    _seed: Seed | Random  # of its turns' `rng`, or that `rng` itself

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise TypeError("Get a Position from Position.start(game, players) or turn.imagine().")

    @staticmethod
    def start(
        game: str,
        players: int,
        *,
        options: Mapping[str, Any] | None = None,
        seed: int | None = None,
    ) -> "Position":
        """Start a game. A seed gives the same deals and `turn().rng` as in `vabanque.play`."""
        setup, checked = check_setup(game, players, options), check_seed(seed)
        match = new_match(setup, checked)
        return new_position(setup, match.position, History(match.opening, 0), checked)

    @property
    def to_move(self) -> int | None:
        """The seat to move, or None once the game is over."""
        seats = self._setup.game.to_move(self._position)
        return seats[0] if seats else None

    @property
    def legal(self) -> list[Move]:
        """The moves of the seat to move."""
        seat = self.to_move
        return [] if seat is None else _own_legal(self._setup, self._position, seat)

    @property
    def view(self) -> View:
        return self._setup.game.view(self._position)

    def private(self, seat: int) -> View:
        seat = check_integer("seat", seat, 0, self._setup.players - 1)
        return self._setup.game.private(self._position, seat)

    @property
    def scores(self) -> list[int]:
        return self._setup.game.scores(self._position)

    @property
    def winners(self) -> list[int]:
        """The winning seats. The list is empty until the game is over."""
        return winners(self.scores) if self.to_move is None else []

    def play(self, move: Move) -> "Position":
        """Return the position after a move, or raise `ValueError` if the move is illegal."""
        game, seat = self._setup.game, self._mover()
        if type(move) is not dict and not isinstance(move, Mapping):
            raise wrong("move", f"a dict out of `legal`, such as {self.legal[0]}", move)
        try:
            try:
                move = game.check_move(self._position, seat, move)
            except Refusal:  # converting every move would slow a search down
                move = game.check_move(self._position, seat, plain_map(move))
        except Refusal as refusal:
            raise ValueError(refusal.message) from None
        position, events = game.play(self._position, seat, move)
        return new_position(self._setup, position, self._history.after(events), self._seed)

    def turn(self) -> "Turn[Any, Any]":
        """Return what the seat to move knows, or raise `ValueError` if the game is over."""
        seat, step, seed = self._mover(), self._history.step, self._seed
        rng = seed if isinstance(seed, Random) else turn_rng(seed, seat, step)
        events = copy_events(self._history.events())
        return new_turn(self._setup, self._position, seat, step, events, rng)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self._setup.options == other._setup.options and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        """Describe the position without showing any secret."""
        game, players, _ = self._setup
        state = "over" if self.to_move is None else f"seat {self.to_move} to move"
        return (
            f"<Position: {game.name} for {players}, step {self._history.step}, {state}, "
            f"scores {self.scores}>"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return new_position, (self._setup, self._position, self._history, self._seed)

    def __deepcopy__(self, memo: object) -> "Position":
        return self

    def _key(self) -> Hashable:
        game = self._setup.game
        return game.name, game.key(self._position)

    def _mover(self) -> int:
        if seats := self._setup.game.to_move(self._position):
            return seats[0]
        raise ValueError("The game is over.")


@frozen(kw_only=True)
class Turn(Generic[V, S]):
    """A turn holds all that the seat to move knows. PROTOCOL.md describes its maps."""

    game: str
    players: int
    options: Mapping[str, Any]
    seat: int
    step: int
    view: V
    private: S
    legal: list[Move]
    events: list[Event]
    """Every public event since the game began, so a bot needs no memory of its own."""
    ms_left: int | None = None
    """The time on the clock when the turn was sent, or None without a clock."""
    rng: Random = field(factory=Random, repr=False, eq=False)
    """Draw from this, and a seeded game repeats exactly."""

    def imagine(self) -> Position:
        """Return a random position that fits all this seat has seen. It may not be the true one."""
        game = GAMES[self.game]
        view, private = cast(View, self.view), cast(View, self.private)
        known = Knowledge(self.options, self.seat, view, private, self.events)
        setup = Setup(game, self.players, dict(self.options))
        return new_position(setup, game.imagine(known, self.rng), self._history, self.rng)

    @cached_property
    def _history(self) -> History:
        """One copy of the events, for all the positions that are imagined from this turn."""
        return History(copy_events(self.events), self.step)


class Bot(Protocol):
    """A bot is any object with a `move` method. One instance plays one seat of one game."""

    def move(self, turn: Turn[Any, Any], /) -> Move:
        """Return one of `turn.legal`."""
        ...


# The functions from here on are for this package alone.


def new_match(setup: Setup, seed: Seed) -> Match:
    return Match(setup, setup.game.shuffle(setup.players, setup.options, Random(seed)))


def new_position(
    setup: Setup, rules_position: Any, history: History, seed: Seed | Random = None
) -> Position:
    position = object.__new__(Position)
    position._setup = setup
    position._position = rules_position
    position._history = history
    position._seed = seed
    return position


def parts_of(position: Position) -> tuple[Setup, Any, History]:
    """Return a position's setup, rules position and history. Do not change them."""
    return position._setup, position._position, position._history


def new_turn(
    setup: Setup, rules_position: Any, seat: int, step: int, events: list[Event], rng: Random
) -> Turn[Any, Any]:
    """Build the turn that a server would send. It shares `events`, and copies all else."""
    return Turn(
        game=setup.game.name,
        players=setup.players,
        options=dict(setup.options),
        seat=seat,
        step=step,
        view=setup.game.view(rules_position),
        private=setup.game.private(rules_position, seat),
        legal=_own_legal(setup, rules_position, seat),
        events=events,
        rng=rng,
    )


def _own_legal(setup: Setup, rules_position: Any, seat: int) -> list[Move]:
    return [dict(move) for move in setup.game.legal(rules_position, seat)]


class SeededRandom(Random):
    """This is the generator of a turn in a seeded game, where no move may depend on timing."""


def turn_rng(seed: Seed, seat: int, step: int) -> Random:
    """Return a turn's random generator, which does not depend on earlier turns."""
    return Random() if seed is None else SeededRandom(f"{seed!s}/{seat}/{step}")


def turn_of(
    joined: "Joined", push: "YourTurn", history: list[Event], seed: int | None = None
) -> Turn[Any, Any]:
    """Convert a server's `your_turn` message to a `Turn`."""
    return Turn(
        game=push.game,
        players=joined.players,
        options=joined.options,
        seat=push.seat,
        step=push.step,
        view=push.view,
        private=push.private,
        legal=list(push.legal),
        events=list(history),
        ms_left=push.ms_left,
        rng=turn_rng(seed, push.seat, push.step),
    )


VabanqueTurn = Turn[VabanqueView, VabanquePrivate]
RiffifiTurn = Turn[RiffifiView, RiffifiPrivate]
