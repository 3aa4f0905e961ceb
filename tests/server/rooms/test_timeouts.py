"""Clocks, absence, freed seats and expiry, in virtual time."""

import pytest

from tests.helpers.clients import play
from vabanque_server.clock import Clock

DAY = 24 * 3600


def notices(guest):
    return [(notice["kind"], notice["seat"]) for notice in guest.all("notice")]


def test_a_late_player_is_moved_for_after_a_short_grace(stage):
    _, (ann, ben, _) = stage.table(turn_ms=1000)
    turn = ann.push()
    assert turn["ms_left"] == ben.push()["ms_left"] == 1000
    stage.wait(1.02)
    assert ann.push() == turn
    stage.wait(0.07)
    assert [event["kind"] for event in ben.push()["events"]] == ["timeout", "chip"]
    assert ann.move(turn)["code"] == "stale_step"


def test_a_late_players_card_cannot_be_foretold(stage):
    first_cards = set()
    for _ in range(25):
        _, guests = stage.table(turn_ms=100)
        play(guests, 12)
        stage.wait(0.16)
        first_cards.add(guests[0].push()["private"]["laid"][0]["card"])
        for guest in guests:
            guest.close()
    assert len(first_cards) > 1


def test_no_client_can_choose_or_repeat_a_deal(stage):
    tables = [stage.table("riffifi", seed=1)[1] for _ in range(2)]
    assert tables[0][0].push()["private"] != tables[1][0].push()["private"]
    refused = tables[0][0].ask("create", game="riffifi", players=3, options={"seed": 1})
    assert refused["code"] == "bad_request"


def test_the_clock_runs_on_through_errors_a_disconnection_and_a_resume(stage):
    _, (ann, ben, _) = stage.table(turn_ms=1000)
    stage.wait(0.25)
    for _ in range(300):
        ann.move(ann.push(), {"action": "dance"})
    ann.close()
    stage.wait(0.5)
    assert stage.guest(token=ann.token).push()["ms_left"] == pytest.approx(250, abs=2)
    stage.wait(0.35)
    assert ben.push()["step"] == 1


def test_the_clock_starts_once_the_move_is_stored(stage, monkeypatch):
    _, (ann, ben, _) = stage.table(turn_ms=1000)
    commit = stage.store.commit
    with monkeypatch.context() as patch:
        patch.setattr(stage.store, "commit", lambda: (commit(), setattr(stage, "time", later)))
        later = stage.time + 5
        ann.move(ann.push())
    stage.wait(0.9)
    assert ben.move(ben.push())["type"] == "ok"


def test_a_room_pauses_without_people_and_its_clock_starts_afresh(stage):
    code, guests = stage.table(turn_ms=1000)
    stage.wait(0.5)
    for guest in guests:
        guest.close()
    stage.wait(DAY)
    watcher = stage.guest("Wes")
    assert watcher.ask("list_rooms")["rooms"][0]["state"] == "paused"
    watcher.ask("watch", room=code)
    assert (watcher.push()["step"], watcher.push()["ms_left"]) == (0, 1000)
    stage.wait(1.1)
    assert watcher.push()["step"] == 1


def test_house_bots_do_not_keep_a_room_awake(stage):
    ann = stage.guest()
    code = ann.ask("create", game="vabanque", players=3, turn_ms=100)["room"]
    for _ in range(2):
        ann.ask("add_bot", room=code)
    bots = stage.house_bots()
    ann.close()
    stage.wait(60)
    assert [bot.hung_up for bot in bots] == [True, True]
    assert stage.guest(token=ann.token).push()["step"] == 0
    assert len(stage.house_bots()) == 2


def test_a_house_bot_plays_on_for_a_leaver_whose_token_opens_nothing(stage):
    code, (ann, ben, cy) = stage.table("riffifi")
    turn = ann.push()
    ann.ask("leave", room=code)
    assert ann.move(turn)["code"] == "not_seated"
    assert ann.ask("join", room=code)["code"] == "room_full"
    assert stage.guest(token=ann.token).welcome["rooms"] == []
    (bot,) = stage.house_bots()
    assert bot.push()["private"] == turn["private"]
    assert play([ben, cy, bot])["reason"] == "finished"
    assert notices(ben) == [("left", 0)]


def test_a_stand_in_comes_and_hands_the_seat_back(stage):
    code, (ann, ben, cy) = stage.table()
    ann.close()
    stage.wait(29)
    assert stage.house_bots() == []
    stage.wait(2)
    (bot,) = stage.house_bots()
    assert bot.ask("create", game="vabanque", players=3)["code"] == "not_allowed"
    play([bot, ben, cy], 3)
    ann = stage.guest(token=ann.token)
    assert (ann.welcome["rooms"], ann.push()["type"], bot.hung_up) == ([code], "turn", True)
    assert notices(cy) == [("stand_in", 0), ("back", 0)]
    assert stage.guest(token=bot.token).welcome["code"] == "bad_token"


def test_under_a_clock_nobody_stands_in(stage):
    _, (ann, *_) = stage.table(turn_ms=60_000)
    ann.close()
    stage.wait(100)
    assert stage.house_bots() == []


def test_a_thinking_player_is_not_dropped_and_hears_heartbeats(stage):
    _, (ann, *_) = stage.table()
    for _ in range(100):
        stage.wait(0.5)
    assert len(ann.all("heartbeat")) == 3
    stage.wait(DAY)
    assert ann.move(ann.push())["type"] == "ok"


def test_a_house_seat_is_not_charged_for_the_hosts_start_but_holds_nobody_up(stage):
    code, (ann, ben, _) = stage.table(turn_ms=100)
    ann.ask("leave", room=code)
    stage.wait(5)
    assert ben.push()["step"] == 0
    stage.wait(15.05)
    assert ben.push()["step"] == 1


def test_the_creator_frees_any_seat_before_the_start(stage):
    ann, ben = stage.guest(), stage.guest("Ben")
    code = ann.ask("create", game="vabanque", players=4)["room"]
    ben.ask("join", room=code)
    ann.ask("add_bot", room=code)
    assert ben.ask("free_seat", room=code, seat=2)["code"] == "not_allowed"
    for seat in (1, 2):
        assert ann.ask("free_seat", room=code, seat=seat)["type"] == "ok"
    assert notices(ben) == [("freed", 1), ("freed", 2)]
    assert [seat["open"] for seat in ben.all("room")[-1]["seats"]] == [False, True, True, True]


def test_a_freed_seat_rescues_a_player_whose_laptop_died(stage):
    code, (ann, ben, cy) = stage.table("riffifi")
    hand = ben.push()["private"]
    assert ann.ask("free_seat", room=code, seat=1)["code"] == "not_allowed"
    ben.close()
    assert cy.ask("free_seat", room=code, seat=1)["code"] == "not_allowed"
    assert ann.ask("free_seat", room=code, seat=1)["type"] == "ok"
    (bot,) = stage.house_bots()
    assert stage.guest(token=ben.token).welcome["rooms"] == []
    new = stage.guest("Ben")
    assert (new.ask("join", room=code)["seat"], new.push()["private"]) == (1, hand)
    assert (notices(cy), bot.hung_up) == ([("freed", 1), ("taken", 1)], True)


@pytest.mark.parametrize(("moves", "asker"), [(1, 0), (0, 2)], ids=["a player", "the creator"])
def test_who_keeps_the_table_waiting_can_lose_the_seat(stage, moves, asker):
    code, guests = stage.table()
    play(guests, moves)
    stage.wait(119)
    assert guests[asker].ask("free_seat", room=code, seat=moves)["code"] == "not_allowed"
    stage.wait(2)
    assert guests[asker].ask("free_seat", room=code, seat=moves)["type"] == "ok"
    assert "private" not in guests[moves].push()
    assert stage.house_bots()[0].push()["type"] == "turn"


def test_a_paused_game_expires_after_thirty_days_across_restarts(stage):
    code, guests = stage.table()
    play(guests, 5)
    for guest in guests:
        guest.close()
    stage.restart(after=DAY / 2)
    stage.wait(29.5 * DAY - 60)
    assert code in stage.rooms
    stage.wait(120)
    ann = stage.guest(token=guests[0].token)
    assert (stage.rooms, ann.welcome["rooms"]) == ({}, [])
    assert ann.ask("join", room=code)["seat"] == 0
    over = ann.push()
    assert (over["reason"], over["winners"], over["step"]) == ("abandoned", [], 5)
    assert over["scores"] == over["view"]["money"]


@pytest.mark.parametrize("jumps", [[8, -8], [4000, -4000], [-4000, 4000], [7.05]])
def test_no_game_is_lost_to_a_wrong_date_or_a_week_off(stage, jumps):
    code, guests = stage.table()
    play(guests, 5)
    for guest in guests:
        guest.close()
    for days in jumps:
        stage.restart(after=days * DAY)
        stage.wait(7200)
    assert stage.guest(token=guests[0].token).welcome["rooms"] == [code]


def test_a_waiting_room_is_gone_after_a_week_off(stage):
    ann = stage.guest()
    ann.ask("create", game="vabanque", players=3)
    ann.close()
    stage.restart(after=7 * DAY)
    stage.wait(1)
    assert not stage.rooms


def test_every_other_state_expires_too(stage):
    _, (idle, *_) = stage.table()
    ann = stage.guest()
    waiting, empty = (ann.ask("create", game="vabanque", players=3)["room"] for _ in range(2))
    ann.ask("leave", room=empty)
    stage.wait(601)
    assert empty not in stage.rooms
    stage.wait(DAY)
    assert ann.push() == {
        "type": "game_over",
        "room": waiting,
        "game": "vabanque",
        "step": 0,
        "reason": "abandoned",
        "winners": [],
        "seat": 0,
        "events": [],
    }
    stage.wait(29 * DAY)
    assert idle.push()["reason"] == "abandoned"


def test_a_bot_process_that_keeps_dying_holds_nobody_up(stage):
    code, (ann, ben, _) = stage.table()
    ann.ask("leave", room=code)
    for _ in range(3):
        stage.house_bots()[0].close()
        stage.wait(10)
    assert ben.push()["step"] == 1


def test_a_creator_who_has_left_holds_no_name_and_no_say(stage):
    code, (ann, _, cy) = stage.table()
    play([ann], 1)
    ann.ask("leave", room=code)
    stage.wait(121)
    assert cy.ask("free_seat", room=code, seat=1)["type"] == "ok"
    ann.close()
    assert stage.guest("Ann").welcome["name"] == "Ann"


def test_strangers_do_not_inherit_a_leavers_bots(stage):
    ann = stage.guest()
    ann.ask("add_bot", room=ann.ask("play", game="vabanque", players=3)["room"])
    ann.close()
    seats = stage.guest("Ben").ask("play", game="vabanque", players=3)["seats"]
    assert [seat["open"] for seat in seats] == [False, True, True]


def test_a_stall_is_charged_to_nobody_and_credited_once():
    clock = Clock(iter([0, 0.125, 5.0, 5.125]).__next__, float, longest_gap=0.2)
    assert [clock.now() for _ in range(3)] == [0.125, 0.125, 0.25]


def test_a_busy_server_is_not_a_stalled_one():
    clock = Clock(iter([0, 1.0, 6.0]).__next__, float, 0.2, cpu=iter([0, 1.0, 1.5]).__next__)
    assert [clock.now() for _ in range(2)] == [1.0, 1.5]
