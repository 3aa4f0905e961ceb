"""This module models one tournament that the player organises, plays in or watches."""

from collections.abc import Iterator

from vabanque_protocol.text import isolate
from vabanque_protocol.wire.messages import TournamentInfo, TournamentRow


class TournamentState:
    """This class holds a tournament's latest push, and the player's own part in it."""

    def __init__(self, info: TournamentInfo, own_name: str, now: float) -> None:
        self.code = info.tournament
        self.password = ""  # its tables have the same
        self.apply(info, own_name, now)

    def apply(self, info: TournamentInfo, own_name: str, now: float) -> None:
        self.info = info
        self.own_row = next((row for row in info.standings if row.name == own_name), None)
        self.is_organiser = info.organiser == own_name
        self.next_round_at = None if info.ms_left is None else now + info.ms_left / 1000

    @property
    def title(self) -> str:
        return isolate(self.info.name) if self.info.name else "Tournament"

    @property
    def ended(self) -> bool:
        return self.info.state == "ended"

    @property
    def has_round_to_come(self) -> bool:
        return not self.ended and self.info.round < self.info.rounds

    @property
    def is_mine(self) -> bool:
        return self.is_organiser or self.own_row is not None

    @property
    def is_in(self) -> bool:
        """Whether this player would be seated in the next round."""
        return self.own_row is not None and not self.own_row.out

    @property
    def is_removed(self) -> bool:
        return bool(self.own_row and self.own_row.removed)

    @property
    def is_break_held(self) -> bool:
        """Whether a break that would end by itself waits for the organiser."""
        info = self.info
        return bool(info.state == "waiting" and info.round and info.break_ms and not info.ms_left)

    @property
    def playing_next(self) -> list[TournamentRow]:
        return [row for row in self.info.standings if not row.out]

    @property
    def away(self) -> list[TournamentRow]:
        """Those who would be seated in the next round, but are not connected."""
        return [row for row in self.playing_next if row.away]

    @property
    def declines(self) -> list[str]:
        """The reasons why standing bots would have no seat in the next round."""
        return [row.declines for row in self.info.standings if row.declines]


def changes(old: TournamentInfo, new: TournamentInfo) -> Iterator[str]:
    """Yield a sentence for each thing that has happened between two pushes."""
    before = {row.name: row for row in old.standings}
    for row in new.standings if new.state != "ended" else ():
        name, was = isolate(row.name), before.get(row.name)
        if row.removed and not (was and was.removed):
            yield f"{name} is removed."
        elif was is None or was.out != row.out:
            yield f"{name} {'sits out' if row.out else 'joins'}."
        elif was.away != row.away and not row.out:
            yield f"{name} is {'away' if row.away else 'back'}."
        if row.declines and not (was and was.declines):
            yield row.declines
    if old.state == new.state == "playing" and old.round == new.round:
        for number, (earlier, table) in enumerate(zip(old.tables, new.tables, strict=True), 1):
            if earlier.points is None and table.points is not None:
                yield f"Table {number} has finished."
