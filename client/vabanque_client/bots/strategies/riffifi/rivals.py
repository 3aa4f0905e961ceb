"""This module holds the scripted rivals that the expert meets when it trains at Riffifi.

A rival scores each card by a weighted sum of signs, such as what it may win now and what it
promises if kept. Its style sets the weights, so one formula covers a wide range of players.
"""

import numpy as np

from vabanque_protocol.games.riffifi.cards import DECK

from ....engine.layout import Array
from ....engine.state import Seen
from ..course import Rules, Style
from ..network import games_last
from .model import BELOW, VALUES

_PLAIN = 0.08  # the share of the rivals that cash whatever is safe, and else play low
_AIMLESS = 0.03  # and of those that play at random

# For each sign: the weight of a plain rival, and the range of the others' weights.
_RULES: Rules = {
    "wins": (0, 0.8, 1.2),
    "promises": (0, -1.1, 0),
    "threatens": (0, -0.3, 0),
    "clears": (0, 0, 0.6),
    "spoils": (0, 0, 0.5),
    "spoils_leader": (0, 0, 0.3),
    "steals": (0, 0, 0.6),
    "safe": (2, -0.2, 0.3),
    "value": (-1, -0.15, 0.1),
    "thrown_away": (0, -1, 0.5),
    "hopeless": (0, 0, 0.4),
    "suit": (0, -0.15, 0.15),
    "spare": (0, -3, 0),
}
_TEMPER = 9  # the traits that are no weight of a sign
TRAITS = _TEMPER + len(_RULES)


def worths(seen: Seen, traits: Array, rng: np.random.Generator) -> Array:
    """Return what each card seems worth to the seat to move, as [values, colours, games]."""
    kind, noise, risk, tempts, kept, doubted, haste, counts, patience = traits[:_TEMPER]
    hand, up = games_last(seen.secret["hand"]), games_last(seen.common["face_up"])
    out, sizes = (games_last(seen.common["played"]) == 0) - hand, seen.seats["hand_size"]
    below, theirs, mine = (
        np.tensordot(among, cards, 1)
        for among, cards in ((BELOW, out), (BELOW.T, out), (BELOW.T, hand))
    )
    turns, stays_up = games_last(sizes[:, 0]), (up == 0) | (up > VALUES)
    # Some go by a feeling for the danger of a lower card. Others count how soon it must fall.
    felt = np.maximum(0.3 + 0.45 * risk - 0.12 * tempts * VALUES, 1e-3)
    counted = np.maximum(1 - (1 + (3 - 2 * risk) * VALUES / 4 * tempts) / turns, 0.05)
    survives = stays_up * np.exp(below * np.log(np.where(counts < 0.4, counted, felt)))
    keeps = np.exp(theirs * np.log(np.minimum(0.1 + 1.4 * kept**2, 1)))
    later, spoils = 1 - turns ** -(0.6 + haste), stays_up * up
    signs = {
        "wins": VALUES * survives * keeps,
        "promises": VALUES * np.exp(below * np.log(0.4 + 0.5 * doubted)) * later * patience**0.3,
        "threatens": theirs * later,
        "clears": mine,
        "spoils": spoils,
        "spoils_leader": spoils * _leaders_colours(seen),
        "steals": survives * np.maximum(VALUES - games_last(seen.common["supply"]), 0),
        "safe": VALUES * (stays_up & (below == 0)),
        "value": VALUES,
        "thrown_away": ~stays_up,
        "hopeless": below,
        "suit": hand.sum(axis=0),
        "spare": (below == 0) * (VALUES < 3) * (turns > len(DECK) / sizes.shape[1] / 2) / 3,
    }
    worth = Style({"card": _RULES}, traits[_TEMPER:], kind < _PLAIN).worth("card", signs)
    blur = np.where(kind > 1 - _AIMLESS, 1000, 0.01 + 0.8 * noise**4)
    blurred: Array = worth + 3 * blur * rng.random(worth.shape, np.float32)
    return blurred


def _leaders_colours(seen: Seen) -> Array:
    """Return where the leading rival has a card face up, as [colours, games]."""
    rivals = seen.seats[:, 1:]
    leader = (rivals["points"] + rivals["loot"].sum(axis=2)).argmax(axis=1)
    colours: Array = rivals["face_up"][np.arange(len(leader)), leader].T > 0
    return colours
