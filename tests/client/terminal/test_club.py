"""The terminal's side of the club: real programs on pipes, and shells on a real server."""

import subprocess

import pytest

from tests.helpers.clients import play, seat_all
from tests.helpers.people import port_to_host_on, terminals
from tests.helpers.processes import command, run
from vabanque_client.terminal.frontends import layout
from vabanque_client.terminal.screens.club import history, standings
from vabanque_client.terminal.styled_text import text_of
from vabanque_protocol.wire import requests

WIDE = "語" * 24


async def test_a_taken_name_is_not_registered_and_a_link_brings_its_owner_in(server, tmp_path):
    async with terminals(tmp_path, server.address) as come:
        ann, laptop = await come("Ann"), await come("Ann", "laptop")
        await laptop.sees("Ann is taken here.*link CODE")
        await ann.types("who", "Ann: in the lobby, you Ann 2: in the lobby, guest")
        await laptop.types("link BBBB-BBBB", "Lobby.*wrong, used or too old")
        await laptop.types(f"link {(await ann.types('link', r'code is (....-....)'))[1]}", "Linked")
        await ann.sees("connected again elsewhere")
        again = await come(None, "laptop")
        code = (await again.types("link", r"code is (....-....).*is Ann here"))[1]
    first = run("vabanque", server.address, "--name", "Zed", "--link", code, input="").stdout
    assert "you are Ann from now on" in first
    assert "Player, Ann (you)" in run("vabanque", server.address, input="player").stdout


async def test_standings_history_and_a_game_s_end(server, connect, tmp_path, monkeypatch):
    monkeypatch.setattr(standings, "PAGE", 2)
    monkeypatch.setattr(history, "PAGE", 1)
    peers = [connect(server.port).hello(name) for name in (WIDE, "Ben", "Cy")]
    for peer in peers:
        peer.ask("register")
    theirs = seat_all(peers, "riffifi", options={"rounds": 1})
    play(peers)
    async with terminals(tmp_path, server.address) as come:
        ann = await come("Ann")
        await ann.types("standings", "Riffifi.* Provisional.*1 to 2 of 3")
        await ann.types("next", "3 to 3 of 3")
        await ann.types("", "Player.*provisional.*not met")
        await ann.types("standings chess", "no game or season")
        await ann.types("create riffifi 3 rounds=1", "waiting")
        assert layout.shortcuts(ann.shell, typing=False)["c-f"].word == "bots"
        for peer in peers[:2]:
            peer.ask("join", room=ann.shell.shown_room)
        for end in (r"Ann \(you\) \d+ points? (winner )?rating \d+ [+-]\d", "Wins after 2 games"):
            code = (await ann.sees(r"room (\w+) · round"))[1]
            while play(peers[:2])["type"] != "game_over":
                if move := (await ann.sees(r"Game over|Your turn.*: (\w+ \d)"))[1]:
                    await ann.types(move)
            await ann.sees(end)
            await ann.types("rematch", "held for Ben")
            assert "c-f" not in layout.shortcuts(ann.shell, typing=False)
            for peer in peers[:2]:
                peer.ask("rematch", room=code)
        await ann.types(f"player {WIDE}", r"█.*against you: ahead \d")
        await ann.types(
            "history", rf"your games ▶ {code} \d{{4}}-\d\d-\d\d \d\d:\d\d Riffifi rated won by"
        )
        await ann.types(f"save {tmp_path / 'kept.json'}", "Saved")
        for typed in ("all", "next", "next"):
            await ann.types(typed)
        await ann.types("next", f"{theirs}.*last page")
        await ann.types("", "Replay")


async def test_people_meet_and_a_creator_has_the_last_word(server, tmp_path):
    async with terminals(tmp_path, server.address) as come:
        ann, ben, cy = [await come(name) for name in ("Ann", "Ben", "Cy")]
        assert "No rooms yet" not in (await cy.sees(r".*Ann \(in the lobby\).*"))[0]
        await cy.types("ignore ANN", "You ignore")
        await ann.types(f"say {'la ' * 90}")
        await ann.types(f"say {'la ' * 90}")
        await ann.types(f"say {'la ' * 90}")
        await ann.types("say evening")
        await ben.sees(r"lobby\)\. Ann says: la.*evening")
        await ann.types("create riffifi 3 password=sesame", "waiting")
        for name in ("Ben", "Cy"):
            await ann.types(f"invite {name}", "is invited")
        await ben.sees("Ann says: evening.*Type accept")
        await cy.types("log", "Nothing has been said")
        cy = await come(None, "Cy")
        await cy.types("unignore Ben", "You ignore ANN")
        await ann.types("invite Cy")
        await cy.types("player")
        await cy.types("accept", "Nobody has invited you")
        await ben.types("accept", r"Ben \(you\)")
        await ben.types("say hello", "Ben says: hello")
        await ann.types("free ben to Cy", r"held for Cy.*Watching: Ben")
        await ben.sees("was freed")
        assert not {"bots", "free", "kick"} & {c.word for c in ben.shell.commands()}
        await ann.types("kick Ben", "out of this room")
        await ben.sees("kicked you out")
        assert "watching" not in ben.text
        assert [c.word for c in ben.shell.screen.commands()] == ["log", "lobby"]
        assert "Ben says: hello" in ben.log
        assert "Watching" not in " ".join(ben.shell.screen.describe())


async def test_the_log_outlasts_a_restart_and_names_each_move_s_maker(server, connect, tmp_path):
    ben, cy = (connect(server.port).hello(name) for name in ("Ben", "Cy"))
    async with terminals(tmp_path, server.address) as come:
        ann = await come("Ann")
        code = (await ann.types("create vabanque 3", r"room (\w+)"))[1]
        for peer in (ben, cy):
            peer.ask("join", room=code)
        await ann.sees("Your turn")
        ann.shell.enter("chip a")
        for peer in (ben, cy):
            peer.move(peer.expect("turn"))
        await ann.types("say good luck", "Your turn")
        await ann.types("kick Ben")
        before = ann.log
        server.restart()
        await ann.sees("Connected again.*Your turn")
        assert ann.log[: len(before)] == before
        assert ann.log.count("Ben puts 5 on table A.") == ann.log.count("Ann says: good luck") == 1
        di = await come("Di")
        await di.types(f"join {code}", "Ann's turn")
        assert "Ben puts 5 on table A." in di.log


@pytest.mark.slow
async def test_the_host_s_words(tmp_path, monkeypatch):
    port = port_to_host_on(monkeypatch)
    async with terminals(tmp_path) as start, terminals(tmp_path, f"127.0.0.1:{port}") as come:
        ann = await start("Ann")
        await ann.types(f"host {port}", "Lobby")
        ben = await come("-Ben")
        await ann.types("season", "Are you sure")
        await ann.types("", "Lobby")
        await ann.types("standings", "season 1")
        await ann.types("say welcome", "Lobby.*Ann says: welcome")
        await ann.types("announce last round", "nnounce")
        await ben.sees("The host announces: last round")
        code = (await ben.types("create riffifi 3", r"room (\w+) · waiting"))[1]
        await ann.types("members", "Host · members.*-Ben")
        await ann.types("admin rooms", f"Host · rooms.*{code}")
        await ann.types(f"close {code.lower()}", f"Are you sure.*Room {code} ends")
        await ann.types("", f"Lobby.*{code}")
        await ann.types(f"close {code}", "Are you sure")
        await ann.types("close")
        await ben.sees("abandoned")
        await ann.types("mute Nobody", "Nobody here is called")
        await ann.types("ban -Ben", "is banned")
        await ben.sees("Choose by number")
        assert text_of(ben.shell.message).startswith("The host has banned")  # at once, unasked
        await come("Ann")
        await ann.sees("still runs")
        await ann.types("1", "Lobby")


async def test_a_server_without_a_club_is_met_in_silence(server, tmp_path, monkeypatch):
    for request in (requests.Register, requests.Who, requests.History, requests.Standings):
        monkeypatch.setattr(request, "type", "unheard_of")
    async with terminals(tmp_path, server.address) as come:
        ann = await come("Ann")
        assert not ann.shell.message
        await ann.types("history", "Ended games")
        for typed in ("standings", "who", "link", "say hi"):
            await ann.types(typed, "older release")


@pytest.mark.slow
def test_a_registered_bot_keeps_its_name_and_stops_at_a_taken_one(server, connect):
    ann = connect(server.port).hello("Ann")
    flags = [server.address, "--register", "--strategy", "random"]
    taken = run("vabanque-bot", *flags, "--name", "Ann")
    assert (taken.returncode, "is taken" in taken.stderr) == (1, True)
    for _ in range(2):
        code = ann.ask("create", game="riffifi", players=3)["room"]
        program = [command("vabanque-bot"), *flags, "--name", "Deep", "--room", code]
        with subprocess.Popen(program, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as bot:
            assert code.encode() in bot.stdout.readline()
            players = ann.ask("who")["players"]
            ann.ask("kick", room=code, name=players[-1]["name"])
            assert b"kicked you out" in bot.communicate(timeout=30)[1]
        assert players[-1] == {"name": "Deep", "member": True, "room": code, "program": True}
