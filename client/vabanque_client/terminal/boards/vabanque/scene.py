"""What a scene of Vabanque shows: a view from the server, or one step of a payout."""

from typing import Literal, TypedDict

from vabanque_protocol.games.vabanque.events import RevealedCard
from vabanque_protocol.games.vabanque.views import VabanquePrivate, VabanqueView

from ..base import GameScene


class PayoutView(TypedDict):
    """The casino while its cards are turned up, table by table. No push shows this."""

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
