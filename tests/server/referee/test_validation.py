import pytest

from tests.helpers.clients import play
from vabanque_protocol.wire.framing import frame
from vabanque_protocol.wire.requests import REQUESTS

CHIP = {"action": "chip", "table": 0}
GAME = {"game": "vabanque", "players": 3}


@pytest.mark.parametrize(
    ("kind", "fields", "named"),
    [
        ("create", {"players": 3}, "game"),
        ("create", {**GAME, "game": "chess"}, "game"),
        ("create", {**GAME, "players": 7}, "players"),
        ("create", {**GAME, "players": "3"}, "players"),
        ("create", {**GAME, "players": True}, "players"),
        ("create", {**GAME, "players": 3.5}, "players"),
        ("create", {**GAME, "options": {"rounds": 2}}, "options"),
        ("create", {**GAME, "options": [1]}, "options"),
        ("create", {**GAME, "turn_ms": 99}, "turn_ms"),
        ("create", {**GAME, "turn_ms": 2**31}, "turn_ms"),
        ("create", {**GAME, "sit": 0}, "sit"),
        ("create", {**GAME, "password": "x" * 257}, "password"),
        ("join", {"room": 5}, "room"),
        ("add_bot", {"room": "X", "strategy": "../evil.py:Bot"}, "strategy"),
        ("say", {"room": "X", "text": "\x1b]0;x\x07"}, "text"),
        ("say", {"room": "X", "text": "x" * 301}, "text"),
        ("hello", {"name": "Ann", "protocol": 1}, "type"),
        (None, {}, "type"),
    ],
)
def test_a_bad_request_names_its_field(stage, kind, fields, named):
    ann = stage.guest()
    error = ann.ask(kind, **fields)
    assert error["code"] == "bad_request"
    assert f"`{named}`" in error["message"]
    assert not ann.hung_up
    assert not stage.rooms


def test_what_other_languages_send_is_understood(stage):
    fields = {"players": 3.0, "options": [], "turn_ms": None, "password": "", "colour": "teal"}
    joined = stage.guest().ask("create", game="riffifi", **fields)
    assert joined["options"] == {"last_cards_pay": False, "rounds": 3, "pass_hands": False}
    assert repr([joined["players"], joined["turn_ms"], joined["seat"]]) == "[3, 0, 0]"


def test_an_unknown_type_lists_the_known(stage):
    error = stage.guest().ask("dance")
    assert (error["code"], "add_bot" in error["message"]) == ("unknown_type", True)


@pytest.mark.parametrize("good", [0, 2**53, "", "x" * 64])
def test_an_id_is_echoed(stage, good):
    ann = stage.guest()
    ann.send(type="ping", id=good)
    assert ann.seen[-1] == {"type": "pong", "id": good}


@pytest.mark.parametrize("bad", [True, 2**53 + 1, 1.5, "x" * 65, []])
def test_a_bad_id_is_not(stage, bad):
    ann = stage.guest()
    ann.send(type="ping", id=bad)
    assert (ann.seen[-1]["code"], "id" in ann.seen[-1]) == ("bad_request", False)


def test_a_reply_comes_before_what_it_sets_off_and_a_good_move_without_id_gets_none(stage):
    code, (ann, ben, cy) = stage.table()
    assert [m["type"] for m in cy.seen] == ["welcome", "joined", "room", "update"]
    ann.move(ann.push())
    assert [m["type"] for m in ann.seen[-2:]] == ["ok", "update"]
    ben.seen.clear()
    ben.send(type="move", room=code.lower(), step=1, move=CHIP)
    assert [m["type"] for m in ben.seen] == ["update"]


def test_a_move_is_judged_in_order_and_always_answered(stage):
    code, (ann, ben, _) = stage.table()
    watcher = stage.guest("Wes")
    watcher.ask("watch", room=code)
    for guest, fields, expected in [
        (watcher, {"room": "NOPE", "step": 9, "move": 1}, "bad_request"),
        (watcher, {"room": "NOPE", "step": 9, "move": {}}, "no_such_room"),
        (watcher, {"room": code, "step": 9, "move": {}, "seat": 0}, "not_seated"),
        (ben, {"room": code, "step": 9, "move": {}}, "stale_step"),
        (ben, {"room": code, "step": 0, "move": {}, "seat": 0}, "not_your_turn"),
        (ann, {"room": code, "step": 0, "move": []}, "illegal_move"),
        (ann, {"room": code, "step": 0, "move": {**CHIP, "table": True}}, "illegal_move"),
    ]:
        guest.send(type="move", **fields)
        error = guest.seen[-1]
        assert (error["code"], error["room"], error["step"]) == (
            (expected, fields["room"], fields["step"])
        )
    assert len(ann.all("turn")) == 1


def test_a_move_before_the_start_or_after_the_end_is_stale(stage):
    code, guests = stage.table()
    over = play(guests)
    waiting = guests[0].ask("create", **GAME)["room"]
    for room, step in [(waiting, 0), (code, over["step"])]:
        assert guests[0].ask("move", room=room, step=step, move=CHIP)["code"] == "stale_step"


def test_a_failure_in_one_request_ends_nothing_else(stage, monkeypatch, caplog):
    _, (ann, ben, _) = stage.table()
    monkeypatch.setattr(stage.app.lobby.listing, "shown", lambda **_: {}["a secret"])
    assert ben.ask("list_rooms")["code"] == "internal_error"
    assert "KeyError" in caplog.text
    assert "a secret" not in caplog.text
    caplog.clear()
    assert ann.move(ann.push())["type"] == ben.move(ben.push())["type"] == "ok"


def test_a_failure_in_one_room_ends_that_room_alone(stage, monkeypatch, caplog):
    broken, (ann, *_) = stage.table(turn_ms=100)
    _, (other, *_) = stage.table(turn_ms=100)
    monkeypatch.setattr(stage.rooms[broken].turns.game, "play", lambda *_, **__: 1 / 0)
    stage.wait(0.2)
    caplog.clear()
    assert (ann.push()["reason"], other.push()["step"]) == ("abandoned", 1)


def test_nothing_after_a_closing_error_is_served(stage):
    ann = stage.guest()
    ann.write(bytes([0, 0, 0, 1, 1]) + frame({"type": "create", **GAME}))
    stage.flush()
    assert (ann.seen[-1]["code"], ann.hung_up, stage.rooms) == ("bad_frame", True, {})


def test_every_request_has_a_route(stage):
    assert set(stage.app.routes) == set(REQUESTS.values())


@pytest.mark.parametrize("kind", sorted(REQUESTS.keys() - {"move", "ping"}))
def test_a_house_bot_may_only_move_and_ping(stage, kind):
    code, (ann, *_) = stage.table()
    ann.ask("leave", room=code)
    (bot,) = stage.house_bots()
    reply = bot.ask(
        kind,
        **GAME,
        room=code,
        seat=1,
        text="hi",
        name="Ann",
        protocol=1,
        command="who",
        rated=True,
        step=0,
        tournament=code,
        rounds=1,
        to="Ann",
    )
    assert reply["code"] == "not_allowed"
