"""These types describe Vabanque's scenes, which show a server's view or a step of a payout."""

from typing import Literal, TypedDict

from vabanque_protocol.games.vabanque.events import RevealedCard
from vabanque_protocol.games.vabanque.views import VabanquePrivate, VabanqueView

from ..base import GameScene


class PayoutView(TypedDict):
    """This view shows the casino while its cards are revealed. The client builds it from events."""

    round: int
    phase: Literal["payout"]
    order: list[int]
    chips: list[int]
    chip_value: int
    cards: list[RevealedCard]
    turned: int  # the last table whose cards lie face up, or -1
    pawns: list[int]
    money: list[int]


ShownView = VabanqueView | PayoutView
VabanqueScene = GameScene[ShownView, VabanquePrivate]
