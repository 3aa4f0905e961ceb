"""What the games share: their types and parameters."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import pyspiel

from vabanque_protocol.games import GAMES

from ...bots.arguments import check_setup
from ...engine import ENGINES
from ..episode import Episode
from .observer import Observer
from .state import State

_PLAYERS = 4
_BY_TABLE_SIZE = 0  # a parameter has one default, but that of `rounds` depends on `players`


class Game(pyspiel.Game):  # type: ignore[misc]  # pyspiel is not typed
    """Owns one setup, and the opening that its states are copied from."""

    name: ClassVar[str]
    state: ClassVar[type[State]]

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
            parameter_specification={"players": _PLAYERS, **options},
        )

    def new_initial_state(self) -> State:
        return self.state(self)

    def max_chance_nodes_in_history(self) -> int:
        return self.state.chance_nodes(self.opening.setup)

    def make_py_observer(
        self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None
    ) -> Observer:
        if isinstance(iig_obs_type, dict):  # C++ leaves out a type that it was not given
            iig_obs_type, params = None, iig_obs_type
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        return Observer(self.new_initial_state(), kind, params)
