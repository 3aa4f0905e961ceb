"""The part of the trainer that needs torch."""

import numpy as np
import pytest

pytest.importorskip("torch")

from training import exploiters, run
from training.tensors import network_of
from vabanque_client.bots.strategies import expert_of, network
from vabanque_client.engine import ENGINES
from vabanque_protocol.games import Setup

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("name", ["vabanque", "riffifi"])]


def test_a_run_learns_and_leaves_weights_that_numpy_plays_as_torch_did(name, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "_SEATS", 128)
    model = expert_of(name).model
    begun = run.Run.begin(name, 1, model.weights, rival=model.weights, exploiter=model.weights)
    before = {layer: weights.copy() for layer, weights in begun.learner.weights.items()}
    begun.train(tmp_path, minutes=1e-6)
    resumed = run.Run.resume(tmp_path)
    assert all(np.isfinite(figure) for figure in resumed.curve[0].values())
    for layer, weights in resumed.learner.average.items():
        assert (weights != before[layer]).any(), layer

    weights = network.load(tmp_path / "weights.npz")
    engine = ENGINES[name].start(Setup.of(name, 5, {}), 1100, np.random.default_rng(1))
    for _ in range(27):
        mask = engine.mask()
        engine.play((mask * engine.rng.random(mask.shape)).argmax(axis=1))
    inputs = model.inputs(engine.seen())
    forward, (policy, payoff) = network.Forward(weights, inputs), network_of(weights)(inputs)
    assert abs(policy - forward.policy()).mean() < 0.02 * forward.policy().std()
    assert payoff == pytest.approx(forward.values()[0], abs=0.03)


def test_exploiters_retire_and_the_small_network_copies_only_at_the_end(name, monkeypatch):
    monkeypatch.setattr(run, "_SEATS", 96)
    monkeypatch.setattr(exploiters, "_LIFE", 1)
    model = expert_of(name).model
    begun = run.Run.begin(name, 1, model.weights, exploiter=model.weights)
    small, first = (n.weights["policy"].copy() for n in (begun.student, begun.exploiters.learner))
    for number, done in enumerate((0.5, 0.9), 1):
        begun._update(done)
        assert (begun.student.weights["policy"] == small).all() == (number == 1)
        assert len(begun.exploiters.retired) == number
        assert (begun.exploiters.retired[-1]["policy"] != first).any()
        assert (begun.exploiters.learner.weights["policy"] == first).all()
