"""This module encodes Vabanque for the expert's network. Its items are the tables."""

import itertools
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vabanque_protocol.games.vabanque.rules import CARDS, MAX_STEPS, ROUNDS, TABLES, Phase

from ....engine.base import Engine
from ....engine.layout import Array
from ....engine.state import Seen
from ....engine.vabanque.engine import FIRST
from ....engine.vabanque.fields import BLUFF, CHEAT, MOST_TABLES, PHASES, RAISE, Moment, moments
from ..model import Model, draw, softmax
from ..network import Inputs, games_last, stack

_ORDERS = np.array(list(itertools.permutations(range(len(CARDS)))))  # the kind of each lap's card
_MONEY = 0.5  # what all of the money would pay, beside the win
_TELL = 0.035  # in payoff: the price of a card, for each time that its kind lay at such a spot
# By phase and round. Later rounds hold most of the money.
_IMPORTANCE: dict[Phase, tuple[float, ...]] = {
    "start": (0, 0, 0, 0),
    "chips": (0, 0.3, 0.6, 1.5),
    "cards": (0.7, 1.1, 1.8, 2.6),
    "walk": (0.6, 0.6, 0.8, 1.0),
}


class Ring(NamedTuple):
    """A ring holds each table's chips and its distance from each pawn before this round's walk."""

    chips: Array  # [tables, games]
    steps: Array  # [seats, tables, games], clockwise
    near: Array  # [seats, tables, games]: in reach
    best: Array  # [seats, 1, games]: the most chips in reach
    richest: Array  # [seats, tables, games]: in reach, with that many

    @classmethod
    def of(cls, seen: Seen) -> "Ring":
        count, seats = TABLES[seen.seats.shape[1]], seen.seats
        chips, pawns = games_last(seen.common["chips"][:, :count]), games_last(seats["table"])
        start = pawns - 1 - games_last(seats["steps"])
        steps = np.arange(count, dtype=np.float32)[:, None] - start[:, None]
        steps += count * ((steps < 0).astype(np.float32) - (steps >= count))
        near = (steps <= MAX_STEPS) & (pawns > 0)[:, None]
        best = (chips * near).max(axis=1, keepdims=True)
        return cls(chips, steps, near, best, near & (chips == best))

    @property
    def spots(self) -> Array:
        """For the seat to move: 0 at a richest table in reach, 1 at another, and 2 beyond."""
        spots: Array = 2 - self.near[0].astype(int) - self.richest[0]
        return spots


class _Features:
    """This builds the network's inputs, with a method per block and the arrays that they share.

    Seat 0 is the seat to move. The weights depend on the order of the features.
    """

    def __init__(self, seen: Seen) -> None:
        self.seen, self.ring, seats = seen, Ring.of(seen), seen.seats
        count = len(self.ring.chips)
        self.top = self.ring.chips.max(axis=0) + 1
        self.chip_share = self.ring.chips / self.top
        self.round = games_last(seen.common["round"])
        self.rounds_done = done = np.arange(ROUNDS, dtype=np.float32) @ self.round
        # Roughly how far the rest of the game can move a score.
        self.swing = 1.5 * (self.top + 7 * (ROUNDS - 1 - done) + 3) * np.sqrt(ROUNDS - done)
        self.scores = games_last(seats["money"]) / self.swing
        self.places, self.chips_left = games_last(seats["place"]), games_last(seats["chips_left"])
        self.chips_placed = games_last(seats["chips_placed"][:, :, :count]).swapaxes(0, 1)
        self.own_cards = games_last(seen.secret["laid"][:, :, :count]).swapaxes(0, 1)  # by kind
        tables = games_last(seats["card_tables"])
        self.cards_laid = (tables > 0).sum(axis=0, dtype=np.float32)
        # From here on they are [rivals, tables, games]. `by_lap` has the laps in front.
        self.by_lap = tables[:, 1:, None] == np.arange(1, count + 1, dtype=np.float32)[:, None]
        self.cards = self.by_lap.sum(axis=0, dtype=np.float32)
        self.rivals_cards = self.cards.sum(axis=0)  # [tables, games]
        self.others_cards = self.rivals_cards + self.own_cards.sum(axis=0) - self.cards
        self.walked = games_last(seats["walked"])[1:, None]
        self.stopped_at = self.walked * games_last(seats["pawn"][:, 1:, :count]).swapaxes(0, 1)
        self.can_reach = self.ring.near[1:] * (1 - self.walked)
        appeal = self.can_reach * (self.ring.chips + 1) ** 2 / (1 + 0.5 * self.others_cards)
        self.visit_chance = appeal / (appeal.sum(axis=1, keepdims=True) + 1e-6)
        self.order_habit, self.table_habit, self.habits = _habits(seats, done)

    def game(self) -> Array:
        (games, players), scores, place = self.seen.seats.shape, self.scores, self.places[0]
        return stack(
            (games,),
            1,
            self.round,
            games_last(self.seen.common["phase"]),
            np.arange(3, 7)[:, None] == players,
            (place - 1) / (players - 1),
            place == np.array([[1], [players]]),
            self.cards_laid[0] == np.arange(1, 3)[:, None],
            self.chips_left[0] / 2,
            games_last(self.seen.secret["hand"]),
            self.top / 20,
            np.tanh(scores[0] - scores[1:].max(axis=0)),
            np.tanh((scores[0] - scores[1:].mean(axis=0)) / 2),
            2 * softmax(2 * scores, axis=0)[0],
            np.minimum(scores.sum(axis=0), 20) / 4,
            self.habits[:, 0],
        )

    def rivals(self) -> Array:
        leads = self.scores[1:] - self.scores[0]
        return stack(
            leads.shape,
            1,
            np.tanh(leads),
            np.tanh(4 * leads),
            2 * softmax(2 * self.scores[1:], axis=0),
            self.places[1:] > self.places[0],
            self.walked[:, 0],
            self.cards_laid[1:] / 3,
            self.chips_left[1:] / 2,
            self.rounds_done * (1 / (self.rounds_done + 1)),
            self.habits[:, 1:],
        )

    def tables(self) -> Array:
        chips, steps, near, best, richest = self.ring
        count, share, rivals_cards = len(chips), self.chip_share, self.rivals_cards
        ahead = share[(np.arange(1, MAX_STEPS + 1)[:, None] + np.arange(count)) % count]
        return stack(
            chips.shape,
            share,
            share**2,
            2 * chips / self.swing,
            np.minimum(chips, 8) / 8,
            chips + 1 == self.top,
            near[0],
            richest[0],
            near[0] * chips / (best[0] + 1),
            steps[0] / count,
            self.own_cards,
            self.own_cards[RAISE] * share,
            self.own_cards[CHEAT] * share,
            rivals_cards / 2,
            rivals_cards == 0,
            share * 0.7**rivals_cards,
            share * (self.visit_chance + self.stopped_at).sum(axis=0),
            self.chips_placed[0] / 2,
            ahead,
            ahead.max(axis=0),
        )

    def rivals_by_table(self) -> Array:
        chips, _, near, best, richest = self.ring
        spot = np.array([richest[1:], near[1:] & ~richest[1:], ~near[1:]])
        # What each rival's habits suggest that its cards are: by their order, and by their tables.
        by_order = (self.by_lap[:, None] * self.order_habit[:, :, 1:, None]).sum(axis=0)
        by_spot = self.cards * (spot[:, None] * self.table_habit[:, :, 1:, None]).sum(axis=0)
        return stack(
            self.cards.shape,
            spot[:2],
            near[1:] * chips / (best[1:] + 1),
            self.can_reach,
            self.can_reach * self.others_cards / 2,
            2 * self.visit_chance,
            self.stopped_at,
            self.walked * self.cards,
            self.chips_placed[1:] / 2,
            self.by_lap,
            2 * by_order,
            2 * by_spot,
            self.chip_share,
            near[0],
            self.own_cards[CHEAT],
        )


def _habits(seats: Array, rounds_done: Array) -> tuple[Array, Array, Array]:
    """Return the order habits, the table habits, and all habits as [features, seats, games].

    Each is about 0 for a player without habits. The raise and the cheat imply the bluff.
    """
    (games, players), weight = seats.shape, 1 / (rounds_done + 1)
    order = (games_last(seats["order_habit"]) - rounds_done / 3) * weight  # [laps, kinds, ...]
    spots = games_last(seats["table_habit"])  # [spots, kinds, seats, games]
    spots = (spots - spots.mean(axis=1, keepdims=True)) * weight
    follow, walks = games_last(seats["follow_habit"]), games_last(seats["walk_habit"])
    habits = stack(
        (players, games),
        order[:, :BLUFF].reshape(-1, players, games),
        spots[:, :BLUFF].reshape(-1, players, games),
        (follow - follow.mean(axis=0)) * weight,
        (walks[0] - rounds_done / 2) * weight,
        walks[1:] * weight / 2,
        (order**2).sum(axis=(0, 1)),
    )
    return order[:, :BLUFF], spots[:, :BLUFF], habits


class VabanqueModel(Model):
    """The expert's model of Vabanque encodes positions and samples hidden cards."""

    weights = Path(__file__).with_name("weights.npz")
    playout_weights = weights.with_name("playouts.npz")
    temperature = 0.5
    bare_temperature = 1
    rounds_stand_apart = False

    def inputs(self, seen: Seen) -> Inputs:
        features = _Features(seen)
        return Inputs(
            features.game(), features.rivals(), features.tables(), features.rivals_by_table()
        )

    def outputs(self, seen: Seen) -> Array:
        count = TABLES[seen.seats.shape[1]]
        kind, table = np.divmod(np.arange(FIRST["walk"]), MOST_TABLES)
        rows = np.empty((FIRST["walk"] + MAX_STEPS + 1, len(seen.seats)), np.intp)
        rows[: FIRST["walk"]] = (kind * count + table % count)[:, None]
        stops = seen.seats["table"][:, 0] - 1 + np.arange(MAX_STEPS + 1)[:, None]
        rows[FIRST["walk"] :] = (kind[-1] + 1) * count + stops % count
        return rows

    def choices(self, seen: Seen, mask: Array, luck: Array) -> Array:
        """Pick the next card's kind at random, so that the order of cards reveals nothing."""
        if not seen.common["phase"][0, PHASES.index("cards")]:
            return mask
        kind = draw(seen.secret["hand"], luck)
        kinds = (np.arange(mask.shape[1]) - FIRST["cards"]) // MOST_TABLES
        choices: Array = mask & (kinds == kind[:, None])
        return choices

    def tells(self, seen: Seen, actions: Array) -> Array:
        """Charge for a habit in laying cards. A playout ends before rivals could learn from it."""
        if not seen.common["phase"][0, PHASES.index("cards")]:
            return super().tells(seen, actions)
        kind, table = np.divmod(actions - FIRST["cards"], MOST_TABLES)
        laid = seen.seats["table_habit"][0, 0]  # [kinds, spots]
        tells: Array = _TELL * (laid - laid.mean(axis=0))[kind, Ring.of(seen).spots[table, 0]]
        return tells

    def payoffs(self, engine: Engine) -> Array:
        money = engine.scores()
        if not engine.is_over:
            return np.full(money.shape, 1 / engine.setup.players)
        shares = money / np.maximum(money.sum(axis=1, keepdims=True), 1)
        payoffs: Array = engine.shares() + _MONEY * shares
        return payoffs

    def is_all_or_nothing(self, engine: Engine) -> bool:
        return _moment(engine)[:2] == (ROUNDS, "walk")

    def horizon(self, engine: Engine) -> int:
        if _moment(engine).phase in ("cards", "walk"):
            return engine.round_end
        return engine.step + 1

    def importance(self, engine: Engine) -> float:
        moment = _moment(engine)
        return _IMPORTANCE[moment.phase][moment.round - 1]

    def imagine(self, engine: Engine, seat: int, beliefs: Array) -> None:
        state, games = engine.state, engine.games
        # The logarithm of each chance, as [laps, kinds, rivals, tables].
        fits = -np.logaddexp(0, -beliefs).reshape(len(CARDS), len(CARDS), *beliefs.shape[1:])
        for index in range(len(state.seats) - 1):
            rival = (seat + 1 + index) % len(state.seats)
            tables = [table - 1 for table in state.seats["card_tables"][rival, 0] if table]
            fit = np.zeros(len(_ORDERS))
            for lap, table in enumerate(tables):
                fit += fits[lap, _ORDERS[:, lap], index, table]
            # Two cards tell the third, so their product would count the evidence too often.
            odds = softmax(fit * (1, 1, 0.85, 0.7)[len(tables)])
            orders, secret = _ORDERS[draw(odds, engine.rng.random(len(games)))], state.secret[rival]
            secret["hand"] = 1
            secret["laid_as"] = secret["laid"] = 0
            for lap, table in enumerate(tables):
                kind = orders[:, lap]
                secret["hand"][games, kind] = 0
                secret["laid_as"][games, kind] = lap + 1
                secret["laid"][games, kind, table] = 1


def _moment(engine: Engine) -> Moment:
    return moments(engine.setup.players, engine.setup.options["free_start"])[engine.step]
