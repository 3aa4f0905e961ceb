"""This module gives the public API a game's record: its facts, and the position at each step."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from attrs import field, frozen

from vabanque_protocol.games.base import Move

from .api import Position, Turn, new_position
from .arguments import check_integer, wrong
from .history import History, without_marks

if TYPE_CHECKING:
    from vabanque_protocol.games.record import Record as StoredRecord


@frozen(kw_only=True)
class Record:
    """A record holds an ended game, with the position at each step. `load_record` returns one."""

    game: str
    players: int
    options: Mapping[str, Any]
    names: list[str]
    scores: list[int]
    winners: list[int]
    """The list is empty if the game was abandoned."""
    moves: list[Move] = field(repr=False)
    """`moves[step]` was played in `position(step)`."""
    _positions: tuple[Position, ...] = field(repr=False, eq=False)
    _source: "StoredRecord" = field(repr=False)

    def position(self, step: int) -> Position:
        """Return the true position after `step` moves, from 0 to `len(moves)`."""
        return self._positions[check_integer("step", step, 0, len(self._positions) - 1)]

    def turn(self, step: int) -> Turn[Any, Any]:
        """Return what the seat to move knew after `step` moves."""
        return self.position(step).turn()

    def __reduce__(self) -> tuple[Any, ...]:
        # Each position would take its own copy of the history along.
        return from_stored, (self._source,)


def load_record(text: str | bytes) -> Record:
    """Parse `Result.record`, or a saved file's text or bytes. Raises `ValueError`."""
    # Only here, or every bot would start later.
    from vabanque_protocol.games import record as stored

    from ..files import NotText, decode

    if not isinstance(text, str | bytes | bytearray):
        raise wrong("text", "a record's text or bytes, such as Path(file).read_bytes()", text)
    try:
        text = text.removeprefix("\ufeff") if isinstance(text, str) else decode(bytes(text))
        return from_stored(stored.load_record(text))
    except NotText:
        raise ValueError("This cannot be replayed: it is not JSON text.") from None
    except stored.BadRecord as error:
        raise ValueError(f"This cannot be replayed: {error}") from None


def source_of(record: Record) -> "StoredRecord":
    """Return the record as it is saved, with its marks and forfeits."""
    return record._source


def steps_made_for(record: Record, seat: int) -> list[int]:
    """Return the steps at which a stand-in or the referee moved for a seat."""
    moves = enumerate(record._source.moves)
    return [step for step, made in moves if made.seat == seat and not made.played.is_by_player]


def from_stored(source: "StoredRecord") -> Record:
    setup, history, positions = source.setup, None, []
    for match, events in source.replay():
        history = History(without_marks(events), match.step, history)
        positions.append(new_position(setup, match.position, history))
    return Record(
        game=source.game,
        players=source.players,
        options=dict(setup.options),
        names=list(source.names),
        scores=list(source.scores),
        winners=list(source.winners),
        moves=[dict(made.move) for made in source.moves],
        positions=tuple(positions),
        source=source,
    )
