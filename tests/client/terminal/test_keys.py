"""A shell user's keys, on a real pseudo-terminal."""

import io
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import redirect_stdout
from unittest import mock

import pyte
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers.processes import command, posix_only, start
from vabanque_client.terminal.frontends.escapes import without_keys
from vabanque_client.terminal.frontends.typed_line import TypedLine
from vabanque_client.terminal.styled_text import columns

pytestmark = pytest.mark.filterwarnings("ignore:.*forkpty:DeprecationWarning")

ESC, LEFT, UP, DOWN = "\x1b", "\x1b[D", "\x1b[A", "\x1b[B"


def ctrl(letters):
    return "".join(chr(ord(letter.upper()) ^ 64) for letter in letters)


# After "say one two": the keys, and the line with a mark typed at the cursor.
EDITS = [
    (ESC + "\x7f", "say one |"),
    (ESC + "b", "say one |two"),
    (ctrl("a") + ESC + "f", "say| one two"),
    (ctrl("a") + ESC + "d", "| one two"),
    (ESC + "b" + ESC + "u", "say one TWO|"),
    ("\x1b[1;5D\x1b[1;5D\x1b[1;5C", "say one| two"),
    ("\x1b[1;3D\x1b\x1b[D\x1b[1;3C", "say one| two"),
    ("\x1b[H\x1b[3~", "|ay one two"),
    (ctrl("ad") + "\x1b[F", "ay one two|"),
    (ctrl("bbfk"), "say one tw|"),
    (ctrl("afe"), "say one two|"),
    (ctrl("wwy"), "say one two|"),
    (LEFT + ctrl("u"), "|o"),
    (ctrl("t"), "say one tow|"),
    (ctrl("h") + "\x7f", "say one t|"),
    (ctrl("w_"), "say one two|"),
    (ctrl("c"), "|"),
    (ctrl("c") + "rul\t", "rules|"),
    (ctrl("c") + "rul\x1b[Z", "rules|"),
    ("\x1b[200~ a  b\r\nquit\r\x1b[201~", "say one two a  b quit|"),
]
IDLE = [
    *ctrl("dfglnoqrsvx\\]^@"),
    *(ESC + key for key in "aeghijkmnopqrstvwxyzAQZ19.<#é\r"),
    *["\x1bOP", "\x1b[15~", "\x1b[24;5~", "\x1b[[A", "\x1b[2~", "\x1b[5~", "\x1b[6~", "\x1b[1;2D"],
    *["\x1b[99;9u", "\x1b[I", "\x1b[?1;2c", "\x1bOz", "\x1b]11;rgb:0/0/0\a", "\x1bP1$r\x1b\\"],
    *["\x1b[1;2R", "\x1b[<0;3;4M", "\x1b\x1b[99~"],
]


def has_line(window, text):
    return window.wait_for(rf"(?m)^(> )?{re.escape(text)}$")


def edit_in_the_lobby(window):
    window.wait_for("Lobby")
    for number, (keys, line) in enumerate([*EDITS, ("".join(IDLE), "say one two|")]):
        window.press(f"say one two{keys}|{ctrl('e')}{number}")
        has_line(window, f"{line}{number}")
        window.press(ctrl("c"))


def keep_passwords_from_the_history(window, code, previous):
    window.enter("say first")
    window.wait_for("says: first")
    window.enter(f"join {code} mellon1")
    window.wait_for("password of room")
    window.press(f"mellon2{ctrl('u')}mellon3{previous}!")
    has_line(window, "*" * 8)
    window.press(f"{ctrl('u')}\r")
    window.wait_for(r"(?s)Type create(?!.*password of room)")
    window.enter("who")
    window.press(f"mellon4\r{ctrl('u')}")
    window.wait_for("not a command")
    window.enter("create vabanque 3 PASSWORD=mellon5")
    window.wait_for("and then: join")
    window.press(f"draft{previous * 9}1")
    has_line(window, "say first1")
    window.press(f"{DOWN}2")
    has_line(window, "who2")
    window.press(f"{DOWN}3")
    has_line(window, "draft3")
    assert not re.search(b"mellon[23]", window.output)


@pytest.fixture
def locked_room(server, connect):
    return connect(server.port).hello("Ben").ask("create", game="riffifi", players=3, password="x")


@pytest.mark.slow
@posix_only
def test_the_full_screen_has_a_shells_keys(window, server, locked_room):
    ann = window(server.address, "--fast")
    edit_in_the_lobby(ann)
    ann.press("".join(key for key in IDLE if key != ctrl("d")) + f"{ESC}\x7f{ESC}bsay x")
    has_line(ann, "say x")
    ann.press(ESC)
    ann.wait_for("(?s)Lobby.*Esc back")
    ann.enter(f"join {locked_room['room']}")
    ann.wait_for("password of room")
    ann.press(f"half{ctrl('u')}more")
    has_line(ann, "****")
    ann.press(ESC)
    ann.wait_for("Lobby")
    ann.press(f"{ctrl('y_')}|")
    has_line(ann, "|")
    ann.enter(f"{ctrl('c')}create vabanque 3")
    ann.wait_for("Ctrl-F bots")
    ann.press(f"say hi{ctrl('bbf')}|")
    has_line(ann, "say h|i")
    assert "Ctrl-F" not in ann.text.splitlines()[-1]
    ann.enter("")
    ann.wait_for(r"(?s)waiting.*says: h\|i")
    ann.press(ctrl("f"))
    ann.wait_for("Your turn")
    ann.press(ctrl("d"))
    ann.wait_for("Ctrl-D again")
    ann.press(ctrl("d"))
    assert ann.wait_for_exit() == 0


@pytest.mark.slow
@posix_only
def test_the_plain_mode_has_them_too_and_sends_no_sequence(window, server, locked_room):
    ann = window(server.address, "--plain")
    edit_in_the_lobby(ann)
    keep_passwords_from_the_history(ann, locked_room["room"], UP)
    ann.enter(f"{ctrl('c')}say {'x' * 3000}")
    ann.wait_for("line is too long")
    ann.press(f"half{ctrl('cc')}")
    assert ann.wait_for_exit() == 0
    assert b"\x1b" not in ann.output


@posix_only
@pytest.mark.slow
def test_the_full_screen_keeps_passwords_from_the_history(window, server, locked_room):
    ann = window(server.address)
    ann.wait_for("Lobby")
    keep_passwords_from_the_history(ann, locked_room["room"], ctrl("p"))


@pytest.mark.slow
@posix_only
def test_a_dumb_terminal_hides_a_password_and_gets_its_echo_back(window, server, locked_room):
    ann = window(server.address, TERM="dumb")
    ann.wait_for("Lobby")
    ann.enter(f"join {locked_room['room']}")
    ann.wait_for("password of room")
    assert ann.child.waitnoecho(60)
    ann.enter("mellon")
    ann.wait_for("(?s)password of room.*password of room")
    assert ann.child.waitnoecho(60)
    ann.press(ctrl("c"))
    while ann.read():
        pass
    assert (ann.child.getecho(), b"mellon" in ann.output) == (True, False)


# `vabanque`, with the server that it hosts kept to loopback.
_ON_LOOPBACK = """
import subprocess
from vabanque_client.terminal import cli
popen, private = subprocess.Popen, ["--host", "127.0.0.1", "--no-discovery"]
subprocess.Popen = lambda args, **more: popen([*args, *private], **more)
cli.main()
"""


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@posix_only
@pytest.mark.slow
@pytest.mark.heavy
@pytest.mark.parametrize(
    ("flags", "term", "ending"),
    [([], "xterm", "stop"), (["--plain"], "xterm", "SIGTERM"), ([], "dumb", "SIGHUP")],
)
def test_no_key_stops_a_server_with_guests(window, connect, port, flags, term, ending):
    ann = window("-c", _ON_LOOPBACK, *flags, program=sys.executable, TERM=term)
    ann.wait_for("Play against bots")
    ann.enter(f"host {port}")
    ann.wait_for("Lobby")
    ben = connect(port).hello("Ben", social=True)
    for number, keys in enumerate(["quit\r", ctrl("d"), ctrl("\\c")]):
        ann.press(keys)
        ann.wait_for(r"(?s)One guest is on your server(?!.*Lobby)")
        ann.enter("")
        ann.wait_for(r"(?s)Lobby(?!.*One guest)")
        ann.enter(f"say still on{ESC}b{LEFT}{ctrl('e')} {number}")
        assert ben.expect("lobby_chat")["text"] == f"still on {number}"
    ann.child.kill(signal.SIGINT)
    ann.wait_for(r"(?s)One guest is on your server(?!.*Lobby)")
    ann.press(ctrl("cdcdcd"))
    ann.wait_for("Only the word stop")
    if ending == "stop":
        ann.enter("stop")
    else:
        ann.child.kill(getattr(signal, ending))
    assert ann.wait_for_exit() == 0


@posix_only
@pytest.mark.slow
def test_a_script_quits_at_once_with_guests_on(connect, port):
    with start("python", "-c", _ON_LOOPBACK, stdin=subprocess.PIPE) as ann:
        print(f"host {port}", file=ann.stdin, flush=True)
        assert any("Lobby" in line for line in ann.stdout)
        connect(port).hello("Ben")
        print("quit", file=ann.stdin, flush=True)
        assert ann.wait(60) == 0


@posix_only
@pytest.mark.slow
def test_ctrl_z_gives_the_terminal_back_until_fg(window):
    ann = window("-i", program="/bin/sh", PS1="shell$ ", ENV="")
    ann.enter(command("vabanque"))
    ann.wait_for("Play against bots")
    ann.press(f"na{ctrl('z')}")
    ann.wait_for("Stopped|Suspended")
    assert ann.output.rfind(b"\x1b[?1049l") > ann.output.rfind(b"\x1b[?1049h")
    ann.screen.reset()
    ann.enter("fg")
    ann.wait_for(r"(?s)Play against bots.*> na")
    ann.enter("me")
    ann.wait_for("What is your name")


def test_keys_that_a_terminals_driver_lets_in_are_dropped():
    assert without_keys("".join(f"é{key}" for key in IDLE)) == "é" * len(IDLE)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.text("ab漢", max_size=60), st.integers(0, 60)), max_size=6))
def test_the_plain_mode_shows_the_text_around_the_cursor(steps):
    screen, line = pyte.Screen(80, 3), TypedLine()
    for text, cursor in steps:
        cursor = min(cursor, len(text))
        with redirect_stdout(io.StringIO()) as sent, mock.patch.dict(os.environ, COLUMNS="80"):
            line.show(text, cursor)
        pyte.Stream(screen).feed(sent.getvalue())
        cells = [screen.buffer[0][x].data for x in range(80)]
        before, after = "".join(cells[: screen.cursor.x]), "".join(cells[screen.cursor.x :])
        assert screen.cursor.y == 0
        assert text[:cursor].endswith(before)
        assert text[cursor:].startswith(after.rstrip())
        assert columns(text) > 79 or (before + after).rstrip() == text
