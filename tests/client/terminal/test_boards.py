"""The screens as rendered text."""

import pytest

from tests.helpers.games import every_setup, positions
from tests.helpers.processes import SAMPLES
from tests.helpers.terminal import RoomUI, crowded_payout, joined_for, push_for, ui_at
from vabanque_client.terminal import theme
from vabanque_client.terminal.boards.base import Roster
from vabanque_client.terminal.boards.vabanque.words import payees, worth
from vabanque_client.terminal.records import open_record, save_record
from vabanque_client.terminal.screens.game.results import with_log
from vabanque_client.terminal.screens.replay import Replay
from vabanque_client.terminal.state.recorded import RecordedGame
from vabanque_client.terminal.styled_text import columns, line, text_of
from vabanque_protocol.games import Setup
from vabanque_protocol.games.match import Match

ODD_NAMES = ("Zoë", "龍" * 24, "<b>Bo</b>", "\x1b[31mRed", "W" * 24, "W" * 23)
VABANQUE = Setup.of("vabanque", 3, {})
WINDOWS = [(72, 22), (80, 24), (160, 50)]


def scenes_of(ui, setup):
    """Play a random game, and yield each scene while the screen shows it."""
    told = 0
    for match, history in positions(setup, seed=1):
        ui.room.follow(push_for(match, history[told:]), ui.time)
        told = len(history)
        yield ui.room.scene
        while ui.room.lagging:
            ui.time += 100
            ui.shell.screen.tick()
            yield ui.room.scene


def layout_case(ui, scene):
    """Return what decides a scene's layout. Scenes that agree in it differ only in details."""
    view = scene.view
    if ui.room.ended:
        return "ended"
    if "phase" not in view:  # Riffifi
        return ui.shell.screen.my_turn, len(view["played"]) // 20
    if view["phase"] == "payout":
        return "payout", view["round"] == 1, view["turned"] >= 0
    return view["phase"], view["round"] == 1, ui.shell.screen.my_turn, bool(scene.recap)


@pytest.mark.slow
@pytest.mark.parametrize("setup", every_setup())
def test_every_kind_of_scene_keeps_the_layout_whatever_the_names(setup):
    ui, seen = RoomUI(joined_for(setup, 0, ODD_NAMES), paced=True), set()
    for scene in scenes_of(ui, setup):
        if (case := layout_case(ui, scene)) in seen:
            continue
        seen.add(case)
        for width, height in WINDOWS:
            rows = ui.rows(width, height)
            in_ascii = list(map(theme.to_ascii, rows))
            assert list(map(columns, rows)) == list(map(len, in_ascii)) == [width] * (height - 2)
            assert "".join(rows).isprintable()
            assert "".join(in_ascii).isascii()
            for words in ("Game over", "<b>Bo</b>") if ui.room.ended else ("Goal: ",):
                assert any(words in row for row in rows)
    assert "ended" in seen


def test_eighteen_cards_on_one_table_can_be_read_at_80_by_24():
    setup = Setup.of("vabanque", 6, {})
    match = Match(setup, [])
    history = list(match.opening)
    while match.position.phase != "walk":
        seat = match.to_move[0]
        history += match.play(seat, setup.game.legal(match.position, seat)[2])
    text = RoomUI(joined_for(setup), push_for(match, history)).text()
    assert "Cards at C: your raise, your cheat, your bluff, Ben×3, Cy×3, Di×3, Ed×3, Flo×3" in text
    assert "round 1 of 4 · walk" in text
    assert "C 120 ─── walk 2" in text
    assert all(f" {letter} " in text for letter in "ABCDEFGHIJKL")
    assert "▶ Ann (you) 0" in text


def test_five_player_riffifi_shows_it_all_at_80_by_24():
    ui = ui_at(Setup.of("riffifi", 5, {}), 10)
    view, rows = ui.room.turn.view, [" ".join(row.split()) for row in ui.rows()]
    assert f"supply {' '.join(str(n or '·') for n in view['supply'].values())}" in rows
    for colour in view["supply"]:
        hand = [c["value"] for c in ui.room.turn.private["hand"] if c["colour"] == colour]
        gone = [c["value"] for c in view["played"] if c["colour"] == colour]
        grid = [value if value in gone else "·" for value in range(1, 9)]
        assert " ".join(map(str, [colour, *hand, colour, *grid])) in rows


def test_a_watcher_who_is_kicked_is_no_longer_said_to_watch():
    setup = Setup.of("riffifi", 3, {})
    match, history = next(positions(setup, seed=0))
    ui = RoomUI(joined_for(setup, None), push_for(match, history, None))
    assert "watching" in ui.text()
    ui.room.kick_out()
    assert "watching" not in ui.text().lower()
    assert "You are out of this room" in ui.text()


def test_a_window_that_is_too_small_says_so():
    assert ui_at(VABANQUE, 0).text(60, 20).startswith("The window is too small")


def test_the_payout_in_words():
    cards = [{"card": name} for name in ("raise", "raise", "cheat")]
    paid = [{"seat": 1, "pawn": pawn, "amount": 60_000} for pawn in (0, 2)]
    roster = Roster(["Ann", "Ben", "Cy"], me=2)
    assert worth(2, 20, cards, paid, roster) == "Table C holds 20, tripled by two raises: 60,000."
    assert list(payees(paid, roster)) == [
        (1, "Ben's cheat takes Ann's and your shares. Ben gets 120,000.")
    ]


def test_every_word_of_a_crowded_payout_is_on_the_screen_in_its_time():
    ui, shown = crowded_payout(), []
    while ui.room.lagging:
        ui.time += 10
        ui.shell.screen.tick()
        if ui.room.lagging:
            assert all(words in ui.text() for words in ui.room.scene.words)
            shown += ui.room.scene.words
    assert any(words.startswith("At E: your raise, cheat and bluff; Maxim") for words in shown)
    assert sum(" gets " in words or "You get " in words for words in shown) == 6
    recap = ui.text().split("Last round:")[1]
    assert "Your cheat takes" in recap
    assert "Round 2, richest first" in recap
    assert all(f"…{seat} " in ui.text() for seat in range(1, 6))


def test_at_a_crowded_table_the_cards_turn_and_then_each_sum_moves_with_its_sentence():
    ui = crowded_payout()
    assert "18 cards" in ui.text()
    while ui.room.scene.view["phase"] == "payout":
        before = ui.room.scene.view["money"]
        ui.time += 10
        ui.shell.screen.tick()
        view, said = ui.room.scene.view, " ".join(ui.room.scene.words)
        paid = [seat for seat in range(6) if view["money"][seat] != before[seat]]
        assert paid == [seat for seat in range(6) if ui.room.roster.does(seat, "get") in said]
        assert view["phase"] != "payout" or "6 raise 6 cheat" in ui.text(72, 22)
        assert said in ui.text(72, 22) or view["phase"] != "payout"
    assert "You get 1,680,000. (More: log)" in ui.text(72, 22)


@pytest.mark.parametrize(
    ("seat", "paid", "said"),
    [
        (0, 0, "Your orange 8 takes nothing, since all 12 orange chips are yours already."),
        (1, 3, "Ben takes 3 orange from Cy. Not 8, since all 12 orange chips are Ben's now."),
    ],
)
def test_a_card_that_cannot_be_paid_in_full_says_why(seat, paid, said):
    room = ui_at(Setup.of("riffifi", 3, {}), 0).room
    event = {"kind": "collect", "seat": seat, "colour": "orange", "value": 8, "amount": paid}
    event |= {"from_supply": 0, "from_seats": [0, 0, paid]}
    assert room.board.scenes([event], room.scene)[0].words == [said]


def test_why_you_were_paid_stays_in_view_until_your_next_chip():
    setup = Setup.of("vabanque", 6, {})
    ui = ui_at(setup, 53)
    (paid,) = [e for e in ui.room.events if e.get("pawn") == ui.room.roster.me]
    assert f"Table {'ABCDEFGHIJKL'[paid['table']]} holds" in ui.text().split("Last round:")[1]
    assert "Last round:" not in ui_at(setup, 54).text()


def test_riffifi_in_words():
    ui = ui_at(Setup.of("riffifi", 3, {}), 0)
    events = [
        {"kind": "play", "seat": 1, "colour": "red", "value": 2},
        {"kind": "knock_out", "seat": 0, "colour": "red", "value": 4, "by": 1},
        {"kind": "from_a_later_version"},
        {"kind": "collect", "seat": 2, "colour": "blue", "value": 5, "amount": 5}
        | {"from_supply": 2, "from_seats": [3, 0, 0]},
    ]
    assert ui.room.board.scenes(events, ui.room.scene)[0].words == [
        "Ben's red 2 knocks out your red 4.",
        "Cy takes 5 blue: 2 from the supply, 3 from you.",
    ]


def test_a_replay_opens_the_secrets_and_saving_overwrites_nothing(tmp_path):
    record = open_record(SAMPLES / "record-1-vabanque.json")
    replay = Replay(RecordedGame(record), None)
    replay.go_to_turn(14)
    assert f"Ben's {record.moves[13].move['card']}" in " ".join(replay.describe())
    paths = [save_record(record, str(tmp_path), "KXQP") for _ in range(2)]
    assert [path.name for path in paths] == ["vabanque-KXQP.json", "vabanque-KXQP-2.json"]
    assert open_record(paths[1]) == record


@pytest.mark.parametrize("short_lines", range(4))
def test_the_log_never_begins_with_the_tail_of_a_line(short_lines):
    log = [line("Head " + "la " * 9), *[line("Short")] * short_lines]
    rows = list(map(text_of, with_log([], log, 12, 4)))
    assert (len(rows), rows[0][:4], rows.count("Short")) == (4, "Head", short_lines)


def test_a_replay_says_that_a_forfeiters_points_do_not_count():
    replay = Replay(RecordedGame(open_record(SAMPLES / "record-2-riffifi.json")), None)
    replay.arrow(0, 99)
    assert replay.describe()[1:4] == [
        "1. Ben 19 points winner",
        "2. Ann 18 points",
        "Cy forfeit (23 points not counted)",
    ]
