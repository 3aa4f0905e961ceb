"""These tests pick standing programs from terminals, against a real server."""

import pytest
import trio

from tests.helpers.clients import play
from tests.helpers.people import terminals
from tests.helpers.processes import command, posix_only, run, with_limit
from tests.helpers.terminal import Window
from vabanque_protocol.wire import requests

ONLY_FIVE = "Picky declines: it plays only at tables of 5."


@pytest.fixture
def stand(server, connect):
    return lambda name, **terms: connect(server.port).hello(name, stand=terms)


def seated(person):
    return [seat.bot or seat.name for seat in person.shell.screen.room.seats]


async def test_a_programs_name_works_wherever_a_level_does(server, stand, tmp_path):
    async with terminals(tmp_path, server.address) as come:
        ann = await come("Ann")
        stand("Deep Blue"), stand("Picky", players=[5]), stand("Other", games=["vabanque"])
        await ann.sees("and 1 more; type who")
        await ann.types("create riffifi 3 bots=Pciky", r"Did you mean Picky\?")
        await ann.types("create bots = deep  BLUE riffifi 3", "Your turn")
        assert seated(ann) == ["Ann", "Deep Blue", "steady"]
        await ann.types("lobby", "Lobby")
        await ann.types("create riffifi 3 picky", f"waiting.*{ONLY_FIVE}")
        await ann.sees(r"Programs on: Deep Blue 1500")
        await ann.types("programs", f"Picky: rating 1500 after 0 games {ONLY_FIVE}.*hard house bot")
        await ann.types("bot other", "Other declines: it plays only vabanque")
        await ann.types("bot Deep Bleu", r"Did you mean Deep Blue\?")
        await ann.types("bots picky", ONLY_FIVE)
        assert seated(ann) == ["Ann", None, None]
        await ann.types("bot deep blue", r"2\. Deep Blue \(program\)")
        await ann.types("lobby", "Lobby")
        await ann.types("tournament riffifi players=5", "Programs on: Deep Blue 1500.*invite NAME")
        await ann.types("invite picky", r"Here \(1\): Picky.*tables of 5, so it sits out")


@pytest.mark.slow
async def test_a_lapsed_seat_is_told_in_the_room_and_in_the_lobby(new_server, connect, tmp_path):
    server = new_server(env=with_limit(tmp_path, "INVITATION_TIME", 0.2))
    connect(server.port).hello("Deep", stand={})
    async with terminals(tmp_path, server.address) as come:
        ann = await come("Ann")
        await ann.types("create riffifi", "waiting")
        await ann.types("bot Deep", r"2\. \(open\).*Deep has gone, since")
        ann.shell.enter("bot Deep")
        await ann.types("lobby", r"Lobby.*Room \w+: Deep has gone, since")


async def test_a_rematch_brings_it_and_the_ladder_is_listed_apart(server, stand, tmp_path):
    bots = [stand(name, ladder_ms=0) for name in ("Deep", "Zed", "Ada")]
    ladder = bots[0].ask("create", game="riffifi", players=3, options={"rounds": 1})["room"]
    for name in ("Zed", "Ada"):
        bots[0].ask("invite", room=ladder, name=name)
    play(bots)
    async with terminals(tmp_path, server.address) as come:
        ann = await come("Ann")
        await ann.types("create riffifi 3 rounds=1", "waiting")
        await ann.types("bot Deep")
        await ann.types("bot Zed", "Your turn")
        room = ann.shell.screen.room
        while not room.over:
            if room.turn:
                await ann.types(room.board.command(room.turn.legal[0]))
            play(bots[:2])
            await trio.sleep(0.002)
        await ann.types("rematch", f"room (?!{room.code}).*round 1 of 1")
        assert seated(ann) == ["Ann", "Deep", "Zed"]
        await ann.types("history all", f"^(?!.*{ladder}).*{room.code}")
        await ann.types("ladder", f"^(?!.*{room.code}).*the bots' ladder.*{ladder}")
        await ann.types("standings riffifi people", r"^(?!.*Deep).*people.*Ann \(you\)")
        await ann.types("standings programs", r"^(?!.*Ann).*programs.*Deep \(program\)")
        await ann.types("standings all", r"^(?=.*Ann).*Deep \(program\)")


async def test_a_released_server_has_house_bots_as_before(server, tmp_path, monkeypatch):
    monkeypatch.setattr(requests.ListPrograms, "type", "unheard_of")
    async with terminals(tmp_path, server.address) as come:
        ann = await come("Ann")
        await ann.types("create riffifi", "waiting")
        assert "older release" not in ann.text
        for typed in ("programs", "standings people", "history ladder"):
            await ann.types(typed, "older release")
        await ann.types("bots easy", "Your turn")
        await ann.types("who", "Who is on")


def test_the_plain_mode_offers_and_seats_one(server, stand):
    stand("Deep")
    lines = "create\nriffifi 3\nstart\nprograms\nbot deep\nquit\n"
    said = run("vabanque", server.address, "--name", "Ann", "--plain", input=lines).stdout
    assert "Programs on: Deep 1500. Type bots=NAME" in said
    assert "Deep sits down." in said


@posix_only
@pytest.mark.slow
def test_the_arrow_keys_pick_one_in_the_form(server, stand):
    stand("Deep")
    window = Window(command("vabanque"), server.address, "--name", "Ann")
    window.wait_for("Deep")
    window.enter("create")
    window.wait_for("Programs on: Deep 1500")
    window.press("\x1b[B\x1b[B\x1b[D")
    window.wait_for("‹ Deep ›  rating 1500")
    window.enter("")
    window.wait_for(r"(?s)round 1 of 4.*Deep")
    window.child.close(force=True)
