"""A server as a child process."""

import pytest

from vabanque_client.net.local_server import PRIVATE, LocalServer, ServerFailed
from vabanque_protocol.wire.status import Failure


@pytest.mark.slow
def test_a_server_that_cannot_start_gives_its_reason(tmp_path):
    first = LocalServer(tmp_path / "a", *PRIVATE)
    try:
        for folder, flags, reason, words in [
            ("a", [], Failure.FOLDER_IN_USE, "Another server"),
            ("b", ["--port", str(first.address.port)], Failure.PORT_IN_USE, "already in use"),
            ("b", ["--no-such-flag"], Failure.OTHER, "--no-such-flag"),
        ]:
            with pytest.raises(ServerFailed, match=words) as failure:
                LocalServer(tmp_path / folder, *PRIVATE, *flags)
            assert failure.value.reason == reason
    finally:
        first.stop()
