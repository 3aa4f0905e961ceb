"""These bridges seat an OpenSpiel algorithm in our games, and our bots in OpenSpiel's."""

from functools import lru_cache
from random import Random
from typing import Any

import pyspiel

from ...bots.api import Bot, Turn, new_turn, turn_rng
from ...bots.arguments import check_integer, check_seed, check_setup, wrong
from ...bots.history import copy_events
from ...bots.offline import as_bot, ask
from ..encoding import action_of
from .state import SpielState


def state_of(turn: Turn[Any, Any]) -> SpielState:
    """Return an OpenSpiel state that the seat to move cannot tell from the true one.

    The others' secrets are drawn from `turn.rng`, as in `turn.imagine()`.
    """
    if not isinstance(turn, Turn):
        raise wrong("turn", "a Turn, such as position.turn()", turn)
    game, players, options = check_setup(turn.game, turn.players, turn.options)
    state: SpielState = _game(game.name, players=players, **options).new_initial_state()
    try:
        for action in state.history_for(turn):
            state.apply_action(action)
    except ValueError:
        is_whole = False
    else:
        is_whole = (state.episode.step, state.current_player()) == (turn.step, turn.seat)
    if not is_whole:
        raise ValueError("`turn.events` must hold the whole game, from its start to this turn.")
    return state


@lru_cache(32)
def _game(name: str, **parameters: object) -> Any:
    return pyspiel.load_game(f"python_{name}", parameters)


def house_bot(strategy: str | Bot, seat: int, *, seed: int | None = None) -> "SpielBot":
    """Make a `pyspiel.Bot` of a built-in strategy's name, or of any bot. A seed repeats it."""
    return SpielBot(as_bot(strategy, "strategy"), check_integer("seat", seat, 0), seed)


class SpielBot(pyspiel.Bot):  # type: ignore[misc]  # pyspiel is not typed
    """This OpenSpiel bot gives one of our bots the `Turn` that a server would, and no more."""

    def __init__(self, bot: Bot, seat: int, seed: int | None) -> None:
        super().__init__()
        self._bot, self._seat = bot, seat
        self._seeds = None if seed is None else Random(check_seed(seed))

    def player_id(self) -> int:
        return self._seat

    def step(self, state: SpielState) -> int:
        if not isinstance(state, SpielState):
            raise wrong("state", "of a game that vabanque.env.openspiel registers", type(state))
        if state.current_player() != self._seat:
            raise ValueError(f"This bot has seat {self._seat}, which is not to move.")
        episode, seat = state.episode, self._seat
        seed = self._seeds.getrandbits(64) if self._seeds else None
        rng, events = turn_rng(seed, seat, episode.step), copy_events(episode.events)
        turn = new_turn(episode.setup, episode.rules_position, seat, episode.step, events, rng)
        return action_of(turn.game, ask(self._bot, turn))

    def step_with_policy(self, state: SpielState) -> tuple[list[tuple[int, float]], int]:
        """Return the chosen action as a sure one, as OpenSpiel's own MCTS bot does."""
        action = self.step(state)
        return [(action, 1.0)], action

    # A turn holds the whole game, so there is nothing to forget.

    def restart(self) -> None:
        pass

    def restart_at(self, state: SpielState) -> None:
        pass
