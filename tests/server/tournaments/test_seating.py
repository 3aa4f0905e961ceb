"""Seating and points, which are pure."""

import itertools
from collections import Counter
from random import Random

import pytest

from vabanque_protocol.games import GAMES
from vabanque_server.storage.tournaments import Entrant, SavedTournament, Table
from vabanque_server.tournaments.seating import in_turn_order, mixed, refitted, table_sizes
from vabanque_server.tournaments.standings import points, standings


def seat(players, sizes, earlier, rng):
    steps = mixed(players, sizes, earlier, rng)
    while True:
        try:
            next(steps)
        except StopIteration as done:
            return in_turn_order(done.value, earlier)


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


@pytest.mark.slow
@pytest.mark.parametrize("start", range(1, 201, 20))
def test_every_count_is_seated_fairly_as_people_come_and_go(start):
    for count in range(start, start + 20):
        rng, earlier = Random(count), []
        allowed = rng.choice([game.player_counts for game in GAMES.values()])
        aim, players, gone = rng.choice(allowed), list(range(count)), []
        for _ in range(4):
            sizes = table_sizes(len(players), aim, allowed)
            earlier.append(seat(players, sizes, earlier, rng))
            assert sorted(itertools.chain(*earlier[-1])) == players
            assert list(map(len, earlier[-1])) == sizes
            back, newcomer = gone, count + len(earlier)
            gone = rng.sample(players, rng.randint(0, min(3, len(players) - 1)))
            players = sorted({*players, *back, *[newcomer][: rng.randrange(2)]} - {*gone})
        if count >= 2 * aim * aim:  # with this many, none of it is ever forced
            tables = list(itertools.chain(*earlier))
            small = [table for r in earlier for table in r if len(table) < len(r[0])]
            assert max(meetings(earlier).values()) == 1, count
            firsts = Counter(table[0] for table in tables)
            assert max(firsts.values()) <= (1 if min(map(len, tables)) > 4 else 2), count
            times_small = Counter(itertools.chain(*small))
            assert max(times_small.values(), default=0) <= 2 + times_small.total() // count, count


def test_few_meet_again_at_a_small_evening():
    def repeats(rounds):  # a third meeting counts twice
        return sum(n * (n - 1) // 2 for n in meetings(rounds).values())

    for count in range(8, 32):
        rng, sizes = Random(count), table_sizes(count, 4, range(3, 7))
        drawn = [refitted([], rng.sample(range(count), count), sizes) for _ in range(4)]
        assert repeats(evening(count, 4, 4)) < repeats(drawn)
        assert count < 20 or max(meetings(evening(count, 4, 3)).values()) == 1


def test_a_seating_is_refitted_to_whoever_plays():
    rng = Random(0)
    for count in range(1, 201):
        (planned,) = evening(count, 4, 1)
        players = rng.sample(range(count + 3), rng.randint(max(1, count - 3), count + 3))
        sizes = table_sizes(len(players), 4, range(3, 7))
        tables = refitted(planned, players, sizes)
        assert (sorted(itertools.chain(*tables)), [*map(len, tables)]) == (sorted(players), sizes)
        assert refitted(planned, range(count), [*map(len, planned)]) == planned


def test_ties_are_broken_by_wins_then_by_the_rivals_points_and_then_by_lot():
    def order(*tables, lots=range(6)):
        saved = SavedTournament(
            game="riffifi",
            rounds=2,
            players=3,
            final=False,
            options={},
            turn_ms=0,
            rated=True,
            break_ms=0,
            organiser="",
            organiser_name="",
            entrants=[Entrant("", "", lot) for lot in lots],
            tables=[[Table("", seated, 0, earned)] for seated, earned in tables],
        )
        return [total.entrant for total in standings(saved)]

    assert order(([0], [60]), ([0], [60]), ([1], [120]))[:2] == [1, 0]
    assert order(([0, 2], [60, 0]), ([1, 3], [60, 120]))[:3] == [3, 1, 0]
    assert order(lots=[7, 3, 5]) == [1, 2, 0]
