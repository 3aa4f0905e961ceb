"""The part of the trainer that needs no torch."""

import numpy as np
import pytest

from tests.helpers.games import every_setup
from training import rollout
from vabanque_client.bots.strategies import expert_of, network
from vabanque_client.bots.strategies.course import UNASKED


@pytest.mark.parametrize("setup", every_setup())
def test_a_rollout_holds_legal_moves_true_secrets_and_who_won(setup):
    course = expert_of(setup.game.name).course(np.random.default_rng(1))
    lineups = rollout.mixed_lineups(course, setup.players, 12, 3)
    weights = network.load(course.model.weights)
    (samples, exploits), shares = rollout.play(course, [weights, weights], setup, lineups)
    assert samples.mask[np.arange(len(samples.action)), samples.action].all()
    assert 0 < samples.learns.mean() < 1
    assert ((samples.chance > 0) == samples.learns).all()
    for own, learner in ((samples, rollout.MAIN), (exploits, rollout.EXPLOITER)):
        assert own.win[own.learns].mean() == pytest.approx(
            shares[lineups.players == learner].mean()
        )

    beliefs = network.Forward(weights, course.model.inputs(samples.seen)).beliefs()
    secrets = np.moveaxis(samples.secrets, 0, -1)
    assert set(np.unique(secrets)) == {UNASKED, 0, 1}
    assert beliefs[secrets == 1].mean() > beliefs[secrets == 0].mean()


def test_each_move_is_credited_with_its_own_seats_payoff():
    def step(seat, value):
        zeros = {field: np.zeros(1) for field in rollout.Samples._fields}
        return rollout._Step(rollout.Samples(**zeros), ([seat], [0]), np.array([value]))

    steps = [step(0, 0.2), step(1, 0.5), step(0, 0.6)]
    rollout._credit(steps, np.array([[1.0], [0.0]]))
    assert [s.samples.payoff[0] for s in steps] == pytest.approx([0.6 + 0.7 * 0.4, 0, 1])
    assert [s.samples.advantage[0] for s in steps] == pytest.approx([0.68, -0.5, 0.4])
