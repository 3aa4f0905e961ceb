"""This module determinizes Riffifi: it samples a full position that fits what one seat has seen."""

import itertools
from random import Random

from ..base import Knowledge
from .cards import COLOURS, DECK, Card, Deal, deal
from .events import RiffifiEvent
from .history import passed_hands
from .rules import Position, passed_round
from .views import RiffifiPrivate, RiffifiView

RiffifiKnowledge = Knowledge[RiffifiView, RiffifiPrivate, RiffifiEvent]


def imagine(known: RiffifiKnowledge, rng: Random) -> Position:
    view, players = known.view, len(known.view["hand_sizes"])
    played = tuple((card["seat"], Card.of(card)) for card in view["played"])
    if not known.options["pass_hands"]:
        deals = [deal(players, rng) for _ in range(view["rounds"])]
        deals[view["round"] - 1] = _this_deal(known, played, rng)
    elif view["round"] == 1:
        deals = list(passed_round(_this_deal(known, played, rng)))
    else:
        deals = list(passed_hands(known.events, players))
    gone = {card for _, card in played}
    up = {card["seat"]: Card.of(card) for card in view["face_up"]}
    return Position(
        deals=tuple(deals),
        last_cards_pay=known.options["last_cards_pay"],
        round=view["round"],
        hands=tuple(tuple(c for c in hand if c not in gone) for hand in deals[view["round"] - 1]),
        played=played,
        face_up=tuple(map(up.get, range(players))),
        loot=tuple(tuple(loot[colour] for loot in view["loot"]) for colour in COLOURS),
        points=tuple(view["points"]),
    )


def _this_deal(known: RiffifiKnowledge, played: tuple[tuple[int, Card], ...], rng: Random) -> Deal:
    sizes = known.view["hand_sizes"]
    hands = [[card for owner, card in played if owner == seat] for seat in range(len(sizes))]
    hands[known.seat] += map(Card.of, known.private["hand"])
    seen = set(itertools.chain(*hands))
    unseen = [card for card in DECK if card not in seen]
    rng.shuffle(unseen)
    for seat, size in enumerate(sizes):
        if seat != known.seat:
            hands[seat] += [unseen.pop() for _ in range(size)]
    return tuple(tuple(sorted(hand)) for hand in hands)
