"""The listening sockets, and taking connections from them."""

import errno
import ipaddress
import logging
import socket
import sys
from contextlib import suppress

import trio

from vabanque_protocol.wire.tcp_options import TCP_OPTIONS

from .connection import Connection
from .event_loop import EventLoop

log = logging.getLogger(__name__)

EVERYWHERE = "0.0.0.0"
_BACKLOG = 4096
_AT_ONCE = 100
_OUT_OF_RESOURCES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)


def listen(host: str | None, port: int) -> list[socket.socket]:
    """Without a host: all of IPv4, and of IPv6 where there is any. Raises `OSError`."""
    if host is None:
        sockets = listen(EVERYWHERE, port)
        with suppress(OSError):
            sockets += listen("::", sockets[0].getsockname()[1])
        return sockets
    found = socket.getaddrinfo(host or EVERYWHERE, port, type=socket.SOCK_STREAM)
    family, _, _, _, address = min(found, key=lambda info: info[0] != socket.AF_INET)
    sock = socket.create_server(address, family=family, backlog=_BACKLOG)
    sock.setblocking(False)
    return [sock]


async def accept_from(listener: socket.socket, loop: EventLoop, nursery: trio.Nursery) -> None:
    warned = False
    while True:
        await trio.lowlevel.wait_readable(listener)
        for _ in range(_AT_ONCE):
            try:
                sock, peer = listener.accept()
            except OSError as error:
                if error.errno in _OUT_OF_RESOURCES:
                    if not warned:
                        log.warning("%s. Newcomers wait until someone leaves.", error.strerror)
                    warned = True
                    await trio.sleep(0.1)
                break
            _tune(sock)
            address = None if ipaddress.ip_address(peer[0]).is_loopback else peer[0]
            nursery.start_soon(Connection(sock, address, loop, nursery).serve, name="connection")


def raise_descriptor_limit(wanted: int) -> int:
    """Returns how many of the wanted descriptors the process may now have."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    # macOS calls its hard limit infinite, yet refuses more than 10,240.
    for limit in (wanted, hard, 10_240):
        if soft < limit <= wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
                return limit
    return soft


def _tune(sock: socket.socket) -> None:
    sock.setblocking(False)
    with suppress(OSError):
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in TCP_OPTIONS.items():
            if hasattr(socket, name):
                sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
