"""A further game touches only its own folders and the registries, and needs no more than rules."""

import re

import pytest

import vabanque
from tests.helpers.processes import ROOT
from vabanque.env import Batch, move_of, observe
from vabanque_client.bots import strategies
from vabanque_client.engine import ENGINES
from vabanque_protocol.games import GAMES

PACKAGES = ["protocol/vabanque_*", "server/vabanque_*", "client/vabanque_*"]
REGISTRIES = {
    "protocol/vabanque_protocol/games/__init__.py",
    "client/vabanque_client/terminal/boards/__init__.py",
    "client/vabanque_client/bots/strategies/__init__.py",
    "client/vabanque_client/engine/__init__.py",
    "client/vabanque_client/env/openspiel/__init__.py",
}
TYPED_TURNS = "client/vabanque_client/bots/api.py"  # two public names; a game needs none


def test_no_source_but_the_registries_imports_a_game_or_holds_its_name():
    games, names = "|".join(GAMES), "|".join(set(GAMES) - {"vabanque"})  # the product's name too
    naming = re.compile(rf"""from ([\w.]*\.|\.+ import .*\b)({games})\b|["']({names})["']""")
    found = {
        relative.as_posix()
        for package in [*PACKAGES, "training"]
        for path in ROOT.glob(f"{package}/**/*.py")
        if GAMES.keys().isdisjoint((relative := path.relative_to(ROOT)).parts)
        and naming.search(path.read_text(encoding="utf-8"))
    }
    assert found - {TYPED_TURNS} == REGISTRIES


def record_of(strategy):
    played = vabanque.play("riffifi", [strategy] * 3, options={"rounds": 1}, seed=1)
    return vabanque.load_record(played.record)


def test_a_games_strongest_strategy_stands_in_for_one_that_it_lacks(monkeypatch):
    steady, random = record_of("steady").moves, record_of("random").moves
    without_expert = strategies.riffifi.STRATEGIES._replace(load_expert=None)
    monkeypatch.setitem(strategies._BY_GAME, "riffifi", without_expert)
    assert record_of("expert").moves == steady != random
    monkeypatch.delitem(strategies._BY_GAME, "riffifi")
    assert record_of("expert").moves == random


def test_what_a_game_lacks_is_named(monkeypatch):
    monkeypatch.delitem(strategies._BY_GAME, "riffifi")
    monkeypatch.delitem(ENGINES, "riffifi")
    record = record_of("random")
    with pytest.raises(ValueError, match="riffifi has no expert yet"):
        vabanque.review(record, 0)
    for use in (
        lambda: Batch("riffifi", 1),
        lambda: observe(record.turn(0)),
        lambda: move_of("riffifi", 0),
    ):
        with pytest.raises(ValueError, match="riffifi has no engine yet"):
            use()
