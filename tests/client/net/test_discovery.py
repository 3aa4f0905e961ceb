"""Probes go to loopback, or are broadcast inside network namespaces made here."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack

import pytest

from tests.helpers.processes import command, linux_only
from vabanque_client.net.discovery import find_servers


@pytest.fixture
def udp():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sock:
        sock.bind(("127.0.0.1", 0))
        yield sock


async def test_a_server_answers_a_probe_and_nothing_else(new_server, udp, monkeypatch):
    port = udp.getsockname()[1]
    udp.close()
    with monkeypatch.context() as patch:
        patch.setattr("vabanque_client.net.discovery._WAIT", 0.02)  # no answer can come
        assert await find_servers(["127.0.0.1"], port) == {}
    server = new_server("--discovery-port", str(port), "--password", "sesame")
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as other:
        other.sendto(b"\xc1 nonsense", ("127.0.0.1", port))
        found = await find_servers(["127.0.0.1"], port)
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.recv(100)
    assert [(str(address), answer.locked) for address, answer in found.items()] == [
        (server.address, True)
    ]


def test_a_busy_discovery_port_only_warns(new_server, udp, connect):
    server = new_server("--discovery-port", str(udp.getsockname()[1]))
    assert connect(server.port).hello().token
    server.process.terminate()
    server.process.wait()
    assert "is busy" in server.log


@pytest.fixture
def lan():
    """Two hosts on one cable, with no route anywhere else."""
    names = [f"vabanque-{os.getpid()}-{side}" for side in "ab"]

    def ip(line):
        return subprocess.run(["ip", *line.split()], capture_output=True).returncode == 0

    with ExitStack() as stack:
        for name in names:
            if not (shutil.which("ip") and ip(f"netns add {name}")):
                pytest.skip("needs the right to make network namespaces")
            stack.callback(ip, f"netns delete {name}")
        assert ip(f"-n {names[0]} link add lan type veth peer name lan netns {names[1]}")
        for number, name in enumerate(names, start=1):
            assert ip(f"-n {name} address add 192.168.77.{number}/24 dev lan")
            assert ip(f"-n {name} link set lan up")
            assert ip(f"-n {name} link set lo up")
        yield [["ip", "netns", "exec", name, command("vabanque")] for name in names]


@pytest.mark.slow
@linux_only
def test_one_player_hosts_and_another_finds_them(lan, tmp_path):
    def guest(lines):
        more = {"capture_output": True, "text": True, "timeout": 60}
        more["env"] = {**os.environ, "VABANQUE_HOME": str(tmp_path / "guest")}
        return subprocess.run([*lan[1], "--name", "Ben"], input=lines, **more).stdout

    assert "Type it here" in guest("find\n")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([*lan[0], "--name", "Ann"], **pipes) as host:
        host.stdin.write("host\ncreate riffifi 5\n")
        invitation = next(line for line in host.stdout if "vabanque://192.168.77.1:7531/" in line)
        assert any("Others type: vabanque 192.168.77.1" in line for line in host.stdout)
        first = guest("find\n1\n")
        assert "at 192.168.77.1 (1 on, new)" in first
        assert "Riffifi 1/5 waiting (rated, rounds: 5) Ann" in first
        assert "on, known)" in guest("find\n")
        assert "2. Ben" in guest(invitation)
        host.stdin.write("lobby\nback\n")
        assert any("everyone's games will pause" in line for line in host.stdout)
        host.communicate()
