"""This module tracks who is kept out of a room, and who needs no password for it."""

from collections.abc import Iterable

from vabanque_protocol.errors import Code, Refusal

_REMEMBERED = 100


class Access:
    """This access list holds the ids of a room's last kicked and last invited players."""

    __slots__ = ("invited", "kicked")

    def __init__(self, kicked: Iterable[str] = ()) -> None:
        self.kicked = tuple(kicked)
        self.invited: tuple[str, ...] = ()

    def kick(self, player: str) -> None:
        self.kicked = _with(self.kicked, player)

    def pardon(self, player: str) -> None:
        self.kicked = tuple(other for other in self.kicked if other != player)

    def invite(self, player: str) -> None:
        self.invited = _with(self.invited, player)

    def check(self, player: str | None) -> None:
        if player in self.kicked:
            raise Refusal(Code.NOT_ALLOWED, "You were kicked out of this room. Choose another.")


def _with(players: tuple[str, ...], player: str) -> tuple[str, ...]:
    return players if player in players else (*players, player)[-_REMEMBERED:]
