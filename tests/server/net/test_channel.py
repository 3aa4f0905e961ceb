"""The layers between a socket and the referee, without a socket."""

import ssl
from contextlib import suppress

import pytest

from tests.helpers.clients import unverified_context
from vabanque_protocol.wire.framing import FrameReader, frame
from vabanque_server.identity import own_identity
from vabanque_server.net.channel import Channel, Protocol
from vabanque_server.storage.store import Store

PING, REFUSAL = frame({"type": "ping"}), frame({"type": "error"})


@pytest.fixture
def frames():
    return FrameReader()


@pytest.fixture
def channel(frames):
    store = Store(None)
    yield Channel(frames, own_identity(store).context, site=None, is_remote=False)
    store.close()


def receive(channel, data):
    channel.feed(data)
    return channel.parse()


def test_early_output_waits_for_the_first_byte(channel, frames):
    assert (channel.encode(REFUSAL), channel.protocol) == (b"", Protocol.UNKNOWN)
    assert [receive(channel, bytes([byte])) for byte in PING] == [REFUSAL] + [b""] * (len(PING) - 1)
    assert (channel.parse(), frames.read()) == (b"", {"type": "ping"})


def test_a_silent_peer_is_taken_for_a_plain_one(channel):
    channel.encode(REFUSAL)
    assert (channel.stop_waiting(), channel.stop_waiting()) == (REFUSAL, b"")


@pytest.mark.parametrize("piece", [1, 10_000])
def test_early_output_follows_the_handshake_encrypted(channel, frames, piece):
    incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
    peer = unverified_context().wrap_bio(incoming, outgoing)

    def exchange():
        while data := outgoing.read(piece):
            incoming.write(receive(channel, data))

    channel.encode(REFUSAL)
    with suppress(ssl.SSLWantReadError):
        peer.do_handshake()
    exchange()
    assert (channel.protocol, channel.stop_waiting()) == (Protocol.HANDSHAKE, b"")
    peer.write(PING)
    exchange()
    assert (peer.read(), frames.read()) == (REFUSAL, {"type": "ping"})
