"""This module implements the expert's network, for any game and table size.

A game is cut into *items* that the rules treat alike: tables, or colours. All items share their
weights, and so do all rivals. The games are the last axis of every array.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...engine.layout import Array

VERSION = 2  # of a weights file. Version 1 is the same, with two blocks that do not read rivals
HEADS = ("policy", "imitation", "values", "beliefs")  # the last layers

Tensor = Any  # of numpy or of torch
Weights = Mapping[str, Tensor]


class Widths(NamedTuple):
    """These numbers give a network's size. A forward pass takes them from the weights."""

    pair: int  # the features of a rival, and of a rival at an item
    item: int
    context: int  # the features of the game as a whole
    blocks: int
    reads_rivals: bool  # whether it weighs each rival's items against each other


class Inputs(NamedTuple):
    """These are the four blocks of the network's input, all derived from a `Seen`."""

    game: Tensor  # [features, games]
    rivals: Tensor  # [features, rivals, games]
    items: Tensor  # [features, items, games]
    pairs: Tensor  # [features, rivals, items, games]


class Forward:
    """This is one forward pass of the network. Each head is computed on demand.

    The trainer replaces `_head`, `_layer` and `_relu` with torch's.
    """

    def __init__(self, weights: Weights, x: Inputs) -> None:
        self._weights = weights
        layer, relu, mean = self._layer, self._relu, self._mean
        rivals = relu(layer("rivals", x.rivals))
        pairs = layer("pairs", x.pairs)
        pairs += layer("rivals_pairs", rivals)[:, :, None]
        pairs = relu(pairs)
        context = relu(layer("game", x.game) + layer("rivals_game", mean(rivals, 1)))
        items = layer("items", x.items)
        items += layer("pairs_items", pairs.sum(1))
        items += layer("game_items", context)[:, None]
        items = relu(items)
        for n in range(sum(name.startswith("outer") for name in weights)):
            pooled = relu(layer(f"pool{n}", mean(items, 1)) + layer(f"context{n}", context))
            context = context + pooled
            inner = layer(f"inner{n}", items)
            inner += layer(f"spread{n}", pooled)[:, None]
            outer = layer(f"outer{n}", relu(inner))
            outer += items
            items = outer
            if n == 0 and "reading" in weights:
                self._reading = self._read_rivals(pairs, items)
                items = layer("reading_items", self._reading.sum(1)) + items
        self._pairs, self._items, self._context = pairs, items, context

    def policy(self) -> Tensor:
        """Return the logits of the expert's own move, as [outputs * items, games]."""
        return self._by_item("policy")

    def imitation(self) -> Tensor:
        """Return the logits of the move that a player with this seat's habits would make."""
        return self._by_item("imitation")

    def values(self) -> Tensor:
        """Return the expected payoff and the logit of winning, as [2, games]."""
        pooled = self._layer("pool", self._mean(self._items, 1))
        pooled += self._layer("context", self._context)
        return self._head("values", self._relu(pooled))

    def beliefs(self) -> Tensor:
        """Return the logit that each secret is true, as [secrets, rivals, items, games]."""
        pairs = self._layer("pairs_beliefs", self._pairs)
        pairs += self._layer("items_beliefs", self._items)[:, None]
        if "reading" in self._weights:
            pairs += self._layer("reading_beliefs", self._reading)
        return self._head("beliefs", self._relu(pairs))

    def _read_rivals(self, pairs: Tensor, items: Tensor) -> Tensor:
        """Set each of a rival's items against its others: it can go to only one, for instance."""
        views = self._layer("pairs_views", pairs)
        views += self._layer("items_views", items)[:, None]
        views = self._relu(views)
        reading = self._layer("reading", views)
        reading += self._layer("views_reading", self._mean(views, 2))[:, :, None]
        return self._relu(reading)

    def _by_item(self, name: str) -> Tensor:
        rows = self._head(name, self._items)
        return rows.reshape(-1, rows.shape[-1])

    def _head(self, name: str, x: Tensor) -> Tensor:
        return self._layer(name, x)

    def _layer(self, name: str, x: Tensor) -> Tensor:
        return (self._weights[name] @ x.reshape(len(x), -1)).reshape(-1, *x.shape[1:])

    def _mean(self, x: Tensor, axis: int) -> Tensor:
        return x.sum(axis) * (1 / x.shape[axis])  # torch's own mean takes three times as long

    def _relu(self, x: Tensor) -> Tensor:
        rows = x.reshape(len(x), -1)
        np.maximum(rows, np.zeros_like(rows[0]), out=rows)  # with a plain 0 it is 4 times slower
        return x


def shapes(x: Inputs, outputs: int, secrets: int, widths: Widths) -> dict[str, tuple[int, int]]:
    """Return the shape of each layer's weights. A constant input takes the place of biases."""
    pair, item, context, blocks, reads_rivals = widths
    layers = {
        "rivals": (pair, len(x.rivals)),
        "pairs": (pair, len(x.pairs)),
        "rivals_pairs": (pair, pair),
        "game": (context, len(x.game)),
        "rivals_game": (context, pair),
        "items": (item, len(x.items)),
        "pairs_items": (item, pair),
        "game_items": (item, context),
        "policy": (outputs, item),
        "imitation": (outputs, item),
        "pool": (context, item),
        "context": (context, context),
        "values": (2, context),
        "pairs_beliefs": (pair, pair),
        "items_beliefs": (pair, item),
        "beliefs": (secrets, pair),
    }
    for n in range(blocks):
        layers[f"pool{n}"], layers[f"context{n}"] = (context, item), (context, context)
        layers[f"spread{n}"] = (item, context)
        layers[f"inner{n}"] = layers[f"outer{n}"] = (item, item)
    if reads_rivals:
        square = ("pairs_views", "reading", "views_reading", "reading_beliefs")
        layers |= dict.fromkeys(square, (pair, pair))
        layers["items_views"], layers["reading_items"] = (pair, item), (item, pair)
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
        if file["version"] > VERSION:
            raise ValueError(f"{path} is of a version after {VERSION}.")
        return {name: file[name].astype(np.float32) for name in file if name != "version"}


def save(path: Path, weights: Weights) -> None:
    halves: dict[str, Any] = {name: np.asarray(w, np.float16) for name, w in weights.items()}
    np.savez_compressed(path, version=VERSION, **halves)
