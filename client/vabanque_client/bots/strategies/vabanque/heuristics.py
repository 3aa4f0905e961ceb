"""This module implements Vabanque's `greedy` and `steady` strategies."""

from collections.abc import Sequence
from random import Random

from vabanque_protocol.games.base import Move
from vabanque_protocol.games.vabanque.events import CardMove, ChipMove, StartMove, WalkMove
from vabanque_protocol.games.vabanque.rules import CARDS, reach

from ...api import VabanqueTurn
from ..budget import Budget
from .beliefs import BLUFF, CHEAT, RAISE, Beliefs


def greedy(turn: VabanqueTurn, budget: Budget) -> Move:
    """Go for the richest table within reach. This is the baseline."""
    view = turn.view
    if view["phase"] == "start":
        return turn.rng.choice(turn.legal)
    chips, tables = view["chips"], range(len(view["chips"]))
    near = reach(view["pawns"][turn.seat], len(chips))
    target = max(near, key=chips.__getitem__)
    if view["phase"] == "chips":
        return ChipMove(action="chip", table=target)
    if view["phase"] == "walk":
        return WalkMove(action="walk", steps=near.index(target))
    card = turn.private["hand"][0]
    if card == "cheat":
        target = max((table for table in tables if table != target), key=chips.__getitem__)
    elif card == "bluff":
        target = turn.rng.choice(tables)
    return CardMove(action="card", card=card, table=target)


_LURE = 3.0  # a table draws rivals by its chips to this power
_RISK = 0.5  # what each rival with cards yet to lay adds to the odds of a cheat at the top table
_FEEDING = 0.3  # what it costs, for each chip, to have a cheat take our share
_TOP_TABLE = 0.6  # for a chip, the richest table counts this much,
_COMPANY = 0.8  # and any table this much for each pawn that can reach it


def steady(turn: VabanqueTurn, budget: Budget) -> Move:
    """Build where few can follow, cheat where rivals must go, and avoid likely cheats."""
    view, rng = turn.view, turn.rng
    if view["phase"] == "start":
        return StartMove(action="start", table=_loneliest(view["pawns"], len(view["chips"])))
    beliefs = Beliefs(turn)
    if view["phase"] == "chips":
        table = _chip_table(beliefs.chips, beliefs.near, turn.seat, rng)
        return ChipMove(action="chip", table=table)
    if view["phase"] == "walk":
        return WalkMove(action="walk", steps=beliefs.near[turn.seat].index(_stop(beliefs)))
    card = rng.choice(turn.private["hand"])
    table = _plan(beliefs, beliefs.chips, rng)[CARDS.index(card)]
    return CardMove(action="card", card=card, table=table)


def _chip_table(chips: Sequence[int], near: Sequence[Sequence[int]], seat: int, rng: Random) -> int:
    """Pick a rich table that few rivals can reach. The richest counts less: it draws cheats."""
    top = max(chips)

    def worth(table: int) -> float:
        company = sum(table in tables for tables in near)
        drawn = _TOP_TABLE if chips[table] == top else 1
        return (chips[table] + 15) * _COMPANY**company * drawn * rng.uniform(0.9, 1.1)

    return max(near[seat], key=worth)


def _traffic(beliefs: Beliefs, chips: Sequence[int]) -> list[float]:
    """Return how many rivals to expect at each table."""
    expected = [0.0] * len(chips)
    for seat in beliefs.rivals:
        near, laid = beliefs.near[seat], beliefs.laid[seat]
        pulls = [((chips[t] + 1) * (1.25 if t in laid else 1)) ** _LURE for t in near]
        total = sum(pulls)
        for table, pull in zip(near, pulls, strict=True):
            expected[table] += pull / total
    return expected


def _plan(beliefs: Beliefs, chips: Sequence[int], rng: Random) -> tuple[int, int, int]:
    """Pick the tables for the raise, the cheat and the bluff. Laid cards keep theirs."""
    own, visitors = beliefs.own, _traffic(beliefs, chips)
    still_to_lay = sum(len(CARDS) - len(beliefs.laid[seat]) for seat in beliefs.rivals)
    danger = _RISK * still_to_lay / len(CARDS)
    loot = [chips[t] * (1.3 + beliefs.raises[t]) * visitors[t] for t in range(len(chips))]
    most = max(loot) or 1

    def worth(table: int) -> float:
        safe = beliefs.safe[table] / (1 + danger * (chips[table] / max(chips)) ** 2)
        return chips[table] * (2 + beliefs.raises[table]) * safe

    raised = own[RAISE] if RAISE in own else max(beliefs.near[beliefs.seat], key=worth)
    loot[raised] *= 1.5
    cheated = own.get(CHEAT, loot.index(max(loot)))
    # A bluff is worth most where a rival would like to go; by the raise, it muddies that one.
    decoys = [0 if t == cheated else (share / most) ** 2 + 1e-9 for t, share in enumerate(loot)]
    bluffed = raised if rng.random() < 0.4 else rng.choices(range(len(chips)), decoys)[0]
    return raised, cheated, own.get(BLUFF, bluffed)


def _stop(beliefs: Beliefs) -> int:
    def worth(table: int) -> float:
        raises = beliefs.raises[table] + (beliefs.own[RAISE] == table)
        safe = beliefs.safe[table]
        return beliefs.chips[table] * (1 + raises) * (safe - _FEEDING * (1 - safe))

    # An empty table feeds no cheat, but it cannot pay either.
    return max(beliefs.near[beliefs.seat], key=lambda t: (beliefs.chips[t] > 0, worth(t)))


def _loneliest(pawns: Sequence[int], tables: int) -> int:
    """Return the start whose reach overlaps least with the other pawns'."""
    taken = [table for pawn in pawns for table in reach(pawn, tables)]
    return min(range(tables), key=lambda start: sum(map(taken.count, reach(start, tables))))
