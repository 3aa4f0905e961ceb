import pytest
import segno

from tests.helpers.clients import play, seat_all
from vabanque_protocol.limits import DAY


def test_a_members_name_is_theirs_through_absence_and_a_restart(stage):
    (fay,) = stage.members("Fay")
    assert fay.welcome["member"] is False
    fay.close()
    stage.restart()
    assert [stage.guest(name).welcome["name"] for name in ("FAY", "F\u0430y")] == [
        "FAY 2",
        "F\u0430y 3",
    ]
    welcome = stage.guest("Someone else", token=fay.token).welcome
    assert (welcome["name"], welcome["member"], welcome["renamed"]) == ("Fay", True, False)


def test_a_link_code_brings_a_second_device_to_the_same_seat_once(stage):
    code, (ann, *_) = stage.table("riffifi")
    assert ann.ask("link")["code"] == "not_allowed"
    ann.ask("register")
    link = ann.ask("link")["code"]
    assert stage.guest("", link=link).welcome["code"] == "bad_request"
    phone = stage.guest("Phone", link=f" {link.lower().replace('-', ' ')} ")
    assert (phone.welcome["name"], phone.welcome["rooms"]) == ("Ann", [code])
    assert (phone.push()["private"], ann.seen[-1]["code"]) == (ann.push()["private"], "replaced")
    assert stage.guest(link=link).welcome["code"] == "bad_token"
    stage.restart()
    assert phone.token != ann.token
    for token in (ann.token, phone.token):
        assert stage.guest(token=token).welcome["rooms"] == [code]


def test_a_link_code_comes_with_its_qr_code_if_asked(stage):
    (ann,) = stage.members("Ann")
    assert "qr" not in ann.ask("link")
    reply = ann.ask("link", qr_prefix="http://192.0.2.9:7531/#link=")
    wanted = segno.make_qr(f"http://192.0.2.9:7531/#link={reply['code']}", mask=2).matrix
    assert [bytearray(map(int, row)) for row in reply["qr"]] == list(wanted)
    for prefix in ("x" * 129, "é", 7):
        assert "`qr_prefix` must be" in ann.ask("link", qr_prefix=prefix)["message"]
    assert stage.guest(link=reply["code"]).welcome["name"] == "Ann"


def test_a_code_is_good_for_minutes_and_the_host_can_issue_one(stage):
    (ann,) = stage.members("Ann")
    old = ann.ask("link")
    stage.wait(old["ms_left"] / 1000 + 1)
    assert stage.guest(link=old["code"]).welcome["code"] == "bad_token"
    ann.close()
    assert stage.guest(link=stage.host("link", "ann")["text"].split()[-1]).welcome["member"]


@pytest.mark.parametrize("address", ["192.0.2.1", None])
def test_codes_fall_under_the_limit_on_guessing(stage, address):
    right = stage.members("Ann")[0].ask("link")["code"]
    tries = [stage.guest(address=address, link=code) for code in [*["BCDF-GHJK"] * 9, 5, right]]
    assert [t.welcome["code"] for t in tries] == ["bad_token"] * 10 + ["rate_limited"]
    stage.wait(1)
    assert stage.guest(address=address, link=right).welcome["member"]


def test_a_name_that_was_never_played_under_is_let_go(stage):
    ann, ben, idle = guests = stage.members("Ann", "Ben", "Idle")
    code = seat_all(guests, "vabanque")
    play(guests, 3)
    idle.ask("leave", room=code)
    play([ann, ben, *stage.house_bots()])
    for guest in guests:
        guest.close()
    for _ in range(31):
        stage.wait(DAY)
    assert [stage.guest(name).welcome["name"] for name in ("Ann", "Idle")] == ["Ann 2", "Idle"]
    rows = stage.guest().ask("standings", game="vabanque")["rows"]
    assert sorted(row["name"] for row in rows) == ["Ann", "Ben"]


def test_a_member_with_a_strategys_name_does_not_hide_the_strategy(stage):
    guest = stage.guest("steady")
    assert guest.ask("get_player", name="Steady")["bot"] is True
    guest.ask("register")
    assert stage.guest("steady (bot)").welcome["name"] == "steady (bot) 2"
    pages = [guest.ask("get_player", name=name) for name in ("steady", "Steady (bot)")]
    assert [(page["name"], page["member"], page.get("bot")) for page in pages] == [
        ("steady", True, None),
        ("steady", False, True),
    ]
