"""This module plays games between bots inside one process, with no server."""

import json
import traceback
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from attrs import field

from vabanque_protocol import STRATEGIES
from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Move
from vabanque_protocol.text import fold, listing
from vabanque_protocol.wire.value import value_class

from .api import Bot, SeededRandom, Turn, new_match, new_turn, turn_rng
from .arguments import Seed, check_number, check_seed, check_setup, plain_map, wrong
from .history import copy_events
from .strategies import choose
from .strategies.budget import THINK_MS, Budget


class BotError(Exception):
    """A bot raised an exception or returned an illegal move. The message ends with the turn."""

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
        """Return the author's part of the traceback, followed by the turn."""
        cause = self.__cause__
        if cause is None or cause.__traceback__ is None:
            return str(self)
        lines = traceback.format_exception(type(cause), cause, cause.__traceback__.tb_next)
        return "".join(lines) + str(self)


def ask(bot: Bot, turn: Turn[Any, Any]) -> Move:
    """Return the bot's move, or raise `BotError` if the bot fails or the move is illegal."""
    legal = [dict(move) for move in turn.legal]  # the bot may change its own
    try:
        move = bot.move(turn)
    except (Exception, SystemExit) as error:
        raise BotError(f"{type(bot).__name__}.move raised {error!r}.", turn) from error
    if isinstance(move, Mapping):
        given = {k: v for k, v in plain_map(move).items() if _is_comparable(v)}
        for allowed in legal:
            if allowed.items() <= given.items():
                return allowed
    cause = f"{type(bot).__name__}.move returned {move!r:.200}, which is not one of turn.legal."
    raise BotError(cause, turn)


def _is_comparable(value: object) -> bool:
    """Reject bools, which equal 0 or 1, and arrays, whose `==` gives an array."""
    return not isinstance(value, bool) and not getattr(value, "shape", None)


class HouseBot:
    """This bot plays a built-in strategy. In a seeded game it counts its work, and not time."""

    def __init__(
        self, strategy: str, *, think_ms: float = THINK_MS, samples: int | None = None
    ) -> None:
        if not isinstance(strategy, str) or fold(strategy) not in STRATEGIES:
            raise ValueError(f"The strategy must be {listing(STRATEGIES)}, not {strategy!r}.")
        self.strategy = fold(strategy)
        if samples is not None:
            samples = check_number("samples", samples, 0)
        self._budget = Budget(check_number("think_ms", think_ms, 0) / 1000, samples)

    def move(self, turn: Turn[Any, Any], /) -> Move:
        # The turn tells, so that this holds inside another bot too. A clock comes first.
        must_repeat = isinstance(turn.rng, SeededRandom) and turn.ms_left is None
        return choose(self.strategy, turn, self._budget._replace(repeats=must_repeat))


@value_class
class Result:
    """A result holds the scores, winners and record of a game from `play`."""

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
    """Play one game, with a bot or a built-in strategy's name for each seat.

    A seed fixes the deals and every `turn.rng`. Raises `ValueError` for a wrong argument, and
    `BotError`.
    """
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise wrong("bots", "a list with a bot for each seat", bots)
    checked = check_seed(seed)
    seated = list(map(as_bot, bots))
    names = [f"{name_of(bot)} {seat + 1}" for seat, bot in enumerate(seated)]
    return play_named(check_setup(game, len(seated), options), seated, names, checked)


def play_named(setup: Setup, seated: Sequence[Bot], names: list[str], seed: Seed) -> Result:
    from vabanque_protocol.games.record import Record  # only here, since vabanque-bot needs none

    match = new_match(setup, seed)
    # Each seat has its own copy, just as a server would give it.
    histories = [copy_events(match.opening) for _ in seated]
    while match.to_move:
        seat, step = match.to_move[0], match.step
        rng = turn_rng(seed, seat, step)
        turn = new_turn(setup, match.position, seat, step, list(histories[seat]), rng)
        events = match.play(seat, ask(seated[seat], turn))
        for history in histories:
            history += copy_events(events)
    record = Record.of(setup, match, names)
    return Result(record.scores, record.winners, record.dumps())


def name_of(bot: Bot) -> str:
    return bot.strategy if isinstance(bot, HouseBot) else type(bot).__name__


def as_bot(bot: Bot | str, argument: str = "bot") -> Bot:
    if isinstance(bot, str):
        return HouseBot(bot)
    if isinstance(bot, type):
        raise ValueError(f"Each bot must be an instance: {bot.__name__}(), with brackets.")
    if not callable(getattr(bot, "move", None)):
        raise wrong(argument, "a strategy's name, or have a method move(self, turn)", bot)
    return bot
