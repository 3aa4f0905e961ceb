"""This module runs the expert's network in torch, in the layout and precision that are fastest."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from vabanque_client.bots.strategies.network import Forward, Inputs, Tensor, Weights
from vabanque_client.engine.layout import Array

from .rollout import Network

# Without the processor's help, 16 bits are slower than 32.
PRECISION = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
# torch compiles a matrix product for each new shape, so batches come in only a few sizes.
CHUNK, _GRAIN = 1024, 64


class TorchForward(Forward):
    """This forward pass keeps the features on the last axis, where torch multiplies fastest.

    A first axis of length 1 stands in their place, so the other axes keep their numbers. The heads
    give float32, in the layout of `Forward`.
    """

    def __init__(self, weights: Weights, x: Inputs) -> None:
        blocks = (torch.from_numpy(block).to(PRECISION).movedim(0, -1)[None] for block in x)
        super().__init__(weights, Inputs(*blocks))

    def _head(self, name: str, x: Tensor) -> Tensor:
        return self._layer(name, x)[0].float().movedim(-1, 0)

    def _layer(self, name: str, x: Tensor) -> Tensor:
        return (x.flatten(0, -2) @ self._weights[name].T).unflatten(0, x.shape[:-1])

    def _relu(self, x: Tensor) -> Tensor:
        return x.relu_()


def network_of(weights: Mapping[str, Any]) -> Network:
    """Return a copy of these weights as a function that plays, and records no gradients."""
    rounded = {name: torch.as_tensor(w).to(PRECISION, copy=True) for name, w in weights.items()}

    def network(x: Inputs) -> tuple[Array, Array]:
        games, policies, payoffs = x.game.shape[-1], [], []
        with torch.inference_mode():
            for first in range(0, games, CHUNK):
                chunk = Inputs(*(_padded(block[..., first : first + CHUNK]) for block in x))
                forward = TorchForward(rounded, chunk)
                policies.append(forward.policy().numpy())
                payoffs.append(forward.values()[0].numpy())
        return np.hstack(policies)[:, :games], np.hstack(payoffs)[:games]

    return network


def _padded(block: Array) -> Array:
    *others, games = block.shape
    if not games % _GRAIN:
        return block
    padded = np.zeros((*others, games + -games % _GRAIN), block.dtype)
    padded[..., :games] = block
    return padded
