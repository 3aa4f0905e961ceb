"""This module tests whether an entrant can play: a class must load, a program must take a seat."""

from collections.abc import Callable

import trio

from vabanque_protocol.games import GAMES

from .conduct import Conduct, Fault
from .crashes import STOPPED, crash_in
from .game import ServerAccess, open_seats
from .job import LoadProblem, ProblemKind, Task
from .launcher import Program
from .process.class_program import LOADED, NOT_FOUND
from .windows_files import explanation


async def load_problem(task: Task, server: Callable[[], ServerAccess]) -> LoadProblem | None:
    (entrant,) = task.job.entrants
    if entrant.file:
        return await _load_class(task)
    players = GAMES[task.job.game].player_counts[0]
    async with open_seats(task, server(), players) as (_, _, (seat,)):
        await seat.try_seating()
    fault = None if seat.conduct.took_seat else seat.conduct.fault
    return _cannot_load(seat.conduct, fault.text) if fault else None


async def _load_class(task: Task) -> LoadProblem | None:
    (entrant,), conduct, limit = task.job.entrants, Conduct(), task.job.settings.start_ms
    faults: list[Fault] = []
    program = Program(entrant, task.confinement, conduct, faults.append)
    program.is_hung = True  # if the time runs out, it is asked for its stack
    status = None
    with trio.move_on_after(limit / 1000):
        try:
            status = await program.run("", 0, None)
        except OSError as error:
            return _cannot_load(conduct, f"it could not be started ({error.strerror})")
    if faults:
        return _cannot_load(conduct, faults[0].text)
    if status is None:
        return _cannot_load(conduct, f"it did not load within {limit} ms (--start-ms)")
    if status == NOT_FOUND:
        kind = ProblemKind.MISTYPED if entrant.class_name else ProblemKind.CANNOT_LOAD
        return LoadProblem(kind, conduct.error_output.rpartition("\n")[2])
    if status == LOADED:
        return None
    output, crash = conduct.error_output.strip("\n"), crash_in(conduct.error_output)
    if cause := explanation(entrant, output):
        return _cannot_load(conduct, f"it exited with status {status}; {cause}")
    if status == 1 and crash and crash.place and output.endswith(crash.cause):
        return LoadProblem(ProblemKind.CANNOT_LOAD, output)
    return _cannot_load(conduct, f"it exited with status {status}")


def _cannot_load(conduct: Conduct, cause: str) -> LoadProblem:
    sentence = f"{cause[0].upper()}{cause[1:].rstrip('.')}."
    if (crash := crash_in(conduct.error_output)) and crash.cause != STOPPED:
        sentence += f" It said: {crash.cause}"
    return LoadProblem(ProblemKind.CANNOT_LOAD, f"{conduct.error_output}\n{sentence}".strip("\n"))
