import attrs
import numpy as np
import pytest

import vabanque
from tests.helpers.games import every_setup
from tests.helpers.turns import turns
from vabanque_client.bots.strategies import budget, choose, expert_of, strategies_of
from vabanque_client.bots.strategies.budget import Budget
from vabanque_client.bots.strategies.expert import candidates
from vabanque_client.bots.strategies.model import sigmoid
from vabanque_client.bots.strategies.playouts import Playouts
from vabanque_client.engine import ENGINES
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.games.vabanque.rules import CARDS, reach

MODELS = {game: expert_of(game).model for game in GAMES if "expert" in strategies_of(game)}


@pytest.mark.slow
@pytest.mark.parametrize("setup", every_setup(*MODELS))
def test_imagined_positions_look_to_the_seat_as_the_true_one_does(setup):
    name = setup.game.name
    for match, history, turn in turns(setup, 1, every=7):
        true = ENGINES[name].resume(setup, [(match.position, history)], None)
        imagined = Playouts(MODELS[name], turn).imagine(8)
        assert imagined.step == true.step
        for part, wanted in zip(imagined.seen(), true.seen(), strict=True):
            assert (part == wanted).all()
        secret, seats = imagined.state.secret, imagined.state.seats
        if name == "vabanque":
            assert np.array_equal(secret["laid"].sum(axis=2), seats["cards"])
            assert (secret["laid"].sum(axis=3) + secret["hand"] == 1).all()
        else:
            assert np.array_equal(secret["hand"].sum(axis=(2, 3)), seats["hand_size"])
            assert (secret["hand"].sum(axis=0) + (true.state.common["played"] > 0) <= 1).all()
            if setup.options["pass_hands"] and turn.view["round"] > 1:
                assert (secret == true.state.secret).all()


def test_the_expert_learns_greedys_habits():
    class Spy(vabanque.HouseBot):
        def move(self, turn):
            self.last = turn
            return super().move(turn)

    spy = Spy("steady")
    vabanque.play("vabanque", [spy, "greedy", "greedy", "greedy"], seed=1)
    chances = sigmoid(Playouts(MODELS["vabanque"], spy.last).beliefs).reshape(3, 3, 3, -1)
    for index, card in enumerate(spy.last.view["cards"]):
        if card["seat"]:  # greedy lays its raise, its cheat and its bluff in that order
            assert chances[index // 4, index // 4, card["seat"] - 1, card["table"]] > 0.7


def test_the_search_breaks_its_own_habit_of_laying_a_card(monkeypatch):
    def richest(turn):
        chips = turn.view["chips"]
        return max(reach(turn.view["pawns"][turn.seat], len(chips)), key=chips.__getitem__)

    class Habit(vabanque.HouseBot):
        def move(self, turn):
            if turn.view["phase"] != "cards":
                return super().move(turn)
            self.last, card = turn, turn.private["hand"][-1]  # the raise comes last
            beyond = (turn.view["pawns"][turn.seat] - 1) % len(turn.view["chips"])
            return {
                "action": "card",
                "card": card,
                "table": [beyond, richest(turn)][card == "raise"],
            }

    habit = Habit("greedy")
    vabanque.play("vabanque", [habit, "random", "random"], seed=1)
    playouts, chips = Playouts(MODELS["vabanque"], habit.last), habit.last.view["chips"]
    tells = playouts.model.tells(playouts.root.seen(), playouts.actions_of(habit.last.legal))
    assert chips[tells.argmax()] == chips[richest(habit.last)]
    assert tells.min() < 0 < tells.max()

    monkeypatch.setattr("vabanque_client.bots.strategies.vabanque.model._TELL", 100)
    assert tells[choose("expert", habit.last, Budget(samples=100))["table"]] == tells.min()


def test_a_budget_that_repeats_buys_fewer_playouts_where_each_costs_more():
    timed, repeating = Budget(0.1), Budget(0.1, repeats=True)
    cheap, dear = (repeating.for_playouts_of(cost).samples for cost in (20, 200))
    assert cheap == 10 * dear > 0
    assert repeating.weighted(2).for_playouts_of(20).samples == 2 * cheap
    assert timed.for_playouts_of(20) == timed
    assert repeating._replace(samples=7).for_playouts_of(20).samples == 7
    assert Budget(float("inf"), repeats=True).for_playouts_of(20).samples > cheap


@pytest.mark.parametrize("name", MODELS)
def test_without_time_the_expert_plays_the_bare_network(name, monkeypatch):
    monkeypatch.delattr(Playouts, "imagine")
    for _, _, turn in turns(Setup.of(name, 4, {}), 1, every=7):
        for none in (Budget(limit=-1), Budget(0)):
            assert choose("expert", turn, none) in turn.legal


@pytest.mark.slow
@pytest.mark.parametrize("name", MODELS)
def test_each_candidate_comes_with_its_chance(name):
    _, _, turn = next(t for t in turns(Setup.of(name, 4, {}), 1) if t[0].step == 20)
    found = candidates(Playouts(MODELS[name], turn), Budget(samples=100))
    assert len({str(candidate.move) for candidate in found}) > 1
    for move, chance, samples in found:
        assert move in turn.legal
        assert 0 < chance < 1
        assert samples >= 6


@pytest.mark.parametrize("name", MODELS)
def test_a_turn_without_its_events_is_understood(name):
    for _, _, turn in turns(Setup.of(name, 3, {}), 1, every=11):
        for events in ([], turn.events[-3:]):
            bare = attrs.evolve(turn, events=events)
            assert choose("expert", bare, Budget(samples=10)) in turn.legal


def test_the_expert_plays_to_win_not_for_the_best_mean():
    *_, (_, _, turn) = turns(Setup.of("vabanque", 3, {}), 1)
    rival, other = (seat for seat in range(3) if seat != turn.seat)
    pawns, money = [6, 6, 6], [0, 0, 0]
    pawns[turn.seat], money[rival] = 0, 170_000
    tables = {turn.seat: (5, 5, 5), rival: (2, 2, 6), other: (6, 6, 6)}
    view = turn.view | {
        "chips": [0, 100, 100, 0, 0, 0, 0],
        "pawns": pawns,
        "money": money,
        "cards": [{"seat": s, "table": tables[s][n]} for n in range(3) for s in turn.view["order"]],
    }
    private = {"hand": [], "laid": [{"card": card, "table": 5} for card in CARDS]}
    walks = [{"kind": "walk", "seat": seat, "steps": 0, "table": 6} for seat in (rival, other)]
    turn = attrs.evolve(turn, view=view, private=private, events=walks)
    assert choose("steady", turn, Budget())["steps"] == 1  # a safe 100,000, and second place
    assert choose("expert", turn, Budget(samples=2000))["steps"] == 2


@pytest.mark.parametrize("name", MODELS)
def test_the_weights_are_small_and_run_no_code(name):
    paths = MODELS[name].weights, MODELS[name].playout_weights
    assert sum(path.stat().st_size for path in paths) < 2_000_000
    for path in paths:
        with np.load(path, allow_pickle=False) as file:
            assert {file[key].dtype.kind for key in file} == {"f", "i"}


@pytest.mark.parametrize(
    ("given_budget", "least", "most"),
    [
        (Budget(0.1), 0.09, 0.106),
        (Budget(0.1, limit=0.03), 0.02, 0.036),
        (Budget(samples=10**6, limit=0.5), 0.45, 0.506),
        (Budget(0.001, samples=2000), 0.12, 0.16),
    ],
)
def test_batches_spend_the_budget_and_no_more(given_budget, least, most, monkeypatch):
    now = 0.0
    monkeypatch.setattr(budget.time, "perf_counter", lambda: now)
    for count in given_budget.batches(40):
        now += 0.005 + count * 0.00006
    assert least < now < most
