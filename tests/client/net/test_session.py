import errno
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import pytest
import trio

from tests.helpers.processes import run
from vabanque_client.bots.online.runner import BotRunner
from vabanque_client.bots.online.scheduler import TurnScheduler
from vabanque_client.bots.online.series import play_games
from vabanque_client.bots.strategies.budget import Budget
from vabanque_client.net import connection
from vabanque_client.net.errors import SessionError
from vabanque_client.net.session import Offline, Refused, Session, TokenDropped
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.messages import GameOver, Joined, Welcome, YourTurn
from vabanque_protocol.wire.requests import AddBot, Create, Join


async def until(source, kind):
    while not isinstance(news := await source.receive(), kind):
        assert not isinstance(news, Refused)
    return news


@pytest.fixture
def session(server):
    with closing(Session(Address.parse(server.address), "Ann")) as session:
        yield session


async def with_two_bots(session, **more):
    await session.connect()
    joined = await session.ask(Create("riffifi", 3, {"rounds": 1}, **more))
    for _ in range(2):
        session.send(AddBot(joined.room, "random"))
    return joined.room


async def test_it_resumes_across_restarts_and_never_plays_a_move_twice(server, session):
    code = await with_two_bots(session)
    await until(session, YourTurn)
    session.send(Join(code))  # so that the runner sees the room from its `joined` on
    runner = BotRunner(session, partial(TurnScheduler(Budget()).policy, "random"))
    for _ in range(3):
        await until(runner, YourTurn)  # the move is on its way, and may or may not be stored
        server.restart()
        await until(runner, Offline)
    assert (await until(runner, GameOver)).step == 39


async def test_a_room_that_ended_meanwhile_still_gives_its_game_over(server, session, connect):
    code = await with_two_bots(session, turn_ms=100)
    await until(session, YourTurn)
    watcher = connect(server.port).hello()
    watcher.ask("watch", room=code)
    session.close()
    watcher.expect("game_over")
    assert (await until(session, Welcome)).rooms == []
    assert (await until(session, GameOver)).seat == 0


async def test_a_silent_link_is_given_up_and_resumed(session, monkeypatch):
    await session.connect()
    code = (await session.ask(Create("vabanque", 3))).room
    with monkeypatch.context() as patch:
        patch.setattr(connection, "SILENCE", 0.01)
        assert "silent" in (await until(session, Offline)).reason
    assert (await until(session, Joined)).room == code


async def test_it_does_not_reconnect_once_replaced(server, session, connect):
    await session.connect()
    connect(server.port).hello(token=session.token)
    with pytest.raises(SessionError, match="connected again elsewhere"):
        await until(session, Offline)


async def test_an_unknown_token_is_dropped(session):
    session.token = "stale"
    await session.connect()
    assert isinstance(await session.receive(), TokenDropped)
    assert (await session.receive()).token == session.token != "stale"


async def test_what_is_no_server_gets_a_sentence(nursery):
    async def web_server(stream):
        await stream.send_all(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        await stream.receive_some()

    (listener,) = await nursery.start(partial(trio.serve_tcp, web_server, 0, host="127.0.0.1"))
    with pytest.raises(SessionError, match="not a Vabanque server"):
        await Session(Address(*listener.socket.getsockname()), "Ann").connect()


async def test_a_bot_gives_up_on_a_room_that_does_not_exist(session):
    with pytest.raises(SessionError, match="No room has the code"):
        await play_games(session, BotRunner(session, object), Join("NOPE"), 1, print)


def test_a_bot_that_cannot_get_in_says_why(new_server):
    server = new_server("--password", "sesame")
    wrong = run("vabanque-bot", server.address, "--password", "mellon", "--trace")
    assert "not the server's password" in wrong.stderr
    assert '"password": "(hidden)"' in wrong.stderr
    server.kill()
    gone = run("vabanque-bot", server.address)
    assert "no server is running" in gone.stderr
    assert wrong.returncode == gone.returncode == 1


@pytest.mark.parametrize("system", ["darwin", "linux"])
async def test_on_macos_an_unreachable_host_points_to_the_permission(monkeypatch, system):
    async def unreachable(*_):
        cause = OSError(errno.EHOSTUNREACH, "No route to host")
        raise OSError("all attempts to connect failed") from cause

    monkeypatch.setattr(trio, "open_tcp_stream", unreachable)
    monkeypatch.setattr("vabanque_client.net.errors.sys", SimpleNamespace(platform=system))
    with pytest.raises(SessionError, match="No route to host") as failure:
        await Session(Address("127.0.0.1", 1), "Ann").connect()
    assert ("Local Network" in str(failure.value)) == (system == "darwin")
