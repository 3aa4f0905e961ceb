"""This module opens the listening sockets, and accepts connections from them."""

import errno
import ipaddress
import logging
import socket
import sys
from contextlib import suppress

import trio

from vabanque_protocol.wire.tcp_options import TCP_OPTIONS

from .connection import Connection, ConnectionServices
from .event_loop import EventLoop

log = logging.getLogger(__name__)

EVERYWHERE = "0.0.0.0"
_SHARING: dict[object, str] = {EVERYWHERE: "127.0.0.1", "127.0.0.1": EVERYWHERE}
_BACKLOG = 4096
_AT_ONCE = 16
# The system's buffers would else grow to megabytes for each client that does not read.
_BUFFER_BYTES = 128 * 1024
_OUT_OF_RESOURCES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)


def listen(host: str | None, port: int) -> list[socket.socket]:
    """Listen on a host's address, or without one on all of IPv4 and IPv6. Raises `OSError`."""
    if host is None:
        sockets = listen(EVERYWHERE, port)
        with suppress(OSError):
            sockets += listen("::", sockets[0].getsockname()[1])
        return sockets
    found = socket.getaddrinfo(host or EVERYWHERE, port, type=socket.SOCK_STREAM)
    family, _, _, _, address = min(found, key=lambda info: info[0] != socket.AF_INET)
    # Windows and macOS let a server on all addresses share its port with one on loopback, which
    # would then get the other's house bots and host's commands.
    if port and sys.platform != "linux" and address[0] in _SHARING:
        _bound(family, (_SHARING[address[0]], port)).close()
    sock = _bound(family, address)
    try:
        sock.listen(_BACKLOG)
    except OSError:
        sock.close()
        raise
    sock.setblocking(False)
    return [sock]


def _bound(family: socket.AddressFamily, address: tuple[object, ...]) -> socket.socket:
    """Bind a socket. `socket.create_server` would not keep the system's error messages."""
    sock = socket.socket(family)
    try:
        # For a start right after a stop. On Windows it would take a port that is in use.
        if sys.platform != "win32":
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if family == socket.AF_INET6:
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
        sock.bind(address)
    except OSError:
        sock.close()
        raise
    return sock


async def accept_from(
    listener: socket.socket, loop: EventLoop, services: ConnectionServices
) -> None:
    warned = False
    while True:
        await trio.lowlevel.wait_readable(listener)
        await loop.wait_for_store()
        for accepted in range(_AT_ONCE):
            try:
                sock, peer = listener.accept()
            except OSError as error:
                # Only at the first try is it known that someone waits.
                is_short = error.errno in _OUT_OF_RESOURCES and not accepted
                if is_short and not services.referee.free_descriptor():
                    if not warned:
                        log.warning("%s. Newcomers wait until someone leaves.", error.strerror)
                    warned = True
                    await trio.sleep(0.1)
                break
            try:
                _tune(sock)
                connection = Connection(sock, address_of(peer[0]), services)
            except (OSError, TypeError, ValueError):  # macOS gives no address for one that is gone
                sock.close()
            else:
                services.nursery.start_soon(connection.serve, name="connection")


def address_of(host: str) -> str | None:
    """Return the key for per-address limits: None for loopback, and a whole /64 in IPv6."""
    ip = ipaddress.ip_address(host.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        ip = ip.ipv4_mapped or ip
    if ip.is_loopback:
        return None
    return str(ip) if ip.version == 4 else str(ipaddress.ip_network((ip, 64), strict=False))


def _tune(sock: socket.socket) -> None:
    sock.setblocking(False)
    with suppress(OSError):
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_BYTES)
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
        for name, value in TCP_OPTIONS.items():
            if hasattr(socket, name):
                sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def raise_descriptor_limit(wanted: int) -> int:
    """Raise the limit on open files. Return how many of the wanted ones are allowed."""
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
