"""How a player lays cards and walks: a sound player's habits, adjusted by what reveals showed."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vabanque_protocol.games.vabanque.events import (
    RevealedCard,
    VabanqueEvent,
    WalkEvent,
    vabanque_events,
)
from vabanque_protocol.games.vabanque.history import Tally
from vabanque_protocol.games.vabanque.rules import CARDS, reach

from ...api import VabanqueTurn
from .playout import CHEAT, RAISE, places

ORDERS = tuple(itertools.permutations(range(len(CARDS))))
_PRIOR_ROUNDS = 3  # how many rounds' worth of evidence the figures below are
_OTHERS_COUNT = 0.5  # what one rival's round tells of another rival

# By card: how often it lies at the richest table in reach, another in reach, or beyond.
_PLACES = ((0.58, 0.38, 0.04), (0.27, 0.28, 0.45), (0.38, 0.34, 0.28))
# By card: how often its owner then walks to it.
_FOLLOWED = (0.6, 0.22, 0.28)


class Gait(NamedTuple):
    """A way of walking: to a table's worth, times `fear` for each stranger's card there."""

    fear: float
    sharpness: float  # how surely the best table is chosen; 0 is at random
    prior: float


GAITS = (
    Gait(1.0, 0.05, 0.08),
    Gait(1.0, 8.0, 0.14),
    Gait(0.8, 4.0, 0.26),
    Gait(0.6, 4.0, 0.30),
    Gait(0.35, 3.0, 0.22),
)


class Habits:
    """Owns the evidence on one player: the order and places of their cards, and their walks."""

    def __init__(self) -> None:
        self.orders = [_PRIOR_ROUNDS / len(ORDERS)] * len(ORDERS)
        self.places = [[_PRIOR_ROUNDS * share for share in shares] for shares in _PLACES]
        self.followed = [
            [_PRIOR_ROUNDS * (1 - share), _PRIOR_ROUNDS * share] for share in _FOLLOWED
        ]
        self.gaits = [gait.prior for gait in GAITS]

    def learn(self, seen: "Seen", weight: float) -> None:
        self.orders[ORDERS.index(seen.order)] += weight
        for card, place, followed in zip(seen.order, seen.places, seen.followed, strict=True):
            self.places[card][place] += weight
            self.followed[card][followed] += weight
        gaits = [prior * fit**weight for prior, fit in zip(self.gaits, seen.gaits, strict=True)]
        self.gaits = [share / sum(gaits) for share in gaits]

    def odds(self, laid_at: Sequence[int], followed: Sequence[bool]) -> list[float]:
        """The chance of each of ORDERS, from the places of the cards laid and any walk since."""
        odds = list(self.orders)
        for index, order in enumerate(ORDERS):
            for card, place in zip(order, laid_at, strict=False):
                odds[index] *= self.places[card][place]
            for card, went in zip(order, followed, strict=False):
                odds[index] *= self.followed[card][went]
        return [share / sum(odds) for share in odds]


class Seen(NamedTuple):
    """One player's round, as its reveal showed it."""

    seat: int
    order: tuple[int, ...]
    places: list[int]
    followed: list[bool]
    gaits: list[float]  # the chance of the walk under each of GAITS


def appeal(chips: int, raised: bool, cheated: bool, strangers: int, fear: float) -> float:
    """What a table looks worth to a walker, given their own cards there and others' cards."""
    return (chips + 1) * (1 + raised + 0.15 * cheated) * fear**strangers


def study(turn: VabanqueTurn) -> list[Habits]:
    """Each seat's habits. Rivals count as some evidence about each other: there are few reveals."""
    habits = [Habits() for _ in range(turn.players)]
    for seen in _reveals(vabanque_events(turn.events), turn.players):
        if seen.seat != turn.seat:
            for seat, theirs in enumerate(habits):
                theirs.learn(seen, 1.0 if seat == seen.seat else _OTHERS_COUNT)
    return habits


def _reveals(events: Sequence[VabanqueEvent], players: int) -> Iterator[Seen]:
    tally = Tally(players)
    walks: dict[int, WalkEvent] = {}
    for event in events:
        tally.follow(event)
        if event["kind"] == "walk":
            walks[event["seat"]] = event
        elif event["kind"] == "reveal":
            for walk in walks.values():
                yield _seen(walk, event["cards"], tally.chips)


def _seen(walk: WalkEvent, cards: Sequence[RevealedCard], chips: Sequence[int]) -> Seen:
    seat, stop = walk["seat"], walk["table"]
    near = reach((stop - walk["steps"]) % len(chips), len(chips))
    at = {CARDS.index(card["card"]): card["table"] for card in cards if card["seat"] == seat}
    others = [card["table"] for card in cards if card["seat"] != seat]
    fits = []
    for fear, sharpness, _ in GAITS:
        pulls = [
            appeal(chips[t], at[RAISE] == t, at[CHEAT] == t, others.count(t), fear) ** sharpness
            for t in near
        ]
        fits.append(0.9 * pulls[walk["steps"]] / sum(pulls) + 0.1 / len(near))
    kinds = places(chips, near)
    tables = at.values()
    return Seen(seat, tuple(at), [kinds[t] for t in tables], [t == stop for t in tables], fits)
