from random import Random

from tests.helpers.clients import play

GAME = {"game": "vabanque", "players": 3}


def rooms_as_told(guest):
    rooms = {}
    for message in guest.all("room_list", "lobby"):
        rooms |= {room["room"]: room for room in message["rooms"]}
        for code in message.get("gone", []):
            del rooms[code]
    return rooms


def test_the_lobby_is_pushed_only_to_who_asks_and_only_when_it_changes(stage):
    wes, sam = stage.guest("Wes"), stage.guest("Sam")
    assert wes.ask("watch_lobby")["rooms"] == []
    code, guests = stage.table()
    stage.wait(5)
    play(guests, 3)
    stage.wait(5)
    (change,) = wes.all("lobby")
    assert change["rooms"] == sam.ask("list_rooms")["rooms"]
    play(guests)
    stage.wait(0.5)
    assert wes.all("lobby")[1:] == [{"type": "lobby", "rooms": [], "gone": [code], "total": 0}]
    assert wes.ask("watch_lobby", on=False)["type"] == "ok"
    stage.table()
    stage.wait(5)
    assert (len(wes.all("lobby")), sam.all("lobby")) == (2, [])


def test_whenever_a_watcher_came_its_list_ends_up_true(stage):
    rng, ann, watchers = Random(1), stage.guest(), []
    for _ in range(60):
        code = ann.ask("create", **GAME)["room"]
        watchers.append(stage.guest("Wes"))
        watchers[-1].ask("watch_lobby")
        if rng.random() < 0.5:
            ann.ask("leave", room=code)
        stage.wait(rng.choice([0.1, 0.1, 300]))
    stage.wait(1)
    listed = {room["room"]: room for room in stage.guest("Sam").ask("list_rooms")["rooms"]}
    assert 0 < len(listed) < 60
    assert [rooms_as_told(watcher) for watcher in watchers] == [listed] * 60


def test_one_address_cannot_crowd_the_others_out_of_the_list(stage):
    code, (ann, *_) = stage.table()
    greedy = stage.guest("Rex", address="192.0.2.1")
    codes = [greedy.ask("create", **GAME)["room"] for _ in range(250)]
    listed = stage.guest("Sam").ask("list_rooms")
    assert [room["room"] for room in listed["rooms"]] == [*codes[:-200:-1], code]
    assert (listed["total"], ann.ask("list_rooms")["rooms"][0]["room"]) == (251, code)
