"""The first program in a sandbox: it opens the game's port, sets limits and becomes the entrant.

It runs for every seat of every game, so it imports next to nothing and needs no package.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import os
import resource
import sys


def main(channel_fd: int, port: int, user: int, tasks: int, command: list[str]) -> None:
    channel = _socket.socket(fileno=channel_fd)
    # The entrant inherits neither bubblewrap's pipe nor the channel, whose end means a good `exec`.
    os.closerange(3, channel_fd)
    os.closerange(channel_fd + 1, 1024)
    os.set_inheritable(channel_fd, False)
    # A socket stays in the network in which it was made, so the arena can serve this one.
    listener = _socket.socket()
    listener.bind(("127.0.0.1", port))
    listener.listen()
    with open("/proc/self/oom_score_adj", "wb") as score:  # noqa: PTH123
        score.write(b"1000")  # if the machine runs out of memory, the entrant goes first
    for limit, most in ((resource.RLIMIT_NPROC, tasks), (resource.RLIMIT_NOFILE, 256)):
        resource.setrlimit(limit, (most, most))
    if user:
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    shown = [listener.fileno(), os.open("/tmp", os.O_RDONLY), os.open("/dev/shm", os.O_RDONLY)]
    numbers = b"".join(fd.to_bytes(4, sys.byteorder) for fd in shown)
    channel.sendmsg([b"ready"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, numbers)])
    for ignored in (_signal.SIGPIPE, _signal.SIGXFSZ):  # by Python, which others must not inherit
        _signal.signal(ignored, _signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        channel.send(str(error.errno).encode())


if __name__ == "__main__":
    channel_fd, port, user, tasks = map(int, sys.argv[1:5])
    main(channel_fd, port, user, tasks, sys.argv[5:])
