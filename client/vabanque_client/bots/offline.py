"""Games between bots inside one process, with no server."""

import json
import traceback
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

import msgpack
from attrs import field, frozen

from vabanque_protocol import STRATEGIES
from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Move
from vabanque_protocol.games.match import Match
from vabanque_protocol.games.record import Record
from vabanque_protocol.text import fold, listing
from vabanque_protocol.wire.framing import pack

from .api import Bot, Turn, turn_rng
from .strategies import advise
from .strategies.budget import THINK_MS, Budget

# Of the order of what the expert makes in its default time.
_SEEDED_SAMPLES = 2000


class BotError(Exception):
    """A bot raised, or returned no legal move. Its text ends with the turn that caused it."""

    def __init__(self, cause: str, turn: Turn[Any, Any]) -> None:
        shown = ("view", "private", "legal")
        super().__init__(
            f"{cause}\nThe turn: {turn.game}, step {turn.step}, seat {turn.seat}\n"
            + "\n".join(
                f"  {name}: {json.dumps(getattr(turn, name), default=str)}" for name in shown
            )
        )
        self.turn = turn
        self._cause = cause

    def __reduce__(self) -> tuple[Any, ...]:
        return BotError, (self._cause, self.turn)  # so that it can leave a pool's worker

    def report(self) -> str:
        """The author's own part of the traceback, then the turn."""
        cause = self.__cause__
        if cause is None or cause.__traceback__ is None:
            return str(self)
        lines = traceback.format_exception(type(cause), cause, cause.__traceback__.tb_next)
        return "".join(lines) + str(self)


def ask(bot: Bot, turn: Turn[Any, Any]) -> Move:
    """The bot's move, if it is a legal one. Raises `BotError`."""
    legal = [dict(move) for move in turn.legal]  # the bot may change its own
    try:
        move = bot.move(turn)
    except (Exception, SystemExit) as error:
        raise BotError(f"{type(bot).__name__}.move raised {error!r}.", turn) from error
    if isinstance(move, Mapping):
        for allowed in legal:
            if all(
                move.get(key) == value and type(move.get(key)) is not bool
                for key, value in allowed.items()
            ):
                return allowed
    cause = f"{type(bot).__name__}.move returned {move!r:.200}, which is not one of turn.legal."
    raise BotError(cause, turn)


class HouseBot:
    """A built-in strategy. With `samples` in place of a time, a seeded game repeats exactly."""

    def __init__(
        self, strategy: str, *, think_ms: float = THINK_MS, samples: int | None = None
    ) -> None:
        if fold(strategy) not in STRATEGIES:
            raise ValueError(f"The strategy must be {listing(STRATEGIES)}, not {strategy!r}.")
        self.strategy = fold(strategy)
        self._budget = Budget(think_ms / 1000, samples)

    def move(self, turn: Turn[Any, Any], /) -> Move:
        return advise(self.strategy, turn, self._budget).move


@frozen
class Result:
    """How a game from `play` ended, with its record."""

    scores: list[int]
    winners: list[int]
    record: str = field(repr=False)
    """JSON, which `vabanque --replay` opens."""


def play(
    game: str,
    bots: Sequence[Bot | str],
    *,
    options: Mapping[str, Any] | None = None,
    seed: int | None = None,
) -> Result:
    """Plays one game, with a bot or a built-in strategy's name for each seat.

    A seed fixes the deals and every `turn.rng`. Raises `ValueError` for a game, a number of
    bots or options that do not exist, and `BotError`.
    """
    try:
        setup = Setup.of(fold(game), len(bots), options or {})
    except Refusal as refusal:
        raise ValueError(refusal.message) from None
    for bot in bots:
        if isinstance(bot, type):
            raise ValueError(f"Each bot must be an instance: {bot.__name__}(), with brackets.")
    samples = None if seed is None else _SEEDED_SAMPLES
    seated = [HouseBot(bot, samples=samples) if isinstance(bot, str) else bot for bot in bots]
    rules = setup.game
    match = Match(setup, rules.shuffle(setup.players, setup.options, Random(seed)))
    # Through msgpack, so that each seat has its own copy, just as a server would give it.
    histories = [_copy(match.opening) for _ in bots]
    while match.to_move:
        seat = match.to_move[0]
        turn = Turn(
            game=rules.name,
            players=setup.players,
            options=dict(setup.options),
            seat=seat,
            step=match.step,
            view=rules.view(match.position),
            private=rules.private(match.position, seat),
            legal=_copy(rules.legal(match.position, seat)),
            events=list(histories[seat]),
            rng=turn_rng(seed, seat, match.step),
        )
        events = match.play(seat, ask(seated[seat], turn))
        for history in histories:
            history += _copy(events)
    names = [bot.strategy if isinstance(bot, HouseBot) else type(bot).__name__ for bot in seated]
    record = Record.of(setup, match, [f"{name} {seat + 1}" for seat, name in enumerate(names)])
    return Result(record.scores, record.winners, record.dumps())


def _copy(value: object) -> Any:
    return msgpack.unpackb(pack(value))
