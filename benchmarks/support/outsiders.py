"""These sound rule-of-thumb players share no code or weights with the house bots.

The expert was not trained against them, so they show how it does against a stranger.
"""

import math
from typing import Any

from vabanque import Move, RiffifiTurn, Turn, VabanqueTurn


class Outsider:
    """This bot plays either game by rules of thumb, with some noise."""

    def move(self, turn: Turn[Any, Any]) -> Move:
        worth = _vabanque if turn.game == "vabanque" else _riffifi
        moves = turn.legal
        if "card" in moves[0]:
            card = turn.rng.choice(turn.private["hand"])
            moves = [move for move in moves if move["card"] == card]
        return max(moves, key=lambda move: worth(turn, move))


def _vabanque(turn: VabanqueTurn, move: Move) -> float:
    view, count = turn.view, len(turn.view["chips"])
    table = move.get("table", (view["pawns"][turn.seat] + move.get("steps", 0)) % count)
    reaches = [(table - pawn) % count <= 4 for pawn in view["pawns"]]
    mine, rivals = reaches[turn.seat], sum(reaches) - reaches[turn.seat]
    strangers = sum(c["table"] == table and c["seat"] != turn.seat for c in view["cards"])
    raised = {"card": "raise", "table": table} in turn.private["laid"]
    chips = (view["chips"][table] + 5) * turn.rng.uniform(0.8, 1.2)
    match move.get("card", move["action"]):
        case "chip":
            return float(mine * chips / (2 + rivals))
        case "raise":
            return float(mine * chips * 0.8**strangers)
        case "cheat":
            return float(chips * (0.3 + rivals) * (1 + 0.2 * strangers))
        case "bluff":
            return float(chips * (1 + raised) * turn.rng.random())
    return float(chips * (1 + raised + strangers / 3) * (2 / 3) ** strangers)


def _riffifi(turn: RiffifiTurn, move: Move) -> float:
    view, colour, value = turn.view, move["colour"], move["value"]
    seen = {c["value"] for c in (*view["played"], *turn.private["hand"]) if c["colour"] == colour}
    unseen = set(range(1, 9)) - seen
    up = next((card["value"] for card in view["face_up"] if card["colour"] == colour), 0)
    below = sum(other < value for other in unseen)
    survives = 0 if 0 < up < value else math.pow(0.45, below)
    now = value * survives * 0.8 ** (len(unseen) - below) + 0.3 * up * (value < up)
    kept = 0.6 * value * 0.85**below * min(1, (len(turn.legal) - 2) / 3)
    return float(now - kept + turn.rng.uniform(0, 0.4))
