"""A short, seeded run of the fuzz targets."""

import json
from random import Random

import msgpack
import pytest

from tests import fuzzing

ODD = [None, True, -1, 2**40, 1.5, float("nan"), "", "\x1b[2J", "red", [], [[]], {}, {"a": {}}]


def scrambled(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.randint(0, 2)] = rng.randbytes(rng.randint(0, 2))
    return bytes(data)


def with_an_odd_value(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.85:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = with_an_odd_value(value[key], rng)
        return value
    return json.loads(json.dumps(rng.choice(ODD)))


@pytest.mark.parametrize("target", fuzzing.SEEDS, ids=lambda target: target.__name__)
def test_only_our_own_errors_come_out(target):
    rng = Random(0)
    for _ in range(1000):
        seed = rng.choice(fuzzing.SEEDS[target])
        target(scrambled(seed, rng))
        if target is fuzzing.messages:
            target(msgpack.packb(with_an_odd_value(msgpack.unpackb(seed), rng)))
        elif target in (fuzzing.records, fuzzing.uploads, fuzzing.json_messages):
            target(json.dumps(with_an_odd_value(json.loads(seed), rng)).encode())
