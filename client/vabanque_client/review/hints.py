"""This module suggests the expert's move for a turn, with a reason."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from vabanque_protocol.games.base import Move
from vabanque_protocol.text import listing

from ..bots.api import Turn
from ..bots.arguments import wrong
from .api import SAMPLES, chance_in_words

_MOST_FINE = 3


@frozen(kw_only=True)
class Hint:
    """A hint is the expert's move for a turn. A review never blames it, nor one that is `fine`."""

    move: Move
    chance: float
    """The chance of winning after `move`, from 0 to 1."""
    reason: str
    """What speaks for `move` on this board, and against a tempting move that is worse."""
    fine: list[Move]
    """Up to three other moves that are too close to tell from `move`, the best first."""
    text: str
    """The reason, the fine moves and the chance, in sentences for a player."""


def hint(turn: Turn[Any, Any], names: Sequence[str] | None = None) -> Hint:
    """Return the expert's move for a turn. The same turn always gives the same hint.

    `names` are the players' by seat, and change only the words. Raises `ValueError` for a wrong
    argument.
    """
    if not isinstance(turn, Turn):
        raise wrong("turn", "a Turn, such as record.turn(step)", turn)
    if not turn.legal:
        raise ValueError("`turn` has no legal move, so there is no hint for it.")
    if names is None:
        names = [f"Player {seat + 1}" for seat in range(turn.players)]
    if isinstance(names, str) or not isinstance(names, Sequence) or len(names) < turn.players:
        raise wrong("names", f"a list of {turn.players} names", names)
    # numpy is slow to import, and a bot may need none.
    from ..bots.strategies.coach import sentence
    from ..bots.strategies.expert import one_thread
    from .judgement import chance_after, coach_for, rank_all
    from .reasons import why_best

    with one_thread():
        coach = coach_for(turn, names)
        first, *others = rank_all(coach)
        chance, reason = chance_after(coach, first.best, SAMPLES), why_best(coach, first)
    # A review measures a move against the best of its kind, so each of those must be named.
    fine = first.fine[: _MOST_FINE - len(others)] + [ranking.best for ranking in others]
    said = [reason, f"Your chance to win is {chance_in_words(chance)}."]
    if fine:
        verb = "is" if len(fine) == 1 else "are"
        said.insert(1, sentence(f"{listing(map(coach.name, fine), 'and')} {verb} fine too"))
    return Hint(move=first.best, chance=chance, reason=reason, fine=fine, text=" ".join(said))
