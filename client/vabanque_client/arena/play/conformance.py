"""`--check`: puts one entrant through both games and every odd delivery, and names what fails."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from vabanque_protocol.games import GAMES

from .conduct import Conduct, FaultKind, quoted
from .deliveries import ODD_DELIVERIES, Delivery
from .job import Entrant, Job, JobSettings

_RIVAL = Entrant("random", "random")
_FIXES = {
    FaultKind.BAD_REQUEST: "Do as that message says. PROTOCOL.md has every request.",
    FaultKind.EXITED: "Play on until `game_over`, then exit 0. Its error output, if any, follows.",
    FaultKind.FLOODED: "Print less: under 1 MiB in a game.",
    FaultKind.LEFT: "Stay connected and in the room until `game_over`.",
    FaultKind.NO_SEAT: (
        "Connect to {address}, which is HOST:PORT. Send `hello`, then `join` with `room` {room}. "
        "A frame is a 4-byte big-endian length and a msgpack map."
    ),
    FaultKind.TOO_SLOW: (
        "Answer each `turn` with a `move` that has its `room`, its `step` and one of its `legal`."
    ),
}


class Trial(NamedTuple):
    """One game of the check: its name, the advice if it fails, and the entrant's seat."""

    name: str
    fix: str | None  # none where the fault's kind decides
    seat: int


def trials(
    entrant: Entrant, games: Sequence[str], settings: JobSettings, failed: set[str]
) -> Iterator[tuple[Trial, Job]]:
    """`failed` gathers the names of the trials that went wrong, as they are played."""

    def trial(game: str, players: int, delivery: type[Delivery], name: str) -> tuple[Trial, Job]:
        seats = [_RIVAL] * (players - 1) + [entrant]
        # The largest table also has every option that is a switch turned on.
        is_largest = players == GAMES[game].player_counts[-1]
        switches = [k for k, v in GAMES[game].default_options(players).items() if v is False]
        options = dict.fromkeys(switches, is_largest)
        job = Job(game, options, seats, evolve(settings, strict=True, delivery=delivery.trial))
        return Trial(name, delivery.fix, players - 1), job

    sizes = {f"{game} for {n}": (game, n) for game in games for n in GAMES[game].player_counts}
    for name, size in sizes.items():
        yield trial(*size, Delivery, name)
    # An odd delivery tells something only on a game that the entrant plays with plain frames.
    for size in [size for name, size in sizes.items() if name not in failed][:1]:
        for delivery in ODD_DELIVERIES:
            yield trial(*size, delivery, delivery.trial)


def verdict(trial: Trial, conduct: Conduct) -> list[str]:
    if not conduct.fault:
        return [f"ok    {trial.name}"]
    return [
        f"FAIL  {trial.name}: {conduct.fault.text}",
        f"      Fix: {trial.fix or _FIXES[conduct.fault.kind]}",
        *quoted(conduct.error_output),
    ]


def remarks(trial: Trial, conduct: Conduct) -> Iterator[str]:
    """What is allowed, but worth knowing."""
    if conduct.took_seat and conduct.asked_seat != trial.seat:
        yield "note  It does not ask for {seat}. The arena seats it there anyway."
    if conduct.lingered and not conduct.fault:
        yield "note  It does not exit after `game_over`, so each game waits a second to end it."
