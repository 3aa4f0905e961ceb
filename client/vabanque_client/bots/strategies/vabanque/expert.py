"""Imagines the rivals' cards and walks many times, and tries each of its own choices on them."""

import itertools
import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from vabanque_protocol.games.vabanque.events import (
    CardMove,
    ChipMove,
    WalkMove,
    vabanque_events,
)
from vabanque_protocol.games.vabanque.history import Tally
from vabanque_protocol.games.vabanque.rules import CARDS, CHIP_PAYS, ROUNDS, Phase, reach

from ...api import VabanqueTurn
from ..budget import Advice, Budget
from ..search import Standing, race, win_chance, with_first
from . import steady
from .beliefs import Beliefs
from .habits import study
from .playout import BLUFF, CHEAT, RAISE, RICHEST, places
from .sampling import Plan, Sample, Sampler

# How far a round to come moves a score, and the blur that the last one keeps, as parts of a stake.
_ROUND_DOUBT, _LAST_DOUBT = 0.7, 0.12
_PROSPECT = 0.15  # a stop is worth this part of the two richest tables that lie ahead of it
# A plan counts this much more if its raise and cheat lie at tables of one kind, and so look alike.
_DISGUISE = 0.1
_TABLES_TRIED = 4  # for each card
_CHIP_PLAYOUT = 15  # costs as much as this many of the others
# The share of the average thinking time, by round. Later rounds hold most of the money.
_WEIGHTS: dict[Phase, tuple[float, ...]] = {
    "chips": (0, 0.8, 2.0, 3.0),
    "cards": (0.7, 1.1, 1.6, 2.2),
    "walk": (0.3, 0.3, 0.3, 0.5),
}


def advise(turn: VabanqueTurn, budget: Budget) -> Advice:
    phase = turn.view["phase"]
    weight = _WEIGHTS[phase][turn.view["round"] - 1] if phase in _WEIGHTS else 0
    if not weight:
        why = "Few rivals can reach that far, and so early little else can be told."
        return Advice(steady.advise(turn, budget).move, why)
    search = _Search(turn, budget.meter(weight))
    if phase == "chips":
        return search.chip()
    if phase == "cards":
        return search.card()
    return search.walk()


class _Search:
    """Owns one turn's search: the beliefs, the budget's meter and how an outcome is valued."""

    def __init__(self, turn: VabanqueTurn, spent: Callable[[int], float]) -> None:
        self._turn = turn
        self._spent = spent
        self._rng = turn.rng
        self._beliefs = Beliefs(turn, study(turn))
        self._near = self._beliefs.near[turn.seat]
        self._money = [money / CHIP_PAYS for money in turn.view["money"]]
        chips, rounds_left = turn.view["chips"], ROUNDS - turn.view["round"]
        # Roughly what a good table pays in each round to come.
        stakes = [max(chips) + 30 * later for later in range(1, rounds_left + 1)]
        self._doubt = math.hypot(_LAST_DOUBT * max(chips) + 1, _ROUND_DOUBT * math.hypot(*stakes))
        self._prospects = [0.0] * len(chips)
        if rounds_left:
            for at in range(len(chips)):
                ahead = sorted(chips[table] for table in reach(at, len(chips)))
                self._prospects[at] = _PROSPECT * sum(ahead[-2:])

    def chip(self) -> Advice:
        beliefs, view, seat = self._beliefs, self._turn.view, self._turn.seat
        value, order = view["chip_value"], view["order"]
        after = order[order.index(seat) + 1 :] + order * (view["chips_left"][seat] - 1)
        aims = self._chip_aims()

        def new_sample() -> Callable[[int], float]:
            seed = self._rng.getrandbits(32)

            def chance(table: int) -> float:
                rng.seed(seed)
                chips = list(view["chips"])
                chips[table] += value
                for player in after:
                    near = beliefs.near[player]
                    if player == seat:
                        chips[steady.chip_table(chips, beliefs.near, seat, rng)] += value
                    elif rng.random() < aims[player]:
                        chips[max(near, key=chips.__getitem__)] += value
                    else:
                        chips[rng.choice(near)] += value
                sampler, plan = Sampler(beliefs, chips), steady.plan(beliefs, chips, rng)
                return sum(self._chance(Sample(sampler, rng), plan) for _ in range(2)) / 2

            return chance

        rng = Random()
        first_guess = steady.chip_table(beliefs.chips, beliefs.near, seat, self._rng)
        best, second, *_ = race(
            with_first(first_guess, self._near),
            new_sample,
            lambda n: self._spent(_CHIP_PLAYOUT * n),
        )
        return Advice(ChipMove(action="chip", table=best.candidate), _why(best, second, "table"))

    def card(self) -> Advice:
        """Plans all cards that are left, then lays a random one, so that its turn tells nothing."""
        card = self._rng.choice(self._turn.private["hand"])
        index, sampler = CARDS.index(card), Sampler(self._beliefs, self._beliefs.chips)
        kinds = places(self._beliefs.chips, self._near)

        def disguise(plan: Plan) -> float:
            if kinds[plan[CHEAT]] == kinds[plan[RAISE]]:
                return 1 + _DISGUISE
            return 1

        def new_sample() -> Callable[[Plan], float]:
            sample = Sample(sampler, self._rng)
            return lambda plan: self._chance(sample, plan) * disguise(plan)

        best, *rest = (
            standing._replace(chance=standing.chance / disguise(standing.candidate))
            for standing in race(self._plans(), new_sample, self._spent)
        )
        table = best.candidate[index]
        second = next((other for other in rest if other.candidate[index] != table), best)
        return Advice(CardMove(action="card", card=card, table=table), _why(best, second, "table"))

    def walk(self) -> Advice:
        beliefs = self._beliefs
        plan = beliefs.own[RAISE], beliefs.own[CHEAT], beliefs.own[BLUFF]
        sampler = Sampler(beliefs, beliefs.chips)

        def new_sample() -> Callable[[int], float]:
            sample = Sample(sampler, self._rng)
            return lambda stop: self._chance(sample, plan, stop)

        stops = with_first(steady.stop(beliefs), self._near)
        best, second, *_ = race(stops, new_sample, self._spent)
        risk = f"The risk of a cheat there is {1 - beliefs.safe[best.candidate]:.0%}. "
        move = WalkMove(action="walk", steps=self._near.index(best.candidate))
        return Advice(move, risk + _why(best, second, "stop"))

    def _chance(self, sample: Sample, plan: Plan, stop: int | None = None) -> float:
        money, stop = sample.outcome(self._money, plan, stop)
        seat = self._turn.seat
        money[seat] += self._prospects[stop] - sum(self._prospects) / len(self._prospects)
        return win_chance(money, seat, self._doubt)

    def _plans(self) -> list[Plan]:
        beliefs, chips = self._beliefs, self._beliefs.chips
        visitors = steady.traffic(beliefs, chips)
        busy = sorted(range(len(chips)), key=lambda t: -chips[t] * (visitors[t] + 0.05))
        rich = sorted(self._near, key=lambda t: -chips[t] * (0.2 + beliefs.safe[t]))
        top = _TABLES_TRIED
        tables: list[Sequence[int]] = [
            rich[:top],
            busy[: top + 1],
            sorted({*busy[:top], *rich[:2]}),
        ]
        for card, table in beliefs.own.items():
            tables[card] = [table]
        plans = [steady.plan(beliefs, chips, self._rng), *itertools.product(*tables)]
        return [(a, b, c) for a, b, c in dict.fromkeys(plans)]

    def _chip_aims(self) -> list[float]:
        """How often each seat has put its chip on the richest table in its reach."""
        turn = self._turn
        tally = Tally(turn.players)
        hits, placed = [1.0] * turn.players, [2.0] * turn.players
        for event in vabanque_events(turn.events):
            if event["kind"] == "chip":
                seat = event["seat"]
                near = reach(tally.pawns[seat], len(tally.chips))
                if places(tally.chips, near)[event["table"]] == RICHEST:
                    hits[seat] += 1
                placed[seat] += 1
            tally.follow(event)
        return [hit / count for hit, count in zip(hits, placed, strict=True)]


def _why(best: Standing[Any], second: Standing[Any], what: str) -> str:
    return (
        f"Over {best.samples} imagined rounds that gives a {best.chance:.0%} chance to win; "
        f"the next best {what} gives {second.chance:.0%}."
    )
