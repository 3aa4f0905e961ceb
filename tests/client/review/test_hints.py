"""Hints repeat, see no secret, and agree with reviews."""

import json
import os
import subprocess
import sys
from itertools import islice
from pathlib import Path
from random import Random

import attrs
import pytest

import vabanque
from tests.helpers.games import VARIANTS, every_setup, positions
from tests.helpers.turns import turn_at, turns
from vabanque_client.review import judgement, verdicts
from vabanque_protocol.games import Setup
from vabanque_protocol.games.record import Record

SAMPLES = Path(__file__).parents[2] / "samples"
NAMES = ["Ann", "Ben", "Cleo", "Dev", "Eve", "Fay"]


def record_of(setup, match):
    return vabanque.load_record(Record.of(setup, match, NAMES[: setup.players]).dumps())


def keys_reversed(value):
    if isinstance(value, dict):
        return {key: keys_reversed(value[key]) for key in reversed(value)}
    return list(map(keys_reversed, value)) if isinstance(value, list) else value


@pytest.mark.parametrize(("game", "players", "options"), VARIANTS)
def test_a_turn_gets_one_hint_however_it_was_made(game, players, options, small_searches):
    setup, step = Setup.of(game, players, options), 46 if players > 3 else 22
    *_, (match, history) = islice(positions(setup, 1), step + 1)
    live, recorded = turn_at(setup, match, history), record_of(setup, match).turn(step)
    maps = {name: getattr(live, name) for name in ("options", "view", "private", "events")}
    odd = attrs.evolve(
        live, **keys_reversed(maps), legal=keys_reversed(live.legal)[::-1], rng=Random(), ms_left=1
    )
    state, first = live.rng.getstate(), vabanque.hint(live)
    assert live.rng.getstate() == state
    assert vabanque.hint(recorded) == vabanque.hint(odd) == first
    named = vabanque.hint(live, NAMES)
    assert (named.move, named.chance, named.fine) == (first.move, first.chance, first.fine)
    twin = live.imagine()  # with other secrets
    assert twin != record_of(setup, match).position(step)
    assert vabanque.hint(twin.turn()) == first


@pytest.mark.slow
def test_another_process_gives_the_same_hints():
    paths = [str(SAMPLES / f"record-1-{game}.json") for game in ("riffifi", "vabanque")]
    code = (
        "import sys, json, pathlib, attrs, vabanque as v\n"
        "records = [v.load_record(pathlib.Path(path).read_bytes()) for path in sys.argv[1:]]\n"
        "print(json.dumps([attrs.asdict(v.hint(record.turn(14))) for record in records]))"
    )
    env = os.environ | {"PYTHONHASHSEED": "7"}
    theirs = subprocess.check_output([sys.executable, "-c", code, *paths], env=env)
    records = [vabanque.load_record(Path(path).read_bytes()) for path in paths]
    assert json.loads(theirs) == [attrs.asdict(vabanque.hint(r.turn(14))) for r in records]


@pytest.mark.slow
@pytest.mark.parametrize("setup", every_setup())
def test_a_verdict_never_contradicts_the_hint(setup, small_searches, monkeypatch):
    monkeypatch.setattr(verdicts, "clear_loss", lambda *_: 0.5)  # blame whatever may be blamed
    for module in (judgement, verdicts):  # the chance has no say, and takes most of the time
        monkeypatch.setattr(module, "chance_after", lambda *_: 0.5)
    rng = Random(f"{setup.players} {setup.options}")
    choices = [turn for _, _, turn in turns(setup, 1, every=3) if len(turn.legal) > 1]
    for turn in rng.sample(choices, 2):
        found = vabanque.hint(turn)
        sound = [found.move, *found.fine]
        assert len(sound) <= 4
        assert sum(move in sound for move in turn.legal) == len(sound)
        assert ("fine too" in found.text) == bool(found.fine)
        for move in [found.move, *found.fine[-1:], *rng.sample(turn.legal, 2)]:
            verdict = verdicts.judge(turn, move, NAMES, rng.randint(1, 4), rng.random())
            if move in sound:
                assert (verdict.best, verdict.loss, verdict.level_loss) == (move, 0, 0)
            elif verdict.loss:
                assert verdict.best in sound


@pytest.mark.slow
@pytest.mark.parametrize("game", ["riffifi", "vabanque"])
def test_a_seat_that_follows_the_hints_is_never_blamed(game, small_searches):
    setup, given = Setup.of(game, 3, {}), {}
    match, _ = next(positions(setup, 5))
    while match.step < 24:
        turn = record_of(setup, match).turn(match.step)
        if turn.seat == 0:
            given[turn.step] = vabanque.hint(turn)
        match.play(turn.seat, given[turn.step].move if turn.seat == 0 else turn.legal[-1])
    usual = vabanque.review(record_of(setup, match), 0)
    assert [move.chance for move in usual.moves] == [found.chance for found in given.values()]
    for found in (usual, vabanque.review(record_of(setup, match), 0, samples=9, seed=4)):
        assert (found.worst(), found.error) == ([], 0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda turn: (turn.view,), "`turn` must be a Turn"),
        (lambda turn: (attrs.evolve(turn, legal=[]),), "no legal move"),
        (lambda turn: (turn, ["Ann"]), "`names` must be a list of 3 names"),
        (lambda turn: (turn, "Ann"), "`names` must be"),
    ],
)
def test_a_wrong_argument_is_named(change, cause):
    with pytest.raises(ValueError, match=cause):
        vabanque.hint(*change(vabanque.Position.start("riffifi", 3).turn()))
