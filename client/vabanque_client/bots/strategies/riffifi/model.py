"""Riffifi as the expert's network sees it. Its items are the colours."""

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
_ROUND_DOUBT = 4.0  # in points: about how far one more round moves a score
_LAPS = 2  # of a playout
_POINT = 0.015  # what a point ahead of the table pays, beside the chance of winning
# About the mean of each habit for one card, and how far it varies between players.
_USUAL = np.array([4.5, 1.3, 0.1, 0.45, 0.4], np.float32)[:, None, None, None]
_SPREAD = np.array([1.0, 0.7, 0.1, 0.2, 0.2], np.float32)[:, None, None, None]


class RiffifiModel(Model):
    """Riffifi's inputs, payoffs and imagined hands."""

    weights = Path(__file__).with_name("weights.npz")
    temperature = bare_temperature = 0.25
    rounds_stand_apart = True

    def inputs(self, seen: Seen) -> Inputs:
        common, seats = seen.common, seen.seats
        games, players = seats.shape
        hand, cards = games_last(seen.secret["hand"]), games_last(seats["cards"][:, 1:])
        cards = cards.transpose(0, 2, 1, 3)  # [values, rivals, colours, games]
        out = (games_last(common["played"]) == 0) - hand
        up, loot = games_last(common["face_up"]), games_last(seats["loot"]).swapaxes(0, 1)
        lying = games_last(seats["face_up"][:, 1:]).swapaxes(0, 1)
        spared = games_last(seats["spared"][:, 1:]).swapaxes(0, 1)
        sizes, left = games_last(seats["hand_size"]), games_last(common["rounds_left"])

        chips = loot.sum(axis=1)
        doubt = _ROUND_DOUBT * np.sqrt(left + sizes[0] * players / len(DECK))
        scores = (games_last(seats["points"]) + chips) / doubt
        chances = softmax(scores, axis=0)
        ahead = (sizes[1:] < sizes[0]).mean(axis=0)  # of the rivals, in this lap

        sums = games_last(seats["habits"])  # [habits, stages, seats, games]
        plays = sums[0]
        habits = (sums[1:] - _USUAL * plays) / (_SPREAD * (plays + 3))
        habits = np.concatenate([habits.reshape(-1, players, games), plays / (plays + 3)])

        def count(flags: Array, among: Array) -> Array:
            counts: Array = (among @ flags.reshape(HIGHEST, -1)).reshape(flags.shape)
            return counts

        stays_up, richest = (up == 0) | (up > VALUES), loot[1:].max(axis=0)
        distance = np.arange(1, players)[:, None]
        return Inputs(
            game=stack(
                (games,),
                1,
                np.arange(3, 6)[:, None] == players,
                common["last_cards_pay"],
                (common["pass_hands"] > 0) & (common["round"] > 1),
                sizes[0] / 8,
                sizes[0] == np.arange(2, 6)[:, None],
                ahead,
                ahead == np.arange(2)[:, None],
                left == np.arange(2)[:, None],
                _ROUND_DOUBT / doubt,
                np.tanh((scores[0] - scores[1:].max(axis=0)) / 2),
                np.tanh((scores[0] - scores[1:].mean(axis=0)) / 4),
                2 * chances[0],
                (chips[0] - chips.mean(axis=0)) / 6,
                _chances(games_last(seats["points"]), left + 1)[0],
                habits[:, 0],
            ),
            rivals=stack(
                (players - 1, games),
                1,
                distance / players,
                distance == 1,
                distance == players - 1,
                sizes[1:] < sizes[0],
                sizes[1:] / 8,
                np.tanh((scores[1:] - scores[0]) / 2),
                2 * softmax(scores[1:], axis=0),
                habits[:, 1:],
            ),
            items=stack(
                up.shape,
                hand,
                out,
                up > VALUES[:-1],
                hand * stays_up * 0.4 ** count(out, BELOW),
                hand * 0.5 ** count(out, BELOW.T),
                up / 4,
                games_last(common["supply"]) / 8,
                loot[0] / 6,
                richest / 6,
            ),
            pairs=stack(
                lying.shape,
                cards == HELD,
                cards < 0,
                (spared > VALUES[:-2, None]) * out[:-2, None],
                loot[1:] / 6,
                lying / 4,
            ),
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


def _chances(points: Array, rounds_left: Array) -> Array:
    """[seats, games]: of winning, between two rounds, if all play equally well."""
    return softmax(points / (_ROUND_DOUBT * np.sqrt(rounds_left)), axis=0)
