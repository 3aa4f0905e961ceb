"""These types record how one entrant behaved in one game."""

from enum import StrEnum, auto

from attrs import define, field, frozen

from vabanque_protocol.text import printable
from vabanque_protocol.wire.requests import Terms


class FaultKind(StrEnum):
    """This enum gives the category of a fault, for code to branch on."""

    BAD_REQUEST = auto()  # a bad frame, or a request that the server or the arena refused
    EXITED = auto()
    FLOODED = auto()
    LEFT = auto()  # it left the room, or closed its connection
    NO_SEAT = auto()
    OVER_LIMIT = auto()  # it used too much memory or too many processes
    TOO_SLOW = auto()


@frozen
class Fault:
    """A fault has a category, and a description for people such as "it left the game"."""

    kind: FaultKind
    text: str = field(converter=printable)


@define
class Conduct:
    """This class records one entrant's faults, timings and error output in one game."""

    fault: Fault | None = None  # the first; its text also tells of the one that disqualified
    disqualified: bool = False
    timeouts: int = 0
    moves: int = 0
    seconds: float = 0.0
    error_output: str = ""  # the end of stderr, and what else it printed just before it failed
    log: str = ""  # both streams, capped, as printable lines
    peak_mb: float = 0.0  # 0 for a built-in
    took_seat: bool = False
    asked_seat: int | None = None
    resumed: bool = False  # it came back with its token, on a new connection
    held_frames: int = 0  # frames whose body came long after their length
    lingered: bool = False  # its program did not exit after the game
    terms: Terms | None = None  # if it said `hello` as a standing bot

    def charge(self, fault: Fault) -> None:
        self.fault = self.fault or fault

    def disqualify(self, fault: Fault) -> None:
        if self.fault and not self.disqualified:
            first = self.fault.text.removesuffix(".")
            self.fault = Fault(self.fault.kind, f"{first}; then {fault.text}")
        self.charge(fault)
        self.disqualified = True


def quoted(output: str) -> list[str]:
    return [f"    | {line}" for line in output.splitlines()]
