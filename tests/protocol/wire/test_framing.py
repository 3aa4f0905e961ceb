import tracemalloc

import msgpack
import pytest

from vabanque_protocol.errors import Refusal
from vabanque_protocol.wire.framing import FrameReader, frame, with_length

PING = {"type": "ping"}


def nested(levels):
    return {"a": nested(levels - 1)} if levels > 1 else {}


def read_all(*chunks):
    reader, messages = FrameReader(), []
    for chunk in chunks:
        reader.feed(chunk)
        while (message := reader.read()) is not None:
            messages.append(message)
    return messages


def test_frames_may_come_whole_joined_or_a_byte_at_a_time():
    data = frame(PING) * 2
    assert read_all(data + b"\0\0") == [PING, PING]
    assert read_all(*(bytes([byte]) for byte in data)) == [PING, PING]


@pytest.mark.parametrize(
    "message", [nested(8), {"a": [0] * 256}, {"a": "x" * 16_378}, {1: 2, "a": b"bin"}]
)
def test_the_limits_themselves_are_allowed(message):
    assert read_all(frame(message)) == [message]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"GET / HTTP/1.1\r\n", "HTTP"),
        (b'{"type": "hello"}\n', "JSON"),
        (with_length(b'{"type": "hello"}'), "JSON"),
        (msgpack.packb(PING), "length prefix is missing"),
        ((11).to_bytes(4, "little"), "little-endian"),
        ((ord("{")).to_bytes(4, "little"), "little-endian"),
        ((16_385).to_bytes(4), "the most is 16384"),
        (bytes(4), "length is 0"),
        (with_length(b"\xc1"), "not msgpack"),
        (with_length(msgpack.packb(PING)[:-1]), "cut short"),
        (with_length(msgpack.packb(PING) + b"\0"), "left over"),
        (with_length(msgpack.packb([1])), "not a map"),
        (with_length(b"\x81\xa1a\xa1\xff"), "UTF-8"),
        (with_length(b"\x81\x90\x01"), "not msgpack"),
        (frame({"a": msgpack.ExtType(1, b"x")}), "ext"),
        (frame({"a": msgpack.ExtType(1, b"")}), "ext"),
        (frame({"a": msgpack.Timestamp(1)}), "timestamp"),
        # A timestamp of one byte, for which msgpack 1.1 names no cause.
        (with_length(b"\x81\xa1a\xd4\xff\0"), "timestamp|not msgpack"),
        (with_length(b"\x81\xa1a\xd4\0\1"), "ext"),
        # msgpackr's `new Packr().pack({type: "ping"})`
        (with_length(b"\xd4r@\x91\xa4type\xa4ping"), "useRecords: false"),
        (frame(nested(9)), "8 levels"),
        (with_length(b"\x81\xa1a" + b"\x91" * 5000 + b"\0"), "8 levels"),
        (frame({"a": [0] * 257}), "256 items"),
        (frame({str(n): 0 for n in range(257)}), "256 items"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_frame_is_named(data, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        read_all(data)
    assert (refusal.value.code, refusal.value.closes) == ("bad_frame", True)


def test_msgpackrs_undefined_is_nil():
    body = b"\xde\0\2\xa4type\xa4ping\xa2id\xd4\0\0"
    assert read_all(with_length(body)) == [{**PING, "id": None}]


def test_a_small_frame_cannot_claim_much_memory():
    tracemalloc.start()
    with pytest.raises(Refusal):
        read_all(with_length(b"\xdc\x3f\x00" * 5400))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000
