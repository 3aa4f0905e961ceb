import copy
import pickle
from random import Random

import numpy as np
import pytest

from tests.helpers.games import SIZES, every_setup
from vabanque import Position
from vabanque.env import action_mask, action_of, aec, move_of, observe

pettingzoo = pytest.importorskip("pettingzoo.test", reason="needs the extra `env`")


def legal(env):
    return np.flatnonzero(env.last()[0]["action_mask"]).tolist()


def everything(env):
    seen = [[part.tolist() for part in env.observe(a).values()] for a in env.possible_agents]
    return seen, env.agent_selection, env.last(observe=False), list(env.agents), env.position


def played(env, moves):
    for _ in range(moves):
        env.step(legal(env)[-1])
    return env


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players"), SIZES)
def test_pettingzoos_own_tests_pass(game, players):
    pettingzoo.api_test(aec(game, players), num_cycles=45)
    pettingzoo.seed_test(lambda: aec(game, players), num_cycles=10)


@pytest.mark.parametrize("setup", every_setup())
def test_it_plays_the_game_of_the_plain_api(setup):
    game, players, options = setup.game.name, setup.players, setup.options
    env, rng = aec(game, players, options), Random(1)
    env.reset(seed=7)
    position = Position.start(game, players, options=options, seed=7)
    while position.to_move is not None:
        seen, *rest = env.last()
        turn = position.turn()
        assert (env.agent_selection, env.position) == (f"player_{turn.seat}", position)
        assert rest == [0, False, False, {}]
        if turn.step % 7 == 0:  # `observe` reads the whole game each time
            assert np.array_equal(seen["observation"], observe(turn))
        assert np.array_equal(seen["action_mask"], action_mask(turn))
        other = f"player_{(turn.seat + rng.randrange(1, players)) % players}"
        assert not env.observe(other)["action_mask"].any()
        move = rng.choice(turn.legal)
        env.step(action_of(game, move))
        position = position.play(move)
    for seat, agent in enumerate(env.agent_iter()):
        share = (seat in position.winners) / len(position.winners)
        assert env.last()[1:] == (share, True, False, {"score": position.scores[seat]})
        assert agent == f"player_{seat}"
        with pytest.raises(ValueError, match="None once the game is over"):
            env.step(0)
        env.step(None)
    for agent in env.possible_agents:
        assert env.observation_space(agent).contains(env.observe(agent))
    with pytest.raises(ValueError, match=r"Call reset\(\)"):
        env.step(None)


def test_a_tie_divides_the_reward():
    env = aec("vabanque", 3)
    env.reset()
    while not env.terminations["player_0"]:  # no pawn stands at table 1, so nobody is paid
        env.step(next(a for a in legal(env) if move_of("vabanque", a).get("table", 1) == 1))
    assert list(env.rewards.values()) == [1 / 3] * 3


@pytest.mark.parametrize(
    "action", [0, 60, 65, -50, 2**70, None, True, np.True_, 12.0, "12", [12], np.array([12, 13])]
)
def test_an_illegal_action_changes_nothing(action):
    env = aec("vabanque")
    env.reset()
    before = everything(env)
    with pytest.raises(ValueError, match=r"not legal for seat 0|`action` must be an integer"):
        env.step(action)
    assert everything(env) == before


def test_what_a_caller_is_given_is_its_own():
    env = aec("riffifi")
    env.reset(seed=1)
    before = everything(env)
    for part in env.last()[0].values():
        part[:] = 1
    assert everything(env) == before


@pytest.mark.parametrize(
    "use",
    [
        lambda env: env.step(0),
        lambda env: env.observe("player_0"),
        lambda env: env.last(),
        lambda env: env.render(),
        lambda env: next(iter(env.agent_iter())),
        lambda env: env.num_agents,
    ],
)
def test_use_before_a_reset_gets_a_sentence(use):
    with pytest.raises((ValueError, AttributeError), match=r"Call reset\(\) first"):
        use(aec("riffifi"))


@pytest.mark.parametrize(
    ("use", "named"),
    [
        (lambda: aec("chess"), "`game`"),
        (lambda: aec("riffifi", 6), "`players`"),
        (lambda: aec("riffifi", options={"free_start": True}), "`options`"),
        (lambda: aec("riffifi", render_mode="rgb_array"), "`render_mode`"),
        (lambda: aec("riffifi").action_space("player_4"), "`agent`"),
        (lambda: aec("riffifi").reset(seed=[1]), "`seed`"),
    ],
)
def test_a_wrong_argument_is_named(use, named):
    with pytest.raises(ValueError, match=named):
        use()


def test_a_seed_fixes_the_later_games_too():
    env = aec("riffifi")

    def games(seed):
        return [env.reset(seed=each) or env.position for each in (seed, None, None)]

    assert games(1) == games(np.int64(1))
    assert len({*games(1), *games(2)}) == 6


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))])
@pytest.mark.parametrize("game", ["vabanque", "riffifi"])
def test_a_copy_goes_on_alike_and_alone(game, duplicate):
    env = duplicate(aec(game))
    env.reset(seed=1)
    twin, before = duplicate(played(env, 37)), everything(env)
    later = everything(played(twin, 20))
    assert everything(env) == before
    assert everything(played(env, 20)) == later
    env.reset()
    twin.reset()
    assert everything(env) == everything(twin)


def test_the_picture_shows_the_cards_of_the_seat_to_move(capsys):
    env = aec("vabanque", 3, render_mode="human")
    env.reset()
    played(env, 16)
    assert capsys.readouterr().out.split("\n\n")[-2].splitlines() == [
        "Vabanque, round 1, cards",
        "Table  Chips  Pawns  Cards",
        *(f"{table}      0      {pawn}      -" for table, pawn in enumerate("0-1-2-")),
        "6      60     -      0:? 1:bluff 2:? 0:?",
        "Seat  Money  Chips  Hand",
        "0     0      0      ?",
        "1     0      0      raise cheat",
        "2     0      0      ?",
        "Seat 1 is to move.",
    ]
    env = aec("riffifi", 5, {"rounds": 1}, render_mode="ansi")
    env.reset(seed=1)
    hand = [f"{c['colour'][0].upper()}{c['value']}" for c in env.position.private(0)["hand"]]
    assert env.render().splitlines()[2].endswith(" ".join(hand))
    assert played(env, 40).render().endswith(f"Won by seat {env.position.winners[0]}.")
    assert not capsys.readouterr().out
