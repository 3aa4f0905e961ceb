"""Who gets a hint or a review, and in what order. The test takes the child process's place."""

import msgpack
import pytest

from tests.helpers.advice import against_bots, random_record, upload
from tests.helpers.clients import play, seat_all
from vabanque_protocol import limits
from vabanque_protocol.limits import Quota
from vabanque_protocol.wire.framing import frame
from vabanque_server.advice.adviser import Report


def orders(stage):
    """What the child is now told: each task by its kind."""
    due = stage.app.adviser.take_orders()
    return {order["kind"]: msgpack.unpackb(order.get("task", b"\x80")) for order in due}


def report(stage, kind, **fields):
    stage.app.adviser.receive(Report(kind, **fields))
    stage.flush()


def finish(stage, kind="review"):
    report(stage, kind, push=frame({"type": kind}))


def unasked_errors(guest):
    guest.stage.flush()
    return [error for error in guest.all("error") if "id" not in error]


@pytest.fixture
def ended(stage):
    code, guests = stage.table("riffifi", 5, options={"rounds": 1})
    play(guests)
    return code


def test_a_hint_is_worked_out_from_what_the_seat_was_sent(stage):
    ann = stage.guest()
    code = against_bots(ann, "riffifi")
    play([ann, *stage.house_bots()], moves=6)
    turn = ann.push()
    assert ann.ask("hint", room=code, step=6)["type"] == "ok"
    task = orders(stage)["hint"]
    events = [event for push in ann.all("turn", "update") for event in push["events"]]
    assert msgpack.unpackb(task.pop("turn")[4:]) == turn | {"events": events}
    assert task.keys() == {"players", "options", "names"}


def test_a_hint_is_only_for_ones_own_turn(stage):
    ann, ben = stage.guest(), stage.guest("Ben")
    code = against_bots(ann)
    ben.ask("watch", room=code)
    assert ben.ask("hint", room=code, step=0)["code"] == "not_allowed"
    assert ann.ask("hint", room=code, step=1)["code"] == "stale_step"
    ann.move(ann.push())
    assert ann.ask("hint", room=code, step=0)["code"] == "stale_step"
    assert ann.ask("hint", room=code, step=1)["code"] == "not_your_turn"
    over = play([ann, *stage.house_bots()])
    assert ann.ask("hint", room=code, step=over["step"])["code"] == "stale_step"
    bots_alone = against_bots(ben, sit=False)
    assert ben.ask("hint", room=bots_alone, step=0)["code"] == "not_allowed"
    ben.ask("add_bot", room=bots_alone)
    assert ben.ask("hint", room=bots_alone, step=0)["code"] == "not_seated"
    assert orders(stage) == {}


def test_a_rated_game_has_no_hints(stage):
    ann = stage.guest()
    assert ann.ask("hint", room=against_bots(ann, rated=True), step=0)["code"] == "not_allowed"


@pytest.mark.parametrize("ben", ["stays", "has a stand-in", "leaves", "is freed", "is kicked"])
@pytest.mark.parametrize("restart", [False, True])
def test_a_game_that_has_had_another_person_has_no_hints(stage, ben, restart):
    ann, other = stage.guest(), stage.guest("Ben")
    code = ann.ask("create", game="vabanque", players=3, rated=False)["room"]
    other.ask("join", room=code)
    ann.ask("add_bot", room=code)
    if ben == "leaves":
        other.ask("leave", room=code)
    elif ben == "is kicked":
        ann.ask("kick", room=code, name="Ben")
    elif ben != "stays":
        other.close()
        stage.wait(40)
        if ben == "is freed":
            assert ann.ask("free_seat", room=code, seat=1)["type"] == "ok"
    assert ("bot" in ann.all("room")[-1]["seats"][1]) == (ben != "stays")
    if restart:
        stage.restart()
        ann = stage.guest(token=ann.token)
    assert ann.ask("hint", room=code, step=0)["code"] == "not_allowed"


def test_whoever_takes_over_a_persons_seat_gets_no_hints(stage):
    ann, ben = stage.guest(), stage.guest("Ben")
    code = against_bots(ben, sit=False)
    seat = ann.ask("join", room=code)["seat"]
    play([ann, *stage.house_bots()], moves=2)
    assert ann.ask("hint", room=code, step=2)["type"] == "ok"
    ann.close()
    ben.ask("free_seat", room=code, seat=seat)
    assert ben.ask("join", room=code)["seat"] == seat
    assert ben.ask("hint", room=code, step=2)["code"] == "not_allowed"


@pytest.mark.parametrize("kind", ["review", "get_replay"])
def test_an_ended_game_is_guarded_as_its_record_is(stage, kind):
    guests, di = [stage.guest(name) for name in ("Ann", "Ben", "Cy")], stage.guest("Di")
    code = seat_all(guests, "riffifi", options={"rounds": 1}, password="sesame")
    assert guests[0].ask(kind, room=code, seat=0)["code"] == "not_finished"
    play(guests)
    assert di.ask(kind, room=code, seat=0)["code"] == "bad_password"
    assert di.ask(kind, room=code, seat=0, password="wrong")["code"] == "bad_password"
    assert di.ask(kind, room="ZZZZZ", seat=0)["code"] == "no_such_room"
    assert orders(stage) == {}
    assert guests[1].ask(kind, room=code, seat=0)["type"] != "error"
    stage.restart()
    di = stage.guest("Di")
    assert di.ask(kind, room=code.lower(), seat=0, password="sesame")["type"] != "error"


@pytest.mark.parametrize("seat", [-1, 5])
def test_a_seat_out_of_range_gets_a_sentence(stage, ended, seat):
    reply = stage.guest().ask("review", room=ended, seat=seat)
    assert reply["message"] == f"`seat` must be an integer from 0 to 4, but it is {seat}."


def test_addresses_take_turns_and_so_do_their_connections(stage, ended):
    greedy, neighbour = stage.guest(address="10.0.0.1"), stage.guest(address="10.0.0.1")
    stranger = stage.guest(address="10.0.0.2")
    for seat, guest in enumerate([greedy, greedy, greedy, neighbour, stranger]):
        guest.ask("review", room=ended, seat=seat)
    served = [orders(stage)["review"]["seat"]]
    stage.wait(1)
    told = [m for guest in (greedy, neighbour, stranger) for m in guest.all("review_progress")]
    places = {push["seat"]: push["place"] for push in told}
    for _ in range(4):
        finish(stage)
        served.append(orders(stage)["review"]["seat"])
    assert served == [0, 4, 3, 1, 2]
    assert [places[seat] for seat in served] == [0, 1, 2, 3, 4]


def test_leaving_before_the_end_does_not_keep_an_address_first(stage, ended):
    quitter, neighbour = stage.guest(address="10.0.0.1"), stage.guest(address="10.0.0.1")
    for seat, guest in enumerate([quitter, neighbour, stage.guest(address="10.0.0.2")]):
        guest.ask("review", room=ended, seat=seat)
    orders(stage)
    quitter.close()
    stage.wait(1)
    assert (orders(stage), orders(stage)) == ({"cancel": {}}, {})
    report(stage, "review", failed=True)
    assert orders(stage)["review"]["seat"] == 2


def test_a_hint_is_ordered_while_a_review_runs(stage, ended):
    ann = stage.guest()
    for seat in range(2):
        ann.ask("review", room=ended, seat=seat)
    assert orders(stage).keys() == {"review"}
    ann.ask("hint", room=against_bots(ann), step=0)
    assert orders(stage).keys() == {"hint"}


def test_identical_requests_share_a_job_and_then_the_cache(stage, ended):
    ann, ben, cy, gone = (stage.guest() for _ in range(4))
    gone.ask("review", room=ended, seat=2)
    for guest in (gone, ann, ann, ben):
        guest.ask("review", room=ended, seat=1)
    gone.close()
    assert orders(stage)["review"]["seat"] == 1
    report(stage, "review", done=3, total=7)
    progress = {"room": ended, "seat": 1, "done": 3, "total": 7, "place": 0}
    assert ann.all("review_progress") == [{"type": "review_progress", **progress}]
    finish(stage)
    assert cy.ask("review", room=ended, seat=1)["type"] == "ok"
    assert [len(guest.all("review")) for guest in (ann, ben, cy)] == [2, 1, 1]
    assert orders(stage) == {}


def test_the_cache_is_bounded(stage, ended, monkeypatch):
    monkeypatch.setattr("vabanque_server.advice.job_queue._CACHED", 2)
    ann, worked_out = stage.guest(), []
    for seat in (0, 1, 0, 2, 0, 1):
        ann.ask("review", room=ended, seat=seat)
        worked_out += [task["seat"] for task in orders(stage).values()]
        finish(stage)
    assert worked_out == [0, 1, 2, 1]


def test_forget_clears_the_cache_and_keeps_running_jobs_out_of_it(new_stage):
    stage = new_stage(host_key="key")
    ann, _ = stage.members("Ann", "Ben")
    upload(ann, random_record(rounds=1).dumps())
    ann.ask("review", seat=0)
    orders(stage)
    finish(stage)
    ann.ask("review", seat=1)
    orders(stage)
    assert "is forgotten" in stage.host("forget", "Ben")["text"]
    finish(stage)
    for seat in (0, 1):
        ann.ask("review", seat=seat)
        assert orders(stage)["review"]["seat"] == seat
        finish(stage)


def test_the_queue_is_bounded_and_a_full_one_leaves_room_for_hints(new_stage, monkeypatch):
    monkeypatch.setattr(limits, "ADVICE_WAITING", Quota(30, 20))
    stage = new_stage()
    code, players = stage.table("riffifi", options={"rounds": 1})
    play(players)
    guests = [stage.guest(address=f"10.0.0.{number}") for number in (1, 1, 2)]
    replies = [[guest.ask("review", room=code, seat=0) for _ in range(17)] for guest in guests]
    assert [sum(reply["type"] == "ok" for reply in own) for own in replies] == [16, 4, 10]
    assert {own[-1]["code"] for own in replies} == {"rate_limited"}
    assert guests[0].ask("hint", room=against_bots(guests[0]), step=0)["type"] == "ok"
    guests[0].close()
    stage.wait(1)
    assert guests[1].ask("review", room=code, seat=0)["type"] == "ok"


@pytest.mark.parametrize("at_fault", ["hint", "review"])
def test_only_the_job_that_stops_the_child_twice_is_given_up(stage, ended, at_fault):
    ann = stage.guest()
    code = against_bots(ann)
    ann.ask("review", room=ended, seat=3)
    ann.ask("hint", room=code, step=0)
    for _ in range(2):
        assert (orders(stage).keys(), unasked_errors(ann)) == ({"hint", "review"}, [])
        report(stage, at_fault)
        stage.app.adviser.child_failed()
    (error,) = unasked_errors(ann)
    about = {"room": code, "step": 0} if at_fault == "hint" else {"room": ended, "seat": 3}
    assert error == {
        "type": "error",
        "code": "internal_error",
        "message": error["message"],
        **about,
    }
    assert orders(stage).keys() == {"hint", "review"} - {at_fault}


def test_a_child_that_cannot_start_leaves_nobody_waiting(stage, ended):
    ann = stage.guest()
    ann.ask("review", room=ended, seat=0)
    for _ in range(2):
        stage.app.adviser.child_failed()
    assert [error["room"] for error in unasked_errors(ann)] == [ended]


def test_another_record_ends_the_reviews_of_the_last(stage, ended):
    ann = stage.guest()
    upload(ann, random_record(rounds=1).dumps())
    ann.ask("review", seat=1)
    ann.ask("review", room=ended, seat=2)
    upload(ann, random_record(rounds=1, seed=1).dumps())
    assert [(error.get("room"), error["seat"]) for error in unasked_errors(ann)] == [(None, 1)]
    assert orders(stage)["review"]["room"] == ended
