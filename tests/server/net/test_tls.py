"""TLS on the server's one port, through real sockets."""

import hashlib
import socket
import sqlite3
import ssl
from contextlib import closing, suppress
from random import Random

import pytest
from cryptography import x509

from tests.helpers.clients import play, seat_all, unverified_context
from tests.helpers.processes import ServerProcess, run, server_thread
from vabanque_protocol.wire.framing import frame
from vabanque_server import identity


def certificate_of(peer):
    return peer.socket.getpeercert(True)


def client_hello():
    outgoing = ssl.MemoryBIO()
    with suppress(ssl.SSLWantReadError):
        unverified_context().wrap_bio(ssl.MemoryBIO(), outgoing).do_handshake()
    return outgoing.read()


def test_plain_and_encrypted_players_share_a_table_and_swap_ways_after_a_kill(server, connect):
    peers = [connect(server.port, tls=tls).hello() for tls in (True, False, True)]
    assert peers[0].socket.version() == "TLSv1.3"
    seat_all(peers, "riffifi", password="sesame")
    play(peers, 100)
    server.restart()
    peers = [connect(server.port, tls=n == 1).hello(token=p.token) for n, p in enumerate(peers)]
    assert play(peers)["reason"] == "finished"


def test_the_fingerprint_is_that_of_a_certificate_that_never_expires(server, connect):
    peer = connect(server.port, tls=True).hello()
    found = hashlib.sha256(certificate_of(peer)).hexdigest()
    assert found == server.fingerprint == peer.welcome["fingerprint"]
    assert f"vabanque://{server.address}#{found[:32]}\n" in server.banner
    assert x509.load_der_x509_certificate(certificate_of(peer)).not_valid_after_utc.year == 9999


def test_a_backup_of_the_one_file_is_the_same_server(server, connect, tmp_path):
    token = connect(server.port).hello().token
    (tmp_path / "restored").mkdir()
    with (
        closing(sqlite3.connect(server.data / "vabanque.sqlite3")) as database,
        closing(sqlite3.connect(tmp_path / "restored" / "vabanque.sqlite3")) as copy,
    ):
        database.backup(copy)
    restored = ServerProcess(tmp_path / "restored")
    try:
        assert restored.fingerprint == server.fingerprint
        assert connect(restored.port, tls=True).hello(token=token).welcome["type"] == "welcome"
    finally:
        restored.kill()


def test_many_records_in_one_read_and_one_record_in_many(server, connect):
    peer = connect(server.port, tls=True).hello()
    for number in range(300):
        peer.send(type="ping", id=number)
    peer.send(type="ping", id="long", padding="x" * 16_000)
    assert [peer.read()["id"] for _ in range(301)] == [*range(300), "long"]


def test_a_closing_error_comes_encrypted_and_then_the_end(server, connect):
    peer = connect(server.port, tls=True)
    peer.socket.suppress_ragged_eofs = False
    peer.socket.sendall(frame({"type": "ping"}))
    assert (peer.read()["code"], peer.is_closed()) == ("hello_first", True)


def test_a_refusal_at_the_connection_reaches_every_kind_of_client(tmp_path, connect, monkeypatch):
    monkeypatch.setattr("vabanque_server.net.listener.address_of", lambda _: "192.0.2.1")
    with server_thread(tmp_path / "data", connections_per_address=1) as port:
        connect(port).hello()
        silent, plain, encrypted = connect(port), connect(port), connect(port, tls=True)
        connect(port)  # each has now had to make way for the next
        plain.send(type="hello", protocol=1, name="Ben")
        assert [peer.read()["code"] for peer in (silent, plain, encrypted)] == ["server_full"] * 3


def test_a_handshake_that_comes_before_its_refusal_is_sent_is_not_lost(tmp_path, monkeypatch):
    monkeypatch.setattr("vabanque_server.net.listener.address_of", lambda _: "192.0.2.1")
    with server_thread(tmp_path / "data", connections_per_address=0) as port:
        for _ in range(40):
            hello = client_hello()
            with socket.create_connection(("127.0.0.1", port), timeout=30) as sock:
                sock.sendall(hello)
                assert sock.recv(1) == b"\x16"


def test_a_session_that_is_closed_properly_is_a_disconnection(server, connect):
    peers = [connect(server.port, tls=True).hello(name) for name in "ABC"]
    seat_all(peers, "vabanque")
    with suppress(ssl.SSLError):
        peers[0].socket.setblocking(False)
        peers[0].socket.unwrap()
    peers[1].until(lambda m: m["type"] == "room" and not m["seats"][0]["connected"])


def test_broken_handshakes_end_only_themselves(server, connect):
    ann, rng, hello = connect(server.port, tls=True).hello(), Random(0), client_hello()
    for number in range(200):
        broken = bytearray(hello)
        broken[rng.randrange(1, len(broken))] ^= 1 << rng.randrange(8)
        with socket.create_connection(("127.0.0.1", server.port)) as sock:
            cut = broken[: rng.randrange(1, len(broken))]
            sock.sendall([broken, cut, hello + rng.randbytes(50), b"\x16" * 9][number % 4])
            sock.shutdown(socket.SHUT_WR)
            with suppress(ConnectionError):
                while sock.recv(4096):
                    pass
    ann.sync()


def test_tls_can_be_required_from_all_but_loopback_and_house_bots(new_stage, monkeypatch):
    stage = new_stage(require_tls=True, password="sesame")
    plain = stage.guest(address="192.0.2.1")
    assert (plain.welcome["code"], plain.hung_up) == ("tls_required", True)
    ann = stage.guest(password="sesame")
    code = ann.ask("create", game="vabanque", players=3)["room"]
    for _ in range(2):
        ann.ask("add_bot", room=code)
    token = next(iter(stage.app.house_bots.tokens))
    assert stage.guest(address="192.0.2.9", token=token, password="sesame").token
    monkeypatch.setattr(type(ann), "is_encrypted", True)
    assert stage.guest(address="192.0.2.1", password="sesame").token


@pytest.fixture
def pems(tmp_path):
    """A certificate, its key, and another key."""
    texts = [identity._new_certificate_and_key().partition("-----BEGIN PRIVATE") for _ in range(2)]
    contents = [texts[0][0], *("".join(text[1:]) for text in texts)]
    for number, content in enumerate(contents):
        (tmp_path / f"{number}.pem").write_text(content)
    return [tmp_path / f"{number}.pem" for number in range(3)]


def test_the_host_can_give_a_certificate(new_server, connect, pems):
    given = ssl.PEM_cert_to_DER_cert(pems[0].read_text())
    for path in pems:  # as Notepad may save it
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    certificate = pems[0].rename(pems[0].with_name("Zoë ♠.pem"))
    server = new_server("--tls-cert", str(certificate), "--tls-key", str(pems[1]))
    assert certificate_of(connect(server.port, tls=True)) == given
    assert server.fingerprint == hashlib.sha256(given).hexdigest()


def test_a_certificate_that_cannot_be_used_gets_a_sentence(pems, tmp_path):
    for certificate, key, sentence in [
        (pems[0], pems[2], "does not hold the key"),
        (pems[1], pems[0], "holds no certificate"),
        (pems[0], tmp_path / "missing", "Cannot read"),
    ]:
        flags = ["--tls-cert", certificate, "--tls-key", key, "--data", tmp_path / "data"]
        result = run("vabanque-server", "--host", "127.0.0.1", "--port", 0, *flags)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert sentence in result.stderr
