"""A Riffifi bot that plays by a small network. train.py, beside it, makes the weights."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vabanque import Move, Turn
from vabanque.env import action_mask, fields_of, move_of, observe

Array = NDArray[Any]

WEIGHTS = Path(__file__).with_name("weights.npz")


def features(observations: Array) -> Array:
    """Return [games * 5 colours, inputs]. One network serves all colours, as they are alike."""
    fields = fields_of("riffifi", observations)
    seats, hand = fields["seats"], fields["hand"]
    parts = [
        hand,
        (fields["played"] == 0) - hand,  # the cards that rivals may hold
        fields["face_up"][..., None] * 8 > np.arange(8),
        fields["supply"][..., None],
        seats["loot"].swapaxes(1, 2),
        seats["face_up"].swapaxes(1, 2),
        np.broadcast_to(seats["hand_size"][:, None], (len(hand), 5, 5)),
    ]
    return np.concatenate(parts, axis=2, dtype=np.float32).reshape(len(hand) * 5, -1)


def forward(weights: dict[str, Array], inputs: Array, rows: int = 5) -> tuple[Array, Array, Array]:
    """Return the hidden layer, a logit for each action, and the seat's expected margin."""
    hidden = np.maximum(inputs @ weights["hidden"] + weights["bias"], 0)
    logits = (hidden @ weights["policy"]).reshape(len(inputs) // rows, -1)
    return hidden, logits, (hidden @ weights["value"]).reshape(-1, rows).sum(axis=1)


class Learner:
    """A bot that plays the legal card with the network's highest logit."""

    def __init__(self) -> None:
        if not WEIGHTS.exists():
            raise SystemExit(f"There is no {WEIGHTS} yet. Run train.py first.")
        with np.load(WEIGHTS) as saved:
            self.weights = dict(saved)

    def __call__(self, observations: Array, masks: Array) -> Array:
        """Choose an action in each of many games, as the `rivals` of a `Batch` do."""
        _, logits, _ = forward(self.weights, features(observations))
        actions: Array = np.where(masks, logits, -np.inf).argmax(axis=1)
        return actions

    def move(self, turn: Turn[Any, Any]) -> Move:
        return move_of("riffifi", self(observe(turn)[None], action_mask(turn)[None])[0])
