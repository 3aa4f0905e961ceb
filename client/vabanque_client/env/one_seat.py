"""This module implements Gymnasium's environment: one seat learns, and bots play the others."""

from collections.abc import Sequence
from typing import Any

import gymnasium
from gymnasium import Env
from gymnasium.spaces import Discrete

from vabanque_protocol.games import Setup

from ..bots.api import Bot, new_turn, turn_rng
from ..bots.arguments import check_integer, wrong
from ..bots.evaluation import Entry, instance_of
from ..bots.history import copy_events
from ..bots.offline import as_bot, ask
from ..engine import ENGINES
from ..engine.layout import VERSION, Array
from .adapter import RENDER_MODES, Adapter
from .encoding import action_of
from .episode import Episode, action_number


class OneSeatEnv(Adapter, Env[Array, Any]):
    """In this Gymnasium environment, the learner has one seat, and bots play the others."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012  # Gymnasium's way

    def __init__(
        self,
        setup: Setup,
        rivals: Entry | Sequence[Entry],
        seat: int | None,
        strict: bool,
        render_mode: str | None,
    ) -> None:
        super().__init__(setup, render_mode)
        others = self._setup.players - 1
        given: Any = rivals if isinstance(rivals, list | tuple) else [rivals] * others
        self._entries: list[Entry] = list(given)
        if len(self._entries) != others:
            raise wrong("rivals", f"one bot, or a list of {others}", rivals)
        self._new_rivals()  # so that a wrong one is refused here
        self._fixed_seat = None if seat is None else check_integer("seat", seat, 0, others)
        self._strict = strict
        self._games = 0
        self.seat = self._fixed_seat or 0
        """The learner's seat in the current game."""
        self.observation_space = self._box()
        self.action_space = Discrete(len(self._engine.moves))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deal as `Position.start` does. A seed fixes later games too. `options` is unused."""
        if seed is None:
            seed = int(self.np_random.integers(2**63))
        else:
            seed = self._games = check_integer("seed", seed, 0)
            Env.reset(self, seed=seed)
        players, rivals = self._setup.players, self._new_rivals()
        self.seat = self._games % players if self._fixed_seat is None else self._fixed_seat
        self._games += 1
        self._episode = episode = Episode(self._setup, seed)
        self._rivals = {(self.seat + n) % players: bot for n, bot in enumerate(rivals, start=1)}
        # Each has its own copy, just as a server would give it.
        self._events = {seat: copy_events(episode.events) for seat in self._rivals}
        return self._await_turn(episode)

    def step(self, action: object) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play an action and the rivals' replies. Raises `ValueError` and `BotError`."""
        episode = self._begun()
        if episode.to_move != self.seat:  # or a rival has failed
            raise ValueError("The game is over. Call reset().")
        if not self._strict and action_number(action) not in episode.legal:
            action = self.np_random.choice(episode.legal)
        self._play(episode, action)
        observation, info = self._await_turn(episode)
        return observation, episode.rewards()[self.seat], episode.to_move is None, False, info

    def action_masks(self) -> Array:
        """Return which actions are legal. sb3-contrib looks for a method of this name."""
        return self._begun().mask(self.seat).astype(bool)

    def render(self) -> Any:
        """Render the game as the learner sees it. "human" prints, and other modes return."""
        return self._render([self.seat])

    def _new_rivals(self) -> list[Bot]:
        return [as_bot(instance_of(entry), "rivals") for entry in self._entries]

    def _play(self, episode: Episode, action: object) -> None:
        events = episode.play(action)
        for history in self._events.values():
            history += copy_events(events)

    def _await_turn(self, episode: Episode) -> tuple[Array, dict[str, Any]]:
        while (seat := episode.to_move) is not None and seat != self.seat:
            step, events = episode.step, list(self._events[seat])
            rng = turn_rng(episode.seed, seat, step)
            turn = new_turn(self._setup, episode.rules_position, seat, step, events, rng)
            self._play(episode, action_of(turn.game, ask(self._rivals[seat], turn)))
        if self.render_mode == "human":
            self.render()
        info = {
            "action_mask": episode.mask(self.seat),
            "seat": self.seat,
            "scores": self._setup.game.scores(episode.rules_position),
        }
        return episode.observation(self.seat), info


def register(entry_point: Any) -> None:
    """Register each game. `entry_point` is the function `vabanque.env.one_seat`."""
    # `gymnasium.make` reads the render modes there, and derives "ansi_list" from them.
    entry_point.metadata = OneSeatEnv.metadata
    for name in ENGINES:
        gymnasium.register(
            f"{name.title()}-v{VERSION}",
            "vabanque.env:one_seat",
            kwargs={"game": name},
            # A wrapper would hide `action_masks`.
            order_enforce=False,
            disable_env_checker=True,
        )
