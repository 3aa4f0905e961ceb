"""This module updates the network by proximal policy optimisation."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from vabanque_client.bots.strategies.course import UNASKED, Course
from vabanque_client.bots.strategies.network import HEADS, Weights

from .samples import Samples, thinned
from .tensors import CHUNK, PRECISION, TorchForward

_CLIP = 0.2
_WARM_UP = 30  # steps over which the learning rate rises
_AVERAGED = 0.08  # about the share of the passes so far that the average spans
_DECAY = 0.02  # of the weights
# The weight of each loss in the total: to play well, and to copy the moves of the samples.
PLAYING = {"policy": 1, "value": 0.5, "win": 0.2, "imitation": 0.1, "beliefs": 0.5}
COPYING = {"copy": 1, "value": 0.05, "win": 0.02, "imitation": 1, "beliefs": 0.1}


class Schedule(NamedTuple):
    """A schedule sets the learning rate and the entropy bonus, at a run's start and at its end."""

    rate: tuple[float, float]  # of learning
    entropy: tuple[float, float]  # the weight of its bonus
    chunks: int  # in a minibatch

    def after(self, share: float) -> "Schedule":
        """Return what is left of this schedule once `share` of it is over."""
        rate, entropy = ((a + share * (b - a), b) for a, b in (self.rate, self.entropy))
        return Schedule(rate, entropy, self.chunks)


class Learner:
    """A learner holds the weights under training. Adam updates the heads, and Muon the rest.

    `average` is a running average of the latest weights. It has less of their noise.
    """

    def __init__(
        self, weights: Weights, schedule: Schedule, aims: Mapping[str, float] = PLAYING
    ) -> None:
        self._schedule, self._aims, self._steps = schedule, aims, 0
        self._weights = {name: torch.tensor(w, requires_grad=True) for name, w in weights.items()}
        heads = [w for name, w in self._weights.items() if name in HEADS]
        body = [w for name, w in self._weights.items() if name not in HEADS]
        self.average, self._passes = {name: w.copy() for name, w in weights.items()}, 0
        self._optimisers = (
            torch.optim.Adam(heads, fused=True),
            torch.optim.Muon(body, weight_decay=_DECAY, adjust_lr_fn="match_rms_adamw"),
        )

    @property
    def weights(self) -> Weights:
        return {name: w.detach().numpy() for name, w in self._weights.items()}

    def update(self, course: Course, tables: Sequence[Samples], done: float) -> dict[str, float]:
        """Make one pass over each table's samples. `done` is the share of the run that is over."""
        spread = float(np.concatenate([own.advantage[own.learns] for own in tables]).std())
        chunks = [chunk for own in tables for chunk in thinned(own, CHUNK, course.rng)]
        (rate, _), (entropy, _), size = self._schedule.after(done)
        aims, figures = {**self._aims, "entropy": -entropy}, []
        order = course.rng.permutation(len(chunks))
        for minibatch in np.array_split(order, max(1, len(chunks) // size)):
            rounded = {
                n: w.detach().to(PRECISION).requires_grad_() for n, w in self._weights.items()
            }
            for index in minibatch:
                losses = _losses(course, rounded, chunks[index], spread)
                total: Any = sum(weight * losses[name] for name, weight in aims.items())
                total.backward()
                figures.append([loss.item() for loss in losses.values()])
            self._step(rounded, rate)
        self._passes += 1
        for name, latest in self.weights.items():
            self.average[name] += (latest - self.average[name]) / max(1, _AVERAGED * self._passes)
        return dict(zip(losses, np.mean(figures, axis=0).tolist(), strict=True))

    def _step(self, rounded: Weights, rate: float) -> None:
        """Move the weights by the gradients of their rounded copies."""
        for name, weights in self._weights.items():
            weights.grad = rounded[name].grad.float()
        self._steps += 1
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(1, self._steps / _WARM_UP)
            optimiser.step()


def _losses(course: Course, weights: Weights, samples: Samples, spread: float) -> dict[str, Any]:
    model, tensor, seen = course.model, torch.from_numpy, samples.seen
    forward = TorchForward(weights, model.inputs(seen))
    outputs = tensor(model.outputs(seen)).expand(-1, len(samples.mask))
    barred, action = tensor(~samples.mask.T.copy()), tensor(samples.action)[None]
    every, learns = tensor(samples.weight), tensor(samples.weight * samples.learns)
    every, learns = every / every.sum(), learns / learns.sum()

    def log_odds(rows: Any) -> Any:
        return rows.gather(0, outputs).masked_fill(barred, -1e4).log_softmax(0)

    policy, advantage = log_odds(forward.policy()), tensor(samples.advantage) / spread
    advantage = advantage - advantage @ learns
    ratio = policy.gather(0, action)[0].exp() / tensor(samples.chance).clamp(min=1e-8)
    gain = torch.minimum(ratio * advantage, ratio.clamp(1 - _CLIP, 1 + _CLIP) * advantage)
    payoff, win = forward.values()
    secrets = course.secrets(seen, samples.others)
    asked = np.nonzero(secrets != UNASKED)
    beliefs = forward.beliefs().movedim(-1, 0)[tuple(map(tensor, asked))]
    truth, of_secret = tensor(secrets[asked].astype(np.float32)), every[tensor(asked[0])]
    return {
        "policy": -gain @ learns,
        "copy": -policy.gather(0, action)[0] @ learns,
        "entropy": -(policy.exp() * policy).sum(0) @ (learns * tensor(course.doubt(seen))),
        "value": ((payoff - tensor(samples.payoff)) / spread).square() @ learns,
        "win": cross_entropy(win, tensor(samples.win), reduction="none") @ learns,
        "imitation": -log_odds(forward.imitation()).gather(0, action)[0] @ every,
        "beliefs": cross_entropy(beliefs, truth, reduction="none") @ (of_secret / of_secret.sum()),
    }
