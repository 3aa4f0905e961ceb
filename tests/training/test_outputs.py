import numpy as np

from training.outputs import write_outputs
from vabanque_client.bots.strategies import network


def test_a_file_that_cannot_be_written_is_named_and_costs_no_other(tmp_path):
    weights, curve = {"policy": np.ones((2, 2))}, [{"minutes": 0.5, "share": 1 / 3}]
    (tmp_path / "curve.csv").mkdir()
    (failure,) = write_outputs(tmp_path, weights, curve)
    assert failure.startswith(f"Cannot write {tmp_path / 'curve.csv'}: ")
    assert network.load(tmp_path / "weights.npz")["policy"].sum() == 4

    (tmp_path / "curve.csv").rmdir()
    assert write_outputs(tmp_path, weights, curve) == []
    assert (tmp_path / "curve.csv").read_text().split() == ["minutes,share", "0.5,0.3333"]
