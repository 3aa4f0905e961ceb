"""This module implements PettingZoo's AEC environment."""

from random import Random
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, Space
from pettingzoo import AECEnv

from vabanque_protocol.games import Setup
from vabanque_protocol.text import listing

from ..bots.arguments import check_seed, wrong
from ..engine.layout import VERSION, Array
from .adapter import NOT_RESET, RENDER_MODES, Adapter
from .episode import Episode


class _SetByReset:
    """This descriptor raises a helpful error until `reset` has set the attribute."""

    def __get__(self, instance: object, owner: type) -> Any:
        raise AttributeError(NOT_RESET)


class AecEnv(Adapter, AECEnv):  # type: ignore[misc]  # PettingZoo is not typed
    """This PettingZoo environment has an agent for each seat. It needs no wrapper."""

    agents: Any = _SetByReset()
    agent_selection: Any = _SetByReset()
    rewards: Any = _SetByReset()
    terminations: Any = _SetByReset()
    truncations: Any = _SetByReset()
    infos: Any = _SetByReset()

    def __init__(self, setup: Setup, render_mode: str | None) -> None:
        super().__init__(setup, render_mode)
        self.metadata = {
            "name": f"{setup.game.name}_v{VERSION}",
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,
        }
        self._seats = {f"player_{seat}": seat for seat in range(setup.players)}
        self._seeds = Random()
        self.possible_agents = list(self._seats)
        actions = len(self._engine.moves)
        self.action_spaces: dict[str, Space[Any]] = {a: Discrete(actions) for a in self._seats}
        self.observation_spaces = {
            agent: Dict(observation=self._box(), action_mask=Box(0, 1, (actions,), np.int8))
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> Space[Any]:
        self._seat(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        self._seat(agent)
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal as `Position.start` does. A seed fixes later games too. `options` is unused."""
        if (deal := check_seed(seed)) is None:
            deal = self._seeds.getrandbits(64)
        else:
            self._seeds.seed(f"after {deal!r}")
        self._episode = Episode(self._setup, deal)
        self.agents = list(self._seats)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos = {agent: {} for agent in self.agents}
        self._moved(self._episode)

    def observe(self, agent: str) -> dict[str, Array]:
        episode, seat = self._begun(), self._seat(agent)
        return {"observation": episode.observation(seat), "action_mask": episode.mask(seat)}

    def step(self, action: object) -> None:
        """Play an action. An illegal one raises `ValueError` and changes nothing."""
        episode = self._begun()
        if episode.to_move is not None:
            episode.play(action)
            self._moved(episode)
        elif not self.agents:
            raise ValueError("The game is over. Call reset().")
        elif action is not None:
            raise wrong("action", "None once the game is over", action)
        else:
            self._was_dead_step(None)

    def render(self) -> str | None:
        """Render the game as the seat to move sees it. "human" prints, and other modes return."""
        seat = self._begun().to_move
        return self._render([] if seat is None else [seat])

    def close(self) -> None:
        """Do nothing, since there is nothing to release."""

    def _seat(self, agent: str) -> int:
        try:
            return self._seats[agent]
        except (KeyError, TypeError):
            raise wrong("agent", listing(f'"{name}"' for name in self._seats), agent) from None

    def _moved(self, episode: Episode) -> None:
        if episode.to_move is not None:
            self.agent_selection = self.possible_agents[episode.to_move]
        else:
            self.agent_selection = self.agents[0]
            self.rewards = dict(zip(self.agents, episode.rewards(), strict=True))
            self._cumulative_rewards = dict(self.rewards)
            self.terminations = dict.fromkeys(self.agents, True)
            scores = zip(self.agents, episode.position.scores, strict=True)
            self.infos = {agent: {"score": score} for agent, score in scores}
        if self.render_mode == "human":
            self.render()
