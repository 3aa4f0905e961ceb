import pytest

from tests.helpers.clients import play
from vabanque_protocol.games.record import read_record
from vabanque_protocol.wire.framing import frame

CHIP = {"action": "chip", "table": 0}
GAME = {"game": "vabanque", "players": 3}


@pytest.fixture
def watched_room(stage):
    """An empty room's code, its creator, who watches it, and three others."""
    guests = [stage.guest(name) for name in "ABCD"]
    joined = guests[0].ask("create", **GAME, sit=False)
    assert "seat" not in joined
    return joined["room"], *guests


def test_join_takes_the_named_seat_or_the_lowest(watched_room):
    code, _, ben, cy, _ = watched_room
    assert ben.ask("join", room=code, seat=1)["seat"] == 1
    assert cy.ask("join", room=code, seat=1)["code"] == "seat_taken"
    assert cy.ask("join", room=code, seat=3)["code"] == "bad_request"
    assert cy.ask("join", room=code)["seat"] == 0
    assert ben.ask("watch", room=code)["seat"] == 1


def test_only_the_creator_and_the_players_add_bots(watched_room):
    code, ann, ben, *_ = watched_room
    assert ben.ask("add_bot", room=code)["code"] == "not_seated"
    assert ann.ask("add_bot", room=code, seat=2, strategy="random")["type"] == "ok"
    assert [seat.get("bot") for seat in ann.all("room")[-1]["seats"]] == [None, None, "random"]


def test_a_seat_that_was_left_is_open_again_and_a_full_room_starts(watched_room):
    code, ann, ben, cy, di = watched_room
    assert [guest.ask("join", room=code)["seat"] for guest in (cy, ben)] == [0, 1]
    assert cy.ask("leave", room=code)["type"] == "ok"
    ann.ask("add_bot", room=code, seat=2)
    assert ann.ask("join", room=code)["seat"] == 0
    assert di.ask("join", room=code)["code"] == ann.ask("add_bot", room=code)["code"] == "room_full"
    assert (ann.push()["type"], cy.all("update")) == ("turn", [])


def test_a_locked_room(stage):
    code, guests = stage.table(password="sesame")
    stranger = stage.guest("Sam")
    assert stranger.ask("list_rooms")["rooms"][0]["locked"]
    assert guests[1].ask("join", room=code)["seat"] == 1
    play(guests)
    for kind in ("join", "watch", "get_record"):
        assert stranger.ask(kind, room=code)["code"] == "bad_password"
        assert stranger.ask(kind, room=code, password="SESAME")["code"] == "bad_password"
    assert stranger.ask("get_record", room=code, password="sesame")["type"] == "record"


def test_play_finds_the_oldest_room_of_its_own_kind(stage):
    ann, ben = stage.guest("Ann"), stage.guest("Ben")
    created = ann.ask("create", **GAME)["room"]
    first, second = ann.ask("play", **GAME), ann.ask("play", **GAME)
    other = ben.ask("play", **GAME, options={"free_start": True})
    assert len({created, first["room"], second["room"], other["room"]}) == 4
    joined = ben.ask("play", **GAME, options={"free_start": False})
    assert (joined["room"], joined["seat"], joined["turn_ms"]) == (first["room"], 1, 60_000)
    ann = stage.guest(token=ann.token)  # a resume is no disconnection
    assert len(ann.welcome["rooms"]) == 3
    ann.close()
    assert stage.guest(token=ann.token).welcome["rooms"] == [created]
    assert stage.guest("Cy").ask("play", **GAME)["seat"] == 0


def test_without_updates_the_events_gather(stage):
    quiet, ben, cy = stage.guest(updates=False), stage.guest("Ben"), stage.guest("Cy")
    code = quiet.ask("create", **GAME)["room"]
    for guest in (ben, cy):
        guest.ask("join", room=code)
    for step, guest in enumerate((quiet, ben, cy)):
        guest.ask("move", room=code, step=step, move=CHIP)
    assert [push["step"] for push in quiet.all("turn", "update")] == [0, 3]
    assert [event["seat"] for event in quiet.push()["events"]] == [0, 1, 2]


def test_chat_reaches_the_room_alone_after_the_end_too(stage):
    code, guests = stage.table()
    stranger = stage.guest("Sam")
    assert stranger.ask("say", room=code, text="psst")["code"] == "not_seated"
    play(guests)
    guests[1].ask("say", room=code, text=" good\r\ngame ")
    chat = {"type": "chat", "room": code, "name": "Ben", "text": "good game", "seat": 1}
    assert (guests[0].all("chat"), stranger.all("chat")) == ([chat], [])


def test_the_record_is_given_only_after_the_end(stage):
    code, guests = stage.table("riffifi", options={"rounds": 1})
    hand = guests[1].push()["private"]["hand"]
    play(guests, 38)
    assert guests[0].ask("get_record", room=code)["code"] == "not_finished"
    over = play(guests)
    record = read_record(stage.guest("Sam").ask("get_record", room=code)["record"])
    assert (record.deals[0][1], record.scores) == (hand, over["scores"])
    assert record.names == ["Ann", "Ben", "Cy"]


def test_the_lists_of_rooms(stage):
    ended, guests = stage.table()
    play(guests)
    playing, _ = stage.table("riffifi")
    waiting = guests[0].ask("create", **GAME)["room"]
    sam = stage.guest("Sam")
    listed = sam.ask("list_rooms")["rooms"]
    assert [(r["room"], r["state"]) for r in listed] == [(waiting, "waiting"), (playing, "playing")]
    assert [seat["open"] for seat in listed[0]["seats"]] == [False, True, True]
    assert [room["room"] for room in sam.ask("list_rooms", ended=True)["rooms"]] == [ended]


def test_a_rematch_seats_the_same_people_and_bots(stage):
    code, (ann, ben, cy) = stage.table(password="sesame", turn_ms=5000)
    assert ann.ask("rematch", room=code)["code"] == "not_finished"
    ben.ask("leave", room=code)
    play([ann, cy, *stage.house_bots()])
    assert ben.ask("rematch", room=code)["code"] == "not_seated"
    first = cy.ask("rematch", room=code)
    assert ann.all("notice")[-1]["kind"] == "rematch"
    second = ann.ask("rematch", room=code)
    assert (first["seat"], second["seat"], second["turn_ms"]) == (2, 0, 5000)
    assert ann.push()["room"] == first["room"] != code
    assert ben.ask("watch", room=first["room"])["code"] == "bad_password"


def test_on_a_busy_server_updates_wait_a_moment_but_turns_and_replies_do_not(stage):
    code, (ann, ben, cy) = stage.table()
    watchers = [stage.guest("Wes") for _ in range(40)]
    for watcher in watchers:
        watcher.ask("watch", room=code)
    play([ann, ben, cy], 2)
    watchers[0].ask("ping")
    assert [guest.push()["step"] for guest in (cy, *watchers[:2])] == [2, 2, 1]
    stage.wait(0.11)
    assert [push["step"] for push in watchers[1].all("update")] == [0, 1, 2]


def test_requests_behind_a_slow_one_wait_and_other_clients_do_not(stage):
    ann, ben = stage.guest(), stage.guest("Ben")
    ann.write(frame({"type": "create", **GAME, "password": "sesame"}) + frame({"type": "ping"}))
    ben.write(frame({"type": "ping"}))
    stage.referee.flush()
    assert (ann.seen[-1]["type"], ben.seen[-1]["type"]) == ("welcome", "pong")
    stage.flush()
    assert [message["type"] for message in ann.seen[1:]] == ["joined", "room", "pong"]


def test_guesses_sent_at_once_from_many_connections_fall_under_one_limit(stage):
    code, _ = stage.table(password="sesame")
    stage.restart()
    guessers = [stage.guest("Sam", address="192.0.2.1") for _ in range(30)]
    for guesser in guessers:
        guesser.write(frame({"type": "watch", "room": code, "password": "no"}))
    stage.flush()
    codes = [guesser.seen[-1]["code"] for guesser in guessers]
    assert codes == ["bad_password"] * 10 + ["rate_limited"] * 20
    assert stage.guest("Wes").ask("watch", room=code, password="sesame")["type"] == "joined"
