"""A screen watches without being anybody."""

import pytest

from tests.helpers.clients import play
from tests.server.tournaments.evening import Evening
from vabanque_protocol import limits
from vabanque_protocol.limits import Quota


def test_a_screen_is_nobody_and_keeps_no_game_running(stage):
    code, guests = stage.table("riffifi", turn_ms=1000)
    screen = stage.guest("Ann", screen=True)
    screen.ask("watch", room=code)
    assert (guests[0].ask("who")["total"], "private" in screen.push()) == (3, False)
    for kind in ("join", "say", "register", "get_record", "join_tournament"):
        assert screen.ask(kind, room=code, tournament=code, text="hi")["code"] == "not_allowed"
    for guest in guests:
        guest.close()
    stage.wait(60)
    assert screen.push()["step"] == 0


def test_a_screen_reads_the_result_and_follows_a_rematch_even_if_it_was_off(stage):
    code, guests = stage.table("riffifi", options={"rounds": 1})
    early, late = (stage.guest("TV", screen=True) for _ in range(2))
    early.ask("watch", room=code)
    scores = play(guests)["scores"]
    assert early.ask("get_result", room=code)["result"]["scores"] == scores
    rematch = guests[0].ask("rematch", room=code)["room"]
    late.ask("watch", room=code)
    assert [screen.all("notice")[-1]["rematch"] for screen in (early, late)] == [rematch] * 2


@pytest.mark.slow
def test_a_screen_follows_every_table_of_the_largest_tournament(stage, monkeypatch):
    evening = Evening(stage, limits.ENTRANTS)
    evening.do("start_round")
    screen = stage.guest("TV", "10.0.0.1", screen=True)
    for table in evening.ask(screen, "watch_tournament")["tables"]:
        screen.ask("watch", room=table["room"])
    assert len({update["room"] for update in screen.all("update")}) == 75
    monkeypatch.setattr(limits, "ROOMS_PER_PLAYER", 75)
    assert screen.ask("watch", room=stage.table()[0])["code"] == "rate_limited"


def test_passwords_limits_and_bans_hold_for_screens(new_stage, monkeypatch):
    monkeypatch.setattr(limits, "SCREENS", Quota(2, 1))
    stage = new_stage(password="sesame")

    def screen(address, password="sesame"):
        return stage.guest("TV", address, screen=True, password=password)

    assert screen("10.0.0.1", None).welcome["code"] == "bad_password"
    screens = [screen(f"10.0.0.{number}") for number in (1, 1, 2, 3)]
    assert [each.welcome.get("code") for each in screens] == [None, "rate_limited"] * 2
    stage.guest("Mal", "10.0.0.1", password="sesame")
    stage.host("ban", "Mal")
    assert screens[0].seen[-1]["code"] == screen("10.0.0.1").welcome["code"] == "banned"
    assert screen("10.0.0.3").welcome["type"] == "welcome"
