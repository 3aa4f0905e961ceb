"""These tests run tournaments from terminals, against a real server."""

import random
import re

import pytest
import trio

from tests.helpers.people import port_to_host_on, terminals
from tests.helpers.processes import run
from vabanque_client.terminal.errors import UserError
from vabanque_client.terminal.frontends import layout
from vabanque_client.terminal.screens.room import screen as room_screen
from vabanque_client.terminal.screens.tournament.form import NewTournament
from vabanque_client.terminal.styled_text import text_of
from vabanque_protocol.wire import requests
from vabanque_protocol.wire.endpoint import Endpoint

SHORT = "tournament riffifi players=3 game_rounds=1"
AT_TABLE = r"room \w+ · round 1 of 1"


@pytest.fixture(autouse=True)
def short_results(monkeypatch):
    monkeypatch.setattr(room_screen, "RESULT_TIME", 0.2)


def created(typed):
    sent = []
    NewTournament(sent.append, None).start(typed)
    return sent[0]


async def opens(organiser, settings=""):
    return (await organiser.types(f"{SHORT} {settings}", r"code (\w+) · Riffifi · waiting"))[1]


async def play_out(*people):
    """Make legal moves until each of their games has ended."""
    rooms = {person: person.shell.screen.room for person in people}
    with trio.fail_after(60):
        while not all(room.over for room in rooms.values()):
            for person, room in rooms.items():
                if room.turn:
                    person.shell.enter(room.board.command(room.turn.legal[0]))
            await trio.sleep(0.002)


async def moves_on(person, pattern):
    """Wait for what the shell's timer brings."""
    async with trio.open_nursery() as nursery:
        nursery.start_soon(person.shell.run_ticks)
        await person.sees(pattern)
        nursery.cancel_scope.cancel()


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("", {"game": "vabanque", "rounds": 3, "players": 4, "options": {}, "rated": True}),
        ("Riffifi 5 ROUNDS = 2 final", {"rounds": 2, "players": 5, "final": True, "options": {}}),
        ("riffifi 3 rounds 4", {"rounds": 4, "players": 3}),
        ("players 5 rounds 2 final no", {"rounds": 2, "players": 5, "final": False}),
        ("riffifi game-rounds 2 unrated", {"rounds": 3, "options": {"rounds": 2}, "rated": False}),
        ("break 1 min 30 s clock=20", {"break_ms": 90_000, "turn_ms": 20_000}),
        ("name=Friday Night password=Ab", {"name": "Friday Night", "password": "Ab"}),
        ('name "A = B" riffifi', {"name": "A = B", "game": "riffifi"}),
        ("name=Ann's cup", {"name": "Ann's cup"}),
        ("password name rounds=2", {"name": None, "password": "name", "rounds": 2}),
    ],
)
def test_a_typed_line_sets_a_tournament_up(typed, wanted):
    assert {key: getattr(created(typed), key) for key in wanted} == wanted


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("rounds=21", "rounds must be from 1 to 20"),
        ("4 rounds", "rounds must be from 1 to 20"),
        ("final=2", "yes or no"),
        ("break=soon", "Give the break"),
        ("hard", "is no setting"),
        ("name=" + "x" * 41, "up to 40"),
    ],
)
def test_a_wrong_setting_is_named(typed, cause):
    with pytest.raises(UserError, match=cause):
        created(typed)


def test_any_line_gives_a_request_or_a_sentence():
    parts = "name rounds game_rounds players final break riffifi easy = = 3 0 2m \" ' \x1b ² no"
    rng, made = random.Random(0), 0
    for _ in range(2000):
        typed = "".join(w + rng.choice(("", " ")) for w in rng.choices(parts.split(), k=4))
        try:
            made += 1 <= created(typed).rounds <= 20
        except UserError:
            continue
    assert made


@pytest.mark.slow
async def test_an_evening_runs_from_the_code_to_the_winner(server, tmp_path):
    async with terminals(tmp_path, server.address) as come:
        ann, ben, cy = await come("Ann"), await come("Ben"), await come("Cy")
        code = await opens(ann, "rounds=2 final password=secret name=Club night")
        await ann.types("start", "Nobody is in")
        await ann.types("join", r"Here \(1\): Ann \(you\)")
        await ben.sees(rf'{code} Riffifi tournament "Club night" \(waiting, 2 rounds, 1')
        await ben.types(f"join {code.lower()}", "password of tournament")
        await ben.types("secret", "Ann starts the round")
        await ben.types("start", "start works for the organiser")
        await ann.types("invite Cy", "Cy is invited")
        await cy.sees(f"Ann invites you to Riffifi in tournament {code}")
        await cy.types("accept", r"Here \(3\)")
        await cy.types("lobby", "Lobby")
        await cy.types("create", "Create a room")
        await ann.types("screen", f"/screen/{code}")
        await ann.types("start")
        for person in (ann, ben, cy):
            await person.sees(AT_TABLE)
        await ben.types("pause", "only its organiser")
        await ann.types("pause", "Paused by Ann")
        await ben.types("standings", "Round 1 is paused.*Type table")
        await ben.types("table", "Wait for the organiser")
        await ann.types("resume", "The pause is over")
        await play_out(ann, ben, cy)
        await ben.types("rematch", "has no rematch")
        for person in (ann, ben, cy):
            await moves_on(person, r"The final.* ▶ \d\. \w+ \(you\) \d+ 1 ")
        server.restart()
        await ann.sees("Connected again")
        await ann.sees("^(?!.* away)")
        await ann.types("start")
        for person in (ann, ben, cy):
            await person.sees(AT_TABLE)
        await play_out(ann, ben, cy)
        await moves_on(cy, r"ended.* wins? the tournament with \d+ points")
        di = await come("Di")
        await di.types("tournaments ended", rf"{code} Riffifi tournament .* \(ended")
        await di.types(f"watch {code} secret", "wins the tournament")
        await di.types("watch 1", "Game over")
        await di.types("back", "wins the tournament")


@pytest.mark.slow
async def test_an_organiser_deals_with_people_who_come_and_go(server, tmp_path):
    async with terminals(tmp_path, server.address) as come:
        ann, ben, cy, di = [await come(name) for name in ("Ann", "Ben", "Cy", "Di")]
        code = await opens(ann, "rounds=2 break=1h")
        for person in (ben, cy, di):
            await person.types(f"join {code}", "Your table will open")
        di.start.connector.close()
        await ann.sees(r"Away \(1\): Di")
        await ann.types("start", "Away: Di.*Enter start again")
        assert "waiting" in ann.text
        await ann.types("start", "Round 1 waits for 1 table")
        await ben.sees(AT_TABLE)
        ann.start.connector.close()
        ben.start.connector.close()
        ann, ben = await come("Ann"), await come("Ben")
        await ann.sees("organiser Round 1 waits")
        await ben.sees(AT_TABLE)
        await ben.types("leave", "You score 0 for it, and sit out until you join")
        await ben.types("leave", "You sit out. Type join")
        phone = await come("Di2")
        await ann.types("give di to Di2", "Di2 has the place")
        await phone.sees(AT_TABLE)
        await ann.types("watch Cy", "watching")
        await ann.types("back", "organiser")
        await ann.types("bots 2", "a table's number, up to 1")
        await ann.types("bots 1", "Are you sure")
        await ann.types("bots", r"Round 2 starts in (1 h|59:).*Ben 0 1 out")
        await cy.sees(r"Cy \(a bot finished\)")
        await moves_on(cy, "Round 2 starts in")
        await ann.types("pause", "The break's clock is stopped")
        await ann.types("resume", "Round 2 starts in")
        await ann.types("remove Cyy", r"Did you mean Cy\?")
        await ann.types("remove cy", "Are you sure")
        await ann.types("remove", r"Cy \d+ 1 removed")
        await cy.sees("Ann has removed you, but you can watch")
        await cy.types("join", "no longer, since the organiser has removed you")
        await ben.types("join", "Your table will open")
        await ann.types("add", "after round 1 of 3")
        ben.start.connector.close()
        ben = await come("Ben")
        await ben.sees(r"after round 1 of 3.*Ben \(you\)")
        await ann.types("finish", "Are you sure")
        await ann.types("finish", "wins the tournament")


async def test_the_next_round_waits_for_the_last_payout(server, tmp_path):
    async with terminals(tmp_path, server.address) as come:
        ann, ben, cy = await come("Ann"), await come("Ben"), await come("Cy")
        # Only Vabanque's last move leaves scenes to show, whichever seat makes it.
        code = (await ann.types("tournament vabanque players=3 rounds=2", r"code (\w+) ·"))[1]
        ben.shell.paced = True
        for person in (ann, ben, cy):
            await person.types(f"join {code}" if person is not ann else "join", "Here")
        await ann.types("start")
        for person in (ann, ben, cy):
            await person.sees(r"room \w+")
        first = ben.shell.screen.room
        await play_out(ann, ben, cy)
        await moves_on(ann, "Round 2 is next")
        await ann.types("start", r"room \w+ · round 1 of 4")
        await ben.sees("Your table follows the results")
        assert ben.shell.screen.room is first
        await ben.types("skip", "Game over.*Your next table follows")
        await moves_on(ben, f"room (?!{first.code})")


async def test_a_url_joins_and_a_crowd_fits_the_window(server, connect, tmp_path):
    organiser = connect(server.port).hello("Org")
    code = organiser.ask("create_tournament", game="riffifi", rounds=2)["tournament"]
    for number in range(40):
        peer = connect(server.port).hello(f"Maximiliane Feather {number}")
        peer.ask("join_tournament", tournament=code)
    async with terminals(tmp_path) as come:
        zoe = await come("Zoe")
        zoe.start.connector.go_to(Endpoint.parse(f"http://{server.address}/{code}"))
        await zoe.sees(r"Here \(41\): Zoe \(you\).*….*vabanque://")
        organiser.ask("start_round", tournament=code)
        await zoe.sees(r"room \w+ · round")
        await zoe.types("standings", r"Zoe \(you\).*more\. Type standings.*Latecomers")
        rows = list(map(text_of, layout.above_input(zoe.shell, 80, 24)))
        assert sum(bool(re.match(r" *▶? *\d+\. ", row[:7])) for row in rows) > 10


async def test_a_watcher_follows_through_a_restart(server, connect, tmp_path):
    async with terminals(tmp_path, server.address) as come:
        code, ben = await opens(await come("Ann"), "password=x"), await come("Ben")
        await ben.types(f"watch {code} x", "watching.*Type join to play")
        server.restart()
        await ben.sees("Connected again")
        connect(server.port).hello("Cy").ask("join_tournament", tournament=code, password="x")
        await ben.sees(r"Here \(1\): Cy")


async def test_a_code_of_nothing_and_a_released_server_get_a_sentence(
    server, tmp_path, monkeypatch
):
    async with terminals(tmp_path, server.address) as come:
        await (await come("Ann")).types("join ZZZZ", "No room has the code")
        monkeypatch.setattr(requests.ListTournaments, "type", "unheard_of")
        ben = await come("Ben")
        assert "ournament" not in ben.text
        for typed in ("tournament", "create tournament riffifi", "tournaments ended"):
            await ben.types(typed, "older release, which has no tournaments")
        await ben.types("who", "Who is on")


@pytest.mark.slow
async def test_the_host_hands_a_tournament_over(tmp_path, monkeypatch):
    port = port_to_host_on(monkeypatch)
    async with terminals(tmp_path) as come:
        host, ben = await come("Ann"), await come("Ben")
        await host.types(f"host {port}", "Lobby")
        await ben.types(f"connect 127.0.0.1:{port}", "Lobby")
        code = await opens(host)
        await host.types("tournaments", f"{code}: riffifi.*organised by Ann")
        await host.types(f"handover {code} Ben", "Ben now organises")
        await ben.sees("organiser.*Type start")


def test_the_plain_mode_says_it_in_lines(server):
    lines = f"{SHORT} name=Cup\njoin\nscreen\nfinish\nfinish\nboard\n"
    said = run("vabanque", server.address, "--name", "Ann", "--plain", input=lines).stdout
    wanted = r"Cup, code (\w+), Riffifi, waiting\..*join \1.*Ann \(you.*/screen/\1.*before any"
    assert re.search(wanted, said, re.DOTALL), said
