import copy
import pickle

import numpy as np
import pytest

from tests.helpers.games import SIZES, every_setup
from vabanque import BotError, HouseBot, load_record, play
from vabanque.env import action_mask, action_of, observe, one_seat

gymnasium = pytest.importorskip("gymnasium", reason="needs the extra `env`")


class Last:
    def move(self, turn):
        return turn.legal[-1]


def finish(env):
    terminated = False
    while not terminated:
        _, reward, terminated, _, info = env.step(np.flatnonzero(env.action_masks())[-1])
    return reward, info["scores"]


@pytest.mark.parametrize(("game", "players"), SIZES)
def test_gymnasiums_own_check_passes(game, players):
    from gymnasium.utils.env_checker import check_env

    name = f"vabanque.env.gymnasium:{game.title()}-v1"
    check_env(gymnasium.make(name, players=players, rivals="random", strict=False))


@pytest.mark.parametrize("game", ["Vabanque", "Riffifi"])
def test_gymnasium_collects_the_frames_of_a_list_mode(game):
    env = gymnasium.make(f"vabanque.env.gymnasium:{game}-v1", render_mode="ansi_list")
    _, info = env.reset(seed=1)
    env.step(info["action_mask"].argmax())
    first, second = env.render()
    assert first != second == env.unwrapped.render()
    assert gymnasium.make(env.spec).render_mode == "ansi_list"


@pytest.mark.parametrize("setup", every_setup())
def test_it_plays_the_game_that_play_does(setup):
    game, players, options = setup.game.name, setup.players, setup.options
    rivals = ["steady", HouseBot("greedy"), Last, "random", "random"][: players - 1]
    bots = [rival() if rival is Last else rival for rival in [rivals[-1], Last, *rivals[:-1]]]
    record = load_record(play(game, bots, options=options, seed=5).record)
    env = one_seat(game, players, options, rivals=rivals, seat=1)
    (observation, info), outcomes = env.reset(seed=5), []
    for step, move in enumerate(record.moves):
        if record.position(step).to_move == 1:
            turn = record.turn(step)
            assert np.array_equal(observation, observe(turn))
            assert np.array_equal(info["action_mask"], action_mask(turn))
            assert env.action_masks().tolist() == action_mask(turn).tolist()
            observation, *outcome, info = env.step(action_of(game, move))
            outcomes.append(outcome)
    share = (1 in record.winners) / len(record.winners)
    assert outcomes == [[0, False, False]] * (len(outcomes) - 1) + [[share, True, False]]
    assert info["scores"] == record.scores
    with pytest.raises(ValueError, match=r"Call reset\(\)"):
        env.step(0)


def test_the_reward_is_the_learners_in_every_seat():
    env, rewards = one_seat("riffifi", 3, {"rounds": 1}, rivals=Last), []
    for seed in range(9):
        env.reset(seed=seed)
        reward, scores = finish(env)
        assert reward == (scores[env.seat] == max(scores)) / scores.count(max(scores))
        rewards.append(reward)
    assert {0, 1} <= set(rewards)


def test_the_seat_moves_on_and_a_seed_fixes_the_later_games():
    env = one_seat("riffifi", rivals="random")

    def games(seed):
        return [(env.reset(seed=each)[1]["seat"], env.position) for each in (seed, None, None)]

    assert [seat for seat, _ in games(6)] == [2, 3, 0]
    assert games(6) == games(np.int64(6))
    assert len({*games(2), *games(6)}) == 6


def test_a_class_is_made_anew_for_each_seat_and_game():
    movers = []

    class Noted(Last):
        def move(self, turn):
            movers.append(self)
            return super().move(turn)

    env = one_seat("vabanque", rivals=Noted, seat=3)
    env.reset()
    env.reset()
    assert len(set(movers)) == 6


def test_an_illegal_action_changes_nothing_unless_that_was_asked_for():
    strict, lenient = (one_seat("vabanque", seat=0, strict=each) for each in (True, False))
    with pytest.raises(ValueError, match=r"Call reset\(\) first"):
        strict.step(12)
    strict.reset(seed=1)
    lenient.reset(seed=1)
    with pytest.raises(ValueError, match="Action 60 is not legal for seat 0"):
        strict.step(60)
    assert strict.position == lenient.position
    lenient.step(60)
    assert lenient.position.turn().step == 4


def test_a_rival_that_fails_ends_the_game():
    class Broken:
        def move(self, turn):
            raise KeyError("mine")

    env = one_seat("vabanque", rivals=Broken, seat=0)
    env.reset()
    with pytest.raises(BotError, match=r"Broken\.move raised"):
        env.step(12)
    with pytest.raises(ValueError, match=r"Call reset\(\)"):
        env.step(12)


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"rivals": "clever"}, "strategy"),
        ({"rivals": ["steady"] * 4}, "a list of 3"),
        ({"rivals": 3}, "`rivals` must .* method move"),
        ({"seat": 4}, "`seat`"),
    ],
)
def test_a_wrong_argument_is_named(wrong, named):
    with pytest.raises(ValueError, match=named):
        one_seat("riffifi", **wrong)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))])
def test_a_copy_goes_on_alike(duplicate):
    env = one_seat("riffifi", options={"rounds": 1})
    env.reset(seed=2)
    assert finish(duplicate(env)) == finish(env)
