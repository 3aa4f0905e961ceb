"""This module answers the UDP probes of players who look for a server. It never speaks first."""

import ipaddress
import logging
import socket
from collections.abc import Callable
from contextlib import suppress

import trio

from vabanque_protocol.wire import discovery
from vabanque_protocol.wire.address import Address

from .listener import EVERYWHERE

log = logging.getLogger(__name__)

# A pause after each answer, so that forged probes cannot make a flood of us.
_PAUSE = 0.01


def open_port(address: Address, port: int) -> socket.socket | None:
    """Bind the UDP port, or warn and return None if it is busy. The caller closes the socket."""
    # A server on loopback is for this machine alone. Any other must hear broadcasts.
    is_local = ipaddress.ip_address(address.host).is_loopback
    sock = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        sock.bind(("127.0.0.1" if is_local else EVERYWHERE, port))
    except OSError:
        sock.close()
        log.warning("UDP port %d is busy: players cannot find this server by looking.", port)
        return None
    sock.setblocking(False)
    return sock


async def answer_probes(sock: socket.socket, answer: Callable[[], discovery.Answer]) -> None:
    while True:
        await trio.lowlevel.wait_readable(sock)
        with suppress(OSError):
            datagram, sender = sock.recvfrom(discovery.MAX_BYTES)
            if discovery.is_probe(datagram):
                sock.sendto(answer().encode(), sender)
                await trio.sleep(_PAUSE)
