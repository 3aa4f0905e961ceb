"""The screens as rendered text."""

import json

import pytest

from tests.helpers.games import SIZES, positions
from tests.helpers.processes import SAMPLES, posix_only
from tests.helpers.terminal import Sitting, joined_for, push_for, turns_of
from vabanque_client.terminal import theme
from vabanque_client.terminal.boards.base import Company
from vabanque_client.terminal.boards.vabanque.words import payees, worth
from vabanque_client.terminal.errors import UserError
from vabanque_client.terminal.records import open_record, save_record
from vabanque_client.terminal.screens.new_game import NewGame
from vabanque_client.terminal.screens.replay import Replay
from vabanque_client.terminal.settings import Profile
from vabanque_client.terminal.styled_text import columns
from vabanque_protocol.games import Setup
from vabanque_protocol.games.match import Match
from vabanque_protocol.wire.requests import Create

ODD_NAMES = ("Zoë", "龍" * 24, "<b>Bo</b>", "\x1b[31mRed", "W" * 24, "W" * 23)
VABANQUE = Setup.of("vabanque", 3, {})


def sitting_at(setup, step, **more):
    return Sitting(*next(turns_of(setup, [step])), **more)


@pytest.mark.parametrize(("game", "players"), SIZES)
@pytest.mark.parametrize(("width", "height"), [(72, 22), (80, 24), (160, 50)])
def test_every_scene_keeps_the_layout_whatever_the_names(game, players, width, height):
    setup = Setup.of(game, players, {"rounds": 2} if game == "riffifi" else {"free_start": True})
    sitting, told = Sitting(joined_for(setup, 0, ODD_NAMES), paced=True), 0
    for match, story in positions(setup, seed=1):
        sitting.table.follow(push_for(match, story[told:]), sitting.time)
        told = len(story)
        while sitting.shell.screen.tick() or sitting.table.lagging or match.step % 5 == 0:
            rows = sitting.rows(width, height)
            assert [columns(row) for row in rows] == [width] * (height - 2)
            assert all(row.isprintable() and theme.to_ascii(row).isascii() for row in rows)
            assert [len(theme.to_ascii(row)) for row in rows] == [width] * (height - 2)
            sitting.time += 10
            if not sitting.table.lagging:
                break
    sitting.table.skip()
    assert "Game over" in sitting.text(width, height)
    assert "<b>Bo</b>" in sitting.text(width, height)


def test_eighteen_cards_on_one_table_can_be_read_at_80_by_24():
    setup = Setup.of("vabanque", 6, {})
    match = Match(setup, [])
    story = list(match.opening)
    while match.position.phase != "walk":
        seat = match.to_move[0]
        story += match.play(seat, setup.game.legal(match.position, seat)[2])
    text = Sitting(joined_for(setup), push_for(match, story)).text()
    assert "Cards at C: your raise, your cheat, your bluff, Ben×3, Cy×3, Di×3, Ed×3, Flo×3" in text
    assert "round 1 of 4 · walk" in text
    assert "C 120 ─── walk 2" in text
    assert all(f" {letter} " in text for letter in "ABCDEFGHIJKL")
    assert "▶ Ann (you) 0" in text


def test_five_player_riffifi_shows_it_all_at_80_by_24():
    sitting = sitting_at(Setup.of("riffifi", 5, {}), 10)
    view, rows = sitting.table.turn.view, [" ".join(row.split()) for row in sitting.rows()]
    assert f"supply {' '.join(str(n or '·') for n in view['supply'].values())}" in rows
    for colour in view["supply"]:
        hand = [c["value"] for c in sitting.table.turn.private["hand"] if c["colour"] == colour]
        gone = [c["value"] for c in view["played"] if c["colour"] == colour]
        grid = [value if value in gone else "·" for value in range(1, 9)]
        assert " ".join(map(str, [colour, *hand, colour, *grid])) in rows


def test_a_window_that_is_too_small_says_so():
    assert sitting_at(VABANQUE, 0).text(60, 20).startswith("The window is too small")


def test_the_payout_in_words():
    cards = [{"card": name} for name in ("raise", "raise", "cheat")]
    paid = [{"seat": 1, "pawn": pawn, "amount": 60_000} for pawn in (0, 2)]
    company = Company(["Ann", "Ben", "Cy"], me=2)
    assert worth(2, 20, cards, paid, company) == "Table C holds 20, tripled by two raises: 60,000."
    assert list(payees(paid, company)) == [
        ("Ben's cheat takes Ann's and your shares. Ben gets 120,000.", True)
    ]


def crowded_payout():
    """Six long names, with every card and three pawns at table E."""
    setup = Setup.of("vabanque", 6, {})
    match, names = Match(setup, []), [f"Maximiliane Featherston{n}" for n in range(6)]
    sitting, story = Sitting(joined_for(setup, 0, names), paced=True), list(match.opening)
    while match.step < 48:
        if match.step == 47:
            sitting.table.follow(push_for(match, story), 0)
            story = []
        seat, phase = match.to_move[0], match.position.phase
        choice = max(0, 4 - 2 * seat) if phase == "walk" else 4
        story += match.play(seat, setup.game.legal(match.position, seat)[choice])
    sitting.table.follow(push_for(match, story), 0)
    return sitting


def test_every_word_of_a_crowded_payout_is_on_the_screen_in_its_time():
    sitting, shown = crowded_payout(), []
    while sitting.table.lagging:
        sitting.time += 10
        sitting.shell.screen.tick()
        if sitting.table.lagging:
            assert all(words in sitting.text() for words in sitting.table.scene.words)
            shown += sitting.table.scene.words
    assert any(words.startswith("At E: your raise, cheat and bluff; Maxim") for words in shown)
    assert sum(" gets " in words or "You get " in words for words in shown) == 6
    recap = sitting.text().split("Last round:")[1]
    assert "Your cheat takes" in recap
    assert "Round 2, richest first" in recap
    assert all(f"…{seat} " in sitting.text() for seat in range(1, 6))


def test_a_typing_error_says_what_would_be_right_and_skips_nothing():
    sitting = crowded_payout()
    sitting.table.turn = sitting_at(Setup.of("vabanque", 6, {}), 0).table.turn
    assert not sitting.shell.enter("chio a")
    assert (sitting.table.lagging, "such as: chip" in sitting.text()) == (True, True)


def test_why_you_were_paid_stays_in_view_until_your_next_chip():
    setup = Setup.of("vabanque", 6, {})
    sitting = sitting_at(setup, 53)
    (paid,) = [e for e in sitting.table.story if e.get("pawn") == sitting.table.company.me]
    assert f"Table {'ABCDEFGHIJKL'[paid['table']]} holds" in sitting.text().split("Last round:")[1]
    assert "Last round:" not in sitting_at(setup, 54).text()


def test_leaving_a_game_needs_a_prompt_second_word():
    sitting = sitting_at(VABANQUE, 0)
    assert not sitting.shell.enter("leave")
    sitting.time += 11
    assert [sitting.shell.enter("leave") for _ in range(2)] == [False, True]


def test_riffifi_in_words():
    sitting = sitting_at(Setup.of("riffifi", 3, {}), 0)
    events = [
        {"kind": "play", "seat": 1, "colour": "red", "value": 2},
        {"kind": "knock_out", "seat": 0, "colour": "red", "value": 4, "by": 1},
        {"kind": "from_a_later_version"},
        {"kind": "collect", "seat": 2, "colour": "blue", "value": 5, "amount": 5}
        | {"from_supply": 2, "from_seats": [3, 0, 0]},
    ]
    assert sitting.table.board.scenes(events, sitting.table.scene)[0].words == [
        "Ben's red 2 knocks out your red 4.",
        "Cy takes 5 blue: 2 from the supply, 3 from you.",
    ]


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


def test_a_replay_opens_the_secrets_and_saving_overwrites_nothing(tmp_path):
    record = open_record(SAMPLES / "record-1-vabanque.json")
    replay = Replay(record, print)
    replay.commands()[2].run("14")
    assert f"Ben's {record.moves[13].move['card']}" in " ".join(replay.describe())
    paths = [save_record(record, str(tmp_path), "KXQP") for _ in range(2)]
    assert [path.name for path in paths] == ["vabanque-KXQP.json", "vabanque-KXQP-2.json"]
    assert open_record(paths[1]) == record


def test_the_samples_of_settings_and_tokens_version_1_open():
    memory = Profile(SAMPLES / "home-1", pytest.fail)
    assert (memory.settings.name, memory.settings.level) == ("Zoë", "hard")
    assert memory.settings.servers == ["192.168.1.20:7531"]
    assert memory.token("192.168.1.20:7531", "ZOË") == "5f0c2a"


@posix_only
def test_tokens_are_kept_per_server_and_name_for_their_owner_alone(tmp_path):
    memory = Profile(tmp_path / "new", pytest.fail)
    keys = [("a:1", "Ann"), ("a:1", "Ben"), ("b:1", "Ann")]
    for key in keys:
        memory.keep_token(*key, "/".join(key))
    assert [memory.token(*key) for key in keys] == ["/".join(key) for key in keys]
    assert not any(path.stat().st_mode & 0o077 for path in tmp_path.rglob("*"))


@pytest.mark.parametrize(
    "content",
    [b"{", b"[1]", b"\xff\x00\x01", b'{"name": 5}', b'{"servers": ["a b"]}', b'{"version": 2}'],
)
def test_unusable_settings_get_a_sentence_and_are_not_lost(tmp_path, content):
    (tmp_path / "settings.json").write_bytes(content)
    warnings = []
    Profile(tmp_path, warnings.append).save()
    assert len(warnings) == 1
    assert content in [path.read_bytes() for path in tmp_path.iterdir()]
    assert json.loads((tmp_path / "settings.json").read_text())["version"]
