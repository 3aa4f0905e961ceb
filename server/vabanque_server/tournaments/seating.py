"""This module seats a round: who meets whom, at tables of which size, and in which order.

It is pure. Players are numbers, and a round is a list of tables, each in the order of its seats.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from random import Random

Round = list[list[int]]
Suits = Callable[[int, int], bool]  # whether a player takes a table with so many players

_MEETING = 100  # one more meeting costs more than a small table, or a first seat out of turn
_SWAPS_AT_ONCE = 200
_PATIENCE = 1000  # tries in a row that gain nothing, after which the search ends
# The multiplication table of the field with four elements, in which adding is xor.
_TIMES_IN_FOUR = ((0, 0, 0, 0), (0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2))


def table_sizes(count: int, aim: int, allowed: range) -> list[int]:
    """Split players into tables as near to `aim` as can be, the larger first.

    Too few for the game's least size make one table, which house bots must fill up.
    """
    options = [n for n in range(1, count + 1) if n * allowed[0] <= count <= n * allowed[-1]]
    tables = min(options, key=lambda n: abs(count / n - aim), default=-(-count // allowed[-1]))
    return [count // tables + (table < count % tables) for table in range(tables)]


def by_standing(ranked: Sequence[int], sizes: Sequence[int]) -> Round:
    """Seat the best players at the first table, the next best at the second, and so on."""
    return _split(ranked, sizes)


def mixed(
    players: Sequence[int], sizes: Sequence[int], earlier: Sequence[Round], rng: Random
) -> Generator[None, None, Round]:
    """Seat players so that they meet again as seldom as can be. It yields between short pieces.

    Give the players in the same order every round. While the same ones come, the rounds then
    follow one plan, which a search from round to round would miss.
    """
    met: dict[int, Counter[int]] = {player: Counter() for player in players}
    at_small_tables: Counter[int] = Counter()
    for tables in earlier:
        largest = max(map(len, tables))
        for table in tables:
            at_small_tables.update(table if len(table) < largest else ())
            for player in met.keys() & table:
                met[player].update(other for other in table if other != player)
        yield
    firsts = _first_seats(earlier)
    fewest = min(firsts[player] for player in players)

    def cost(player: int, table: list[int], without: int) -> int:
        """Return what it costs to seat a player at this table, in the place of `without`."""
        meetings, first_seats = 0, firsts[player]
        for other in table:
            if other != without:
                meetings += met[player].get(other, 0)
                first_seats = min(first_seats, firsts.get(other, 0))
        small = at_small_tables[player] if len(table) < sizes[0] else 0
        return _MEETING * meetings + small + first_seats - fewest

    def try_swap(here: list[int], i: int, there: list[int], j: int) -> bool:
        """Swap two players unless that is worse, and tell whether it was better."""
        one, other = here[i], there[j]
        before = cost(one, here, one) + cost(other, there, other)
        after = cost(one, there, other) + cost(other, here, one)
        if after <= before:  # an equal swap leads off a plateau
            here[i], there[j] = other, one
        return after < before

    tables, fruitless = _planned(players, len(sizes), len(earlier)), 0
    while len(tables) > 1 and fruitless < _PATIENCE:
        costly = [(t, i) for t in tables for i, player in enumerate(t) if cost(player, t, player)]
        if not costly:
            break
        for here, i in rng.choices(costly, k=_SWAPS_AT_ONCE):
            there = rng.choice(tables)
            has_gained = there is not here and try_swap(here, i, there, rng.randrange(len(there)))
            fruitless = 0 if has_gained else fruitless + 1
        yield
    return sorted(tables, key=len, reverse=True)


def refitted(tables: Round, players: Sequence[int], sizes: Sequence[int]) -> Round:
    """Fit a seating to those who play now, who may not be those for whom it was worked out."""
    wanted = set(players)
    padded = itertools.chain(tables, itertools.repeat([]))
    kept = [[p for p in table if p in wanted][:n] for n, table in zip(sizes, padded, strict=False)]
    seated = set(itertools.chain(*kept))
    gaps = [size - len(table) for size, table in zip(sizes, kept, strict=True)]
    added = _split([player for player in players if player not in seated], gaps)
    return [table + more for table, more in zip(kept, added, strict=True)]


def first_misfit(
    players: Sequence[int], sizes: Sequence[int], suits: Suits, may_swap: bool
) -> int | None:
    """Return a player for whom no seat of a size that suits them is left, if there is one."""
    if may_swap and sizes:
        players = sorted(players, key=lambda each: suits(each, sizes[-1]) - suits(each, sizes[0]))
    misfits = (p for table in _split(players, sizes) for p in table if not suits(p, len(table)))
    return next(misfits, None)


def swapped_to_suit(tables: Round, suits: Suits) -> Round:
    """Swap players until each has a size that suits them. There must be no `first_misfit`."""
    tables = [list(table) for table in tables]
    for here in tables:
        for i, player in enumerate(here):
            if not suits(player, len(here)):
                others = (table for table in tables if suits(player, len(table)))
                there, j = next(
                    (t, j) for t in others for j, other in enumerate(t) if suits(other, len(here))
                )
                here[i], there[j] = there[j], player
    return tables


def _planned(players: Sequence[int], count: int, number: int) -> Round:
    """Lay the players out in rows of `count`, and take one of each row along a line of some slope.

    Where `count` is 4 or a prime, and there are no more rows than that, no two players share two
    such lines. In a square, the rows themselves give one round more.
    """
    if len(players) == count * count and number % (count + 1) == count:
        return _split(players, [count] * count)
    slope = number % (count + 1 if len(players) == count * count else count)
    tables: Round = [[] for _ in range(count)]
    for index, player in enumerate(players):
        row, column = divmod(index, count)
        if count == 4:
            tables[column ^ _TIMES_IN_FOUR[row % 4][slope]].append(player)
        else:
            tables[(column + row * slope) % count].append(player)
    return tables


def _split(players: Sequence[int], sizes: Sequence[int]) -> Round:
    rest = iter(players)
    return [list(itertools.islice(rest, size)) for size in sizes]


def in_turn_order(tables: Round, earlier: Sequence[Round]) -> Round:
    """Give the first seat to who has had it least, and the early ones to who has sat latest."""
    firsts = _first_seats(earlier)
    lateness: Counter[int] = Counter()
    for table in itertools.chain(*earlier):
        for seat, player in enumerate(table):
            lateness[player] += 2 * seat + 1 - len(table)
    ordered = []
    for table in tables:
        first = min(table, key=lambda player: firsts[player])
        rest = sorted((p for p in table if p != first), key=lambda player: -lateness[player])
        ordered.append([first, *rest])
    return ordered


def _first_seats(earlier: Sequence[Round]) -> Counter[int]:
    return Counter(table[0] for tables in earlier for table in tables)
