"""This module reconstructs Riffifi's hands from the event history."""

from collections.abc import Iterable

from .cards import Card, Deal
from .events import RiffifiEvent
from .rules import passed_round


def passed_hands(events: Iterable[RiffifiEvent], players: int) -> tuple[Deal, ...]:
    """Return every round's hands in a `pass_hands` game, from the cards played in round 1."""
    hands: list[list[Card]] = [[] for _ in range(players)]
    for event in events:
        if event["kind"] == "score":
            break
        if event["kind"] == "play":
            hands[event["seat"]].append(Card.of(event))
    return passed_round(tuple(tuple(sorted(hand)) for hand in hands))
