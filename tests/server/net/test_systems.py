"""What Windows and macOS do differently with addresses and sockets."""

import errno
import socket
from types import SimpleNamespace

import ifaddr
import pytest

from tests.helpers.processes import server_thread
from vabanque_server import cli
from vabanque_server.net import listener
from vabanque_server.net.interfaces import lan_addresses

# Each adapter's own name, its address's name and that address, as ifaddr gives them.
ADAPTERS = {
    "Windows": [
        ("Hyper-V Virtual Ethernet Adapter", "vEthernet (WSL)", "172.20.48.1"),
        ("Tailscale Tunnel", "Tailscale", "100.101.1.2"),
        ("VirtualBox Host-Only Ethernet Adapter", "Ethernet 2", "192.168.56.1"),
        ("Realtek PCIe GbE Family Controller", "Ethernet", "169.254.3.4"),
        ("Intel(R) Wi-Fi 6 AX201 160MHz", "WLAN", "192.168.178.20"),
    ],
    "Windows with an external switch": [
        ("Hyper-V Virtual Ethernet Adapter", "vEthernet (Default Switch)", "172.20.48.1"),
        ("Bluetooth Device (Personal Area Network)", "Bluetooth", "169.254.3.4"),
        ("Hyper-V Virtual Ethernet Adapter #2", "vEthernet (External)", "192.168.1.20"),
    ],
    "macOS": [
        ("bridge100", "bridge100", "192.168.64.1"),
        ("utun4", "utun4", "10.0.0.2"),
        ("en0", "en0", "172.20.10.2"),
    ],
    "Linux": [
        ("docker0", "docker0", "172.17.0.1"),
        ("tailscale0", "tailscale0", "100.101.1.2"),
        ("wlan0", "wlan0", "198.51.100.7"),
    ],
}


@pytest.mark.parametrize("adapters", ADAPTERS.values(), ids=ADAPTERS)
def test_guests_are_first_told_the_address_on_the_lan(monkeypatch, adapters):
    listed = [
        ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, other_name)])
        for name, other_name, address in [("lo", "lo", "127.0.0.1"), *adapters]
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
    found = lan_addresses()
    assert (found[0], len(found)) == (adapters[-1][2], len(adapters))


def test_a_connection_that_was_aborted_before_accept_ends_nothing(tmp_path, monkeypatch, connect):
    """macOS then raises ECONNABORTED, or gives a socket with no address."""
    accept, mishaps = socket.socket.accept, ["no address", "aborted"]

    def as_on_macos(self):
        sock, peer = accept(self)
        mishap = mishaps.pop() if mishaps else None
        if mishap == "aborted":
            sock.close()
            raise ConnectionAbortedError(errno.ECONNABORTED, "Software caused connection abort")
        return sock, None if mishap else peer

    with server_thread(tmp_path / "data") as port:
        monkeypatch.setattr(socket.socket, "accept", as_on_macos)
        assert [connect(port).is_closed() for _ in range(2)] == [True, True]
        assert connect(port).hello().token


@pytest.mark.parametrize("system", ["darwin", "win32"])
def test_no_port_is_shared_with_a_server_on_loopback(monkeypatch, system):
    """There, `bind` refuses only the very address that is in use."""

    class Socket(socket.socket):
        def bind(self, address):
            if address == ("127.0.0.1", 7531):
                raise OSError(errno.EADDRINUSE, "Address already in use")
            super().bind(("127.0.0.1", 0))

    monkeypatch.setattr(listener, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(socket, "socket", Socket)
    with pytest.raises(OSError, match="already in use"):
        listener.listen("0.0.0.0", 7531)


def test_a_refusal_to_listen_is_told_in_the_systems_words(monkeypatch):
    """`os.strerror` knows none of Winsock's codes."""

    def refuse(*_):
        raise OSError(10049, "The requested address is not valid in its context")

    monkeypatch.setattr(socket.socket, "bind", refuse)
    with pytest.raises(SystemExit, match=r"\(The requested address is not valid in its context\)"):
        cli._listen("127.0.0.1", 0)
