from collections import Counter

import pytest

from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import Setup
from vabanque_protocol.games.match import Match
from vabanque_protocol.games.vabanque.rules import Laid, payouts

A, B, C = range(3)


def new_match(players=3, **options):
    return Match(Setup.of("vabanque", players, options), [])


def view(match):
    return match.game.view(match.position)


def play_until(match, phase):
    events = []
    while view(match)["phase"] != phase:
        (seat,) = match.to_move
        events += match.play(seat, match.game.legal(match.position, seat)[0])
    return events


@pytest.mark.parametrize(
    ("chips", "raises", "pawns", "cheats", "paid"),
    [
        (15, 0, [A], [], {A: 15_000}),
        (20, 2, [A, B], [], {A: 60_000, B: 60_000}),
        (5, 6, [A], [], {A: 35_000}),
        (20, 1, [A, B], [C], {C: 80_000}),
        (20, 0, [A], [A], {A: 20_000}),
        (20, 0, [A, B], [A], {A: 40_000}),
        (20, 0, [C], [A, B], {A: 20_000, B: 20_000}),
        (20, 0, [A, C], [A, B], {A: 20_000, B: 40_000}),
        (50, 1, [], [A], {}),
    ],
)
def test_what_a_table_pays(chips, raises, pawns, cheats, paid):
    cards = [Laid(seat, 0, "raise") for seat in range(raises)]
    cards += [Laid(seat, 0, "cheat") for seat in cheats] + [Laid(B, 0, "bluff")]
    money = Counter()
    for payout in payouts([chips, 0], cards, [0 if seat in pawns else 1 for seat in range(6)]):
        money[payout.seat] += payout.amount
    assert +money == paid


@pytest.mark.parametrize(("players", "tables"), [(3, 7), (4, 9), (5, 10), (6, 12)])
def test_the_ring_and_the_starting_tables(players, tables):
    start = view(new_match(players))
    assert start["chips"] == [0] * tables
    assert start["pawns"] == list(range(0, 2 * players, 2))


def test_a_free_start_is_picked_in_seat_order_and_may_be_shared():
    match = new_match(free_start=True)
    for seat in range(3):
        assert (view(match)["phase"], view(match)["pawns"]) == ("start", [5] * seat)
        match.play(seat, {"action": "start", "table": 5})
    assert (view(match)["phase"], view(match)["pawns"]) == ("chips", [5, 5, 5])


def test_each_round_has_its_own_chips_and_they_stay():
    match = new_match()
    for value, each, total in [(5, 4, 60), (10, 3, 150), (20, 2, 270), (50, 1, 420)]:
        play_until(match, "chips")
        assert (view(match)["chip_value"], view(match)["chips_left"]) == (value, [each] * 3)
        play_until(match, "cards")
        assert (view(match)["chips"][0], view(match)["chips_left"]) == (total, [0, 0, 0])


def test_a_round_ends_in_the_reveal_the_payouts_and_a_new_order():
    match = new_match()
    for turn in range(12):
        match.play(turn % 3, {"action": "chip", "table": 1})
    for card, table in [("bluff", 6), ("raise", 1), ("cheat", 3)]:
        for seat in range(3):
            match.play(seat, {"action": "card", "card": card, "table": table})
    assert view(match)["cards"][4] == {"seat": 1, "table": 1}
    assert match.game.private(match.position, 0)["laid"][1] == {"card": "raise", "table": 1}
    match.play(0, {"action": "walk", "steps": 0})
    match.play(1, {"action": "walk", "steps": 0})
    _, reveal, *paid, _ = match.play(2, {"action": "walk", "steps": 4})  # round the ring
    assert reveal["cards"][0] == {"seat": 0, "table": 6, "card": "bluff"}
    assert paid == [
        {"kind": "payout", "seat": 0, "amount": 0, "table": 0, "pawn": 0},
        {"kind": "payout", "seat": 2, "amount": 240_000, "table": 1, "pawn": 2},
        {"kind": "payout", "seat": 1, "amount": 0, "table": 2, "pawn": 1},
    ]
    assert (view(match)["order"], view(match)["cards"], match.to_move) == ([2, 0, 1], [], (2,))
    match.play(2, {"action": "chip", "table": 0})
    assert view(match)["chips_left"] == [3, 3, 2]


def test_equals_keep_their_previous_order():
    match = new_match()
    match.position = match.position._replace(phase="walk", turn=2, order=(2, 1, 0), money=(5, 9, 5))
    match.play(0, {"action": "walk", "steps": 0})
    assert view(match)["order"] == [1, 2, 0]


def test_the_last_view():
    match = new_match()
    play_until(match, "over")
    assert (view(match)["round"], view(match)["cards"], match.to_move) == (4, [], ())


@pytest.mark.parametrize("table", [True, "1", 1.5, -1, 7, None, [1], float("nan"), float("inf")])
def test_a_table_is_a_whole_number_in_the_ring(table):
    with pytest.raises(Refusal, match="`table` must be an integer from 0 to 6") as refusal:
        new_match().play(0, {"action": "chip", "table": table})
    assert refusal.value.code == "illegal_move"


def test_a_whole_float_and_spare_fields_are_fine():
    match = new_match()
    match.play(0, {"action": "chip", "table": 3.0, "steps": 0, "card": ""})
    assert repr(match.moves[0].move) == "{'action': 'chip', 'table': 3}"
