"""This module defines the base class of the OpenSpiel games, and their observer."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import pyspiel

from vabanque_protocol.games import GAMES

from ...bots.arguments import check_setup
from ...engine import ENGINES
from ...engine.layout import Array
from ..episode import Episode
from .state import SpielState

_PLAYERS = 4
_BY_TABLE_SIZE = 0  # a parameter has one default, but that of `rounds` depends on `players`
_Private = pyspiel.PrivateInfoType


class SpielObserver:
    """This OpenSpiel observer provides strings, and a tensor of all that one seat knows."""

    def __init__(self, first: SpielState, kind: Any, params: Mapping[str, Any] | None) -> None:
        if params:
            raise ValueError(f"An observer takes no parameters, but it was given {params}.")
        self._recalls, self._private = kind.perfect_recall, kind.private_info
        self._public = kind.public_info
        self.tensor: Array | None = None
        self.dict: dict[str, Array] = {}
        if self._public and self._private == _Private.SINGLE_PLAYER:
            parts = self._parts(first, 0)
            sizes = [part.size for part in parts.values()]
            self.tensor = np.zeros(sum(sizes), np.float32)
            views = np.split(self.tensor, np.cumsum(sizes)[:-1])
            for (name, part), view in zip(parts.items(), views, strict=True):
                self.dict[name] = view.reshape(part.shape)

    def set_from(self, state: SpielState, player: int) -> None:
        if self.dict:
            for name, part in self._parts(state, state.seat(player)).items():
                self.dict[name][...] = part

    def string_from(self, state: SpielState, player: int) -> str:
        if self._public:
            show = state.recalled_text if self._recalls else state.picture
        else:
            show = state.recalled_private_text if self._recalls else state.private_text
        if self._private == _Private.SINGLE_PLAYER:
            seat = state.seat(player)
            return f"As seat {seat}\n{show([seat])}"
        return show(range(state.num_players() if self._private == _Private.ALL_PLAYERS else 0))

    def _parts(self, state: SpielState, seat: int) -> Mapping[str, Array]:
        parts = {"observation": state.observation(seat)}
        if self._recalls:
            parts["seat"] = np.arange(state.num_players()) == seat
            parts["history"] = state.recalled_numbers(seat)
        return parts


class SpielGame(pyspiel.Game):  # type: ignore[misc]  # pyspiel is not typed
    """This is an OpenSpiel game for one setup. Its states are copied from its `opening`."""

    name: ClassVar[str]
    state: ClassVar[type[SpielState]]

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        game_type = self.game_type()
        params = {**game_type.parameter_specification, **(params or {})}
        options = {
            key: value
            for key, value in params.items()
            if key != "players" and (type(value), value) != (int, _BY_TABLE_SIZE)
        }
        setup = check_setup(self.name, params["players"], options)
        engine = ENGINES[self.name].start(setup, 1, np.random.default_rng(0))
        info = pyspiel.GameInfo(
            num_distinct_actions=len(engine.moves),
            max_chance_outcomes=self.state.chance_outcome_count,
            num_players=setup.players,
            min_utility=0.0,
            max_utility=1.0,
            utility_sum=1.0,
            max_game_length=engine.length,
        )
        super().__init__(game_type, info, params)
        self.opening = Episode(setup, 0)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.get_parameters(),)

    @classmethod
    def game_type(cls) -> Any:
        kind, rules = pyspiel.GameType, GAMES[cls.name]
        has_chance = cls.state.chance_outcome_count > 0
        options = {
            key: value if isinstance(value, bool) else _BY_TABLE_SIZE
            for key, value in rules.default_options(_PLAYERS).items()
        }
        return kind(
            short_name=f"python_{cls.name}",
            long_name=f"Python {cls.name.title()}",
            dynamics=kind.Dynamics.SEQUENTIAL,
            chance_mode=(
                kind.ChanceMode.EXPLICIT_STOCHASTIC if has_chance else kind.ChanceMode.DETERMINISTIC
            ),
            information=kind.Information.IMPERFECT_INFORMATION,
            utility=kind.Utility.CONSTANT_SUM,
            reward_model=kind.RewardModel.TERMINAL,
            max_num_players=rules.player_counts[-1],
            min_num_players=rules.player_counts[0],
            provides_information_state_string=True,
            provides_information_state_tensor=True,
            provides_observation_string=True,
            provides_observation_tensor=True,
            provides_factored_observation_string=True,
            parameter_specification={"players": _PLAYERS, **options},
        )

    def new_initial_state(self) -> SpielState:
        return self.state(self)

    def max_chance_nodes_in_history(self) -> int:
        return self.state.chance_nodes(self.opening.setup)

    def make_py_observer(
        self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None
    ) -> SpielObserver:
        if isinstance(iig_obs_type, dict):  # C++ leaves out a type that it was not given
            iig_obs_type, params = None, iig_obs_type
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        return SpielObserver(self.new_initial_state(), kind, params)
