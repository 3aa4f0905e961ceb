"""Deals the unseen cards many times, and plays the round out after each of its own."""

import math
from collections.abc import Callable
from operator import add

from vabanque_protocol.games.riffifi.cards import DECK, Card
from vabanque_protocol.games.riffifi.events import move_for

from ...api import RiffifiTurn
from ..budget import Advice, Budget
from ..search import race, win_chance, with_first
from . import steady
from .beliefs import Beliefs
from .playout import Round, cards_of, masks

# In points: how far one more round moves a score, and the blur that even the last one keeps.
_ROUND_DOUBT, _LAST_DOUBT = 4.0, 2.0


def advise(turn: RiffifiTurn, budget: Budget) -> Advice:
    view, rng, hand = turn.view, turn.rng, masks(turn.private["hand"])
    size = len(turn.legal)
    if size == 1:
        return Advice(turn.legal[0], "It is your last card.")
    # A fuller hand has more to choose from, and longer playouts.
    spent = budget.meter(weight=2 * size / (len(DECK) // turn.players + 1))
    current = Round(view, turn.seat, turn.options["last_cards_pay"])
    beliefs = Beliefs(turn, current)
    doubt = math.hypot(_LAST_DOUBT, _ROUND_DOUBT * math.sqrt(view["rounds"] - view["round"]))

    def new_sample() -> Callable[[Card], float]:
        hands = beliefs.deal(rng)
        luck = [rng.random() for _ in range(sum(current.sizes))]

        def chance(card: Card) -> float:
            chips = current.play_out(hands, card, beliefs.players, luck)
            return win_chance(list(map(add, view["points"], chips)), turn.seat, doubt)

        return chance

    first_guess = steady.STYLE.choose(hand, current.keys, size)
    best, second, *_ = race(with_first(first_guess, cards_of(hand)), new_sample, spent)
    return Advice(
        move_for(best.candidate),
        f"It wins {best.chance:.0%} of {best.samples} imagined deals; "
        f"the next best, {second.candidate}, wins {second.chance:.0%}.",
    )
