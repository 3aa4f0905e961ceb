"""The network proposes, and playouts correct it as far as there is time for them."""

from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.games.base import Knowledge

from ...engine import ENGINES
from ...engine.base import Engine
from ...engine.layout import Array
from ..api import Turn
from . import network
from .budget import Advice, Budget, Candidate
from .model import Model, draw, logits_of, sigmoid, softmax
from .network import Forward, Weights
from .playouts import Playouts, play_out
from .search import search

_weights = cache(network.load)
_threads = ThreadpoolController()


def advise(model: Model, turn: Turn[Any, Any], budget: Budget) -> Advice:
    if len(turn.legal) == 1:
        return Advice(turn.legal[0], "It is your only move.")
    # With products this small, more threads only take time from other tables.
    with _threads.limit(limits=1, user_api="blas"):
        return _think(model, _weights(model.weights), _root(turn), budget)


def _root(turn: Turn[Any, Any]) -> Engine:
    setup = Setup(GAMES[turn.game], turn.players, dict(turn.options))
    known = Knowledge(turn.options, turn.seat, turn.view, turn.private, turn.events)
    rng = np.random.default_rng(turn.rng.getrandbits(128))
    return ENGINES[turn.game].known_to(setup, known, rng)


def _think(model: Model, weights: Weights, root: Engine, budget: Budget) -> Advice:
    seen, luck = root.seen(), root.rng.random((2, 1))
    forward, mask = Forward(weights, model.inputs(seen)), model.choices(seen, root.mask(), luck[0])
    actions = np.flatnonzero(mask)
    logits = logits_of(forward.policy(), model.outputs(seen), mask)[0, actions]

    def try_out(indexes: Array, count: int) -> Playouts:
        return play_out(model, weights, root, forward.beliefs()[..., 0], actions[indexes], count)

    scores, chances, samples = search(logits, try_out, budget.weighted(model.importance(root)))
    chosen = int(draw(softmax(scores / model.temperature), luck[1, 0]))
    if samples.any():
        order = dict.fromkeys([chosen, *np.lexsort((-chances, -scores)).tolist()])
    else:
        order, chances[chosen] = {chosen: None}, sigmoid(forward.values()[1, 0])
    candidates = [
        Candidate(dict(root.moves[actions[i]]), float(chances[i]), int(samples[i])) for i in order
    ]
    return Advice(candidates[0].move, _why(*candidates), candidates)


def _why(best: Candidate, *others: Candidate) -> str:
    if not others:
        return f"At a glance, your chance to win is {best.chance:.0%}."
    # The chances alone do not rank close moves: the network's guess and the score count too.
    is_close = others[0].chance > best.chance - 0.01
    second = "is about as good" if is_close else f"gives {others[0].chance:.0%}"
    return (
        f"Over {best.samples} imagined positions it gives a {best.chance:.0%} chance to win; "
        f"the next best move {second}."
    )
