"""The expert's search corrects the policy by playouts and spends them on close calls."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...engine.layout import Array
from .budget import Budget
from .playouts import Values

# The weight of a payoff beside the logits, and the positions at which half of it applies.
_TRUST, _HALF_TRUST = 250, 60
_PRIOR_SPREAD = 0.1  # the spread of payoffs that is assumed while there are few positions
_OUT_OF_REACH = 2.5  # an action is dropped once even its best score would be this far behind
_FLOOR = 12  # no logit counts as further behind, so that playouts can overrule any


class SearchResult(NamedTuple):
    """This holds the search's findings. All but `alive` have one entry for each action."""

    scores: Array  # logits, or -inf for an action that was dropped
    chances: Array  # of winning
    samples: Array  # the imagined positions in which it was tried
    alive: Array  # the indexes of the actions that the playouts could not tell from the best


def search(
    logits: Array, play_out: Callable[[Array, int], Values], budget: Budget, first: int
) -> SearchResult:
    """Score the actions by playouts, and drop each one as soon as it falls too far behind.

    `play_out` takes indexes into `logits`, and the number of positions to imagine.

    Every action is tried in the `first` positions.
    """
    prior, alive = np.maximum(logits, logits.max() - _FLOOR), np.arange(len(logits))
    result = SearchResult(logits, np.zeros(len(logits)), np.zeros(len(logits), int), alive)
    payoffs = chances = np.zeros((len(logits), 0))
    for playouts in budget.batches(first=first * len(logits)):
        if playouts < len(alive):
            break
        batch = play_out(alive, playouts // len(alive))
        payoffs, chances = np.hstack([payoffs, batch.payoffs]), np.hstack([chances, batch.chances])
        count, means = payoffs.shape[1], payoffs.mean(axis=1)
        trust = _TRUST * count / (count + _HALF_TRUST)
        scores = prior[alive] + trust * means
        best = scores.argmax()

        result = result._replace(scores=np.full(len(logits), -np.inf))
        result.scores[alive], result.samples[alive] = scores, count
        result.chances[alive] = chances.mean(axis=1)

        variance = (payoffs - payoffs[best]).var(axis=1) + _PRIOR_SPREAD**2 / count
        hopes = prior[alive] + _TRUST * (means + np.sqrt(variance / count))
        kept = hopes > prior[alive[best]] + _TRUST * means[best] - _OUT_OF_REACH
        alive, payoffs, chances = alive[kept], payoffs[kept], chances[kept]
        if len(alive) == 1:
            break
    return result._replace(alive=alive)
