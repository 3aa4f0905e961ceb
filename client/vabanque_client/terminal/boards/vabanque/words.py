"""Vabanque's rules and its payout, in words."""

from collections.abc import Sequence

from vabanque_protocol.games.game import Event
from vabanque_protocol.games.vabanque.rules import CHIP_PAYS
from vabanque_protocol.text import listing

from ..board import Company

LETTERS = "ABCDEFGHIJKL"

RULES = {
    "Goal": "Be the richest after four rounds. In each round you put chips on the casino's tables, "
    "lay your three cards (raise, cheat, bluff) face down, and walk your pawn to a table. "
    "Then the table where you stand pays you, unless someone cheats there.",
    "Start": "Each player picks the table where their pawn starts: start A. Pawns may share one.",
    "Chips": "In turn, put one chip on any table: chip A. You have four 5s in round 1, three 10s "
    "in round 2, two 20s in round 3 and one 50 in round 4. Chips belong to nobody and stay all "
    "game. Your pawn can walk up to 4 tables this round, so build up a table within its reach.",
    "Cards": "In turn, lay one card face down at any table, until all three lie: raise C, cheat C, "
    "bluff C. Everyone sees where, and only you know which. A raise makes the table pay once more. "
    "A cheat takes the pay of every other player's pawn there, wherever you stand. A bluff does "
    "nothing, but looks like the others.",
    "Walk": "In turn, move your pawn 0 to 4 tables clockwise: walk 2. Pawns may share a table, and "
    "each is paid in full. Any face-down card of a rival may be a cheat.",
    "Payout": "All cards are turned up. A table pays its chips times 1,000, and that again for "
    "each raise. If another player's cheat lies there, the cheat's owner is paid in your place; "
    "several cheats are each paid in full. The bank pays, so nobody loses money. The richest "
    "player goes first in the next round. A tie at the end is a shared win.",
}

_RAISED = {1: "doubled by a raise", 2: "tripled by two raises"}


def payout(
    table: int, chips: int, cards: Sequence[Event], paid: Sequence[Event], company: Company
) -> str:
    """One table's part of the payout. `cards` and `paid` are that table's."""
    raises = sum(card["card"] == "raise" for card in cards)
    if not chips:
        pawns = listing(dict.fromkeys(company.who(share["pawn"]) for share in paid), "and")
        return f"Table {LETTERS[table]} holds no chips: nothing for {pawns}."
    raised = _RAISED.get(raises, f"times {raises + 1} with {raises} raises") if raises else ""
    worth = chips * (1 + raises) * CHIP_PAYS
    words = [f"Table {LETTERS[table]} holds {chips}{raised and ', '}{raised}: {worth:,}."]
    for seat in dict.fromkeys(share["seat"] for share in paid):
        pawns_paid = [share["pawn"] for share in paid if share["seat"] == seat]
        if victims := [company.whose(pawn) for pawn in pawns_paid if pawn != seat]:
            shares = f"{listing(victims, 'and')} share{'s' * (len(victims) > 1)}"
            words.append(f"{company.whose(seat, first=True)} cheat takes {shares}.")
        words.append(f"{company.does(seat, 'get')} {worth * len(pawns_paid):,}.")
    return " ".join(words)
