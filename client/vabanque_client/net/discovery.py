"""This module discovers servers on the LAN, by UDP broadcast."""

import ipaddress
import socket
from contextlib import suppress

import ifaddr
import trio
from attrs import evolve

from vabanque_protocol.wire import discovery
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.discovery import Answer

_PROBES, _WAIT = 3, 0.4  # several, since Wi-Fi loses broadcasts
_MAX_SERVERS = 50


def broadcast_addresses() -> list[str]:
    """List every interface's broadcast address: 255.255.255.255 reaches at most one network."""
    networks = [
        ipaddress.IPv4Network((ip.ip, ip.network_prefix), strict=False)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4
    ]
    own = [str(network.broadcast_address) for network in networks if not network.is_loopback]
    return ["127.0.0.1", "255.255.255.255", *own]


async def find_servers(targets: list[str], port: int = discovery.PORT) -> dict[Address, Answer]:
    found: dict[Address, Answer] = {}
    with suppress(OSError), trio.socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sock:
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        await sock.bind(("0.0.0.0", 0))
        for _ in range(_PROBES):
            for target in targets:
                with suppress(OSError):
                    await sock.sendto(discovery.PROBE, (target, port))
            with trio.move_on_after(_WAIT):
                while len(found) < _MAX_SERVERS:
                    # Windows reports here that an earlier probe met a closed port.
                    with suppress(OSError, ValueError):
                        datagram, (sender, _) = await sock.recvfrom(discovery.MAX_BYTES)
                        if answer := discovery.read_answer(datagram):
                            address = Address(answer.host or sender, answer.port)
                            found[Address.parse(str(address))] = answer
    # A server on this machine answers on loopback and on the LAN: the LAN's address is enough.
    # Its count of players may change between two answers.
    servers = {address: evolve(answer, online=None) for address, answer in found.items()}
    on_lan = {server for address, server in servers.items() if address.host != "127.0.0.1"}
    return {
        address: found[address]
        for address in sorted(found)
        if address.host != "127.0.0.1" or servers[address] not in on_lan
    }
