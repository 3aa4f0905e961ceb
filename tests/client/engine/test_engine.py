"""The numpy engines, side by side with the referee's rules."""

from random import Random

import numpy as np
import pytest

from tests.helpers.games import every_setup
from vabanque_client.engine import ENGINES
from vabanque_client.engine.riffifi.engine import _levy
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.games.match import Match
from vabanque_protocol.games.riffifi.rules import levy

GAMES_AT_ONCE = 3


class Reference:
    """One game by the referee's rules, and an observer of its events."""

    def __init__(self, setup, rng):
        self.match = Match(setup, setup.game.shuffle(setup.players, setup.options, rng))
        self.events = list(self.match.opening)
        self.observer = ENGINES[setup.game.name].observer(setup)
        self.observer.follow(self.events)

    def play(self, move):
        events = self.match.play(self.match.to_move[0], move)
        self.events += events
        self.observer.follow(events)

    def observation(self, seat):
        return self.observer.observation(seat, self.match.game.private(self.match.position, seat))


def observations(engine, seats):
    out = np.empty((len(engine.games), engine.observer.layout.size), np.float32)
    engine.state.write_observations(engine.observer.layout, seats, out)
    return out


@pytest.mark.parametrize("setup", every_setup())
@pytest.mark.parametrize("join_at", [0, 29])
def test_the_engine_plays_as_the_rules_do(setup, join_at):
    rng, kind = Random(f"{setup.options} {join_at}"), ENGINES[setup.game.name]
    game, layout = setup.game, kind.observer.layout
    games = [Reference(setup, rng) for _ in range(GAMES_AT_ONCE)]

    def legal(reference):
        return game.legal(reference.match.position, reference.match.to_move[0])

    for _ in range(join_at):
        for reference in games:
            reference.play(rng.choice(legal(reference)))
    engine = kind.resume(setup, [(g.match.position, g.events) for g in games], None)
    while games[0].match.to_move:
        assert not engine.is_over
        assert engine.to_move().tolist() == [g.match.to_move[0] for g in games]
        for reference, mask in zip(games, engine.mask(), strict=True):
            assert [kind.moves[action] for action in np.flatnonzero(mask)] == list(legal(reference))
        seats = np.array([rng.randrange(setup.players) for _ in games])
        seen = observations(engine, seats)
        expected = [g.observation(seat) for g, seat in zip(games, seats, strict=True)]
        assert np.array_equal(seen, expected), f"step {engine.step}"
        habits = np.hstack([g.observer.state.seats for g in games])
        assert (engine.state.seats == habits).all(), f"step {engine.step}"
        assert ((layout.low <= seen) & (seen <= layout.high)).all()
        moves = [rng.choice(legal(g)) for g in games]
        engine.play(np.array([kind.moves.index(move) for move in moves]))
        for reference, move in zip(games, moves, strict=True):
            reference.play(move)
        assert engine.scores().tolist() == [game.scores(g.match.position) for g in games]
    assert engine.is_over
    for reference, shares in zip(games, engine.shares(), strict=True):
        winners = reference.match.outcome.winners
        wanted = [(seat in winners) / len(winners) for seat in range(setup.players)]
        assert shares.tolist() == pytest.approx(wanted)


@pytest.mark.parametrize("rivals", [2, 3, 4])
def test_every_levy_is_shared_as_the_rules_share_it(rivals):
    cases = np.indices((*[7] * rivals, 9), np.int16).reshape(rivals + 1, -1)
    cases = cases[:, cases[:-1].sum(axis=0) <= 12]
    wanted = [levy([0, *held], 0, owed)[1:] for *held, owed in cases.T.tolist()]
    assert _levy(cases[:-1], cases[-1]).T.tolist() == wanted


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("size", [1, 416, 1001])
def test_observations_of_any_number_of_games_hold_what_each_seat_has_seen(name, size):
    rng = np.random.default_rng(size)
    engine = ENGINES[name].start(Setup.of(name, 4, {}), size, rng)
    for _ in range(50):
        engine.play((rng.random((size, len(engine.moves))) * engine.mask()).argmax(axis=1))
    for seats in (np.full(size, 2), rng.integers(4, size=size)):
        common, secret, around = engine.state.seen_by(seats, engine.games)
        around = around.view(np.int16).reshape(size, 4, -1)[..., : engine.observer.layout.seat_size]
        numbers = np.hstack([a.view(np.int16).reshape(size, -1) for a in (common, secret, around)])
        written, used = observations(engine, seats), numbers.shape[1]
        assert np.array_equal(written[:, :used], numbers * engine.observer.layout.scale[:used])
        assert not written[:, used:].any()
