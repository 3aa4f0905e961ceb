"""This module defines Riffifi's observation fields. docs/observations.md describes them."""

from vabanque_protocol.games.riffifi.cards import COLOURS, DECK, HIGHEST
from vabanque_protocol.games.riffifi.rules import CHIPS_PER_COLOUR, MAX_ROUNDS

from ..layout import Field, Layout
from ..state import State

HELD, PLAYED = 1, -1  # in a seat's `cards`
STAGES = 3  # a round is cut into this many parts, for `habits`

_CARDS, _BY_COLOUR = (len(COLOURS), HIGHEST), (len(COLOURS),)
_LARGEST_HAND = len(DECK) // 3

LAYOUT = Layout(
    common=[
        Field("round", (), 4, MAX_ROUNDS),
        Field("rounds_left", (), 4, MAX_ROUNDS),
        Field("last_cards_pay"),
        Field("pass_hands"),
        Field("supply", _BY_COLOUR, CHIPS_PER_COLOUR, CHIPS_PER_COLOUR),
        Field("face_up", _BY_COLOUR, HIGHEST, HIGHEST),
        Field("played", _CARDS, len(DECK), len(DECK)),
    ],
    secret=[Field("hand", _CARDS)],
    seat=[
        Field("present"),
        Field("points", (), 64, MAX_ROUNDS * len(COLOURS) * CHIPS_PER_COLOUR),
        Field("hand_size", (), 10, _LARGEST_HAND),
        Field("loot", _BY_COLOUR, CHIPS_PER_COLOUR, CHIPS_PER_COLOUR),
        Field("face_up", _BY_COLOUR, HIGHEST, HIGHEST),
        Field("cards", _CARDS, low=PLAYED),
    ],
    habits=[
        # The highest face-up card that it left standing when it played, this round.
        Field("spared", _BY_COLOUR),
        # Sums over the game: its plays, their values, the values that they knocked out, and how
        # many were knocked out at once, the lowest unplayed of their colour, and the highest.
        Field("habits", (STAGES, 6)),
    ],
    seats=5,
)


def round_length(players: int) -> int:
    """Return how many cards are played in a round. Three players leave one out."""
    return len(DECK) - len(DECK) % players


def stage(turn: int, players: int) -> int:
    """Return the part of the round in which `turn` cards have been played."""
    return STAGES * (turn // players) // (len(DECK) // players)


def clear_round(state: State, number: int, rounds: int, pass_hands: bool) -> None:
    """Reset the public fields for the start of a round."""
    common, seats = state.common, state.seats
    players = len(seats)
    common["round"], common["rounds_left"] = number, rounds - number
    common["supply"] = CHIPS_PER_COLOUR
    common["face_up"] = common["played"] = 0
    seats["hand_size"] = len(DECK) // players
    seats["loot"] = seats["face_up"] = seats["spared"] = 0
    if pass_hands:
        seats["cards"] = (seats["cards"] == PLAYED)[range(-1, players - 1)] * HELD
    else:
        seats["cards"] = 0
