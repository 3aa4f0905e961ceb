"""This module plays the other seats of a batch, until each game waits for the learner."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vabanque_protocol.text import fold

from ..bots.arguments import wrong
from ..bots.strategies import expert_of, network
from ..bots.strategies.expert import one_thread
from ..bots.strategies.model import bare_actions
from ..engine.base import Engine, is_forced
from ..engine.layout import Array
from ..engine.state import State
from .actions import check_actions, check_legal

Policy = Callable[[Array, Array], ArrayLike]  # observations and masks to actions

_AT_ONCE = 256  # games for the network; more would not fit the processor's cache
_weights = cache(network.load)


class Group(NamedTuple):
    """A group holds games that are all at one step."""

    slots: Array
    engine: Engine

    def take(self, games: Array) -> "Group":
        return Group(self.slots[games], self.engine.take(games))


class Rivals:
    """The rivals hold every seat but the learner's, which in slot `i` is seat `i % players`."""

    def __init__(self, game: str, rivals: str | Policy) -> None:
        self._policy = fold(rivals) if isinstance(rivals, str) else rivals
        is_function = callable(rivals) and not isinstance(rivals, type)
        is_name = isinstance(rivals, str) and self._policy in ("expert", "random")
        if not (is_function or is_name):
            wanted = '"expert", "random", or a function from observations and masks to actions'
            raise wrong("rivals", wanted, rivals)
        if self._policy == "expert":
            expert_of(game)

    def start(self, engine: Engine) -> Engine:
        """Prepare new games. Only the expert reads the seats' habits."""
        return engine if self._policy == "expert" else engine.without_habits()

    def play_on(self, groups: Iterable[Group]) -> tuple[list[Group], list[Group]]:
        """Return the games as they wait for the learner, and those that ended and began anew.

        The learner's place in the order differs from game to game, while an engine plays in
        lockstep. So games leave their group when it is to move, and join again a step later.
        """
        due: dict[int, list[Group]] = defaultdict(list)
        for group in groups:
            due[group.engine.step].append(group)
        waiting, ended = [], []
        while due:
            slots, engine = group = _joined(due.pop(min(due)))
            if engine.is_over:
                ended.append(group)
                anew = engine.start(engine.setup, len(slots), engine.rng)
                due[0].append(Group(slots, self.start(anew)))
                continue
            is_own = engine.to_move() == slots % engine.setup.players
            if is_own.all():
                waiting.append(group)
                continue
            if is_own.any():
                waiting.append(group.take(np.flatnonzero(is_own)))
                group = group.take(np.flatnonzero(~is_own))
            group.engine.play(self._actions(group.engine))
            due[group.engine.step].append(group)
        return waiting, ended

    def _actions(self, engine: Engine) -> Array:
        mask = engine.mask()
        if is_forced(mask):
            return np.asarray(mask.argmax(axis=1))
        if callable(self._policy):
            return _ask(self._policy, engine, mask)
        if self._policy == "expert":
            return _bare_policy(engine, mask)
        legal, counts = np.flatnonzero(mask), np.count_nonzero(mask, axis=1)
        actions: Array = legal[counts.cumsum() - 1 - engine.rng.integers(counts)] % mask.shape[1]
        return actions


def _joined(groups: list[Group]) -> Group:
    if len(groups) == 1:
        return groups[0]
    first = groups[0].engine
    state = State.join([group.engine.state for group in groups])
    engine = type(first)(first.setup, state, first.step, first.rng)
    engine.keeps_habits = first.keeps_habits
    return Group(np.concatenate([group.slots for group in groups]), engine)


def _bare_policy(engine: Engine, mask: Array) -> Array:
    """Choose as the expert does with no time to think."""
    model, parts = expert_of(engine.setup.game.name).model, []
    weights = _weights(model.weights)
    with one_thread():
        for first in range(0, len(mask), _AT_ONCE):
            games = slice(first, first + _AT_ONCE)
            parts.append(bare_actions(model, weights, engine.seen(games), mask[games], engine.rng))
    return np.concatenate(parts)


def _ask(policy: Policy, engine: Engine, mask: Array) -> Array:
    layout = engine.observer.layout
    observations = np.empty((len(mask), layout.size), np.float32)
    engine.state.write_observations(layout, engine.to_move(), observations)
    answer = policy(observations, mask.copy())
    try:
        actions = check_actions(answer, *mask.shape)
        check_legal(actions, mask, engine.games)
    except ValueError as error:
        raise ValueError(f"The `rivals` answered wrongly; a slot here is a row. {error}") from None
    return actions
