"""The layout is what docs/observations.md says, and what it has always been."""

import json
import re

import numpy as np
import pytest

from tests.helpers.processes import ROOT, SAMPLES
from vabanque import Position
from vabanque.env import OBSERVATION_VERSION, action_mask, fields_of, move_of, observe
from vabanque_client.engine import ENGINES

PAGE = (ROOT / "docs/observations.md").read_text(encoding="utf-8")
SAMPLE = json.loads((SAMPLES / "observations-1.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("game", ENGINES)
def test_the_page_gives_every_field(game):
    layout, section = ENGINES[game].observer.layout, PAGE.split(f"\n## {game.title()}\n")[1]
    section, places = section.split("\n## ")[0], fields_of(game, np.arange(layout.size))
    seats, rows = places["seats"], []
    first, second = seats["present"][:2].astype(int)
    for record, start in (places, 0), (seats[0], first):
        for name in record.dtype.names:
            if name != "seats":
                at, shape = int(record[name].min()), " × ".join(map(str, record[name].shape))
                rows.append((name, str(at - start), shape or "1", f"{1 / layout.scale[at]:.0f}"))
    assert re.findall(r"(?m)^\| `(\w+)` \| (.*?) \| (.*?) \| (.*?) \| \S", section) == rows
    assert f"has {layout.size} numbers" in section
    assert f"begins at {first}, and has {len(seats)} blocks of {second - first}." in section
    assert f"| {game.title()} | {len(ENGINES[game].moves)} |" in PAGE
    assert f"layout version {OBSERVATION_VERSION}," in PAGE


@pytest.mark.parametrize("game", ENGINES)
def test_version_1_has_not_changed(game):
    assert SAMPLE["version"] == OBSERVATION_VERSION
    samples = [sample for sample in SAMPLE["games"] if sample["game"] == game]
    for sample in samples:
        options, seed = sample["options"], sample["seed"]
        position = Position.start(game, sample["players"], options=options, seed=seed)
        for action in sample["actions"]:
            position = position.play(move_of(game, action))
        assert observe(position.turn()).tolist() == pytest.approx(sample["observation"], abs=1e-5)
    # A field that is 0 in every sample would not be held in its place.
    fields = fields_of(game, np.array([sample["observation"] for sample in samples]))
    for record in fields, fields["seats"]:
        assert [n for n in record.dtype.names if n != "seats" and not record[n].any()] == []


@pytest.mark.parametrize("encode", [observe, action_mask])
def test_a_position_is_refused_in_place_of_its_turn(encode):
    with pytest.raises(ValueError, match="`turn` must be a Turn"):
        encode(Position.start("riffifi", 4))
