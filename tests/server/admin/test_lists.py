"""The host's lists of members and rooms."""

from tests.helpers.clients import play, seat_all
from vabanque_protocol.limits import DAY, MEMBER_DAYS


def test_members_shows_what_gives_a_second_membership_away(stage):
    assert stage.host("members")["text"] == "There are no members."
    guests = stage.members("Ben", "Cy", "Di")
    seat_all(guests, "riffifi")
    play(guests)
    rating = guests[0].ask("get_player", name="Ben")["ratings"][0]["rating"]
    stage.guest("Any", "192.0.2.7", link=stage.host("link", "Ben")["text"].split()[-1]).close()
    stage.guest("abe", "192.0.2.7", program=True).ask("register")
    stage.wait(7200)
    assert stage.host("members")["text"].splitlines()[:2] == [
        "abe: program, registered 2 hours ago, no game yet, 1 device, registered from 192.0.2.7, "
        "on now from 192.0.2.7",
        f"Ben: registered 2 hours ago, riffifi {rating} after 1 game, 2 devices, "
        "last from 192.0.2.7",
    ]


def test_rooms_shows_who_holds_a_table_up_also_after_a_restart(stage):
    code, (ann, ben, _) = stage.table(password="sesame", rated=False)
    play([ann], 1)
    ben.ask("pause", room=code)
    assert stage.host("rooms")["text"] == (
        f"{code}: vabanque, playing, unrated, locked, paused by Ben; Ann, Ben, Cy; "
        "Ben to move for 0 seconds"
    )
    stage.restart()
    stage.wait(3 * 3600 + 5)
    assert stage.host("rooms")["text"] == (
        f"{code}: vabanque, nobody connected, unrated, locked; "
        "Ann (away), Ben (away), Cy (away); Ben to move for 3 hours"
    )


def test_many_members_expire_a_part_at_a_time(stage, monkeypatch):
    monkeypatch.setattr("vabanque_server.clients.members._EXPIRED_AT_ONCE", 2)
    stage.members("Ann", "Ben", "Cy")
    for _ in range(MEMBER_DAYS):
        stage.restart(after=DAY)
    assert "Members: 1" in stage.host("status")["text"]
    stage.wait(1)
    assert "Members: 0" in stage.host("status")["text"]
