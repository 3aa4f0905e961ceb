"""Neither a guesser nor silent sockets keep others out, and accents never do."""

import unicodedata
from random import Random
from types import SimpleNamespace

import pytest

from tests.helpers.processes import run
from vabanque_server.referee import admission, passwords
from vabanque_server.referee.newcomers import Newcomers

SCHOOL = "192.0.2.7"
FORMS = [unicodedata.normalize(form, "crème brûlée") for form in ("NFC", "NFD")]
MIXED = "cre\u0300me br\u00fbl\u00e9e"


def locked_room(creator, password):
    return creator.ask("create", game="vabanque", players=3, password=password)["room"]


def outcome(reply):
    return reply.get("code", reply["type"])


def test_a_guesser_at_a_room_keeps_no_classmate_out(new_stage):
    stage = new_stage(password="sesame")

    def pupil(**fields):
        return stage.guest(address=SCHOOL, password="sesame", **fields)

    ann, sam = pupil(), pupil()
    code, other = locked_room(ann, "mellon"), locked_room(ann, "friend")
    tries = [outcome(sam.ask("watch", room=code, password="no")) for _ in range(12)]
    assert tries == ["bad_password"] * 10 + ["rate_limited"] * 2
    assert outcome(sam.ask("watch", room=code, password="mellon")) == "rate_limited"
    for _ in range(39):
        ben = pupil(token=pupil().token)
        assert outcome(ben.ask("watch", room=code, password="mellon")) == "joined"
    cy = pupil()
    tries = [outcome(cy.ask("watch", room=code, password=word)) for word in ("melon", "mellon")]
    assert tries == ["bad_password", "joined"]
    assert outcome(sam.ask("watch", room=other, password="friend")) == "joined"
    ann.ask("register")
    assert pupil(link=ann.ask("link")["code"]).welcome["type"] == "welcome"


def test_new_tokens_and_connections_at_most_double_the_guesses(stage):
    code = locked_room(stage.guest(), "mellon")
    judged = 0
    for _ in range(10):
        for _ in range(15):
            sam = stage.guest(address=SCHOOL)
            tries = [outcome(sam.ask("watch", room=code, password="no")) for _ in range(12)]
            judged += tries.count("bad_password")
        stage.wait(1)
    assert 19 <= judged <= 2 * 19


def test_guesses_at_the_server_keep_out_no_resume_or_house_bot(new_stage):
    stage = new_stage(password="sesame")
    ann, sam = (stage.guest(address=SCHOOL, password="sesame") for _ in range(2))
    code = ann.ask("create", game="vabanque", players=3)["room"]
    for _ in range(2):
        ann.ask("add_bot", room=code)
    for token in ("", "made up", sam.token):
        tries = [stage.guest(address=SCHOOL, token=token, password="no") for _ in range(11)]
        assert outcome(tries[-1].welcome) == "rate_limited"
    for token in (ann.token, *stage.app.house_bots.tokens):
        assert stage.guest(address=SCHOOL, token=token, password="sesame").token == token


@pytest.mark.parametrize("chosen", [*FORMS, MIXED])
def test_accents_open_in_any_form(new_stage, chosen):
    stage = new_stage(password=chosen)
    code = locked_room(stage.guest(password=chosen), chosen)
    for typed in [*FORMS, MIXED]:
        assert (
            outcome(stage.guest(password=typed).ask("watch", room=code, password=typed)) == "joined"
        )
    assert outcome(stage.guest(password="creme brulee").welcome) == "bad_password"


@pytest.mark.parametrize(
    ("stored", "typed"), [FORMS, FORMS[::-1], (FORMS[1], MIXED), (MIXED, MIXED)]
)
def test_a_lock_that_was_stored_as_it_was_sent_opens(stage, monkeypatch, stored, typed):
    with monkeypatch.context() as released:
        released.setattr(passwords, "composed", lambda password: password)
        code, _ = stage.table(password=stored)
    stage.restart()
    wes = stage.guest("Wes")
    tries = [outcome(wes.ask("watch", room=code, password=word)) for word in ("crème", typed)]
    assert tries == ["bad_password", "joined"]


@pytest.mark.parametrize(
    "limit", [{"connections": 3}, {"connections_per_address": 3}, {"sockets": 9}], ids=str
)
def test_silent_sockets_make_way_oldest_first(new_stage, monkeypatch, limit):
    monkeypatch.setattr(admission, "NEWCOMERS", 6)
    stage = new_stage(**limit)
    ann, slow = stage.guest(address=SCHOOL), stage.connect("192.0.2.8")
    code = ann.ask("create", game="vabanque", players=3)["room"]
    for _ in range(2):
        ann.ask("add_bot", room=code)
    closed = [client.hung_up for client in [stage.connect(SCHOOL) for _ in range(30)]]
    assert closed == sorted(closed, reverse=True)
    assert 3 <= closed.count(False) <= 9
    assert not ann.hung_up
    for token in (ann.token, *stage.app.house_bots.tokens, stage.settings.host_key):
        assert stage.guest(address=SCHOOL, token=token).token == token
    assert slow.hello().token


def test_a_resume_needs_no_space_at_its_address(new_stage):
    stage = new_stage(connections_per_address=1)
    ann, ben = stage.guest(address=SCHOOL), stage.guest(address="192.0.2.8")
    assert stage.guest(address=SCHOOL, token=ann.token).token == ann.token
    assert outcome(stage.guest(address=SCHOOL, token=ben.token).welcome) == "server_full"


def test_the_oldest_of_the_busiest_address_goes_first():
    class Socket(SimpleNamespace):
        __hash__, __eq__ = object.__hash__, object.__eq__

    rng, newcomers, waiting = Random(1), Newcomers(), []
    for _ in range(2000):
        if waiting and rng.random() < 0.5:
            newcomers.discard(waiting.pop(rng.randrange(len(waiting))))
        else:
            waiting.append(Socket(address=rng.choice([None, "a", "b"])))
            newcomers.add(waiting[-1])
        addresses, first = [each.address for each in waiting], newcomers.first_to_go()
        if waiting:
            assert addresses.count(first.address) == max(map(addresses.count, set(addresses)))
            assert first is waiting[addresses.index(first.address)]
        else:
            assert first is None


@pytest.mark.slow
def test_the_help_shows_everyday_flags_first_and_limits_apart(monkeypatch):
    monkeypatch.setenv("PYTHON_COLORS", "0")
    *_, everyday, rare, limits = run("vabanque-server", "--help").stdout.split("\n\n")
    assert "--password" in everyday
    assert "--repair" in rare
    assert "--max-connections" in limits
    assert "--max-" not in everyday + rare
