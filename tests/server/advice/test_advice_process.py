"""Hints and reviews through a real server and its child process."""

import json
import os
import signal

import attrs
import pytest

import vabanque
from tests.helpers.advice import against_bots, random_record, upload
from tests.helpers.processes import ends, linux_only, server_thread
from vabanque_server.advice_process import AdviceProcess

SHORT = random_record(moves=7, rounds=1).dumps()


@pytest.fixture
def patch_child(tmp_path, monkeypatch):
    """Has each advice process run some code first, in which `api` is the reviews' module."""

    def patch(code):
        (tmp_path / "sitecustomize.py").write_text(
            "import os, sys, time\n"
            'if "vabanque_client.review.process" in sys.orig_argv:\n'
            "    from vabanque_client.review import api\n"
            + "".join(f"    {line}\n" for line in code.splitlines())
        )
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    return patch


def on_the_wire(name, value):
    units = 10 if name == "points" else 10_000
    return pytest.approx(units * value, abs=1) if type(value) is float else value


@pytest.mark.slow
def test_a_hint_and_a_review_are_those_of_the_public_api(server, connect):
    ann = connect(server.port).hello()
    code = against_bots(ann, "riffifi", options={"rounds": 1})
    while (turn := ann.expect("turn"))["step"] < 30:
        ann.move(turn)
    assert ann.ask("hint", room=code, step=turn["step"])["type"] == "ok"
    hinted = ann.expect("hint", "error")
    ann.move(turn)
    ann.play_to_the_end()
    record = vabanque.load_record(json.dumps(ann.ask("get_record", room=code)["record"]))
    own = vabanque.hint(record.turn(turn["step"]), record.names)
    assert (hinted["move"], hinted["fine"], hinted["text"]) == (own.move, own.fine, own.text)
    assert (hinted["room"], hinted["step"]) == (code, turn["step"])
    assert hinted["chance"] == round(10_000 * own.chance)

    assert ann.ask("review", room=code, seat=1)["type"] == "ok"
    expected, review = vabanque.review(record, 1), ann.expect("review", "error")
    assert (review["room"], review["seat"], review["start"]) == (code, 1, 3333)
    assert (review["result"], review["summary"]) == (
        round(10_000 * expected.result),
        expected.summary,
    )
    assert review["worst"][:3] == [move.step for move in expected.worst()]
    assert review["moves"] == [
        {name: on_the_wire(name, value) for name, value in attrs.asdict(move).items()}
        for move in expected.moves
    ]
    progress = [(m["done"], m["total"]) for m in ann.all("review_progress") if m["total"]]
    assert progress == [(done + 1, len(expected.moves)) for done in range(len(expected.moves))]


ENDLESS_FOR_SEAT_0 = """
def review(record, seat, names, progress):
    while seat == 0:
        progress(1, 2)
        time.sleep(0.01)
    return api.Review(seat=seat, moves=[], start=0.5, result=1.0)
api.review_with_progress = review
"""


def test_a_hint_passes_a_review_and_a_review_stops_when_its_client_goes(
    tmp_path, connect, patch_child
):
    patch_child(ENDLESS_FOR_SEAT_0)
    with server_thread(tmp_path / "data") as port:
        ann, ben = connect(port).hello(), connect(port).hello("Ben")
        for seat, peer in enumerate([ann, ben]):
            upload(peer, SHORT)
            peer.ask("review", seat=seat)
        ann.until(lambda message: message.get("done"))
        ben.ask("hint", room=against_bots(ben), step=0)
        assert ben.expect("hint", "review", "error")["type"] == "hint"
        ann.close()
        assert ben.expect("review", "error")["result"] == 10_000


@linux_only
def test_the_child_starts_on_first_need_is_replaced_and_dies_with_the_server(server, connect):
    ann = connect(server.port).hello()
    upload(ann, SHORT)
    ann.ask("get_replay")
    assert server.children() == []
    ann.ask("review", seat=0)
    ann.until(lambda message: message["type"] == "review_progress" and message["place"] == 0)
    (first,) = server.children()
    os.kill(first, signal.SIGKILL)
    review = ann.expect("review", "error")
    assert ([move["step"] for move in review["moves"]], "room" in review) == ([0, 3, 6], False)
    (second,) = server.children()
    assert second != first
    assert os.getpriority(os.PRIO_PROCESS, second) > os.getpriority(os.PRIO_PROCESS, 0)
    upload(ann, random_record(rounds=20).dumps())
    ann.ask("review", seat=0)
    ann.until(lambda message: message.get("done"))
    server.kill()
    assert ends(second)


FAULTY_FOR_SEAT_0 = """
def review(record, seat, names, progress):
    if seat == 0:
        {fault}
    return api.Review(seat=seat, moves=[], start=0.5, result=1.0)
api.review_with_progress = review
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "logged"),
    [
        ("os._exit(3)", ["stopped with status 3"] * 2),
        pytest.param("time.sleep(1000)", ["hung, and was killed"] * 2, marks=pytest.mark.slow),
        ("os.write(1, b'oops'); time.sleep(9)", ["wrote something unreadable, and was killed"] * 2),
        ("raise KeyError", []),
    ],
    ids=["dies", "hangs", "prints", "raises"],
)
def test_a_job_that_fails_gets_an_error_and_the_next_is_served(
    tmp_path, connect, patch_child, monkeypatch, caplog, fault, logged
):
    patch_child(FAULTY_FOR_SEAT_0.format(fault=fault))
    if "1000" in fault:
        monkeypatch.setattr(AdviceProcess, "silence", 3)
    with server_thread(tmp_path / "data") as port:
        ann = connect(port).hello()
        upload(ann, SHORT)
        for seat in (0, 1):
            ann.send(type="review", seat=seat)
        error, review = ann.expect("review", "error"), ann.expect("review", "error")
    assert (error["code"], error["seat"], review["type"]) == ("internal_error", 0, "review")
    assert caplog.messages == [f"The advice process {end}. Starting it again." for end in logged]


def test_a_game_without_an_expert_gets_a_sentence(tmp_path, connect, patch_child):
    patch_child("from vabanque_client.bots import strategies\nstrategies._BY_GAME.clear()")
    with server_thread(tmp_path / "data") as port:
        ann = connect(port).hello()
        code = against_bots(ann)
        upload(ann, SHORT)
        ann.send(type="hint", room=code, step=0)
        ann.send(type="review", seat=0)
        errors = [ann.expect("error") for _ in range(2)]
    assert {error.get("room") for error in errors} == {code, None}
    assert all("has no expert" in error["message"] for error in errors)
