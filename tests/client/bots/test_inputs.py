"""The shipped weights were trained on these inputs, so the inputs must not change."""

import json
from pathlib import Path

import numpy as np
import pytest

from tests.helpers.games import every_setup, positions
from vabanque_client.bots.strategies import expert_of
from vabanque_client.engine import ENGINES

PINNED = Path(__file__).with_name("inputs.json")


def checksums(setup):
    """Sum each block over a game, with weights that differ for every cell and step."""
    name, sums = setup.game.name, np.zeros(4)
    for match, history in positions(setup, 1):
        if match.to_move and match.step % 7 == 1:
            seen = ENGINES[name].resume(setup, [(match.position, history)], None).seen()
            for index, block in enumerate(expert_of(name).model.inputs(seen)):
                sums[index] += block.ravel() @ np.cos(np.arange(block.size) ** 2 + match.step)
    return sums.tolist()


@pytest.mark.parametrize("setup", every_setup("vabanque", "riffifi"))
def test_the_networks_inputs_have_not_changed(setup, request):
    wanted = json.loads(PINNED.read_text(encoding="utf-8"))[request.node.callspec.id]
    # The last digits of a float32 differ between processors.
    assert checksums(setup) == pytest.approx(wanted, abs=1e-3)
