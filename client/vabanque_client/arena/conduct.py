"""How one entrant behaved in one game."""

from attrs import define

from vabanque_protocol.text import printable


@define
class Conduct:
    """One entrant's faults, timings and error output in one game."""

    fault: str = ""  # the first, as in "it left the game", and the one that disqualified it
    disqualified: bool = False
    timeouts: int = 0
    moves: int = 0
    seconds: float = 0.0
    error_output: str = ""
    took_seat: bool = False
    asked_seat: object = None
    lingered: bool = False  # its program did not exit after the game

    def charge(self, fault: str) -> None:
        self.fault = self.fault or printable(fault)

    def disqualify(self, fault: str) -> None:
        if self.fault and not self.disqualified:
            self.fault = f"{self.fault.removesuffix('.')}; then {printable(fault)}"
        self.charge(fault)
        self.disqualified = True
