"""One round of Riffifi, fast enough for playouts. A property test holds it to the real rules.

Three kinds of number are packed into bits, from the lowest bit up:

- A mask is a set of one colour's cards: 8 bits, with bit 0 for the 1.
- A key is one colour as a player finds it: the mask of the cards held, the mask of the cards
  played, and then the value that lies face up, or 0. A colour key has no cards held.
- A rank is a card and its worth, so that the best card is the greatest number: 3 bits that break
  ties by colour, 4 bits of value, and then the worth in thousandths, which may be negative.
"""

from collections.abc import Callable, Iterable, Sequence

from vabanque_protocol.games.riffifi.cards import COLOURS, HIGHEST, Card, WireCard
from vabanque_protocol.games.riffifi.rules import CHIPS_PER_COLOUR, levy
from vabanque_protocol.games.riffifi.views import RiffifiView

Masks = list[int]  # by colour
# A card's worth, from its value, the unseen cards below it, those above it that are held and
# unseen, the value lying face up in its colour (or 0), and the turns left, this one included.
Rule = Callable[[int, int, int, int, int, int], float]

ALL_CARDS = (1 << HIGHEST) - 1  # the mask of a whole colour

# The fields of a key.
_GONE_SHIFT = HIGHEST
_UP_SHIFT = 2 * HIGHEST
_WITHOUT_UP = (1 << _UP_SHIFT) - 1

# The fields of a rank. The tie field counts down from the first colour, so the earlier one wins.
_TIE_MASK = 0b111
_VALUE_SHIFT = 3
_VALUE_MASK = 0b1111
_WORTH_SHIFT = 7
_LAST_COLOUR = len(COLOURS) - 1
_NOTHING = -(2**60)  # the rank of a colour in which no card is held

_VALUES = [
    [v for v in range(1, HIGHEST + 1) if mask >> (v - 1) & 1] for mask in range(ALL_CARDS + 1)
]
_STAGE = (1, 1, 2, 3, 4, 4, 6, 6, 9, 9, 9, 9, 9, 9)  # turns left, coarsely, to keep tables small


class _Ranks(dict[int, int]):
    """A cache from a key to the rank of a rule's best card in that colour."""

    def __init__(self, rule: Rule, turns: int) -> None:
        self._rule = rule
        self._turns = turns

    def __missing__(self, key: int) -> int:
        held, up = key & ALL_CARDS, key >> _UP_SHIFT
        unseen = ALL_CARDS & ~held & ~(key >> _GONE_SHIFT)
        best = _NOTHING
        for value in _VALUES[held]:
            below = (unseen & (bit_of(value) - 1)).bit_count()
            mine, theirs = (held >> value).bit_count(), (unseen >> value).bit_count()
            worth = self._rule(value, below, mine, theirs, up, self._turns)
            best = max(best, round(1000 * worth) << _WORTH_SHIFT | value << _VALUE_SHIFT)
        self[key] = best
        return best


class Style:
    """A rule of thumb, with its answers kept. Equals go to the earlier colour."""

    def __init__(self, rule: Rule) -> None:
        stages = {turns: _Ranks(rule, turns) for turns in set(_STAGE)}
        self.ranks = [stages[turns] for turns in _STAGE]

    def rank(self, held: int, colour_key: int, turns: int) -> int:
        return self.ranks[turns][held | colour_key] >> _WORTH_SHIFT

    def choose(self, hand: Masks, keys: Sequence[int], turns: int) -> Card:
        ranks = self.ranks[turns]
        best = max(ranks[hand[c] | keys[c]] + _LAST_COLOUR - c for c in range(len(COLOURS)))
        return Card(_LAST_COLOUR - (best & _TIE_MASK), best >> _VALUE_SHIFT & _VALUE_MASK)


# How someone plays: each style with its share of their cards. The rest are played at random.
Player = Sequence[tuple[Style, float]]


def bit_of(value: int) -> int:
    """The mask of one card."""
    return 1 << (value - 1)


def masks(cards: Iterable[WireCard]) -> Masks:
    held = [0] * len(COLOURS)
    for card in cards:
        held[COLOURS.index(card["colour"])] |= bit_of(card["value"])
    return held


def cards_of(hand: Masks) -> list[Card]:
    return [Card(colour, value) for colour, held in enumerate(hand) for value in _VALUES[held]]


def colour_key(gone: int, up: int) -> int:
    return gone << _GONE_SHIFT | up << _UP_SHIFT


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
            bit = 1 << (value - 1)  # bit_of, without the cost of a call
            hands[seat][colour] ^= bit
            sizes[seat] -= 1
            key = keys[colour] | bit << _GONE_SHIFT
            up = key >> _UP_SHIFT
            if not up or value < up:
                if up:
                    lying[lying.index(colour)] = -1
                key = key & _WITHOUT_UP | value << _UP_SHIFT
                lying[seat] = colour
            keys[colour] = key
            seat = (seat + 1) % count
            if not left:
                break
            if (colour := lying[seat]) >= 0:
                _collect(loot[colour], seat, keys[colour] >> _UP_SHIFT)
                keys[colour] &= _WITHOUT_UP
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
                    colour = _LAST_COLOUR - (best & _TIE_MASK)
                    value = best >> _VALUE_SHIFT & _VALUE_MASK
                    break
            else:
                held = [(c, v) for c, mask in enumerate(hands[seat]) for v in _VALUES[mask]]
                colour, value = held[int(chance * 2**30) % len(held)]
        if self._last_cards_pay:
            for owner, colour in enumerate(lying):
                if colour >= 0:
                    _collect(loot[colour], owner, keys[colour] >> _UP_SHIFT)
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
