"""This module encodes turns as vectors, and moves as numbers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from vabanque_protocol.games import GAMES
from vabanque_protocol.games.base import Move
from vabanque_protocol.text import fold, listing

from ..bots.api import Turn
from ..bots.arguments import check_integer, check_setup, plain_map, wrong
from ..engine import ENGINES, engine_of
from ..engine.base import Engine
from ..engine.layout import Array


def observe(turn: Turn[Any, Any]) -> Array:
    """Encode all that the seat knows as a float32 vector, the same in every environment."""
    _check_turn(turn)
    setup = check_setup(turn.game, turn.players, turn.options)
    observer = engine_of(setup.game.name).observer(setup)
    observer.follow(turn.events)
    if observer.step != turn.step:
        raise ValueError(
            f"`turn.events` must hold the whole game, but it holds {observer.step} of "
            f"{turn.step} moves."
        )
    return observer.observation(turn.seat, turn.private)


def action_mask(turn: Turn[Any, Any]) -> Array:
    """Return a bool for each action, which is true if it is one of `turn.legal`."""
    _check_turn(turn)
    mask = np.zeros(len(_engine(turn.game).moves), bool)
    mask[[action_of(turn.game, move) for move in turn.legal]] = True
    return mask


def action_of(game: str, move: Move) -> int:
    """Return a move's action number, or raise `ValueError` if the game has no such move."""
    moves = _engine(game).moves
    if isinstance(move, Mapping):
        given = plain_map(move)
        for fields, actions in _ACTIONS[fold(game)].items():
            values = tuple(given.get(field) for field in fields)
            # A bool is equal to a number, but is no table or value.
            if all(type(value) in (str, int, float) for value in values) and values in actions:
                return actions[values]
    raise wrong("move", f"a move of {fold(game)}, such as {moves[0]}", move)


def mask_of(game: str, legal: Sequence[Move]) -> bytearray:
    """Return the mask of the rules' own move objects, which are few and so are cached by id."""
    mask = bytearray(len(ENGINES[game].moves))
    try:
        for move in legal:
            mask[_BY_ID[id(move)][0]] = 1
    except KeyError:
        if len(_BY_ID) > _MOST_IDS:  # some game's rules make new moves each time
            _BY_ID.clear()
        # The move is kept too, so that its id is never another's.
        _BY_ID.update({id(move): (action_of(game, move), move) for move in legal})
        return mask_of(game, legal)
    return mask


def move_of(game: str, action: int) -> Move:
    """Return an action number's move, or raise `ValueError` if the game has no such action."""
    moves = _engine(game).moves
    return dict(moves[check_integer("action", action, 0, len(moves) - 1)])


def fields_of(game: str, observation: Array) -> Array:
    """View an observation by its fields' names, as in `fields_of(game, o)["hand"]`."""
    layout, numbers = _engine(game).observer.layout, np.ascontiguousarray(observation, np.float32)
    if numbers.shape[-1] != layout.size:
        raise wrong("observation", f"of a shape that ends in {layout.size}", numbers.shape)
    return numbers.view(layout.names)[..., 0]


def _check_turn(turn: object) -> None:
    if not isinstance(turn, Turn):
        raise wrong("turn", "a Turn, such as position.turn()", turn)


def _engine(game: object) -> type[Engine]:
    if isinstance(game, str) and fold(game) in GAMES:
        return engine_of(fold(game))
    raise wrong("game", listing(f'"{name}"' for name in ENGINES), game)


def _index(engine: type[Engine]) -> dict[tuple[str, ...], dict[tuple[Any, ...], int]]:
    """Index the actions by their moves' keys, and then by the values of those keys."""
    index: dict[tuple[str, ...], dict[tuple[Any, ...], int]] = {}
    for action, move in enumerate(engine.moves):
        index.setdefault(tuple(move), {})[tuple(move.values())] = action
    return index


_ACTIONS = {name: _index(engine) for name, engine in ENGINES.items()}
_MOST_IDS = 10_000
_BY_ID: dict[int, tuple[int, Move]] = {}
