import pytest

from tests.helpers.clients import play
from vabanque_protocol.wire.framing import frame


def test_a_welcome(stage):
    welcome = stage.guest("  Ann   Lee ").welcome
    assert (welcome["name"], welcome["protocol"], welcome["rooms"]) == ("Ann Lee", 1, [])
    assert welcome["token"] != stage.guest().token


@pytest.mark.parametrize(
    ("hello", "code"),
    [
        ({"type": "ping", "protocol": 2}, "hello_first"),
        ({"protocol": 2, "password": "no", "token": "no"}, "unsupported_protocol"),
        ({"protocol": True}, "unsupported_protocol"),
        ({"protocol": None}, "unsupported_protocol"),
        ({"password": "no", "token": "no"}, "bad_password"),
        ({"password": ""}, "bad_password"),
        ({"token": "no"}, "bad_token"),
        ({"token": 0}, "bad_token"),
        ({"token": "", "id": []}, "server_full"),
    ],
)
def test_a_hello_is_judged_in_order(new_stage, hello, code):
    stage = new_stage(password="sesame", connections=1)
    stage.guest(password="sesame")
    client = stage.connect()
    client.send(**{"type": "hello", "protocol": 1, "password": "sesame", "name": 5, **hello})
    assert ([message["code"] for message in client.seen], client.hung_up) == ([code], True)


@pytest.mark.parametrize(
    "name", ["", "  ", "x" * 25, "\x1b[2J", "a\x9bb", "a\u202eb", "a\0", 5, None, b"Ann"]
)
def test_a_bad_name_can_be_fixed(stage, name):
    client = stage.connect().hello(name)
    assert client.welcome["code"] == "bad_request"
    assert "`name`" in client.welcome["message"]
    assert client.welcome["message"].isprintable()
    assert client.hello("Ann").welcome["type"] == "welcome"


def test_keys_sent_as_bin_are_named(stage):
    client = stage.connect()
    client.write(frame({b"type": b"hello"}))
    stage.flush()
    assert "keys are msgpack bin" in client.seen[0]["message"]


def test_a_name_is_held_while_online_or_in_an_unfinished_game(stage):
    _, guests = stage.table()
    guests[0].close()
    second = stage.guest("ANN").welcome
    assert (second["name"], second["renamed"]) == ("ANN 2", True)
    long = [stage.guest("x" * 24) for _ in range(2)]
    assert long[1].welcome["name"] == "x" * 22 + " 2"
    long[0].close()
    assert stage.guest("x" * 24).welcome["name"] == "x" * 24


def test_a_resume_brings_back_every_room_under_the_new_name(stage):
    code, guests = stage.table()
    waiting = guests[0].ask("create", game="riffifi", players=3)["room"]
    before = play(guests, 15)
    guests[0].close()
    ann = stage.guest("Anna", token=guests[0].token)
    assert ann.welcome["rooms"] == [code, waiting]
    told = [m["type"] for m in ann.seen if m["type"] != "room"]
    assert told == ["welcome", "joined", "turn", "joined"]
    history = [event for push in guests[0].all("turn", "update") for event in push["events"]]
    assert ann.push() == {**before, "events": history}
    assert guests[1].all("room")[-1]["seats"][0]["name"] == "Anna"


def test_the_late_clean_up_of_a_half_open_connection_does_not_drop_the_new_one(stage):
    _, (old, ben, _) = stage.table()
    new = stage.guest(token=old.token)
    assert (old.seen[-1]["code"], old.hung_up) == ("replaced", True)
    old.close()
    assert new.move(new.push())["type"] == "ok"
    assert ben.all("room")[-1]["seats"][0]["connected"]


def test_a_refused_resume_changes_nothing(stage):
    _, (ann, ben, _) = stage.table(turn_ms=1000)
    assert stage.guest("", token=ann.token).welcome["code"] == "bad_request"
    assert not ann.hung_up
    stage.wait(1.1)
    assert ben.push()["events"][0] == {"kind": "timeout", "seat": 0}


def test_a_full_server_still_lets_a_connected_player_resume_and_house_bots_in(new_stage):
    stage = new_stage(connections=1)
    ann = stage.guest(token=stage.guest().token)
    code = ann.ask("create", game="vabanque", players=3)["room"]
    for _ in range(2):
        ann.ask("add_bot", room=code)
    assert [bot.welcome["type"] for bot in stage.house_bots()] == ["welcome"] * 2
    ann.close()
    assert stage.guest("Ben").welcome["type"] == "welcome"
