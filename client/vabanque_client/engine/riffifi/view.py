"""This module converts a Riffifi view to an engine's state, and to plain text."""

from collections.abc import Iterable, Mapping

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import View
from vabanque_protocol.games.riffifi.cards import COLOURS, Card
from vabanque_protocol.games.riffifi.views import RiffifiView

from ..state import State
from ..text import columns, hand, words
from .fields import PLAYED, round_length


def write_view(state: State, setup: Setup, seat: int, view: RiffifiView) -> int:
    """Write all that the view shows into a state of one game, and return its step."""
    common, seats = state.common[0], state.seats[:, 0]
    common["round"], common["rounds_left"] = view["round"], view["rounds"] - view["round"]
    common["supply"] = [view["supply"][colour] for colour in COLOURS]
    seats["points"], seats["hand_size"] = view["points"], view["hand_sizes"]
    seats["loot"] = [[loot[colour] for colour in COLOURS] for loot in view["loot"]]
    common["face_up"] = common["played"] = seats["face_up"] = 0
    for card in view["face_up"]:
        colour, value = Card.of(card)
        common["face_up"][colour] = seats["face_up"][card["seat"], colour] = value
    for time, card in enumerate(view["played"], start=1):
        colour, value = Card.of(card)
        common["played"][colour, value - 1] = time
        seats["cards"][card["seat"], colour, value - 1] = PLAYED
    return (view["round"] - 1) * round_length(setup.players) + len(view["played"])


def picture(view: View, known: Mapping[int, View]) -> list[str]:
    seats = [
        (
            seat,
            view["points"][seat],
            *loot.values(),
            _cards(card for card in view["face_up"] if card["seat"] == seat),
            hand(known, seat, _cards),
        )
        for seat, loot in enumerate(view["loot"])
    ]
    heading = ("Seat", "Points", *map(str.title, COLOURS), "Face up", "Hand")
    return [
        f"Riffifi, round {view['round']} of {view['rounds']}",
        *columns([heading, *seats, ("Supply", "", *view["supply"].values(), "", "")]),
        f"Played: {_cards(view['played'])}",
    ]


def _cards(cards: Iterable[View]) -> str:
    return words(f"{card['colour'][0].upper()}{card['value']}" for card in cards)
