"""These scripts are the slow, huge, endless and unread clients of HTTP and WebSockets."""

import random
import string
import time
from functools import cache
from pathlib import Path

import vabanque_web
from support import greedy_scripts, web
from support.greedy import Line, Script, Steps

_DONE = web.text(type="ping", id="done")
_PINGS = web.masked(web.PING) * 680  # what the server reads at once


@cache
def _largest_file() -> bytes:
    folder = Path(vabanque_web.__file__).parent
    largest = max(folder.rglob("*.js"), key=lambda file: file.stat().st_size)
    return web.get(f"/static/{largest.relative_to(folder).as_posix()}")


def _fetch(line: Line, request: bytes) -> Steps[None]:
    line.has_frames = False
    line.send([request])
    yield from line.await_text(b"HTTP/1.1 200")
    line.crowd.tally.welcomed += 1


def _open(line: Line) -> Steps[None]:
    line.has_frames = False
    line.send([web.UPGRADE, web.text(type="hello", protocol=1, name="Greedy", social=True)])
    yield from line.await_text(b'"welcome"')
    line.crowd.tally.welcomed += 1


def _ask(line: Line, frames: list[bytes]) -> Steps[None]:
    line.send([*frames, _DONE])
    yield from line.await_text(b'"id":"done"')
    line.crowd.tally.served += len(frames) + 1


def _flood(line: Line, frames: list[bytes]) -> Steps[None]:
    yield from _open(line)
    while True:
        yield from _ask(line, frames)


def _pour(line: Line, data: bytes, every: float) -> Steps[None]:
    """Send the same bytes for ever, and wait for no answer."""
    while True:
        line.send([data])
        due = time.monotonic() + every
        while time.monotonic() < due:
            yield


def _misbehave(line: Line, start: bytes, more: bytes, every: float) -> Steps[None]:
    """Send a request without an end, once a whole one has shown that the server takes HTTP."""
    line.has_frames = False
    if line.crowd.tally.welcomed:
        line.send([start])
        yield from _pour(line, more, every)
    yield from _fetch(line, web.get("/"))


def _among_rooms(line: Line, then: Steps[None]) -> Steps[None]:
    """Open 200 rooms through frames, and then start again with a script that needs them."""
    if line.crowd.rooms is None:
        yield from greedy_scripts.shared_rooms(line, 200)
    else:
        yield from then


def http_file(line: Line) -> Steps[None]:
    return _fetch(line, _largest_file())


def http_qr(line: Line) -> Steps[None]:
    """Ask for QR codes that are in no cache."""
    code = "".join(random.choices(string.ascii_uppercase, k=16))
    return _fetch(line, web.get(f"/qr/{code}.svg"))


def http_huge(line: Line) -> Steps[None]:
    """Send as many and as long headers as a request may have."""
    return _fetch(line, web.get("/server.json", *[f"If-None-Match: {'x' * 105}"] * 127))


def http_slow(line: Line) -> Steps[None]:
    """Send most of the longest request at once, and the rest a byte at a time."""
    return _misbehave(line, b"GET / HTTP/1.1\r\n" + b"a:\n" * 4500, b"a", 0.001)


def http_endless(line: Line) -> Steps[None]:
    return _misbehave(line, b"GET /", b"a" * 2**16, 0.05)


def http_unread(line: Line) -> Steps[None]:
    if line.crowd.tally.welcomed:
        line.stop_reading()
    yield from _misbehave(line, _largest_file(), _largest_file() * 100, 0.05)


def ws_hello(line: Line) -> Steps[None]:
    return _open(line)


def ws_huge(line: Line) -> Steps[None]:
    """Send messages just under 16 KiB, with an object to build for every three bytes."""
    return _flood(line, [web.text(type="ping", padding=[[{}] * 256] * 21)] * 2)


def ws_slow(line: Line) -> Steps[None]:
    yield from _open(line)
    for byte in web.text(type="ping", padding="x" * 16_000):
        line.send([bytes([byte])])
        yield


def ws_endless(line: Line) -> Steps[None]:
    """Send a message of empty fragments, which never passes the limit on its size."""
    yield from _open(line)
    line.send([web.masked(web.FIRST_FRAGMENT)])
    yield from _pour(line, web.masked(web.FRAGMENT) * 2000, 0.2)


def ws_pings(line: Line) -> Steps[None]:
    return _flood(line, [_PINGS])


def ws_list_rooms(line: Line) -> Steps[None]:
    return _among_rooms(line, _flood(line, [web.text(type="list_rooms")] * 20))


def ws_unread(line: Line) -> Steps[None]:
    """Ask for room lists and pongs, and read none of them."""

    def unread() -> Steps[None]:
        yield from _open(line)
        line.stop_reading()
        yield from _pour(line, web.text(type="list_rooms") * 50 + _PINGS, 1)

    return _among_rooms(line, unread())


def ws_watch_lobby(line: Line) -> Steps[None]:
    """Follow the lobby, while a few connections keep changing all of it."""
    if line.number < 8:
        yield from greedy_scripts.create_leave(line)
    yield from _open(line)
    yield from _ask(line, [web.text(type="watch_lobby")])
    yield from line.repeat([])


def ws_watch_live(line: Line) -> Steps[None]:
    """Watch all the honest games, so that each of their moves is converted to JSON."""
    if line.number == 0:
        yield from greedy_scripts.watch_live(line)
    yield from _open(line)
    while True:
        yield from _ask(line, [web.text(type="watch", room=r) for r in line.crowd.rooms or []])


WEB_SCRIPTS: dict[str, Script] = {
    script.__name__: script
    for script in [
        *(http_file, http_qr, http_huge, http_slow, http_endless, http_unread),
        *(ws_hello, ws_huge, ws_slow, ws_endless, ws_pings, ws_list_rooms, ws_unread),
        *(ws_watch_lobby, ws_watch_live),
    ]
}
