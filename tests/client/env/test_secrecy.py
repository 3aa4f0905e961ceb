"""Twin games look alike to a seat that cannot tell them apart, in every environment."""

import itertools
import json
import subprocess
from importlib.util import find_spec
from random import Random
from typing import NamedTuple

import numpy as np
import pytest

from tests.helpers.games import VARIANTS
from tests.helpers.processes import command
from vabanque import Position, load_record
from vabanque.env import Batch, action_mask, action_of, aec, fields_of, move_of, observe, one_seat
from vabanque_protocol.games import GAMES, Setup


class Game(NamedTuple):
    name: str
    players: int
    options: dict
    deals: list
    actions: list

    def positions(self):
        position = Position.start(self.name, self.players, options=self.options)
        yield position
        for action in self.actions:
            yield (position := position.play(move_of(self.name, action)))


@pytest.fixture
def dealt(monkeypatch):
    """Makes every new game have the deals of the given one."""

    def deal(game):
        monkeypatch.setattr(type(GAMES[game.name]), "shuffle", lambda *_: game.deals)
        return game

    return deal


def by_observe(game, seat):
    turns = [position.turn() for position in game.positions() if position.to_move == seat]
    return [(observe(turn).tobytes(), action_mask(turn).tobytes()) for turn in turns[-8:]]


def by_batch(game, seat):
    positions = list(game.positions())
    resumed = Batch.from_positions([p for p in positions if p.to_move == seat][-4:])
    stepped, seen = Batch.from_positions(positions[:1]), []
    for action in game.actions:
        stepped.step([action])
        if stepped.to_move[0] == seat:
            seen.append((stepped.observation.tobytes(), stepped.mask.tobytes()))
    return [*seen, (resumed.observation.tobytes(), resumed.mask.tobytes())]


def by_aec(game, seat):
    env, seen = aec(game.name, game.players, game.options), []
    env.reset()
    for action in game.actions:
        env.step(action)
        for agent in env.agents:  # so that every seat's secrets have passed through it
            parts = env.observe(agent)
            if agent == f"player_{seat}":
                seen.append([env.infos[agent], *(part.tobytes() for part in parts.values())])
    return seen


def by_gymnasium(game, seat):
    class Scripted:
        def move(self, turn):
            return move_of(game.name, game.actions[turn.step])

    env = one_seat(game.name, game.players, game.options, rivals=Scripted, seat=seat)
    results = [(*env.reset(), env.render())]
    for position, action in zip(game.positions(), game.actions, strict=False):
        if position.to_move == seat:
            results.append((*env.step(action), env.render()))
    return [(observation.tobytes(), repr(rest)) for observation, *rest in results]


def by_openspiel(game, seat):
    import pyspiel

    import vabanque.env.openspiel  # noqa: F401

    spiel = pyspiel.load_game(f"python_{game.name}", {"players": game.players, **game.options})
    state, seen = spiel.new_initial_state(), []
    moves = game.actions[::-1]
    cards = (card for deal in game.deals for hand in deal for card in hand)
    while True:
        if state.is_chance_node():
            state.apply_action(action_of(game.name, {"action": "play", **next(cards)}))
        elif moves:
            state.apply_action(moves.pop())
        else:
            break
        if state.move_number() % 5 and moves:  # its tensors are slow to read
            continue
        strings = state.information_state_string(seat), state.observation_string(seat)
        tensors = state.information_state_tensor(seat), state.observation_tensor(seat)
        seen.append((*strings, *tensors, state.current_player() == seat and state.legal_actions()))
    sample = state.resample_from_infostate(seat, Random(1).random)
    return [*seen[:-1], (*seen[-1][:4], sample.history())]


def needs(module):
    return pytest.mark.skipif(not find_spec(module), reason=f"needs {module}")


ROADS = [
    by_observe,
    by_batch,
    pytest.param(by_aec, marks=needs("pettingzoo")),
    pytest.param(by_gymnasium, marks=needs("gymnasium")),
    pytest.param(by_openspiel, marks=needs("pyspiel")),
]


def random_game(name, players, options, rng, dealt, until):
    setup = Setup.of(name, players, options)
    deals = SHUFFLES[name](players, setup.options, rng)
    game = dealt(Game(name, players, options, deals, []))
    position = next(game.positions())
    while not until(position):
        move = rng.choice(position.legal)
        game.actions.append(action_of(name, move))
        position = position.play(move)
    return game, position


SHUFFLES = {name: game.shuffle for name, game in GAMES.items()}  # the real ones


def with_other_names(game, position, seat, rng):
    """The rivals' face-down cards have other names."""
    actions, owners = list(game.actions), [p.to_move for p in game.positions()]
    laid = [step for step, action in enumerate(actions) if 24 <= action < 60]
    shifts = [0 if owner == seat else rng.choice([1, 2]) for owner in range(game.players)]
    for step in laid[-len(position.view["cards"]) :]:
        actions[step] = 24 + (actions[step] - 24 + 12 * shifts[owners[step]]) % 36
    return game._replace(actions=actions)


def with_other_hands(game, position, seat, rng):
    """The rivals hold other cards, another one stays out, and the deals to come differ."""
    now, options = position.view["round"] - 1, position.turn().options
    held = [[] if s == seat else position.private(s)["hand"] for s in range(game.players)]
    kept = [[c for c in hand if c not in held[s]] for s, hand in enumerate(game.deals[now])]
    deck = [{key: move_of("riffifi", a)[key] for key in ("colour", "value")} for a in range(40)]
    unseen = [card for card in deck if not any(card in hand for hand in kept)]
    rng.shuffle(unseen)
    deal = [hand + [unseen.pop() for _ in more] for hand, more in zip(kept, held, strict=True)]
    later = SHUFFLES["riffifi"](game.players, options, rng)[now + 1 :]
    return game._replace(deals=[*game.deals[:now], deal, *later])


@pytest.mark.parametrize("road", ROADS)
@pytest.mark.parametrize(("name", "players", "options"), VARIANTS)
def test_twins_look_alike(name, players, options, road, dealt):
    rng = Random(players)
    for seat in range(players) if road is by_aec else [rng.randrange(players)]:

        def is_late(position, seat=seat):
            view = position.view
            if name == "vabanque":
                late = view["round"] == 1 + seat % 2 and view["phase"] == "walk"
            else:  # passed hands are secret in the first round alone
                late = view["round"] == options.get("rounds", 1) - seat % 2 * (players == 5)
                late &= len(view["played"]) >= 20
            return late and position.to_move == seat

        game, position = random_game(name, players, options, rng, dealt, is_late)
        twin = (with_other_names if name == "vabanque" else with_other_hands)(
            game, position, seat, rng
        )
        seen = road(game, seat)
        assert list(dealt(twin).positions())[-1] != position
        assert road(twin, seat) == seen


def assert_told_apart(game, twin, seat, road, dealt):
    """Only by memory: the view and the seat's own cards are the same at the end."""
    turns = [list(dealt(each).positions())[-1].turn() for each in (game, twin)]
    assert [(t.seat, t.view, t.private) for t in turns] == [
        (seat, turns[0].view, turns[0].private)
    ] * 2
    one, other = (road(dealt(each), seat)[-1] for each in (game, twin))
    recalling = {by_aec: [1], by_openspiel: [0, 2, 3]}.get(road, [0])
    assert all(one[part] != other[part] for part in recalling)


@pytest.mark.parametrize("road", ROADS)
def test_an_earlier_reveal_is_remembered(road, dealt):
    # Seat 1 lays its cards at tables 1, 3 and 5, where no pawn stands.
    def game(kinds):
        laps = [(25 + 12 * lap, 25 + 12 * kind + 2 * lap, 25 + 12 * lap) for lap, kind in kinds]
        return Game("vabanque", 3, {}, [], [13] * 12 + [*itertools.chain(*laps)] + [60] * 3)

    assert_told_apart(game(enumerate([0, 1, 2])), game(enumerate([1, 0, 2])), 0, road, dealt)


@pytest.mark.parametrize("road", ROADS)
def test_passed_hands_are_remembered(road, dealt):
    # Seats 2 and 3 exchange their last cards, which never collect. Seat 1 gets seat 0's hand.
    game, position = random_game(
        "riffifi", 4, {"pass_hands": True}, Random(1), dealt, lambda p: p.view["round"] == 2
    )
    *before, one, other = game.actions
    swap = {one: other, other: one}

    def swapped(card):
        action = action_of("riffifi", {"action": "play", **card})
        move = move_of("riffifi", swap.get(action, action))
        return {"colour": move["colour"], "value": move["value"]}

    deal = [[swapped(card) for card in hand] for hand in game.deals[0]]
    twin = game._replace(deals=[deal], actions=[*before, other, one])
    assert_told_apart(game, twin, 1, road, dealt)
    known = fields_of("riffifi", observe(position.turn()))["seats"]["cards"]
    for offset in range(4):
        hand = position.private((1 + offset) % 4)["hand"]
        actions = [action_of("riffifi", {"action": "play", **card}) for card in hand]
        assert np.flatnonzero(known[offset] == 1).tolist() == actions


BOT = "noting.py:Noting"
NOTING_BOT = """
from vabanque.env import action_mask, observe

class Noting:
    def move(self, turn):
        with open("seen.jsonl", "a") as file:
            print([turn.step, observe(turn).tolist(), (action_mask(turn) * 1).tolist()], file=file)
        return turn.rng.choice(turn.legal)
"""


@pytest.mark.slow
@needs("pettingzoo")
@pytest.mark.parametrize(("name", "players", "options"), [v for v in VARIANTS if v[1] == 3])
def test_a_real_server_gives_the_same_observations(
    name, players, options, server, connect, dealt, tmp_path
):
    (tmp_path / "noting.py").write_text(NOTING_BOT)
    person = connect(server.port).hello()
    code = person.ask("create", game=name, players=players, options=options)["room"]
    person.ask("add_bot", room=code, strategy="random")
    words = [command("vabanque-bot"), server.address, "--room", code, "--strategy", BOT]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.DEVNULL):
        person.play_to_the_end()
    saved = person.ask("get_record", room=code)["record"]
    dealt(Game(name, players, options, saved["deals"], []))
    env, expected = aec(name, players, options), []
    env.reset()
    for step, move in enumerate(load_record(json.dumps(saved)).moves):
        if env.agent_selection == "player_2":
            expected.append([step, *(part.tolist() for part in env.last()[0].values())])
        env.step(action_of(name, move))
    assert len(expected) > 20
    assert list(map(json.loads, (tmp_path / "seen.jsonl").read_text().splitlines())) == expected
