"""This module manages one training run and its files."""

import time
from pathlib import Path

import numpy as np
import torch
from attrs import Factory, define
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from vabanque_client.bots.strategies import expert_of
from vabanque_client.bots.strategies.course import Course
from vabanque_client.bots.strategies.network import Weights, shapes
from vabanque_client.engine import ENGINES
from vabanque_protocol.games import GAMES, Setup
from vabanque_system import open_files

from . import rollout
from .files import read_weights, write_outputs
from .learner import Learner, Schedule, first_weights
from .rollout import EXPLOITER, MAIN

_SAVE_EVERY = 30  # seconds
_USUAL = Schedule(rate=(0.002, 0.00004), entropy=(0.04, 0.008))
# A policy that ends up sure of itself can be read, so against an exploiter it keeps some doubt.
_GUARDED = Schedule(rate=(0.001, 0.00004), entropy=(0.07, 0.045))
_EXPLOITING = Schedule(rate=(0.001, 0.0005), entropy=(0.03, 0.03))


@define
class Run:
    """This is the state of a training run, which is pickled as its checkpoint."""

    game: str
    course: Course
    learner: Learner
    frozen: Weights | None  # the rivals', in place of self-play
    exploiter: Learner | None  # learns to beat three of `learner`, which learns to resist
    seconds: float = 0.0
    moves: int = 0
    curve: list[dict[str, float]] = Factory(list)

    @classmethod
    def begin(
        cls,
        game: str,
        seed: int,
        start_from: Path | None,
        against: Path | None,
        exploiter: Path | None,
    ) -> "Run":
        """Start a run from optional weights files. A wrong file raises `ValueError`."""
        course = expert_of(game).course(np.random.default_rng(seed))
        engine = ENGINES[game].start(course.setup(4), 1, course.rng)
        seen = engine.seen()
        secrets = course.secrets(seen, engine.state.secret[1:].T).shape[1]
        layers = shapes(course.model.inputs(seen), course.outputs, secrets)
        first, frozen, rival = (
            read_weights(path, layers) if path else None
            for path in (start_from, against, exploiter)
        )
        learner = Learner(first or first_weights(layers, course.rng), _GUARDED if rival else _USUAL)
        return cls(game, course, learner, frozen, Learner(rival, _EXPLOITING) if rival else None)

    @staticmethod
    def resume(folder: Path) -> "Run | None":
        """Unpickle the folder's checkpoint, which must be trusted. Raises `ValueError`."""
        path = folder / "checkpoint.pt"
        try:
            return torch.load(path, weights_only=False) if path.exists() else None
        except Exception as error:  # a damaged pickle can raise anything
            raise ValueError(
                f"{path} is damaged, or another release wrote it. "
                "Give another folder, and --start-from with this one's weights.npz."
            ) from error

    def train(self, folder: Path, minutes: float) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        saved, total = self.seconds, 60 * minutes
        bar = tqdm(total=round(total), initial=round(min(saved, total)), unit="s", disable=None)
        with bar, threadpool_limits(1):
            while self.seconds < total:
                self._update(self.seconds / total)
                bar.set_postfix(moves=f"{self.moves:,}", share=f"{self.curve[-1]['share']:.0%}")
                bar.update(round(min(self.seconds, total)) - bar.n)
                if saved + _SAVE_EVERY <= self.seconds < total:
                    for failure in self._save(folder):
                        bar.write(f"{failure} The training goes on.")
                    saved = self.seconds
        if failures := self._save(folder):
            raise OSError(" ".join([*failures, "Nothing is lost: run the same command again."]))
        shares = [row["share"] for row in self.curve[-10:]]
        print(f"{self.moves:,} moves. Alone among its rivals, it lately won {np.mean(shares):.1%}.")

    def _update(self, done: float) -> None:
        """Play some games and learn from them."""
        course, began = self.course, time.process_time()
        learners = [self.learner, self.exploiter] if self.exploiter else [self.learner]
        weights, tables = [learner.weights for learner in learners], self._tables()
        played = [rollout.play(course, weights, *table) for table in tables]
        figures = self.learner.update(course, [samples[MAIN] for samples, _ in played], done)
        (samples, shares), seated = played[0], tables[0][1].players
        if self.exploiter:
            self.exploiter.update(course, [samples[EXPLOITER]], done)
            figures["exploiter"] = float(shares[seated == EXPLOITER].mean())
        self.moves += sum(int(samples[MAIN].learns.sum()) for samples, _ in played)
        self.seconds += time.process_time() - began
        learns = seated == MAIN
        share = float(shares[learns & (learns.sum(axis=0) == 1)].mean())
        row = {"minutes": self.seconds / 60, "moves": self.moves, "share": share}
        self.curve.append(row | figures | course.adapt())

    def _tables(self) -> list[tuple[Setup, rollout.Lineups]]:
        """Return the setups and lineups of one update, those for four players first."""
        course = self.course
        if self.frozen:
            rival = rollout.frozen(course.model, self.frozen, course.rng)
            return [(Setup.of(self.game, 4, {}), rollout.lineups_against(rival, course, 4, 768))]
        other = int(course.rng.choice([n for n in GAMES[self.game].player_counts if n != 4]))
        exploited = 320 if self.exploiter else 0
        return [
            (course.setup(4), rollout.mixed_lineups(course, 4, 384 + exploited, exploited)),
            (course.setup(other), rollout.mixed_lineups(course, other, 640 // other)),
        ]

    def _save(self, folder: Path) -> list[str]:
        """Save the checkpoint or raise `OSError`. Then write the outputs, and return any errors."""
        torch.save(self, folder / "checkpoint.new")
        open_files.replace(folder / "checkpoint.new", folder / "checkpoint.pt")
        return write_outputs(folder, self.learner.weights, self.curve)
