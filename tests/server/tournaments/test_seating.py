"""Seating and points, which are pure."""

import itertools
from collections import Counter
from random import Random

import pytest

from vabanque_protocol.games import GAMES
from vabanque_server.tournaments.seating import mixed, table_sizes
from vabanque_server.tournaments.standings import points


def seat(players, sizes, earlier, rng):
    steps = mixed(players, sizes, earlier, rng)
    while True:
        try:
            next(steps)
        except StopIteration as done:
            return done.value


def evening(count, aim, rounds, seed=0):
    rng, earlier = Random(seed), []
    for _ in range(rounds):
        earlier.append(seat(range(count), table_sizes(count, aim, range(3, 7)), earlier, rng))
    return earlier


def meetings(rounds):
    tables = itertools.chain(*rounds)
    return Counter(pair for table in tables for pair in itertools.combinations(sorted(table), 2))


@pytest.mark.parametrize(
    ("count", "aim", "rounds"), [(16, 4, 5), (9, 3, 4), (20, 4, 5), (24, 4, 4), (40, 4, 5)]
)
def test_nobody_meets_twice_where_that_can_be_done(count, aim, rounds):
    assert max(meetings(evening(count, aim, rounds)).values()) == 1


def test_twelve_at_tables_of_four_have_one_repeat_a_table():
    assert sum(n - 1 for n in meetings(evening(12, 4, 2)).values()) == 3


def test_first_seats_and_small_tables_go_round():
    assert sorted(table[0] for table in itertools.chain(*evening(16, 4, 4))) == [*range(16)]
    small = Counter(
        p for table in itertools.chain(*evening(7, 4, 7)) if len(table) == 3 for p in table
    )
    assert max(small.values()) - min(small.values()) <= 2


@pytest.mark.parametrize("game", GAMES)
def test_tables_differ_by_one_seat_at_most_and_need_bots_only_below_the_least_size(game):
    allowed = GAMES[game].player_counts
    for count, aim in itertools.product(range(1, 201), allowed):
        sizes = table_sizes(count, aim, allowed)
        assert (sum(sizes), max(sizes) - min(sizes) <= 1) == (count, True)
        assert sizes == [count] if count < allowed[0] else set(sizes) <= set(allowed)
        assert count % aim or set(sizes) == {aim}


def test_points_have_a_mean_of_sixty_and_the_absent_get_none():
    assert points([5, 9, 1, 3]) == [80, 120, 0, 40]
    assert points([9, 9, 1]) == [90, 90, 0]
    assert points([9, 5, 1], absent=[0]) == [0, 120, 60]
    for size in range(3, 7):
        for scores in itertools.product(range(3), repeat=size):
            assert sum(points(scores)) == 60 * size
