"""Reads the rivals: how each one plays, and which of the unseen cards each may hold."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from operator import mul
from random import Random
from typing import NamedTuple

from vabanque_protocol.games.riffifi.cards import COLOURS, DECK, Card
from vabanque_protocol.games.riffifi.events import RiffifiEvent, riffifi_events
from vabanque_protocol.games.riffifi.history import passed_hands

from ...api import RiffifiTurn
from . import greedy, steady
from .playout import ALL_CARDS, Masks, Player, Round, Style, bit_of, cards_of, colour_key, masks
from .steady import Heuristic

# A rival is taken for a blend of these, and of chance. Each has its share before any evidence.
_STYLES = {
    steady.STYLE: 0.25,
    # One who cashes cards early and spoils gladly.
    Style(Heuristic(0.6, 0.02, 0.85, 0.5, 0.0, 0.4, 0.85, 0.1, 1.0).worth): 0.25,
    # One who saves high cards, and spoils when it is cheap.
    Style(Heuristic(0.5, 0.04, 0.55, 0.3, 0.1, 0.7, 0.85, 0.1, 1.2).worth): 0.3,
    greedy.STYLE: 0.05,
}
_PRIOR = [*_STYLES.values(), 1 - sum(_STYLES.values())]
_PRIOR_CARDS = 4  # how many cards' worth of evidence that is
_OTHERS_COUNT = 0.3  # what one rival's card tells of another rival
_ROUNDS_STUDIED = 3
# A card was passed over if a style ranks it this much above the one played.
_CLEARLY_BETTER = 200
_LEAST_ODDS = 0.15


class _Play(NamedTuple):
    """A card that was played, and the situation in which it was chosen."""

    seat: int
    card: Card
    keys: list[int]  # the colour keys as the player found them
    turns: int


class Beliefs:
    """Owns one turn's guesses: each seat's way of playing, and who may hold each unseen card."""

    def __init__(self, turn: RiffifiTurn, current: Round) -> None:
        events = riffifi_events(turn.events)
        *earlier, now = _rounds(events, len(DECK) // turn.players)
        fits = Counter(fit for plays in earlier[-_ROUNDS_STUDIED:] for fit in _fits(plays))
        self.players: list[Player] = [
            [(steady.STYLE, 1.0)] if seat == turn.seat else _blend(seat, turn.seat, fits)
            for seat in range(turn.players)
        ]
        self._known = [[0] * len(COLOURS) for _ in range(turn.players)]
        self._known[turn.seat] = masks(turn.private["hand"])
        if turn.options["pass_hands"] and earlier:
            hands = passed_hands(events, turn.players)[len(earlier)]
            for known, hand in zip(self._known, hands, strict=True):
                for colour, value in hand:
                    known[colour] |= bit_of(value) & ~current.gone[colour]
        seen = [sum(column) for column in zip(current.gone, *self._known, strict=True)]
        unseen = cards_of([ALL_CARDS & ~mask for mask in seen])
        room = [size - len(cards_of(k)) for size, k in zip(current.sizes, self._known, strict=True)]
        self._room = [*room, len(unseen) - sum(room)]  # the last is for the card left out
        now = [play for play in now if play.seat != turn.seat]
        odds = {card: [*self._odds(card, now), 1.0] for card in unseen}
        # The cards that we know most about are dealt first, while every hand has room.
        self._unseen = sorted(odds.items(), key=lambda item: min(item[1]))

    def deal(self, rng: Random) -> list[Masks]:
        """Hands that fit all that was seen, the likelier ones more often."""
        hands = [*(hand[:] for hand in self._known), [0] * len(COLOURS)]
        room = self._room[:]
        for (colour, value), odds in self._unseen:
            weights = list(map(mul, odds, room))
            pick, seat = rng.random() * sum(weights), 0
            while (pick := pick - weights[seat]) >= 0 and seat < len(room) - 1:
                seat += 1
            if not room[seat]:  # rounding can overshoot
                seat = room.index(max(room))
            hands[seat][colour] |= bit_of(value)
            room[seat] -= 1
        return hands[:-1]

    def _odds(self, card: Card, plays: Sequence[_Play]) -> list[float]:
        """Who passed over a good moment for this card is less likely to hold it."""
        odds = [1.0] * len(self.players)
        for seat, (colour, value), keys, turns in plays:
            surprise = sum(
                share
                for style, share in self.players[seat]
                if style.rank(bit_of(card.value), keys[card.colour], turns)
                > style.rank(bit_of(value), keys[colour], turns) + _CLEARLY_BETTER
            )
            odds[seat] *= 1 - (1 - _LEAST_ODDS) * surprise
        return odds


def _rounds(events: Sequence[RiffifiEvent], hand_size: int) -> Iterator[list[_Play]]:
    plays: list[_Play] = []
    gone, up = [0] * len(COLOURS), [0] * len(COLOURS)
    for event in events:
        if event["kind"] == "score":
            yield plays
            plays, gone, up = [], [0] * len(COLOURS), [0] * len(COLOURS)
        elif event["kind"] == "collect":
            up[COLOURS.index(event["colour"])] = 0
        elif event["kind"] == "play":
            colour, value = card = Card.of(event)
            turns = hand_size - len(plays) // (len(DECK) // hand_size)
            plays.append(_Play(event["seat"], card, list(map(colour_key, gone, up)), turns))
            gone[colour] |= bit_of(value)
            up[colour] = min(up[colour] or value, value)
    yield plays


def _fits(plays: Sequence[_Play]) -> Iterator[tuple[int, tuple[float, ...]]]:
    """How likely each style, and chance, made each card of a round whose hands are known by now."""
    hands: defaultdict[int, Masks] = defaultdict(lambda: [0] * len(COLOURS))
    for seat, card, keys, turns in reversed(plays):
        hands[seat][card.colour] |= bit_of(card.value)
        if turns > 1:
            yield seat, (*(s.choose(hands[seat], keys, turns) == card for s in _STYLES), 1 / turns)


def _blend(seat: int, me: int, fits: Counter[tuple[int, tuple[float, ...]]]) -> Player:
    """The shares that best explain a rival's cards, by expectation and maximisation."""
    shares = _PRIOR
    for _ in range(4 if fits else 0):
        credit = [_PRIOR_CARDS * share for share in _PRIOR]
        for (player, fit), count in fits.items():
            if player != me:
                parts = list(map(mul, shares, fit))
                weight = count * (1 if player == seat else _OTHERS_COUNT) / sum(parts)
                credit = [had + weight * part for had, part in zip(credit, parts, strict=True)]
        shares = [part / sum(credit) for part in credit]
    return sorted(zip(_STYLES, shares, strict=False), key=lambda pair: -pair[1])
