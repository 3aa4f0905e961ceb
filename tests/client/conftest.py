import pytest

from tests.helpers.processes import ServerProcess
from tests.helpers.tap import Tap


@pytest.fixture
def new_tap():
    taps = []

    def start(target):
        taps.append(Tap(target))
        return taps[-1]

    yield start
    for tap in taps:
        tap.stop()


@pytest.fixture
def tap(server, new_tap):
    return new_tap(server)


@pytest.fixture
def other_server(tmp_path):
    """With a key of its own."""
    server = ServerProcess(tmp_path / "other")
    yield server
    server.kill()
