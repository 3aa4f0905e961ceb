"""JSON over WebSockets, through real sockets, plain and inside TLS."""

import json
import socket
import time
from functools import partial

import pytest
from websockets.frames import Frame, Opcode

from tests.helpers.clients import Peer, WebPeer, masked, play, seat_all
from tests.helpers.games import positions
from tests.helpers.processes import SITE, server_thread
from vabanque_protocol import limits
from vabanque_protocol.games import Setup
from vabanque_protocol.limits import Quota
from vabanque_protocol.wire.framing import frame
from vabanque_protocol.wire.pushes import Pushes, Receiver
from vabanque_server.net.websocket_output import as_websocket_frame, splice_push

PING = b'{"type": "ping", "id": "last"}'
HOST_KEY = "5f" * 32


@pytest.fixture(scope="module")
def port():
    with server_thread(None, site=SITE) as port:
        yield port


@pytest.fixture
def browse(connect_either_way):
    return partial(connect_either_way, kind=WebPeer)


def ping_with(padding):
    return b'{"type": "ping", "id": "last", "padding": %s}' % padding


def test_a_browser_plays_beside_frames_through_a_kill(server, connect, browse):
    peers = [browse(server.port).hello("Zoë 🎲"), connect(server.port).hello("Ben")]
    peers.append(browse(server.port).hello("Cy", program=True))
    seat_all(peers, "riffifi", options={"rounds": 1})
    play(peers, 10)
    seats = peers[1].all("room")[-1]["seats"]
    assert [seat.get("browser") for seat in seats] == [True, None, None]
    server.restart()
    kinds = zip((Peer, WebPeer, WebPeer), peers, strict=True)
    peers = [connect(server.port, kind=kind).hello(token=p.token) for kind, p in kinds]
    assert play(peers)["reason"] == "finished"
    assert peers[0].push() | {"seat": 1} == peers[1].push()


@pytest.mark.parametrize("piece", [1, 7, 2**20])
def test_fragments_and_pings_may_follow_the_handshake_at_once(port, browse, piece):
    peer = browse(port)
    peer.piece = piece
    hello = '{"type": "hello", "protocol": 1.0, "name": "🎲", "token": null}'.encode()
    cut = hello.index("🎲".encode()) + 2
    parts = [masked(hello[:cut], fin=False), masked(b"there?", Opcode.PING)]
    parts += [masked(b"", Opcode.PONG), masked(hello[cut:], Opcode.CONT), masked(PING)]
    peer.write(b"".join(parts))
    assert peer.read_frame() == Frame(Opcode.PONG, b"there?")
    assert peer.read()["name"].startswith("🎲")
    assert peer.read() == {"type": "pong", "id": "last"}


def test_json_may_go_up_to_the_limits_of_a_frame(port, browse):
    peer = browse(port).hello()
    for text in [
        PING.ljust(limits.REQUEST_BYTES),
        ping_with(b"[" * 7 + b"]" * 7),
        ping_with(json.dumps([0] * 256).encode()),
        ping_with(b"9" * 40),
    ]:
        peer.write(masked(text))
        assert peer.read() == {"type": "pong", "id": "last"}
    assert peer.ask("create", game="vabanque", players=3.0, options=[], password=None)["room"]
    for players in (3.5, "3", True, 1e300):
        assert peer.ask("create", game="vabanque", players=players)["code"] == "bad_request"


BAD = {
    "binary": (masked(PING, Opcode.BINARY), "binary"),
    "oversize": (masked(PING.ljust(limits.REQUEST_BYTES + 1)), "16384 bytes"),
    "announced": (b"\x81\xff" + (2**62).to_bytes(8), "16384 bytes"),
    "in fragments": (masked(bytes(9000), fin=False) + masked(bytes(9000), Opcode.CONT), "16384"),
    "not UTF-8": (masked(ping_with(b'"\xff"')), "UTF-8"),
    "half a character": (masked(ping_with(rb'"\ud83c"')), "UTF-8"),
    "empty": (masked(b""), "not JSON"),
    "two objects": (masked(PING * 2), "not JSON"),
    "NaN": (masked(ping_with(b"NaN")), "not JSON"),
    "an array": (masked(b"[]"), "not an object"),
    "deep": (masked(ping_with(b"[" * 8 + b"]" * 8)), "8 levels"),
    "very deep": (masked(ping_with(b"[" * 8000 + b"]" * 8000)), "JSON"),
    "wide": (masked(ping_with(b"[0" + b",0" * 256 + b"]")), "256 items"),
    "unmasked": (Frame(Opcode.TEXT, PING).serialize(mask=False), "valid WebSocket frame"),
    "stray fragment": (masked(PING, Opcode.CONT), "valid WebSocket frame"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_message_gets_its_cause_after_the_earlier_replies(port, browse, name):
    data, cause = BAD[name]
    peer = browse(port).hello()
    peer.write(masked(PING) + data + masked(PING) * 500)
    assert peer.read()["type"] == "pong"
    error = peer.read()
    assert (error["code"], peer.is_closed()) == ("bad_frame", True)
    assert cause in error["message"]


@pytest.mark.parametrize("size", [125, 126, 2**16 - 1, 2**16])
def test_output_is_framed_as_the_library_would(size):
    message = {"a": "x" * (size - 8)}
    text = json.dumps(message, separators=(",", ":")).encode()
    assert as_websocket_frame(frame(message)) == Frame(Opcode.TEXT, text).serialize(mask=False)


@pytest.mark.parametrize("game", ["vabanque", "riffifi"])
def test_spliced_pushes_are_the_very_frames_as_json(game):
    setup, sent = Setup.of(game, 3, {}), {}
    ways = [(seat, splice) for seat in (0, 1, None) for splice in (None, splice_push)]
    receivers = {way: Receiver(way[0], splice=way[1]) for way in ways}
    pushes = None
    for match, history in positions(setup, seed=1):
        pushes = pushes or Pushes("KXQP", game, match)
        pushes.add_events(history[pushes.event_count :])
        pushes.send(receivers, not match.to_move, 500, sent.__setitem__, sent.__setitem__)
        for seat in (0, 1, None):
            spliced, whole = sent[seat, splice_push], as_websocket_frame(sent[seat, None])
            assert (spliced[:4], json.loads(spliced[4:])) == (whole[:4], json.loads(whole[4:]))
    assert b'"game_over"' in sent[0, splice_push]


def test_a_browser_that_closes_is_answered_first_and_then_gone(port, browse):
    peers = [browse(port).hello(name) for name in ("Di", "Ed", "Flo")]
    seat_all(peers, "vabanque")
    peers[0].sync()
    peers[0].write(masked(PING) + masked((1001).to_bytes(2), Opcode.CLOSE) + b"extra")
    assert peers[0].expect("pong")["id"] == "last"
    assert (peers[0].is_closed(), peers[0].protocol.close_rcvd.code) == (True, 1001)
    peers[1].close()
    peers[2].until(lambda m: [s["connected"] for s in m.get("seats", ())] == [False, False, True])


def test_a_second_tab_closes_the_first_with_a_word(port, browse):
    first = browse(port).hello()
    browse(port).hello(token=first.token)
    assert (first.read()["code"], first.is_closed()) == ("replaced", True)
    assert first.protocol.close_rcvd.code == 1000


def test_time_runs_out_for_a_hello_and_a_message_but_not_after_a_ping(port, browse, monkeypatch):
    monkeypatch.setattr(limits, "FRAME_TIME", 0.3)
    pinger, cut, endless = (browse(port).hello() for _ in range(3))
    for half in (b"\x89\x80", bytes(4)):
        pinger.write(half)
        time.sleep(0.02)
    assert pinger.read_frame().opcode is Opcode.PONG
    cut.write(masked(PING)[:-1])
    endless.write(masked(b"{", fin=False))
    monkeypatch.setattr(limits, "HELLO_TIME", 0.3)
    silent = browse(port)
    silent.write(b"")
    codes = [peer.read()["code"] for peer in (cut, endless, silent)]
    assert codes == ["bad_frame", "bad_frame", "hello_first"]
    pinger.sync()


def test_a_quiet_browser_gets_heartbeats(port, browse, monkeypatch):
    peer = browse(port).hello()
    monkeypatch.setattr(limits, "HEARTBEAT", 0)
    assert peer.read() == {"type": "heartbeat"}


def test_a_browser_that_reads_no_pongs_is_dropped(port, connect, monkeypatch):
    monkeypatch.setattr(limits, "UNSENT_BYTES", 1000)
    peer = connect(port, kind=WebPeer).hello()
    peer.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
    with pytest.raises(ConnectionError):
        peer.write(masked(bytes(125), Opcode.PING) * 200_000)


def test_an_addresss_limits_and_bans_hold(browse, connect, monkeypatch):
    with server_thread(None, site=SITE, rooms=Quota(9, 1), host_key=HOST_KEY) as port:
        host = connect(port).hello("host", token=HOST_KEY)
        monkeypatch.setattr("vabanque_server.net.listener.address_of", lambda _: "192.0.2.1")
        ann = browse(port).hello()
        replies = [ann.ask("create", game="vabanque", players=3) for _ in range(2)]
        assert [reply.get("code") for reply in replies] == [None, "rate_limited"]
        assert host.ask("admin", command="ban", argument="Ann")["type"] != "error"
        assert (ann.expect("error")["code"], ann.is_closed()) == ("banned", True)
        assert browse(port).hello(token=ann.token).welcome["code"] == "banned"
