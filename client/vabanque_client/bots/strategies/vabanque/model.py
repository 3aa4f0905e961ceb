"""Vabanque as the expert's network sees it. Its items are the tables."""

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
# By phase and round. Later rounds hold most of the money.
_IMPORTANCE: dict[Phase, tuple[float, ...]] = {
    "start": (0, 0, 0, 0),
    "chips": (0, 0.3, 0.6, 1.5),
    "cards": (0.7, 1.1, 1.8, 2.6),
    "walk": (0.6, 0.6, 0.8, 1.0),
}


class Ring(NamedTuple):
    """The tables, as each seat's pawn found them before this round's walk."""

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


class VabanqueModel(Model):
    """Vabanque's inputs, payoffs and imagined cards."""

    weights = Path(__file__).with_name("weights.npz")
    temperature = 0.5
    bare_temperature = 1
    rounds_stand_apart = False

    def inputs(self, seen: Seen) -> Inputs:
        common, seats = seen.common, seen.seats
        games, players = seats.shape
        chips, steps, near, best, richest = Ring.of(seen)
        count, top = len(chips), chips.max(axis=0) + 1
        rounds, own = games_last(common["round"]), games_last(seen.secret["laid"][:, :, :count])
        own = own.swapaxes(0, 1)  # [kinds, tables, games]
        past = np.arange(ROUNDS, dtype=np.float32) @ rounds
        # Roughly how far the rest of the game can move a score.
        stake = 1.5 * (top + 7 * (ROUNDS - 1 - past) + 3) * np.sqrt(ROUNDS - past)
        scores = games_last(seats["money"]) / stake
        places, walked = games_last(seats["place"]), games_last(seats["walked"])[1:, None]
        placed = games_last(seats["chips_placed"][:, :, :count]).swapaxes(0, 1)
        chips_left, tables = games_last(seats["chips_left"]), games_last(seats["card_tables"])
        laid = (tables > 0).sum(axis=0, dtype=np.float32)
        # [laps, rivals, tables, games]
        here = tables[:, 1:, None] == np.arange(1, count + 1, dtype=np.float32)[:, None]
        cards = here.sum(axis=0, dtype=np.float32)
        rivals_cards = cards.sum(axis=0)
        strangers = rivals_cards + own.sum(axis=0) - cards
        may_come = near[1:] * (1 - walked)
        stands = walked * games_last(seats["pawn"][:, 1:, :count]).swapaxes(0, 1)
        pull = may_come * (chips + 1) ** 2 / (1 + 0.5 * strangers)
        pull /= pull.sum(axis=1, keepdims=True) + 1e-6

        # Each habit is about 0 for a player who has none.
        weight = 1 / (past + 1)
        order = (games_last(seats["order_habit"]) - past / 3) * weight  # [laps, kinds, ...]
        spots = games_last(seats["table_habit"])  # [spots, kinds, seats, games]
        spots = (spots - spots.mean(axis=1, keepdims=True)) * weight
        follow, walks = games_last(seats["follow_habit"]), games_last(seats["walk_habit"])
        follow = (follow - follow.mean(axis=0)) * weight
        habits = stack(
            (players, games),
            order[:, :BLUFF].reshape(-1, players, games),
            spots[:, :BLUFF].reshape(-1, players, games),
            follow,
            (walks[0] - past / 2) * weight,
            walks[1:] * weight / 2,
            (order**2).sum(axis=(0, 1)),
        )
        spot = np.array([richest[1:], near[1:] & ~richest[1:], ~near[1:]])
        by_order = (here[:, None] * order[:, :BLUFF, 1:, None]).sum(axis=0)
        by_spot = cards * (spot[:, None] * spots[:, :BLUFF, 1:, None]).sum(axis=0)

        share = chips / top
        ahead = share[(np.arange(1, MAX_STEPS + 1)[:, None] + np.arange(count)) % count]
        return Inputs(
            game=stack(
                (games,),
                1,
                rounds,
                games_last(common["phase"]),
                np.arange(3, 7)[:, None] == players,
                (places[0] - 1) / (players - 1),
                places[0] == np.array([[1], [players]]),
                laid[0] == np.arange(1, 3)[:, None],
                chips_left[0] / 2,
                games_last(seen.secret["hand"]),
                top / 20,
                np.tanh(scores[0] - scores[1:].max(axis=0)),
                np.tanh((scores[0] - scores[1:].mean(axis=0)) / 2),
                2 * softmax(2 * scores, axis=0)[0],
                np.minimum(scores.sum(axis=0), 20) / 4,
                habits[:, 0],
            ),
            rivals=stack(
                (players - 1, games),
                1,
                np.tanh(scores[1:] - scores[0]),
                np.tanh(4 * (scores[1:] - scores[0])),
                2 * softmax(2 * scores[1:], axis=0),
                places[1:] > places[0],
                walked[:, 0],
                laid[1:] / 3,
                chips_left[1:] / 2,
                past * weight,
                habits[:, 1:],
            ),
            items=stack(
                chips.shape,
                share,
                share**2,
                2 * chips / stake,
                np.minimum(chips, 8) / 8,
                chips + 1 == top,
                near[0],
                richest[0],
                near[0] * chips / (best[0] + 1),
                steps[0] / count,
                own,
                own[RAISE] * share,
                own[CHEAT] * share,
                rivals_cards / 2,
                rivals_cards == 0,
                share * 0.7**rivals_cards,
                share * (pull + stands).sum(axis=0),
                placed[0] / 2,
                ahead,
                ahead.max(axis=0),
            ),
            pairs=stack(
                cards.shape,
                spot[:2],
                near[1:] * chips / (best[1:] + 1),
                may_come,
                may_come * strangers / 2,
                2 * pull,
                stands,
                walked * cards,
                placed[1:] / 2,
                here,
                2 * by_order,
                2 * by_spot,
                share,
                near[0],
                own[CHEAT],
            ),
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
        """Chance picks which card is laid next, so that their order tells nothing."""
        if not seen.common["phase"][0, PHASES.index("cards")]:
            return mask
        kind = draw(seen.secret["hand"], luck)
        kinds = (np.arange(mask.shape[1]) - FIRST["cards"]) // MOST_TABLES
        choices: Array = mask & (kinds == kind[:, None])
        return choices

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
