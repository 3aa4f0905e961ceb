"""Pauses, and who decides when bots fill a table."""

import pytest

from tests.helpers.clients import play

GAME = {"game": "vabanque", "players": 3}


def paused_by(guest):
    return guest.all("room")[-1].get("paused_by")


def test_the_clock_goes_on_with_the_time_that_was_left_through_a_restart(stage):
    code, (ann, ben, cy) = stage.table(turn_ms=10_000)
    stage.wait(6)
    assert ben.ask("pause", room=code)["type"] == "ok"
    assert (paused_by(cy), cy.all("room")[-1]["state"]) == ("Ben", "playing")
    stage.wait(600)
    stage.restart(after=60)
    ann = stage.guest(token=ann.token)
    assert (paused_by(ann), ann.push()["ms_left"]) == ("Ben", pytest.approx(4000, abs=5))
    ann.ask("pause", room=code, on=False)
    stage.wait(3.9)
    assert (paused_by(ann), ann.push()["step"]) == (None, 0)
    stage.wait(0.2)
    assert ann.push()["step"] == 1
    assert [notice["kind"] for notice in cy.all("notice") + ann.all("notice")] == [
        "paused",
        "resumed",
    ]


def test_a_move_is_made_in_a_pause_and_the_next_player_has_their_whole_time(stage):
    code, (ann, ben, _) = stage.table(turn_ms=1000)
    stage.wait(0.9)
    ann.ask("pause", room=code)
    assert ann.move(ann.push())["type"] == "ok"
    stage.restart()
    ben = stage.guest(token=ben.token)
    stage.wait(60)
    assert (ben.push()["step"], ben.push()["ms_left"], paused_by(ben)) == (1, 1000, "Ann")


def test_house_bots_and_stand_ins_wait(stage):
    ann, ben = stage.guest(), stage.guest("Ben")
    code = ann.ask("create", **GAME)["room"]
    ann.ask("add_bot", room=code)
    ben.ask("join", room=code)
    (bot,) = stage.house_bots()
    ann.ask("pause", room=code)
    ben.close()
    play([ann], 1)
    stage.wait(1000)
    assert (bot.hung_up, stage.house_bots(), ann.push()["step"]) == (True, [], 1)
    ann.ask("pause", room=code, on=False)
    assert play(stage.house_bots())["step"] == 2


def test_a_pause_ends_by_itself_and_cannot_be_drawn_out(stage):
    code, (ann, ben, _) = stage.table()
    ann.ask("pause", room=code)
    stage.wait(900)
    assert ben.ask("pause", room=code)["type"] == "ok"
    stage.restart(after=600)
    ben = stage.guest(token=ben.token)
    stage.wait(295)
    assert paused_by(ben) == "Ann"
    stage.wait(10)
    assert paused_by(ben) is None


def test_each_player_has_three_pauses_and_a_leavers_ends(stage):
    code, (ann, ben, cy) = stage.table()
    for _ in range(3):
        assert ann.ask("pause", room=code)["type"] == "ok"
        ben.ask("pause", room=code, on=False)
    stage.restart()
    ann, ben, cy = (stage.guest(token=guest.token) for guest in (ann, ben, cy))
    assert ann.ask("pause", room=code)["code"] == "not_allowed"
    ben.ask("pause", room=code)
    ben.ask("leave", room=code)
    assert paused_by(cy) is None


def test_only_a_player_of_a_running_game_that_someone_created_may_pause(stage):
    code, (ann, *_) = stage.table()
    wes = stage.guest("Wes")
    wes.ask("watch", room=code)
    assert wes.ask("pause", room=code)["code"] == "not_seated"
    assert ann.ask("pause", room=ann.ask("create", **GAME)["room"])["code"] == "not_allowed"
    strangers = [stage.guest() for _ in range(3)]
    (found,) = {stranger.ask("play", **GAME)["room"] for stranger in strangers}
    assert strangers[0].ask("pause", room=found)["code"] == "not_allowed"
    contest, (entrant, *_) = stage.table(pausable=False)
    assert entrant.ask("pause", room=contest)["code"] == "not_allowed"


def test_the_creator_decides_when_bots_fill_the_table_while_they_have_a_place(stage):
    ann, ben = stage.guest(), stage.guest("Ben")
    code = ann.ask("create", **GAME, creator_starts=True)["room"]
    ben.ask("join", room=code)
    ann.close()
    assert "Ann created" in ben.ask("add_bot", room=code)["message"]
    stage.guest(token=ann.token).ask("leave", room=code)
    assert ben.ask("add_bot", room=code)["type"] == "ok"
