"""This module opens a port inside a sandbox's network, for the arena to serve from outside.

A socket stays in the network in which it was made. Only a process of one thread may enter a user
namespace, so a fork makes it. Forking a worker would take several times as long as forking a small
process, so each worker starts this file as one. It imports nothing of ours.
"""

import _thread
import ctypes
import fcntl
import os
import socket
import sys
from functools import cache

_NS_GET_USERNS = 0xB701
_ASKING = _thread.allocate_lock()  # importing `threading` would slow each of the helper's forks


def listen_inside(pid: int, port: int) -> socket.socket:
    """Return a socket that listens in the network namespace of a process. Raises `OSError`."""
    with _ASKING, open(f"/proc/{pid}/ns/net", "rb") as network:  # noqa: PTH123
        socket.send_fds(_helper(), [b"."], [network.fileno()])
        error, fds, _, _ = socket.recv_fds(_helper(), 1, 1)
    if not fds:
        cause = os.strerror(error[0]) if error else "its helper has ended"
        raise OSError(f"cannot enter its network ({cause})")
    listener = socket.socket(fileno=fds[0])
    listener.set_inheritable(False)
    listener.bind(("127.0.0.1", port))
    listener.listen()
    return listener


@cache
def _helper() -> socket.socket:
    """Start the helper process and return a socket to it. It exits when that socket closes."""
    ours, theirs = socket.socketpair()
    with theirs:
        command = [sys.executable, "-I", "-S", __file__]
        streams = [(os.POSIX_SPAWN_DUP2, theirs.fileno(), stream) for stream in (0, 1)]
        os.posix_spawn(sys.executable, command, os.environ, file_actions=streams)
    return ours


def _serve(channel: socket.socket) -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    while networks := socket.recv_fds(channel, 1, 1)[1]:
        if not (child := os.fork()):
            try:
                _send_listener(libc, networks[0], channel)
            except OSError as error:
                channel.send(bytes([error.errno or 0]))
            finally:
                os._exit(0)
        os.close(networks[0])
        os.waitpid(child, 0)


def _send_listener(libc: ctypes.CDLL, network: int, channel: socket.socket) -> None:
    for namespace in (fcntl.ioctl(network, _NS_GET_USERNS), network):
        if libc.setns(namespace, 0):
            raise OSError(ctypes.get_errno(), "setns")
    with socket.socket() as listener:
        socket.send_fds(channel, [b"\0"], [listener.fileno()])


if __name__ == "__main__":
    _serve(socket.socket(fileno=0))
