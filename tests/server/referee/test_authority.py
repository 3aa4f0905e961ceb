"""What a room's creator may do, and what the host may."""

import pytest

from tests.helpers.clients import play, seat_all

GAME = {"game": "vabanque", "players": 3}
THERE = "192.0.2.1"


def test_a_kicked_watcher_is_told_and_stays_out_through_a_restart_and_a_rematch(stage):
    code, guests = stage.table()
    wes = stage.guest("Wes")
    wes.ask("watch", room=code)
    assert guests[1].ask("kick", room=code, name="Wes")["code"] == "not_allowed"
    assert guests[0].ask("kick", room=code, name="Wez")["code"] == "no_such_player"
    assert guests[0].ask("kick", room=code, name="wes")["type"] == "ok"
    play(guests, 1)
    assert (wes.seen[-1]["code"], wes.seen[-1]["room"]) == ("kicked", code)
    stage.restart()
    wes, *guests = (stage.guest(token=guest.token) for guest in (wes, *guests))
    assert {wes.ask(kind, room=code)["code"] for kind in ("join", "watch")} == {"not_allowed"}
    play(guests)
    assert (
        wes.ask("watch", room=guests[1].ask("rematch", room=code)["room"])["code"] == "not_allowed"
    )


def test_a_kicked_player_hears_no_more_and_is_still_rated(stage):
    ann, ben, cy = guests = stage.members("Ann", "Ben", "Cy")
    code = seat_all(guests, "vabanque")
    turn = play(guests, 1) and ben.push()
    ann.ask("kick", room=code, name="Ben")
    play([ann, cy, *stage.house_bots()])
    assert (ben.push(), ben.move(turn)["code"]) == (turn, "not_seated")
    assert {row["name"] for row in ann.ask("standings", **GAME)["rows"]} == {"Ann", "Ben", "Cy"}


def test_a_freed_seat_can_be_handed_to_one_player(stage):
    code, (ann, ben, cy) = stage.table("riffifi", password="sesame")
    play([ann, ben, cy], 2)
    dee = stage.guest("Dee")
    ben.close()
    assert ann.ask("free_seat", room=code, seat=1, to="Cy")["code"] == "not_allowed"
    assert ann.ask("free_seat", room=code, seat=1, to="dee")["type"] == "ok"
    assert cy.all("room")[-1]["seats"][1]["held_for"] == "Dee"
    stage.restart()
    refusal = stage.guest("Sam").ask("join", room=code, password="sesame")
    assert (refusal["code"], "held for Dee" in refusal["message"]) == ("room_full", True)
    dee = stage.guest("Dee", token=dee.token)
    joined = dee.ask("join", room=code)
    until = len(dee.push()["events"])
    assert joined["seat"] == 1
    assert joined["former"] == [{"seat": 1, "name": n, "until": until} for n in ("Ben", "Bolt")]


def test_a_rematch_holds_the_old_seats_for_a_while(stage):
    code, (ann, ben, cy) = stage.table()
    play([ann, ben, cy])
    new, sam = ann.ask("rematch", room=code)["room"], stage.guest("Sam")
    assert sam.ask("join", room=new)["code"] == "room_full"
    assert cy.ask("join", room=new)["seat"] == 2
    stage.wait(121)
    assert sam.ask("join", room=new)["seat"] == 1


def test_only_the_key_makes_the_host(stage):
    assert stage.guest().ask("admin", command="season")["code"] == "not_allowed"
    assert "status, who" in stage.host("dance")["message"].replace('"', "")
    host = stage.guest(token=stage.settings.host_key)
    assert host.ask("create", **GAME)["code"] == "not_allowed"


@pytest.mark.parametrize("command", ["kick", "mute", "ban", "pardon", "link", "forget"])
def test_a_wrong_name_gets_a_sentence(stage, command):
    refusal = stage.host(command, "Zed\x1b")
    assert (refusal["code"], '"Zed?"' in refusal["message"]) == ("no_such_player", True)


def test_a_ban_covers_the_player_and_the_address_and_outlasts_a_restart(stage):
    rex, twin = stage.guest("Rex", THERE), stage.guest("Rex", THERE)
    ann = stage.guest()
    seat_all([ann, rex, stage.guest("Cy")], "vabanque")
    stage.host("ban", "rex")
    assert [(guest.seen[-1]["code"], guest.hung_up) for guest in (rex, twin)] == [
        ("banned", True)
    ] * 2
    assert ann.all("room")[-1]["seats"][1]["open"]
    stage.restart()
    tries = [stage.guest(address=THERE), stage.guest(token=rex.token), stage.guest()]
    assert [guest.welcome.get("code") for guest in tries] == ["banned", "banned", None]
    assert "Banned: Rex" in stage.host("status")["text"]
    stage.host("pardon", "Rex")
    assert stage.guest(address=THERE, token=rex.token).token


def test_a_guest_who_has_just_gone_can_be_banned_and_loopback_never_is(stage):
    for name, address in [("Rex", THERE), ("Lou", None)]:
        stage.guest(name, address).close()
        assert "banned" in stage.host("ban", name)["text"]
    assert [stage.guest(address=a).welcome.get("code") for a in (THERE, None)] == ["banned", None]


def test_the_host_kicks_for_a_minute_and_mutes_until_a_pardon(stage):
    code, (ann, ben, _) = stage.table()
    stage.host("kick", "Ben")
    assert ben.seen[-1]["code"] == stage.guest(token=ben.token).welcome["code"] == "removed"
    stage.wait(61)
    assert stage.guest(token=ben.token).welcome["rooms"] == []
    stage.host("mute", "Ann")
    assert {ann.ask(k, room=code, text="hi")["code"] for k in ("say", "lobby_say")} == {
        "not_allowed"
    }
    stage.host("pardon", "Ann")
    assert ann.ask("say", room=code, text="hi")["type"] == "ok"


def test_forget_leaves_the_name_nowhere_in_the_folder(stage):
    guests = stage.members("Zebedee", "Ben", "Cy")
    ended = seat_all(guests, "vabanque")
    over = play(guests)
    seat_all(guests, "riffifi")
    play(guests, 4)
    assert "forgotten" in stage.host("forget", "zebedee")["text"]
    ben = guests[1]
    replies = [
        ben.ask(kind, room=ended, ended=True, **GAME) for kind in ("list_rooms", "standings")
    ]
    replies += [ben.ask(kind, room=ended) for kind in ("history", "get_record", "watch", "who")]
    assert "Zebedee" not in str(replies)
    assert replies[2]["games"][0]["names"][0] == "(forgotten)"
    assert replies[2]["games"][0]["scores"] == over["scores"]
    assert not any(b"Zebedee" in path.read_bytes() for path in stage.data.iterdir())
    assert stage.guest("Zebedee").welcome["name"] == "Zebedee"


def test_a_kick_after_the_end_is_kept_and_covers_the_rematch(stage):
    code, (ann, ben, cy) = stage.table()
    play([ann, ben, cy])
    rematch = ann.ask("rematch", room=code)["room"]
    ann.ask("kick", room=code, name="Ben")
    stage.restart()
    ben = stage.guest(token=ben.token)
    assert {ben.ask("join", room=room)["code"] for room in (code, rematch)} == {"not_allowed"}


def test_a_new_name_or_a_second_ban_is_no_way_out(stage):
    rude = stage.guest("Rude", THERE)
    stage.guest("Nice", THERE, token=rude.token).ask("register")
    assert THERE in stage.host("ban", "Rude")["text"]
    stage.restart()
    stage.host("ban", "Nice")
    assert stage.guest(address=THERE).welcome["code"] == "banned"
    assert THERE in stage.host("status")["text"]


def test_a_forgotten_creator_keeps_no_say_and_no_seat_in_a_rematch(stage):
    ann, ben, _ = guests = stage.members("Ann", "Ben", "Cy")
    ended = seat_all(guests, "vabanque")
    play(guests)
    waiting = ann.ask("create", **GAME)["room"]
    ben.ask("join", room=waiting)
    stage.store.write("UPDATE results SET result = substr(result, 1, 200)")  # spoilt
    assert "is forgotten" in stage.host("forget", "Ann")["text"]
    stage.wait(61)
    assert (
        stage.guest(token=ann.token).ask("kick", room=waiting, name="Ben")["code"] == "not_allowed"
    )
    assert "held_for" not in ben.ask("rematch", room=ended)["seats"][0]
    assert ben.ask("history")["games"][0]["names"] == ["(forgotten)", "Ben", "Cy"]
