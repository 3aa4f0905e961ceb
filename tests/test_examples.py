"""The example bots: invitations, IPv6 addresses, and the ways in which they stop."""

import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import suppress
from datetime import datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.helpers.processes import ROOT

EXAMPLES = ROOT / "examples"
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.fixture(params=["bot.py", "bot.js"])
def bot(request):
    runner = sys.executable if request.param == "bot.py" else shutil.which("node")
    if request.param == "bot.js" and not (runner and (EXAMPLES / "node_modules").exists()):
        pytest.skip("needs Node.js, and `npm install` in examples/")
    return [runner, EXAMPLES / request.param]


@pytest.mark.slow
@pytest.mark.parametrize(
    "words", [["/{room}#{pin}"], ["#{pin}", "{room}", "2"], ["/ZZZZ#{pin}", "{room}"]]
)
def test_an_invitation_leads_to_a_game(bot, server, connect, words):
    ann = connect(server.port).hello()
    room = ann.ask("create", game="riffifi", players=3, options={"rounds": 1})["room"]
    ann.ask("add_bot", room=room, strategy="random")
    rest, *more = (word.format(room=room, pin=server.fingerprint[:32]) for word in words)
    with subprocess.Popen([*bot, f"vabanque://{server.address}{rest}", *more], **PIPES) as process:
        ann.play_to_the_end()
        assert process.communicate()[0].startswith("Scores:")
    assert process.returncode == 0


@pytest.fixture
def stranger(tmp_path):
    """A TLS context with a key of its own, and its fingerprint."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    dates = datetime(2020, 1, 1), datetime(2120, 1, 1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates)
    certificate, pem = builder.sign(key, hashes.SHA256()), serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "both.pem").write_bytes(secret + certificate.public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "both.pem")
    return context, certificate.fingerprint(hashes.SHA256()).hex()


@pytest.mark.parametrize("pin", ["right", "wrong", "short", "missing"])
def test_only_the_pinned_key_is_sent_anything(bot, stranger, pin):
    context, key = stranger
    ending = {"right": f"#{key}", "wrong": f"#{key[::-1]}", "short": f"#{key[:31]}", "missing": ""}
    heard = b""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        invitation = f"vabanque://127.0.0.1:{listener.getsockname()[1]}/KXQP{ending[pin]}"
        with subprocess.Popen([*bot, invitation], **PIPES) as process:
            with suppress(OSError), context.wrap_socket(listener.accept()[0], True) as line:
                heard = line.recv(1000)
            complaint = process.communicate()[1]
    if pin == "right":
        assert b"hello" in heard
    else:
        assert (heard, process.returncode) == (b"", 1)
        assert complaint == "The server's key is not the one in the invitation.\n"


def test_an_ipv6_address_is_reached(bot):
    try:
        listener = socket.create_server(("::1", 0), family=socket.AF_INET6)
    except OSError:
        pytest.skip("needs IPv6 on loopback")
    listener.settimeout(30)
    arguments = [*bot, f"[::1]:{listener.getsockname()[1]}", "KXQP"]
    with listener, subprocess.Popen(arguments, **PIPES), listener.accept()[0] as line:
        assert b"hello" in line.recv(1000)


def test_a_kicked_bot_stops(bot, server, connect):
    ann = connect(server.port).hello()
    room = ann.ask("create", game="riffifi", players=3)["room"]
    with subprocess.Popen([*bot, server.address, room], **PIPES) as process:
        try:
            while not (name := ann.expect("room")["seats"][1].get("name")):
                pass
            ann.ask("kick", room=room, name=name)
            assert process.communicate(timeout=30)[1].startswith("kicked: ")
        finally:
            process.kill()
    assert process.returncode == 1


def test_a_missing_server_gets_one_line(bot):
    result = subprocess.run([*bot, "127.0.0.1:1", "KXQP"], **PIPES)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
