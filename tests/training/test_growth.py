import numpy as np
import pytest

from tests.helpers.games import every_setup
from training.growth import fits, grown, random_weights
from vabanque_client.bots.strategies import expert_of, network
from vabanque_client.bots.strategies.network import HEADS, Forward, Widths
from vabanque_client.engine import ENGINES
from vabanque_protocol.games import Setup

LARGER = Widths(pair=40, item=168, context=144, blocks=4, reads_rivals=True)


def midgame(setup, file="weights"):
    """Return the network's inputs after 30 random moves, and a function for its shapes."""
    course = expert_of(setup.game.name).course(np.random.default_rng(1))
    engine = ENGINES[setup.game.name].start(setup, 4, course.rng)
    for _ in range(30):
        mask = engine.mask()
        engine.play((mask * course.rng.random(mask.shape)).argmax(axis=1))
    inputs, shipped = course.model.inputs(engine.seen()), network.load(getattr(course.model, file))
    secrets = len(shipped["beliefs"])
    return inputs, shipped, lambda widths: network.shapes(inputs, course.outputs, secrets, widths)


@pytest.mark.parametrize("setup", every_setup("vabanque", "riffifi")[::3])
@pytest.mark.parametrize("file", ["weights", "playout_weights"])
def test_a_grown_network_answers_as_the_smaller_one_did(setup, file):
    inputs, shipped, shapes = midgame(setup, file)
    larger = grown(shipped, shapes(LARGER), np.random.default_rng(2))
    assert {name: layer.shape for name, layer in larger.items()} == shapes(LARGER)
    for head in HEADS:
        before, after = (getattr(Forward(w, inputs), head)() for w in (shipped, larger))
        assert after == pytest.approx(before, rel=0.01, abs=0.05)
    for name, layer in larger.items():  # a feature without inputs would never learn
        assert layer.any(axis=1).all(), name


def test_weights_fit_only_their_games_network_and_no_smaller_one():
    _, vabanque, shapes = midgame(Setup.of("vabanque", 4, {}))
    _, riffifi, _ = midgame(Setup.of("riffifi", 4, {}))
    assert fits(vabanque, shapes(LARGER))
    assert not fits(riffifi, shapes(LARGER))
    larger = random_weights(shapes(LARGER), np.random.default_rng(1))
    for smaller in ({"item": 64}, {"blocks": 3}, {"reads_rivals": False}):
        assert not fits(larger, shapes(LARGER._replace(**smaller)))
