"""This module puts Vabanque's rules and its payout into words."""

from collections.abc import Iterator, Sequence

from vabanque_protocol.games.vabanque.events import PayoutEvent, RevealedCard
from vabanque_protocol.games.vabanque.rules import LETTERS
from vabanque_protocol.text import listing

from ..base import Roster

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

_OWNERS = 3
_RAISED = {0: "", 1: ", doubled by a raise", 2: ", tripled by two raises"}


def turned_up(table: int, cards: Sequence[RevealedCard], roster: Roster) -> list[str]:
    """Describe a table's revealed cards, in sentences short enough to fit under the ring."""
    owned = [
        f"{roster.whose(seat)} {listing((c['card'] for c in cards if c['seat'] == seat), 'and')}"
        for seat in dict.fromkeys(card["seat"] for card in cards)
    ]
    parts = (owned[first : first + _OWNERS] for first in range(0, len(owned), _OWNERS))
    return [f"At {LETTERS[table]}: {'; '.join(part)}." for part in parts]


def worth(
    table: int,
    chips: int,
    cards: Sequence[RevealedCard],
    paid: Sequence[PayoutEvent],
    roster: Roster,
) -> str:
    """Say what a table pays. `cards` and `paid` are those of this table."""
    if not chips:
        pawns = listing(dict.fromkeys(roster.who(share["pawn"]) for share in paid), "and")
        return f"Table {LETTERS[table]} holds no chips: nothing for {pawns}."
    raises = sum(card["card"] == "raise" for card in cards)
    raised = _RAISED.get(raises, f", times {raises + 1} with {raises} raises")
    return f"Table {LETTERS[table]} holds {chips}{raised}: {paid[0]['amount']:,}."


def payees(paid: Sequence[PayoutEvent], roster: Roster) -> Iterator[tuple[int, str]]:
    """Yield each seat that a table pays, the player's first, with a sentence on why."""
    seats = dict.fromkeys(share["seat"] for share in paid if share["amount"])
    for seat in sorted(seats, key=lambda seat: seat != roster.me):
        pawns = [share["pawn"] for share in paid if share["seat"] == seat]
        victims = [pawn for pawn in pawns if pawn != seat]
        text = f"{roster.does(seat, 'get')} {paid[0]['amount'] * len(pawns):,}."
        if victims:
            whose = roster.whose(seat, first=True)
            text = f"{whose} cheat takes {_shares(victims, roster)}. {text}"
        yield seat, text


def recap(
    table: int,
    chips: int,
    cards: Sequence[RevealedCard],
    paid: Sequence[PayoutEvent],
    roster: Roster,
) -> list[str]:
    """Summarize the part of a table's payout that concerns the player, with short names."""
    mine = {share["seat"] for share in paid if roster.me in (share["seat"], share["pawn"])}
    short = Roster([roster.short(seat, 12) for seat in range(len(roster.names))], roster.me)
    texts = [text for seat, text in payees(paid, short) if seat in mine]
    return [worth(table, chips, cards, paid, short), *texts] if mine else []


def _shares(victims: Sequence[int], roster: Roster) -> str:
    if len(victims) == 1:
        return f"{roster.whose(victims[0])} share"
    if len(victims) == 2:
        return f"{listing(map(roster.whose, victims), 'and')} shares"
    if roster.me in victims:
        return f"{len(victims)} shares, yours too"
    return f"{len(victims)} shares"
