"""The network proposes, and playouts correct it as far as there is time for them."""

from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from ...engine.layout import Array
from ..api import Turn
from .budget import Advice, Budget, Candidate
from .model import Model, draw, sigmoid, softmax
from .playouts import Playouts
from .search import Verdict, search

_threads = ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """With products this small, more threads only take time from other tables."""
    limit: AbstractContextManager[object] = _threads.limit(limits=1, user_api="blas")
    return limit


def advise(model: Model, turn: Turn[Any, Any], budget: Budget) -> Advice:
    if len(turn.legal) == 1:
        return Advice(turn.legal[0], "It is your only move.")
    with one_thread():
        playouts = Playouts(model, turn)
        root = playouts.root
        luck = root.rng.random((2, 1))
        actions = np.flatnonzero(model.choices(root.seen(), root.mask(), luck[0]))
        scores, chances, samples = weigh(playouts, actions, budget)
    chosen = int(draw(softmax(scores / model.temperature), luck[1, 0]))
    if samples.any():
        order = dict.fromkeys([chosen, *np.lexsort((-chances, -scores)).tolist()])
    else:
        order, chances[chosen] = {chosen: None}, sigmoid(playouts.forward.values()[1, 0])
    candidates = [
        Candidate(dict(root.moves[actions[i]]), float(chances[i]), int(samples[i])) for i in order
    ]
    return Advice(
        candidates[0].move, f"Your chance to win is {candidates[0].chance:.0%}.", candidates
    )


def weigh(playouts: Playouts, actions: Array, budget: Budget) -> Verdict:
    return search(
        playouts.logits(actions),
        lambda indexes, count: playouts.to_horizon(actions[indexes], count),
        budget.weighted(playouts.model.importance(playouts.root)),
    )
