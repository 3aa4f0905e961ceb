import numpy as np
import pytest

from training.files import read_weights, write_outputs
from vabanque_client.bots.strategies import expert_of, network


def test_a_file_that_cannot_be_written_is_named_and_costs_no_other(tmp_path):
    weights = {"weights.npz": {"policy": np.ones((2, 2))}}
    curve = [{"minutes": 0.5, "share": 1 / 3}]
    (tmp_path / "curve.csv").mkdir()
    (failure,) = write_outputs(tmp_path, weights, curve)
    assert failure.startswith(f"Cannot write {tmp_path / 'curve.csv'}: ")
    assert network.load(tmp_path / "weights.npz")["policy"].sum() == 4

    (tmp_path / "curve.csv").rmdir()
    assert write_outputs(tmp_path, weights, curve) == []
    assert (tmp_path / "curve.csv").read_text().split() == ["minutes,share", "0.5,0.3333"]


def test_a_file_without_the_games_weights_is_refused_with_the_cause(tmp_path):
    good = expert_of("riffifi").model.weights
    shapes = {name: layer.shape for name, layer in network.load(good).items()}
    assert read_weights(good, shapes).keys() == shapes.keys()

    (tmp_path / "other.npz").write_bytes(expert_of("vabanque").model.weights.read_bytes())
    np.savez(tmp_path / "later.npz", **network.load(good), version=network.VERSION + 1)
    np.savez(tmp_path / "unversioned.npz", policy=np.ones((2, 2)))
    np.save(tmp_path / "array.npy", np.ones(2))
    for name, data in {"empty": b"", "curve.csv": b"a,b\n", "cut": good.read_bytes()[:99]}.items():
        (tmp_path / name).write_bytes(data)
    causes = {"other.npz": "another game", "missing": "Cannot read"}
    for name in (*causes, "later.npz", "unversioned.npz", "array.npy", "empty", "curve.csv", "cut"):
        with pytest.raises(ValueError, match=causes.get(name, "no weights.npz")) as raised:
            read_weights(tmp_path / name, shapes)
        assert name in str(raised.value)
