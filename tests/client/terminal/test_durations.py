"""These tests cover clocks as players type them and see them."""

import random

import pytest

from vabanque_client.terminal.durations import format_countdown, format_duration, parse_duration
from vabanque_client.terminal.errors import UserError
from vabanque_client.terminal.screens.new_game import NewGame


def created(typed, solo=False):
    requests = []
    NewGame(solo, "medium", lambda request, _: requests.append(request), print).start(typed)
    return requests[0]


@pytest.mark.parametrize(
    ("clock", "seconds"),
    [
        *[(day, 86400) for day in ("=1d", "=86400", " 1 Day", " = 24 hours")],
        *[(long, 5400) for long in ("=1h30m", "=1 h 30 min", "=1.5h", "=1,5 H", " 90min")],
        *[(short, 90) for short in ("=90 s", " 90", "=1:30", "=1m 30s", " 90 seconds")],
        *[(none, 0) for none in ("=none", "=off", "=0", "=0s")],
    ],
)
def test_a_clock_is_taken_as_people_write_it(clock, seconds):
    for typed in (f"clock{clock} 5 medium", f"5 clock{clock} medium", f"5 clock{clock}"):
        request = created(typed)
        assert (request.turn_ms, request.players) == (1000 * seconds, 5)


@pytest.mark.parametrize("clock", ["2d", "86401", "1h30", "-5", "0.5s", "week", "yes", ""])
def test_a_bad_clock_is_refused_with_the_limit(clock):
    with pytest.raises(UserError, match="up to 1 day"):
        created(f"clock={clock}")


def test_long_times_are_shown_in_units():
    shown = {-1: "0:00", 4.2: "0:05", 3599: "59:59", 3600: "1 h", 86399: "23 h 59 min"}
    shown |= {86399.5: "1 day", 183_700: "2 days 3 h"}
    assert {seconds: format_countdown(seconds) for seconds in shown} == shown
    assert [*map(format_duration, (0.1, 90, 86400))] == ["0.1 s", "1 min 30 s", "1 day"]


def test_what_is_shown_can_be_typed_and_no_text_breaks_the_parser():
    rng = random.Random(0)
    for _ in range(2000):
        seconds = rng.randrange(300_000)
        assert parse_duration(format_duration(seconds)) == seconds
        found = parse_duration("".join(rng.choices("019٣² .,:dhmsſİin-", k=rng.randrange(8))))
        assert found is None or found >= 0
