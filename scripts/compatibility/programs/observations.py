"""This script prints the layout of observations, and digests of seeded games' arrays, as JSON.

It plays a game of every size and option in each environment whose library is installed.
"""

import hashlib
import importlib
import json
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from random import Random
from typing import Any

import numpy as np

from vabanque import Position, env

Arrays = Iterator[Any]

SETUPS: list[tuple[str, int, dict[str, Any]]] = [
    *(("vabanque", n, {"free_start": free}) for n in range(3, 7) for free in (False, True)),
    *(
        ("riffifi", n, {"last_cards_pay": pay, **rounds})
        for n in range(3, 6)
        for pay in (False, True)
        for rounds in ({"rounds": 2}, {"pass_hands": True})
    ),
]


def choose(mask: Any, rng: Random) -> int:
    return int(rng.choice(np.flatnonzero(mask).tolist()))


def turns(game: str, players: int, options: dict[str, Any], rng: Random) -> Arrays:
    position = Position.start(game, players, options=options, seed=1)
    while position.to_move is not None:
        turn = position.turn()
        mask = env.action_mask(turn)
        yield from (env.observe(turn), mask, [env.action_of(game, move) for move in turn.legal])
        position = position.play(env.move_of(game, choose(mask, rng)))
    yield position.scores


def batch(game: str, players: int, options: dict[str, Any], rng: Random) -> Arrays:
    games, done = env.Batch(game, 2, players, options, seed=1), np.array([False])
    while not done.any():
        rewards, done = games.step([choose(mask, rng) for mask in games.mask])
        yield from (games.observation, games.mask, games.to_move, games.scores, rewards, done)
    yield games.final_scores


def aec(game: str, players: int, options: dict[str, Any], rng: Random) -> Arrays:
    table = env.aec(game, players, options)
    table.reset(seed=1)
    for _ in table.agent_iter():
        seen, reward, ended, _, _ = table.last()
        yield from (seen["observation"], seen["action_mask"], reward)
        table.step(None if ended else choose(seen["action_mask"], rng))


def one_seat(game: str, players: int, options: dict[str, Any], rng: Random) -> Arrays:
    importlib.import_module("vabanque.env.gymnasium")
    make = importlib.import_module("gymnasium").make
    seat = make(f"{game.title()}-v1", players=players, options=options, rivals="greedy")
    (observation, info), ended = seat.reset(seed=1), False
    yield from (observation, seat.observation_space.low, seat.observation_space.high)
    while not ended:
        observation, reward, ended, _, info = seat.step(choose(info["action_mask"], rng))
        yield from (observation, reward)


def openspiel(game: str, players: int, options: dict[str, Any], rng: Random) -> Arrays:
    importlib.import_module("vabanque.env.openspiel")
    load_game = importlib.import_module("pyspiel").load_game
    state = load_game(f"python_{game}", {"players": players, **options}).new_initial_state()
    while not state.is_terminal():
        if not state.is_chance_node():
            yield from (state.observation_tensor(), state.information_state_tensor())
        state.apply_action(rng.choice(state.legal_actions()))
    yield state.returns()


def digest(arrays: Arrays) -> str:
    total = hashlib.sha256()
    for array in map(np.asarray, arrays):
        total.update(f"{array.dtype}{array.shape}".encode() + array.tobytes())
    return total.hexdigest()[:16]


def layout(game: str) -> str:
    """Return the name, shape and order of every field of an observation."""
    return str(env.fields_of(game, env.observe(Position.start(game, 3).turn())).dtype.descr)


def main() -> None:
    sources: list[Callable[..., Arrays]] = [turns, batch]
    sources += [aec, one_seat] if find_spec("pettingzoo") else []
    sources += [openspiel] if find_spec("pyspiel") else []
    found: dict[str, object] = {"version": env.OBSERVATION_VERSION}
    found |= {f"layout of {game}": layout(game) for game in ("vabanque", "riffifi")}
    for source in sources:
        found |= {f"{source.__name__}{each}": digest(source(*each, Random(1))) for each in SETUPS}
    print(json.dumps(found))


if __name__ == "__main__":
    main()
