"""This module decides how a rated game counts for each player. docs/club.md states the rule.

Everyone gets the place of their seat, and whoever left comes last. A game that was broken off is
judged by playing it out many times with random moves. That is right on average whenever it is
done, so nobody gains by choosing the moment.
"""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from attrs import evolve, frozen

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


_Forecasts = dict[int | None, _Forecast]  # by `Entry.judged_at`, so None is the game's end


def entries(room: SavedRoom, match: Match, is_member: Callable[[str], bool]) -> list[Entry]:
    """List everyone for whom an ended game counts."""
    stints = [stint for stint in room.stints or [] if is_member(stint.player)]
    found = [_entry(stint, room, match, is_alone=len(stints) == 1) for stint in stints]
    starters = [seat.starter or "" for seat in room.seats]
    for key in sorted({key for key in starters if key.startswith(BOT_PREFIX)}):
        found.append(Entry(key, tuple(n for n, other in enumerate(starters) if other == key)))
    return found


def _entry(stint: Stint, room: SavedRoom, match: Match, is_alone: bool) -> Entry:
    is_starter, has_expired = room.seats[stint.seat].starter == stint.player, bool(match.to_move)
    entry = Entry(stint.player, (stint.seat,), is_rival=is_starter, may_gain=is_starter)
    if stint.left or (has_expired and is_alone and not stint.put_out):
        return evolve(entry, has_left=True, may_gain=False)
    moves = moves_of(stint.seat, match.moves)
    if stint.until is None:
        return evolve(entry, may_gain=is_starter and _was_present(moves))

    # The seat was taken from them.
    if not is_starter:  # there may be any number of such substitutes, too many to rate
        return evolve(entry, may_fall=False)
    entry = evolve(entry, may_fall=stint.seat not in match.outcome.winners)
    before = moves_of(stint.seat, match.moves[: stint.until])
    after = moves[len(before) :]
    has_successor = any(played.is_by_player for played in after)
    if not (stint.put_out or has_successor or _is_shut_out(stint, room)):  # they stayed away
        return evolve(entry, may_gain=_was_present(moves))
    entry = evolve(entry, may_gain=_was_present(before))
    if not (has_expired or has_successor or len(after) > _MOST_AWAY * len(moves)):
        return entry
    if len(before) < 2:  # there is nothing to judge yet, and playouts would only add noise
        entry = evolve(entry, may_gain=False, may_fall=False)
    return evolve(entry, judged_at=stint.until)


def _was_present(moves: Sequence[Played]) -> bool:
    return sum(not played.is_by_player for played in moves) <= _MOST_AWAY * len(moves)


def _is_shut_out(stint: Stint, room: SavedRoom) -> bool:
    """Tell whether a member had no way back to the seat that was taken from them."""
    seat = room.seats[stint.seat]
    is_anothers = (seat.player or seat.held_for) not in (None, stint.player)
    return is_anothers or stint.player in (room.kicked or ())


def moves_of(seat: int, moves: Sequence[Played]) -> list[Played]:
    return [played for played in moves if played.seat == seat]


def new_skills(
    setup: Setup, match: Match, skills: dict[Entry, Skill], rng: Random
) -> dict[Entry, Skill]:
    """Return each entry's skill after the game. Seats without an entry are left out of it."""
    steps = {entry.judged_at for entry in skills if entry.judged_at is not None}
    forecasts = dict(_forecasts(setup, match, steps, rng))
    rivals = [entry for entry in skills if entry.is_rival]
    # Nobody pays for a gain that is withheld, or staying away would drag the whole table down.
    withheld = {
        entry
        for entry in rivals
        if not (entry.may_gain or entry.has_left or entry.judged_at is not None)
        and _rated(entry, rivals, skills, forecasts).mu > skills[entry].mu
    }
    rivals = [entry for entry in rivals if entry not in withheld]
    new = dict(skills)
    for entry, old in skills.items():
        if entry not in withheld and (entry.may_gain or entry.may_fall):
            skill = _rated(entry, rivals, skills, forecasts)
            if entry.may_gain if skill.mu > old.mu else entry.may_fall:
                new[entry] = skill
    return new


def _rated(
    entry: Entry, rivals: list[Entry], skills: dict[Entry, Skill], forecasts: _Forecasts
) -> Skill:
    """Return an entry's skill after a game with these rivals, as the mean over the endings."""
    table, old = {seat: each for each in (*rivals, entry) for seat in each.seats}, skills[entry]
    if len(set(table.values())) < 2:
        return old
    met = []
    for other in table.values():
        mu, sigma = skills[other]
        met.append(Skill(mu + _unplayed(entry, other, forecasts) * (old.mu - mu), sigma))

    @cache
    def after(places: tuple[int, ...]) -> Skill:
        rated = dict(zip(table, rate(met, places), strict=True))
        return mean([rated[seat] for seat in entry.seats])

    return mean([after(_places(table, scores)) for scores in _endings(table, forecasts)])


def _unplayed(entry: Entry, other: Entry, forecasts: _Forecasts) -> float:
    """Return the share of the game between two entries that playouts decide.

    Random play is even, so that share counts as a game between equals. Otherwise breaking off a
    game would earn a draw with a stronger rival.
    """
    if entry.has_left or other.has_left:
        return 0
    return 1 - min(forecasts[entry.judged_at].played, forecasts[other.judged_at].played)


def _places(seats: Collection[int], scores: Scores) -> tuple[int, ...]:
    """Count, for each of these seats, how many of the others it beat."""
    return tuple(sum(scores[other] < scores[seat] for other in seats) for seat in seats)


def _endings(table: dict[int, Entry], forecasts: _Forecasts) -> Iterator[Scores]:
    """Yield the scores to rate by. A seat that was judged earlier gets its place from then."""
    judged = {seat: e.judged_at for seat, e in table.items() if e.judged_at is not None}
    staying = [seat for seat, entry in table.items() if not entry.has_left]
    for number in range(max(len(forecasts[step].endings) for step in (None, *judged.values()))):
        scores = list(_nth(forecasts[None], number))
        for seat, step in judged.items():
            then, others = _nth(forecasts[step], number), [n for n in staying if n != seat]
            beaten = sum(  # a tie goes each way in turn
                then[n] < then[seat] or (then[n] == then[seat] and number % 2) for n in others
            )
            ladder = [min(scores) - 1, *sorted(scores[n] for n in others), max(scores) + 1]
            scores[seat] = (ladder[beaten] + ladder[beaten + 1]) / 2
        yield [score if seat in staying else -math.inf for seat, score in enumerate(scores)]


def _nth(forecast: _Forecast, number: int) -> Scores:
    return forecast.endings[number % len(forecast.endings)]


def _forecasts(
    setup: Setup, match: Match, steps: Collection[int], rng: Random
) -> Iterator[tuple[int | None, _Forecast]]:
    """Play the game out from each of these steps, and from its end."""
    budget = _PLAYOUT_MOVES / max(1, len(steps) + bool(match.to_move))
    yield None, _forecast(match, budget, rng)
    replay = Match(setup, match.deals)
    for step in sorted(steps):
        for played in match.moves[replay.step : step]:
            replay.play(*played)
        yield step, _forecast(replay, budget, rng)


def _forecast(match: Match, budget: float, rng: Random) -> _Forecast:
    """Play a match out with random moves, at least once, and for about `budget` moves in all."""
    game, moves = match.game, 0
    endings: list[Scores] = []
    while not endings or (0 < moves < budget and len(endings) < _PLAYOUTS):
        position = match.position
        while to_move := game.to_move(position):
            move = rng.choice(game.legal(position, to_move[0]))
            position, moves = game.play(position, to_move[0], move)[0], moves + 1
        endings.append(game.scores(position))
    return _Forecast(endings, match.step / (match.step + moves / len(endings)))
