"""These tests check how the commands lead browsers in: addresses, QR codes and `--web`."""

import json
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from urllib.request import urlopen

import pytest
import segno
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st
from websockets.sync.client import connect

from tests.helpers.people import terminals
from tests.helpers.processes import ROOT, ServerProcess, command, posix_only, run
from tests.helpers.terminal import RoomUI, Window, joined_for, ui_at
from vabanque_client.net.errors import SessionError
from vabanque_client.net.local_server import PRIVATE, LocalServer
from vabanque_client.net.page import find_page, page_to_share
from vabanque_protocol.games import Setup
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import Endpoint, PageAddress
from vabanque_protocol.wire.requests import Join

LAN = "192.168.178.12"
# The server listens on loopback, but names an address on the LAN.
AS_IF_ON_A_LAN = f"""
from vabanque_server import cli
cli._public_addresses = lambda own: [own._replace(host=host) for host in ("{LAN}", "10.0.0.2")]
cli.main()
"""
ON_LOOPBACK = """
import subprocess
popen, private = subprocess.Popen, ["--host", "127.0.0.1", "--no-discovery"]
subprocess.Popen = lambda args, **more: popen(args + private * ("--port" in args), **more)
from vabanque_client.terminal import cli, web
web.DEFAULT_PORT, web._PORTS = {0}, {1}
cli.main()
"""
ON_LOOPBACK_FLAGS = ("--host", "127.0.0.1", "--port", "0", "--no-discovery", "--in-memory")


@pytest.fixture
def window():
    windows = []

    def open_window(*args, **env):
        windows.append(Window(*args, **env))
        return windows[-1]

    yield open_window
    for opened in windows:
        opened.child.close(force=True)
        assert b"Traceback" not in opened.output


def shows_code(window, url, ground):
    """Return whether the emulator, on a dark or light ground, shows the URL's code and border."""
    is_dark = {"000000": "1", "ffffff": "0"}
    ink, paper = ("0", "1") if ground == "dark" else ("1", "0")
    pixels = []
    for y in range(window.screen.lines):
        halves = ["", ""]
        for x in range(window.screen.columns):
            cell = window.screen.buffer[y][x]
            colours = is_dark.get(cell.fg, ink), is_dark.get(cell.bg, paper)
            fore, back = colours[::-1] if cell.reverse else colours
            for half, inked in enumerate(("▀█", "▄█")):
                halves[half] += fore if cell.data in inked else back
        pixels += halves
    code = ["".join(map(str, row)) for row in segno.make_qr(url).matrix_iter(border=2)]
    large = ["".join(2 * module for module in row) for row in code for _ in range(2)]
    return any(
        [row[x : x + len(wanted)] for row in pixels[y : y + len(wanted)]] == wanted
        for wanted in (code, large)
        for y in range(len(pixels))
        for x in range(len(pixels[0]))
    )


def lan_server(window, rows=24, **env):
    server = window(sys.executable, "-c", AS_IF_ON_A_LAN, *ON_LOOPBACK_FLAGS, **env)
    server.resize(80, rows)
    server.wait_for("Ctrl-C stops")
    return server, server.wait_for(r"Phones open: +(http://\S+:(\d+)/)")


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(("rows", "env"), [(24, {}), (40, {"PYTHONIOENCODING": "ascii"})])
def test_the_banner_draws_a_code_for_dark_and_light_terminals(window, rows, env):
    server, found = lan_server(window, rows, **env)
    assert found[1] == f"http://{LAN}:{found[2]}/"
    assert f"{found[1]}  (the QR code above)" in server.text
    assert shows_code(server, found[1], "dark") and shows_code(server, found[1], "light")
    assert not shows_code(server, f"http://10.0.0.2:{found[2]}/", "dark")


@posix_only
def test_a_dumb_terminal_gets_no_code(window):
    dumb, _ = lan_server(window, TERM="dumb")
    assert dumb.output.isascii() and b"\x1b" not in dumb.output and b"QR" not in dumb.output


@posix_only
def test_a_code_of_a_loopback_address_comes_with_a_warning(window):
    server = window(command("vabanque-server"), *ON_LOOPBACK_FLAGS)
    server.wait_for("Ctrl-C stops")
    url = server.wait_for(r"Browsers open: (\S+)  \(the QR code above; this machine only\)")[1]
    assert shows_code(server, url, "dark")


def test_the_banner_promises_phones_no_loopback_address(other_server):
    assert f"Browsers open: http://{other_server.address}/\n" in other_server.banner


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("flags", [[], ["--plain"], ["--ascii"], ["--plain", "--ascii"]])
def test_a_waiting_room_leads_phones_to_itself(window, flags):
    _, found = lan_server(window)
    ann = window(command("vabanque"), f"127.0.0.1:{found[2]}", *flags)
    ann.wait_for(f"Phones open: {found[1]}{'  Type qr' if flags else ''}")
    assert flags or shows_code(ann, found[1], "light")
    ann.enter("create vabanque 6")
    url = ann.wait_for(f"Phones open: ({found[1]}[A-Z]{{4}})")[1]
    if flags == ["--ascii"]:
        ann.enter("qr")
        ann.wait_for(r"make the window \d+ rows taller")
    if flags:
        ann.resize(80, 44)
        ann.enter("qr")
    deadline = time.monotonic() + 20
    while not shows_code(ann, url, "light"):
        assert ann.read() and time.monotonic() < deadline, ann.text
    assert shows_code(ann, url, "dark")
    assert "--ascii" not in flags or ann.output.isascii()


@pytest.mark.parametrize(("width", "height", "has_code"), [(80, 24, True), (72, 22, False)])
def test_a_waiting_room_loses_nothing_to_its_code(width, height, has_code):
    ui = RoomUI(joined_for(Setup.of("vabanque", 6, {})))
    ui.server.page = PageAddress(Address(LAN))
    ui.room.note("Ben says: hello")
    text = ui.text(width, height)
    assert ("▄" in text, "Type qr" in text) == (has_code, not has_code)
    for wanted in ("6. Flo", f"http://{LAN}:7531/KXQP", "#" + "5f" * 16, "join KXQP", "hello"):
        assert wanted in text


@pytest.mark.parametrize(
    ("flags", "answer"), [([], "No phone can reach this server"), (["--no-web"], "has no page")]
)
async def test_the_terminal_claims_no_page_that_phones_cannot_open(tmp_path, flags, answer):
    server = ServerProcess(tmp_path / "data", *flags)
    try:
        async with terminals(tmp_path, server.address) as come:
            ann = await come("Ann")
            await ann.types("create riffifi 3", "waiting")
            assert "Phones" not in ann.text and ("http://" in ann.text) == (not flags)
            await ann.types("qr", answer)
    finally:
        server.kill()


@pytest.mark.parametrize(
    ("url", "dialled", "shared"),
    [
        ("http://10.0.0.2:7531/", "localhost", "http://10.0.0.2:7531/"),
        ("http://10.0.0.2:7531/", "203.0.113.9:80", "http://203.0.113.9:80/"),
        ("http://10.0.0.2:7531/", "club.example", "http://10.0.0.2:7531/"),
        ("https://club.example:7531/", "10.0.0.2", "https://club.example:7531/"),
        ("http://\x1b[2J/", "localhost", None),
        (None, "10.0.0.2", None),
    ],
)
def test_the_address_to_share_is_one_that_the_server_accepts(url, dialled, shared):
    page = page_to_share(url, Address.parse(dialled))
    assert (page and page.url()) == shared


@pytest.mark.parametrize(
    ("pasted", "endpoint"),
    [
        ("http://10.0.0.2:7600/kxqp", Endpoint(Address("10.0.0.2", 7600), room="KXQP")),
        (" Phones open:  HTTP://Den:7531/ ", Endpoint(Address("den"))),
        ("<https://[::1]/screen/KXQP/?x>", Endpoint(Address("::1", 443), None, "KXQP", True)),
        ("http://den", Endpoint(Address("den", 80))),
    ],
)
def test_a_page_s_address_serves_as_an_address(pasted, endpoint):
    assert Endpoint.parse(pasted) == endpoint


@given(st.text("htps:/[]a.09#?\x1b é", max_size=30))
def test_a_page_s_address_is_parsed_or_refused(text):
    with suppress(ValueError):
        address = Endpoint.parse(f"http://{text}").address
        assert Address.parse(str(address)) == address


def test_a_private_server_has_no_page():
    server = LocalServer(None, *PRIVATE)
    try:
        with pytest.raises(SessionError, match="has no Vabanque page"):
            find_page(server.address)
    finally:
        server.stop()


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Set a fake browser, and return a function that lists the addresses that it was given."""
    log, browser = tmp_path / "opened", tmp_path / "browser"
    log.touch()
    browser.write_text(f'#!/bin/sh\necho "$1" >> "{log}"\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    monkeypatch.setenv("VABANQUE_HOME", str(tmp_path / "home"))
    return lambda: log.read_text().split()


@pytest.mark.slow
@pytest.mark.heavy
@posix_only
def test_web_keeps_its_port_and_shares_its_server(window, opened, tmp_path):
    def start():
        return window(sys.executable, "-c", ON_LOOPBACK.format(ports[0], ports), "--web")

    def stop(running):
        running.wait_for("Ctrl-C stops")
        os.kill(running.child.pid, signal.SIGINT)
        assert running.wait_for_exit() == 0 and "Stopped." in running.text

    with socket.create_server(("127.0.0.1", 0)) as taken:
        with socket.create_server(("127.0.0.1", 0)) as free:
            ports = [taken.getsockname()[1], free.getsockname()[1]]
        first, url = start(), f"http://127.0.0.1:{ports[1]}/"
        first.wait_for("Ctrl-C stops")
    with urlopen(url) as page:
        assert b"<script" in page.read()
    second = start()
    assert second.wait_for_exit() == 0 and "runs already" in second.text
    stop(first)
    stop(start())
    with socket.create_server(("127.0.0.1", ports[1])):
        stop(moved := start())
    assert f"Port {ports[1]} is in use" in moved.text
    assert opened() == [url, url, url, f"http://127.0.0.1:{ports[0]}/"]
    sample = json.loads((ROOT / "tests/samples/web-1.json").read_text())
    assert json.loads((tmp_path / "home/web.json").read_text()) == sample | {"port": ports[1]}


@posix_only
def test_web_opens_another_server_s_room_unless_that_is_gone(opened, other_server):
    url = f"http://{other_server.address}/KXQP"
    assert url in run("vabanque", url.lower(), "--web").stdout
    other_server.kill()
    assert "no server is running there" in run("vabanque", url, "--web").stderr
    assert opened() == [url]


@pytest.mark.slow
async def test_a_stand_in_is_offered_for_a_sleeping_browser(tmp_path, other_server):
    async with terminals(tmp_path, other_server.address) as come:
        ann = await come("Ann")
        code = (await ann.types("create riffifi 3", r"room ([A-Z]{4})"))[1]
        with connect(f"ws://{other_server.address}/ws", proxy=None) as phone:
            phone.send(json.dumps({"type": "hello", "protocol": 1, "name": "Ben"}))
            phone.send(json.dumps({"type": "join", "room": code}))
            await ann.sees("Ben sits down")
        await ann.sees(r"Ben \(asleep\)")
        await ann.types("standin", "standin works for")
        await ann.types("bots easy")
        while (await ann.sees("Your turn|Ben is asleep. Wait, or type standin"))[0] == "Your turn":
            await ann.types(ann.shell.screen.completions()[0])
        await ann.types("standin", "Ben is away. A house bot stands in")


def test_a_player_with_a_stand_in_is_told_how_to_return():
    ui = ui_at(Setup.of("riffifi", 3, {}), 3)
    assert "Type sit" not in ui.text()
    me = ui.room.roster.me
    ui.room.reseat(
        [evolve(s, bot="steady", stand_in=True) if s.seat == me else s for s in ui.room.seats]
    )
    assert "Type sit to take your seat back" in ui.text()
    ui.shell.enter("sit")
    assert ui.sent == [Join("KXQP")]
