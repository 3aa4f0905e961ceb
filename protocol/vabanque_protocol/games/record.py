"""An ended game as data, with its secrets open. It holds the deals themselves, never a seed."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import frozen

from ..errors import Refusal
from ..validation import Map, structure, unstructure
from . import Setup
from .base import Event
from .match import Match

FORMAT = "vabanque-record"
VERSION = 1


class BadRecord(Exception):
    """Its text finishes the sentence "This cannot be replayed: ..."."""


@frozen
class RecordedMove:
    """One move, its seat, and whether the referee made it when the clock ran out."""

    seat: int
    move: Map
    timeout: bool | None = None


@frozen(kw_only=True)
class Record:
    """A game's setup, deals, moves and result: all that a replay needs."""

    format: str = FORMAT
    version: int = VERSION
    game: str
    players: int
    options: Map
    names: list[str]
    reason: str
    scores: list[int]
    winners: list[int]
    deals: list[Any]
    moves: list[RecordedMove]

    @classmethod
    def of(cls, setup: Setup, match: Match, names: list[str]) -> "Record":
        outcome = match.outcome
        return cls(
            game=setup.game.name,
            players=setup.players,
            options=setup.options,
            names=names,
            reason=outcome.reason,
            scores=outcome.scores,
            winners=outcome.winners,
            deals=match.deals,
            moves=[
                RecordedMove(seat, dict(move), late or None) for seat, move, late in match.moves
            ],
        )

    @property
    def setup(self) -> Setup:
        return Setup.of(self.game, self.players, self.options)

    def replay(self) -> Iterator[tuple[Match, list[Event]]]:
        """One match, yielded at the start and after each move with the events of that step."""
        match = Match(self.setup, self.deals)
        yield match, match.opening
        for made in self.moves:
            yield match, match.play(made.seat, made.move, bool(made.timeout))

    def dumps(self) -> str:
        """JSON with a line for each field, deal and move."""

        def text(key: str, value: Any) -> str:
            if key in ("deals", "moves") and value:
                return "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"
            return json.dumps(value)

        lines = (f'  "{key}": {text(key, value)}' for key, value in unstructure(self).items())
        return "{\n" + ",\n".join(lines) + "\n}\n"


def read_record(source: object) -> Record:
    """Checks a record by playing it through. Raises `BadRecord`."""
    if not isinstance(source, Mapping) or source.get("format") != FORMAT:
        raise BadRecord(f'it is not a game record (its `format` is not "{FORMAT}").')
    steps = -1
    try:
        version = source.get("version")
        if type(version) is int and version > VERSION:
            raise BadRecord(f"a newer release wrote it; this one reads version {VERSION}.")
        record = structure(Record, source)
        for match, _ in record.replay():
            steps = match.step
    except Refusal as refusal:
        where = f" at move {steps + 1}" if steps >= 0 else ""
        raise BadRecord(f"it is damaged{where}. {refusal.message}") from None
    if len(record.names) != record.players:
        raise BadRecord(f"it is damaged. `names` must hold {record.players} names.")
    replayed = Record.of(record.setup, match, record.names)
    for field in ("version", "reason", "scores", "winners"):
        if getattr(record, field) != getattr(replayed, field):
            raise BadRecord(f"it is damaged. `{field}` does not fit the rest of it.")
    return replayed


def load_record(text: str) -> Record:
    """A record from its JSON. Raises `BadRecord`."""
    try:
        source = json.loads(text)
    except json.JSONDecodeError as error:
        raise BadRecord(f"it is not JSON, or is cut short (line {error.lineno}).") from None
    except (ValueError, RecursionError):
        raise BadRecord("it is not JSON text.") from None
    return read_record(source)
