"""This module implements the expert's network, for any game and table size.

A game is cut into *items* that the rules treat alike: tables, or colours. All items share their
weights, and so do all rivals. The games are the last axis of every array.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...engine.layout import Array

VERSION = 1  # of a weights file
_BLOCKS = 2
_PAIR, _ITEM, _CONTEXT = 16, 64, 96  # widths

Tensor = Any  # of numpy or of torch
Weights = Mapping[str, Tensor]


class Inputs(NamedTuple):
    """These are the four blocks of the network's input, all derived from a `Seen`."""

    game: Tensor  # [features, games]
    rivals: Tensor  # [features, rivals, games]
    items: Tensor  # [features, items, games]
    pairs: Tensor  # [features, rivals, items, games]


class Forward:
    """This is one forward pass of the network. Each head is computed on demand.

    The trainer replaces `_layer` and `_relu` with torch's.
    """

    def __init__(self, weights: Weights, x: Inputs) -> None:
        self._weights = weights
        layer, relu = self._layer, self._relu
        rivals = relu(layer("rivals", x.rivals))
        pairs = layer("pairs", x.pairs)
        pairs += layer("rivals_pairs", rivals)[:, :, None]
        pairs = relu(pairs)
        context = relu(layer("game", x.game) + layer("rivals_game", rivals.mean(1)))
        items = layer("items", x.items)
        items += layer("pairs_items", pairs.sum(1))
        items += layer("game_items", context)[:, None]
        items = relu(items)
        for n in range(_BLOCKS):
            pooled = relu(layer(f"pool{n}", items.mean(1)) + layer(f"context{n}", context))
            context = context + pooled
            inner = layer(f"inner{n}", items)
            inner += layer(f"spread{n}", pooled)[:, None]
            outer = layer(f"outer{n}", relu(inner))
            outer += items
            items = outer
        self._pairs, self._items, self._context = pairs, items, context

    def policy(self) -> Tensor:
        """Return the logits of the expert's own move, as [outputs * items, games]."""
        return self._by_item("policy")

    def imitation(self) -> Tensor:
        """Return the logits of the move that a player with this seat's habits would make."""
        return self._by_item("imitation")

    def values(self) -> Tensor:
        """Return the expected payoff and the logit of winning, as [2, games]."""
        pooled = self._layer("pool", self._items.mean(1)) + self._layer("context", self._context)
        return self._layer("values", self._relu(pooled))

    def beliefs(self) -> Tensor:
        """Return the logit that each secret is true, as [secrets, rivals, items, games]."""
        pairs = self._layer("pairs_beliefs", self._pairs)
        pairs += self._layer("items_beliefs", self._items)[:, None]
        return self._layer("beliefs", self._relu(pairs))

    def _by_item(self, name: str) -> Tensor:
        return self._layer(name, self._items).reshape(-1, self._items.shape[-1])

    def _layer(self, name: str, x: Tensor) -> Tensor:
        return (self._weights[name] @ x.reshape(len(x), -1)).reshape(-1, *x.shape[1:])

    def _relu(self, x: Tensor) -> Tensor:
        rows = x.reshape(len(x), -1)
        np.maximum(rows, np.zeros_like(rows[0]), out=rows)  # with a plain 0 it is 4 times slower
        return x


def shapes(x: Inputs, outputs: int, secrets: int) -> dict[str, tuple[int, int]]:
    """Return the shape of each layer's weights. A constant input takes the place of biases."""
    layers = {
        "rivals": (_PAIR, len(x.rivals)),
        "pairs": (_PAIR, len(x.pairs)),
        "rivals_pairs": (_PAIR, _PAIR),
        "game": (_CONTEXT, len(x.game)),
        "rivals_game": (_CONTEXT, _PAIR),
        "items": (_ITEM, len(x.items)),
        "pairs_items": (_ITEM, _PAIR),
        "game_items": (_ITEM, _CONTEXT),
        "policy": (outputs, _ITEM),
        "imitation": (outputs, _ITEM),
        "pool": (_CONTEXT, _ITEM),
        "context": (_CONTEXT, _CONTEXT),
        "values": (2, _CONTEXT),
        "pairs_beliefs": (_PAIR, _PAIR),
        "items_beliefs": (_PAIR, _ITEM),
        "beliefs": (secrets, _PAIR),
    }
    for n in range(_BLOCKS):
        layers[f"pool{n}"], layers[f"context{n}"] = (_CONTEXT, _ITEM), (_CONTEXT, _CONTEXT)
        layers[f"spread{n}"] = (_ITEM, _CONTEXT)
        layers[f"inner{n}"] = layers[f"outer{n}"] = (_ITEM, _ITEM)
    return layers


def stack(shape: tuple[int, ...], *features: Any) -> Array:
    """Stack features as [features, *shape] float32. One with an extra axis counts as several."""
    counts = [len(f) if getattr(f, "ndim", 0) > len(shape) else 1 for f in features]
    out, at = np.empty((sum(counts), *shape), np.float32), 0
    for feature, count in zip(features, counts, strict=True):
        out[at : at + count] = feature
        at += count
    return out


def games_last(field: Array) -> Array:
    """Convert a field of a `Seen` to float32, with its axes reversed."""
    return np.ascontiguousarray(field.T, np.float32)


def load(path: Path) -> Weights:
    # numpy would leave a damaged file open.
    with path.open("rb") as stream, np.load(stream, allow_pickle=False) as file:
        if file["version"] != VERSION:
            raise ValueError(f"{path} is not of version {VERSION}.")
        return {name: file[name].astype(np.float32) for name in file if name != "version"}


def save(path: Path, weights: Weights) -> None:
    halves: dict[str, Any] = {name: np.asarray(w, np.float16) for name, w in weights.items()}
    np.savez_compressed(path, version=VERSION, **halves)
