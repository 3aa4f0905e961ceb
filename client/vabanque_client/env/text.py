"""A position as plain text. Seats and tables have their numbers, as in actions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from vabanque_protocol.games.base import View
from vabanque_protocol.games.riffifi.cards import COLOURS
from vabanque_protocol.text import listing

from ..bots.api import Position

_Rows = Sequence[Sequence[object]]


def picture(game: str, position: Position, seats: Iterable[int]) -> str:
    """The view, and the secrets of these seats alone."""
    lines = _PICTURES[game](position.view, {seat: position.private(seat) for seat in seats})
    if position.to_move is not None:
        lines.append(f"Seat {position.to_move} is to move.")
    else:
        lines.append(f"Won by seat {listing(position.winners, 'and')}.")
    return "\n".join(lines)


def _vabanque(view: View, known: Mapping[int, View]) -> list[str]:
    names = {seat: iter(private["laid"]) for seat, private in known.items()}
    cards: list[list[str]] = [[] for _ in view["chips"]]
    for card in view["cards"]:
        name = next(names[card["seat"]])["card"] if card["seat"] in names else "?"
        cards[card["table"]].append(f"{card['seat']}:{name}")
    tables = [
        (table, chips, _words(s for s, at in enumerate(view["pawns"]) if at == table), _words(laid))
        for table, (chips, laid) in enumerate(zip(view["chips"], cards, strict=True))
    ]
    seats = [
        (seat, view["money"][seat], view["chips_left"][seat], _hand(known, seat, _words))
        for seat in view["order"]
    ]
    return [
        f"Vabanque, round {view['round']}, {view['phase']}",
        *_columns([("Table", "Chips", "Pawns", "Cards"), *tables]),
        *_columns([("Seat", "Money", "Chips", "Hand"), *seats]),
    ]


def _riffifi(view: View, known: Mapping[int, View]) -> list[str]:
    seats = [
        (
            seat,
            view["points"][seat],
            *loot.values(),
            _cards(card for card in view["face_up"] if card["seat"] == seat),
            _hand(known, seat, _cards),
        )
        for seat, loot in enumerate(view["loot"])
    ]
    heading = ("Seat", "Points", *map(str.title, COLOURS), "Face up", "Hand")
    return [
        f"Riffifi, round {view['round']} of {view['rounds']}",
        *_columns([heading, *seats, ("Supply", "", *view["supply"].values(), "", "")]),
        f"Played: {_cards(view['played'])}",
    ]


def _hand(known: Mapping[int, View], seat: int, show: Callable[[Any], str]) -> str:
    return show(known[seat]["hand"]) if seat in known else "?"


def _cards(cards: Iterable[View]) -> str:
    return _words(f"{card['colour'][0].upper()}{card['value']}" for card in cards)


def _words(items: Iterable[object]) -> str:
    return " ".join(map(str, items)) or "-"


def _columns(rows: _Rows) -> list[str]:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, map(str, row), widths)).rstrip() for row in rows]


_PICTURES = {"vabanque": _vabanque, "riffifi": _riffifi}
