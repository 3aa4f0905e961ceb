"""This module encodes Riffifi for the expert's network. Its items are the colours."""

from pathlib import Path

import numpy as np

from vabanque_protocol.games.riffifi.cards import COLOURS, DECK, HIGHEST

from ....engine.base import Engine
from ....engine.layout import Array
from ....engine.riffifi.fields import HELD
from ....engine.state import Seen
from ..model import Model, draw, sigmoid, softmax
from ..network import Inputs, games_last, stack

VALUES = np.arange(1, HIGHEST + 1, dtype=np.float32)[:, None, None]
BELOW = np.tri(HIGHEST, k=-1, dtype=np.float32)
_OUTPUTS = np.array([(value - 1) * len(COLOURS) + colour for colour, value in DECK])[:, None]
_ROUND_SPREAD = 4.0  # in points: about how far one more round moves a score
_LAPS = 2  # of a playout
_POINT = 0.015  # what a point ahead of the table pays, beside the chance of winning
# About the mean of each habit for one card, and how far it varies between players.
_USUAL = np.array([4.5, 1.3, 0.1, 0.45, 0.4], np.float32)[:, None, None, None]
_SPREAD = np.array([1.0, 0.7, 0.1, 0.2, 0.2], np.float32)[:, None, None, None]


class RiffifiModel(Model):
    """The expert's model of Riffifi encodes positions and samples hidden hands."""

    weights = Path(__file__).with_name("weights.npz")
    playout_weights = weights.with_name("playouts.npz")
    temperature = bare_temperature = 0.25
    rounds_stand_apart = True

    def inputs(self, seen: Seen) -> Inputs:
        hand, loot = games_last(seen.secret["hand"]), games_last(seen.seats["loot"]).swapaxes(0, 1)
        unseen = (games_last(seen.common["played"]) == 0) - hand
        sizes, chips = games_last(seen.seats["hand_size"]), loot.sum(axis=1)
        rounds_left = games_last(seen.common["rounds_left"]) + sizes[0] * len(sizes) / len(DECK)
        swing = _ROUND_SPREAD * np.sqrt(rounds_left)  # how far the rest can move a score
        scores, habits = (games_last(seen.seats["points"]) + chips) / swing, _habits(seen.seats)
        return Inputs(
            _game_block(seen, sizes, chips, scores, swing, habits[:, 0]),
            _rivals_block(sizes, scores, habits[:, 1:]),
            _colours_block(seen.common, hand, unseen, loot),
            _pairs_block(seen.seats[:, 1:], unseen, loot[1:]),
        )

    def outputs(self, seen: Seen) -> Array:
        return _OUTPUTS

    def payoffs(self, engine: Engine) -> Array:
        points = engine.scores()
        payoffs: Array = self.chances(engine) + _POINT * (points - points.mean(1, keepdims=True))
        return payoffs

    def chances(self, engine: Engine) -> Array:
        if engine.is_over:
            return engine.shares()
        return _chances(engine.scores().T, engine.state.common["rounds_left"] + 1).T

    def horizon(self, engine: Engine) -> int:
        if engine.mask().sum() <= _LAPS + 2:  # the last card costs nothing, and the end is exact
            return engine.round_end
        return engine.step + _LAPS * engine.setup.players

    def importance(self, engine: Engine) -> float:
        # The last card is no choice, and the one before it needs few playouts.
        size, laps = len(DECK) // engine.setup.players, engine.mask().sum()
        return float(size / (size - 1.6) * (0.4 if laps == 2 else 1))

    def imagine(self, engine: Engine, seat: int, beliefs: Array) -> None:
        state, games = engine.state, engine.games
        rivals = (seat + np.arange(1, len(state.seats))) % len(state.seats)
        known = (state.seats["cards"][rivals, 0] == HELD).reshape(len(rivals), -1)
        gone = (state.common["played"][0] > 0) | (state.secret["hand"][seat, 0] > 0)
        unseen = np.flatnonzero(~gone.ravel() & ~known.any(axis=0))
        room = state.seats["hand_size"][rivals, 0] - known.sum(axis=1)
        # One more hand takes the card that three players leave out.
        room = np.append(room, len(unseen) - room.sum())
        chances = sigmoid(beliefs.transpose(2, 0, 1).reshape(len(DECK), -1)[unseen])
        odds = np.column_stack([chances, np.maximum(1 - chances.sum(axis=1), 0.01)])
        odds /= np.maximum(room, 1)
        hands = np.tile(np.vstack([known, np.zeros(len(DECK), bool)])[:, None], (1, len(games), 1))
        rooms = np.tile(room, (len(games), 1))
        # The cards that we know most about are dealt first, while every hand has room.
        for index in np.argsort(-chances.std(axis=1), kind="stable"):
            holder = draw((odds[index] + 1e-6) * rooms, engine.rng.random(len(games)))
            hands[holder, games, unseen[index]] = True
            rooms[games, holder] -= 1
        state.secret["hand"][rivals] = hands[:-1].reshape(len(rivals), -1, len(COLOURS), HIGHEST)


def _game_block(
    seen: Seen, sizes: Array, chips: Array, scores: Array, swing: Array, habits: Array
) -> Array:
    common, rounds_left = seen.common, games_last(seen.common["rounds_left"])
    have_played = (sizes[1:] < sizes[0]).mean(axis=0)  # the share of the rivals, in this lap
    return stack(
        common.shape,
        1,
        np.arange(3, 6)[:, None] == len(sizes),
        common["last_cards_pay"],
        (common["pass_hands"] > 0) & (common["round"] > 1),
        sizes[0] / 8,
        sizes[0] == np.arange(2, 6)[:, None],
        have_played,
        have_played == np.arange(2)[:, None],
        rounds_left == np.arange(2)[:, None],
        _ROUND_SPREAD / swing,
        np.tanh((scores[0] - scores[1:].max(axis=0)) / 2),
        np.tanh((scores[0] - scores[1:].mean(axis=0)) / 4),
        2 * softmax(scores, axis=0)[0],
        (chips[0] - chips.mean(axis=0)) / 6,
        _chances(games_last(seen.seats["points"]), rounds_left + 1)[0],
        habits,
    )


def _rivals_block(sizes: Array, scores: Array, habits: Array) -> Array:
    distance = np.arange(1, len(sizes))[:, None]
    return stack(
        sizes[1:].shape,
        1,
        distance / len(sizes),
        distance == 1,
        distance == len(sizes) - 1,
        sizes[1:] < sizes[0],
        sizes[1:] / 8,
        np.tanh((scores[1:] - scores[0]) / 2),
        2 * softmax(scores[1:], axis=0),
        habits,
    )


def _colours_block(common: Array, hand: Array, unseen: Array, loot: Array) -> Array:
    up, by_value = games_last(common["face_up"]), unseen.reshape(HIGHEST, -1)
    lower, higher = ((among @ by_value).reshape(unseen.shape) for among in (BELOW, BELOW.T))
    return stack(
        up.shape,
        hand,
        unseen,
        up > VALUES[:-1],
        hand * ((up == 0) | (up > VALUES)) * 0.4**lower,
        hand * 0.5**higher,
        up / 4,
        games_last(common["supply"]) / 8,
        loot[0] / 6,
        loot[1:].max(axis=0) / 6,
    )


def _pairs_block(rivals: Array, unseen: Array, loot: Array) -> Array:
    cards = games_last(rivals["cards"]).swapaxes(1, 2)  # [values, rivals, colours, games]
    up, spared = (games_last(rivals[field]).swapaxes(0, 1) for field in ("face_up", "spared"))
    unlikely = (spared > VALUES[:-2, None]) * unseen[:-2, None]  # or it would have knocked out
    return stack(up.shape, cards == HELD, cards < 0, unlikely, loot / 6, up / 4)


def _habits(seats: Array) -> Array:
    """Return each seat's habits as [features, seats, games]. An average player's are about 0."""
    sums = games_last(seats["habits"])  # [habits, stages, seats, games]
    plays = sums[0]
    habits = (sums[1:] - _USUAL * plays) / (_SPREAD * (plays + 3))
    return np.concatenate([habits.reshape(-1, *plays.shape[1:]), plays / (plays + 3)])


def _chances(points: Array, rounds_left: Array) -> Array:
    """Return the chances of winning between rounds, as [seats, games], given equal skill."""
    return softmax(points / (_ROUND_SPREAD * np.sqrt(rounds_left)), axis=0)
