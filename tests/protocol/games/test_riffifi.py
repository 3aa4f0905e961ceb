from random import Random

import pytest

from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import Setup
from vabanque_protocol.games.match import Match
from vabanque_protocol.games.riffifi import rules
from vabanque_protocol.games.riffifi.cards import Card

RED, YELLOW, BLUE = range(3)


def new_match(players=3, **options):
    setup = Setup.of("riffifi", players, options)
    return Match(setup, setup.game.shuffle(players, setup.options, Random(1)))


def after(*cards, last_cards_pay=False, spare=True):
    """Three players play these cards, each with a green one to spare."""
    hands = [(card, Card(4, seat + 1)) if spare else (card,) for seat, card in enumerate(cards)]
    position, _ = rules.begin_round((tuple(hands),), last_cards_pay, 1, (0, 0, 0))
    for card in cards:
        position, _ = rules.play(position, card)
    return position


def hands(match):
    return [match.game.private(match.position, s)["hand"] for s in range(len(match.position.hands))]


def play_round(match):
    for _ in range(sum(map(len, hands(match)))):
        (seat,) = match.to_move
        match.play(seat, match.game.legal(match.position, seat)[0])


def test_an_unbeaten_card_collects_as_its_owners_turn_begins():
    position = after(Card(RED, 4), Card(BLUE, 1), Card(YELLOW, 1))
    assert position.loot[RED] == (4, 0, 0)
    assert position.face_up == (None, Card(BLUE, 1), Card(YELLOW, 1))


def test_a_lower_card_turns_the_old_one_down():
    position = after(Card(RED, 4), Card(RED, 2), Card(YELLOW, 1))
    assert (position.loot[RED], position.face_up[1]) == ((0, 0, 0), Card(RED, 2))


def test_a_higher_card_is_turned_down_at_once():
    position = after(Card(RED, 2), Card(RED, 4), Card(YELLOW, 1))
    assert (position.loot[RED], position.face_up[1]) == ((2, 0, 0), None)


@pytest.mark.parametrize(
    ("seat", "value", "held", "from_supply", "from_seats"),
    [
        (0, 7, (0, 6, 4), 2, [0, 5, 0]),
        (0, 5, (2, 5, 5), 0, [0, 3, 2]),
        (0, 8, (7, 3, 2), 0, [0, 3, 2]),
        (1, 5, (5, 2, 5), 0, [2, 0, 3]),
        (0, 8, (0, 4, 4, 2, 2), 0, [0, 4, 4, 0, 0]),
        (0, 8, (1, 5, 2, 2, 2), 0, [0, 5, 1, 1, 1]),
    ],
)
def test_who_pays(seat, value, held, from_supply, from_seats):
    position = new_match(len(held)).position
    face_up = tuple(Card(RED, value) if other == seat else None for other in range(len(held)))
    position = position._replace(face_up=face_up, loot=(held, *position.loot[1:]))
    position, (event,) = rules.collect(position, seat)
    assert (event["from_supply"], event["from_seats"]) == (from_supply, from_seats)
    assert position.loot[RED][seat] == held[seat] + from_supply + sum(from_seats)


@pytest.mark.parametrize(("pay", "points"), [(False, (0, 0, 0)), (True, (4, 3, 2))])
def test_last_cards_pay_only_by_option(pay, points):
    cards = Card(RED, 4), Card(BLUE, 3), Card(YELLOW, 2)
    assert after(*cards, last_cards_pay=pay, spare=False).points == points


@pytest.mark.parametrize(("players", "size"), [(3, 13), (4, 10), (5, 8)])
def test_each_round_is_dealt_anew_and_starts_one_seat_further(players, size):
    match, seen = new_match(players), []
    for starter in range(players):
        assert match.to_move == (starter,)
        assert [len(hand) for hand in hands(match)] == [size] * players
        assert hands(match) not in seen
        seen.append(hands(match))
        play_round(match)
    assert match.to_move == ()


def test_hands_pass_to_the_left():
    match = new_match(pass_hands=True)
    a, b, c = hands(match)
    play_round(match)
    assert hands(match) == [c, a, b]
    play_round(match)
    assert hands(match) == [b, c, a]


def test_the_last_view_shows_the_round_as_it_ended():
    match = new_match(rounds=1)
    play_round(match)
    view = match.game.view(match.position)
    assert len(view["played"]) == 39
    assert view["points"] == [sum(loot.values()) for loot in view["loot"]] != [0, 0, 0]


@pytest.mark.parametrize(
    "options",
    [
        {"rounds": 0},
        {"rounds": 21},
        {"rounds": True},
        {"pass_hands": 1},
        {"officer": True},
        {"pass_hands": True, "rounds": 2},
    ],
)
def test_bad_options_are_refused_by_name(options):
    with pytest.raises(Refusal, match=list(options)[-1]):
        new_match(**options)
