"""A view of Riffifi as plain text."""

from collections.abc import Iterable, Mapping

from vabanque_protocol.games.base import View
from vabanque_protocol.games.riffifi.cards import COLOURS

from ..text import columns, hand, words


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
