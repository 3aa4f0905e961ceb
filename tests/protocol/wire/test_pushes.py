import msgpack
import pytest

from tests.helpers.games import SIZES, positions
from vabanque_protocol.games import Setup
from vabanque_protocol.games.match import Match
from vabanque_protocol.wire import pushes
from vabanque_protocol.wire.framing import frame


def turn_frame(events=()):
    match = Match(Setup.of("vabanque", 3, {}), [])
    made = pushes.Pushes("KXQP", "vabanque", match)
    made.add_events(events)
    frames = {}
    made.send({0: pushes.Receiver(0)}, False, 1000, frames.__setitem__, None)
    return frames[0]


@pytest.mark.parametrize("added", range(13))
def test_a_push_may_grow_past_fifteen_fields(added, monkeypatch):
    usual, shared_fields = msgpack.unpackb(turn_frame()[4:]), pushes._shared_fields
    extra = {f"field{number}": number for number in range(added)}
    monkeypatch.setattr(pushes, "_shared_fields", lambda *args: shared_fields(*args) | extra)
    assert msgpack.unpackb(turn_frame()[4:]) == usual | extra


@pytest.mark.parametrize("count", [0, 1, 15, 16, 2**16])
def test_a_joined_frame_is_what_msgpack_would_pack(count):
    events = [{"kind": "timeout", "seat": 0}] * count
    data = turn_frame(events)
    message = msgpack.unpackb(data[4:])
    assert message["events"] == events
    assert data == frame(message)


@pytest.mark.parametrize(("name", "players"), SIZES)
def test_what_is_packed_once_is_never_stale(name, players):
    made, frames = None, {}
    receivers = {seat: pushes.Receiver(seat) for seat in range(players)}
    for match, _ in positions(Setup.of(name, players, {}), seed=0):
        made = made or pushes.Pushes("KXQP", name, match)
        made.send(receivers, False, None, frames.__setitem__, frames.__setitem__)
        for seat, data in frames.items():
            told = msgpack.unpackb(data[4:])
            assert told["private"] == match.game.private(match.position, seat)
            if seat in match.to_move:
                assert told["legal"] == list(match.game.legal(match.position, seat))


@pytest.mark.parametrize(
    ("ended", "seat", "kind", "own_fields"),
    [
        (False, 0, "turn", {"seat", "private", "legal"}),
        (False, 1, "update", {"seat", "private"}),
        (False, None, "update", set()),
        (True, 0, "game_over", {"seat"}),
        (True, None, "game_over", set()),
    ],
)
def test_each_receiver_gets_only_its_own_fields(ended, seat, kind, own_fields):
    made, frames = pushes.Pushes("KXQP", "vabanque", Match(Setup.of("vabanque", 3, {}), [])), {}
    made.send({0: pushes.Receiver(seat)}, ended, None, frames.__setitem__, frames.__setitem__)
    message = msgpack.unpackb(frames[0][4:])
    assert message["type"] == kind
    assert message.keys() & {"seat", "private", "legal"} == own_fields
