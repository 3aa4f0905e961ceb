"""The part of the trainer that needs no torch."""

import numpy as np
import pytest

from tests.helpers.games import every_setup
from training import lineups, rollout
from training.lineups import EXPLOITER, FROZEN, MAIN, RETIRED, SCRIPTED, Styles
from training.samples import Samples, thinned
from vabanque_client.bots.strategies import expert_of, network
from vabanque_client.bots.strategies.course import UNASKED, Mix
from vabanque_client.engine.vabanque.engine import FIRST
from vabanque_protocol.games import Setup
from vabanque_protocol.games.vabanque.rules import MAX_STEPS, TABLES


@pytest.mark.slow
@pytest.mark.heavy
@pytest.mark.parametrize("setup", every_setup())
def test_a_rollout_holds_legal_moves_true_secrets_and_who_won(setup):
    course = expert_of(setup.game.name).course(np.random.default_rng(1))
    seated = lineups.mixed(Styles(course).draw(setup.players, 16), course.rng, course.mix, 3)
    weights = network.load(course.model.weights)

    def shipped(inputs):
        forward = network.Forward(weights, inputs)
        return forward.policy(), forward.values()[0]

    rivals = {SCRIPTED: course.scripted, FROZEN: rollout.frozen(course.model, weights, course.rng)}
    cast = rollout.Cast([shipped, shipped], rivals)
    (samples, exploits), shares = rollout.play(course, cast, setup, seated)
    assert samples.mask[np.arange(len(samples.action)), samples.action].all()
    assert 0 < samples.learns.mean() < 1
    assert ((samples.chance > 0) == samples.learns).all()
    for own, learner in ((samples, MAIN), (exploits, EXPLOITER)):
        assert own.win[own.learns].mean() == pytest.approx(shares[seated.players == learner].mean())

    beliefs = network.Forward(weights, course.model.inputs(samples.seen)).beliefs()
    secrets = np.moveaxis(course.secrets(samples.seen, samples.others), 0, -1)
    assert set(np.unique(secrets)) == {UNASKED, 0, 1}
    assert beliefs[secrets == 1].mean() > beliefs[secrets == 0].mean()


def test_each_move_is_credited_with_its_own_seats_payoff():
    def step(seat, value):
        zeros = {field: np.zeros(1) for field in Samples._fields}
        return rollout._Step(Samples(**zeros), ([seat], [0]), np.array([value]))

    steps = [step(0, 0.2), step(1, 0.5), step(0, 0.6)]
    rollout._credit(steps, np.array([[1.0], [0.0]]))
    assert [s.samples.payoff[0] for s in steps] == pytest.approx([0.6 + 0.7 * 0.4, 0, 1])
    assert [s.samples.advantage[0] for s in steps] == pytest.approx([0.68, -0.5, 0.4])


def test_thinned_samples_favour_surprises_and_still_stand_for_all():
    rng, count = np.random.default_rng(1), 100_000
    samples = Samples(*np.ones((len(Samples._fields), count)))._replace(
        learns=rng.random(count) < 0.9, chance=rng.random(count), advantage=rng.normal(size=count)
    )
    chunks = list(thinned(samples, 100, rng))
    assert {len(chunk.action) for chunk in chunks} == {100}
    kept = Samples.join(chunks)
    assert len(kept.action) < count / 2
    assert abs(kept.advantage).mean() > 1.2 * abs(samples.advantage).mean()
    for field in ("learns", "chance", "advantage"):
        whole = abs(getattr(samples, field)).sum()
        assert abs(getattr(kept, field)) @ kept.weight == pytest.approx(whole, rel=0.02)


def test_the_styles_that_win_are_drawn_more_often_but_others_never_die_out():
    styles = Styles(expert_of("vabanque").course(np.random.default_rng(1)))
    for _ in range(20):
        drawn = styles.draw(3, 1000)
        scripted = lineups.Lineups(np.full((3, 1000), SCRIPTED), drawn, np.zeros((3, 1000), bool))
        styles.breed(scripted, drawn[5] > 0.5)
    high = (styles.draw(3, 1000) > 0.5).mean(axis=(1, 2))
    assert 0.7 < high[5] < 0.9
    assert high[6] == pytest.approx(0.5, abs=0.07)


def test_a_retired_exploiter_takes_one_seat_and_only_among_the_learner():
    rng = np.random.default_rng(1)
    before = lineups.mixed(np.zeros((1, 5, 500)), rng, Mix(0.3, 0.1, 0.3), 50)
    after = lineups.with_retired(before, rng).players
    changed = (after != before.players).any(axis=0)
    assert 0 < changed.sum() < (before.players == MAIN).all(axis=0).sum()
    assert (np.sort(after[:, changed].T) == [RETIRED, *4 * [MAIN]]).all()
    assert (after == RETIRED).any(axis=1).all()


def test_one_seat_at_most_plays_the_gambit_and_only_in_games_between_networks():
    rng = np.random.default_rng(1)
    mixed = lineups.mixed(np.zeros((1, 4, 900)), rng, Mix(0.3, 0.1, 0.3), 100)
    seated = lineups.with_gambits(lineups.with_retired(mixed, rng), rng)
    players, gambits = seated.players, seated.gambits
    assert gambits.sum(axis=0).max() == 1
    assert not gambits[:, np.isin(players, (SCRIPTED, FROZEN)).any(axis=0)].any()
    assert not (gambits & (players == MAIN))[:, (players != MAIN).any(axis=0)].any()
    for player in (MAIN, EXPLOITER, RETIRED):
        assert 0 < gambits[players == player].mean() < 1


@pytest.mark.parametrize("players", [3, 6])
@pytest.mark.parametrize("is_held", [True, False])
def test_a_seat_that_is_held_to_the_gambit_piles_its_chips(players, is_held):
    course = expert_of("vabanque").course(np.random.default_rng(1))
    seated = lineups.against(SCRIPTED, Styles(course).draw(players, 6))
    seated = seated._replace(gambits=(seated.players == MAIN) & is_held)

    def aimless(inputs):
        games = inputs.game.shape[-1]
        return np.zeros((course.outputs * TABLES[players], games)), np.zeros(games)

    cast = rollout.Cast([aimless], {SCRIPTED: course.scripted})
    setup = Setup.of("vabanque", players, {"free_start": True})
    (samples,), _ = rollout.play(course, cast, setup, seated)
    is_chip = (FIRST["chips"] <= samples.action) & (samples.action < FIRST["cards"])
    piled = []
    for row in np.flatnonzero(samples.learns & is_chip):
        chips, pawn = samples.common["chips"][row], samples.seats["table"][row, 0] - 1
        reach = (pawn + np.arange(MAX_STEPS + 1)) % TABLES[players]
        table = samples.action[row] - FIRST["chips"]
        piled.append(table in reach and chips[table] == chips[reach].max())
    assert len(piled) == 60
    assert all(piled) == is_held
