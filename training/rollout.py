"""In self-play, the network plays whole games, which become samples to learn from."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from vabanque_client.bots.strategies.course import Course, Rival
from vabanque_client.bots.strategies.model import Model, bare_actions, draw, logits_of, softmax
from vabanque_client.bots.strategies.network import Inputs, Weights
from vabanque_client.engine import ENGINES
from vabanque_client.engine.base import Engine, is_forced
from vabanque_client.engine.layout import Array
from vabanque_protocol.games import Setup

from .lineups import MAIN, SCRIPTED, Lineups
from .samples import Samples

# A network gives the rows of its policy, and the payoff that it expects.
Network = Callable[[Inputs], tuple[Array, Array]]

_LAMBDA = 0.7  # over a seat's own turns
_IMITATED = 0.15  # the share of the rivals' moves that are kept, for the imitation head


class Cast(NamedTuple):
    """A cast holds all who may sit at a game, by their numbers in `Lineups`."""

    learners: Sequence[Network]
    rivals: Mapping[int, Rival]


class _Step(NamedTuple):
    """This holds one step's samples. The learner's rows come first."""

    samples: Samples
    where: tuple[Array, Array]  # the learner's seats and games
    values: Array


class _Choices(NamedTuple):
    """These are the moves that one learner chose at one step."""

    games: Array
    chance: Array
    values: Array
    penalties: Array


def frozen(model: Model, weights: Weights, rng: np.random.Generator) -> Rival:
    """Return a rival that plays these weights as the expert does without a search."""
    return lambda seen, mask, style: bare_actions(model, weights, seen, mask, rng)


def play(course: Course, cast: Cast, setup: Setup, lineups: Lineups) -> tuple[list[Samples], Array]:
    """Play the games. Return each learner's samples, and the win shares as [seats, games]."""
    model = course.model
    engine = ENGINES[setup.game.name].start(setup, lineups.players.shape[1], course.rng)
    steps: list[list[_Step]] = []  # by step and learner
    unpaid, before = 0, model.payoffs(engine)
    while not engine.is_over:
        round_end, mask = engine.round_end, engine.mask()
        if is_forced(mask):
            engine.play(mask.argmax(axis=1))
        else:
            steps.append(_move(course, cast, engine, mask, lineups))
        if model.payoff_is_due(engine, round_end):
            after = model.payoffs(engine)
            for own in zip(*steps[unpaid:], strict=True):
                _credit(own, (after - before).T)
            unpaid, before = len(steps), after
    shares = engine.shares().T
    return [_joined(own, shares) for own in zip(*steps, strict=True)], shares


def _joined(steps: Sequence[_Step], shares: Array) -> Samples:
    for samples, where, values in steps:
        samples.win[: len(values)] = shares[where]
    return Samples.join([step.samples for step in steps])


def _move(course: Course, cast: Cast, engine: Engine, mask: Array, lineups: Lineups) -> list[_Step]:
    """Make a move in each game, and narrow `mask` to what each learner chose from."""
    model, rng, movers = course.model, course.rng, engine.to_move()
    players, actions = lineups.players[movers, engine.games], np.empty(len(mask), np.intp)
    if len(games := np.flatnonzero(lineups.gambits[movers, engine.games])):
        mask[games] = course.gambit(engine.seen(games), mask[games])
    for number, rival in cast.rivals.items():
        if len(games := np.flatnonzero(players == number)):
            styles = lineups.styles[:, movers[games], games]
            actions[games] = rival(engine.seen(games), mask[games], np.ascontiguousarray(styles))
    made = []
    for index, network in enumerate(cast.learners):
        games = np.flatnonzero(players == index)
        choices = _Choices(games, *np.zeros((3, len(games)), np.float32))
        made.append(choices)
        if not len(games):
            continue
        seen = engine.seen(games)
        policy, choices.values[:] = network(model.inputs(seen))
        mask[games] = model.choices(seen, mask[games], rng.random(len(games)))
        odds = softmax(logits_of(policy, model.outputs(seen), mask[games]))
        actions[games] = draw(odds, rng.random(len(games)))
        choices.chance[:] = odds[np.arange(len(games)), actions[games]]
        if lineups.is_penalised and index == MAIN:
            has_rivals = (lineups.players[:, games] == SCRIPTED).any(axis=0)
            company = np.where(has_rivals, lineups.styles[0, 0, games], -1)
            choices.penalties[:] = course.penalties(seen, actions[games], company)
    others = np.flatnonzero((players != MAIN) & (rng.random(len(mask)) < _IMITATED))
    steps = [
        _step(engine, mask, actions, choices, others if index == MAIN else others[:0])
        for index, choices in enumerate(made)
    ]
    engine.play(actions)
    return steps


def _step(engine: Engine, mask: Array, actions: Array, own: _Choices, others: Array) -> _Step:
    """Collect a learner's samples: its own moves, and those in the games `others` to imitate."""
    rows, count, movers = np.concatenate([own.games, others]), len(own.games), engine.to_move()
    chance, advantage, payoff, win = np.zeros((4, len(rows)), np.float32)
    chance[:count], advantage[:count] = own.chance, -own.penalties
    seen, players = engine.seen(rows), engine.setup.players
    rivals = (movers[rows, None] + np.arange(1, players)) % players
    secrets = engine.state.secret.take(rivals * len(mask) + rows[:, None])
    weight, learns = np.ones(len(rows), np.float32), np.arange(len(rows)) < count
    samples = Samples(
        *seen, secrets, mask[rows], actions[rows], weight, learns, chance, advantage, payoff, win
    )
    return _Step(samples, (movers[own.games], own.games), own.values)


def _credit(steps: Sequence[_Step], payoffs: Array) -> None:
    """Fill in targets and advantages by generalised advantage estimation, last move first."""
    targets = payoffs.copy()
    for samples, where, values in reversed(steps):
        target = targets[where]
        samples.payoff[: len(values)] = target
        samples.advantage[: len(values)] += target - values
        targets[where] = values + _LAMBDA * (target - values)
