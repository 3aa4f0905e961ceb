"""Plays whole games with the network, and turns them into samples to learn from."""

from typing import NamedTuple

import numpy as np

from vabanque_client.bots.strategies.model import Model, draw, logits_of, softmax
from vabanque_client.bots.strategies.network import Forward, Weights
from vabanque_client.engine import ENGINES
from vabanque_client.engine.base import Engine, is_forced
from vabanque_client.engine.layout import Array
from vabanque_client.engine.state import Seen
from vabanque_protocol.games import Setup

from .course import Course, Rival

_LAMBDA = 0.7  # over a seat's own turns
_IMITATED = 0.15  # the share of the rivals' moves that are kept, for the imitation head


class Lineups(NamedTuple):
    """Who sits where."""

    learns: Array  # [seats, games]: whether the network does, and not the rival
    styles: Array  # [traits, seats, games]
    rival: Rival
    is_penalised: bool = True  # whether the learner pays the course's penalties


class Samples(NamedTuple):
    """Moves, one a row."""

    common: Array
    secret: Array
    seats: Array
    mask: Array
    action: Array
    secrets: Array
    learns: Array  # false for a rival's move, for which the fields below are 0
    chance: Array  # that the policy gave the action
    advantage: Array
    payoff: Array  # the value head's target
    win: Array

    def take(self, rows: Array) -> "Samples":
        return Samples(*(field.take(rows, axis=0) for field in self))

    @property
    def seen(self) -> Seen:
        return Seen(self.common, self.secret, self.seats)


class _Step(NamedTuple):
    """One step's samples. The learner's rows come first."""

    samples: Samples
    where: tuple[Array, Array]  # the learner's seats and games
    values: Array


def mixed_lineups(course: Course, players: int, games: int) -> Lineups:
    """Tables of the learner alone, of one learner against one style, and of anyone."""
    rng, kind = course.rng, course.rng.random(games)
    is_alone, is_mixed = kind < 0.4, kind > 0.85
    learns = is_alone | _one_seat(players, games) | is_mixed & (rng.random((players, games)) < 0.4)
    styles = rng.random((course.traits, players, games), np.float32)
    return Lineups(learns, np.where(is_mixed, styles, styles[:, :1]), course.scripted)


def lineups_against(rival: Rival, course: Course, players: int, games: int) -> Lineups:
    styles = course.rng.random((course.traits, 1, games), np.float32)
    return Lineups(_one_seat(players, games), styles.repeat(players, axis=1), rival, False)


def _one_seat(players: int, games: int) -> Array:
    seated: Array = np.arange(players)[:, None] == np.arange(games) % players
    return seated


def frozen(model: Model, weights: Weights, rng: np.random.Generator) -> Rival:
    """The bare policy, as the expert plays it."""

    def choose(seen: Seen, mask: Array, style: Array) -> Array:
        policy = Forward(weights, model.inputs(seen)).policy()
        logits = logits_of(
            policy, model.outputs(seen), model.choices(seen, mask, rng.random(len(mask)))
        )
        return draw(softmax(logits / model.temperature), rng.random(len(mask)))

    return choose


def play(course: Course, weights: Weights, setup: Setup, lineups: Lineups) -> tuple[Samples, Array]:
    """The samples, and each seat's share of the win, as [seats, games]."""
    model = course.model
    engine = ENGINES[setup.game.name].start(setup, lineups.learns.shape[1], course.rng)
    steps: list[_Step] = []
    unpaid, before = 0, model.payoffs(engine)
    while not engine.is_over:
        round_end, mask = engine.round_end, engine.mask()
        if is_forced(mask):
            engine.play(mask.argmax(axis=1))
        else:
            steps.append(_move(course, weights, engine, mask, lineups))
        if model.payoff_is_due(engine, round_end):
            after = model.payoffs(engine)
            _credit(steps[unpaid:], (after - before).T)
            unpaid, before = len(steps), after
    shares = engine.shares().T
    for samples, where, values in steps:
        samples.win[: len(values)] = shares[where]
    fields = zip(*(step.samples for step in steps), strict=True)
    return Samples(*map(np.concatenate, fields)), shares


def _move(course: Course, weights: Weights, engine: Engine, mask: Array, lineups: Lineups) -> _Step:
    model, rng, movers = course.model, course.rng, engine.to_move()
    learns = lineups.learns[movers, engine.games]
    own, others = np.flatnonzero(learns), np.flatnonzero(~learns)
    actions = np.empty(len(mask), np.intp)
    if len(others):
        styles = lineups.styles[:, movers[others], others]
        actions[others] = lineups.rival(engine.seen(others), mask[others], styles)
    rows = np.concatenate([own, others[rng.random(len(others)) < _IMITATED]])
    chance, advantage, payoff, win = np.zeros((4, len(rows)), np.float32)
    values = np.zeros(0, np.float32)
    if len(own):
        seen = engine.seen(own)
        forward = Forward(weights, model.inputs(seen))
        mask[own] = model.choices(seen, mask[own], rng.random(len(own)))
        odds = softmax(logits_of(forward.policy(), model.outputs(seen), mask[own]))
        actions[own], values = draw(odds, rng.random(len(own))), forward.values()[0]
        chance[: len(own)] = odds[np.arange(len(own)), actions[own]]
        if lineups.is_penalised:
            company = np.where(lineups.learns[:, own].all(axis=0), -1, lineups.styles[0, 0, own])
            advantage[: len(own)] = -course.penalties(seen, actions[own], company)
    seen, players = engine.seen(rows), engine.setup.players
    rivals = (movers[rows, None] + np.arange(1, players)) % players
    secrets = course.secrets(seen, engine.state.secret.take(rivals * len(mask) + rows[:, None]))
    samples = Samples(
        *seen, mask[rows], actions[rows], secrets, learns[rows], chance, advantage, payoff, win
    )
    engine.play(actions)
    return _Step(samples, (movers[own], own), values)


def _credit(steps: list[_Step], payoffs: Array) -> None:
    """Generalised advantage estimation, from the last move back."""
    targets = payoffs.copy()
    for samples, where, values in reversed(steps):
        target = targets[where]
        samples.payoff[: len(values)] = target
        samples.advantage[: len(values)] += target - values
        targets[where] = values + _LAMBDA * (target - values)
