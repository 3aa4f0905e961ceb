"""This module decides how a rated game counts for each player. docs/club.md states the rule.

Everyone gets the place of their seat, and whoever left comes last. A game that was broken off is
judged by playing it out many times with random moves. That is right on average whenever it is
done, so nobody gains by choosing the moment.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from attrs import frozen

from vabanque_protocol.games import Setup
from vabanque_protocol.games.match import Match, Played

from ..storage.schema import BOT_PREFIX, SavedRoom, Stint
from .ratings import Skill, mean, rate

_MOST_AWAY = 1 / 4
_PLAYOUTS = 64
_PLAYOUT_MOVES = 4000  # for one game in all, since other tables wait meanwhile

Scores = Sequence[float]


@frozen
class Entry:
    """An entry says how one game counts for one member or house strategy."""

    key: str
    seats: tuple[int, ...]  # a strategy may have several
    is_rival: bool = True  # others are rated against it; not so for a substitute
    has_left: bool = False
    may_gain: bool = True
    may_fall: bool = True
    judged_at: int | None = None  # the step after which the seat's play does not count


class _Forecast(NamedTuple):
    """A forecast is a sample of final scores from one step, and the share of the game before it."""

    endings: list[Scores]
    played: float


def entries(room: SavedRoom, match: Match, is_member: Callable[[str], bool]) -> list[Entry]:
    """List everyone for whom an ended game counts."""
    stints = [stint for stint in room.stints or [] if is_member(stint.player)]
    found = [_entry(stint, room, match, is_alone=len(stints) == 1) for stint in stints]
    starters = [seat.starter or "" for seat in room.seats]
    for key in sorted({key for key in starters if key.startswith(BOT_PREFIX)}):
        found.append(Entry(key, tuple(n for n, other in enumerate(starters) if other == key)))
    return found


def _entry(stint: Stint, room: SavedRoom, match: Match, is_alone: bool) -> Entry:
    is_starter, seats = room.seats[stint.seat].starter == stint.player, (stint.seat,)
    has_expired = bool(match.to_move)
    if stint.left or (has_expired and is_alone and not stint.put_out):
        return Entry(stint.player, seats, is_starter, has_left=True, may_gain=False)
    before = moves_of(stint.seat, match.moves[: stint.until])
    after = moves_of(stint.seat, match.moves[stint.until :]) if stint.until is not None else []
    counted = before if stint.put_out else before + after
    own = sum(played.is_by_player for played in before)
    may_gain = is_starter and len(counted) - own <= _MOST_AWAY * len(counted)
    is_cut_short = stint.put_out and (has_expired or len(after) > _MOST_AWAY * len(before + after))
    if not is_cut_short and not any(played.is_by_player for played in after):
        return Entry(stint.player, seats, is_starter, may_gain=may_gain)
    # Before a second move there is nothing to judge, and the playouts would only add noise.
    has_begun = len(before) > 1 or not stint.put_out
    may_fall = has_begun and stint.seat not in match.outcome.winners
    return Entry(
        stint.player, seats, is_starter, False, may_gain and has_begun, may_fall, stint.until
    )


def moves_of(seat: int, moves: Sequence[Played]) -> list[Played]:
    return [played for played in moves if played.seat == seat]


def new_skills(
    setup: Setup, match: Match, skills: dict[Entry, Skill], rng: Random
) -> dict[Entry, Skill]:
    """Return each entry's skill after the game. Seats without an entry are left out of it."""
    steps = {entry.judged_at for entry in skills if entry.judged_at is not None} | {match.step}
    forecasts = dict(_forecasts(setup, match, steps, rng))
    rivals = {seat: entry for entry in skills if entry.is_rival for seat in entry.seats}
    rate_once = cache(rate)

    def new_skill(entry: Entry) -> Skill:
        table, old = rivals | dict.fromkeys(entry.seats, entry), skills[entry]
        if len(set(table.values())) < 2:
            return old

        def after(scores: Scores) -> Skill:
            places = tuple(sum(scores[other] < scores[seat] for other in table) for seat in table)
            rated = rate_once(tuple(skills[each] for each in table.values()), places)
            return mean(
                [new for seat, new in zip(table, rated, strict=True) if seat in entry.seats]
            )

        outcomes = [after(scores) for scores in _endings(table, forecasts, match.step)]
        mu, sigma = mean(outcomes)
        # Random play is even, so the part that was not played must not count as a draw.
        if (
            unplayed := 1
            - forecasts[match.step if entry.judged_at is None else entry.judged_at].played
        ):
            mu -= unplayed * (after([0] * setup.players).mu - old.mu)
            mu = min(max(mu, min(outcomes).mu), max(outcomes).mu)
        is_allowed = entry.may_gain if mu > old.mu else entry.may_fall
        return Skill(mu, sigma) if is_allowed else old

    return {entry: new_skill(entry) for entry in skills}


def _endings(
    table: dict[int, Entry], forecasts: dict[int, _Forecast], end: int
) -> Iterator[Scores]:
    """Yield the scores to rate by. A seat that was judged earlier gets its place from then."""
    judged = {seat: e.judged_at for seat, e in table.items() if e.judged_at is not None}
    staying = [seat for seat, entry in table.items() if not entry.has_left]
    for number in range(max(len(forecasts[step].endings) for step in (end, *judged.values()))):
        scores = list(_nth(forecasts[end], number))
        for seat, step in judged.items():
            then, others = _nth(forecasts[step], number), [n for n in staying if n != seat]
            beaten = sum(
                then[n] < then[seat] or (then[n] == then[seat] and number % 2) for n in others
            )
            steps = sorted(scores[other] for other in others)
            below, above = [min(scores) - 1, *steps][beaten], [*steps, max(scores) + 1][beaten]
            scores[seat] = (below + above) / 2
        yield [score if seat in staying else -math.inf for seat, score in enumerate(scores)]


def _nth(forecast: _Forecast, number: int) -> Scores:
    return forecast.endings[number % len(forecast.endings)]


def _forecasts(
    setup: Setup, match: Match, steps: set[int], rng: Random
) -> Iterator[tuple[int, _Forecast]]:
    """Play the game out from each of these steps."""
    game, replay = setup.game, Match(setup, match.deals) if len(steps) > 1 else match
    for step in sorted(steps):
        for played in match.moves[replay.step : step]:
            replay.play(*played)
        endings: list[Scores] = []
        moves = 0
        while not endings or (0 < moves < _PLAYOUT_MOVES / len(steps) and len(endings) < _PLAYOUTS):
            position = replay.position
            while to_move := game.to_move(position):
                move = rng.choice(game.legal(position, to_move[0]))
                position, moves = game.play(position, to_move[0], move)[0], moves + 1
            endings.append(game.scores(position))
        yield step, _Forecast(endings, step / (step + moves / len(endings)))
