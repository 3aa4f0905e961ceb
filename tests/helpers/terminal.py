"""The terminal's screens without a terminal, and the real program on a pseudo-terminal."""

import os
import re
import time
from types import SimpleNamespace

import trio

from tests.helpers.games import positions
from vabanque_client.terminal.frontends import layout
from vabanque_client.terminal.screens.room.screen import RoomActions, RoomScreen
from vabanque_client.terminal.shell import Output, Shell
from vabanque_client.terminal.state.club import ClubState
from vabanque_client.terminal.state.programs import Programs
from vabanque_client.terminal.state.room import RoomState
from vabanque_client.terminal.styled_text import text_of
from vabanque_protocol.games import Setup
from vabanque_protocol.games.match import Match
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.framing import FrameReader
from vabanque_protocol.wire.messages import Joined, SeatInfo, read_message
from vabanque_protocol.wire.pushes import Pushes, Receiver

NAMES = ("Ann", "Ben", "Cy", "Di", "Ed", "Flo")


def joined_for(setup, seat=0, names=NAMES):
    seats = [SeatInfo(n, open=False, connected=True, name=names[n]) for n in range(setup.players)]
    return Joined("KXQP", setup.game.name, setup.players, setup.options, 0, seats, seat)


def push_for(match, events, seat=0, ms_left=None):
    reader = FrameReader.for_client()
    pushes = Pushes("KXQP", match.game.name, match)
    pushes.add_events(events)
    send = lambda _, data: reader.feed(data)  # noqa: E731
    pushes.send({None: Receiver(seat)}, not match.to_move, ms_left, send, send)
    return read_message(reader.read())


def turns_of(setup, steps):
    for match, history in positions(setup, seed=0):
        if match.step in steps:
            yield joined_for(setup, match.to_move[0]), push_for(match, history, match.to_move[0])


class RoomUI:
    """A room's screen in a shell, with the requests that it sends kept in `sent`."""

    def __init__(self, joined, push=None, paced=False):
        self.sent, self.time = [], 0.0
        nursery = SimpleNamespace(cancel_scope=trio.CancelScope())  # all that `quit` needs
        self.shell = Shell(nursery, Output(), paced, lambda: self.time)
        self.room = RoomState(joined, paced, self.shell.echo)
        self.server = server = SimpleNamespace(
            send=self.sent.append,
            leave=lambda _: None,
            send_and_say=lambda request, _: self.sent.append(request),
            may_take=lambda seats, _: any(seat.open for seat in seats),
            club=ClubState(None, solo=False),
            programs=Programs(None, solo=True),
            name="Ann",
            solo=False,
            page=None,
            public_address=Address("192.168.100.200", 17531),
            session=SimpleNamespace(online=True, unencrypted=False, fingerprint="5f" * 32),
        )
        actions = RoomActions(*[lambda *_: None] * len(RoomActions._fields))
        self.shell.show(RoomScreen(self.room, server, actions, self.shell.now))
        if push:
            self.room.follow(push, self.time)

    def rows(self, width=80, height=24):
        return [text_of(row) for row in layout.above_input(self.shell, width, height)]

    def text(self, width=80, height=24):
        return " ".join(" ".join(self.rows(width, height)).split())


def ui_at(setup, step, **more):
    return RoomUI(*next(turns_of(setup, [step])), **more)


def crowded_payout():
    """Set up a payout for six long names, with every card and three pawns at table E."""
    setup = Setup.of("vabanque", 6, {})
    match, names = Match(setup, []), [f"Maximiliane Featherston{n}" for n in range(6)]
    ui, history = RoomUI(joined_for(setup, 0, names), paced=True), list(match.opening)
    while match.step < 48:
        if match.step == 47:
            ui.room.follow(push_for(match, history), 0)
            history = []
        seat, phase = match.to_move[0], match.position.phase
        choice = max(0, 4 - 2 * seat) if phase == "walk" else 4
        history += match.play(seat, setup.game.legal(match.position, seat)[choice])
    ui.room.follow(push_for(match, history), 0)
    return ui


class Window:
    """`vabanque` on a real pseudo-terminal, read through a terminal emulator."""

    def __init__(self, command, *args, cwd=None, **env):
        import pexpect
        import pyte

        env = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8", **env}
        self.child = pexpect.spawn(command, list(args), env=env, cwd=cwd, dimensions=(24, 80))
        self.child.delaybeforesend = None
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""

    @property
    def text(self):
        return "\n".join(row.rstrip() for row in self.screen.display)

    def read(self):
        import pexpect

        try:
            data = self.child.read_nonblocking(2**16, 0.05)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.output += data
        self.stream.feed(data)
        return True

    def wait_for(self, pattern):
        deadline = time.monotonic() + 60
        # The cursor is hidden while a screen is half drawn, and half the one before.
        while self.screen.cursor.hidden or not (found := re.search(pattern, self.text)):
            assert self.read(), f"it ended before {pattern!r}:\n{self.text}"
            assert time.monotonic() < deadline, f"no {pattern!r} on:\n{self.text}"
        return found

    def press(self, keys):
        self.child.send(keys)

    def enter(self, line):
        self.press(f"{line}\r")

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)

    def wait_for_exit(self):
        while self.read():
            pass
        return self.child.wait()
