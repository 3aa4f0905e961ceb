"""These tests cover unrated games, pauses, who adds bots, and what the lobby tells."""

import re

import pytest
from attrs import evolve

from tests.client.terminal.test_durations import created
from tests.helpers.clients import play
from tests.helpers.people import port_to_host_on, terminals
from tests.helpers.processes import run
from tests.helpers.terminal import RoomUI, turns_of, ui_at
from vabanque_client.terminal.frontends import layout
from vabanque_protocol.games import Setup
from vabanque_protocol.wire import requests

SETUP = Setup.of("vabanque", 3, {})


def words(person):
    return {command.word for command in person.shell.commands()}


@pytest.mark.parametrize(
    ("typed", "solo", "rated"),
    [
        ("", False, True),
        ("", True, False),
        ("easy", False, False),
        ("rated easy", False, True),
        ("RATED = yes", True, True),
        *[(typed, False, False) for typed in ("unrated", "rated no 3", "rated=off")],
    ],
)
def test_a_game_is_rated_unless_it_is_against_bots_or_you_choose(typed, solo, rated):
    request = created(typed, solo)
    assert (request.rated, request.creator_starts) == (rated, True)


@pytest.mark.slow
async def test_the_creator_chooses_rated_while_alone_and_all_see_it(server, connect, tmp_path):
    async with terminals(tmp_path, server.address) as come:
        ann, ben = await come("Ann"), await come("Ben")
        code = (await ann.types("create riffifi 3 rounds=1", r"room (\w+) · waiting · rated"))[1]
        await ann.types("rated", "rated already")
        await ann.types("rated=no", "waiting · unrated.*3 players, unrated")
        await ben.sees(r"waiting \(unrated")
        peers = [connect(server.port).hello(name) for name in ("Cy", "Di")]
        peers[0].ask("join", room=code)
        await ann.sees("Cy sits down")
        await ann.types("rated", "until someone else sits")
        peers[1].ask("join", room=code)
        await ann.sees("round 1.* · unrated")
        await ann.types("leave", "A bot would keep")
        assert "last place" not in ann.text
        while play(peers)["type"] != "game_over":
            if move := (await ann.sees(r"Game over|Your turn.*: (\w+ \d)"))[1]:
                await ann.types(move)
        await ann.sees("ended · unrated.*This game was unrated")
        await ben.types("say well played")
        await ann.sees("In the lobby, Ben says: well played")
        await ben.types("history", "Riffifi unrated won by")
        await ann.types("rematch", "waiting · unrated")
        assert peers[0].ask("rematch", room=code)["rated"] is False
        assert peers[0].expect("room")["starter"] == "Ann"


@pytest.mark.parametrize("rated", [True, False])
def test_only_an_unrated_solo_game_has_hints(rated):
    joined, turn = next(turns_of(SETUP, [0]))
    ui = RoomUI(evolve(joined, rated=rated), turn)
    ui.shell.screen._server.solo = True
    assert ui.shell.enter("hint") != rated
    assert ("This game is rated, so it has no hints" in ui.text()) == rated


async def test_an_older_server_is_never_said_to_play_unrated(server, tmp_path, monkeypatch):
    monkeypatch.setattr(requests.SetRated, "type", "unheard_of")
    async with terminals(tmp_path, server.address) as come:
        ann = await come("Ann")
        assert not ann.shell.message
        await ann.types("create unrated", "older release, which has no unrated games")
        await ann.types("create", "Create a room")
        assert "Rated" not in ann.text
        await ann.types("standings", "Standings")
    ui = ui_at(SETUP, 0)
    assert "rated" not in ui.text()
    assert not ui.shell.enter("pause")
    assert ("older release" in ui.text(), ui.sent) == (True, [])


async def test_leaving_and_taking_over_name_their_cost(server, tmp_path):
    async with terminals(tmp_path, server.address) as come:
        ann, ben, cy = [await come(name) for name in ("Ann", "Ben", "Cy")]
        code = (await ann.types("create vabanque 3", r"room (\w+)"))[1]
        await ben.types(f"join {code}")
        await ann.types("bots easy", "Your turn")
        await ann.types("leave", "leaving counts as last place")
        await ann.types("kick Ben")
        await cy.types(f"watch {code}", "Type sit to play.*can cost you rating")
        await cy.types("sit", "takes over a freed seat")
        await cy.sees("not gain")
        assert cy.text.count("can cost you rating") == 1


def test_the_clock_stands_still_in_a_pause_and_over_a_reconnect():
    joined, turn = next(turns_of(SETUP, [0]))
    ui = RoomUI(evolve(joined, rated=True), evolve(turn, ms_left=60_000))
    running = ui.room.info()
    paused = evolve(running, paused_by="Ben")
    ui.room.apply(paused, 10)
    ui.time = 100
    assert re.search("paused · clock 0:50.*Paused by Ben. Type resume", ui.text())
    ui.room.rejoin(ui.room.joined)
    ui.room.follow(evolve(turn, ms_left=49_000), 200)
    ui.room.apply(paused, 200)
    ui.time = 300
    assert "clock 0:49" in ui.text()
    ui.room.apply(running, 300)
    ui.time = 309
    assert "clock 0:40" in ui.text()
    assert "paused" not in ui.text()


async def test_a_pause_is_in_view_until_any_player_ends_it(server, tmp_path):
    async with terminals(tmp_path, server.address) as come:
        ann, ben = await come("Ann"), await come("Ben")
        code = (await ann.types("create vabanque 3 clock=1d", r"room (\w+).*1 day a move"))[1]
        await ben.types(f"join {code}")
        await ann.types("bots easy", "clock (1 day|23 h 59 min)")
        await ann.types("resume", "resume works for the players of a paused game")
        await ann.types("pause", "Paused by Ann")
        await ben.types("rules", "Rules.*Paused by Ann")
        server.restart()
        await ann.sees("Connected again.*Paused by Ann")
        await ben.sees("Connected again")
        await ann.types("chip a")
        await ben.types("back", "It is your turn")
        await ben.types("chip a", "You put")
        assert ben.shell.screen.is_ready_for("resume")  # a pipe must not wait for the stopped bot
        await ann.types("lobby", "paused by Ann")
        await ben.types("resume", "The pause is over")
        await ann.sees("YOUR TURN")


async def test_others_add_bots_only_once_the_creator_has_gone(server, tmp_path):
    async with terminals(tmp_path, server.address) as come:
        ann, ben = await come("Ann"), await come("Ben")
        code = (await ann.types("create riffifi 4", r"room (\w+)"))[1]
        await ann.types("lobby", "Lobby")
        await ben.types(f"join {code}", "Ann decides when bots fill")
        assert not {"bot", "bots"} & words(ben)
        assert "c-f" not in layout.shortcuts(ben.shell, typing=False)
        assert not ben.shell.enter("bots")
        await ann.types("say back soon")
        await ben.sees("In the lobby, Ann says: back soon")
        await ann.types(f"join {code}")
        await ann.types("free Ann", "watching")
        assert "bots" in words(ann) - words(ben)
        await ann.types("leave")
        await ben.sees("Type bots to fill them")
        await ben.types("bots easy", "round 1")


def test_the_plain_mode_says_at_once_who_decides(server, connect):
    ann = connect(server.port).hello("Ann")
    code = ann.ask("create", game="riffifi", players=3, creator_starts=True)["room"]
    said = run("vabanque", server.address, "--name", "Ben", input=f"join {code}").stdout
    assert ("Ann decides when bots" in said, "Type bots" in said) == (True, False)


async def test_games_that_wait_for_your_move_are_marked_and_come_first(server, tmp_path):
    async with terminals(tmp_path, server.address) as come:
        ann, codes = await come("Ann"), []
        for bots in ("easy", "easy", ""):
            codes.append((await ann.types(f"create vabanque 3 {bots}", r"room (\w+) ·"))[1])
            await ann.sees("Your turn" if bots else "waiting")
            await ann.types("lobby", "Lobby")
        listed = re.findall(r"(\w+) Vabanque \d/3 (YOUR TURN|waiting)", ann.text)
        assert listed == [(codes[1], "YOUR TURN"), (codes[0], "YOUR TURN"), (codes[2], "waiting")]


@pytest.mark.slow
async def test_an_announcement_shows_once_on_every_screen(tmp_path, monkeypatch):
    port = port_to_host_on(monkeypatch)
    async with terminals(tmp_path) as start, terminals(tmp_path, f"127.0.0.1:{port}") as come:
        ann = await start("Ann")
        await ann.types(f"host {port}", "Lobby")
        ben = await come("Ben")
        screens = {"create": "Create a room", "start 3": "waiting", "bots easy": "Your turn"}
        for number, (typed, shown) in enumerate(screens.items()):
            await ben.types(typed, shown)
            ben.shell.enter("nonsense")
            await ann.types(f"announce pizza {number}")
            for person in (ann, ben):
                await person.sees(f"announces: pizza {number}")
                assert person.text.count(f"pizza {number}") == 1


async def test_a_program_is_marked(server, connect, tmp_path):
    deep = connect(server.port).hello("Deep", program=True)
    code = deep.ask("create", game="riffifi", players=3)["room"]
    async with terminals(tmp_path, server.address) as come:
        ann = await come("Ann")
        await ann.sees(r"Deep \(program\).*Also on: Deep \(program, in room")
        await ann.types("who", r"Deep: in room \w+, program")
        await ann.types(f"join {code}", r"1\. Deep \(program\)")
        await ann.types("player Deep", r"Player · Deep \(program\)")
