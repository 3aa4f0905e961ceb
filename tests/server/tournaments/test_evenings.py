"""Tournaments on the real referee, in virtual time."""

import pytest

from tests.helpers.clients import play

SHORT = {"game": "riffifi", "options": {"rounds": 1}}


class Evening:
    def __init__(self, stage, count, rounds=2, **fields):
        self.stage, self.host = stage, stage.guest("Host")
        self.code = self.host.ask("create_tournament", **SHORT, rounds=rounds, **fields)[
            "tournament"
        ]
        self.password = fields.get("password")
        self.guests = [self.enter(f"P{number}") for number in range(count)]

    def enter(self, name):
        guest = self.stage.guest(name)
        assert self.ask(guest, "join_tournament", password=self.password)["type"] == "tournament"
        return guest

    def ask(self, guest, kind, **fields):
        return guest.ask(kind, tournament=self.code, **fields)

    def do(self, kind, **fields):
        reply = self.ask(self.host, kind, **fields)
        assert reply["type"] == "ok", reply

    def info(self):
        return self.ask(self.host, "watch_tournament")

    def row(self, name):
        return next(row for row in self.info()["standings"] if row["name"] == name)

    def play(self, *more):
        """Plays every table to its end."""
        talkers = [g for g in (*self.guests, *more) if not g.closed and g.all("turn", "update")]
        play([*talkers, *self.stage.house_bots()])

    def restart(self):
        self.stage.restart()
        self.host, *self.guests = (
            self.stage.guest(guest.welcome["name"], token=guest.token)
            for guest in (self.host, *self.guests)
        )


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


def test_the_organiser_pauses_removes_and_has_bots_finish_and_every_game_counts(stage):
    evening = Evening(stage, 3, rounds=5, turn_ms=1000)
    evening.do("start_round")
    room = evening.info()["tables"][0]["room"]
    assert evening.guests[0].ask("pause", room=room)["code"] == "not_allowed"
    evening.do("pause_tournament")
    stage.wait(60)
    assert (evening.guests[0].push()["step"], evening.guests[0].all("room")[-1]["paused_by"]) == (
        0,
        "Host",
    )
    assert evening.host.all("tournament")[-1]["paused"] is True
    evening.do("remove_entrant", name="P0")
    assert evening.ask(evening.guests[0], "join_tournament")["code"] == "not_allowed"
    assert stage.guest("Sam").ask("join", room=room)["code"] == "room_full"
    evening.do("finish_tournament")
    evening.do("finish_game", room=room)
    play(stage.house_bots())
    info = evening.info()
    assert (info["state"], sum(row["points"] for row in info["standings"])) == ("ended", 180)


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


def test_a_screen_is_nobody_and_keeps_no_game_running(stage):
    code, guests = stage.table("riffifi", turn_ms=1000)
    screen = stage.guest("Ann", screen=True)
    screen.ask("watch", room=code)
    assert (guests[0].ask("who")["total"], "private" in screen.push()) == (3, False)
    assert screen.ask("join", room=code)["code"] == "not_allowed"
    for guest in guests:
        guest.close()
    stage.wait(60)
    assert screen.push()["step"] == 0


def test_the_host_hands_over_forgets_and_closes(stage):
    evening = Evening(stage, 3, password="sesame")
    zed = evening.enter("Zebedee")
    zed.ask("register")
    assert evening.ask(stage.guest("Sam"), "watch_tournament")["code"] == "bad_password"
    evening.do("start_round")
    evening.play(zed)
    assert "now organises" in stage.host("handover", f"{evening.code.lower()} P1")["text"]
    assert evening.ask(evening.host, "start_round")["code"] == "not_allowed"
    evening.host = evening.guests[1]
    evening.do("start_round")
    stage.host("forget", "Zebedee")
    assert not any(b"Zebedee" in path.read_bytes() for path in stage.data.iterdir())
    stage.host("close", evening.code)
    assert (evening.info()["state"], evening.row("(forgotten)")["games"]) == ("ended", 1)


def test_a_tournament_that_never_starts_expires_and_leaves_nothing(stage):
    evening = Evening(stage, 2)
    for guest in (evening.host, *evening.guests):
        guest.close()
    stage.wait(15 * 24 * 3600)
    assert (len(stage.app.players), stage.store.rows("SELECT * FROM tournaments")) == (0, [])
