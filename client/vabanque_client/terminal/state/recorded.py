"""This module prepares an ended game for its replay and its reviews to show."""

from collections.abc import Collection
from functools import cached_property
from itertools import count
from typing import NamedTuple

from vabanque_protocol.games.record import Record
from vabanque_protocol.text import isolate, listing, printable, quote, tidy

from ...bots import records
from ...review.api import Review
from ..boards import BOARDS
from ..boards.base import Board, Roster, Scene
from ..errors import unknown_name
from ..styled_text import shorten
from .people import name_key


class ReplayStep(NamedTuple):
    """A step is one scene of a replay, with the number of moves made before it."""

    moves: int
    scene: Scene


class RecordedGame:
    """This class prepares a game record for display: its names, scenes and cached reviews."""

    def __init__(self, record: Record, own_name: str = "", own_seat: int | None = None) -> None:
        """Build the scenes. Without `own_seat`, the player's seat is found by `own_name`."""
        self.record = record
        self.names = _shown_names(record.names)
        own = [
            seat for seat, name in enumerate(record.names) if name_key(name) == name_key(own_name)
        ]
        self.own_seat = own[0] if own_seat is None and own_name and len(own) == 1 else own_seat
        self.forfeits = {
            forfeit.seat: f"{self.names[forfeit.seat]} forfeited: {printable(forfeit.reason[:300])}"
            for forfeit in record.forfeits or ()
        }
        self.board = BOARDS[record.game](Roster(self.names), record.options)
        self.steps = self._steps(self.board, range(record.players), len(record.moves))
        self.reviews: dict[int, Review] = {}  # by seat

    @cached_property
    def positions(self) -> records.Record:
        return records.from_stored(self.record)

    @cached_property
    def rounds(self) -> list[int]:
        """The round in play after each number of moves."""
        return list({moves: scene.view["round"] for moves, scene in self.steps}.values())

    def seen_by(self, seat: int, moves: int) -> tuple[Board, list[Scene]]:
        """Replay the game up to a move, showing no secret but the seat's own."""
        board = BOARDS[self.record.game](Roster(self.names, seat), self.record.options)
        return board, [step.scene for step in self._steps(board, [seat], moves)]

    def seat_named(self, typed: str, first: int = 1) -> int:
        """Find a seat by name, number from `first`, or name prefix, or raise `UserError`."""
        wanted, seats = name_key(typed), range(self.record.players)
        names = list(map(name_key, self.names))
        for found in (
            [seat for seat in seats if wanted == names[seat]],
            [seat for seat in seats if wanted == name_key(self.record.names[seat])],
            [seat for seat in seats if wanted.removeprefix("seat").strip() == str(seat + first)],
            [seat for seat in seats if wanted == "me" and seat == self.own_seat],
            [seat for seat in seats if wanted and names[seat].startswith(wanted)],
        ):
            if len(found) == 1:
                return found[0]
        known = listing(f"{self.board.roster.short(seat, 24)} ({seat + first})" for seat in seats)
        text = f"Which seat is {quote(typed)}? Give a name or its number: {known}."
        is_ambiguous = any(name.startswith(wanted) for name in names)
        raise unknown_name(typed, [] if is_ambiguous else self.names, text)

    def _steps(self, board: Board, open_seats: Collection[int], moves: int) -> list[ReplayStep]:
        steps: list[ReplayStep] = []
        for match, events in self.record.replay():
            game, position = match.game, match.position
            known = {seat: game.private(position, seat) for seat in open_seats}
            scenes = board.scenes(events, Scene(game.view(position), match.to_move, known))
            steps += [ReplayStep(match.step, s) for s in scenes if s.words or s is scenes[-1]]
            if match.step == moves:
                break
        return steps


def _shown_names(names: list[str]) -> list[str]:
    """Make the names printable and unique, since one bot may fill several seats."""
    shown: list[str] = []
    for name in (shorten(isolate(printable(tidy(name[:100]))), 48) or "?" for name in names):
        spellings = (f"{name} {number}" if number > 1 else name for number in count(1))
        shown.append(next(spelling for spelling in spellings if spelling not in shown))
    return shown
