"""`--check`: puts one entrant through both games and every mischief, and names what fails."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from vabanque_protocol.games import GAMES
from vabanque_protocol.wire.address import Address

from .conduct import Conduct
from .deliveries import MISCHIEF, Delivery
from .entrants import Entrant
from .job import Job
from .seat import JobSettings
from .standings import quoted

_RIVAL = Entrant("random", "random")
_NO_SEAT = (
    "Connect to {address}, which is HOST:PORT. Send `hello`, then `join` with `room` {room}. "
    "A frame is a 4-byte big-endian length and a msgpack map."
)
_MENDS = {
    ("it was refused", "it sent"): "Do as that message says. PROTOCOL.md has every request.",
    ("it exited",): "Play on until `game_over`, then exit 0. Its error output, if any, follows.",
    ("it flooded",): "Print less: under 1 MiB in a game.",
    ("it closed", "it left"): "Stay connected and in the room until `game_over`.",
}


class Trial(NamedTuple):
    name: str
    mend: str
    seat: int


def trials(
    entrant: Entrant, games: Sequence[str], terms: JobSettings, server: Address, failed: set[str]
) -> Iterator[tuple[Trial, Job]]:
    """`failed` gathers the names of the trials that went wrong, as they are played."""

    def trial(game: str, players: int, delivery: type[Delivery], name: str) -> tuple[Trial, Job]:
        seats = [_RIVAL] * (players - 1) + [entrant]
        # The largest table also has every option that is a switch turned on.
        is_largest = players == GAMES[game].player_counts[-1]
        switches = [k for k, v in GAMES[game].default_options(players).items() if v is False]
        options = dict.fromkeys(switches, is_largest)
        job = Job(game, options, seats, evolve(terms, strict=True, delivery=delivery), server)
        return Trial(name, delivery.mend, players - 1), job

    sizes = {f"{game} for {n}": (game, n) for game in games for n in GAMES[game].player_counts}
    for name, size in sizes.items():
        yield trial(*size, Delivery, name)
    # Mischief tells something only on a game that the entrant can play without it.
    for size in [size for name, size in sizes.items() if name not in failed][:1]:
        for delivery in MISCHIEF:
            yield trial(*size, delivery, delivery.trial)


def verdict(trial: Trial, conduct: Conduct) -> list[str]:
    if not conduct.fault:
        return [f"ok    {trial.name}"]
    return [
        f"FAIL  {trial.name}: {conduct.fault}",
        f"      Mend: {_mend(trial, conduct)}",
        *quoted(conduct.error_output),
    ]


def _mend(trial: Trial, conduct: Conduct) -> str:
    if trial.mend != Delivery.mend:
        return trial.mend
    mends = (mend for starts, mend in _MENDS.items() if conduct.fault.startswith(starts))
    if not conduct.took_seat and conduct.fault.startswith("it exited"):
        return _NO_SEAT
    return next(mends, trial.mend if conduct.took_seat else _NO_SEAT)


def remarks(trial: Trial, conduct: Conduct) -> Iterator[str]:
    """What is allowed, but worth knowing."""
    if conduct.took_seat and conduct.asked_seat != trial.seat:
        yield "note  It does not ask for {seat}. The arena seats it there anyway."
    if conduct.lingered and not conduct.fault:
        yield "note  It does not exit after `game_over`, so each game waits a second to end it."
