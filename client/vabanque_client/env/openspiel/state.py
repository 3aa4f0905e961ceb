"""This module defines the base class of the OpenSpiel states."""

import copy
import itertools
import json
from collections.abc import Callable, Collection
from random import Random
from typing import Any, ClassVar

import pyspiel

from vabanque_protocol.games import Setup

from ...bots.api import Turn
from ...bots.arguments import check_integer
from ...engine.layout import Array
from ..episode import Episode


class SpielState(pyspiel.State):  # type: ignore[misc]  # pyspiel is not typed
    """This is one game's OpenSpiel state, which OpenSpiel clones and serializes by attributes.

    Each game's subclass adds its chance nodes and its information states.
    """

    chance_outcome_count: ClassVar[int] = 0

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.episode: Episode = copy.deepcopy(game.opening)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.get_game(), self.serialize())

    @staticmethod
    def chance_nodes(setup: Setup) -> int:
        """Return the number of chance nodes in a whole game."""
        return 0

    def recalled_text(self, seats: Collection[int]) -> str:
        """Describe all that these seats have seen since the game began."""
        raise NotImplementedError

    def recalled_numbers(self, seat: int) -> Array:
        """Encode all that a seat has seen, in a shape that depends on the setup alone."""
        raise NotImplementedError

    def imagined_history(self, seat: int, rng: Random) -> list[int]:
        """Sample uniformly from the histories that the seat cannot tell from this one."""
        raise NotImplementedError

    @staticmethod
    def history_for(turn: Turn[Any, Any]) -> list[int]:
        """Sample the actions from the game's start to a state that fits all that a turn shows."""
        raise NotImplementedError

    def private_text(self, seats: Collection[int]) -> str:
        """Describe these seats' secrets, and nothing that is public."""
        game, position = self.episode.setup.game, self.episode.rules_position
        return "\n".join(f"Seat {s}: {json.dumps(game.private(position, s))}" for s in seats)

    def recalled_private_text(self, seats: Collection[int]) -> str:
        """List each of the secrets that these seats have had since the game began."""
        state: SpielState = self.get_game().new_initial_state()
        texts = [state.private_text(seats)]
        for action in self.history():
            state.apply_action(action)
            texts.append(state.private_text(seats))
        return "\n".join(text for text, _ in itertools.groupby(texts) if text)

    def seat(self, player: object) -> int:
        return check_integer("player", player, 0, self.num_players() - 1)

    def picture(self, seats: Collection[int]) -> str:
        return self.episode.picture(seats)

    def observation(self, seat: int) -> Array:
        return self.episode.observation(seat)

    # The rest is what OpenSpiel calls.

    def current_player(self) -> int:
        seat = self.episode.to_move
        return int(pyspiel.PlayerId.TERMINAL) if seat is None else seat

    def is_terminal(self) -> bool:
        return self.episode.to_move is None

    def returns(self) -> list[float]:
        return self.episode.rewards()

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "SpielState":
        state: SpielState = self.get_game().new_initial_state()
        for action in self.imagined_history(self.seat(player), Random(sampler())):
            state.apply_action(action)
        return state

    def _legal_actions(self, player: int) -> list[int]:
        return self.episode.legal

    def _apply_action(self, action: int) -> None:
        self.episode.play(action)

    def _action_to_string(self, player: int, action: int) -> str:
        moves = self.episode.moves
        move = moves[check_integer("action", action, 0, len(moves) - 1)]
        return " ".join(map(str, move.values()))

    def __str__(self) -> str:
        return self.picture(range(self.num_players()))


def _restored(game: Any, text: str) -> Any:
    return game.deserialize_state(text)
