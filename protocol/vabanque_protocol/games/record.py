"""This module defines an ended game's JSON record, which has secrets and deals but never a seed."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import evolve, frozen

from ..errors import Refusal
from ..validation import Map, structure, unstructure
from . import Setup
from .base import Event, winners
from .match import Match, Played

FORMAT = "vabanque-record"
VERSION = 1
FORFEIT_VERSION = 2  # only for a record with a forfeit, so that older releases read all others


class BadRecord(Exception):
    """This error means a record is invalid. Its text completes "This cannot be replayed: ..."."""


@frozen
class RecordedMove:
    """This is a move in a record. Its marks are those of `Played`, and absent unless true."""

    seat: int
    move: Map
    timeout: bool | None = None
    stand_in: bool | None = None

    @property
    def played(self) -> Played:
        return Played(self.seat, self.move, bool(self.timeout), bool(self.stand_in))


@frozen
class Forfeit:
    """A forfeit disqualifies a seat's player. Another player finished the game in that seat."""

    seat: int
    reason: str


@frozen(kw_only=True)
class Record:
    """A record stores an ended game: the setup, deals, moves and result that a replay needs."""

    format: str = FORMAT
    version: int = VERSION
    game: str
    players: int
    options: Map
    names: list[str]
    reason: str
    scores: list[int]
    winners: list[int]
    forfeits: list[Forfeit] | None = None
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
                RecordedMove(seat, dict(move), late or None, stand_in or None)
                for seat, move, late, stand_in in match.moves
            ],
        )

    def with_forfeits(self, forfeits: list[Forfeit]) -> "Record":
        """Return a copy with these forfeits, in which the best of the other seats wins."""
        if not forfeits:
            return self
        out = {forfeit.seat for forfeit in forfeits}
        rest = [seat for seat in range(self.players) if seat not in out]
        best = winners([self.scores[seat] for seat in rest]) if self.winners else []
        return evolve(
            self, version=FORFEIT_VERSION, winners=[rest[i] for i in best], forfeits=forfeits
        )

    @property
    def setup(self) -> Setup:
        return Setup.of(self.game, self.players, self.options)

    def replay(self) -> Iterator[tuple[Match, list[Event]]]:
        """Yield the same `Match` and its new events, at the start and after each move."""
        match = Match(self.setup, self.deals)
        yield match, match.opening
        for made in self.moves:
            yield match, match.play(*made.played)

    def dumps(self) -> str:
        """Serialize the record as JSON, with a line for each field, deal and move."""

        def text(key: str, value: Any) -> str:
            if key in ("deals", "moves") and value:
                return "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"
            return json.dumps(value)

        lines = (f'  "{key}": {text(key, value)}' for key, value in unstructure(self).items())
        return "{\n" + ",\n".join(lines) + "\n}\n"


def read_record(source: object) -> Record:
    """Validate a parsed record by replaying it, or raise `BadRecord`."""
    if not isinstance(source, Mapping) or source.get("format") != FORMAT:
        raise BadRecord(f'it is not a game record (its `format` is not "{FORMAT}").')
    steps = -1
    try:
        version = source.get("version")
        if type(version) is int and version > FORFEIT_VERSION:
            raise BadRecord(
                f"a newer release wrote it; this one reads up to version {FORFEIT_VERSION}."
            )
        record = structure(Record, source)
        for match, _ in record.replay():
            steps = match.step
    except Refusal as refusal:
        where = f" at move {steps + 1}" if steps >= 0 else ""
        raise BadRecord(f"it is damaged{where}. {refusal.message}") from None
    if len(record.names) != record.players:
        raise BadRecord(f"it is damaged. `names` must hold {record.players} names.")
    forfeits = record.forfeits or []
    if len({forfeit.seat for forfeit in forfeits} & set(range(record.players))) < len(forfeits):
        raise BadRecord("it is damaged. `forfeits` must name seats of the game, each once.")
    replayed = Record.of(record.setup, match, record.names).with_forfeits(forfeits)
    for field in ("version", "reason", "scores", "winners"):
        if getattr(record, field) != getattr(replayed, field):
            raise BadRecord(f"it is damaged. `{field}` does not fit the rest of it.")
    return replayed


def load_record(text: str) -> Record:
    """Parse and validate a record's JSON, or raise `BadRecord`."""
    try:
        source = json.loads(text)
    except json.JSONDecodeError as error:
        raise BadRecord(f"it is not JSON, or is cut short (line {error.lineno}).") from None
    except (ValueError, RecursionError):
        raise BadRecord("it is not JSON text.") from None
    return read_record(source)
