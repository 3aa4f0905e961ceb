"""Deals the unseen cards many times, and plays the round out after each of its own."""

import math
from collections.abc import Callable
from operator import add

from vabanque_protocol.games.riffifi.cards import DECK, Card

from ...api import RiffifiTurn
from ..budget import Advice, Budget
from ..search import race, win_chance
from . import steady
from .beliefs import Reading
from .playout import Round, cards_of, masks, move_for

# In points: how far one more round moves a score, and the blur that even the last one keeps.
_ROUND_DOUBT, _LAST_DOUBT = 4.0, 2.0


def advise(turn: RiffifiTurn, effort: Budget) -> Advice:
    view, rng, hand = turn.view, turn.rng, masks(turn.private["hand"])
    size = len(turn.legal)
    if size == 1:
        return Advice(turn.legal[0], "It is your last card.")
    # A fuller hand has more to choose from, and longer playouts.
    spent = effort.meter(weight=2 * size / (len(DECK) // turn.players + 1))
    table = Round(view, turn.seat, turn.options["last_cards_pay"])
    reading = Reading(turn, table)
    doubt = math.hypot(_LAST_DOUBT, _ROUND_DOUBT * math.sqrt(view["rounds"] - view["round"]))

    def new_sample() -> Callable[[Card], float]:
        hands = reading.deal(rng)
        luck = [rng.random() for _ in range(sum(table.sizes))]

        def chance(card: Card) -> float:
            chips = table.play_out(hands, card, reading.players, luck)
            return win_chance(list(map(add, view["points"], chips)), turn.seat, doubt)

        return chance

    by_thumb = steady.STYLE.choose(hand, table.keys, size)
    best, second, *_ = race(sorted(cards_of(hand), key=by_thumb.__ne__), new_sample, spent)
    return Advice(
        move_for(best.candidate),
        f"It wins {best.chance:.0%} of {best.samples} imagined deals; "
        f"the next best, {second.candidate}, wins {second.chance:.0%}.",
    )
