"""What an organiser and the host can do to a tournament, and what they cannot."""

from tests.helpers.clients import play
from tests.server.tournaments.evening import Evening, turn_of


def seat_of(guest):
    return next(message["seat"] for message in guest.seen if message["type"] == "joined")


def test_a_lost_phone_gets_its_seat_and_points_back(stage):
    evening = Evening(stage, 4, rounds=3)
    evening.do("start_round")
    evening.play()
    earned = evening.row("P0")["points"]
    evening.do("start_round")
    hand = evening.guests[0].push()["private"]
    again = evening.enter("P0")
    assert evening.ask(evening.host, "give_place", name="P0", to="P0 2")["code"] == "not_allowed"
    evening.guests[0].close()
    evening.do("give_place", name="P0", to="P0 2")
    assert (again.push()["private"], evening.row("P0 2")["points"]) == (hand, earned)
    evening.play(again)
    assert (len(evening.info()["standings"]), evening.row("P0 2")["games"]) == (4, 2)


def test_whoever_still_has_their_token_takes_their_place_back(stage):
    evening = Evening(stage, 3)
    evening.do("start_round")
    rival, hand = evening.guests[0], evening.guests[0].push()["private"]
    rival.close()
    friends = [stage.guest(name) for name in ("Pal", "Chum")]
    evening.do("give_place", name="P0", to="Pal")
    friends[0].close()
    evening.do("give_place", name="Pal", to="Chum")
    assert friends[1].all("tournament", "joined") == []  # which it never asked for
    assert friends[1].ask("join", room=evening.room())["seat"] == seat_of(rival)
    evening.restart()
    evening.ask(evening.guests[0], "join_tournament")
    assert evening.guests[0].push()["private"] == hand
    assert {row["name"] for row in evening.info()["standings"]} == {"P0", "P1", "P2"}


def test_no_member_is_handed_a_rated_game(stage):
    evening = Evening(stage, 3)
    (member,) = stage.members("Mia")
    for guest in evening.guests:
        guest.ask("register")
    evening.do("start_round")
    evening.guests[0].close()
    evening.do("give_place", name="P0", to="Mia")
    assert member.ask("join", room=evening.room())["type"] == "joined"
    evening.play(member)
    ratings = member.ask("get_result", room=evening.room())["result"]["ratings"]
    assert {"P1", "P2"} <= {rating["name"] for rating in ratings} <= {"P0", "P1", "P2"}
    assert (evening.row("Mia")["games"], evening.row("Mia")["out"]) == (1, True)


def test_a_freed_seat_stays_its_entrants_and_no_entrant_is_kicked(stage):
    evening = Evening(stage, 3)
    evening.do("start_round")
    room, seat = evening.room(), seat_of(evening.guests[0])
    assert evening.host.ask("kick", room=room, name="P0")["code"] == "not_allowed"
    evening.guests[0].close()
    for _ in range(2):  # in any other room, the second would free it for everyone
        assert evening.host.ask("free_seat", room=room, seat=seat)["type"] == "ok"
    assert stage.guest("Sam").ask("join", room=room)["code"] == "room_full"
    assert evening.host.ask("kick", room=room, name="Sam")["type"] == "ok"
    assert evening.resume(evening.guests[0]).push()["seat"] == seat


def test_an_organiser_who_plays_has_bots_finish_only_what_another_holds_up(stage):
    evening = Evening(stage, 2)
    evening.ask(evening.host, "join_tournament")
    evening.do("start_round")
    room = evening.room()
    evening.play()
    stage.wait(121)
    assert evening.host.ask("finish_game", room=room)["code"] == "not_allowed"
    evening.host.move(turn_of(evening.host))
    assert evening.host.ask("finish_game", room=room)["code"] == "not_allowed"
    stage.wait(121)
    assert evening.host.ask("finish_game", room=room)["type"] == "ok"
    play(stage.house_bots())
    assert sum(row["points"] for row in evening.info()["standings"]) == 180
    evening.do("leave_tournament")
    evening.do("start_round")
    assert "Host" not in evening.seated()[0]


def test_the_organiser_pauses_removes_and_has_bots_finish_and_every_game_counts(stage):
    evening = Evening(stage, 4, rounds=5, turn_ms=1000)
    evening.do("remove_entrant", name="P3")
    evening.do("start_round")
    room, first = evening.room(), evening.guests[0]
    assert first.ask("pause", room=room)["code"] == "not_allowed"
    evening.do("pause_tournament")
    stage.wait(60)
    assert (first.push()["step"], first.all("room")[-1]["paused_by"]) == (0, "Host")
    assert evening.host.all("tournament")[-1]["paused"] is True
    evening.do("remove_entrant", name="P0")
    for removed in (first, evening.guests[3]):
        assert evening.ask(removed, "join_tournament")["code"] == "not_allowed"
    evening.do("finish_tournament")
    evening.do("finish_game", room=room)
    play(stage.house_bots())
    info = evening.info()
    assert (info["state"], sum(row["points"] for row in info["standings"])) == ("ended", 180)
    assert {row["name"] for row in info["standings"] if "out" in row} == {"P0", "P3"}


def test_a_banned_entrant_sits_out_and_the_game_goes_on(stage):
    evening = Evening(stage, 4)
    evening.do("start_round")
    stage.host("ban", "P0")
    evening.play()
    evening.do("start_round")
    assert sorted(*evening.seated()) == ["P1", "P2", "P3"]


def test_a_forgotten_organisers_tournament_is_handed_over_and_closed(stage):
    evening = Evening(stage, 3, rounds=3)
    evening.host.ask("register")
    evening.ask(evening.host, "join_tournament")
    evening.do("start_round")
    stage.host("forget", "Host")
    assert "organised by" in stage.host("tournaments")["text"]
    assert "Host" not in stage.host("tournaments")["text"]
    assert "now organises" in stage.host("handover", f"{evening.code.lower()} P1")["text"]
    evening.host = evening.guests[1]
    assert evening.host.ask("pause", room=evening.room(), on=False)["type"] == "ok"
    evening.play()
    evening.do("start_round")
    stage.host("close", evening.code)
    assert (evening.info()["state"], evening.row("(forgotten)")["games"]) == ("ended", 1)
    assert (evening.row("P0")["games"], evening.guests[0].push()["reason"]) == (1, "abandoned")


def test_forget_reaches_ended_and_unfinished_tournaments(stage):
    ended, unfinished = Evening(stage, 2, rounds=1), Evening(stage, 0)
    zed = ended.enter("Zebedee")
    zed.ask("register")
    identity = zed.player_id
    unfinished.ask(zed, "join_tournament")
    ended.do("start_round")
    ended.play(zed)
    stage.host("forget", "Zebedee")
    for secret in (b"Zebedee", identity.encode()):
        rows = str(stage.store.rows("SELECT * FROM tournaments")).encode()
        assert secret not in rows
    assert not any(b"Zebedee" in path.read_bytes() for path in stage.data.iterdir())
    assert (ended.row("(forgotten)")["games"], unfinished.row("(forgotten)")["out"]) == (1, True)
