"""A view of Vabanque as plain text."""

from collections.abc import Mapping

from vabanque_protocol.games.base import View

from ..text import columns, hand, words


def picture(view: View, known: Mapping[int, View]) -> list[str]:
    names = {seat: iter(private["laid"]) for seat, private in known.items()}
    cards: list[list[str]] = [[] for _ in view["chips"]]
    for card in view["cards"]:
        name = next(names[card["seat"]])["card"] if card["seat"] in names else "?"
        cards[card["table"]].append(f"{card['seat']}:{name}")
    tables = [
        (table, chips, words(s for s, at in enumerate(view["pawns"]) if at == table), words(laid))
        for table, (chips, laid) in enumerate(zip(view["chips"], cards, strict=True))
    ]
    seats = [
        (seat, view["money"][seat], view["chips_left"][seat], hand(known, seat, words))
        for seat in view["order"]
    ]
    return [
        f"Vabanque, round {view['round']}, {view['phase']}",
        *columns([("Table", "Chips", "Pawns", "Cards"), *tables]),
        *columns([("Seat", "Money", "Chips", "Hand"), *seats]),
    ]
