"""What a bot is given and what it gives back."""

from collections.abc import Mapping
from random import Random
from typing import Any, Generic, Protocol, TypeVar, cast

from attrs import field, frozen

from vabanque_protocol.games import GAMES
from vabanque_protocol.games.base import Event, Knowledge, Move, View
from vabanque_protocol.games.riffifi.views import RiffifiPrivate, RiffifiView
from vabanque_protocol.games.vabanque.views import VabanquePrivate, VabanqueView
from vabanque_protocol.wire.messages import Joined, YourTurn

from .position import Position

V = TypeVar("V")
S = TypeVar("S")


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
    joined: Joined, push: YourTurn, story: list[Event], seed: int | None = None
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
        events=list(story),
        ms_left=push.ms_left,
        rng=turn_rng(seed, push.seat, push.step),
    )


VabanqueTurn = Turn[VabanqueView, VabanquePrivate]
RiffifiTurn = Turn[RiffifiView, RiffifiPrivate]
