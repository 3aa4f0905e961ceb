import copy
import pickle
from collections import Counter
from random import Random

import attrs
import numpy as np
import pytest

from tests.helpers.games import SIZES, VARIANTS, every_setup
from vabanque import Position, evaluate
from vabanque.env import action_of, move_of, observe

pyspiel = pytest.importorskip("pyspiel", reason="needs the extra `openspiel`")
bridges = pytest.importorskip("vabanque.env.openspiel")
house_bot, state_of = bridges.house_bot, bridges.state_of


def load(game, players, **options):
    return pyspiel.load_game(f"python_{game}", {"players": players, **options})


def advanced(state, actions, rng):
    for _ in range(actions):
        state.apply_action(rng.choice(state.legal_actions()))
    return state


def knowledge(state, seat):
    return (
        state.information_state_string(seat),
        state.information_state_tensor(seat),
        state.observation_string(seat),
        state.observation_tensor(seat),
        state.legal_actions(seat),
    )


@pytest.mark.slow
@pytest.mark.heavy
@pytest.mark.parametrize(
    ("game", "players", "options"), [*((*s, {}) for s in SIZES), *VARIANTS[::2]]
)
def test_openspiels_own_test_passes(game, players, options):
    spiel = load(game, players, **options)
    pyspiel.random_sim_test(spiel, num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize("setup", every_setup())
def test_it_plays_the_game_of_the_plain_api(setup):
    game, players, options = setup.game.name, setup.players, setup.options
    spiel, rng = load(game, players, **options), Random(1)
    state, position = spiel.new_initial_state(), Position.start(game, players, options=options)
    moves = 0
    while position.to_move is not None:
        if state.is_chance_node():
            for seat in range(players):
                for card in position.private(seat)["hand"]:
                    action = action_of(game, {"action": "play", **card})
                    assert dict(state.chance_outcomes())[action] == 1 / len(state.legal_actions())
                    state.apply_action(action)
        turn = position.turn()
        assert (state.current_player(), state.returns()) == (turn.seat, [0] * players)
        assert state.legal_actions() == [action_of(game, move) for move in turn.legal]
        if moves % 7 == 0:  # `observe` reads the whole game each time
            assert state.observation_tensor() == observe(turn).tolist()
        move, moves = rng.choice(turn.legal), moves + 1
        state.apply_action(action_of(game, move))
        position = position.play(move)
    winners = position.winners
    assert state.is_terminal()
    assert state.returns() == [(seat in winners) / len(winners) for seat in range(players)]
    assert spiel.max_game_length() == moves
    assert spiel.max_chance_nodes_in_history() == len(state.history()) - moves


@pytest.mark.parametrize(("game", "players", "options"), VARIANTS)
def test_a_resampled_state_looks_the_same_to_its_seat(game, players, options):
    state, rng, differed = load(game, players, **options).new_initial_state(), Random(2), 0
    while not state.is_terminal():
        advanced(state, 1, rng)
        if rng.random() < 0.08 or state.is_terminal():
            seat = rng.randrange(players)
            sample = state.resample_from_infostate(seat, rng.random)
            assert sample.current_player() == state.current_player()
            assert knowledge(sample, seat)[:4] == knowledge(state, seat)[:4]
            differed += str(sample) != str(state)
    assert differed


@pytest.mark.slow
@pytest.mark.parametrize(("game", "actions"), [("vabanque", 17), ("riffifi", 39 + 37)])
def test_each_state_that_fits_is_as_likely(game, actions):
    # Seat 0 lacks the order of two cards and of one in Vabanque, and three cards in Riffifi.
    rng = Random(3)
    state = advanced(
        load(game, 3, **{"riffifi": {"rounds": 1}}.get(game, {})).new_initial_state(), actions, rng
    )
    kinds = {"vabanque": 6 * 3, "riffifi": 6}[game]
    samples = Counter(str(state.resample_from_infostate(0, rng.random)) for _ in range(30 * kinds))
    assert len(samples) == kinds
    assert all(12 <= count <= 48 for count in samples.values())


@pytest.mark.parametrize("game", ["vabanque", "riffifi"])
def test_an_information_state_recalls_the_order_of_earlier_rounds(game):
    spiel = load(game, 4)
    history = advanced(spiel.new_initial_state(), 130 if game == "riffifi" else 70, Random(4))
    history, first = history.history(), 40 if game == "riffifi" else 0
    swapped = list(history)
    swapped[first], swapped[first + 4] = history[first + 4], history[first]
    known = []
    for actions in history, swapped:
        state = spiel.new_initial_state()
        for action in actions:
            state.apply_action(action)
        known.append(knowledge(state, 1))
    assert known[0][0] != known[1][0]
    assert known[0][1] != known[1][1]


@pytest.mark.parametrize(("game", "actions"), [("vabanque", 20), ("riffifi", 9), ("riffifi", 50)])
@pytest.mark.parametrize(
    "duplicate",
    [
        lambda state: state.clone(),
        copy.deepcopy,
        lambda state: pickle.loads(pickle.dumps(state)),
        lambda state: pyspiel.deserialize_game_and_state(
            pyspiel.serialize_game_and_state(state.get_game(), state)
        )[1],
    ],
)
def test_a_copy_goes_on_alike_and_alone(game, actions, duplicate):
    state = advanced(load(game, 5).new_initial_state(), actions, Random(5))
    before, twin = knowledge(state, 1), duplicate(state)
    later = knowledge(advanced(twin, 45, Random(6)), 1)
    assert knowledge(state, 1) == before
    assert knowledge(advanced(state, 45, Random(6)), 1) == later


@pytest.mark.parametrize(("game", "actions"), [("vabanque", 1), ("riffifi", 1), ("riffifi", 41)])
def test_an_illegal_action_changes_nothing(game, actions):
    state = advanced(load(game, 4).new_initial_state(), actions, Random(7))
    before = str(state), state.history(), knowledge(state, 0)
    for action in (99, -2, state.history()[-1] if game == "riffifi" else 60):
        with pytest.raises(ValueError, match=r"not legal|not in the deck"):
            state.apply_action(action)
    assert (str(state), state.history(), knowledge(state, 0)) == before


@pytest.mark.parametrize(
    ("text", "named"),
    [("python_riffifi(players=6)", "`players`"), ("python_riffifi(rounds=21)", "rounds")],
)
def test_a_wrong_parameter_is_named(text, named):
    with pytest.raises(ValueError, match=named):
        pyspiel.load_game(text)


def test_an_observer_shows_the_secrets_that_its_type_asks_for():
    game, kinds = load("riffifi", 4), pyspiel.PrivateInfoType
    state = advanced(game.new_initial_state(), 45, Random(8))
    for private, hands in (kinds.NONE, 0), (kinds.SINGLE_PLAYER, 1), (kinds.ALL_PLAYERS, 4):
        recalling, present = (
            game.make_py_observer(pyspiel.IIGObservationType(True, recall, private))
            for recall in (True, False)
        )
        assert recalling.string_from(state, 0).count("is dealt") == hands
        assert present.string_from(state, 0).count("?") == 4 - hands
        assert (present.tensor is None) == (hands != 1)


@pytest.mark.parametrize(("game", "actions"), [("vabanque", 55), ("riffifi", 125)])
@pytest.mark.parametrize("recall", [False, True])
def test_an_observer_of_secrets_alone_shows_only_those_asked_for(game, actions, recall):
    spiel, kinds = load(game, 4), pyspiel.PrivateInfoType
    state = advanced(spiel.new_initial_state(), actions, Random(8))
    other = state.resample_from_infostate(0, Random(1).random)

    def text(private, of=state, seat=0):
        observer = spiel.make_py_observer(pyspiel.IIGObservationType(False, recall, private))
        return observer.string_from(of, seat)

    assert text(kinds.NONE) == ""
    assert text(kinds.SINGLE_PLAYER) == text(kinds.SINGLE_PLAYER, other)
    assert text(kinds.ALL_PLAYERS) != text(kinds.ALL_PLAYERS, other)
    assert (text(kinds.SINGLE_PLAYER).count("Seat 0") > 1) == recall
    assert "Seat 1" not in text(kinds.SINGLE_PLAYER)


@pytest.mark.slow
@pytest.mark.heavy
@pytest.mark.parametrize("name", ["vabanque(players=3)", "riffifi(players=3,rounds=1)"])
def test_openspiel_writes_a_playthrough(name):
    from open_spiel.python.algorithms.generate_playthrough import playthrough

    text = playthrough(f"python_{name}", None, seed=1)
    assert 'PrivateObservationString(1) = "As seat 1' in text
    assert "IsTerminal() = True" in text


@pytest.mark.slow
@pytest.mark.parametrize("setup", every_setup())
def test_the_state_of_a_turn_looks_like_the_true_one_to_its_seat(setup):
    game, rng, differed = setup.game.name, Random(5), 0
    state = load(game, setup.players, **setup.options).new_initial_state()
    length = state.get_game().max_game_length()
    while not state.is_terminal():
        if not state.is_chance_node() and state.episode.step in (0, *range(length - 2, 0, -19)):
            seat, bridged = state.current_player(), state_of(state.episode.position.turn())
            assert knowledge(bridged, seat) == knowledge(state, seat)
            differed += str(bridged) != str(state)
        advanced(state, 1, rng)
    assert differed


@pytest.mark.parametrize("game", ["vabanque", "riffifi"])
def test_a_turn_without_its_events_has_no_state(game):
    position = Position.start(game, 4, seed=1)
    for _ in range(50):
        position = position.play(position.legal[0])
    turn = position.turn()
    for events in [], turn.events[9:], turn.events[:9]:
        with pytest.raises(ValueError, match="must hold the whole game"):
            state_of(attrs.evolve(turn, events=events))


@pytest.mark.parametrize(("game", "options"), [("vabanque", {}), ("riffifi", {"rounds": 2})])
def test_a_house_bot_plays_inside_openspiel_as_it_does_outside(game, options):
    class Spy:
        def move(self, turn):
            assert observe(turn).tolist() == state.observation_tensor(2)
            return turn.legal[0]

    histories = []
    for _ in range(2):
        state = load(game, 3, **options).new_initial_state()
        bots = [house_bot("Steady", 0, seed=1), house_bot("random", 1, seed=1), house_bot(Spy(), 2)]
        assert sum(pyspiel.evaluate_bots(state, bots, 1)) == pytest.approx(1)
        histories.append(state.history())
    assert histories[0] == histories[1]
    with pytest.raises(ValueError, match="seat 1, which is not to move"):
        bots[1].step(state)
    with pytest.raises(ValueError, match="The strategy must be"):
        house_bot("stedy", 0)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "options"), [("vabanque", {}), ("riffifi", {"rounds": 2})])
def test_ismcts_plays_a_whole_game(game, options):
    from open_spiel.python.algorithms import ismcts, mcts

    spiel, rng = load(game, 3, **options), np.random.RandomState(1)
    bot = ismcts.ISMCTSBot(spiel, mcts.RandomRolloutEvaluator(1, rng), 1, 3, random_state=rng)
    state = spiel.new_initial_state()
    while not state.is_terminal():
        is_chance = state.is_chance_node()
        state.apply_action(rng.choice(state.legal_actions()) if is_chance else bot.step(state))
    assert sum(state.returns()) == pytest.approx(1)


@pytest.mark.slow
def test_a_bot_that_is_copied_to_another_process_finds_the_games_registered():
    class FirstLegal:
        def move(self, turn):
            return move_of(turn.game, state_of(turn).legal_actions()[0])

    played = evaluate("riffifi", FirstLegal, "random", games=2, options={"rounds": 1}, jobs=2)
    assert len(played.records) == 2
