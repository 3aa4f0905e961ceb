"""This module builds the network in torch, and updates it by proximal policy optimisation."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from vabanque_client.bots.strategies.course import UNASKED, Course
from vabanque_client.bots.strategies.network import Forward, Inputs, Weights

from .rollout import Samples

_MINIBATCH = 1024
_CLIP = 0.2
# The weight of each loss in the total.
_WEIGHTS = {"policy": 1, "value": 0.25, "win": 0.2, "imitation": 0.1, "beliefs": 0.5}
_HEADS = ("policy", "imitation", "values", "beliefs")


class Schedule(NamedTuple):
    """A schedule sets the learning rate and the entropy bonus, at a run's start and at its end."""

    rate: tuple[float, float]  # of learning
    entropy: tuple[float, float]  # the weight of its bonus


def first_weights(shapes: Mapping[str, tuple[int, int]], rng: np.random.Generator) -> Weights:
    def scale(name: str) -> float:
        return 0.1 if name in _HEADS else 0.5 if "_" in name or name.startswith("outer") else 1

    return {
        name: rng.standard_normal(shape, np.float32) * scale(name) / shape[1] ** 0.5
        for name, shape in shapes.items()
    }


class _Layer(torch.autograd.Function):  # type: ignore[misc, unused-ignore]  # CI has no torch
    """This multiplies matrices by numpy, which at these shapes is up to twice as fast as torch."""

    @staticmethod
    def forward(context: Any, weights: Any, x: Any) -> Any:
        context.save_for_backward(weights, x)
        product = weights.numpy() @ x.numpy().reshape(len(x), -1)
        return torch.from_numpy(product.reshape(-1, *x.shape[1:]))

    @staticmethod
    def backward(context: Any, gradient: Any) -> Any:
        weights, x = (saved.numpy() for saved in context.saved_tensors)
        rows = gradient.contiguous().numpy().reshape(len(weights), -1)
        for_weights = torch.from_numpy(rows @ x.reshape(len(x), -1).T)
        if not context.needs_input_grad[1]:
            return for_weights, None
        return for_weights, torch.from_numpy((weights.T @ rows).reshape(x.shape))


class _Forward(Forward):
    """This forward pass records gradients."""

    def _layer(self, name: str, x: Any) -> Any:
        return _Layer.apply(self._weights[name], x)

    def _relu(self, x: Any) -> Any:
        return x.relu_()


class Learner:
    """A learner holds the weights under training, and updates them with Adam."""

    def __init__(self, weights: Weights, schedule: Schedule) -> None:
        self._schedule = schedule
        self._weights = {name: torch.tensor(w, requires_grad=True) for name, w in weights.items()}
        self._adam = torch.optim.Adam(self._weights.values(), fused=True)

    @property
    def weights(self) -> Weights:
        return {name: w.detach().numpy() for name, w in self._weights.items()}

    def update(self, course: Course, batches: Sequence[Samples], done: float) -> dict[str, float]:
        """Make one pass over the samples. `done` is the share of the training that is over."""
        minibatches = [
            (samples, rows)
            for samples in batches
            for order in [course.rng.permutation(len(samples.action))]
            for rows in np.array_split(order, max(1, len(order) // _MINIBATCH))
        ]
        spread = np.concatenate([s.advantage[s.learns] for s in batches]).std()
        self._adam.param_groups[0]["lr"] = float(np.interp(done, (0, 1), self._schedule.rate))
        weights = _WEIGHTS | {"entropy": -float(np.interp(done, (0, 1), self._schedule.entropy))}
        figures = []
        for index in course.rng.permutation(len(minibatches)):
            samples, rows = minibatches[index]
            losses = self._losses(course, samples.take(rows), float(spread))
            self._adam.zero_grad()
            torch.stack([weights[name] * loss for name, loss in losses.items()]).sum().backward()
            torch.nn.utils.clip_grad_norm_(self._weights.values(), 2.0, foreach=True)
            self._adam.step()
            figures.append([loss.item() for loss in losses.values()])
        return dict(zip(losses, np.mean(figures, axis=0).tolist(), strict=True))

    def _losses(self, course: Course, samples: Samples, spread: float) -> dict[str, Any]:
        model, tensor = course.model, torch.from_numpy
        forward = _Forward(self._weights, Inputs(*map(tensor, model.inputs(samples.seen))))
        outputs = tensor(model.outputs(samples.seen)).expand(-1, len(samples.mask))
        barred, action = tensor(~samples.mask.T.copy()), tensor(samples.action)[None]
        learns = tensor(samples.learns / np.float32(max(samples.learns.sum(), 1)))

        def log_odds(rows: Any) -> Any:
            return rows.gather(0, outputs).masked_fill(barred, -1e4).log_softmax(0)

        policy, advantage = log_odds(forward.policy()), tensor(samples.advantage) / spread
        advantage = advantage - advantage @ learns
        ratio = policy.gather(0, action)[0].exp() / tensor(samples.chance).clamp(min=1e-8)
        gain = torch.minimum(ratio * advantage, ratio.clamp(1 - _CLIP, 1 + _CLIP) * advantage)
        payoff, win = forward.values()
        secrets = np.moveaxis(samples.secrets, 0, -1).ravel()
        asked = np.flatnonzero(secrets != UNASKED)
        beliefs = forward.beliefs().flatten().index_select(0, tensor(asked))
        truth = tensor(secrets[asked].astype(np.float32))
        return {
            "policy": -gain @ learns,
            "entropy": -(policy.exp() * policy).sum(0) @ learns,
            "value": ((payoff - tensor(samples.payoff)) / spread).square() @ learns,
            "win": cross_entropy(win, tensor(samples.win), reduction="none") @ learns,
            "imitation": -log_odds(forward.imitation()).gather(0, action).mean(),
            "beliefs": cross_entropy(beliefs, truth, reduction="sum") / max(len(asked), 1),
        }
