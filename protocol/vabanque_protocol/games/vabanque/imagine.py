"""This module determinizes Vabanque: it samples a full position that fits what a seat has seen."""

from random import Random

from ..base import Knowledge
from .events import VabanqueEvent
from .rules import CARDS, CHIPS_EACH, Laid, Position
from .views import VabanquePrivate, VabanqueView

VabanqueKnowledge = Knowledge[VabanqueView, VabanquePrivate, VabanqueEvent]


def imagine(known: VabanqueKnowledge, rng: Random) -> Position:
    view = known.view
    order = tuple(view["order"])
    names = [iter(rng.sample(CARDS, len(CARDS))) for _ in order]
    names[known.seat] = iter([laid["card"] for laid in known.private["laid"]])
    turn = {
        "start": len(view["pawns"]),
        "chips": CHIPS_EACH[view["round"]] * len(order) - sum(view["chips_left"]),
        "cards": len(view["cards"]),
        "walk": order.index(known.seat),
    }[view["phase"]]
    return Position(
        round=view["round"],
        phase=view["phase"],
        turn=turn,
        order=order,
        chips=tuple(view["chips"]),
        cards=tuple(Laid(c["seat"], c["table"], next(names[c["seat"]])) for c in view["cards"]),
        pawns=tuple(view["pawns"]),
        money=tuple(view["money"]),
    )
