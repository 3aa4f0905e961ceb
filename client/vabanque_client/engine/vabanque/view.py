"""This module converts a Vabanque view to an engine's state, and to plain text."""

from collections.abc import Mapping

import numpy as np

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import View
from vabanque_protocol.games.vabanque.rules import CHIP_PAYS, CHIPS_EACH, ROUNDS
from vabanque_protocol.games.vabanque.views import VabanqueView

from ..state import State
from ..text import columns, hand, words
from .fields import SMALLEST_CHIP, Moment, begin_phase, moments


def write_view(state: State, setup: Setup, seat: int, view: VabanqueView) -> int:
    """Write all that the view shows into a state of one game, and return its step."""
    common, seats, order = state.common[0], state.seats[:, 0], view["order"]
    common["round"] = np.arange(1, ROUNDS + 1) == view["round"]
    common["chips"][: len(view["chips"])] = [chips // SMALLEST_CHIP for chips in view["chips"]]
    seats["money"] = [money // (CHIP_PAYS * SMALLEST_CHIP) for money in view["money"]]
    seats["place"], seats["chips_left"] = np.argsort(order) + 1, view["chips_left"]
    seats["table"] = seats["pawn"] = seats["cards"] = seats["card_tables"] = 0
    for owner, table in enumerate(view["pawns"]):
        seats["table"][owner], seats["pawn"][owner, table] = table + 1, 1
    laid = [0] * setup.players
    for card in view["cards"]:
        owner, table = card["seat"], card["table"]
        seats["cards"][owner, table] += 1
        seats["card_tables"][owner, laid[owner]] = table + 1
        laid[owner] += 1
    laps = {"chips": CHIPS_EACH[view["round"]] - view["chips_left"][seat], "cards": laid[seat]}
    moment = Moment(view["round"], view["phase"], laps.get(view["phase"], 0), order.index(seat))
    seats["walked"] = (seats["place"] <= moment.place) & (moment.phase == "walk")
    begin_phase(state, moment)
    return moments(setup.players, setup.options["free_start"]).index(moment)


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
