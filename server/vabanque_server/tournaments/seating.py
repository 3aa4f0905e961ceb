"""This module seats a round: who meets whom, at tables of which size, and in which order.

It is pure. Players are numbers, and a round is a list of tables, each in the order of its seats.
"""

import itertools
from collections import Counter
from collections.abc import Generator, Sequence
from random import Random

Round = list[list[int]]

_MEETING = 100  # one more meeting costs more than any number of small tables
_SWAPS_AT_ONCE = 200
_SWAPS_A_PLAYER = 100
_LEAST_SWAPS = 2000
# The multiplication table of the field with four elements, in which adding is xor.
_TIMES_IN_FOUR = ((0, 0, 0, 0), (0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2))


def table_sizes(count: int, aim: int, allowed: range) -> list[int]:
    """Split players into tables as near to `aim` as can be, the larger first.

    Too few for the game's least size make one table, which house bots must fill up.
    """
    options = [n for n in range(1, count + 1) if n * allowed[0] <= count <= n * allowed[-1]]
    tables = min(options, key=lambda n: abs(count / n - aim), default=-(-count // allowed[-1]))
    return [count // tables + (table < count % tables) for table in range(tables)]


def by_standing(ranked: Sequence[int], sizes: Sequence[int], earlier: Sequence[Round]) -> Round:
    """Seat the best players at the first table, the next best at the second, and so on."""
    return _in_turn_order(_split(ranked, sizes), earlier)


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

    def cost(player: int, table: list[int], without: int) -> int:
        meetings = sum(met[player][other] for other in table if other != without)
        return _MEETING * meetings + (at_small_tables[player] if len(table) < sizes[0] else 0)

    def is_ideal() -> bool:
        return not any(cost(player, table, player) for table in tables for player in table)

    tables = _planned(players, len(sizes), len(earlier))
    swaps = max(_LEAST_SWAPS, _SWAPS_A_PLAYER * len(players)) if len(tables) > 1 else 0
    for swap in range(swaps):
        if swap % _SWAPS_AT_ONCE == 0:
            if is_ideal():
                break
            yield
        here, there = rng.sample(tables, 2)
        i, j = rng.randrange(len(here)), rng.randrange(len(there))
        one, other = here[i], there[j]
        # An equal swap is made too, which leads off a plateau.
        if cost(one, there, other) + cost(other, here, one) <= cost(one, here, one) + cost(
            other, there, other
        ):
            here[i], there[j] = other, one
    return _in_turn_order(sorted(tables, key=len, reverse=True), earlier)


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
        table = (
            column ^ _TIMES_IN_FOUR[row % 4][slope]
            if count == 4
            else (column + row * slope) % count
        )
        tables[table].append(player)
    return tables


def _split(players: Sequence[int], sizes: Sequence[int]) -> Round:
    rest = iter(players)
    return [list(itertools.islice(rest, size)) for size in sizes]


def _in_turn_order(tables: Round, earlier: Sequence[Round]) -> Round:
    """Give the first seat to who has had it least, and the early ones to who has sat latest."""
    firsts = Counter(table[0] for tables in earlier for table in tables)
    lateness: Counter[int] = Counter()
    for table in itertools.chain(*earlier):
        lateness.update({player: 2 * seat + 1 - len(table) for seat, player in enumerate(table)})
    ordered = []
    for table in tables:
        first = min(table, key=lambda player: firsts[player])
        rest = sorted((p for p in table if p != first), key=lambda player: -lateness[player])
        ordered.append([first, *rest])
    return ordered
