"""A round of Vabanque in small numbers, fast enough for playouts. Money is counted in chips."""

from collections.abc import Sequence

RAISE, CHEAT, BLUFF = range(3)  # as in CARDS
# Where a card lies, as its owner's pawn sees it.
RICHEST, IN_REACH, BEYOND = range(3)


def places(chips: Sequence[int], near: Sequence[int]) -> list[int]:
    """RICHEST, IN_REACH or BEYOND for each table."""
    kinds = [BEYOND] * len(chips)
    most = max(chips[table] for table in near)
    for table in near:
        kinds[table] = RICHEST if chips[table] == most else IN_REACH
    return kinds


def pay(
    money: Sequence[float],
    chips: Sequence[int],
    raises: list[int],
    cheats: list[int],
    stops: Sequence[int],
) -> list[float]:
    """The money after a payout. `raises`, `cheats` and `stops` give a table for each seat."""
    after = list(money)
    for pawn, table in enumerate(stops):
        worth = chips[table] * (1 + raises.count(table))
        if cheats.count(table) > (cheats[pawn] == table):
            for seat, cheated in enumerate(cheats):
                if cheated == table and seat != pawn:
                    after[seat] += worth
        else:
            after[pawn] += worth
    return after
