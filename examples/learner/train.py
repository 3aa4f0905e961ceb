"""Trains bot.py by self-play, with an actor-critic in plain numpy."""

import argparse
from collections.abc import Callable
from typing import Any

import numpy as np
from bot import WEIGHTS, Array, Learner, features, forward
from tqdm import trange

from vabanque import evaluate
from vabanque.env import Batch

TABLES, HIDDEN, RATE, ENTROPY = 64, 64, 0.005, 0.01


def play_round(batch: Batch, weights: dict[str, Array], rng: np.random.Generator) -> list[Array]:
    """Play one round of self-play at every table. Each returned array has a row for each move."""
    steps, done = [], np.zeros(1, bool)
    while not done.any():
        inputs = features(batch.observation)
        hidden, logits, values = forward(weights, inputs)
        logits = np.where(batch.mask, logits, -1e9)
        actions = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)  # samples the softmax
        steps.append((inputs, hidden, logits, values, actions, batch.to_move))
        _, done = batch.step(actions)
    *parts, seats = map(np.concatenate, zip(*steps, strict=True))
    margins = (batch.final_scores - batch.final_scores.mean(axis=1, keepdims=True)) / 10
    return [*parts, margins[np.arange(len(seats)) % TABLES, seats].astype(np.float32)]


def gradients(weights: dict[str, Array], played: list[Array]) -> dict[str, Array]:
    """Return the gradients that favour moves which beat the value estimate, and improve it."""
    inputs, hidden, logits, values, actions, margins = played
    logs = logits - logits.max(axis=1, keepdims=True)
    logs -= np.log(np.exp(logs).sum(axis=1, keepdims=True))
    chances, surprise = np.exp(logs), (margins - values)[:, None]
    to_logits = surprise * ((actions[:, None] == np.arange(logits.shape[1])) - chances)
    to_logits -= ENTROPY * chances * (logs - (chances * logs).sum(axis=1, keepdims=True))
    rows = len(inputs) // len(logits)
    to_policy, to_value = to_logits.reshape(len(inputs), -1), surprise.repeat(rows, axis=0) / rows
    to_hidden = (to_policy @ weights["policy"].T + to_value * weights["value"].T) * (hidden > 0)
    return {
        "hidden": inputs.T @ to_hidden,
        "bias": to_hidden.sum(axis=0),
        "policy": hidden.T @ to_policy,
        "value": hidden.T @ to_value,
    }


def learn(
    play: Callable[[dict[str, Array]], list[Array]],
    sizes: tuple[int, int],
    updates: int,
    rng: np.random.Generator,
) -> dict[str, Array]:
    """Train a new network on the rounds that `play` gives. `sizes` is a row's inputs and logits."""
    outputs = {"policy": (HIDDEN, sizes[1]), "value": (HIDDEN, 1)}
    shapes = {"hidden": (sizes[0], HIDDEN), "bias": (1, HIDDEN), **outputs}
    weights = {name: rng.standard_normal(shape, np.float32) / 10 for name, shape in shapes.items()}
    squares: dict[str, Array] = {}
    for update in trange(updates, desc="Training", unit="update"):
        for name, gradient in gradients(weights, play(weights)).items():
            squares[name] = 0.99 * squares.get(name, gradient**2) + 0.01 * gradient**2  # RMSProp
            weights[name] += RATE * (1 - update / updates) * gradient / np.sqrt(squares[name] + 1)
    return weights


def train(updates: int, seed: int) -> dict[str, Array]:
    batch = Batch("riffifi", TABLES, options={"rounds": 1}, seed=seed)
    rng, inputs = np.random.default_rng(seed), features(batch.observation).shape[1]
    return learn(lambda weights: play_round(batch, weights, rng), (inputs, 8), updates, rng)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=1500, help="each is a round at every table")
    parser.add_argument("--games", type=int, default=400, help="against steady, at the end")
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    if min(flags.updates, flags.games) < 1 or flags.seed < 0:
        parser.error("--updates and --games must be 1 or more, and --seed 0 or more")
    trained: dict[str, Any] = train(flags.updates, flags.seed)
    np.savez(WEIGHTS, **trained)
    print(f"Saved {WEIGHTS}.")
    result = evaluate("riffifi", Learner(), "steady", games=flags.games, seed=flags.seed)
    print(
        f"Against three steady bots it wins {result.share:.0%} "
        f"({result.low:.0%} to {result.high:.0%}). An even share is 25%."
    )
