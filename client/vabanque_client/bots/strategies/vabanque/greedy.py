"""The yardstick: everything goes to the richest table within reach."""

from vabanque_protocol.games.base import Move
from vabanque_protocol.games.vabanque.events import CardMove, ChipMove, WalkMove
from vabanque_protocol.games.vabanque.rules import reach

from ...api import VabanqueTurn
from ..budget import Budget


def choose(turn: VabanqueTurn, budget: Budget) -> Move:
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
