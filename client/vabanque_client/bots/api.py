"""What a bot is given and what it gives back."""

from collections.abc import Mapping
from random import Random
from typing import Any, Generic, Protocol, TypeVar, cast

from attrs import field, frozen

from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import GAMES
from vabanque_protocol.games.base import Event, Game, Knowledge, Move, View, winners
from vabanque_protocol.games.riffifi.views import RiffifiPrivate, RiffifiView
from vabanque_protocol.games.vabanque.views import VabanquePrivate, VabanqueView
from vabanque_protocol.wire.messages import Joined, YourTurn

V = TypeVar("V")
S = TypeVar("S")


class Position:
    """A whole position, secrets and all, for a bot to search from.

    Immutable: `play` gives a new one. Get one from `Turn.imagine`.
    """

    __slots__ = ("_game", "_position")

    def __init__(self, game: Game[Any], position: Any) -> None:
        self._game = game
        self._position = position

    @property
    def to_move(self) -> int | None:
        """None once the game is over."""
        return next(iter(self._game.to_move(self._position)), None)

    @property
    def legal(self) -> list[Move]:
        """The moves of the seat to move."""
        seat = self.to_move
        return [] if seat is None else [dict(m) for m in self._game.legal(self._position, seat)]

    @property
    def view(self) -> View:
        return self._game.view(self._position)

    def private(self, seat: int) -> View:
        return self._game.private(self._position, seat)

    @property
    def scores(self) -> list[int]:
        return self._game.scores(self._position)

    @property
    def winners(self) -> list[int]:
        """Empty until the game is over."""
        return winners(self.scores) if self.to_move is None else []

    def play(self, move: Move) -> "Position":
        """Raises `ValueError` for a move that is not legal."""
        game, seat = self._game, self.to_move
        if seat is None:
            raise ValueError("The game is over.")
        try:
            move = game.check_move(self._position, seat, move)
        except Refusal as refusal:
            raise ValueError(refusal.message) from None
        return Position(game, game.play(self._position, seat, move)[0])


@frozen(kw_only=True)
class Turn(Generic[V, S]):
    """All that one seat knows when it is to move. The maps are those of PROTOCOL.md."""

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
    """On the clock when the turn was sent; None without a clock."""
    rng: Random = field(factory=Random, repr=False, eq=False)
    """Draw from this, and a seeded game repeats exactly."""

    def imagine(self) -> Position:
        """A random position that fits all this seat has seen. It may well not be the true one."""
        game = GAMES[self.game]
        view, private = cast(View, self.view), cast(View, self.private)
        known = Knowledge(self.options, self.seat, view, private, self.events)
        return Position(game, game.imagine(known, self.rng))


class Bot(Protocol):
    """Any class with this method. One instance plays one seat of one game."""

    def move(self, turn: Turn[Any, Any], /) -> Move:
        """Returns one of `turn.legal`."""
        ...


def turn_rng(seed: int | None, seat: int, step: int) -> Random:
    """The same for a turn whether or not the bot was there for the turns before."""
    return Random(None if seed is None else f"{seed}/{seat}/{step}")


def turn_of(
    joined: Joined, push: YourTurn, history: list[Event], seed: int | None = None
) -> Turn[Any, Any]:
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
