"""The installed commands, as processes."""

import os
import signal
import socket
import subprocess
import time

import pytest

from tests.helpers.clients import seat_all
from tests.helpers.processes import ends, linux_only, posix_only, run, run_installed, start
from vabanque_protocol import __version__
from vabanque_protocol.wire.framing import frame


@pytest.mark.parametrize("name", ["vabanque", "vabanque-server", "vabanque-bot", "vabanque-arena"])
def test_help_and_version(name):
    assert run_installed(name, "--version").stdout == f"{name} {__version__}\n"
    assert run(name, "--help").stdout.startswith(f"usage: {name}")


@pytest.mark.parametrize(
    ("game", "players"), [("vabanque", 3), ("vabanque", 6), ("riffifi", 3), ("riffifi", 5)]
)
def test_bot_processes_and_a_plain_socket_finish_a_game(server, connect, game, players):
    flags = ["--strategy", "random", "--game", game, "--players", str(players)]
    bots = [start("vabanque-bot", server.address, *flags) for _ in range(players - 1)]
    peer = connect(server.port).hello("Plain")
    peer.ask("play", game=game, players=players)
    over = peer.play_to_the_end()
    assert (over["reason"], len(over["scores"])) == ("finished", players)
    for bot in bots:
        with bot.stdout:
            assert str(over["scores"]) in bot.stdout.read()
        assert bot.wait(60) == 0


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM"])
def test_the_host_is_told_what_to_pass_on_and_no_secret(new_server, connect, how):
    server = new_server("--password", "sesame", stdin=subprocess.DEVNULL)  # so, not forked
    peer = connect(server.port).hello(password="sesame")
    code = peer.ask("create", game="vabanque", players=3, password="mellon")["room"]
    for _ in range(2):
        peer.ask("add_bot", room=code, strategy="greedy")
    peer.play_to_the_end()
    server.process.send_signal(getattr(signal, how))
    assert server.process.wait(30) == 0
    assert f"vabanque {server.address}" in server.banner
    assert [server.log.count(word) for word in ("joined", "started", "finished:")] == [3, 1, 1]
    assert f"{code}: Ann joined at seat 0" in server.log
    assert not any(word in server.log for word in ("sesame", "mellon", peer.token, "cheat"))


def test_a_port_in_use_gets_a_sentence(server, tmp_path):
    flags = ["--host", "127.0.0.1", "--port", server.port, "--data", tmp_path / "other"]
    result = run("vabanque-server", *flags)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert f"Port {server.port} is already in use" in result.stderr


def test_the_last_error_survives_unread_input_and_a_reset_ends_nothing(server, connect):
    wrong, rude, slow = (connect(server.port) for _ in range(3))
    wrong.socket.sendall(b'{"type": "' + b"x" * 200_000)
    assert "JSON" in wrong.read()["message"]
    assert wrong.is_closed()
    rude.hello().socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, b"\1\0\0\0\0\0\0\0")
    rude.close()
    for byte in frame({"type": "hello", "protocol": 1, "name": "Slow"}):
        slow.socket.send(bytes([byte]))
    slow.socket.shutdown(socket.SHUT_WR)
    assert slow.read()["name"] == "Slow"


@linux_only
def test_one_bot_process_plays_all_seats_is_restarted_and_dies_with_the_server(server, connect):
    assert server.children() == []
    peer = connect(server.port).hello()
    code = peer.ask("create", game="riffifi", players=4)["room"]
    for _ in range(3):
        peer.ask("add_bot", room=code, strategy="steady")
    peer.move(peer.expect("turn"))
    turn = peer.expect("turn")
    (host,) = server.children()
    os.kill(host, signal.SIGKILL)
    peer.move(turn)
    peer.expect("turn")
    (host,) = server.children()
    server.restart()
    over = connect(server.port).hello(token=peer.token).play_to_the_end()
    assert over["reason"] == "finished"
    assert not any(event["kind"] == "timeout" for m in peer.seen for event in m.get("events", []))
    assert ends(host)


STUCK_ONCE = """
import os, sys, time
if "vabanque_client.bots.house_process" in sys.orig_argv and not os.path.exists(__file__ + ".ran"):
    open(__file__ + ".ran", "w").close()
    from vabanque_client.bots.online import scheduler
    scheduler.choose = lambda *_: time.sleep(1000)
"""


@linux_only
@pytest.mark.parametrize("how", ["stopped", "stuck in thought"])
@pytest.mark.slow
def test_a_hung_bot_process_is_replaced(new_server, connect, tmp_path, how):
    if how == "stuck in thought":
        (tmp_path / "sitecustomize.py").write_text(STUCK_ONCE)
    server = new_server(env={**os.environ, "PYTHONPATH": str(tmp_path)})
    peer = connect(server.port).hello()
    code = peer.ask("create", game="riffifi", players=3)["room"]
    for _ in range(2):
        peer.ask("add_bot", room=code, strategy="steady")
    turn = peer.expect("turn")
    if how == "stopped":
        peer.move(turn)
        turn = peer.expect("turn")
        (host,) = server.children()
        assert os.getpriority(os.PRIO_PROCESS, host) > os.getpriority(os.PRIO_PROCESS, 0)
        os.kill(host, signal.SIGSTOP)
    peer.move(turn)
    peer.play_to_the_end()
    assert (server.log.count("process hung"), len(server.children())) == (1, 1)
    assert not any(event["kind"] == "timeout" for m in peer.seen for event in m.get("events", []))


def test_a_real_clock_runs_out(server, connect):
    peers = [connect(server.port).hello(name) for name in "ABC"]
    began = time.monotonic()
    seat_all(peers, "vabanque", turn_ms=100)
    assert peers[1].expect("turn")["events"][0] == {"kind": "timeout", "seat": 0}
    assert time.monotonic() - began >= 0.1


@posix_only
@pytest.mark.slow
def test_no_move_that_was_told_is_lost_to_a_kill():
    import kills  # a benchmark, which does not load on Windows

    tally = kills.run(kills=6, tables=10, seed=1, tls=True, web=True)
    assert (tally.moves_lost, tally.unfinished) == (0, 0)
    assert tally.moves_told >= 104 * tally.games >= 1040


@pytest.mark.slow
@posix_only
def test_no_round_or_point_that_was_told_is_lost_to_a_kill():
    import kills

    tally = kills.run_tournaments(kills=5, tables=3, seed=1, web=True)
    assert (tally.moves_lost, tally.unfinished, tally.games % 9) == (0, 0, 0)
    assert tally.moves_told == 40 * tally.games > 0


@posix_only
def test_a_hello_that_was_given_up_does_not_replace_the_live_one(server, connect):
    ann, stale = connect(server.port).hello(), connect(server.port)
    server.process.send_signal(signal.SIGSTOP)
    stale.send(type="hello", protocol=1, name="Ann", token=ann.token)
    stale.socket.shutdown(socket.SHUT_WR)
    server.process.send_signal(signal.SIGCONT)
    assert stale.read()["code"] == "replaced"
    ann.sync()
