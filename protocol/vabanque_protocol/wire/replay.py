"""This module turns a record into the steps of a replay, for a viewer that holds no rules."""

from itertools import islice

from attrs import evolve

from .. import limits
from ..games.base import Event
from ..games.match import Match
from ..games.record import Forfeit, Record
from ..text import printable, tidy
from ..validation import unstructure
from .messages import ReplayReply, ReplayStep


def replay_of(record: Record, start: int = 0, count: int | None = None) -> ReplayReply:
    """Return `count` steps of a valid record from `start` on, or all of them, with every secret."""
    positions = islice(record.replay(), start, None if count is None else start + count)
    return ReplayReply(
        game=record.game,
        players=record.players,
        options=record.options,
        names=record.names,
        reason=record.reason,
        scores=record.scores,
        winners=record.winners,
        start=start,
        total=len(record.moves) + 1,
        steps=[_step(record, match, events) for match, events in positions],
        forfeits=[unstructure(forfeit) for forfeit in record.forfeits or []] or None,
    )


def with_printable_text(record: Record) -> Record:
    """Return a saved record with its names and its forfeits' reasons made short and printable."""
    names = [_line(name, limits.RECORD_NAME_CHARACTERS) for name in record.names]
    forfeits = [
        Forfeit(forfeit.seat, _line(forfeit.reason, limits.CHAT_CHARACTERS))
        for forfeit in record.forfeits or []
    ]
    return evolve(record, names=names, forfeits=forfeits or None)


def _line(text: str, most: int) -> str:
    return printable(tidy(text[:most]))


def _step(record: Record, match: Match, events: list[Event]) -> ReplayStep:
    game, position = match.game, match.position
    made = record.moves[match.step] if match.step < len(record.moves) else None
    return ReplayStep(
        step=match.step,
        to_move=list(match.to_move),
        events=[dict(event) for event in events],
        view=dict(game.view(position)),
        private=[dict(game.private(position, seat)) for seat in range(record.players)],
        move=made.move if made else None,
        timeout=made.timeout if made else None,
        stand_in=made.stand_in if made else None,
    )
