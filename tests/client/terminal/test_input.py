"""What typed lines and keys do."""

import pytest

from tests.helpers.games import positions
from tests.helpers.terminal import Sitting, crowded_payout, joined_for, push_for, sitting_at
from vabanque_client.terminal.errors import UserError
from vabanque_client.terminal.screens.new_game import NewGame
from vabanque_protocol.games import Setup
from vabanque_protocol.wire.requests import Create

VABANQUE = Setup.of("vabanque", 3, {})


def test_a_typing_error_says_what_would_be_right_and_skips_nothing():
    sitting = crowded_payout()
    sitting.table.turn = sitting_at(Setup.of("vabanque", 6, {}), 0).table.turn
    assert not sitting.shell.enter("chio a")
    assert (sitting.table.lagging, "such as: chip" in sitting.text()) == (True, True)


def test_leaving_a_game_needs_a_prompt_second_word():
    sitting = sitting_at(VABANQUE, 0)
    assert not sitting.shell.enter("leave")
    sitting.time += 11
    assert [sitting.shell.enter("leave") for _ in range(2)] == [False, True]


@pytest.mark.parametrize(
    ("step", "typed", "move"),
    [
        (0, "  CHIP   b ", {"action": "chip", "table": 1}),
        (0, "chipg", {"action": "chip", "table": 6}),
        (12, "Cheat C", {"action": "card", "card": "cheat", "table": 2}),
        (0, "chip 5 on C", {"action": "chip", "table": 2}),
        (21, "walk to d", {"action": "walk", "steps": 3}),
        (21, "WALK2", {"action": "walk", "steps": 2}),
    ],
)
def test_a_move_in_any_case_and_spacing_is_sent_once(step, typed, move):
    sitting = sitting_at(VABANQUE, step)
    assert [sitting.shell.enter(typed) for _ in range(2)] == [True, False]
    assert [(request.step, request.move) for request in sitting.sent] == [(step, move)]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("cheet C", "no move or command"),
        ("saycheat C", "no move or command"),
        ("cheat Z", "a table's letter, A to G"),
        ("chip A", "This is the cards phase"),
        ("x" * 1001, "too long"),
    ],
)
def test_a_mistyped_move_is_never_sent_and_says_what_would_be_right(typed, reason):
    sitting = sitting_at(VABANQUE, 12)
    assert (sitting.shell.enter(typed), sitting.sent) == (False, [])
    assert reason in sitting.text()
    assert "such as: raise" in sitting.text()


def test_arrows_and_enter_make_a_move_but_enter_alone_does_not():
    sitting = sitting_at(VABANQUE, 12)
    sitting.shell.enter("")
    for down, right in [(0, 1), (0, 1), (1, 0)]:
        sitting.shell.top.arrow(down, right)
    sitting.shell.enter("")
    assert [r.move for r in sitting.sent] == [{"action": "card", "card": "cheat", "table": 1}]


@pytest.mark.parametrize("ms_left", [None, 5000])
def test_pace_never_costs_a_move_or_the_clock(ms_left):
    sitting, told = Sitting(joined_for(VABANQUE), paced=True), 0
    for match, story in positions(VABANQUE, seed=1):
        sitting.table.follow(push_for(match, story[told:], 0, ms_left), 0)
        told = len(story)
        if match.step == 3:
            break
    assert sitting.shell.screen.my_turn == bool(ms_left)
    assert ("clock 0:05" if ms_left else "Ben's turn") in sitting.text()
    assert sitting.shell.enter("chip a")
    assert (sitting.table.lagging, sitting.sent[0].step) == (False, 3)


def test_help_gives_the_rules_of_the_phase():
    sitting = sitting_at(VABANQUE, 21)
    sitting.shell.enter("?")
    assert "Walk. In turn" in sitting.text()
    assert "Chips. In turn" not in sitting.text()
    sitting.shell.enter("RULES")
    assert "Chips. In turn" in sitting.text()


def test_a_new_game_in_one_line():
    started = []
    form = NewGame(False, "medium", lambda *args: started.append(args), print)
    form.start("5 Rounds = 2 RIFFIFI clock 30 last-cards-pay hard password=Sesame")
    options = {"last_cards_pay": True, "rounds": 2, "pass_hands": False}
    assert started == [(Create("riffifi", 5, options, 30_000, "Sesame"), "hard")]
    with pytest.raises(UserError, match="players must be 3, 4 or 5"):
        form.start("6")
