"""This module makes a run's first weights: at random, or by growing a smaller network."""

from collections.abc import Mapping

import numpy as np

from vabanque_client.bots.strategies.network import HEADS, Inputs, Weights

Shapes = Mapping[str, tuple[int, int]]

# The layers through which a new part of the network speaks to the old parts.
_OUTLETS = ("outer", "pool", "context", "reading_")
_FAINT = 0.001  # their first scale. At 0, a ReLU behind them would pass no gradient


def random_weights(shapes: Shapes, rng: np.random.Generator) -> Weights:
    def scale(name: str) -> float:
        return 0.1 if name in HEADS else 0.5 if "_" in name or name.startswith("outer") else 1

    return {
        name: rng.standard_normal(shape, np.float32) * scale(name) / shape[1] ** 0.5
        for name, shape in shapes.items()
    }


def fits(weights: Weights, shapes: Shapes) -> bool:
    """Return whether the weights have these inputs and outputs, and no layer that is larger."""
    return (
        all(
            name in weights and weights[name].shape[1] == shapes[name][1] for name in Inputs._fields
        )
        and all(name in weights and len(weights[name]) == shapes[name][0] for name in HEADS)
        and all(np.less_equal(w.shape, shapes.get(name, 0)).all() for name, w in weights.items())
    )


def grown(weights: Weights, shapes: Shapes, rng: np.random.Generator) -> Weights:
    """Return a network of these shapes that plays as `weights` does, which must fit them.

    New features start at random, and no old feature heeds them yet.
    """
    larger = dict(random_weights(shapes, rng))
    for name, layer in larger.items():
        if name in weights:
            rows, columns = weights[name].shape
            layer[:rows] = 0
            layer[:rows, :columns] = weights[name]
        elif name.startswith(_OUTLETS):
            layer *= _FAINT
    return larger
