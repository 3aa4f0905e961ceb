"""This module decides who sits at the training's games, and in which style the rivals play."""

from typing import NamedTuple

import numpy as np

from vabanque_client.bots.strategies.course import Course, Mix
from vabanque_client.engine.layout import Array

# Who plays a seat: one of two networks that no longer learn, a scripted rival, or a learner.
RETIRED, FROZEN, SCRIPTED, MAIN, EXPLOITER = range(-3, 2)
_REVISITED = 0.6  # the share of self-play in which a retired exploiter takes one seat
_GAMBITS = 0.6  # the share of an exploiter's games in which it must play the course's gambit
_OWN_GAMBITS = 0.5  # and of pure self-play in which one seat must
_POOL = 8192  # styles
_FRESH = 0.3  # the share of the styles that are drawn anew, and not from the pool
_MUTATION = 0.2  # the share of a pooled style's traits that are. With less, the pool narrows


class Lineups(NamedTuple):
    """Lineups assign learners and rivals to the seats of many games."""

    players: Array  # [seats, games]: one of the numbers above
    styles: Array  # [traits, seats, games]
    gambits: Array  # [seats, games]: whether it must play the course's gambit
    is_penalised: bool = True  # whether the main learner pays the course's penalties

    def alone_among(self, rivals: int) -> Array:
        """Return the main learner's seats in the games where all the others are `rivals`."""
        is_so = (self.players == rivals).sum(axis=0) == len(self.players) - 1
        seats: Array = (self.players == MAIN) & is_so
        return seats


class Styles:
    """This pool of scripted rivals' styles evolves: a style that beats the learner breeds.

    So the rivals become sound without being tuned by hand, and find the learner's weak spots.
    """

    def __init__(self, course: Course) -> None:
        self._rng = course.rng
        self._pool = self._rng.random((course.traits, _POOL), np.float32)

    def draw(self, players: int, games: int) -> Array:
        """Return a style for each seat, as [traits, seats, games]."""
        rng, shape = self._rng, (len(self._pool), players, games)
        is_fresh = (rng.random(shape[1:]) < _FRESH) | (rng.random(shape) < _MUTATION)
        pooled = self._pool[:, rng.integers(_POOL, size=shape[1:])]
        return np.where(is_fresh, rng.random(shape, np.float32), pooled)

    def breed(self, lineups: Lineups, shares: Array) -> None:
        """Put the styles that won in the place of random ones. `shares` is [seats, games]."""
        winners = lineups.styles[:, (lineups.players == SCRIPTED) & (shares == 1)]
        self._pool[:, self._rng.integers(_POOL, size=winners.shape[1])] = winners


def mixed(styles: Array, rng: np.random.Generator, mix: Mix, exploited: int = 0) -> Lineups:
    """Seat the learner at the kinds of table in `mix`, and at tables of pure self-play.

    The first `exploited` have the exploiter in one seat, and the learner in the rest.
    """
    _, players, games = styles.shape
    kind, one_seat = rng.random(games), _one_seat(players, games)
    seated = np.select([kind < mix.alone + mix.varied, kind > 1 - mix.sparring], [SCRIPTED, FROZEN])
    is_mixed = kind < mix.varied
    seated = np.where(one_seat | is_mixed & (rng.random((players, games)) < 0.3), MAIN, seated)
    seated[:, :exploited] = np.where(one_seat[:, :exploited], EXPLOITER, MAIN)
    return Lineups(seated, np.where(is_mixed, styles, styles[:, :1]), np.zeros_like(one_seat))


def with_retired(seated: Lineups, rng: np.random.Generator) -> Lineups:
    """Give a retired exploiter one seat in some of the games of pure self-play."""
    players, games = seated.players.shape
    is_chosen = (seated.players == MAIN).all(axis=0) & (rng.random(games) < _REVISITED)
    is_given = _one_seat(players, games) & is_chosen
    return seated._replace(players=np.where(is_given, RETIRED, seated.players))


def with_gambits(seated: Lineups, rng: np.random.Generator) -> Lineups:
    """Hold some exploiters to the course's gambit, and one seat in some games of pure self-play."""
    players, games = seated.players.shape
    is_own = _one_seat(players, games) & (seated.players == MAIN).all(axis=0)
    chances = _GAMBITS * np.isin(seated.players, (EXPLOITER, RETIRED)) + _OWN_GAMBITS * is_own
    return seated._replace(gambits=rng.random(games) < chances)


def against(rivals: int, styles: Array) -> Lineups:
    """Seat the learner alone among `rivals` in every game, and spare it the penalties."""
    _, players, games = styles.shape
    seated = np.where(_one_seat(players, games), MAIN, rivals)
    alike = styles[:, :1].repeat(players, axis=1)
    return Lineups(seated, alike, np.zeros_like(seated, bool), is_penalised=False)


def _one_seat(players: int, games: int) -> Array:
    seated: Array = np.arange(players)[:, None] == np.arange(games) % players
    return seated
