import gc
import threading
import weakref
from contextlib import suppress

import pytest

from tests.helpers.clients import play, seat_all
from tests.helpers.processes import posix_only
from vabanque_protocol.wire.framing import frame


def test_a_hello_and_a_frame_must_come_in_time(stage):
    silent, slow, idle = stage.connect(), stage.guest("Slow"), stage.guest("Idle")
    for byte in frame({"type": "ping"})[:9]:
        slow.write(bytes([byte]))
        stage.wait(1)
    assert not silent.hung_up
    assert not slow.hung_up
    stage.wait(1.5)
    assert (silent.seen[-1]["code"], slow.seen[-1]["code"]) == ("hello_first", "bad_frame")
    assert [client.hung_up for client in (silent, slow, idle)] == [True, True, False]


def test_connections_per_address_spare_loopback(new_stage):
    stage = new_stage(connections_per_address=2)
    clients = [stage.guest(address="192.0.2.7") for _ in range(3)]
    assert [client.hung_up for client in clients] == [False, False, True]
    assert clients[2].seen[0]["code"] == "server_full"
    clients[0].close()
    assert not any(stage.guest(address=address).hung_up for address in ["192.0.2.7", *[None] * 5])


def test_rooms_per_player_and_how_deserted_ones_make_way(stage):
    ann = stage.guest()
    codes = [ann.ask("create", game="vabanque", players=3)["room"] for _ in range(256)]
    assert ann.ask("play", game="vabanque", players=3)["code"] == "rate_limited"
    assert ann.ask("join", room=codes[0])["seat"] == 0
    for _ in range(3):
        ann.ask("leave", room=codes.pop())
        codes.append(ann.ask("create", game="vabanque", players=3)["room"])
    assert len(stage.rooms) == 256


def test_errors_and_chat_are_rate_limited_but_a_legal_move_never(stage):
    code, (ann, *_) = stage.table()
    turn = ann.push()
    codes = [ann.move(turn, {"action": "dance"})["code"] for _ in range(110)]
    assert codes == ["illegal_move"] * 100 + ["rate_limited"] * 10
    assert ann.move(turn)["type"] == "ok"
    stage.wait(1)
    assert ann.move(turn)["code"] == "stale_step"
    said = [ann.ask("say", room=code, text="hi").get("code") for _ in range(21)]
    assert said == [None] * 20 + ["rate_limited"]


def test_wrong_passwords_are_limited_by_address_across_connections(new_stage):
    stage = new_stage(password="sesame")
    tries = [stage.connect("192.0.2.7").hello(password="no").welcome["code"] for _ in range(11)]
    assert tries == ["bad_password"] * 10 + ["rate_limited"]
    assert stage.connect("192.0.2.7").hello(password="sesame").welcome["code"] == "rate_limited"
    assert stage.connect("192.0.2.8").hello(password="sesame").token
    stage.wait(1)
    assert stage.connect("192.0.2.7").hello(password="sesame").token


def test_wrong_room_passwords_are_limited_on_loopback_too(stage):
    code, _ = stage.table(password="sesame")
    sam = stage.guest("Sam")
    tries = [sam.ask("watch", room=code, password="no")["code"] for _ in range(11)]
    assert tries == ["bad_password"] * 10 + ["rate_limited"]


def test_nothing_is_kept_of_what_has_come_and_gone(stage):
    for _ in range(3):
        _, guests = stage.table(turn_ms=1000)
        play(guests)
        seat_all(guests, "vabanque")
        play(guests)
        assert len(stage.rooms) == 1
        for guest in guests:
            guest.close()
    assert (stage.rooms, stage.app.admission.clients, len(stage.app.players)) == ({}, set(), 0)
    assert stage.clock.until_next() == float("inf")


def test_an_ended_room_is_freed_without_the_garbage_collector(stage):
    code, guests = stage.table("riffifi", turn_ms=1000)
    room = weakref.ref(stage.rooms[code])
    gc.disable()
    try:
        play(guests)
        for guest in guests:
            guest.close()
        assert room() is None
    finally:
        gc.enable()


@pytest.mark.slow
def test_a_client_that_never_reads_is_dropped_and_can_resume(server, connect_either_way):
    connect = connect_either_way
    peers = [connect(server.port).hello(name) for name in "ABC"]
    code = seat_all(peers, "riffifi")
    play(peers, 30)
    with suppress(OSError):
        peers[0].socket.sendall(frame({"type": "join", "room": code}) * 40_000)
    peers[1].until(lambda m: m["type"] == "room" and not m["seats"][0]["connected"])
    again = connect(server.port).hello(token=peers[0].token)
    assert again.move(again.push())["type"] == "ok"


def test_clients_that_never_read_share_one_total(new_server, connect):
    server = new_server("--max-unsent-mib", "1")
    peers = [connect(server.port).hello(name) for name in "ABC"]
    code = seat_all(peers, "riffifi")
    play(peers, 100)
    # Some 2 MiB each: under the limit for one connection.
    for peer in peers[:2]:
        peer.socket.sendall(frame({"type": "join", "room": code}) * 200)
    peers[2].until(
        lambda m: m["type"] == "room" and not any(s["connected"] for s in m["seats"][:2])
    )


def test_a_failure_in_sending_to_one_client_ends_that_client_alone(stage, monkeypatch, caplog):
    _, (ann, ben, cy) = stage.table()
    monkeypatch.setattr(ben, "deliver", lambda _: bytes(2**62))
    ann.move(ann.push())
    assert "MemoryError" in caplog.text
    caplog.clear()
    assert (ben.hung_up, cy.push()["step"]) == (True, 1)


def test_a_flood_does_not_starve_the_others(server, connect):
    flooder = connect(server.port).hello("Flood")
    done = threading.Event()

    def flood():
        while not done.is_set():
            flooder.socket.sendall(frame({"type": "ping"}) * 1000)

    def swallow():
        with suppress(OSError):
            while flooder.socket.recv(2**16):
                pass

    threads = [threading.Thread(target=flood), threading.Thread(target=swallow)]
    for thread in threads:
        thread.start()
    peers = [connect(server.port).hello(name) for name in "ABC"]
    seat_all(peers, "vabanque")
    assert play(peers, 20)["step"] == 20
    assert all(thread.is_alive() for thread in threads)
    done.set()
    threads[0].join()
    server.kill()
    threads[1].join()


@posix_only
def test_running_out_of_descriptors_is_survived(new_server, connect):
    resource = pytest.importorskip("resource")
    server = new_server(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
    ann = connect(server.port).hello()
    crowd = [connect(server.port) for _ in range(100)]
    assert connect(server.port).hello(token=ann.token).token == ann.token
    ann = connect(server.port).hello()
    crowd += [connect(server.port).hello("Crowd") for _ in range(25)]
    codes = [peer.welcome.get("code") for peer in crowd[100:]]
    assert (codes[0], codes[-1]) == (None, "server_full")
    assert ann.ask("create", game="vabanque", players=3)["type"] == "joined"
    for peer in crowd:
        peer.close()
    assert any(connect(server.port).hello().token for _ in range(5))
