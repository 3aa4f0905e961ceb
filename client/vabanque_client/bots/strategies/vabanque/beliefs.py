"""This module guesses each face-down card for `steady`, assuming that a sound player laid it."""

import itertools
import math
from collections.abc import Sequence

from vabanque_protocol.games.vabanque.events import vabanque_events
from vabanque_protocol.games.vabanque.rules import CARDS, reach

from ...api import VabanqueTurn

RAISE, CHEAT, BLUFF = range(len(CARDS))
_ORDERS = tuple(itertools.permutations(range(len(CARDS))))
# By card: how often it lies at the richest table in reach, another in reach, or beyond.
_SPOTS = ((0.58, 0.38, 0.04), (0.27, 0.28, 0.45), (0.38, 0.34, 0.28))
# By card: how often its owner then walks to it.
_FOLLOWED = (0.6, 0.22, 0.28)


class Beliefs:
    """Beliefs estimate, for one turn, the cheats and raises that rivals laid at each table."""

    def __init__(self, turn: VabanqueTurn) -> None:
        view, self.seat = turn.view, turn.seat
        self.chips = view["chips"]
        self.rivals = [seat for seat in range(turn.players) if seat != turn.seat]
        self.own = {CARDS.index(card["card"]): card["table"] for card in turn.private["laid"]}
        self.laid = [
            [card["table"] for card in view["cards"] if card["seat"] == seat]
            for seat in range(turn.players)
        ]
        done = view["order"].index(turn.seat) if view["phase"] == "walk" else 0
        walks = [event for event in vabanque_events(turn.events) if event["kind"] == "walk"]
        walked = {walk["seat"]: walk for walk in walks[len(walks) - done :]}
        self.near = []  # by seat: the tables in reach before this round's walk
        for seat, pawn in enumerate(view["pawns"]):
            steps = walked[seat]["steps"] if seat in walked else 0
            self.near.append(reach((pawn - steps) % len(self.chips), len(self.chips)))
        # By table: the chance that no rival's cheat lies there, and the raises to expect.
        self.safe, self.raises = [1.0] * len(self.chips), [0.0] * len(self.chips)
        for seat in self.rivals:
            laid, stop = self.laid[seat], walked[seat]["table"] if seat in walked else None
            odds = [
                math.prod(self._fit(card, table, seat, stop) for card, table in _cards(order, laid))
                for order in _ORDERS
            ]
            for table in set(laid):
                self.safe[table] *= 1 - _chance(odds, laid, CHEAT, table)
                self.raises[table] += _chance(odds, laid, RAISE, table)

    def _fit(self, card: int, table: int, seat: int, stop: int | None) -> float:
        """Return the likelihood that a sound player lays this card there and walks to `stop`."""
        near = self.near[seat]
        is_poorer = self.chips[table] < max(self.chips[other] for other in near)
        fit = _SPOTS[card][is_poorer if table in near else 2]
        if stop is None:
            return fit
        return fit * (_FOLLOWED[card] if table == stop else 1 - _FOLLOWED[card])


def _cards(order: Sequence[int], laid: Sequence[int]) -> list[tuple[int, int]]:
    return list(zip(order, laid, strict=False))


def _chance(odds: Sequence[float], laid: Sequence[int], card: int, table: int) -> float:
    fitting = (
        o for o, order in zip(odds, _ORDERS, strict=True) if (card, table) in _cards(order, laid)
    )
    return sum(fitting) / sum(odds)
