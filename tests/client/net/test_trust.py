"""Trust on first use, through real sockets."""

from contextlib import closing

import pytest
import trio

from tests.helpers.tap import OLD_SERVER
from vabanque_client.data_folder import home
from vabanque_client.net import loopback
from vabanque_client.net import session as session_module
from vabanque_client.net.errors import EncryptionLost, KeyChanged, SessionError, Untrusted
from vabanque_client.net.known_servers import KnownServers, PlainToken
from vabanque_client.net.session import Offline, Session, TokenDropped
from vabanque_client.net.trust import Trust
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import Endpoint
from vabanque_protocol.wire.messages import Error, Joined, Welcome
from vabanque_protocol.wire.requests import Create


@pytest.fixture
def remote(monkeypatch):
    monkeypatch.setattr(loopback, "is_loopback", lambda _: False)


@pytest.fixture
def known():
    return KnownServers(home(), pytest.fail)


class Visitor:
    """Makes Ann's sessions, and keeps the frames that they send."""

    def __init__(self, known):
        self.known, self.sent = known, []

    def session(self, typed, **more):
        self.sent.clear()
        endpoint = Endpoint.parse(typed)
        trust = Trust(endpoint, self.known, "Ann", **more)
        return closing(Session(endpoint.address, "Ann", trust=trust, trace=self._trace))

    async def sit(self, typed, **more):
        with self.session(typed, **more) as session:
            await session.connect()
            return (await session.ask(Create("riffifi", 3))).room

    async def rooms(self, typed, **more):
        with self.session(typed, **more) as session:
            await session.connect()
            welcome = await session.receive()
            assert welcome.name == "Ann"
            return welcome.rooms

    def _trace(self, direction, message):
        if direction == "sent":
            self.sent.append(message)


@pytest.fixture
def ann(known):
    return Visitor(known)


def invited(address, server):
    return f"vabanque://{address}#{server.fingerprint[:32]}"


async def until(session, kind):
    while not isinstance(news := await session.receive(), kind):
        pass
    return news


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "127.8.9.1", "::1"])
def test_loopback_is_told_by_the_text(host):
    assert loopback.is_loopback(Address(host))
    for other in ("192.168.1.20", "localhost.example", "127.0.0.1.example", "fe80::1%lan"):
        assert not loopback.is_loopback(Address(other))


async def test_the_same_key_at_another_address_has_the_same_seat(remote, ann, server, tap):
    room = await ann.sit(server.address)
    assert await ann.rooms(tap.address) == [room]
    assert not tap.plain


async def test_a_changed_key_is_sent_nothing_until_it_is_accepted(remote, ann, tap, other_server):
    first = tap.target
    room = await ann.sit(tap.address)
    tap.target = other_server
    with pytest.raises(KeyChanged) as changed:
        await ann.rooms(tap.address)
    assert not ann.sent
    assert await ann.rooms(str(changed.value).split()[-1]) == []
    assert ann.sent[0]["token"] == ""
    assert await ann.rooms(tap.address) == []
    tap.target = first
    with pytest.raises(KeyChanged, match="another server that you know"):
        await ann.rooms(tap.address)
    assert await ann.rooms(invited(tap.address, first)) == [room]


async def test_an_invitation_takes_no_other_key_and_no_plain_server(remote, ann, known, tap):
    with pytest.raises(Untrusted, match="invitation's key"):
        await ann.rooms(f"vabanque://{tap.address}#{'0' * 32}")
    tap.answer_to_tls = OLD_SERVER
    with pytest.raises(Untrusted, match="invitation's key"):
        await ann.rooms(invited(tap.address, tap.target), allow_unencrypted=True)
    assert not ann.sent
    assert not known.knows(tap.target.fingerprint)


async def test_a_session_resumes_over_tls(remote, ann, server, tap):
    with ann.session(tap.address) as session:
        await session.connect()
        room = (await session.ask(Create("riffifi", 3))).room
        server.restart()
        await until(session, Offline)
        assert (await until(session, Joined)).room == room
    assert not tap.plain


@pytest.mark.parametrize("change", [KeyChanged, EncryptionLost])
async def test_a_reconnect_checks_the_sessions_own_key(
    remote, ann, known, tap, other_server, change
):
    with ann.session(tap.address, allow_unencrypted=True) as session:
        await session.connect()
        await until(session, Welcome)
        known.keep_key(session.address, other_server.fingerprint)  # as another process may
        tap.target = other_server
        tap.answer_to_tls = OLD_SERVER if change is EncryptionLost else None
        tap.cut()
        with pytest.raises(change):
            await until(session, Welcome)
    assert len(ann.sent) == 1


async def test_tokens_by_address_carry_over_and_never_go_in_plain_again(remote, ann, known, tap):
    tap.answer_to_tls = OLD_SERVER
    room = await ann.sit(tap.address)
    assert await ann.rooms(tap.address) == [room]
    assert not known.knows(tap.target.fingerprint)  # its welcome only claimed that
    known.keep_plain_token(PlainToken(tap.address, "Ben", "bens-token"))

    tap.answer_to_tls = None
    assert await ann.rooms(tap.address) == [room]
    assert known.token(tap.target.fingerprint, "Ben") == "bens-token"

    tap.answer_to_tls = OLD_SERVER
    with pytest.raises(EncryptionLost, match="--allow-unencrypted"):
        await ann.rooms(tap.address)
    assert not ann.sent
    with ann.session(tap.address, allow_unencrypted=True) as session:
        await session.connect()
        assert session.unencrypted
    assert ann.sent[0]["token"] == ""
    with pytest.raises(EncryptionLost):
        await ann.rooms(tap.address)


@pytest.mark.parametrize(
    ("answer", "sentence"),
    [
        (b"", "closed the connection"),
        (OLD_SERVER[:9], "closed the connection"),
        (b"HTTP/1.1 400 Bad Request\r\n\r\n", "not a Vabanque server"),
        (b"\0\0\0\1\xc1", "not a Vabanque server"),
        (Error("bad_token", "No.").encode(), "not a Vabanque server"),
        (Error("server_full", "It is full.").encode(), "It is full"),
    ],
)
async def test_no_other_answer_leads_to_plain(remote, ann, tap, answer, sentence):
    tap.answer_to_tls = answer
    with pytest.raises(SessionError, match=sentence):
        await ann.rooms(tap.address)
    assert (len(tap.sent), ann.sent) == (1, [])


async def test_nor_does_silence(remote, ann, monkeypatch):
    monkeypatch.setattr(session_module, "_CONNECT_TIME", 0.05)
    (listener,) = await trio.open_tcp_listeners(0, host="127.0.0.1")
    with listener.socket, pytest.raises(SessionError, match="No Vabanque server answers"):
        await ann.rooms(str(Address(*listener.socket.getsockname())))
    assert not ann.sent


async def test_loopback_is_plain_and_its_seat_is_found_elsewhere(ann, tap, new_tap, request):
    room = await ann.sit(tap.address)
    assert await ann.rooms(tap.address) == [room]
    assert all(data[0] == 0 for data in tap.sent)

    new_port = new_tap(tap.target)
    assert await ann.rooms(new_port.address) == [room]
    assert [data[0] for data in new_port.sent] == [0, 0x16]
    assert ann.sent[1]["token"].encode() not in new_port.everything

    request.getfixturevalue("remote")
    assert await ann.rooms(tap.target.address) == [room]


async def test_a_known_server_on_a_port_that_another_had_keeps_its_seat(ann, tap, other_server):
    room = await ann.sit(other_server.address)
    await ann.sit(tap.address)
    tap.target = other_server
    assert await ann.rooms(tap.address) == [room]


async def test_a_key_that_is_only_claimed_gets_no_token(ann, known, server, tap):
    await ann.sit(server.address)
    token = known.token(server.fingerprint, "Ann")
    tap.answer_to_tls = OLD_SERVER
    with pytest.raises(Untrusted, match="claims a key"):
        await ann.rooms(tap.address)
    assert token.encode() not in tap.everything
    assert known.token(server.fingerprint, "Ann") == token


async def test_our_own_server_needs_no_handshake(ann, known, server, tap):
    room = await ann.sit(server.address)
    address = Address.parse(tap.address)
    trust = Trust.of_own(address, server.fingerprint, known, "Ann")
    with closing(Session(address, "Ann", trust=trust)) as session:
        await session.connect()
        assert (await session.receive()).rooms == [room]
    assert [data[0] for data in tap.sent] == [0]


async def test_a_token_that_its_key_refuses_is_replaced(remote, ann, known, server):
    known.keep_token(server.fingerprint, "Ann", "stale")
    with ann.session(server.address) as session:
        await session.connect()
        assert isinstance(await session.receive(), TokenDropped)
    assert known.token(server.fingerprint, "Ann") == session.token != "stale"


async def test_a_stranger_on_our_own_servers_port_cannot_replace_its_token(
    ann, known, server, other_server
):
    room = await ann.sit(server.address)
    address = Address.parse(other_server.address)
    trust = Trust.of_own(address, server.fingerprint, known, "Ann")
    with closing(Session(address, "Ann", trust=trust)) as session:
        await session.connect()
    assert await ann.rooms(invited(server.address, server)) == [room]
