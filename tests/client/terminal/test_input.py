"""What typed lines and keys do."""

import pytest

from tests.helpers.games import positions
from tests.helpers.terminal import RoomUI, crowded_payout, joined_for, push_for, ui_at
from vabanque_client.terminal.errors import UserError
from vabanque_client.terminal.screens.base import Command
from vabanque_client.terminal.screens.menu import Menu
from vabanque_client.terminal.screens.new_game import NewGame
from vabanque_protocol.games import Setup
from vabanque_protocol.wire.requests import Create

VABANQUE = Setup.of("vabanque", 3, {})


def test_a_typing_error_says_what_would_be_right_and_skips_nothing():
    ui = crowded_payout()
    ui.room.turn = ui_at(Setup.of("vabanque", 6, {}), 0).room.turn
    assert not ui.shell.enter("chio a")
    assert (ui.room.lagging, "such as: chip" in ui.text()) == (True, True)


def test_leaving_a_game_needs_a_prompt_second_word():
    ui = ui_at(VABANQUE, 0)
    assert not ui.shell.enter("leave")
    ui.time += 11
    assert [ui.shell.enter("leave") for _ in range(2)] == [False, True]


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
    ui = ui_at(VABANQUE, step)
    assert [ui.shell.enter(typed) for _ in range(2)] == [True, False]
    assert [(request.step, request.move) for request in ui.sent] == [(step, move)]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("cheet C", "no move or command. Did you mean cheat? To chat,"),
        ("saycheat C", "no move or command"),
        ("cheatt C", "Did you mean cheat?"),
        ("wlak 2", "Did you mean walk?"),
        ("sya hi", "Did you mean say?"),
        ("remtch", "Did you mean rematch?"),
        ("rules rififi", "Did you mean riffifi?"),
        ("HLEP", "Did you mean help?"),
        ("hello all", "no move or command. To chat,"),
        ("cheat Z", "a table's letter, A to G"),
        ("chip A", "This is the cards phase"),
        ("x" * 1001, "too long"),
    ],
)
def test_a_mistyped_move_is_never_sent_and_says_what_would_be_right(typed, reason):
    ui = ui_at(VABANQUE, 12)
    assert (ui.shell.enter(typed), ui.sent) == (False, [])
    assert reason in ui.text()
    assert "such as: raise" in ui.text()


def test_arrows_and_enter_make_a_move_but_enter_alone_does_not():
    ui = ui_at(VABANQUE, 12)
    ui.shell.enter("")
    for down, right in [(0, 1), (0, 1), (1, 0)]:
        ui.shell.top.arrow(down, right)
    ui.shell.enter("")
    assert [r.move for r in ui.sent] == [{"action": "card", "card": "cheat", "table": 1}]


@pytest.mark.parametrize("ms_left", [None, 5000])
def test_pace_never_costs_a_move_or_the_clock(ms_left):
    ui, told = RoomUI(joined_for(VABANQUE), paced=True), 0
    for match, history in positions(VABANQUE, seed=1):
        ui.room.follow(push_for(match, history[told:], 0, ms_left), 0)
        told = len(history)
        if match.step == 3:
            break
    assert ui.shell.screen.my_turn == bool(ms_left)
    assert ("clock 0:05" if ms_left else "Ben's turn") in ui.text()
    assert ui.shell.enter("chip a")
    assert (ui.room.lagging, ui.sent[0].step) == (False, 3)


def test_help_gives_the_rules_of_the_phase():
    ui = ui_at(VABANQUE, 21)
    ui.shell.enter("?")
    assert "Walk. In turn" in ui.text()
    assert "Chips. In turn" not in ui.text()
    ui.shell.enter("RULES")
    assert "Chips. In turn" in ui.text()


def test_a_new_game_in_one_line():
    started = []
    form = NewGame(False, "medium", lambda *args: started.append(args), print)
    form.start("5 Rounds = 2 RIFFIFI clock 30 last-cards-pay hard password=Sesame")
    options = {"last_cards_pay": True, "rounds": 2, "pass_hands": False}
    request = Create("riffifi", 5, options, 30_000, "Sesame", rated=False, creator_starts=True)
    assert started == [(request, "hard")]
    with pytest.raises(UserError, match="players must be 3, 4 or 5"):
        form.start("6")
    form.handle_text("vabanque 6")
    form.start("riffifi")
    assert started[-1][0].players == 5


def test_a_flood_of_chat_leaves_the_game_its_lines():
    ui = ui_at(VABANQUE, 3)
    for _ in range(4000):
        ui.room.note("Ben says: " + "la " * 99, "chat")
    assert "Cy puts 5" in ui.text(72, 22)
    assert "Ben says: la" in ui.text(72, 22)


@pytest.mark.parametrize(
    ("typed", "meant"), [("3 rifif", "riffifi"), ("clok=30", "clock"), ("bakc", "back")]
)
def test_the_form_suggests_the_word_that_was_meant(typed, meant):
    ui = ui_at(VABANQUE, 0)
    ui.shell.show(NewGame(True, "medium", print, print))
    assert not ui.shell.enter(typed)
    assert f"is no setting. Did you mean {meant}? Type" in ui.text()


@pytest.mark.parametrize(("typed", "meant"), [("bots=hrad", "hard"), ("game rifif", "riffifi")])
def test_the_form_suggests_the_value_that_was_meant(typed, meant):
    with pytest.raises(UserError, match=f"Did you mean {meant}"):
        NewGame(True, "medium", print, print).handle_text(typed)


def test_a_slip_at_a_commands_end_is_not_taken_for_its_argument():
    ui, asked = ui_at(VABANQUE, 0), []
    screen = Menu(
        "Lobby", [], [Command(usage, "", asked.append) for usage in ("join CODE", "go N")]
    )
    ui.shell.show(screen)
    for typed, meant in [("joinn ABCD", "join"), ("joined", "join"), ("goo 3", "go")]:
        assert not ui.shell.enter(typed)
        assert f"Did you mean {meant}?" in ui.text()
    assert all(map(ui.shell.enter, ["joinabcd", "go12"]))
    assert asked == ["abcd", "12"]


def test_a_refusal_goes_with_its_screen_and_another_problem_stays():
    ui = ui_at(VABANQUE, 0)
    room, menu = ui.shell.screen, Menu("Start", [], [])
    ui.shell.show(menu)
    ui.shell.enter("rulez")
    assert "not a command here. Did you mean rules?" in ui.text()
    ui.shell.show(room)
    assert "rulez" not in ui.text()
    ui.shell.enter("rulez")
    ui.shell.say("The settings are damaged.", problem=True)
    ui.shell.clear_note()
    ui.shell.show(menu)
    assert "damaged" in ui.text()
