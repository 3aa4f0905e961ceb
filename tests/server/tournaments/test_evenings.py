"""Tournaments on the real referee, in virtual time."""

import itertools
from collections import Counter
from random import Random

import pytest

from tests.helpers.clients import play
from tests.server.tournaments.evening import SHORT, Evening
from vabanque_protocol import limits
from vabanque_protocol.limits import Quota
from vabanque_protocol.wire.framing import frame


def test_an_evening_from_the_first_round_to_the_final_through_restarts(stage):
    evening = Evening(stage, 7, final=True)
    evening.do("start_round")
    tables = evening.host.all("tournament")[-1]["tables"]
    assert [len(table["names"]) for table in tables] == [4, 3]
    for guest in evening.guests:
        (joined,) = guest.all("joined")
        (table,) = (table for table in tables if table["room"] == joined["room"])
        assert table["names"][joined["seat"]] == guest.welcome["name"]
    assert evening.ask(evening.host, "start_round")["code"] == "not_allowed"
    evening.restart()
    evening.play()
    before = evening.info()
    assert (before["state"], sum(row["points"] for row in before["standings"])) == ("waiting", 420)
    evening.restart()
    assert evening.guests[0].all("tournament")[0]["round"] == 1
    assert evening.info()["standings"] == before["standings"]
    evening.do("start_round")
    assert set(evening.info()["tables"][0]["names"]) == {
        row["name"] for row in before["standings"][:4]
    }
    evening.play()
    assert evening.guests[0].all("tournament")[-1]["state"] == "ended"
    evening.restart()
    assert [row["place"] for row in evening.info()["standings"]] == [*range(1, 8)]
    assert evening.host.ask("list_tournaments", ended=True)["tournaments"][0]["entrants"] == 7


@pytest.mark.parametrize("turn_ms", [0, 60_000])
def test_who_leaves_or_never_comes_scores_nothing_and_holds_nobody_up(stage, turn_ms):
    evening = Evening(stage, 6, players=3, turn_ms=turn_ms)
    for guest in evening.guests[1:]:
        guest.close()
    evening.do("start_round")
    evening.guests[0].ask("leave", room=evening.guests[0].push()["room"])
    stage.wait(31)
    play(stage.house_bots())
    info = evening.info()
    assert info["state"] == "waiting"
    assert {(row["points"], row["games"], row["out"]) for row in info["standings"]} == {
        (0, 1, True)
    }
    assert evening.ask(evening.host, "start_round")["code"] == "not_allowed"
    evening.ask(evening.guests[0], "join_tournament")
    late = evening.enter("Late")
    evening.do("start_round")
    assert [seat.get("bot") for seat in late.all("room")[-1]["seats"]] == [None, None, "expert"]


def test_the_next_round_starts_by_itself_after_the_break_unless_it_is_held(stage):
    evening = Evening(stage, 3, rounds=3, break_ms=60_000)
    evening.do("start_round")
    evening.play()
    stage.wait(30)
    evening.restart()
    assert 29_000 <= evening.info()["ms_left"] <= 31_000
    stage.wait(32)
    assert evening.info()["round"] == 2
    evening.play()
    evening.do("pause_tournament")
    stage.wait(600)
    assert evening.info()["round"] == 2


def test_a_tournament_that_never_starts_expires_and_leaves_nothing(stage):
    evening = Evening(stage, 2)
    for guest in (evening.host, *evening.guests):
        guest.close()
    stage.wait(15 * 24 * 3600)
    assert (len(stage.app.players), stage.store.rows("SELECT * FROM tournaments")) == (0, [])


@pytest.mark.slow
@pytest.mark.parametrize(("count", "size"), [(16, 4), (9, 3)])
def test_nobody_meets_twice_in_four_rounds(stage, count, size):
    evening, met = Evening(stage, count, rounds=4, players=size), Counter()
    for _ in range(4):
        evening.do("start_round")
        for names in evening.seated():
            met.update(itertools.combinations(sorted(names), 2))
        evening.play()
    assert (set(met.values()), len(met)) == ({1}, 2 * count * (size - 1))
    assert sum(row["points"] for row in evening.info()["standings"]) == 4 * 60 * count


@pytest.mark.slow
@pytest.mark.parametrize("count", [1, 2, 3, 5, 11, 38])
def test_exactly_those_who_are_in_get_one_seat_each_whoever_comes_and_goes(stage, count):
    evening, rng = Evening(stage, count, rounds=4, final=True), Random(count)
    playing, games = set(evening.guests), Counter()
    for number in range(4):
        evening.do("start_round")
        names = sorted(guest.welcome["name"] for guest in playing)
        games.update(names)
        seated = sorted(itertools.chain(*evening.seated()))
        assert [name for name in seated if name.startswith(("P", "Late"))] == names
        assert len(seated) == max(3, len(names))
        for guest in rng.sample(evening.guests, len(evening.guests) // 3):
            evening.ask(guest, "leave_tournament" if guest in playing else "join_tournament")
            playing ^= {guest}
        if number < 3 and (not playing or rng.random() < 0.7):
            evening.guests.append(evening.enter(f"Late{number}"))
            playing.add(evening.guests[-1])
        evening.play()
    assert {row["name"]: row["games"] for row in evening.info()["standings"]} == games


def test_who_comes_or_goes_while_the_seating_is_worked_out_is_heeded(stage):
    evening, late = Evening(stage, 8), stage.guest("Late")
    request = {"tournament": evening.code}
    evening.host.write(frame({"type": "start_round", **request}))
    late.write(frame({"type": "join_tournament", **request}))
    evening.guests[0].write(frame({"type": "leave_tournament", **request}))
    stage.flush()
    assert sorted(itertools.chain(*evening.seated())) == ["Late", *(f"P{n}" for n in range(1, 8))]


def test_between_the_seating_and_the_deal(stage):
    evening = Evening(stage, 4, turn_ms=1000)
    leaver, request = evening.guests[0], {"tournament": evening.code}
    stage.app.scheduler._timer = itertools.count().__next__  # so a round of work is one job
    evening.host.write(frame({"type": "start_round", **request}))
    while not stage.rooms:
        stage.app.scheduler.run_round()
    (room,) = stage.rooms.values()
    assert room.match is None
    evening.host.write(frame({"type": "free_seat", "room": room.code, "seat": 0, "id": "free"}))
    evening.host.write(frame({"type": "pause_tournament", **request}))
    leaver.write(frame({"type": "leave", "room": room.code}))
    leaver.write(frame({"type": "join_tournament", **request}))
    stage.wait(60)
    assert evening.host.until(lambda m: m.get("id") == "free")["code"] == "not_allowed"
    assert room.match.step == 0
    evening.do("pause_tournament", on=False)
    evening.play()
    row = evening.row("P0")
    assert (row["points"], row["games"], row.get("out")) == (0, 1, None)


def test_a_phone_that_never_comes_holds_its_table_up_for_half_a_minute(stage):
    evening, phone = Evening(stage, 2), stage.browser("Phone")
    evening.ask(phone, "join_tournament")
    phone.close()
    evening.do("start_round")
    stage.wait(31)
    evening.play()
    assert (evening.info()["state"], evening.row("Phone")["out"]) == ("waiting", True)


def test_who_was_away_at_the_start_finds_the_table_and_scores(stage):
    evening = Evening(stage, 3)
    evening.guests[0].close()
    evening.do("start_round")
    assert evening.row("P0")["away"]
    stage.wait(31)
    evening.guests[0] = evening.resume(evening.guests[0])
    assert evening.guests[0].welcome["rooms"] == [evening.room()]
    evening.play()
    assert sum(row["points"] for row in evening.info()["standings"]) == 180
    assert "out" not in evening.row("P0")


def test_the_final_follows_an_added_round_and_seats_a_latecomer_last(stage):
    evening = Evening(stage, 8, final=True)
    for _ in range(2):
        evening.do("start_round")
        if evening.info()["round"] == 2:
            evening.do("add_round")
        evening.play()
    late = evening.enter("Late")
    ranked = [row["name"] for row in evening.info()["standings"]]
    evening.do("start_round")
    assert [set(names) for names in evening.seated()] == [set(ranked[:5]), set(ranked[5:])]
    assert ranked[-1] == "Late"
    assert evening.ask(stage.guest("Later"), "join_tournament")["code"] == "not_allowed"
    evening.play(late)
    assert evening.info()["state"] == "ended"


def test_a_break_outlasts_a_long_restart_and_no_screen_starts_a_round(stage):
    evening = Evening(stage, 3, rounds=3, break_ms=60_000)
    evening.do("start_round")
    evening.play()
    stage.restart(after=600)
    stage.wait(5)
    evening.host, *evening.guests = map(evening.resume, (evening.host, *evening.guests))
    stage.wait(11)
    assert evening.info()["round"] == 2
    evening.play()
    screen = stage.guest("TV", screen=True)
    evening.ask(screen, "watch_tournament")
    for guest in (evening.host, *evening.guests):
        guest.close()
    stage.wait(120)
    assert evening.ask(screen, "watch_tournament")["round"] == 2


def test_a_locked_tournament_shows_strangers_no_player_and_no_score(stage):
    evening = Evening(stage, 3, password="sesame")
    sam, guest = stage.guest("Sam"), stage.guest("Gus", tournaments=True)
    assert evening.ask(evening.host, "invite", name="Sam")["code"] == "not_allowed"
    evening.do("invite", name="Gus")
    assert guest.all("tournament_invited")[0]["tournament"] == evening.code
    evening.do("start_round")
    room = evening.room()
    assert guest.ask("watch", room=room)["type"] == "joined"
    evening.do("finish_tournament")
    evening.play()
    for stranger in (sam, stage.guest("TV", screen=True)):
        assert evening.ask(stranger, "watch_tournament")["code"] == "bad_password"
        assert stranger.ask("watch", room=room)["code"] == "bad_password"
        assert "scores" not in stranger.ask("get_result", room=room)["result"]
        assert "P0" not in str(stranger.ask("list_tournaments", ended=True))
        assert evening.ask(stranger, "watch_tournament", password="sesame")["state"] == "ended"


def test_a_rematch_is_an_ordinary_room(stage):
    evening = Evening(stage, 3)
    evening.do("start_round")
    evening.play()
    before = evening.info()
    joined = [guest.ask("rematch", room=evening.room()) for guest in evening.guests]
    evening.play()
    assert ("tournament" in joined[0], evening.info()) == (False, before)


def test_the_list_is_pushed_only_to_who_asks_and_is_never_stale(stage):
    first, other = stage.guest("Ann"), stage.guest("Ben", social=True, tournaments=True)
    other.ask("watch_lobby")
    first.ask("list_tournaments", watch=True)
    Evening(stage, 0).do("finish_tournament")
    stage.wait(1)
    first.close()
    evening, second = Evening(stage, 1), stage.guest("Cy")
    assert len(second.ask("list_tournaments", watch=True)["tournaments"]) == 1
    evening.do("finish_tournament")
    stage.wait(1)
    assert second.all("tournament_list")[-1]["tournaments"] == []
    assert other.all("tournament", "tournament_list") == []


def test_the_limits(new_stage, monkeypatch):
    monkeypatch.setattr(limits, "ENTRANTS", 6)
    stage = new_stage(tournaments=Quota(3, 1), rooms=Quota(1, 1))
    evening = Evening(stage, 6, rounds=20, players=3)

    def create(address):
        reply = stage.guest("Ann", address).ask("create_tournament", **SHORT, rounds=1)
        return reply.get("code")

    addresses = ["10.0.0.1", "10.0.0.1", "10.0.0.2", "10.0.0.3"]
    assert list(map(create, addresses)) == [None, "rate_limited", None, "rate_limited"]
    assert evening.ask(stage.guest("Sam"), "join_tournament")["code"] == "room_full"
    assert evening.ask(evening.host, "add_round")["code"] == "not_allowed"
    assert (evening.ask(evening.host, "start_round")["code"], stage.rooms) == ("rate_limited", {})
    evening.do("remove_entrant", name="P0")
    evening.enter("Sam")
    evening.do("finish_tournament")
    assert create("10.0.0.3") is None


def test_a_bad_request_gets_its_sentence_and_changes_nothing(stage):
    evening = Evening(stage, 3)
    evening.do("start_round")
    room, guest, host = evening.room(), evening.guests[0], evening.host
    before = evening.info(), stage.store.rows("SELECT * FROM tournaments, rooms")
    own = ["start_round", "add_round", "finish_tournament", "pause_tournament", "remove_entrant"]
    wrong = [{"rounds": 0}, {"rounds": 21}, {"players": 6}, {"game": "go"}, {"name": "\x07"}]
    wrong += [{"break_ms": -1}, {"turn_ms": 5}, {"final": 1}, {"options": {"dice": 2}}]
    for asker, kind, fields, code in [
        *((guest, kind, {}, "not_allowed") for kind in (*own, "give_place", "finish_game", "kick")),
        *((host, "create_tournament", SHORT | {"rounds": 1} | f, "bad_request") for f in wrong),
        *((host, kind, {"tournament": room}, "no_such_tournament") for kind in own),
        (host, "start_round", {}, "not_allowed"),
        (host, "set_rated", {"rated": False}, "not_allowed"),
        (host, "add_bot", {}, "room_full"),
        (host, "remove_entrant", {"name": "Host"}, "no_such_player"),
        (host, "give_place", {"to": "Nobody"}, "no_such_player"),
        (host, "invite", {"tournament": None, "room": None}, "bad_request"),
        (host, "join", {"room": evening.code}, "no_such_room"),
    ]:
        usual = {"tournament": evening.code, "room": room, "name": "P1", "to": "Host"}
        reply = asker.ask(kind, **usual | fields)
        assert (reply.get("code"), reply["message"][-1]) == (code, "."), (kind, fields)
    assert (evening.info(), stage.store.rows("SELECT * FROM tournaments, rooms")) == before


@pytest.mark.slow
@pytest.mark.parametrize("reconnects", [True, False])
def test_a_restless_entrant_has_the_others_told_seldom_but_truly(stage, reconnects):
    evening = Evening(stage, 60)
    restless, other = evening.guests[:2]
    stage.wait(60)
    other.seen.clear()
    for _ in range(120):
        if reconnects:
            restless.close()
            restless = evening.resume(restless)
            assert restless.all("tournament")
        else:
            evening.ask(restless, "leave_tournament")
            evening.ask(restless, "join_tournament")
        stage.wait(0.5)
    restless.close()
    stage.wait(4)
    pushes = other.all("tournament")
    assert len(pushes) < 40  # of 120 without a limit
    assert [row["name"] for row in pushes[-1]["standings"] if row.get("away")] == ["P0"]
