"""In the `expert` strategy, a network proposes moves, and playouts correct it while time lasts."""

from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from vabanque_protocol.games.base import Move

from ...engine.layout import Array
from ..api import Turn
from .budget import Budget
from .model import Model, draw, sigmoid, softmax
from .playouts import Playouts, Values
from .search import SearchResult, search

# The positions of the first batch, and the weights of the payoff and of the chance of winning.
# The policy learned to value the score, so a search for the win alone must count double against it.
_USUAL, _ALL_OR_NOTHING = (6, 1.0, 0.0), (60, 0.2, 1.8)
_threads = ThreadpoolController()


class Candidate(NamedTuple):
    """A candidate is a move that the search evaluated, with the chance of winning after it."""

    move: Move
    chance: float
    samples: int  # the imagined positions behind that; with 0 it is the network's first guess


def one_thread() -> AbstractContextManager[object]:
    """Limit BLAS to one thread, since more only slow down matrix products this small."""
    limit: AbstractContextManager[object] = _threads.limit(limits=1, user_api="blas")
    return limit


def best_move(model: Model, turn: Turn[Any, Any], budget: Budget) -> Move:
    with one_thread():
        return candidates(Playouts(model, turn), budget)[0].move


def candidates(playouts: Playouts, budget: Budget) -> list[Candidate]:
    """Return the chosen move, and then the other evaluated moves, the best first."""
    model, root = playouts.model, playouts.root
    luck = root.rng.random((2, 1))
    actions = np.flatnonzero(model.choices(root.seen(), root.mask(), luck[0]))
    budget = budget if len(actions) > 1 else Budget(0)
    scores, chances, samples, _ = weigh(playouts, actions, budget)
    temperature = model.temperature if samples.any() else model.bare_temperature
    chosen = int(draw(softmax(scores / temperature), luck[1, 0]))
    if samples.any():
        order = dict.fromkeys([chosen, *np.lexsort((-chances, -scores)).tolist()])
    else:
        order, chances[chosen] = {chosen: None}, sigmoid(playouts.forward.values()[1, 0])
    return [
        Candidate(dict(root.moves[actions[i]]), float(chances[i]), int(samples[i])) for i in order
    ]


def weigh(playouts: Playouts, actions: Array, budget: Budget) -> SearchResult:
    model, root = playouts.model, playouts.root
    first, by_payoff, by_chance = _ALL_OR_NOTHING if model.is_all_or_nothing(root) else _USUAL
    tells = model.tells(root.seen(), actions)[:, None]

    def play_out(indexes: Array, count: int) -> Values:
        payoffs, chances = playouts.to_horizon(actions[indexes], count)
        return Values(by_payoff * payoffs + by_chance * chances - tells[indexes], chances)

    budget = budget.weighted(model.importance(root)).for_playouts_of(playouts.cost)
    return search(playouts.logits[actions], play_out, budget, first)
