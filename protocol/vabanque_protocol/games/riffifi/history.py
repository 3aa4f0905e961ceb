"""What Riffifi's event history tells of the hands, which no view shows."""

from collections.abc import Iterable

from .cards import Card, Deal
from .events import RiffifiEvent
from .rules import passed_round


def passed_hands(events: Iterable[RiffifiEvent], players: int) -> tuple[Deal, ...]:
    """Every round's hands with `pass_hands`, once round 1 has played them out in the open."""
    hands: list[list[Card]] = [[] for _ in range(players)]
    for event in events:
        if event["kind"] == "score":
            break
        if event["kind"] == "play":
            hands[event["seat"]].append(Card.of(event))
    return passed_round(tuple(tuple(sorted(hand)) for hand in hands))
