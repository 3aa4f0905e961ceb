"""In-process terminals that have everything but a front end."""

import re
import socket
import subprocess
from contextlib import asynccontextmanager

import pytest
import trio

from vabanque_client.terminal.frontends import layout
from vabanque_client.terminal.navigation.start import StartNavigator
from vabanque_client.terminal.settings import Profile
from vabanque_client.terminal.shell import Output, Shell
from vabanque_client.terminal.styled_text import text_of
from vabanque_protocol.wire import requests
from vabanque_protocol.wire.endpoint import Endpoint


class Person:
    """A terminal without a front end, read as if in the smallest window."""

    def __init__(self, nursery, home, name):
        self.shell = Shell(nursery, Output(), False, trio.current_time)
        self.profile = Profile(home, pytest.fail)
        self.profile.settings.name = name or self.profile.settings.name
        self.start = StartNavigator(self.shell, self.profile, "", False)
        self.start.start_screen()

    @property
    def text(self):
        return " ".join(" ".join(map(text_of, layout.above_input(self.shell, 72, 22))).split())

    @property
    def log(self):
        return [text_of(entry) for entry in self.shell.screen.room.log]

    async def sees(self, pattern=""):
        with trio.move_on_after(30):
            while self.start.connector.busy or not (found := re.search(pattern, self.text)):  # noqa: ASYNC110
                await trio.sleep(0.005)
            return found
        pytest.fail(f"no {pattern!r} in: {self.text}")

    async def types(self, typed, pattern=""):
        self.shell.enter(typed)
        if navigator := self.start.connector.navigator:
            navigator.server.session.send(requests.Ping())  # a move has no reply to wait for
        return await self.sees(pattern)


@asynccontextmanager
async def terminals(folder, address=None):
    people = []

    async def come(name, device=None):
        people.append(Person(nursery, folder / (device or name), name))
        if address:
            people[-1].start.connector.go_to(Endpoint.parse(address))
            await people[-1].sees("Lobby|room|code")
        return people[-1]

    async with trio.open_nursery() as nursery:
        try:
            yield come
        finally:
            for person in people:
                person.start.connector.close()


def port_to_host_on(monkeypatch):
    """Return a free port, and make any hosted server listen on loopback only."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    popen, private = subprocess.Popen, ["--host", "127.0.0.1", "--no-discovery"]
    monkeypatch.setattr(
        subprocess, "Popen", lambda args, **more: popen(args + private * ("--port" in args), **more)
    )
    return port
