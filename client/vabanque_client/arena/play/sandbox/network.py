"""Opens a port inside a sandbox's own network, for the arena to serve from outside."""

import ctypes
import fcntl
import os
import socket

_NS_GET_USERNS = 0xB701
_LIBC = ctypes.CDLL(None, use_errno=True)


def listen_inside(pid: int, port: int) -> socket.socket:
    """A socket stays in the network in which it was made. Raises `OSError`.

    Only a process of one thread may enter a user namespace, so a fork makes it. That takes a
    fifth of the time of the smallest Python that could do it from inside.
    """
    ours, theirs = socket.socketpair()
    with ours, open(f"/proc/{pid}/ns/net", "rb") as network:  # noqa: PTH123
        with theirs:
            if not (child := os.fork()):
                _send_listener(network.fileno(), theirs)
        _, fds, _, _ = socket.recv_fds(ours, 1, 1)
        number = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if not fds:
        raise OSError(number, f"cannot enter its network ({os.strerror(number)})")
    listener = socket.socket(fileno=fds[0])
    listener.bind(("127.0.0.1", port))
    listener.listen()
    return listener


def _send_listener(network: int, channel: socket.socket) -> None:
    """In the fork, which exits with the error's number."""
    try:
        owner = fcntl.ioctl(network, _NS_GET_USERNS)
        if _LIBC.setns(owner, 0) == 0 and _LIBC.setns(network, 0) == 0:
            with socket.socket() as listener:
                socket.send_fds(channel, [b"."], [listener.fileno()])
    finally:
        os._exit(ctypes.get_errno())
