"""In self-play, the network plays whole games, which become samples to learn from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vabanque_client.bots.strategies.course import Course, Rival
from vabanque_client.bots.strategies.model import Model, draw, logits_of, softmax
from vabanque_client.bots.strategies.network import Forward, Weights
from vabanque_client.engine import ENGINES
from vabanque_client.engine.base import Engine, is_forced
from vabanque_client.engine.layout import Array
from vabanque_client.engine.state import Seen
from vabanque_protocol.games import Setup

_LAMBDA = 0.7  # over a seat's own turns
RIVAL, MAIN, EXPLOITER = -1, 0, 1  # who plays a seat: a `Rival`, or one of the learners
_IMITATED = 0.15  # the share of the rivals' moves that are kept, for the imitation head


class Lineups(NamedTuple):
    """Lineups assign learners and rivals to the seats of many games."""

    players: Array  # [seats, games]: `RIVAL`, or the index of a learner
    styles: Array  # [traits, seats, games]
    rival: Rival
    is_penalised: bool = True  # whether the main learner pays the course's penalties


class Samples(NamedTuple):
    """These are training samples, with one row for each move."""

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


def mixed_lineups(course: Course, players: int, games: int, exploited: int = 0) -> Lineups:
    """Mix tables of pure self-play, of one learner against one style, and of mixed styles.

    The first `exploited` have the exploiter in one seat, and the learner in the rest.
    """
    rng, kind, one_seat = course.rng, course.rng.random(games), _one_seat(players, games)
    is_alone, is_mixed = kind < 0.4, kind > 0.85
    learns = is_alone | one_seat | is_mixed & (rng.random((players, games)) < 0.4)
    styles = rng.random((course.traits, players, games), np.float32)
    seated = np.where(learns, MAIN, RIVAL)
    seated[:, :exploited] = np.where(one_seat[:, :exploited], EXPLOITER, MAIN)
    return Lineups(seated, np.where(is_mixed, styles, styles[:, :1]), course.scripted)


def lineups_against(rival: Rival, course: Course, players: int, games: int) -> Lineups:
    styles = course.rng.random((course.traits, 1, games), np.float32)
    seated = np.where(_one_seat(players, games), MAIN, RIVAL)
    return Lineups(seated, styles.repeat(players, axis=1), rival, False)


def _one_seat(players: int, games: int) -> Array:
    seated: Array = np.arange(players)[:, None] == np.arange(games) % players
    return seated


def frozen(model: Model, weights: Weights, rng: np.random.Generator) -> Rival:
    """Return a rival that plays these weights as the expert does without a search."""

    def choose(seen: Seen, mask: Array, style: Array) -> Array:
        policy = Forward(weights, model.inputs(seen)).policy()
        logits = logits_of(
            policy, model.outputs(seen), model.choices(seen, mask, rng.random(len(mask)))
        )
        return draw(softmax(logits / model.bare_temperature), rng.random(len(mask)))

    return choose


def play(
    course: Course, learners: Sequence[Weights], setup: Setup, lineups: Lineups
) -> tuple[list[Samples], Array]:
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
            steps.append(_move(course, learners, engine, mask, lineups))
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
    fields = zip(*(step.samples for step in steps), strict=True)
    return Samples(*map(np.concatenate, fields))


def _move(
    course: Course, learners: Sequence[Weights], engine: Engine, mask: Array, lineups: Lineups
) -> list[_Step]:
    """Make a move in each game, and narrow `mask` to what each learner chose from."""
    model, rng, movers = course.model, course.rng, engine.to_move()
    players, actions = lineups.players[movers, engine.games], np.empty(len(mask), np.intp)
    if len(games := np.flatnonzero(players == RIVAL)):
        styles = lineups.styles[:, movers[games], games]
        actions[games] = lineups.rival(engine.seen(games), mask[games], styles)
    made = []
    for index, weights in enumerate(learners):
        games = np.flatnonzero(players == index)
        choices = _Choices(games, *np.zeros((3, len(games)), np.float32))
        made.append(choices)
        if not len(games):
            continue
        seen = engine.seen(games)
        forward = Forward(weights, model.inputs(seen))
        mask[games] = model.choices(seen, mask[games], rng.random(len(games)))
        odds = softmax(logits_of(forward.policy(), model.outputs(seen), mask[games]))
        actions[games], choices.values[:] = draw(odds, rng.random(len(games))), forward.values()[0]
        choices.chance[:] = odds[np.arange(len(games)), actions[games]]
        if lineups.is_penalised and index == MAIN:
            has_rivals = (lineups.players[:, games] == RIVAL).any(axis=0)
            company = np.where(has_rivals, lineups.styles[0, 0, games], -1)
            choices.penalties[:] = course.penalties(seen, actions[games], company)
    others = np.flatnonzero((players != MAIN) & (rng.random(len(mask)) < _IMITATED))
    steps = [
        _step(course, engine, mask, actions, choices, others if index == MAIN else others[:0])
        for index, choices in enumerate(made)
    ]
    engine.play(actions)
    return steps


def _step(
    course: Course, engine: Engine, mask: Array, actions: Array, own: _Choices, others: Array
) -> _Step:
    """Collect a learner's samples: its own moves, and those in the games `others` to imitate."""
    rows, count, movers = np.concatenate([own.games, others]), len(own.games), engine.to_move()
    chance, advantage, payoff, win = np.zeros((4, len(rows)), np.float32)
    chance[:count], advantage[:count] = own.chance, -own.penalties
    seen, players = engine.seen(rows), engine.setup.players
    rivals = (movers[rows, None] + np.arange(1, players)) % players
    secrets = course.secrets(seen, engine.state.secret.take(rivals * len(mask) + rows[:, None]))
    learns = np.arange(len(rows)) < count
    samples = Samples(
        *seen, mask[rows], actions[rows], secrets, learns, chance, advantage, payoff, win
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
