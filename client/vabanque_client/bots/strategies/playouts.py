"""This module runs Monte Carlo playouts, in which a small network plays on from each move."""

import hashlib
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.games.base import Knowledge, Move

from ...engine import ENGINES
from ...engine.base import Engine, is_forced
from ...engine.layout import Array
from ..api import Turn
from . import network
from .model import Model, draw, logits_of, sigmoid, softmax
from .network import Forward

_weights = cache(network.load)
_FIXED_COST = 3  # what a move costs beside the network's items, counted in items


class Values(NamedTuple):
    """These are the results of playouts, as [candidates, imagined positions]."""

    payoffs: Array
    chances: Array  # of winning the game


class Playouts:
    """This simulator tries each of one turn's candidates in the same imagined positions.

    `root` is the turn as a game with only its seat's secrets. Randomness comes from `turn.rng`.
    """

    def __init__(self, model: Model, turn: Turn[Any, Any]) -> None:
        setup = Setup(GAMES[turn.game], turn.players, dict(turn.options))
        known = Knowledge(turn.options, turn.seat, turn.view, turn.private, turn.events)
        rng = np.random.default_rng(turn.rng.getrandbits(128))
        self.model, self.turn, self.seat = model, turn, turn.seat
        self.root = ENGINES[turn.game].known_to(setup, known, rng)
        inputs = model.inputs(self.root.seen())
        self.forward, self._items = Forward(_weights(model.weights), inputs), inputs.items.shape[1]

    def reseed(self, purpose: str) -> None:
        """Draw from now on from a stream that depends only on `purpose` and what the seat knows."""
        known = b"".join(part.tobytes() for part in self.root.seen())
        digest = hashlib.sha256(known + ascii(purpose).encode()).digest()
        self.root.rng = np.random.default_rng(int.from_bytes(digest))

    @property
    def cost(self) -> int:
        """Roughly the work of one playout to the horizon: its moves, times the size of each."""
        moves = max(self.model.horizon(self.root) - self.root.step, self.turn.players)
        return int(moves * (self._items + _FIXED_COST))

    def actions_of(self, moves: Sequence[Move]) -> Array:
        return np.array([self.root.moves.index(move) for move in moves])

    @cached_property
    def logits(self) -> Array:
        """The policy's logit for each action."""
        rows = self.model.outputs(self.root.seen())[:, 0]
        logits: Array = self.forward.policy()[rows, 0]
        return logits

    @cached_property
    def beliefs(self) -> Array:
        beliefs: Array = self.forward.beliefs()[..., 0]
        return beliefs

    def imagine(self, count: int) -> Engine:
        imagined = self.root.take(np.zeros(count, np.intp))
        self.model.imagine(imagined, self.seat, self.beliefs)
        return imagined

    def to_horizon(self, candidates: Array, count: int) -> Values:
        """Run short playouts, and let the value head estimate the rest."""
        model, root, seat = self.model, self.root, self.seat
        engine, origins = self._begin(candidates, count)
        payoffs, chances = np.zeros((2, len(origins)), np.float32)
        playouts, horizon, round_end = engine.games, model.horizon(root), root.round_end
        while not model.payoff_is_due(engine, round_end):
            round_end = engine.round_end
            is_own, mask = engine.to_move() == seat, engine.mask()
            # The network values a position for the seat to move, so a playout ends on our turn.
            if engine.step >= horizon and is_own.any() and not is_forced(mask):
                inputs = model.inputs(engine.seen(np.flatnonzero(is_own)))
                payoff, win = Forward(_weights(model.weights), inputs).values()
                payoffs[playouts[is_own]], chances[playouts[is_own]] = payoff, sigmoid(win)
                if is_own.all():
                    break
                others = np.flatnonzero(~is_own)
                engine, playouts, mask = engine.take(others), playouts[others], mask[others]
            engine.play(self._choose(engine, mask, origins[playouts], count))
        else:
            payoffs[playouts] = model.payoffs(engine)[:, seat] - model.payoffs(root)[0, seat]
            chances[playouts] = model.chances(engine)[:, seat]
        return Values(payoffs.reshape(-1, count), chances.reshape(-1, count))

    def to_round_end(self, candidates: Array, count: int, by_habit: bool) -> Engine:
        """Play `count` games for each candidate to the round's end, and return them.

        With `by_habit` the seat plays on as its habits suggest, like its rivals.
        """
        engine, origins = self._begin(candidates, count)
        while engine.step < self.root.round_end:
            engine.play(self._choose(engine, engine.mask(), origins, count, by_habit))
        return engine

    def _begin(self, candidates: Array, count: int) -> tuple[Engine, Array]:
        """Return the games after each candidate, and each game's imagined position."""
        origins = np.tile(np.arange(count), len(candidates))
        engine = self.imagine(count).take(origins)
        engine.play(np.repeat(candidates, count))
        return engine, origins

    def _choose(
        self, engine: Engine, mask: Array, origins: Array, count: int, by_habit: bool = False
    ) -> Array:
        """Choose an action in each game. Games from one position share their random numbers."""
        model = self.model
        if is_forced(mask):
            forced: Array = mask.argmax(axis=1)
            return forced
        seen, by_policy = engine.seen(), (engine.to_move() == self.seat) & (not by_habit)
        forward = Forward(_weights(model.playout_weights), model.inputs(seen))
        luck = self.root.rng.random((2, count))[:, origins]
        rows = np.where(by_policy, forward.policy() / model.temperature, forward.imitation())
        logits = logits_of(rows, model.outputs(seen), model.choices(seen, mask, luck[0]))
        return draw(softmax(logits), luck[1])
