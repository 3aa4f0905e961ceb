"""A `Batch` in which the learner has one seat, and rivals play the others."""

import pickle

import numpy as np
import pytest

from tests.helpers.games import SIZES, VARIANTS
from vabanque import HouseBot, Position
from vabanque.env import Batch, action_of, move_of, observe
from vabanque_client.bots.strategies import expert as expert_module
from vabanque_client.bots.strategies import expert_of
from vabanque_client.bots.strategies import model as model_module
from vabanque_client.env import batch as batch_module
from vabanque_client.env import rivals as rivals_module


def by_sight(observations, masks):
    """Choose a legal action by a hash of the observation."""
    weights = np.arange(1, observations.shape[1] + 1)
    picks = np.rint(observations * 600).astype(int) @ weights % 1009 % masks.sum(axis=1)
    return (masks.cumsum(axis=1) > picks[:, None]).argmax(axis=1)


def play_out(batch, policy=by_sight):
    done = np.zeros(1, bool)
    while not done.any():
        assert batch.to_move.tolist() == [slot % batch.players for slot in range(batch.size)]
        rewards, done = batch.step(policy(batch.observation, batch.mask))
    assert done.all()
    return rewards


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players", "options"), [*((*s, {}) for s in SIZES), *VARIANTS])
def test_a_policy_among_itself_plays_the_games_of_a_plain_batch(game, players, options):
    if game == "riffifi" and not options.get("pass_hands"):
        options = {**options, "rounds": 1}  # later deals are drawn in another order
    plain, done = Batch(game, 7, players, options, seed=1), np.zeros(1, bool)
    while not done.any():
        rewards, done = plain.step(by_sight(plain.observation, plain.mask))
    batch = Batch(game, 7, players, options, seed=1, rivals=by_sight)
    assert play_out(batch).tolist() == rewards.tolist()
    assert batch.final_scores.tolist() == plain.final_scores.tolist()


def test_each_slot_is_its_own_game_while_the_order_of_play_changes(monkeypatch):
    monkeypatch.setattr(batch_module, "_BLOCK", 5)
    batch, rng = Batch("vabanque", 7, 3, rivals=by_sight), np.random.default_rng(1)

    def play_on(position, seat):
        while position.to_move not in (None, seat):
            turn = position.turn()
            mask = np.isin(np.arange(65), [action_of("vabanque", move) for move in turn.legal])
            position = position.play(
                move_of("vabanque", by_sight(observe(turn)[None], mask[None])[0])
            )
        return position

    games = [play_on(Position.start("vabanque", 3), slot % 3) for slot in range(7)]
    while games[0].to_move is not None:
        assert batch.observation.tolist() == [observe(game.turn()).tolist() for game in games]
        assert batch.scores.tolist() == [game.scores for game in games]
        actions = (rng.random(batch.mask.shape) * batch.mask).argmax(axis=1)
        batch.step(actions)
        moves = [move_of("vabanque", action) for action in actions]
        games = [play_on(games[slot].play(moves[slot]), slot % 3) for slot in range(7)]
    assert batch.final_scores.tolist() == [game.scores for game in games]
    assert not batch.scores.any()


def test_the_expert_is_the_house_bots_bare_policy(monkeypatch):
    """With no luck left in either, both must play the same game, habits and all."""
    model = type(expert_of("vabanque").model)
    choices = model.choices
    monkeypatch.setattr(model, "bare_temperature", 1e-6)
    monkeypatch.setattr(model, "choices", lambda s, a, b, luck: choices(s, a, b, luck * 0))
    for module in model_module, expert_module:
        monkeypatch.setattr(module, "draw", lambda odds, luck: odds.argmax(axis=-1))
    monkeypatch.setattr(rivals_module, "_AT_ONCE", 2)
    batch, position = Batch("vabanque", 5, 3, rivals="expert"), Position.start("vabanque", 3)
    expert = HouseBot("expert", think_ms=0)
    while position.to_move is not None:
        if position.to_move == 1:
            actions = by_sight(batch.observation, batch.mask)
            batch.step(actions)
            position = position.play(move_of("vabanque", actions[4]))
        else:
            position = position.play(expert.move(position.turn()))
    assert batch.final_scores[4].tolist() == position.scores


def test_random_rivals_choose_each_legal_move_alike():
    batch = Batch("vabanque", 2100, 3, seed=1, rivals="Random")
    chips = batch.observation[1::3, 20:32]  # seat 1 has seen one chip
    counts = np.count_nonzero(chips, axis=0)
    assert counts.sum() == 700
    assert all(70 < count < 130 for count in counts[:7])


@pytest.mark.parametrize("rivals", ["expert", "random"])
def test_a_seed_repeats_the_rivals_and_a_copy_goes_on_alike(rivals):
    batch, twin = (Batch("riffifi", 6, 5, {"rounds": 1}, 1, rivals=rivals) for _ in range(2))
    copy = pickle.loads(pickle.dumps(batch))
    for each in batch, twin, copy:
        play_out(each)
    assert batch.final_scores.tolist() == twin.final_scores.tolist() == copy.final_scores.tolist()
    assert batch.observation.tolist() == copy.observation.tolist()


def test_a_wrong_action_or_a_failing_rival_changes_nothing():
    answers = [by_sight]
    batch = Batch("riffifi", 6, seed=1, rivals=lambda *seen: answers[-1](*seen))
    twin = Batch("riffifi", 6, seed=1, rivals=by_sight)
    actions = batch.mask.argmax(axis=1)
    with pytest.raises(ValueError, match="not legal in slot 5"):
        batch.step([*actions[:5], batch.mask[5].argmin()])
    answers.append(lambda _, masks: masks.argmin(axis=1))
    with pytest.raises(ValueError, match=r"`rivals` answered wrongly.*not legal"):
        batch.step(actions)
    answers.pop()
    assert play_out(batch).tolist() == play_out(twin).tolist()


@pytest.mark.parametrize(
    "rivals", ["steady", "", 3, ["expert"], np.arange(3), HouseBot, HouseBot("expert")]
)
def test_other_rivals_are_refused(rivals):
    with pytest.raises(ValueError, match='`rivals` must be "expert", "random", or a function'):
        Batch("riffifi", 4, rivals=rivals)
