import gc
import logging
import signal
from functools import partial

import pytest
from hypothesis import HealthCheck, settings

from tests.helpers.clients import Peer
from tests.helpers.processes import ServerProcess
from tests.helpers.stage import Stage

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure():
    """A background job ignores some signals, and the commands under test would inherit that."""
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)  # unlike SIG_IGN, it ends at `exec`


def pytest_collection_finish():
    """All that is imported by now stays, so the garbage collector need not walk it again."""
    gc.freeze()


def pytest_make_parametrize_id(val, argname):
    """A test's name goes into the environment, where Windows takes only 32,767 characters."""
    if isinstance(val, str | bytes) and len(val) > 1000:
        return f"long {argname}"
    return None


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test touches the user's own settings, tokens or games."""
    monkeypatch.setenv("VABANQUE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("VABANQUE_PASSWORD", raising=False)


@pytest.fixture
def new_stage(tmp_path, caplog):
    stages = []

    def make(**settings):
        stages.append(Stage(tmp_path / "data", **settings))
        return stages[-1]

    yield make
    for stage in stages:
        stage.store.close()
    assert not [r.message for r in caplog.get_records("call") if r.levelno >= logging.ERROR]


@pytest.fixture
def stage(new_stage):
    return new_stage()


@pytest.fixture
def new_server(tmp_path):
    servers = []

    def start(*flags, **more):
        servers.append(ServerProcess(tmp_path / "data", *flags, **more))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
        assert "Traceback" not in server.log
        assert "Internal error" not in server.log


@pytest.fixture
def server(new_server):
    return new_server()


@pytest.fixture(params=[False, True], ids=["plain", "tls"])
def connect_either_way(request, connect):
    return partial(connect, tls=request.param)


@pytest.fixture
def connect():
    peers = []

    def open_peer(port, tls=False, kind=Peer):
        peers.append(kind(port, tls))
        return peers[-1]

    yield open_peer
    for peer in peers:
        peer.close()
