"""Reads the table: what each face-down card may be."""

from collections.abc import Sequence

from vabanque_protocol.games.vabanque.events import vabanque_events
from vabanque_protocol.games.vabanque.rules import CARDS, reach

from ...api import VabanqueTurn
from .habits import ORDERS, Habits
from .playout import CHEAT, RAISE, places


class Beliefs:
    """Owns one turn's guesses: what each rival's laid cards are, and so each table's risk."""

    def __init__(self, turn: VabanqueTurn, habits: Sequence[Habits]) -> None:
        view, self.seat = turn.view, turn.seat
        self.habits = habits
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
        self.stops = {seat: walk["table"] for seat, walk in walked.items()}
        self.near = []  # by seat: the tables in reach before this round's walk
        for seat, pawn in enumerate(view["pawns"]):
            steps = walked[seat]["steps"] if seat in walked else 0
            self.near.append(reach((pawn - steps) % len(self.chips), len(self.chips)))
        self.odds: dict[int, list[float]] = {}  # by rival: the chance of each of ORDERS
        # By table: the chance that no rival's cheat lies there, and the raises to expect.
        self.safe, self.raises = [1.0] * len(self.chips), [0.0] * len(self.chips)
        for seat in self.rivals:
            kinds, laid = places(self.chips, self.near[seat]), self.laid[seat]
            followed = [table == self.stops[seat] for table in laid] if seat in walked else []
            self.odds[seat] = habits[seat].odds([kinds[table] for table in laid], followed)
            for table in set(laid):
                self.safe[table] *= 1 - self.chance(seat, CHEAT, table)
                self.raises[table] += self.chance(seat, RAISE, table)

    def chance(self, seat: int, card: int, table: int) -> float:
        """That this card of a rival's lies at this table already."""
        return sum(
            odds
            for order, odds in zip(ORDERS, self.odds[seat], strict=True)
            if (card, table) in zip(order, self.laid[seat], strict=False)
        )
