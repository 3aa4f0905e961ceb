"""This benchmark compares our environments to OpenSpiel's Hearts and PettingZoo's Texas hold'em.

Texas hold'em needs two more libraries. This takes 6 minutes:

    uv run --all-extras --with rlcard --with pygame-ce python benchmarks/environments.py --runs 15

- Every side reads an observation and a mask at each step, and picks a random legal action. Resets
  and deals count as time, and only the players' moves count as steps.
- Our games have four players and default options. The peers have their defaults.
- Hearts, in OpenSpiel's C++, is read by `make_observation`, which is its fastest way from Python.
- The sides take turns in one process, for runs of a CPU second or more. A cell is the median, with
  its range. Each ratio is taken within a run.
- Against rivals, one seat plays at random, and a side counts games. `Batch(rivals=...)` has 1,024
  slots. `evaluate` has the same rivals: the expert with no time to think, or `random`.
  `--rivals` measures only this, and needs no further library.
- Memory is the peak that `tracemalloc` sees over one whole game.
"""

import argparse
import itertools
import statistics
import sys
import time
import tracemalloc
from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from vabanque import HouseBot, evaluate
from vabanque.env import Batch, aec

GAMES = ("vabanque", "riffifi")
Side = Iterator[int]  # plays whole games, and counts their steps or, against rivals, the games


def hearts() -> Side:
    import pyspiel
    from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

    game, rng = pyspiel.load_game("hearts"), Random(0)
    observation = make_observation(game, INFO_STATE_OBS_TYPE)  # Hearts has no other tensor
    while True:
        state, steps = game.new_initial_state(), 0
        while (player := state.current_player()) != -4:  # a number is faster than the enum
            if player >= 0:
                observation.set_from(state, player)
                steps += 1
            state.apply_action(rng.choice(state.legal_actions()))
        yield steps


def turn_by_turn(env: Any) -> Side:
    rng = Random(0)
    env.reset(seed=0)
    while True:
        steps = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(rng.choice(observation["action_mask"].nonzero()[0].tolist()))
                steps += 1
        env.reset()
        yield steps


def batched(game: str, size: int, rivals: str | None = None) -> Side:
    batch, rng = Batch(game, size, seed=0, rivals=rivals), np.random.default_rng(0)
    while True:
        steps, done = 0, np.zeros(1, bool)
        while not done[0]:
            _, mask = batch.observation, batch.mask
            # The legal action with the highest random number. Floats would cost as much as a step.
            bits = rng.bit_generator.random_raw(mask.size // 4 + 1).view(np.uint16)
            lots = (bits[: mask.size].reshape(mask.shape) | 1) * mask
            _, done = batch.step(lots.argmax(axis=1))
            steps += size
        yield size if rivals else steps


def evaluated(game: str, rivals: str) -> Side:
    for seed in itertools.count():
        yield evaluate(game, "random", HouseBot(rivals, think_ms=0), games=4, seed=seed).games


def rate(side: Side, seconds: float) -> float:
    began, steps = time.process_time(), 0
    while (spent := time.process_time() - began) < seconds:
        steps += next(side)
    return steps / spent


def peak_bytes(side: Side) -> int:
    tracemalloc.start()
    next(side)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def spread(values: list[float], form: str) -> str:
    middle, least, most = (format(pick(values), form) for pick in (statistics.median, min, max))
    return f"{middle} ({least} to {most})"


def against_rivals(runs: int, seconds: float) -> None:
    print("Games a CPU second against rivals: Batch, evaluate, and times as fast")
    for rivals, game in itertools.product(("expert", "random"), GAMES):
        sides = batched(game, 1024, rivals), evaluated(game, rivals)
        for side in sides:
            next(side)
        pairs = [[rate(side, seconds) for side in sides] for _ in range(runs)]
        columns = *zip(*pairs, strict=True), [fast / slow for fast, slow in pairs]
        print(f"  {game} against {rivals}:", "; ".join(spread(list(c), ",.0f") for c in columns))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=1, help="of CPU, for each side and run")
    parser.add_argument("--size", type=int, default=4096, help="of the smaller batch")
    parser.add_argument("--rivals", action="store_true", help="only the games against rivals")
    flags = parser.parse_args()
    against_rivals(flags.runs, flags.seconds)
    if flags.rivals:
        return
    try:
        import pyspiel  # noqa: F401
        from pettingzoo.classic.rlcard_envs import texas_holdem
    except ImportError as error:
        sys.exit(
            f"{error}. Run: uv run --all-extras --with rlcard --with pygame-ce "
            "python benchmarks/environments.py"
        )
    small, large = flags.size, 10 * flags.size
    sides = {
        "Hearts": hearts(),
        "Texas hold'em, wrapped": turn_by_turn(texas_holdem.env()),
        "Texas hold'em, raw": turn_by_turn(texas_holdem.raw_env()),
        **{f"{game} AEC": turn_by_turn(aec(game)) for game in GAMES},
        **{f"{game} x {size}": batched(game, size) for game in GAMES for size in (small, large)},
    }
    rates: dict[str, list[float]] = {name: [] for name in sides}
    for side in sides.values():
        next(side)  # warms it up
    for _ in range(flags.runs):
        for name, side in sides.items():
            rates[name].append(rate(side, flags.seconds))

    print("Steps a CPU second: the median, the least and the most")
    for name, values in rates.items():
        print(f"  {name:24} {spread(values, ',.0f')}")

    def compare(one: str, other: str) -> None:
        ratios = [a / b for a, b in zip(rates[one], rates[other], strict=True)]
        print(f"  {one} against {other}: {spread(ratios, '.2f')}")

    print("Times as fast, run by run")
    for game in GAMES:
        compare(f"{game} x {small}", "Hearts")
        compare(f"{game} AEC", "Texas hold'em, wrapped")
        compare(f"{game} AEC", "Texas hold'em, raw")
        compare(f"{game} x {large}", f"{game} x {small}")
    print(f"Peak memory at {small} and at {large}")
    for game in GAMES:
        less, more = (peak_bytes(batched(game, size)) / 2**20 for size in (small, large))
        print(f"  {game}: {less:.1f} and {more:.1f} MiB, which is {more / less:.1f} times")


if __name__ == "__main__":
    main()
