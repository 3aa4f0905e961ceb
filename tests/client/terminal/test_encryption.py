"""Invitations and trust, as the real `vabanque` and `vabanque-bot` show them."""

import re

import pytest

from tests.helpers.processes import run
from tests.helpers.tap import OLD_SERVER
from tests.helpers.terminal import RoomUI, joined_for
from vabanque_client.data_folder import home
from vabanque_client.net.known_servers import KnownServers
from vabanque_client.terminal.screens.found import describe_server
from vabanque_client.terminal.styled_text import columns
from vabanque_protocol.games import Setup
from vabanque_protocol.text import has_control
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.discovery import Answer, read_answer
from vabanque_protocol.wire.endpoint import Endpoint, invitation
from vabanque_protocol.wire.framing import pack


def run_remote(name, *args, lines=""):
    """The command, with every address taken for another machine's."""
    first = "from vabanque_client.net import loopback; loopback.is_loopback = lambda _: False"
    result = run(name, *args, input=lines, first=first)
    assert "Traceback" not in result.stderr
    return result


def room_for_one(creator, **more):
    room = creator.ask(
        "create", game="riffifi", players=3, options={"rounds": 1}, sit=False, **more
    )
    for _ in range(2):
        creator.ask("add_bot", room=room["room"], strategy="random")
    return room["room"]


def invite(tap, room=None):
    return invitation(Address.parse(tap.address), tap.target.fingerprint, room)


@pytest.mark.slow
@pytest.mark.parametrize("encrypted", [True, False])
def test_a_tap_sees_no_name_token_password_or_card(new_server, new_tap, connect, encrypted):
    server = new_server("--password", "open sesame")
    tap, creator = new_tap(server), connect(server.port).hello(password="open sesame")
    where = invite(tap) if encrypted else tap.address
    flags = ["--name", "Annabel", "--password", "open sesame"]
    room = room_for_one(creator, password="mellon")
    assert (
        "Your turn" in run("vabanque", where, *flags, input=f"join {room} mellon\nboard\n").stdout
    )
    flags += ["--room", room_for_one(creator, password="mellon"), "--room-password", "mellon"]
    assert "scores" in run("vabanque-bot", where, *flags, "--strategy", "random").stdout
    token = KnownServers(home(), pytest.fail).token(server.fingerprint, "Annabel")
    secrets = ["Annabel", token, "open sesame", "mellon", "colour", "yellow"]
    seen = [secret for secret in secrets if secret.encode() in tap.everything]
    assert seen == ([] if encrypted else secrets)


def test_an_invitation_joins_asks_for_the_password_and_watches_a_full_room(tap, connect):
    line = invite(tap, room_for_one(connect(tap.target.port).hello(), password="mellon"))
    ben = run("vabanque", line, "--name", "Ben", input="mellon\nboard\n").stdout
    assert re.search("(?s)password of room.*Your turn", ben)
    cy = run("vabanque", "--name", "Cy", input=f"{line}\nmellon\n").stdout
    assert "so you are watching" in cy
    again = run("vabanque", "--name", "Ben", input=f"connect\n{line}\nboard\n").stdout
    assert "Your turn" in again
    assert not tap.plain


def test_a_bot_joins_an_invitations_room(tap, connect):
    line = invite(tap, room_for_one(connect(tap.target.port).hello()))
    assert "scores" in run("vabanque-bot", line, "--strategy", "random").stdout
    for flags in (["--room", "ELSE"], ["--games", "2"]):
        assert "invitation" in run("vabanque-bot", line, *flags).stderr.splitlines()[-1]


@pytest.mark.slow
def test_a_changed_key_stops_a_bot_and_a_pipe_that_does_not_answer(tap, other_server):
    assert "Lobby" in run_remote("vabanque", tap.address).stdout
    tap.target = other_server
    for result in [
        run_remote("vabanque-bot", tap.address),
        run_remote("vabanque", tap.address),
        run_remote("vabanque", tap.address, lines="yes\ntrust\n"),
        run_remote("vabanque", lines=f"connect {tap.address}\n\ntrust\n"),
    ]:
        assert (result.returncode, result.stderr.split()[-1]) == (1, invite(tap))
        assert "Lobby" not in result.stdout
    assert "Lobby" in run_remote("vabanque", tap.address, lines="trust\n").stdout
    assert "No room has" in run_remote("vabanque-bot", tap.address, "--room", "NOPE").stderr


@pytest.mark.slow
def test_an_address_that_had_tls_is_plain_only_by_consent(tap):
    bot = ["vabanque-bot", tap.address, "--room", "NOPE"]
    assert "not encrypted" not in run_remote(*bot).stdout
    tap.answer_to_tls = OLD_SERVER
    for result in [run_remote(*bot), run_remote("vabanque", tap.address, lines="trust\n")]:
        assert result.returncode == 1
        assert "--allow-unencrypted" in result.stderr
    assert not tap.plain
    assert "not encrypted" in run_remote(*bot, "--allow-unencrypted").stdout
    asked = run_remote("vabanque", tap.address, lines="unencrypted\n")
    assert re.search("(?s)connection is not encrypted.*Lobby", asked.stdout)


def test_a_bot_on_loopback_leaves_the_data_folder_alone(server):
    assert "No room has" in run("vabanque-bot", server.address, "--room", "NOPE").stderr
    assert not home().exists()


def test_the_waiting_room_shows_its_invitation_whole_in_the_smallest_window():
    ui = RoomUI(joined_for(Setup.of("vabanque", 6, {})))
    line = f"vabanque://192.168.100.200:17531/KXQP#{'5f' * 16}"
    assert line in [row.strip() for row in ui.rows(72, 22)]
    ui.shell.screen._server.public_address = far = Address("a-long-name." * 4 + "example")
    shown = re.search(r"(?s)vabanque://.*(?=Others)", "\n".join(ui.rows(72, 22)))[0]
    assert Endpoint.parse(shown) == Endpoint(far, "5f" * 16, "KXQP")
    ui.shell.screen._server.session.unencrypted = True
    assert "not encrypted" in ui.rows(72, 22)[0]


def test_a_found_server_is_described():
    answer = Answer("Den", 7531, True, online=3, fingerprint="5f" * 32)
    assert describe_server(Address("den"), answer, True) == "Den at den (3 on, known, password)"
    old = Answer("Den", 7531, False)
    assert describe_server(Address("den"), old, False) == "Den at den (not encrypted)"


@pytest.mark.parametrize("name", ["\x1b[2J\n", "\u202eabc", "宽" * 150, "", "\u200b"])
def test_an_unsafe_answer_cannot_hide_its_address(name):
    answer = Answer(name, 7531, False, online=2**63, fingerprint="\x1b")
    text = describe_server(Address("192.168.1.20"), answer, False)
    assert text.endswith(" at 192.168.1.20 (new)")
    assert columns(text) <= 63
    assert not has_control(text)


@pytest.mark.parametrize("field", ["name", "online", "fingerprint"])
def test_an_answer_with_a_wrong_type_is_ignored(field):
    answer = {"type": "server", "name": "Den", "port": 7531, "locked": False}
    assert read_answer(pack(answer))
    assert read_answer(pack(answer | {field: [1]})) is None
