"""This module implements the rules of Riffifi, as pure functions from one position to the next."""

import operator
from collections.abc import Sequence
from typing import NamedTuple

from ..base import replaced
from .cards import COLOURS, Card, Deal
from .events import CollectEvent, RiffifiEvent

CHIPS_PER_COLOUR = 12
MAX_ROUNDS = 20

Loot = tuple[tuple[int, ...], ...]  # by colour, then by seat


class Position(NamedTuple):
    """A position is the full state of a Riffifi game, including every hand and the future deals."""

    deals: tuple[Deal, ...]  # one for each round
    last_cards_pay: bool
    round: int
    hands: Deal
    played: tuple[tuple[int, Card], ...]
    face_up: tuple[Card | None, ...]  # by seat
    loot: Loot
    points: tuple[int, ...]

    @property
    def mover(self) -> int:
        return (self.round - 1 + len(self.played)) % len(self.hands)

    def supply(self, colour: int) -> int:
        return CHIPS_PER_COLOUR - sum(self.loot[colour])


Result = tuple[Position, list[RiffifiEvent]]


def passed_round(deal: Deal) -> tuple[Deal, ...]:
    """Return each round's hands when one deal is passed around the table."""
    return tuple(deal[-passes:] + deal[:-passes] if passes else deal for passes in range(len(deal)))


def begin_round(
    deals: tuple[Deal, ...], last_cards_pay: bool, number: int, points: tuple[int, ...]
) -> Result:
    players = len(points)
    position = Position(
        deals=deals,
        last_cards_pay=last_cards_pay,
        round=number,
        hands=deals[number - 1],
        played=(),
        face_up=(None,) * players,
        loot=((0,) * players,) * len(COLOURS),
        points=points,
    )
    order = [(position.mover + offset) % players for offset in range(players)]
    return position, [{"kind": "round", "round": number, "order": order}]


def play(position: Position, card: Card) -> Result:
    deals, last_cards_pay, number, hands, played, lying, loot, points = position
    seat, (colour, value) = position.mover, card
    events: list[RiffifiEvent] = [
        {"kind": "play", "seat": seat, "colour": COLOURS[colour], "value": value}
    ]
    face_up = list(lying)
    face_up[seat] = card
    for rival, other in enumerate(lying):
        if other and other.colour == colour:
            winner, loser, lost = (seat, rival, other) if card < other else (rival, seat, card)
            face_up[loser] = None
            events.append({"kind": "knock_out", "seat": loser, **lost.wire(), "by": winner})
    hand = list(hands[seat])
    hand.remove(card)
    hands, played = replaced(hands, seat, tuple(hand)), (*played, (seat, card))
    following = (seat + 1) % len(hands)
    if any(hands) and (paying := face_up[following]):
        face_up[following] = None
        loot, collected = _paid(loot, following, paying)
        events.append(collected)
    # `_replace` is too slow here, where a learning environment spends most of its time.
    position = Position(deals, last_cards_pay, number, hands, played, tuple(face_up), loot, points)
    if any(hands):
        return position, events
    position, later = _end_round(position)
    return position, events + later


def collect(position: Position, seat: int) -> Result:
    card = position.face_up[seat]
    if card is None:
        return position, []
    loot, event = _paid(position.loot, seat, card)
    return position._replace(face_up=replaced(position.face_up, seat, None), loot=loot), [event]


def _paid(loot: Loot, seat: int, card: Card) -> tuple[Loot, CollectEvent]:
    colour, value = card
    held = list(loot[colour])
    taken = from_supply = min(value, CHIPS_PER_COLOUR - sum(held))
    from_seats = [0] * len(held)
    if from_supply < value:
        from_seats = levy(held, seat, value - from_supply)
        taken += sum(from_seats)
        held = list(map(operator.sub, held, from_seats))
    held[seat] += taken
    event: CollectEvent = {
        "kind": "collect",
        "seat": seat,
        "colour": COLOURS[colour],
        "value": value,
        "amount": taken,
        "from_supply": from_supply,
        "from_seats": from_seats,
    }
    return replaced(loot, colour, tuple(held)), event


def levy(held: Sequence[int], seat: int, owed: int) -> list[int]:
    """Return what each seat pays when `seat` is owed chips that the supply lacks."""
    players = len(held)
    paid = [0] * players
    opponents = [(seat + offset) % players for offset in range(1, players)]
    for wealth in sorted({held[opponent] for opponent in opponents}, reverse=True):
        tied = [opponent for opponent in opponents if held[opponent] == wealth]
        for payer in (tied * wealth)[:owed]:
            paid[payer] += 1
            owed -= 1
        if not owed:
            break
    return paid


def _end_round(position: Position) -> Result:
    events: list[RiffifiEvent] = []
    players = len(position.hands)
    if position.last_cards_pay:
        for offset in range(players):
            position, collected = collect(position, (position.mover + offset) % players)
            events += collected
    won = [sum(chips) for chips in zip(*position.loot, strict=True)]
    points = tuple(had + new for had, new in zip(position.points, won, strict=True))
    events.append({"kind": "score", "round": position.round, "points": won})
    if position.round == len(position.deals):
        return position._replace(points=points), events
    position, dealt = begin_round(
        position.deals, position.last_cards_pay, position.round + 1, points
    )
    return position, events + dealt
