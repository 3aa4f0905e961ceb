import copy
import pickle
from random import Random

import numpy as np
import pytest

from tests.helpers.games import SIZES
from vabanque import Position
from vabanque.env import Batch, action_mask, action_of, fields_of, move_of, observe
from vabanque_client.env import batch as batch_module
from vabanque_protocol.games import GAMES


def legal_actions(batch, rng):
    return (rng.random(batch.mask.shape) * batch.mask).argmax(axis=1)


def advanced(position, moves, rng):
    for _ in range(moves):
        position = position.play(rng.choice(position.legal))
    return position


@pytest.mark.parametrize(("game", "players"), SIZES)
def test_a_finished_game_pays_one_among_its_winners_and_starts_anew(game, players, monkeypatch):
    monkeypatch.setattr(batch_module, "_BLOCK", 4)
    options = {"rounds": 1} if game == "riffifi" else {}
    batch, rng = Batch(game, 6, players, options, seed=1), np.random.default_rng(1)
    start = Position.start(game, players, options=options).turn()
    assert batch.observation.shape == (6, len(observe(start)))
    assert (batch.observation.dtype, batch.mask.dtype) == (np.float32, bool)
    rewards, done = batch.step(legal_actions(batch, rng))
    while not done.any():
        assert not rewards.any()
        rewards, done = batch.step(legal_actions(batch, rng))
    assert done.all()
    best = batch.final_scores == batch.final_scores.max(axis=1, keepdims=True)
    assert batch.final_scores.any()
    assert np.allclose(rewards, best / best.sum(axis=1, keepdims=True))
    assert not batch.scores.any()
    assert not batch.to_move.any()
    assert (batch.mask.sum(axis=1) == len(start.legal)).all()
    for fields in fields_of(game, batch.observation):
        assert np.array_equal(fields["seats"], fields_of(game, observe(start))["seats"])


@pytest.mark.parametrize("game", GAMES)
def test_a_batch_goes_on_from_given_and_imagined_positions_at_any_steps(game):
    rng, options = Random(2), {"rounds": 2} if game == "riffifi" else {}
    start = Position.start(game, 3, options=options, seed=2)
    positions = [advanced(start, moves, rng) for moves in (30, 30, 7, 55)]
    positions.append(positions[0].turn().imagine())
    batch = Batch.from_positions(positions)
    while all(position.to_move is not None for position in positions):
        turns = [position.turn() for position in positions]
        assert np.array_equal(batch.observation, [observe(turn) for turn in turns])
        assert np.array_equal(batch.mask, [action_mask(turn) for turn in turns])
        assert batch.to_move.tolist() == [turn.seat for turn in turns]
        moves = [rng.choice(turn.legal) for turn in turns]
        _, done = batch.step([action_of(game, move) for move in moves])
        positions = [p.play(move) for p, move in zip(positions, moves, strict=True)]
    assert done.tolist() == [False, False, False, True, False]
    assert batch.final_scores[3].tolist() == positions[3].scores


def test_positions_that_do_not_fit_are_refused_by_their_slot():
    first = Position.start("riffifi", 4, options={"rounds": 1})
    for other in (Position.start("riffifi", 4), advanced(first, 40, Random(0)), first.turn()):
        with pytest.raises(ValueError, match=r"lot 1|\[1\]"):
            Batch.from_positions([first, other])
    with pytest.raises(ValueError, match="empty"):
        Batch.from_positions([])
    with pytest.raises(ValueError, match="`positions` must be a list of positions"):
        Batch.from_positions(first)


def test_a_seed_repeats_a_batch_and_a_copy_goes_its_own_way():
    def played(batch):
        rng, seen = np.random.default_rng(0), []
        for _ in range(45):
            seen.append(batch.observation)
            batch.step(legal_actions(batch, rng))
        return np.array(seen)

    first = Batch("riffifi", 3, options={"rounds": 1}, seed=np.int64(7))
    twins = [copy.deepcopy(first), pickle.loads(pickle.dumps(first))]
    wanted = played(first)
    for twin in (*twins, Batch("riffifi", 3, options={"rounds": 1}, seed=7)):
        assert np.array_equal(played(twin), wanted)
    assert not np.array_equal(played(Batch("riffifi", 3, options={"rounds": 1}, seed=8)), wanted)
    assert not np.array_equal(wanted[0], wanted[40]), "the next game has a new deal"


@pytest.mark.parametrize("game", GAMES)
def test_wrong_actions_name_their_slot_and_change_nothing(game, monkeypatch):
    monkeypatch.setattr(batch_module, "_BLOCK", 2)
    batch, twin = Batch(game, 4, seed=3), Batch(game, 4, seed=3)
    good = batch.mask.argmax(axis=1)

    def with_last(action):
        return [*good.tolist()[:3], action]

    illegal = int(batch.mask[3].argmin())
    batch.mask[:] = True  # the caller's own
    wrong = [
        *((with_last(a), 3) for a in (illegal, -1, 65, 2**70, 1.5, True, None, "3", [1])),
        (np.array(with_last(256 + good[3])), 3),
        (good[:2], 2),
        ([], 0),
        (np.append(good, 0), 4),
        *((a, 0) for a in (good[:, None], good.astype(float), good > 0, None, 3, "abcd")),
    ]
    for actions, slot in wrong:
        with pytest.raises(ValueError, match=f"slot {slot}"):
            batch.step(actions)
    batch.step(good.astype(np.uint8))
    twin.step(list(good))
    assert np.array_equal(batch.observation, twin.observation)


def test_what_a_caller_keeps_of_an_observation_never_changes():
    batch, rng, kept = Batch("vabanque", 2), np.random.default_rng(0), []
    for step in range(12):
        if step % 3:
            view = (batch.observation, batch.observation[1, 5:].T, batch.observation.data)[
                step % 4 % 3
            ]
            kept.append((view, np.array(view)))
        assert batch.observation.any()
        batch.step(legal_actions(batch, rng))
    assert all(np.array_equal(view, then) for view, then in kept)


def test_the_actions_are_numbered_as_documented():
    assert move_of("riffifi", 8 * 2 + 4) == {"action": "play", "colour": "blue", "value": 5}
    assert [move_of("vabanque", action) for action in (3, 12 + 11, 24, 36 + 1, 48 + 2, 64)] == [
        {"action": "start", "table": 3},
        {"action": "chip", "table": 11},
        {"action": "card", "card": "raise", "table": 0},
        {"action": "card", "card": "cheat", "table": 1},
        {"action": "card", "card": "bluff", "table": 2},
        {"action": "walk", "steps": 4},
    ]
    for game, count in (("riffifi", 40), ("vabanque", 65)):
        assert [action_of(game, move_of(game, a)) for a in np.arange(count)] == list(range(count))
        for action in (-1, count, True, None):
            with pytest.raises(ValueError, match="`action`"):
                move_of(game, action)
    for move in (0, {}, {"action": "chip", "table": True}, {"action": "walk", "steps": [1]}):
        with pytest.raises(ValueError, match="`move`"):
            action_of("vabanque", move)
    with pytest.raises(ValueError, match="`game`"):
        move_of("chess", 0)


@pytest.mark.parametrize("size", [0, -1, 2.5, None, 2**40])
def test_a_wrong_size_is_refused(size):
    with pytest.raises(ValueError, match="`size`"):
        Batch("riffifi", size)
