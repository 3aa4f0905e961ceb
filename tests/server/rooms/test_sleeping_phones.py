"""A browser's player is not absent while their phone is locked. All in virtual time."""

import pytest

from tests.helpers.clients import play, seat_all


def table(stage, **hello):
    """Ann and Ben come by WebSocket, and Ann is to move."""
    guests = [stage.browser("Ann", **hello), stage.browser("Ben", **hello), stage.guest("Cy")]
    return seat_all(guests, "vabanque"), guests


def stand_ins(guest):
    return [seat["seat"] for seat in guest.all("room")[-1]["seats"] if seat.get("stand_in")]


def assert_stand_in_comes(stage, guest, seat, after):
    stage.wait(after - 1)
    assert stand_ins(guest) == []
    stage.wait(2)
    assert stand_ins(guest) == [seat]


def test_only_five_minutes_of_their_own_turn_bring_a_stand_in(stage):
    _, (ann, ben, cy) = table(stage)
    ben.close()
    stage.wait(1000)
    play([ann], 1)
    assert_stand_in_comes(stage, cy, 1, after=300)
    stage.browser("Ben", token=ben.token)
    assert stand_ins(cy) == []


def test_a_phone_that_locks_late_in_its_turn_still_gets_the_usual_time(stage):
    _, (ann, _, cy) = table(stage)
    stage.wait(400)
    ann.close()
    assert_stand_in_comes(stage, cy, 0, after=30)


def test_a_restart_remembers_who_came_by_browser(stage):
    guests = [stage.guest(name) for name in ("Ann", "Ben", "Cy")]
    seat_all(guests, "vabanque")
    stage.browser("Ann", token=guests[0].token)
    stage.browser("Ben", token=guests[1].token)
    stage.restart()
    assert_stand_in_comes(stage, stage.guest("Cy", token=guests[2].token), 0, after=300)


def test_a_program_or_a_player_back_at_a_terminal_gets_the_usual_time(stage):
    _, (ann, _, cy) = table(stage, program=True)
    ann.close()
    assert_stand_in_comes(stage, cy, 0, after=30)
    _, (ann, _, cy) = table(stage)
    stage.guest(token=ann.token).close()
    assert_stand_in_comes(stage, cy, 0, after=30)


def test_the_table_can_ask_for_a_stand_in(stage):
    code, (ann, ben, cy) = table(stage)
    ben.close()
    for seat in (0, 1):  # she is connected, and he is not to move
        assert cy.ask("stand_in", room=code, seat=seat)["code"] == "not_allowed"
    ann.close()
    watcher = stage.guest("Wes")
    watcher.ask("watch", room=code)
    assert watcher.ask("stand_in", room=code, seat=0)["code"] == "not_seated"
    assert cy.ask("stand_in", room=code, seat=7)["code"] == "bad_request"
    assert [cy.ask("stand_in", room=code, seat=0)["type"] for _ in range(2)] == ["ok", "ok"]
    assert [notice["kind"] for notice in cy.all("notice")] == ["stand_in"]
    play(stage.house_bots(), 1)
    assert cy.push()["events"][0]["stand_in"]


@pytest.mark.parametrize("obstacle", ["clock", "pause", "not begun"])
def test_no_stand_in_is_given_where_nobody_waits_without_end(stage, obstacle):
    ann, ben, cy = stage.browser("Ann"), stage.guest("Ben"), stage.guest("Cy")
    turn_ms = 60_000 if obstacle == "clock" else 0
    code = ann.ask("create", game="vabanque", players=3, turn_ms=turn_ms)["room"]
    for guest in [ben] if obstacle == "not begun" else [ben, cy]:
        guest.ask("join", room=code)
    if obstacle == "pause":
        ben.ask("pause", room=code)
    ann.close()
    assert ben.ask("stand_in", room=code, seat=0)["code"] == "not_allowed"


@pytest.mark.parametrize("way", ["move", "late move", "join"])
def test_a_connected_player_takes_the_seat_back(stage, way):
    code, (ann, ben, cy) = table(stage)
    stage.wait(121)
    assert cy.ask("stand_in", room=code, seat=0)["type"] == "ok"
    if way == "late move":
        play(stage.house_bots(), 1)
        play([ben, cy], 2)
    reply = ann.ask("join", room=code) if way == "join" else ann.move(ann.push())
    assert reply["type"] != "error"
    assert (stand_ins(cy), cy.all("notice")[-1]["kind"]) == ([], "back")
    assert not stage.app.house_bots.tokens


def test_a_rival_cannot_free_the_seat_of_a_phone_that_nobody_waits_for(stage):
    guests = [stage.guest("Cy"), stage.browser("Ann"), stage.browser("Ben")]
    code = seat_all(guests, "vabanque")
    guests[0].ask("leave", room=code)
    guests[2].close()
    stage.wait(1)
    play(stage.house_bots(), 1)
    stage.wait(200)
    assert guests[1].ask("free_seat", room=code, seat=2)["code"] == "not_allowed"
