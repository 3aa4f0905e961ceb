"""Replays of ended games, and of saved records that a client uploads."""

import json

import pytest

import vabanque
from tests.helpers.advice import random_record, upload
from tests.helpers.clients import PUSHES, play
from tests.helpers.processes import SAMPLES
from vabanque_protocol import limits
from vabanque_protocol.limits import Quota
from vabanque_protocol.validation import unstructure
from vabanque_protocol.wire.framing import frame
from vabanque_protocol.wire.replay import replay_of


def whole_replay(guest, **fields):
    replay = guest.ask("get_replay", **fields)
    while len(replay["steps"]) < replay["total"]:
        page = guest.ask("get_replay", start=len(replay["steps"]), **fields)
        assert len(frame(page)) < limits.SERVER_FRAME_BYTES / 8
        replay["steps"] += page["steps"]
    return replay


@pytest.mark.parametrize("game", ["vabanque", "riffifi"])
def test_a_replay_shows_each_step_as_every_seat_saw_it(stage, game):
    code, guests = stage.table(game, turn_ms=1000)
    stage.wait(1.1)
    over = play(guests)
    replay = whole_replay(stage.guest("Di"), room=code)
    steps = replay["steps"]
    for seat, guest in enumerate(guests):
        for step, push in zip(steps, guest.all(*PUSHES), strict=True):
            assert all(step[key] == push[key] for key in ("step", "view", "events"))
            assert step["to_move"] == push.get("to_move", [])
            assert push is guest.push() or step["private"][seat] == push["private"]
    record = guests[0].ask("get_record", room=code)["record"]
    assert [step.get("move") for step in steps] == [*(m["move"] for m in record["moves"]), None]
    assert [step["step"] for step in steps if step.get("timeout")] == [0]
    assert (replay["room"], replay["names"]) == (code, ["Ann", "Ben", "Cy"])
    assert (replay["scores"], replay["winners"]) == (over["scores"], over["winners"])
    for start in (-1, len(steps)):
        assert "`start` must be" in guests[0].ask("get_replay", room=code, start=start)["message"]


def test_the_longest_game_is_uploaded_and_replayed(stage):
    ann, record = stage.guest(), random_record(players=5, rounds=20)
    assert upload(ann, json.dumps(unstructure(record), indent=2))["type"] == "ok"
    assert whole_replay(ann)["steps"] == unstructure(replay_of(record))["steps"]


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("record-*.json")), ids=lambda path: path.name)
def test_each_version_of_a_record_opens_as_windows_saves_it(stage, path):
    ann, text = stage.guest(), path.read_text()
    assert upload(ann, "\ufeff" + text.replace("\n", "\r\n"))["type"] == "ok"
    replay, record = whole_replay(ann), vabanque.load_record(text)
    views = [record.position(step).view for step in range(len(record.moves) + 1)]
    assert [step["view"] for step in replay["steps"]] == views
    assert (replay["winners"], "room" in replay) == (record.winners, False)
    assert replay.get("forfeits") == json.loads(text).get("forfeits")


def changed(game="riffifi", **fields):
    return json.dumps(unstructure(random_record(game, moves=3)) | fields)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Dear diary", "it is not JSON"),
        ("[" * 100_000, "it is not JSON"),
        ("{}", "it is not a game record"),
        (changed(version=9), "a newer release wrote it"),
        (changed(scores=[1, 2, 3]), "`scores` does not fit"),
        (changed(moves=[{"seat": 0, "move": {}}]), "damaged at move 1"),
        (changed("vabanque", deals=[10**30]), "`deals`"),
        (changed("vabanque", deals=["\ud800"]), "`deals`"),
        (changed("vabanque", deals=[[]] * 40_000), "`deals`"),
        (changed() + " " * limits.RECORD_BYTES, "over 256 KiB"),
    ],
    ids=range(10),
)
def test_a_bad_record_gets_its_cause_and_is_dropped(stage, text, cause):
    ann = stage.guest()
    upload(ann, changed())
    error = upload(ann, text)
    assert (error["code"], error["message"][:24]) == ("bad_request", "This cannot be replayed:")
    assert cause in error["message"]
    assert "sent no `replay_record`" in ann.ask("get_replay")["message"]


def test_a_records_names_are_made_safe(stage):
    ann = stage.guest()
    upload(ann, changed(names=["\x1b[2J", "\ud800", "n" * 5000]))
    assert ann.ask("get_replay")["names"] == ["?[2J", "?", "n" * 64]


def test_pieces_come_in_order_and_belong_to_one_connection(stage):
    ann, ben, text = stage.guest(), stage.guest("Ben"), changed()
    ann.ask("replay_record", text=text[:9], more=True)
    assert "must be 1" in ann.ask("replay_record", text=text[9:], piece=2)["message"]
    assert "must be 0" in ben.ask("replay_record", text=text[9:], piece=1)["message"]
    assert ann.ask("get_replay")["code"] == "bad_request"
    assert ann.ask("replay_record", text=text[9:], piece=1)["type"] == "ok"
    assert "must be 0" in ann.ask("replay_record", text="", piece=2)["message"]
    assert ann.ask("get_replay")["total"] == 4
    assert ben.ask("get_replay")["code"] == ben.ask("review", seat=0)["code"] == "bad_request"


def test_open_records_are_limited_until_their_connections_close(new_stage, monkeypatch):
    monkeypatch.setattr(limits, "UPLOADS", Quota(2, 1))
    stage = new_stage()
    guests = [stage.guest(address=f"10.0.0.{number}") for number in (1, 1, 2, 3)]
    codes = [upload(guest, changed()).get("code") for guest in [*guests, guests[0]]]
    assert codes == [None, "rate_limited", None, "rate_limited", None]
    guests[0].close()
    stage.wait(1)
    assert upload(guests[1], changed())["type"] == "ok"
