"""One round of Riffifi, fast enough for playouts. A property test holds it to the real rules.

A set of one colour's cards is a mask, with bit 0 for the 1.
"""

from collections.abc import Callable, Iterable, Sequence

from vabanque_protocol.games.base import Move, View
from vabanque_protocol.games.riffifi.cards import COLOURS, HIGHEST, Card
from vabanque_protocol.games.riffifi.rules import CHIPS_PER_COLOUR, levy
from vabanque_protocol.games.riffifi.views import RiffifiView

Masks = list[int]  # by colour
# A card's worth, from its value, the unseen cards below it, those above it that are held and
# unseen, the value lying face up in its colour (or 0), and the turns left, this one included.
Rule = Callable[[int, int, int, int, int, int], float]

_GONE, _UP = 8, 16  # where a colour's played cards and face-up value lie in a lookup key
_NOTHING = -(2**60)
_VALUES = [[v for v in range(1, HIGHEST + 1) if mask >> v - 1 & 1] for mask in range(256)]
_STAGE = (1, 1, 2, 3, 4, 4, 6, 6, 9, 9, 9, 9, 9, 9)  # turns left, coarsely, to keep tables small


class _Ranks(dict[int, int]):
    """A rule's best card of one colour, as its worth and value in one comparable number."""

    def __init__(self, rule: Rule, turns: int) -> None:
        self._rule = rule
        self._turns = turns

    def __missing__(self, key: int) -> int:
        held, up = key & 255, key >> _UP
        unseen = 255 & ~held & ~(key >> _GONE)
        best = _NOTHING
        for value in _VALUES[held]:
            below = (unseen & (1 << value - 1) - 1).bit_count()
            mine, theirs = (held >> value).bit_count(), (unseen >> value).bit_count()
            worth = self._rule(value, below, mine, theirs, up, self._turns)
            best = max(best, round(1000 * worth) << 7 | value << 3)
        self[key] = best
        return best


class Style:
    """A rule of thumb, with its answers kept. Equals go to the earlier colour."""

    def __init__(self, rule: Rule) -> None:
        stages = {turns: _Ranks(rule, turns) for turns in set(_STAGE)}
        self.ranks = [stages[turns] for turns in _STAGE]

    def rank(self, held: int, colour_key: int, turns: int) -> int:
        return self.ranks[turns][held | colour_key] >> 7

    def choose(self, hand: Masks, keys: Sequence[int], turns: int) -> Card:
        ranks = self.ranks[turns]
        best = max(ranks[hand[c] | keys[c]] + 4 - c for c in range(len(COLOURS)))
        return Card(4 - (best & 7), best >> 3 & 15)


# How someone plays: each style with its share of their cards. The rest are played at random.
Player = Sequence[tuple[Style, float]]


def masks(cards: Iterable[View]) -> Masks:
    held = [0] * len(COLOURS)
    for card in cards:
        held[COLOURS.index(card["colour"])] |= 1 << card["value"] - 1
    return held


def cards_of(hand: Masks) -> list[Card]:
    return [Card(colour, value) for colour, held in enumerate(hand) for value in _VALUES[held]]


def colour_key(gone: int, up: int) -> int:
    return gone << _GONE | up << _UP


def move_for(card: Card) -> Move:
    return {"action": "play", **card.wire()}


class Round:
    """The public part of a round, at a player's turn."""

    def __init__(self, view: RiffifiView, seat: int, last_cards_pay: bool) -> None:
        self.seat = seat
        self.sizes = view["hand_sizes"]
        self.gone = masks(view["played"])
        self._last_cards_pay = last_cards_pay
        self._loot = [[loot[colour] for loot in view["loot"]] for colour in COLOURS]
        self._lying = [-1] * len(self.sizes)  # the colour of each seat's face-up card
        up = [0] * len(COLOURS)
        for card in view["face_up"]:
            colour = self._lying[card["seat"]] = COLOURS.index(card["colour"])
            up[colour] = card["value"]
        self.keys = [colour_key(*pair) for pair in zip(self.gone, up, strict=True)]

    def play_out(
        self, dealt: Sequence[Masks], first: Card, players: Sequence[Player], luck: Sequence[float]
    ) -> list[int]:
        """Each seat's chips at the round's end. `luck` has a number below 1 for each card left."""
        hands, keys, lying = [hand[:] for hand in dealt], self.keys[:], self._lying[:]
        loot, sizes = [held[:] for held in self._loot], self.sizes[:]
        seat, count = self.seat, len(hands)
        colour, value = first
        for left in range(sum(sizes) - 1, -1, -1):
            bit = 1 << value - 1
            hands[seat][colour] ^= bit
            sizes[seat] -= 1
            key = keys[colour] | bit << _GONE
            up = key >> _UP
            if not up or value < up:
                if up:
                    lying[lying.index(colour)] = -1
                key = key & 0xFFFF | value << _UP
                lying[seat] = colour
            keys[colour] = key
            seat = (seat + 1) % count
            if not left:
                break
            if (colour := lying[seat]) >= 0:
                _collect(loot[colour], seat, keys[colour] >> _UP)
                keys[colour] &= 0xFFFF
                lying[seat] = -1
            chance = luck[left]
            for style, share in players[seat]:
                if (chance := chance - share) < 0:
                    # Style.choose, written out: this is where the expert's time goes.
                    ranks, (a, b, c, d, e) = style.ranks[sizes[seat]], hands[seat]
                    best = max(
                        ranks[a | keys[0]] + 4,
                        ranks[b | keys[1]] + 3,
                        ranks[c | keys[2]] + 2,
                        ranks[d | keys[3]] + 1,
                        ranks[e | keys[4]],
                    )
                    colour, value = 4 - (best & 7), best >> 3 & 15
                    break
            else:
                held = [(c, v) for c, mask in enumerate(hands[seat]) for v in _VALUES[mask]]
                colour, value = held[int(chance * 2**30) % len(held)]
        if self._last_cards_pay:
            for owner, colour in enumerate(lying):
                if colour >= 0:
                    _collect(loot[colour], owner, keys[colour] >> _UP)
        return [sum(chips) for chips in zip(*loot, strict=True)]


def _collect(held: list[int], seat: int, value: int) -> None:
    owed = value + sum(held) - CHIPS_PER_COLOUR
    if owed <= 0:
        held[seat] += value
        return
    own, held[seat] = held[seat], 0
    most = max(held)
    if most >= owed and held.count(most) == 1:
        held[held.index(most)] -= owed
    else:
        for payer, paid in enumerate(levy(held, seat, owed)):
            held[payer] -= paid
            owed -= paid
        value -= owed
    held[seat] = own + value
