"""The server that a terminal runs: it is not stopped by a slip, and comes back if it dies."""

import os
import signal

import pytest

from tests.helpers.people import port_to_host_on, terminals
from tests.helpers.processes import children, linux_only
from vabanque_client.terminal.frontends import layout
from vabanque_client.terminal.navigation import own_server
from vabanque_client.terminal.styled_text import text_of


async def test_a_host_with_guests_stops_only_by_typing_a_word(tmp_path, monkeypatch):
    port, quits = port_to_host_on(monkeypatch), []
    async with terminals(tmp_path) as start, terminals(tmp_path, f"127.0.0.1:{port}") as come:
        ann = await start("Ann")
        await ann.types(f"host {port}", "Lobby")
        await ann.types("back", "Lobby.*Do it again")
        await ann.types("create riffifi 3", "waiting")
        ann.start.connector.guard_stop(ann.shell.quit, lambda: quits.append("alone"))
        await ann.sees()
        ben = await come("Ben")
        for _ in range(3):
            ann.start.connector.guard_stop(ann.shell.quit, lambda: quits.append("with a guest"))
        await ann.sees("One guest is on your server.*Only the word stop")
        assert quits == ["alone"]
        assert text_of(layout.toolbar(ann.shell, 80, typing=False)).strip() == "Esc back"
        await ann.types("", "waiting")
        await ann.types("lobby", "Lobby")
        for answer in ("back", ""):
            await ann.types("back", "Stop hosting")
            await ann.types("yes", "Only the word stop")
            await ann.types(answer, "Lobby")
        ann.shell.piped = True
        ann.start.connector.guard_stop(ann.shell.quit, lambda: quits.append("a script"))
        assert quits == ["alone", "a script"]
        ann.shell.piped = False
        await ben.types("who", "Ann")
        await ann.types("back", "Stop hosting")
        await ann.types(" STOP ", "Choose by number")
        await ben.sees("CONNECTION LOST")


@pytest.mark.slow
@linux_only
async def test_a_killed_solo_server_is_started_again_but_not_for_ever(tmp_path, monkeypatch):
    monkeypatch.setattr(own_server, "_MAX_RESTARTS", 1)
    others = set(children(os.getpid()))

    def kill():
        (server,) = set(children(os.getpid())) - others
        os.kill(server, signal.SIGKILL)

    async with terminals(tmp_path) as start:
        ann = await start("Ann")
        await ann.types("play", "Bots")
        await ann.types("start vabanque 3 easy", "Your turn")
        kill()
        await ann.sees("Connected again.*Your turn")
        await ann.types("chip b", "You put 5 on table B")
        kill()
        await ann.sees("cannot be started again. Its games are kept.*Choose by number")
