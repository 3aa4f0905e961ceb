"""The yardstick: the highest card that is safe, or else the lowest card."""

from vabanque_protocol.games.riffifi.events import move_for

from ...api import RiffifiTurn
from ..budget import Advice, Budget
from .playout import Round, Style, masks


def _worth(value: int, below: int, mine: int, theirs: int, up: int, turns: int) -> float:
    is_safe = not below and (not up or value < up)
    return value if is_safe else -value


STYLE = Style(_worth)


def play_by(style: Style, turn: RiffifiTurn) -> Advice:
    keys = Round(turn.view, turn.seat, last_cards_pay=False).keys
    return Advice(move_for(style.choose(masks(turn.private["hand"]), keys, len(turn.legal))))


def advise(turn: RiffifiTurn, budget: Budget) -> Advice:
    return play_by(STYLE, turn)
