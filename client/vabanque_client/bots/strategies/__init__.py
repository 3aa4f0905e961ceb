"""This package registers the built-in strategies."""

from importlib import import_module
from typing import Any

from vabanque_protocol.games.base import Move

from ..api import Turn
from . import riffifi, vabanque
from .base import Expert, Strategies, Strategy
from .budget import Budget

_BY_GAME = {"vabanque": vabanque.STRATEGIES, "riffifi": riffifi.STRATEGIES}


def strategies_of(game: str) -> dict[str, Strategy]:
    """Return the game's strategies by name, the weakest first."""
    greedy, steady, load_expert = _BY_GAME.get(game, Strategies())
    expert = _expert if load_expert else None
    every = {"random": _random, "greedy": greedy, "steady": steady, "expert": expert}
    return {name: strategy for name, strategy in every.items() if strategy}


def expert_of(game: str) -> Expert:
    """Load the game's expert, or raise `ValueError` if it has none."""
    if load := _BY_GAME.get(game, Strategies()).load_expert:
        return load()
    raise ValueError(f"The game {game} has no expert yet, so it has no hints or reviews.")


def prepare(strategy: str) -> None:
    """Do a strategy's slow imports now, so that they count against no move's clock."""
    if strategy == "expert":
        import_module(".expert", __name__)
        for strategies in _BY_GAME.values():
            if strategies.load_expert:
                strategies.load_expert()


def choose(strategy: str, turn: Turn[Any, Any], budget: Budget) -> Move:
    """Return the strategy's move. If the game lacks that strategy, use its strongest."""
    own = strategies_of(turn.game)
    return own.get(strategy, [*own.values()][-1])(turn, budget)


def _random(turn: Turn[Any, Any], budget: Budget) -> Move:
    return turn.rng.choice(turn.legal)


def _expert(turn: Turn[Any, Any], budget: Budget) -> Move:
    from .expert import best_move  # it needs numpy

    return best_move(expert_of(turn.game).model, turn, budget)
