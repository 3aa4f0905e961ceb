"""Tries each candidate in the same imagined positions, with the network playing on from there."""

from typing import NamedTuple

import numpy as np

from ...engine.base import Engine
from ...engine.layout import Array
from .model import Model, draw, logits_of, sigmoid, softmax
from .network import Forward, Weights


class Playouts(NamedTuple):
    """How each candidate fared, as [candidates, imagined positions]."""

    payoffs: Array
    chances: Array  # of winning the game


def play_out(
    model: Model, weights: Weights, root: Engine, beliefs: Array, candidates: Array, count: int
) -> Playouts:
    """`root` is one game that holds only the secrets of its seat to move."""
    seat = int(root.to_move()[0])
    imagined = root.take(np.zeros(count, np.intp))
    model.imagine(imagined, seat, beliefs)
    # Which imagined position each playout began in. Those of one position share their luck.
    origins = np.tile(imagined.games, len(candidates))
    engine, actions = imagined.take(origins), np.repeat(candidates, count)
    payoffs, chances = np.zeros((2, len(origins)), np.float32)
    playouts, horizon = engine.games, model.horizon(root)
    while len(playouts):
        round_end = engine.round_end
        engine.play(actions)
        if model.payoff_is_due(engine, round_end):
            payoffs[playouts] = model.payoffs(engine)[:, seat] - model.payoffs(root)[0, seat]
            chances[playouts] = model.chances(engine)[:, seat]
            break
        mask = engine.mask()
        if mask.sum() == len(mask):  # no seat has a choice
            actions = mask.argmax(axis=1)
            continue
        seen, is_own = engine.seen(), engine.to_move() == seat
        forward, luck = Forward(weights, model.inputs(seen)), root.rng.random((2, count))
        rows = np.where(is_own, forward.policy() / model.temperature, forward.imitation())
        luck = luck[:, origins[playouts]]
        logits = logits_of(rows, model.outputs(seen), model.choices(seen, mask, luck[0]))
        actions = draw(softmax(logits), luck[1])
        # The network values a position for the seat to move, so a playout ends on our turn.
        if engine.step >= horizon and is_own.any():
            payoff, win = forward.values()[:, is_own]
            payoffs[playouts[is_own]], chances[playouts[is_own]] = payoff, sigmoid(win)
            going_on = np.flatnonzero(~is_own)
            engine, playouts, actions = engine.take(going_on), playouts[going_on], actions[going_on]
    return Playouts(payoffs.reshape(-1, count), chances.reshape(-1, count))
